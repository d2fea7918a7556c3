//! What the player is shown of everything else.

use std::sync::Arc;

use storm_actors::{OWN_GUIDS, Sound};
use storm_assets::Appearance;
use storm_demo::{Body, Outfit, population};
use storm_play::Controls;
use storm_test_server::{Happening, Kind, Looks, Site};

use crate::stage::{ADA, Client, DUNGEON, FRAME, Stage, assert_near, beside, forward, model};

/// The demo's script that keeps a hundred sparks alive.
const SPARKS: u32 = 0x3300_0008;

/// Something that has spheres to land on, and does not move by itself.
fn statue() -> Body {
    Body { motion_table: 0, ..population().human }
}

/// How many are at work in the street ahead.
fn emitters(stage: &mut Stage) -> usize {
    let entities = stage.ada().live.entities().iter().filter(|it| !it.is_hidden);
    entities.filter(|it| OWN_GUIDS.contains(&it.guid()) && (it.position.point.x - 119.5).abs() < 0.5).count()
}

fn visit_dungeon(stage: &mut Stage, seconds: f32) {
    stage.ada().say("@teleloc 0x02800100 0 0 0.005");
    stage.run(seconds);
    assert_near(stage.ada().feet(), DUNGEON, 0.001);
    stage.ada().say("@teleloc 0x80800024 119.5 88 44.005");
    stage.run(0.5);
}

#[test]
fn another_player_runs_smoothly_between_its_reports_and_is_seen_to_jump() {
    let mut stage = Stage::new();
    stage.join("Bo");
    stage.hold(forward(), 0.7);
    stage.server.take_reports();
    for _ in 0..150 {
        let before = stage.clients[1].sees(ADA).unwrap();
        stage.hold(forward(), FRAME);
        let now = stage.clients[1].sees(ADA).unwrap();
        let (speed, lag) = ((now.y - before.y) / FRAME, (stage.ada().feet() - now).mag());
        assert!((6.5..12.5).contains(&speed) && lag < 1.5, "{speed} m/s, {lag} m behind");
    }
    assert!(stage.server.take_reports().len() <= 4);

    stage.hold(Controls { jump: true, ..Default::default() }, 1.2);
    stage.run(0.85);
    assert!(stage.clients[1].sees(ADA).unwrap().z > beside([0.0, 0.0, 2.7]).point[2]);
    stage.run(2.5);
    assert_near(stage.clients[1].sees(ADA).unwrap(), stage.server.spot(ADA), 0.01);
}

#[test]
fn a_person_walks_where_it_is_sent_and_a_correction_glides() {
    let mut stage = Stage::new();
    let person = stage.add(Kind::Person, population().human, Site::At(beside([0.0, 3.0, 0.0])));
    stage.happen(person, Happening::SentTo(beside([0.0, 9.0, 0.0])));
    stage.run(1.0);
    assert_near(stage.ada().sees(person).unwrap(), beside([0.0, 5.5, 0.0]), 0.6);
    stage.run(2.5);
    // The animation of stopping takes it one step on.
    assert_near(stage.ada().sees(person).unwrap(), beside([0.0, 9.0, 0.0]), 0.3);

    stage.happen(person, Happening::Goes(Site::At(beside([0.0, 11.0, 0.0]))));
    assert_near(stage.ada().sees(person).unwrap(), beside([0.0, 10.0, 0.0]), 0.6);
    stage.run(2.0);
    assert_near(stage.ada().sees(person).unwrap(), beside([0.0, 11.0, 0.0]), 0.01);
}

#[test]
fn a_thing_is_held_stowed_taken_out_and_dropped_and_settles() {
    let mut stage = Stage::new();
    let thing = stage.add(Kind::Item, statue(), Site::HeldBy(ADA));
    stage.hold(forward(), 1.0);
    let is_in_hand = |stage: &mut Stage| {
        let from_feet = stage.ada().sees(thing).unwrap() - stage.ada().feet();
        (0.1..0.8).contains(&from_feet.x) && from_feet.y.abs() < 0.8 && (0.5..1.5).contains(&from_feet.z)
    };
    assert!(is_in_hand(&mut stage));
    stage.happen(thing, Happening::Goes(Site::In(ADA)));
    assert_eq!(stage.ada().sees(thing), None);
    stage.happen(thing, Happening::Goes(Site::HeldBy(ADA)));
    assert!(is_in_hand(&mut stage));

    stage.happen(thing, Happening::Goes(Site::At(beside([0.0, 2.0, 1.5]))));
    assert_near(stage.ada().sees(thing).unwrap(), beside([0.0, 2.0, 1.5]), 0.1);
    stage.run(2.0);
    let rest = stage.ada().sees(thing).unwrap();
    assert_near(rest, beside([0.0, 2.0, 0.0]), 0.02);
    stage.run(1.0);
    assert_eq!(stage.ada().sees(thing), Some(rest));
}

#[test]
fn stale_messages_change_nothing() {
    let (mut stage, spot) = (Stage::new(), beside([0.0, 3.0, 0.0]));
    let person = stage.add(Kind::Person, population().human, Site::At(spot));
    // Across the counter's wrap.
    for _ in 0..4 {
        stage.happen(person, Happening::Goes(Site::At(spot)));
        [person, ADA].into_iter().for_each(|guid| stage.happen(guid, Happening::Echoes(beside([0.0, 8.0, 0.0]))));
        assert_near(stage.ada().sees(person).unwrap(), spot, 0.01);
        assert_near(stage.ada().sees(ADA).unwrap(), beside([0.0; 3]), 0.01);
    }
    stage.happen(person, Happening::Deleted);
    assert!(!stage.ada().keeps(person));
}

#[test]
fn a_missing_model_stops_nothing_else() {
    let (mut stage, spot) = (Stage::new(), beside([0.0, 3.0, 0.0]));
    let unknown = Body { setup: 0x0200_FFF0, motion_table: 0x0900_FFF0, sound_table: 0 };
    let ghost = stage.add(Kind::Person, unknown, Site::At(spot));
    let held = stage.add(Kind::Item, statue(), Site::HeldBy(ghost));
    for happening in [Happening::SentTo(beside([0.0; 3])), Happening::Plays(0x3300_FFF0), Happening::Described] {
        stage.happen(ghost, happening);
    }
    let person = stage.add(Kind::Person, population().human, Site::At(spot));
    assert_eq!([ghost, held, person].map(|guid| stage.ada().sees(guid).is_some()), [false, false, true]);
    assert_eq!(stage.ada().game.mirror.state.objects.get(ghost).unwrap().weenie.name, "Thing");
}

#[test]
fn a_second_description_keeps_what_is_playing_unless_it_is_of_another_model() {
    let mut stage = Stage::new();
    let person = stage.add(Kind::Person, population().human, Site::At(beside([0.0, 3.0, 0.0])));
    assert_eq!(emitters(&mut stage), 0);
    stage.happen(person, Happening::Plays(SPARKS));
    assert_eq!(emitters(&mut stage), 1);
    stage.happen(person, Happening::Described);
    assert_eq!(emitters(&mut stage), 1);

    let parts = |stage: &mut Stage| stage.ada().live.get(person).unwrap().parts.len();
    assert_eq!(parts(&mut stage), 34);
    stage.happen(person, Happening::Becomes(model(population().doors[0].body)));
    assert!(parts(&mut stage) < 34 && emitters(&mut stage) == 0);
}

#[test]
fn effects_and_sounds_come_from_the_tables_that_the_server_names() {
    const DOOR_OPENS: u32 = 0x42;
    let (mut stage, spot, table) = (Stage::new(), beside([0.0, 3.0, 0.0]), population().doors[0].body.sound_table);
    let person = stage.add(Kind::Person, population().human, Site::At(spot));
    stage.happen(person, Happening::Shows(1, 0.4));
    assert_eq!(emitters(&mut stage), 0);

    // The demo's table has a chimney's one emitter for a weak effect, and a fountain's seven for a strong one.
    for (intensity, count) in [(0.9, 7), (0.4, 1)] {
        stage.happen(person, Happening::Rebuilt([table, 0x3400_0001]));
        stage.happen(person, Happening::Shows(1, intensity));
        stage.run(0.1);
        assert_eq!(emitters(&mut stage), count);
    }

    stage.ada().game.mirror.actors.take_sounds().for_each(drop);
    stage.happen(person, Happening::Sounds(DOOR_OPENS, 0.25));
    let heard =
        stage.ada().game.mirror.actors.take_sounds().find(|it| it.sound == Sound::Table { table, key: DOOR_OPENS });
    assert_eq!(heard.unwrap().volume, 0.25);
    assert_near(heard.unwrap().position.point, spot, 0.01);
}

#[test]
fn a_person_wears_what_the_server_says_now_and_when_a_later_player_comes() {
    let (mut stage, human) = (Stage::new(), population().human);
    let person = stage.add(Kind::Person, human, Site::At(beside([0.0, 3.0, 0.0])));
    let has_it_all = |it: &Outfit| !it.texture_swaps.is_empty() && !it.part_swaps.is_empty();
    let outfit = (0..).map(Outfit::numbered).find(has_it_all).unwrap();
    let looks = Looks {
        base_palette: outfit.base_palette,
        palettes: outfit.sub_palettes.iter().map(|it| (it.palette, it.offset, it.length)).collect(),
        textures: outfit.texture_swaps.iter().map(|it| (it.part, it.old, it.new)).collect(),
        parts: outfit.part_swaps.iter().map(|it| (it.part, it.model)).collect(),
    };
    let (textures, parts) = (looks.textures.clone(), looks.parts.clone());
    let expected = Appearance { base_palette: outfit.base_palette, sub_palettes: outfit.sub_palettes, textures, parts };
    let is_dressed = |stage: &Stage, client: usize| {
        let Client { world, live, .. } = &stage.clients[client];
        let (shown, dressed) = (live.get(person).unwrap(), world.assets.dressed(human.setup, &expected).unwrap());
        shown.parts.iter().zip(&dressed.parts).all(|(shown, dressed)| Arc::ptr_eq(&shown.part.shape, &dressed.shape))
    };
    assert!(!is_dressed(&stage, 0));
    stage.server.dress(person, looks);
    stage.join("Bo");
    assert!(is_dressed(&stage, 0) && is_dressed(&stage, 1));
}

#[test]
fn what_is_left_behind_goes_only_once_the_server_has_forgotten_it_too() {
    let mut stage = Stage::new();
    let person = stage.add(Kind::Person, population().human, Site::At(beside([0.0, 3.0, 0.0])));
    let [held, stowed, put_away, own] = [Site::HeldBy(person), Site::In(person), Site::HeldBy(person), Site::In(ADA)]
        .map(|site| stage.add(Kind::Item, statue(), site));
    let in_own = stage.add(Kind::Item, statue(), Site::In(own));
    stage.happen(put_away, Happening::Goes(Site::In(person)));
    let kept = |stage: &mut Stage| [person, held, stowed, put_away, own, in_own].map(|guid| stage.ada().keeps(guid));

    // Neither quiet nor two short absences add up to a long one.
    stage.run(30.0);
    visit_dungeon(&mut stage, 24.9);
    visit_dungeon(&mut stage, 5.0);
    assert!(kept(&mut stage) == [true; 6] && stage.ada().sees(held).is_some());

    stage.ada().say("@teleloc 0x02800100 0 0 0.005");
    stage.run(28.0);
    assert_eq!(kept(&mut stage), [false, false, false, false, true, true]);
    visit_dungeon(&mut stage, 0.5);
    [held, stowed].into_iter().for_each(|guid| stage.happen(guid, Happening::Described));
    assert!(stage.ada().sees(person).is_some() && stage.ada().sees(held).is_some());

    // What was inside something that is deleted gets no word of its own.
    stage.happen(person, Happening::Deleted);
    stage.run(28.0);
    assert_eq!(kept(&mut stage), [false, false, false, false, true, true]);
}
