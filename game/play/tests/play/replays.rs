//! Play that is recorded, and watched again.

use std::time::Duration;

use storm_demo::population;
use storm_geometry::Position;
use storm_host::Host;
use storm_jobs::Pool;
use storm_link::{Offline, Recorder, Replay};
use storm_net::{Chat, ChatKind, Event};
use storm_play::Controls;
use storm_state::{Cue, Playback, Wish};
use storm_testkit::heap::measure;
use tempfile::NamedTempFile;
use ultraviolet::Vec3;

use crate::stage::{Client, FRAME, TOWN, beside, demo_land, forward};

fn start() -> storm_geometry::Place {
    let spot = beside([0.0; 3]);
    let position = Position { cell: storm_geometry::CellId(spot.cell), point: spot.point.into() };
    storm_net::Location { position, rotation: spot.rotation }.place()
}

fn playing(pool: &Pool) -> Client {
    let link = Box::new(Offline::new(Host::new(population()).with_traveller(start(), 0)));
    let mut client = Client::new(demo_land(), link, start(), pool);
    client.game.mirror.record_with(Recorder::new(true, None).unwrap());
    client
}

/// Of the clip up to now, which has as long to live as the file.
fn watching(player: &mut Client, pool: &Pool) -> (Client, NamedTempFile) {
    let mut file = NamedTempFile::new().unwrap();
    player.game.mirror.recorder.as_mut().unwrap().clip().unwrap().write(&mut file).unwrap();
    let length = storm_link::read(file.path()).unwrap().last().map(|it| it.unwrap().time);
    let link = Box::new(Replay::open(file.path(), 0).unwrap().lasting(length));
    (Client::new(demo_land(), link, start(), pool), file)
}

fn clock(client: &Client) -> Playback {
    client.game.mirror.state.playback().unwrap()
}

fn cue(client: &mut Client, cue: Cue, frames: u32, pool: &Pool) {
    client.game.grant(Wish::Cue(cue));
    (0..frames).for_each(|_| client.frame(pool));
}

/// Runs, turns by the mouse, jumps and stops. Gives where its feet were in each frame.
fn run_about(player: &mut Client, pool: &Pool) -> Vec<Vec3> {
    let turning = Controls { look: [0.5, 0.0], ..forward() };
    let parts = [
        (Controls::default(), 60),
        (forward(), 90),
        (Controls { jump: true, ..forward() }, 50),
        (forward(), 90),
        (turning, 30),
        (Controls::default(), 100),
    ];
    let frames = parts.into_iter().flat_map(|(controls, count)| std::iter::repeat_n(controls, count));
    let step = |controls| {
        player.game.controls = controls;
        player.frame(pool);
        player.game.place().unwrap_or(start()).pose.origin
    };
    frames.map(step).collect()
}

#[test]
fn a_replay_shows_the_players_own_run_turn_and_jump() {
    let pool = Pool::new(1);
    let mut player = playing(&pool);
    let path = run_about(&mut player, &pool);
    let ((mut watcher, _file), mut highest) = (watching(&mut player, &pool), 0.0_f32);
    watcher.frame(&pool);
    for feet in &path[1..] {
        watcher.frame(&pool);
        // A watched body is shown a fifteenth of a second behind.
        assert!((watcher.feet() - *feet).mag() < 1.0, "{:?} for {feet:?}", watcher.feet());
        highest = highest.max(watcher.feet().z);
    }
    let top = path.iter().fold(0.0_f32, |top, feet| top.max(feet.z));
    assert!(top > path[0].z + 0.5 && (highest - top).abs() < 0.2, "{highest} for {top}");
    assert!((watcher.feet() - player.feet()).mag() < 0.02 && (player.feet() - path[0]).mag() > 10.0);
    assert!((watcher.game.place().unwrap().pose.heading() - player.game.player.heading()).abs() < 1.0);
}

#[test]
fn a_replay_pauses_changes_speed_and_seeks_both_ways_while_the_free_camera_goes_on() {
    let pool = Pool::new(1);
    let mut player = playing(&pool);
    player.frame(&pool);
    player.game.mirror.recorder.as_mut().unwrap().hear(&Event::Chat(Chat::unspoken(ChatKind::Speech, "Off we go")));
    let path = run_about(&mut player, &pool);
    let ((mut watcher, _file), seconds) = (watching(&mut player, &pool), Duration::from_secs_f32);
    let (guid, own) =
        (player.game.mirror.state.player.unwrap(), |it: &Client| it.game.mirror.whereabouts().unwrap().pose.origin);
    cue(&mut watcher, Cue::Faster, 60, &pool);
    assert!(clock(&watcher).position.abs_diff(seconds(2.0)) < seconds(FRAME), "{:?}", clock(&watcher));

    cue(&mut watcher, Cue::PauseOrPlay, 1, &pool);
    let (then, there, eye) = (clock(&watcher).position, own(&watcher), watcher.game.camera().unwrap().eye);
    watcher.game.grant(Wish::FlyOrLand);
    watcher.game.controls = forward();
    (0..30).for_each(|_| watcher.frame(&pool));
    watcher.game.controls = Controls::default();
    assert_eq!((clock(&watcher).position, own(&watcher)), (then, there));
    assert!((watcher.game.camera().unwrap().eye.point - eye.point).mag() > 3.0);

    for (moment, frame) in [(6.9, 414), (0.5, 30), (2.5, 150)] {
        cue(&mut watcher, Cue::Seek(seconds(moment)), 2, &pool);
        assert!(clock(&watcher).position == seconds(moment) && clock(&watcher).is_paused && watcher.game.is_flying());
        assert!((watcher.sees(guid).unwrap() - path[frame]).mag() < 1.0, "at {moment} s");
        assert_eq!(watcher.game.mirror.state.objects.iter().count(), player.game.mirror.state.objects.iter().count());
        assert_eq!(watcher.game.mirror.state.chat.lines().iter().filter(|it| it.text.contains("Off we go")).count(), 1);
    }
    cue(&mut watcher, Cue::Forward, 2, &pool);
    assert!(clock(&watcher).is_over() && watcher.last_line() == "The recording ends here.");
    cue(&mut watcher, Cue::PauseOrPlay, 2, &pool);
    assert!(clock(&watcher).position < seconds(0.1) && !clock(&watcher).is_paused);
}

#[test]
fn recording_allocates_nothing_and_a_late_clip_starts_with_everyone_where_they_had_got_to() {
    let pool = Pool::new(1);
    let mut player = playing(&pool);
    run_about(&mut player, &pool);
    let people = |client: &Client| {
        let mirror = &client.game.mirror;
        let all =
            mirror.state.creatures().filter_map(|it| Some((it.guid, mirror.actors.figure(it.guid)?.place.position())));
        std::collections::BTreeMap::from_iter(all.map(|(guid, at)| (guid, at.seen_from(TOWN))))
    };
    let (at_first, mut seen) = (people(&player), Vec::new());
    // Each frame is half a second of the scene, and six for the recorder.
    player.game.seconds = 0.5;
    for _ in 0..125 {
        player.game.mirror.recorder.as_mut().unwrap().pass(Duration::from_millis(5500));
        player.frame(&pool);
        seen.push(people(&player));
    }
    let (mut watcher, _file) = watching(&mut player, &pool);
    cue(&mut watcher, Cue::PauseOrPlay, 2, &pool);

    let expected = &seen[seen.len() - 1 - (clock(&watcher).length.as_secs_f32() / 6.0).round() as usize - 1];
    let (found, is_near) = (people(&watcher), |a: Vec3, b: Vec3| (a - b).mag() < 0.3);
    assert!(found.keys().eq(expected.keys()) && expected.iter().any(|(guid, &at)| !is_near(at, at_first[guid])));
    found.iter().for_each(|(guid, &at)| assert!(is_near(at, expected[guid]), "{at:?} for {:?}", expected[guid]));
    // The offline world never describes anything again, so nothing may be forgotten.
    cue(&mut watcher, Cue::Seek(Duration::from_secs(590)), 3, &pool);
    assert_eq!(watcher.game.mirror.state.objects.iter().count(), player.game.mirror.state.objects.iter().count());

    (player.game.controls, player.game.seconds) = (Controls { forward: 0.3, turn: 1.0, ..Controls::default() }, 0.25);
    (0..40).for_each(|_| player.frame(&pool));
    let ((), used) = measure(|| (0..250).for_each(|_| player.frame(&pool)));
    assert_eq!(used.allocations, 0);
}
