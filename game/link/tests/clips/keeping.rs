//! What is kept, in memory and on disk.

use std::path::Path;
use std::time::Duration;

use storm_link::Recorder;
use storm_net::{Change, Event, Note, Opening, Scribe, Sky};
use storm_testkit::heap::measure;

use crate::{Client, messages, on_ace, read};

#[test]
fn a_flood_allocates_nothing_and_shortens_the_clip_but_loses_no_object() {
    let (client, set_aside) = measure(|| Recorder::new(true, None).unwrap());
    assert!(set_aside.bytes < (48 << 20) + 4096, "{set_aside:?}");
    drop(client);
    let mut client = Client::after(read(&on_ace("ada")));
    let sound = Event::Change(client.state.player.unwrap(), Change::Sound { key: 1, volume: 1.0 });
    let ((), used) = measure(|| {
        // 45 MB in all, at a rate that fills a chapter in four seconds.
        for _ in 0..55 {
            (0..30_000).for_each(|_| client.recorder.hear(&sound));
            client.wait(Duration::from_secs(1));
        }
        (0..11).for_each(|_| client.wait(Duration::from_secs(60)));
    });
    assert_eq!(used.allocations, 0);
    assert_eq!(
        Client::after(messages(client.clip())).state.objects.iter().count(),
        client.state.objects.iter().count()
    );
}

#[test]
fn a_frame_that_does_not_fit_is_made_up_for() {
    let mut client = Client::after(read(&on_ace("bo")));
    let player = client.state.player.unwrap();
    (0..160_000).for_each(|_| client.recorder.hear(&Event::Change(player, Change::Sound { key: 1, volume: 1.0 })));
    client.hear(Event::Change(player, Change::State(0x1234)));
    client.wait(Duration::ZERO);
    let clip = client.clip();
    assert!(clip.len() < 1 << 20);
    assert_eq!(Client::after(messages(clip)).state.own().unwrap().physics.state, 0x1234);
}

#[test]
fn a_scribe_keeps_no_more_than_its_room_after_a_flood() {
    let mut scribe = Scribe::new(1024);
    let mut flood = || {
        (0..1000).for_each(|_| scribe.note(Note::Tick));
        scribe.clear();
    };
    flood();
    assert!(measure(flood).1.allocations > 0, "it had kept the memory");
}

#[test]
fn a_file_replaces_an_old_one_only_when_it_is_finished_and_has_something_in_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("session.pcap");
    std::fs::write(&file, "old").unwrap();
    let recorded = |count: usize| {
        let mut client = Client { recorder: Recorder::new(false, Some(&file)).unwrap(), ..Client::new() };
        read(&on_ace("bo")).into_iter().take(count).for_each(|message| client.take(message));
        client
    };
    assert!(format!("{:#}", recorded(0).recorder.finish_file().unwrap_err()).contains("nothing to record"));
    drop(recorded(usize::MAX));
    assert_eq!((std::fs::read(&file).unwrap(), std::fs::read_dir(&folder).unwrap().count()), (b"old".into(), 2));
    let mut whole = recorded(usize::MAX);
    whole.recorder.finish_file().unwrap();
    assert_eq!(Client::after(read(&file)).state.objects.iter().count(), whole.state.objects.iter().count());
}

#[test]
fn a_clip_of_format_1_opens() {
    let client = Client::after(read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/clips/version-1.pcap")));
    assert_eq!(client.viewing.opening, Some(Opening { version: 1, is_demo: true, forgets: true }));
    assert_eq!(client.state.sky, Some(Sky { day_share: 0.551_751_55, weather: 2 }));
    assert_eq!(client.state.clock.map(|seconds| seconds as u32), Some(300_000_004));
    assert_eq!((client.state.objects.iter().count(), client.state.carried().count()), (48, 19));
    // As the window's title had it.
    let feet = client.state.own().unwrap().physics.location.unwrap().position.point;
    assert_eq!(<[f32; 3]>::from(feet), [106.998_83, 83.204_29, 44.005]);
}
