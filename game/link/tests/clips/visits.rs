//! Clips that run across a new login, or were played with a server's changes to the dats.

use std::path::Path;
use std::time::Duration;

use storm_dat::{DatKind, Overlay};
use storm_link::{Link, Replay};
use storm_net::{Ending, Event, OverlayMark};
use storm_state::{Cue, Source, State};

use crate::{Client, on_ace, read};

const OVERLAY: &str = "play_example_org_9000-0123abcd.patch";

impl Client {
    /// Loses the connection, logs in an hour later as the player of one of ACE's recordings, and plays for a minute.
    fn visit(&mut self, name: &str, overlay: Option<&Path>) {
        self.hear(Event::Ended(Ending::Silent));
        self.wait(Duration::from_secs(3600));
        self.viewing = Default::default();
        self.state.restart(Source::Recording);
        self.recorder.restart();
        overlay.into_iter().for_each(|path| self.hear(Event::Overlay(OverlayMark::of(path))));
        read(&on_ace(name)).into_iter().for_each(|it| self.take(storm_net::Recorded { time: Duration::ZERO, ..it }));
        self.wait(Duration::from_secs(60));
    }

    fn replay(&mut self, file: &Path) -> Replay {
        std::fs::write(file, self.clip()).unwrap();
        Replay::open(file, 0).unwrap()
    }
}

/// Takes the frame of the seek, and the one after it.
fn seek(replay: &mut Replay, state: &mut State, seconds: u64) {
    replay.cue(Cue::Seek(Duration::from_secs(seconds)));
    for _frame in 0..2 {
        std::iter::from_fn(|| replay.poll()).for_each(|event| state.apply(event));
    }
}

#[test]
fn a_seek_across_a_new_login_finds_each_visits_own_world() {
    let (folder, mut client) = (tempfile::tempdir().unwrap(), Client::new());
    let world = |state: &State| (serde_json::to_value(state.snapshot()).unwrap(), state.objects.iter().count());
    let expected = ["ada", "bo"].map(|name| {
        client.visit(name, None);
        world(&client.state)
    });
    let (mut replay, mut state) = (client.replay(&folder.path().join("clip.pcap")), State::default());
    for (seconds, visit) in [(90, 1), (30, 0), (70, 1)] {
        seek(&mut replay, &mut state, seconds);
        assert_eq!(world(&state), expected[visit], "at {seconds} s");
    }
}

#[test]
fn a_late_clip_is_shown_with_its_servers_patches_or_says_that_it_lacks_them() {
    let (folder, mut client) = (tempfile::tempdir().unwrap(), Client::new());
    let (file, overlay) = (folder.path().join("clip.pcap"), folder.path().join(OVERLAY));
    let add = |path: &Path| Overlay::open(path).unwrap().add_iteration((DatKind::Portal, 2), vec![1]).unwrap();
    // Whether it has patches, and how often it says that it lacks them.
    let watch = |client: &mut Client| {
        let (mut replay, mut state) = (client.replay(&file).with_overlays(folder.path().into()), State::default());
        seek(&mut replay, &mut state, 30);
        let notices = state.chat.lines().iter().filter(|it| it.text.contains("a server's changes")).count();
        (!state.lobby.patches.is_empty(), notices)
    };
    let forget_the_login = |client: &mut Client| (0..12).for_each(|_| client.wait(Duration::from_secs(60)));
    client.visit("bo", Some(&overlay));
    forget_the_login(&mut client);
    add(&folder.path().join("another.patch"));
    assert_eq!(watch(&mut client), (false, 1));
    add(&overlay);
    assert_eq!(watch(&mut client), (true, 0));
    assert!(!client.clip().windows(7).any(|bytes| bytes == b"example"));

    client.visit("bo", None);
    forget_the_login(&mut client);
    assert_eq!(watch(&mut client), (false, 0));
}
