//! The player's own movement, and chat.

use storm_net::{Phase, Request};
use storm_play::Controls;
use storm_state::Wish;
use storm_test_server::{Happening, Report, Spot};
use ultraviolet::Vec3;

use crate::stage::{ADA, DUNGEON, FRAME, Stage, assert_near, beside, forward};

fn spots(reports: Vec<Report>) -> Vec<Spot> {
    let spot = |report| if let Report::Keys(spot) | Report::Position(spot) = report { Some(spot) } else { None };
    reports.into_iter().filter_map(spot).collect()
}

/// Metres a second once under way, and the height of a full jump from standing.
fn speed_and_height(stage: &mut Stage) -> (f32, f32) {
    stage.happen(ADA, Happening::Corrected(beside([0.0; 3])));
    stage.hold(forward(), 1.0);
    let from = stage.ada().feet();
    stage.hold(forward(), 1.0);
    let speed = (stage.ada().feet() - from).mag();
    stage.hold(Controls { jump: true, ..Default::default() }, 1.2);
    let rise = (0..180).map(|_| {
        stage.step();
        stage.ada().feet().z - from.z
    });
    (speed, rise.fold(0.0, f32::max))
}

#[test]
fn skills_burden_and_stamina_set_speed_and_jump_height() {
    let mut stage = Stage::new();
    // The game's formulas, for a skill and what the burden leaves of it.
    let expected = |skill: f32, share: f32| {
        (4.0 + 11.0 * share * skill / (skill + 200.0), (share * (22.2 * skill / (skill + 1300.0) + 0.05)).max(0.35))
    };
    for (change, (speed, height)) in [
        (None, expected(200.0, 1.0)),
        (Some(Happening::Trains(300)), expected(400.0, 1.0)),
        (Some(Happening::Carries(22_500)), expected(400.0, 0.5)),
        (Some(Happening::Tires(0)), expected(0.0, 0.5)),
        (Some(Happening::Tires(1)), expected(400.0, 0.5)),
        (Some(Happening::Carries(30_000)), (4.0, 0.0)),
    ] {
        change.inspect(|&change| stage.happen(ADA, change));
        let found = speed_and_height(&mut stage);
        assert!((found.0 - speed).abs() < 0.05 && (found.1 - height).abs() < 0.05, "{change:?}: {found:?}");
    }
    // The offline character has the same skills, but no load.
    assert_eq!(Stage::new().ada().game.player.skills.burden, 0.1);
}

#[test]
fn a_jump_is_reported_in_the_players_own_frame_and_so_is_its_landing() {
    let mut stage = Stage::new();
    stage.ada().game.player.set_heading(180.0);
    stage.run(1.1);
    stage.hold(Controls { jump: true, walk: true, ..forward() }, 0.5);
    stage.server.take_reports();
    stage.hold(Controls { walk: true, ..forward() }, 0.9);
    let [Report::Jump(power, [x, y, z])] = stage.server.take_reports()[..] else { panic!("not one jump alone") };
    let rise = (2.0 * 9.8 * 0.5 * 3.01_f32).sqrt();
    assert!((power - 0.5).abs() < 0.02 && x.abs() < 0.01 && (y - 3.12).abs() < 0.01 && (z - rise).abs() < 0.1);

    stage.hold(Controls { walk: true, ..forward() }, 0.4);
    // Long before a second has passed on the ground. It bounces once.
    let reports = stage.server.take_reports();
    let ([Report::Position(landing)] | [Report::Position(landing), Report::Position(_)]) = reports[..] else {
        panic!("no landing: {reports:?}")
    };
    assert!((landing.point[2] - beside([0.0; 3]).point[2]).abs() < 0.01);
}

#[test]
fn a_runner_reports_each_second_each_cell_and_each_swerve_and_a_stander_nothing() {
    let mut stage = Stage::new();
    stage.run(3.0);
    assert_eq!(stage.server.take_reports(), []);

    stage.hold(forward(), 3.0);
    let reports = stage.server.take_reports();
    assert!(matches!(reports[0], Report::Keys(_)) && reports.len() <= 5, "{reports:?}");
    let path = spots(reports);
    assert!(path.windows(2).all(|leg| leg[1].point[1] - leg[0].point[1] < 10.0), "{path:?}");
    assert!(path.iter().any(|spot| (96.0..96.5).contains(&spot.point[1])), "{path:?}");

    stage.ada().game.player.set_heading(180.0);
    stage.hold(forward(), 0.25);
    assert!(stage.server.spot(ADA).rotation[3].abs() > 0.99);

    stage.run(2.5);
    assert_near(stage.ada().feet(), stage.server.spot(ADA), 0.001);
}

#[test]
fn the_server_is_never_far_behind_a_pace_that_no_key_has() {
    let mut stage = Stage::new();
    stage.run(3.0);
    let start = stage.ada().feet();
    for _ in 0..20 {
        stage.hold(Controls { forward: 0.8, sideways: 0.1, ..Default::default() }, 0.1);
        assert!(stage.ada().feet().y - stage.server.spot(ADA).point[1] < 2.0);
    }
    assert!(stage.ada().feet().y - start.y > 10.0);
}

#[test]
fn a_correction_is_obeyed_and_no_old_position_follows_it() {
    let (mut stage, back) = (Stage::new(), beside([0.0, -4.0, 0.0]));
    stage.hold(forward(), 2.0);
    stage.server.stage(ADA, Happening::Corrected(back));
    // The keys are let go as it arrives, which is reported with a position.
    stage.hold(forward(), FRAME);
    stage.server.take_reports();
    stage.run(2.0);
    assert_near(stage.ada().feet(), back, 1.0);
    let later = spots(stage.server.take_reports());
    assert!(!later.is_empty());
    later.iter().for_each(|spot| assert_near(spot.point, back, 1.0));
}

#[test]
fn the_servers_echoes_never_pull_the_player_back() {
    let mut stage = Stage::new();
    stage.networks.iter_mut().for_each(|network| network.loss = 0.1);
    stage.hold(forward(), 0.5);
    for _ in 0..180 {
        let before = stage.ada().feet().y;
        stage.hold(forward(), FRAME);
        assert!(stage.ada().feet().y > before + 0.1);
    }
}

#[test]
fn a_runner_is_teleported_at_any_loss_and_appears_there() {
    for loss in [0.0, 0.1, 0.3] {
        let mut stage = Stage::new();
        stage.join("Bo");
        stage.networks.iter_mut().for_each(|network| network.loss = loss);
        stage.hold(forward(), 0.5);
        stage.ada().say("/teleloc 0x02800100 [0 0 0.005] 0 0 0 -1");
        // The server faults a position from before, and one that comes before the arrival.
        let arrives = |_: &u32| {
            stage.hold(forward(), FRAME);
            stage.ada().game.place().is_some_and(|place| place.cell.0 == DUNGEON.cell)
        };
        (0..600).find(arrives).unwrap();
        stage.run(10.0);
        assert_near(stage.ada().feet(), DUNGEON, 1.0);
        assert_near(stage.ada().feet(), stage.server.spot(ADA), 0.001);
        assert!(stage.ada().sees(ADA).is_some());
        assert_near(stage.clients[1].sees(ADA).unwrap(), stage.server.spot(ADA), 0.001);
    }
}

#[test]
fn a_place_that_the_files_lack_is_named_and_can_be_left() {
    let mut stage = Stage::new();
    stage.ada().say("@teleloc 0x0280FF00 0 0 0");
    stage.run(0.5);
    stage.hold(forward(), 1.5);
    assert!(stage.ada().game.refusal.as_ref().unwrap().contains("no room 0x0280FF00"));
    assert_eq!(stage.server.take_reports(), []);

    stage.ada().say("@teleloc 0x02800100 0 0 0.005");
    stage.run(0.5);
    assert!(stage.ada().game.refusal.is_none() && stage.ada().sees(ADA).is_some());
    assert_near(stage.ada().feet(), DUNGEON, 0.001);
}

#[test]
fn there_is_no_flying_and_no_local_teleport() {
    let mut stage = Stage::new();
    stage.ada().game.grant(Wish::FlyOrLand);
    assert_eq!(stage.ada().last_line(), "There is no flying on a server.");
    stage.ada().game.grant(Wish::Teleport("0x02800100 [0 0 0.005]".parse().unwrap()));
    assert_eq!(stage.ada().last_line(), "There is no local teleport on a server.");
    stage.hold(Controls { sink: true, ..Default::default() }, 0.5);
    assert!(!stage.ada().game.is_flying());
    assert_near(stage.ada().feet(), beside([0.0; 3]), 0.001);
}

#[test]
fn speech_tells_commands_and_loc() {
    let mut stage = Stage::new();
    stage.join("Bo");
    assert_eq!(stage.ada().last_line(), "Welcome to the loopback world.");
    let location = format!("Your location is: {}", stage.ada().game.place().unwrap());
    assert!(location.contains("0x80800024 [119.5"), "{location}");
    for (typed, own, other) in [
        ("Hello", "Ada says, \"Hello\"", "Ada says, \"Hello\""),
        ("/tell bo, Psst", "You tell bo, \"Psst\"", "Ada tells you, \"Psst\""),
        ("/t Cy, Psst", "Nobody of that name is in the world.", "-"),
        (
            "it\u{2019}s \u{201C}fine\u{201D}\u{A0}\u{2026}",
            "Ada says, \"it's \"fine\" ...\"",
            "Ada says, \"it's \"fine\" ...\"",
        ),
        ("/T\tBo ,hi", "You tell Bo, \"hi\"", "Ada tells you, \"hi\""),
        ("/dance", "Unknown command: dance", "-"),
        ("/loc", &location, "-"),
    ] {
        stage.clients[1].game.mirror.state.chat.note("-");
        stage.ada().say(typed);
        stage.run(0.2);
        assert_eq!((stage.clients[0].last_line(), stage.clients[1].last_line()), (own, other));
    }
    stage.ada().say("caf\u{e9}");
    assert!(stage.ada().last_line().contains('\u{e9}') && stage.ada().last_line().contains("ASCII"));
}

#[test]
fn logging_off_empties_the_world_and_entering_again_fills_it() {
    let mut stage = Stage::new();
    let bo = stage.join("Bo");
    stage.hold(forward(), 1.0);
    stage.ada().game.grant(Wish::Request(Request::LogOff));
    stage.run(7.0);
    assert_eq!(stage.ada().game.mirror.state.lobby.phase, Phase::Choosing);
    assert!(!stage.ada().keeps(ADA) && !stage.ada().keeps(bo) && !stage.clients[1].keeps(ADA));

    stage.ada().game.grant(Wish::Request(Request::Enter(ADA)));
    stage.run(1.0);
    let seen: [Option<Vec3>; 3] = [stage.ada().sees(ADA), stage.ada().sees(bo), stage.clients[1].sees(ADA)];
    seen.into_iter().for_each(|point| assert_near(point.unwrap(), beside([0.0; 3]), 0.01));
}
