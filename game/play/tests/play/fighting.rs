//! How the body moves in a fight, and what the server hears of it.

use storm_demo::command::*;
use storm_geometry::{behaviour, heading_of, turn_between};
use storm_net::{Action, CombatAction, Event, GoTo, Height, Movement};
use storm_play::Controls;
use storm_state::{Deed, Quarry, Step, Wish};

use crate::puppet::{Puppet, at, doing};
use crate::stage::{ADA, FRAME, forward};

const FOE: u32 = 0x8000_0001;
/// Two of the demo's humans with 0.3 m between them.
const REACH: f32 = 2.0 * 0.68 + 0.3;

fn on_guard(stance: u32, foe: [f32; 2]) -> Puppet {
    let mut it = Puppet::new();
    it.add(FOE, "Foe", behaviour::ATTACKABLE, foe);
    it.order(ADA, stance, doing(None, None, None));
    it.run(1.0);
    it
}

/// How far the first is from the second, and by how many degrees it faces past it.
fn bearing(it: &Puppet, [one, other]: [u32; 2]) -> (f32, f32) {
    let [one, other] = [one, other].map(|guid| it.client.game.mirror.actors.figure(guid).unwrap().place.pose);
    let way = other.origin - one.origin;
    (way.xy().mag(), turn_between(one.heading(), heading_of(way)).abs())
}

fn charge(target: u32, offset: [f32; 2]) -> Movement {
    Movement::GoTo(GoTo {
        target: Some(target),
        position: at(offset).position,
        // As in the retail capture.
        flags: 0x1_EFF0,
        stop_distance: 0.5,
        min_distance: 0.1,
        give_up_distance: 15.0,
        speed: 1.5,
        run_distance: 15.0,
        heading: 0.0,
        run_rate: 1.0,
    })
}

#[test]
fn a_swing_slides_up_to_its_target_and_faces_it() {
    let mut it = on_guard(SWORD, [1.0, 4.5]);
    it.order(ADA, SWORD, doing(Some(SLASHES[1]), None, Some(FOE)));
    it.order(FOE, SWORD, doing(None, Some(THRUSTS[1]), Some(ADA)));
    it.run(seconds::BLOW / 2.0);
    for pair in [[ADA, FOE], [FOE, ADA]] {
        let (metres, degrees) = bearing(&it, pair);
        assert!((REACH - 0.35..REACH + 0.05).contains(&metres) && degrees < 2.0, "{metres} m, {degrees} degrees");
    }
    assert_eq!(it.run(1.0), [0.0; 2], "two who stick to each other come to rest");
    assert_eq!(it.actions(), []);
}

#[test]
fn a_charge_is_half_again_as_fast_and_gives_up_after_fifteen_metres() {
    let mut it = on_guard(SWORD, [0.0, 35.0]);
    it.order(ADA, SWORD, charge(FOE, [0.0, 35.0]));
    let start = it.run(0.4)[1];
    let charging = it.run(0.4)[1];
    let gone = start + charging + it.run(2.0)[1];
    assert!((15.0..16.5).contains(&gone) && it.actions().is_empty(), "{gone}");
    it.client.game.controls = forward();
    it.run(0.4);
    let ratio = charging / it.run(0.4)[1];
    assert!((ratio - 1.5).abs() < 0.03, "{ratio}");
}

#[test]
fn a_monster_ends_its_charge_facing_the_player() {
    let mut it = on_guard(SWORD, [0.0, 9.0]);
    it.order(FOE, FISTS, charge(ADA, [0.0; 2]));
    it.run(5.0);
    let (metres, degrees) = bearing(&it, [FOE, ADA]);
    assert!((metres - REACH).abs() < 0.1 && degrees < 2.0, "{metres} m, {degrees} degrees");
}

#[test]
fn a_held_key_waits_for_a_gesture_and_a_fresh_one_slides_through_it() {
    let mut it = on_guard(MAGIC, [0.0, 38.0]);
    it.client.game.controls = forward();
    it.run(0.5);
    let [Action::Move { motion: running, .. }] = &it.actions()[..] else { panic!("no report") };
    assert_eq!(running.stance, Some(MAGIC));

    it.order(ADA, MAGIC, doing(Some(WIND_UP), None, None));
    it.run(0.4);
    assert!(it.run(0.5)[1].abs() < 0.01 && it.actions().is_empty());
    assert!(it.run(1.0)[1] > 3.0);
    assert!(matches!(&it.actions()[..], [Action::Move { motion, .. }] if motion == running));

    it.client.game.controls = Controls::default();
    it.run(1.0);
    it.order(ADA, MAGIC, doing(Some(CAST_BOLT), None, None));
    it.run(0.1);
    it.client.game.controls = Controls { sideways: -1.0, ..forward() };
    let [east, north] = it.run(0.3);
    assert!(east < -0.8 && north.abs() < 0.01, "{east} east and {north} north");
}

#[test]
fn moving_ends_an_attack_and_the_dead_do_not_move() {
    let mut it = on_guard(FISTS, [0.0, 20.0]);
    [Wish::Select(Some(FOE)), Wish::Do(Deed::Attack(Height::High))]
        .into_iter()
        .for_each(|wish| it.client.game.grant(wish));
    it.run(0.6);
    assert_eq!(
        it.actions().last(),
        Some(&CombatAction::Strike { target: FOE, height: Height::High, power: 0.5 }.into())
    );
    it.client.game.controls.turn = 1.0;
    it.run(2.0 * FRAME);
    assert!(it.actions().contains(&CombatAction::StopAttacking.into()));

    it.client.game.controls = Controls::default();
    it.order(ADA, AT_PEACE, doing(Some(DEAD), None, None));
    it.run(0.5);
    it.actions();
    it.client.game.controls = Controls { jump: true, ..forward() };
    assert_eq!((it.run(4.0), it.actions()), ([0.0; 2], vec![]));
    it.client.game.controls = forward();
    it.hear(Event::Placed { location: at([0.0; 2]), teleported: true });
    assert!(it.run(2.0)[1] > 5.0);
}

#[test]
fn keys_select_by_distance_and_the_next_foe_follows_a_kill() {
    let mut it = on_guard(FISTS, [0.0, 20.0]);
    for (guid, behaviour, north) in [
        (7, behaviour::ATTACKABLE, 5.0),
        (8, behaviour::PLAYER | behaviour::ATTACKABLE, 3.0),
        (9, behaviour::ATTACKABLE, 30.0),
        (10, 0, 2.0),
    ] {
        it.add(guid, "Other", behaviour, [0.0, north]);
    }
    it.run(FRAME);
    let steps = [Step::Next, Step::Next, Step::Next, Step::Next, Step::Previous, Step::Previous, Step::Nearest];
    let mut seek = |quarry, step| {
        it.client.game.grant(Wish::Seek(quarry, step));
        it.client.game.mirror.state.selection.unwrap()
    };
    assert_eq!([Quarry::Anything, Quarry::Player, Quarry::Corpse].map(|it| seek(it, Step::Nearest)), [10, 8, 8]);
    assert_eq!(steps.map(|step| seek(Quarry::Monster, step)), [7, FOE, 9, 7, 9, FOE, 7]);
    it.order(7, AT_PEACE, doing(Some(DEAD), None, None));
    it.run(FRAME);
    assert_eq!(it.client.game.mirror.state.selection, Some(FOE));
}

#[test]
fn the_next_target_is_never_one_behind_a_wall() {
    let (mut it, lair) = (Puppet::new(), storm_demo::Lair::default());
    // The way runs east through these rooms, and turns south in the third.
    let in_room = |step: usize| {
        let place = lair.place(lair.way()[step], [0.0; 2], 90.0);
        storm_net::Location::new(place.cell, &place.pose)
    };
    it.hear(Event::Placed { location: in_room(1), teleported: true });
    for (guid, step) in [(FOE, 0), (7, 2), (8, 3)] {
        it.add_at(guid, "Foe", behaviour::ATTACKABLE, in_room(step));
    }
    it.order(ADA, SWORD, doing(None, None, None));
    it.run(1.0);
    it.client.game.grant(Wish::Select(Some(FOE)));
    let after_the_death_of = |guid: u32| {
        it.order(guid, AT_PEACE, doing(Some(DEAD), None, None));
        it.run(FRAME);
        it.client.game.mirror.state.selection
    };
    assert_eq!([FOE, 7].map(after_the_death_of), [Some(7); 2]);
    assert_eq!(it.client.game.sought(Quarry::Monster, Step::Nearest), Some(8), "a key still finds it");
}

#[test]
fn the_end_of_an_earlier_use_does_not_stop_a_walk() {
    let mut it = on_guard(AT_PEACE, [0.0, 12.0]);
    it.order(ADA, AT_PEACE, charge(FOE, [0.0, 12.0]));
    it.run(0.1);
    it.hear(Event::UseDone);
    it.run(3.0);
    assert!(bearing(&it, [ADA, FOE]).0 < REACH);
}

#[test]
fn a_walk_to_a_large_creature_ends_on_coming_up_against_it() {
    let mut it = Puppet::new();
    it.add_scaled(FOE, at([0.0, 6.0]), 3.0);
    it.run(0.2);
    it.order(ADA, AT_PEACE, charge(FOE, [0.0, 6.0]));
    it.run(1.7);
    assert!(!it.client.game.mirror.actors.is_on_errand(ADA));
    // Only one who has arrived sticks, which leaves the two bodies' radii between them.
    let (metres, _) = bearing(&it, [ADA, FOE]);
    assert!((metres - (1.0 + 3.0) * 0.68).abs() < 0.05, "{metres} m");
}

#[test]
fn one_who_is_to_face_itself_does_not_turn() {
    let mut it = on_guard(MAGIC, [0.0, 9.0]);
    it.client.game.player.set_heading(120.0);
    it.order(ADA, MAGIC, Movement::Face { target: Some(ADA), heading: 0.0, speed: 1.0 });
    it.run(1.0);
    assert_eq!((it.client.game.player.heading(), it.client.game.mirror.actors.is_on_errand(ADA)), (120.0, false));
}

/// ACE goes on turning a player killer until it hears so, and holds its spell back meanwhile.
#[test]
fn a_turn_that_is_let_go_during_a_gesture_is_reported_but_not_during_a_walk() {
    let mut it = on_guard(MAGIC, [0.0, 9.0]);
    let let_go_during = |movement: Movement| {
        it.client.game.controls.turn = 1.0;
        it.run(0.1);
        it.order(ADA, MAGIC, movement);
        it.run(0.1);
        it.actions();
        it.client.game.controls.turn = 0.0;
        it.run(3.0);
        it.actions()
    };
    let [gesture, walk] = [doing(Some(CAST_BOLT), None, None), charge(FOE, [0.0, 9.0])].map(let_go_during);
    assert!(matches!(&gesture[..], [Action::Move { motion, .. }] if motion.turn.command.is_none()), "{gesture:?}");
    assert_eq!(walk, []);
}
