//! Cylinders, balls and live things.

use std::sync::Arc;

use storm_dat::{CylSphere, Setup, Sphere};
use storm_geometry::{Placement, Pose, Position};
use storm_physics::{Body, Role, Solids, Stance, TICK};
use ultraviolet::Vec3;

use crate::yard::{Yard, block, mesh};
use crate::{PACES, TOWN, World, assert_near, assert_pressed};

const POST: u32 = 0x0200_0001;
const BALL: u32 = 0x0200_0002;
const DOOR: u32 = 0x0100_0001;

fn ball(radius: f32) -> Setup {
    Setup { id: BALL, spheres: vec![Sphere { origin: Vec3::unit_z() * 0.48, radius }], ..Setup::default() }
}

/// An empty yard whose dats hold a post 1 m in radius and height, a ball and a door.
fn props() -> World {
    let mut yard = Yard::new();
    let cyl_spheres = vec![CylSphere { origin: Vec3::zero(), radius: 1.0, height: 1.0 }];
    yard.portal.insert(&Setup { id: POST, cyl_spheres, ..ball(5.0) });
    yard.portal.insert(&ball(1.0));
    yard.portal.insert(&mesh(DOOR, &block([0.0, -1.0, 0.0], [0.1, 1.0, 2.5])));
    yard.build()
}

fn at(x: f32) -> Pose {
    Pose::from_heading(Vec3::new(x, 24.0, 0.0), 0.0)
}

fn add(world: &mut World, model: u32, role: Role) {
    world.space.insert_obstacle(7, world.shapes.model(model).unwrap(), role, TOWN.cell(1), at(24.0), 1.0);
}

fn run_east(world: &World, mut body: Body) -> f32 {
    world.push(&mut body, [0.3, 0.0], 40).x
}

#[test]
fn scaled_scenery_is_stepped_on_stopped_at_slid_round_and_landed_on() {
    let mut world = props();
    let plant = |scale, x| Placement { model: POST, pose: at(x), scale };
    world.space.insert(Solids::load(&world.shapes, TOWN, &[plant(0.5, 20.0), plant(2.0, 26.0), plant(f32::NAN, 22.0)]));
    for pace in PACES {
        let mut body = world.human(1, [17.0, 24.0, 0.0]);
        let top = (0..200).map(|_| world.push(&mut body, [pace, 0.0], 1).z).fold(0.0, f32::max);
        assert_near(top, 0.505);
        assert_pressed(24.0 - body.pose.origin.x);
        assert!(world.push(&mut body, [pace, pace * 0.3], 200).x > 28.0);
    }
    assert_near(world.push(&mut world.human(1, [26.5, 24.0, 9.0]), [0.0; 2], 90).z, 2.005);
}

#[test]
fn a_ball_can_be_stood_on_unless_it_is_a_creature() {
    let mut world = props();
    add(&mut world, BALL, Role::Thing);
    assert_pressed(23.0 - run_east(&world, world.human(1, [20.0, 24.0, 0.0])));
    assert_near(world.push(&mut world.human(1, [24.0, 24.0, 5.0]), [0.0; 2], 90).z, 1.485);
    let mut perched = world.human(1, [24.3, 24.0, 5.0]);
    add(&mut world, BALL, Role::Creature);
    assert_near(world.push(&mut perched, [0.0; 2], 150).z, 0.005);
}

#[test]
fn a_door_blocks_until_it_opens_swings_moves_or_goes() {
    let opened: [fn(&mut World); 5] = [
        |world| world.space.set_obstacle_state(7, 0x4),
        |world| world.space.set_obstacle_state(7, 0x14),
        |world| world.space.pose_obstacle(7, &[Pose::from_heading(Vec3::unit_y() * 2.0, 90.0)]),
        |world| world.space.move_obstacle(7, TOWN.cell(1), at(100.0)),
        |world| world.space.remove_obstacle(7),
    ];
    for (way, open) in opened.into_iter().enumerate() {
        let mut world = props();
        add(&mut world, DOOR, Role::Thing);
        // It must outlast its landblock.
        let solids = world.space.remove(TOWN).unwrap();
        world.space.insert(solids);
        let (mut body, step) = (world.human(1, [20.0, 24.0, 0.0]), Vec3::unit_x() * 0.3);
        assert_pressed(24.0 - world.push(&mut body, [0.3, 0.0], 40).x);
        assert_eq!(world.space.step(&mut body, step, TICK), Some(7));
        open(&mut world);
        assert_eq!(world.space.step(&mut body, step, TICK), (way == 0).then_some(7));
        assert!(run_east(&world, body) > 35.0);
    }
}

#[test]
fn who_bumps_into_whom() {
    use Stance::*;
    let mut world = props();
    let runner = world.human(1, [20.0, 24.0, 0.0]);
    let pairs = [
        (Peaceful, Peaceful, false),
        (Killer, Killer, true),
        (Lite, Lite, true),
        (Killer, Lite, false),
        (Peaceful, Impenetrable, true),
    ];
    for (own, other, bumps) in pairs {
        add(&mut world, BALL, Role::Player(other));
        let mut body = runner;
        body.role = Role::Player(own);
        assert_eq!(run_east(&world, body) < 24.0, bumps, "{own:?} and {other:?}");
        body.passes_creatures = true;
        assert!(run_east(&world, body) > 24.0);
        (body.passes_creatures, body.guid) = (false, Some(7));
        assert!(run_east(&world, body) > 24.0);
    }
    let eye = Position { cell: TOWN.cell(1), point: Vec3::new(20.0, 24.0, 0.48) };
    assert_near(world.space.sweep_eye(eye, Vec3::unit_x() * 8.0).point.x, 28.0);
    add(&mut world, BALL, Role::Thing);
    assert_near(world.space.sweep_eye(eye, Vec3::unit_x() * 8.0).point.x, 22.7);
}

#[test]
fn a_missile_stops_dead_at_what_it_hits() {
    let mut world = props();
    add(&mut world, DOOR, Role::Thing);
    let mut arrow = Body::from_setup(&ball(0.2), 0.5, Role::Missile);
    world.space.place(&mut arrow, "0xA9B40001 [10 24 1]".parse().unwrap()).unwrap();
    (arrow.has_gravity, arrow.velocity) = (false, Vec3::unit_x() * 40.0);
    let end = world.push(&mut arrow, [0.0; 2], 30);
    assert!((23.8..23.901).contains(&end.x) && end.z == 1.0 && arrow.velocity == Vec3::zero(), "{arrow:?}");
}

#[test]
fn shapes_are_shared_while_in_use_and_then_freed() {
    let world = props();
    let post = world.shapes.model(POST).unwrap();
    let scenery = [Placement { model: POST, pose: at(9.0), scale: 1.0 }];
    let solids =
        std::thread::scope(|scope| scope.spawn(|| Solids::load(&world.shapes, TOWN, &scenery)).join().unwrap());
    assert_eq!(Arc::strong_count(&post), 2);
    drop(solids);
    assert_eq!(Arc::strong_count(&post), 1);
    assert!(world.shapes.model(0x0200_0999).is_none());
}

#[test]
fn models_that_a_server_names_and_the_dats_lack_do_not_pile_up() {
    // As many as there are warnings remembered.
    const ROUND: u32 = 4096;
    let world = Yard::new().build();
    let mut ids = 0x0100_0001..;
    let mut round = || ids.by_ref().take(ROUND as usize).for_each(|id| assert!(world.shapes.model(id).is_none()));
    round();
    let held = storm_testkit::heap::measure(round).1.held;
    assert!(held < ROUND as isize, "{held} more bytes");
}
