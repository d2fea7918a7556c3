//! What a server's bits, crowds and houses do to a body.

use storm_dat::{Setup, Sphere};
use storm_geometry::{Place, Pose, state};
use storm_physics::{Body, PlacementError, Role, Surface, TICK};
use ultraviolet::Vec3;

use crate::yard::{Yard, block};
use crate::{PACES, TOWN, World, assert_pressed};

const BALL: u32 = 0x0200_0002;
const HOUSE: u32 = 0x7A9B_4010;

fn at(x: f32, y: f32) -> Place {
    let point = Vec3::new(x, y, 0.0);
    Place { cell: TOWN.land_cell(point), pose: Pose::from_heading(point, 0.0), on_ground: false }
}

/// A house owns the land from 24 to 48 m east and north, and a block of stone stands at 100 m.
fn yard() -> World {
    let mut yard = Yard::new().with(&block([100.0, 100.0, -1.0], [120.0, 120.0, 9.0]));
    let spheres = vec![Sphere { origin: Vec3::unit_z() * 0.48, radius: 0.48 }];
    yard.portal.insert(&Setup { id: BALL, spheres, ..Setup::default() });
    yard.info.restriction_table = Some(vec![(at(30.0, 30.0).cell.0, HOUSE)]);
    yard.build()
}

fn add(world: &mut World, guid: u32, role: Role, place: Place, scale: f32) {
    world.space.insert_obstacle(guid, world.shapes.model(BALL).unwrap(), role, place.cell, place.pose, scale);
}

#[test]
fn a_body_that_is_told_to_stand_in_a_crowd_or_a_giant_does_and_can_walk_out() {
    let crowd: Vec<_> = (0..81).map(|n| (at(55.2 + 1.2 * (n / 9) as f32, 55.2 + 1.2 * (n % 9) as f32), 1.0)).collect();
    for (creatures, way_out) in [(crowd, 0.1), (vec![(at(60.0, 60.0), 20.0)], 10.0)] {
        let (mut world, mut body) = (yard(), Body::human());
        (0..).zip(creatures).for_each(|(guid, (place, scale))| add(&mut world, guid, Role::Creature, place, scale));
        assert!(matches!(world.space.place(&mut body, at(60.0, 60.0)), Err(PlacementError::Blocked(_))));
        world.space.place_as_told(&mut body, at(60.0, 60.0)).unwrap();
        assert!(
            body.on_ground() && !body.passes_creatures && (body.pose.origin - at(60.0, 60.0).pose.origin).mag() < 0.02
        );
        assert!(world.push(&mut body, [0.3, 0.0], 60).x > 60.0 + way_out);
    }
}

#[test]
fn only_a_cell_that_the_dats_lack_refuses_a_servers_place() {
    let Some(world) = World::holtburg() else { return };
    let mut body = Body::human();
    let deep_in_rock = "0xA9B40174 [157 8 60]".parse().unwrap();
    world.space.place_as_told(&mut body, deep_in_rock).unwrap();
    assert!(body.on_ground());
    let missing = Place { cell: TOWN.cell(0x999), ..deep_in_rock };
    assert_eq!(world.space.place_as_told(&mut body, missing), Err(PlacementError::NoSuchRoom(missing.cell)));
}

#[test]
fn an_ethereal_body_is_stopped_only_by_what_is_static() {
    let mut world = yard();
    add(&mut world, 1, Role::Thing, at(65.0, 60.0), 3.0);
    let run = |world: &World, is_ethereal| {
        let mut body = world.human(1, [60.0, 60.0, 0.0]);
        body.is_ethereal = is_ethereal;
        world.push(&mut body, [0.3, 0.0], 40).x
    };
    assert!(run(&world, false) < 64.0 && run(&world, true) > 71.0);
    world.space.set_obstacle_state(1, state::STATIC);
    assert!(run(&world, true) < 64.0);
}

#[test]
fn friction_sledding_and_elasticity_are_each_bodys_own() {
    let world = yard();
    let slide = |surface: Surface| {
        let mut body = world.human(1, [60.0, 60.0, 0.0]);
        (body.surface, body.velocity) = (surface, Vec3::unit_x() * 10.0);
        world.push(&mut body, [0.0; 2], 30);
        body.velocity.x
    };
    let (mut sled, mut clay) = (Surface::default(), Surface::default());
    (sled.is_sledding, clay.is_inelastic) = (true, true);
    for (surface, left) in [
        (Surface::default(), 0.5),
        (Surface::new(Some(0.5), None), 5.0),
        (Surface::new(Some(7.0), None), 0.5),
        (sled, 8.0),
    ] {
        assert!((slide(surface) - left).abs() < 0.01, "{surface:?} leaves {}", slide(surface));
    }
    for (surface, rebound) in [(Surface::default(), -0.5), (Surface::new(None, Some(0.9)), -1.0), (clay, 0.0)] {
        let mut body = world.human(1, [98.0, 110.0, 4.0]);
        (body.surface, body.velocity, body.has_gravity) = (surface, Vec3::unit_x() * 10.0, false);
        (0..10).for_each(|_| _ = world.space.step(&mut body, Vec3::zero(), TICK));
        assert!(body.has_struck && (body.velocity.x - rebound).abs() < 0.01, "{surface:?} leaves {:?}", body.velocity);
    }
}

#[test]
fn a_barred_house_stops_a_player_at_its_border_and_lets_one_inside_leave() {
    let mut world = yard();
    let walk = |world: &World, [x, y]: [f32; 2], step: [f32; 2], heeds_barriers| {
        let mut body = world.human(1, [x, y, 0.0]);
        body.heeds_barriers = heeds_barriers;
        world.push(&mut body, step, 100)
    };
    assert!(walk(&world, [22.0, 30.0], [0.1, 0.0], true).x > 30.0);
    world.space.bar(HOUSE, true);
    for pace in PACES {
        assert_pressed(24.0 - walk(&world, [22.0, 30.0], [pace, 0.0], true).x);
        assert_pressed(walk(&world, [30.0, 50.0], [0.0, -pace], true).y - 48.0);
    }
    let along = walk(&world, [22.0, 30.0], [0.1, 0.1], true);
    assert!(along.x < 23.53 && along.y > 39.0, "{along:?}");
    assert!(walk(&world, [22.0, 30.0], [0.1, 0.0], false).x > 30.0);
    assert!(
        walk(&world, [26.0, 30.0], [-0.1, 0.0], true).x < 17.0 && walk(&world, [26.0, 30.0], [0.1, 0.0], true).x > 35.0
    );
    world.space.bar(HOUSE, false);
    assert!(walk(&world, [22.0, 30.0], [0.1, 0.0], true).x > 30.0);
}

#[test]
fn a_barred_house_closes_its_rooms() {
    let Some(dats) = storm_testkit::outside_data("holtburg/dats") else { return };
    let dats = storm_dat::Dats::open(dats).unwrap();
    let mut cell = storm_dat::DatWriter::new(storm_dat::DatKind::Cell);
    for entry in dats.cell().entries(0..=u32::MAX).map(Result::unwrap).filter(|entry| entry.id >> 16 != 0xFFFF) {
        match entry.id as u16 {
            0xFFFF => cell.insert(&dats.get::<storm_dat::LandBlock>(entry.id).unwrap()),
            0xFFFE => cell.insert(&dats.get::<storm_dat::LandBlockInfo>(entry.id).unwrap()),
            _ => cell.insert(&storm_dat::EnvCell { restriction_obj: Some(HOUSE), ..dats.get(entry.id).unwrap() }),
        }
    }
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    cell.write(folder.path().join(storm_dat::DatKind::Cell.file_name())).unwrap();
    std::fs::copy(dats.portal().path(), folder.path().join(storm_dat::DatKind::Portal.file_name())).unwrap();
    let mut world = World::new(storm_dat::Dats::open(folder.path()).unwrap());
    let walk = |world: &World, cell, y, step| {
        let mut body = world.human(cell, [155.4, y, 94.005]);
        body.heeds_barriers = true;
        world.push(&mut body, [0.0, step], 100);
        body.cell.is_indoor()
    };
    assert!(walk(&world, 0x31, 22.0, -0.1));
    world.space.bar(HOUSE, true);
    assert!(!walk(&world, 0x31, 22.0, -0.1) && !walk(&world, 0x171, 12.0, 0.1));
}
