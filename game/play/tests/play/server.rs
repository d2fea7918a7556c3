//! What ACE's own rules ask of a client.

use std::sync::Arc;

use storm_dat::{DatKind, DatWriter, Dats, EnvCell, LandBlockInfo};
use storm_demo::population;
use storm_geometry::{Landblock, Place};
use storm_net::{Action, Phase};
use storm_play::Controls;
use storm_state::{Outlook, Wish};
use storm_test_server::{Happening, Kind, Report, Site, Spot};
use storm_world::{Land, World};

use crate::stage::{ADA, DUNGEON, Stage, TOWN, assert_near, beside, demo_land, forward};

fn go(stage: &mut Stage, Spot { cell, point: [x, y, z], .. }: Spot, seconds: f32) {
    stage.ada().say(&format!("@teleloc {cell:#X} {x} {y} {z}"));
    stage.run(seconds);
}

/// On the floor of a room of the dungeon that its first room lists as visible, or of one that it does not.
fn room(is_visible: bool) -> Spot {
    let dats = demo_land().dats.clone();
    let first: EnvCell = dats.get(DUNGEON.cell).unwrap();
    let ids = dats.cell().entries(Landblock { x: 0x02, y: 0x80 }.room_ids()).map(|entry| entry.unwrap().id);
    let cell = ids.skip(1).find(|&id| first.visible_cells.contains(&(id as u16)) == is_visible).unwrap();
    let origin = dats.get::<EnvCell>(cell).unwrap().position.origin;
    Spot { cell, point: [origin.x, origin.y, origin.z + 0.005], ..DUNGEON }
}

#[test]
fn a_monster_that_is_killed_out_of_sight_in_a_dungeon_leaves_no_ghost() {
    let mut stage = Stage::new();
    go(&mut stage, DUNGEON, 1.0);
    let [near, killed, alive] =
        [true, false, false].map(|it| stage.add(Kind::Person, population().human, Site::At(room(it))));
    let kept = |stage: &mut Stage| [near, killed, alive].map(|guid| stage.ada().keeps(guid));
    stage.run(24.5);
    assert_eq!(kept(&mut stage), [true; 3]);
    stage.run(0.7);
    stage.happen(killed, Happening::Deleted);
    assert!(stage.ada().keeps(killed), "the server has forgotten it, and so says nothing");
    stage.run(3.0);
    assert_eq!(kept(&mut stage), [true, false, false]);
    go(&mut stage, room(false), 1.0);
    assert_eq!(kept(&mut stage), [true, false, true]);
}

#[test]
fn outdoors_one_ring_of_landblocks_is_kept_and_so_are_its_buildings() {
    let (mut stage, inn) = (Stage::new(), Spot { cell: 0x8080_0100, point: [82.75, 102.7, 44.005], ..DUNGEON });
    let east = |rings: u32| Spot { cell: 0x8080_0001 + (rings << 24), point: [9.0, 9.0, 99.0], ..DUNGEON };
    let guids = [inn, east(1), east(2)].map(|spot| stage.add(Kind::Person, population().human, Site::At(spot)));
    stage.run(28.0);
    assert_eq!(guids.map(|guid| stage.ada().keeps(guid)), [true, true, false]);
}

#[test]
fn a_question_is_answered_once_and_one_that_is_left_does_not_block_the_next() {
    let mut stage = Stage::new();
    assert!(stage.server.ask(7, "Will you?") && stage.server.ask(4, "Bo"));
    stage.run(0.1);
    let questions = stage.ada().game.mirror.state.questions.clone();
    assert_eq!(
        Vec::from_iter(questions.iter().map(ToString::to_string)),
        ["Will you?", "Bo invites you to a fellowship. Do you accept?"]
    );
    (0..2).for_each(|_| stage.ada().game.grant(Wish::Request(Action::Answer(questions[0].id, true).into())));
    stage.run(0.1);
    assert!(stage.server.ask(7, "Again?") && !stage.server.ask(7, "And again?"));
    stage.run(31.0);
    assert_eq!(stage.server.answers(), [(7, true), (7, false)]);
    assert!(
        stage.ada().game.mirror.state.questions.is_empty() && stage.server.ask(7, "Now?") && stage.server.ask(4, "Bo")
    );
}

#[test]
fn a_player_arrives_in_a_crowd_a_giant_or_solid_rock() {
    let mut stage = Stage::new();
    let giant = stage.add(Kind::Person, population().human, Site::At(beside([0.0, 20.0, 0.0])));
    stage.happen(giant, Happening::Grows(10.0));
    for index in 0..81 {
        let offset = [1.2 * (index / 9) as f32 - 4.8, 1.2 * (index % 9) as f32 - 14.8, 0.0];
        stage.add(Kind::Person, population().human, Site::At(beside(offset)));
    }
    for spot in [beside([0.0, -10.0, 0.0]), beside([0.0, 20.0, 0.0]), Spot { point: [0.0, 0.0, 30.0], ..DUNGEON }] {
        go(&mut stage, spot, 1.0);
        assert_near(stage.ada().feet(), spot, 4.1);
        assert!(stage.ada().game.refusal.is_none() && stage.ada().sees(ADA).is_some(), "{spot:?}");
    }
}

#[test]
fn a_player_in_a_room_that_the_files_lack_is_not_logged_off_and_can_recall() {
    let mut stage = Stage::new();
    go(&mut stage, Spot { cell: 0x0280_FF00, ..DUNGEON }, 310.0);
    assert_eq!(stage.ada().game.mirror.state.lobby.phase, Phase::Playing);
    stage.ada().say("/ls");
    stage.run(1.0);
    stage.hold(forward(), 1.0);
    assert!(stage.ada().game.refusal.is_none() && stage.ada().feet().y > beside([0.0, 5.0, 0.0]).point[1]);
}

#[test]
fn killers_bump_into_each_other_at_their_own_size() {
    let mut stage = Stage::new();
    let bo = stage.join("Bo");
    stage.happen(bo, Happening::Corrected(beside([0.0, 3.0, 0.0])));
    let gap = |stage: &mut Stage, happenings: &[(u32, Happening)]| {
        happenings.iter().for_each(|&(guid, happening)| stage.happen(guid, happening));
        stage.happen(ADA, Happening::Corrected(beside([0.0; 3])));
        stage.run(1.0);
        stage.hold(Controls { walk: true, ..forward() }, 2.0);
        stage.run(0.5);
        beside([0.0, 3.0, 0.0]).point[1] - stage.ada().feet().y
    };
    assert!(gap(&mut stage, &[(bo, Happening::Kills(4))]) < -1.0);
    assert!((0.95..1.0).contains(&gap(&mut stage, &[(ADA, Happening::Kills(4))])));
    assert!((0.65..0.75).contains(&gap(&mut stage, &[(ADA, Happening::Grows(0.5))])));
    assert!(gap(&mut stage, &[(ADA, Happening::Grows(1.0)), (bo, Happening::Kills(2))]) < -1.0);
}

#[test]
fn a_jump_from_standing_is_flagged_stays_still_and_leaps_forward() {
    let mut stage = Stage::new();
    stage.join("Bo");
    stage.hold(Controls { jump: true, ..Controls::default() }, 0.1);
    stage.hold(Controls { jump: true, ..forward() }, 1.5);
    assert!(matches!(stage.server.take_reports()[..], [Report::LongJump(_)]));
    assert_near(stage.ada().feet(), beside([0.0; 3]), 0.001);
    assert_near(stage.clients[1].sees(ADA).unwrap(), beside([0.0; 3]), 0.01);
    stage.hold(forward(), 0.2);
    let [Report::Jump(1.0, [_, speed, _]), Report::Keys(_)] = stage.server.take_reports()[..] else {
        panic!("no leap")
    };
    assert!((speed - 9.5).abs() < 0.01);
}

#[test]
fn a_house_keeps_the_player_out_until_it_is_invited() {
    const HOUSE: u32 = storm_test_server::DOOR;
    let (demo, folder) = (demo_land().dats.clone(), tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
    let mut cell = DatWriter::new(DatKind::Cell);
    for id in demo.cell().entries(0..=u32::MAX).map(|entry| entry.unwrap().id) {
        cell.insert_bytes(id, demo.cell().bytes(id).unwrap().unwrap().to_vec());
    }
    let restriction_table = Some(vec![(beside([0.0, 10.0, 0.0]).cell, HOUSE)]);
    cell.insert(&LandBlockInfo { restriction_table, ..demo.get(TOWN.info_id()).unwrap() });
    cell.write(folder.path().join(DatKind::Cell.file_name())).unwrap();
    std::fs::copy(demo.portal().path(), folder.path().join(DatKind::Portal.file_name())).unwrap();
    let mut stage = Stage::on(Arc::new(Land::open(Arc::new(Dats::open(folder.path()).unwrap())).unwrap()));
    assert_eq!(stage.add(Kind::Item, Default::default(), Site::At(beside([0.0, 20.0, 0.0]))), HOUSE);
    stage.happen(HOUSE, Happening::OwnedBy(ADA + 9));
    stage.hold(forward(), 2.0);
    assert!((95.5..95.53).contains(&stage.ada().feet().y), "{:?}", stage.ada().feet());
    stage.happen(HOUSE, Happening::Invites(ADA));
    stage.hold(forward(), 1.0);
    assert!(stage.ada().feet().y > 100.0);
}

#[test]
fn silence_is_shown_and_a_line_typed_meanwhile_is_neither_lost_nor_unseen() {
    let mut stage = Stage::new();
    stage.run(20.0);
    assert!(!stage.ada().game.mirror.state.is_quiet);
    stage.networks.iter_mut().for_each(|network| network.loss = 1.0);
    stage.run(6.0);
    stage.ada().say("Anyone?");
    assert!(stage.ada().game.mirror.state.is_quiet && stage.ada().last_line().ends_with("Anyone?"));
    stage.networks.iter_mut().for_each(|network| network.loss = 0.0);
    stage.run(5.0);
    assert!(!stage.ada().game.mirror.state.is_quiet && stage.ada().last_line() == "Ada says, \"Anyone?\"");
    stage.ada().say("@acecommands");
    stage.run(0.5);
    let lines = stage.ada().game.mirror.state.chat.lines();
    assert_eq!(
        lines.iter().filter(|line| line.text.starts_with("@command") && line.text.ends_with("words")).count(),
        40
    );
}

#[test]
fn a_name_goes_behind_a_shut_door_and_a_click_beside_things_clears_the_selection() {
    let (mut stage, spot) = (Stage::new(), beside([0.08, 5.0, 0.0]));
    let person = stage.add(Kind::Person, population().human, Site::At(spot));
    let is_named = |stage: &mut Stage| {
        let mut outlook = Outlook::default();
        stage.ada().survey(None, &mut outlook);
        let head = outlook.marks.iter().find(|mark| mark.guid == person).unwrap().head;
        // Who has a name can be pointed at, just under it.
        if let Some([x, y]) = head {
            stage.ada().survey(Some([x, y + 0.06]), &mut outlook);
            assert_eq!(outlook.hovered.map(|ring| ring.guid), Some(person));
        }
        head.is_some()
    };
    for (offset, selection) in [(0.35, Some(person)), (1.5, None)] {
        stage.ada().click(beside([offset, 5.0, 0.0]));
        stage.step();
        assert_eq!(stage.ada().game.mirror.state.selection, selection);
    }
    assert!(is_named(&mut stage));
    let door = stage.add(Kind::Door, population().doors[0].body, Site::At(beside([0.0, 4.0, 0.0])));
    assert!(!is_named(&mut stage));
    stage.happen(door, Happening::Deleted);
    assert!(is_named(&mut stage));
}

#[test]
fn the_game_goes_on_in_a_world_that_is_loaded_anew() {
    let (mut stage, spot) = (Stage::new(), beside([2.0, 5.0, 0.0]));
    let person = stage.add(Kind::Person, population().human, Site::At(beside([0.0, 9.0, 0.0])));
    stage.happen(person, Happening::Goes(Site::At(spot)));
    stage.hold(forward(), 0.5);
    stage.run(1.0);
    let (before, world): (Place, _) =
        (stage.ada().game.place().unwrap(), World::new(demo_land(), Default::default(), &stage.pool).unwrap());
    let ada = stage.ada();
    ada.world = world;
    ada.game.move_into(&mut ada.world).unwrap();
    stage.run(0.5);
    assert!((stage.ada().feet() - before.pose.origin).mag() < 0.01 && stage.ada().sees(ADA).is_some());
    assert_near(stage.ada().sees(person).unwrap(), spot, 0.01);
    stage.hold(forward(), 1.0);
    stage.run(2.0);
    assert_near(stage.ada().feet(), stage.server.spot(ADA), 0.001);
}
