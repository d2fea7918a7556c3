use storm_geometry::CellId;
use storm_jobs::Pool;
use storm_physics::{PlacementError, TICK};
use storm_walker::{Intent, Skills};
use ultraviolet::Vec3;

use crate::{MEADOW, RUN, STREET, hold, holtburg, spawn};

#[test]
fn speeds_are_the_originals() {
    let Some(dats) = holtburg() else { return };
    let (world, start) = spawn(&dats, MEADOW);
    let (fit, still) = (Skills::default(), Intent::default());
    let cases = [
        (RUN, fit, (9.5, 0.0)),
        (RUN, Skills { run: 800, ..fit }, (18.0, 0.0)),
        (RUN, Skills { run: 801, ..fit }, (12.802, 0.0)),
        (RUN, Skills { stamina: 0, ..fit }, (4.0, 0.0)),
        (RUN, Skills { burden: 1.5, ..fit }, (6.75, 0.0)),
        (Intent { walk: true, ..RUN }, fit, (3.12, 0.0)),
        (Intent { forward: -1.0, walk: true, ..still }, fit, (-2.028, 0.0)),
        (Intent { forward: -1.0, ..still }, fit, (-4.8165, 0.0)),
        (Intent { sideways: 1.0, walk: true, ..still }, fit, (0.0, -1.56)),
        (Intent { sideways: -1.0, ..still }, Skills { run: 400, ..fit }, (0.0, 3.75)),
        (Intent { forward: f32::NAN, sideways: f32::NAN, turn: f32::NAN, ..still }, fit, (0.0, 0.0)),
    ];
    for (intent, skills, (east, north)) in cases {
        let mut player = start.clone();
        player.skills = skills;
        hold(&mut player, &world, intent, 30);
        let moved = player.body().pose.origin - start.body().pose.origin;
        assert!((moved - Vec3::new(east, north, 0.0)).mag() < 0.002, "{intent:?} {skills:?}: {moved:?}");
    }
    let mut player = start.clone();
    hold(&mut player, &world, Intent { turn: 1.0, ..still }, 30);
    assert!((player.heading() - 90.0 - 2.25_f32.to_degrees()).abs() < 0.01);
}

#[test]
fn a_jump_rises_with_its_charge_and_carries_the_run() {
    let Some(dats) = holtburg() else { return };
    let (world, start) = spawn(&dats, MEADOW);
    for (held_ticks, height) in [(1, 0.35), (12, 1.204), (45, 3.01)] {
        let mut player = start.clone();
        hold(&mut player, &world, Intent { jump_held: true, ..Intent::default() }, held_ticks);
        let jump = player.advance(TICK, RUN, world.space()).unwrap().unwrap();
        assert!((jump.velocity.y - 9.5).abs() < 0.001, "{jump:?}");
        let mut top = 0.0_f32;
        while !player.body().on_ground() {
            hold(&mut player, &world, Intent::default(), 1);
            top = top.max(player.body().pose.origin.z - 94.005);
        }
        let (length, expected) = (player.body().pose.origin.x - 100.0, 9.5 * 2.0 * jump.velocity.z / 9.8);
        assert!((top - height).abs() < 0.02 && (length - expected).abs() < 0.4, "{top} m high, {length} m long");
        hold(&mut player, &world, Intent::default(), 90);
        assert_eq!(player.body().velocity, Vec3::zero());
    }
    let mut laden = start.clone();
    laden.skills.burden = 2.0;
    hold(&mut laden, &world, Intent { jump_held: true, ..RUN }, 5);
    assert_eq!(laden.advance(TICK, RUN, world.space()), Ok(None));
}

#[test]
fn root_motion_replaces_the_nominal_step() {
    let Some(dats) = holtburg() else { return };
    let (world, mut player) = spawn(&dats, MEADOW);
    let cycle = |gait: storm_walker::Gait| (gait.running && gait.on_ground).then_some(Vec3::unit_y() * 0.1);
    player.advance_with(10.5 * TICK, RUN, world.space(), cycle).unwrap();
    assert!((player.body().pose.origin.x - 101.0).abs() < 0.001);
}

#[test]
fn a_teleport_waits_for_its_landblock_and_a_bad_one_changes_nothing() {
    let Some(dats) = holtburg() else { return };
    let ((mut world, mut player), pool) = (spawn(&dats, STREET), Pool::new(1));
    let street = player.place();
    player.teleport("0xA9B40100 [1 1 1]".parse().unwrap());
    assert_eq!(player.advance(TICK, RUN, world.space()), Err(PlacementError::NoSuchRoom(CellId(0xA9B4_0100))));
    assert!(player.place() == street && !player.is_teleporting());

    for (place, landblocks, height) in
        [("0x01D90112 [22 -72 -5.5]", 1, -5.995), ("0xA9B40171 [155.4 12 94]", 9, 94.005)]
    {
        let before = player.place();
        player.teleport(place.parse().unwrap());
        world.update(player.focus(), &pool);
        hold(&mut player, &world, RUN, 10);
        assert!(player.is_teleporting() && player.place() == before);
        while pool.run_background_job() {
            world.update(player.focus(), &pool);
        }
        hold(&mut player, &world, Intent::default(), 60);
        assert!(player.body().on_ground() && (player.body().pose.origin.z - height).abs() < 0.001);
        assert_eq!(world.space().landblocks().count(), landblocks);
    }
}

#[test]
fn a_jump_that_is_charged_from_standing_holds_the_body_still_and_the_keys_aim_it() {
    let Some(dats) = holtburg() else { return };
    let (world, start) = spawn(&dats, MEADOW);
    let (charging, turning) =
        (Intent { jump_held: true, ..Intent::default() }, Intent { turn: 1.0, ..Intent::default() });
    for (before, is_long) in [(Intent::default(), true), (RUN, false), (turning, false)] {
        let mut player = start.clone();
        hold(&mut player, &world, Intent { jump_held: true, ..before }, 1);
        hold(&mut player, &world, Intent { forward: 1.0, ..charging }, 45);
        let moved = (player.body().pose.origin - start.body().pose.origin).mag();
        assert_eq!((player.is_long_jumping(), moved < 0.001), (is_long, is_long));
        // The keys that count are those at the release, although the leap comes with the next tick.
        assert_eq!(player.advance(TICK / 4.0, RUN, world.space()), Ok(None));
        let jump = player.advance(TICK, Intent::default(), world.space()).unwrap().unwrap();
        assert!(jump.power == 1.0 && (jump.velocity.y - 9.5).abs() < 0.001 && !player.is_long_jumping(), "{jump:?}");
    }
    let mut player = start.clone();
    hold(&mut player, &world, charging, 1);
    hold(&mut player, &world, Intent { turn: 1.0, ..charging }, 30);
    assert!(player.is_long_jumping() && (player.heading() - start.heading()) > 100.0);
}
