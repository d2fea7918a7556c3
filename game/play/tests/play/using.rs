//! Selecting and using things, and the walks and turns that a server orders.

use storm_demo::population;
use storm_geometry::turn_between;
use storm_play::Controls;
use storm_state::Wish;
use storm_test_server::{Happening, Kind, Report, Site, Spot};

use crate::stage::{ADA, DUNGEON, Stage, assert_near, beside, forward};

fn select(stage: &mut Stage, guid: u32, spot: Spot) {
    stage.ada().click(spot);
    stage.step();
    assert_eq!(stage.ada().game.mirror.state.selection, Some(guid));
}

fn faces(stage: &mut Stage, heading: f32) -> bool {
    turn_between(stage.ada().game.player.heading(), heading).abs() < 1.0
}

#[test]
fn a_door_blocks_until_a_second_click_walks_up_and_opens_it() {
    let (mut stage, spot) = (Stage::new(), beside([0.0, 6.0, 0.0]));
    let door = stage.add(Kind::Door, population().doors[0].body, Site::At(spot));
    let walk = Controls { walk: true, ..forward() };
    stage.hold(walk, 4.0);
    assert!(stage.ada().feet().y < spot.point[1]);

    stage.happen(ADA, Happening::Corrected(beside([0.0; 3])));
    stage.run(0.5);
    select(&mut stage, door, spot);
    stage.run(0.5);
    assert_near(stage.ada().feet(), beside([0.0; 3]), 0.3);
    select(&mut stage, door, spot);
    stage.run(4.0);
    assert_near(stage.ada().feet(), spot, 2.7);
    stage.hold(walk, 2.0);
    assert!(stage.ada().feet().y > spot.point[1] + 1.0);
}

#[test]
fn a_portal_is_run_to_and_teleports() {
    let (mut stage, spot) = (Stage::new(), beside([1.0, 12.0, 0.0]));
    let portal = stage.add(Kind::Portal(DUNGEON), population().portals[0].body, Site::At(spot));
    select(&mut stage, portal, spot);
    stage.ada().game.grant(Wish::Use);
    // Walking would take nearly five seconds.
    stage.run(3.0);
    assert_near(stage.ada().feet(), DUNGEON, 0.3);
    assert!(stage.ada().game.mirror.state.selection.is_none());
}

#[test]
fn a_person_is_walked_to_with_no_keys_reported_and_answers() {
    let (mut stage, spot) = (Stage::new(), beside([1.5, 5.0, 0.0]));
    let person = stage.add(Kind::Person, population().human, Site::At(spot));
    select(&mut stage, person, spot);
    stage.ada().game.player.set_heading(180.0);
    stage.ada().game.grant(Wish::Use);
    stage.run(5.0);
    assert_eq!(stage.ada().last_line(), "Thing tells you, \"Well met.\"");
    assert_near(stage.ada().feet(), spot, 1.28);
    assert!(stage.server.take_reports().iter().all(|report| matches!(report, Report::Position(_))));

    // From within reach the player only turns, and finishes that although the use is over at once.
    let (feet, heading) = (stage.ada().feet(), stage.ada().game.player.heading());
    stage.ada().game.player.set_heading(heading + 90.0);
    stage.ada().game.grant(Wish::Use);
    stage.run(1.0);
    assert!(faces(&mut stage, heading) && stage.ada().feet() == feet);
}

#[test]
fn the_users_keys_call_a_use_off() {
    let (mut stage, spot) = (Stage::new(), beside([0.0, 7.0, 0.0]));
    let person = stage.add(Kind::Person, population().human, Site::At(spot));
    select(&mut stage, person, spot);
    stage.ada().game.grant(Wish::Use);
    stage.run(0.7);
    stage.hold(Controls { turn: 1.0, ..Default::default() }, 0.1);
    stage.run(4.0);
    assert!((0.5..3.0).contains(&(stage.ada().feet().y - beside([0.0; 3]).point[1])));
    assert!(!stage.ada().last_line().contains("Well met"));
}

#[test]
fn the_player_turns_goes_and_stops_as_it_is_told() {
    let mut stage = Stage::new();
    stage.happen(ADA, Happening::Faces(270.0));
    assert!((340.0..359.0).contains(&stage.ada().game.player.heading()));
    stage.run(1.0);
    assert!(faces(&mut stage, 270.0));

    stage.happen(ADA, Happening::SentTo(beside([0.0, 20.0, 0.0])));
    stage.run(10.0);
    assert_near(stage.ada().feet(), beside([0.0, 20.0, 0.0]), 0.3);
    assert_near(stage.ada().feet(), stage.server.spot(ADA), 0.001);

    stage.happen(ADA, Happening::SentTo(beside([0.0, 30.0, 0.0])));
    stage.run(1.0);
    stage.happen(ADA, Happening::Stops);
    stage.run(3.0);
    assert_near(stage.ada().feet(), beside([0.0, 22.5, 0.0]), 1.0);
}

#[test]
fn a_walk_that_is_blocked_is_given_up() {
    let mut stage = Stage::new();
    let door = stage.add(Kind::Door, population().doors[0].body, Site::At(beside([0.0, 2.0, 0.0])));
    stage.happen(ADA, Happening::SentTo(beside([0.0, 10.0, 0.0])));
    stage.run(4.0);
    stage.happen(door, Happening::Deleted);
    stage.run(2.0);
    assert_near(stage.ada().feet(), beside([0.0, 1.5, 0.0]), 0.3);
}

/// ACE has a player bow on recruiting, and may send it to trade at once.
#[test]
fn a_walk_waits_for_a_gesture_to_end() {
    let mut stage = Stage::new();
    for _ in 0..2 {
        stage.happen(ADA, Happening::Gestures(storm_demo::command::BOW_DEEP as u16));
    }
    stage.happen(ADA, Happening::SentTo(beside([0.0, -4.0, 0.0])));
    stage.run(10.0);
    assert_near(stage.ada().feet(), beside([0.0, -4.0, 0.0]), 0.3);
}

/// ACE gives such a walk a run rate of 0.
#[test]
fn another_player_who_is_sent_far_runs_there() {
    let mut stage = Stage::new();
    let bo = stage.join("Bo");
    stage.happen(bo, Happening::SentTo(beside([0.0, 20.0, 0.0])));
    stage.run(0.7);
    assert!(stage.ada().sees(bo).unwrap().y > beside([0.0, 1.0, 0.0]).point[1]);
}
