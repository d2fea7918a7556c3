//! Terrain, water and the edges of what is loaded.

use storm_dat::LandBlock;
use storm_geometry::Place;
use storm_physics::{Body, PlacementError, TICK};
use ultraviolet::Vec3;

use crate::yard::{Yard, block};
use crate::{PACES, TOWN, World, assert_near, assert_pressed};

const WATER: u16 = 17 << 2;

/// Level at 0 up to x = 48, and from x = 72 at twice `index`.
fn hillside(index: u8) -> World {
    let mut yard = Yard::new();
    yard.land.height[27..].fill(index);
    yard.build()
}

#[test]
fn a_slope_of_47_degrees_is_walked_and_one_of_49_is_not() {
    let (gentle, steep) = (hillside(13), hillside(14));
    for pace in PACES {
        let mut body = gentle.human(1, [46.0, 20.0, 0.0]);
        assert_near(gentle.push(&mut body, [pace, 0.0], (60.0 / pace) as usize).z, 26.005);
        assert_near(gentle.push(&mut body, [-pace, 0.0], (40.0 / pace) as usize).z, 0.005);

        let end = steep.push(&mut steep.human(1, [46.0, 20.0, 0.0]), [pace, pace], (10.0 / pace) as usize);
        assert!((47.9..48.01).contains(&end.x) && end.y > 29.0 && end.z < 0.02, "at the foot: {end:?}");
        let end = steep.push(&mut steep.human(1, [74.0, 20.0, 28.0]), [-pace, pace], (10.0 / pace) as usize);
        assert!((71.99..72.1).contains(&end.x) && end.y > 29.0, "at the top: {end:?}");
    }
}

#[test]
fn a_steep_slope_is_slid_down() {
    let world = hillside(20);
    let mut body = world.human(1, [66.0, 20.0, 30.0]);
    assert!(!body.on_ground() && body.contact_plane().is_some() && !body.jump(5.0));
    let end = world.push(&mut body, [0.0; 2], 300);
    assert!(end.x <= 48.0 && body.on_ground() && body.velocity == Vec3::zero(), "{body:?}");
}

#[test]
fn water_is_waded_and_the_sea_is_a_wall() {
    let mut yard = Yard::new();
    yard.land.terrain[27..].fill(WATER);
    let sea = TOWN.step(1, 0).unwrap();
    yard.cell.insert(&LandBlock { id: sea.terrain_id(), terrain: [WATER; 81], ..LandBlock::default() });
    let world = yard.build();
    let mut body = world.human(1, [40.0, 20.0, 0.0]);
    for depth in [0.1, 0.45, 0.9] {
        assert_near(world.push(&mut body, [0.3, 0.0], 43).z, 0.005 - depth);
    }
    assert!((191.98..192.0).contains(&world.push(&mut body, [0.3, 0.0], 400).x));
    assert_near(world.push(&mut body, [-0.3, 0.0], 600).z, 0.005);
    let afloat: Place = format!("{} [9 9 0]", sea.cell(1)).parse().unwrap();
    assert_eq!(world.space.place(&mut body, afloat), Err(PlacementError::Sea(sea)));
}

#[test]
fn a_landblock_that_is_not_loaded_blocks_the_way_and_freezes_what_is_in_it() {
    let Some(mut world) = World::holtburg() else { return };
    let south = world.space.remove(TOWN.step(0, -1).unwrap()).unwrap();
    let mut body = world.human(1, [100.0, 2.0, 94.005]);
    let end = world.push(&mut body, [0.1, -0.3], 30);
    assert!((0.0..0.02).contains(&end.y) && end.x > 102.9, "{end:?}");
    world.push(&mut body, [0.0, 0.3], 3);
    body.stride = Vec3::unit_y() * -9.0;
    assert!(body.jump(5.0));
    assert!(world.push(&mut body, [0.0; 2], 60).y >= 0.0 && body.on_ground());

    world.space.insert(south);
    assert!(world.push(&mut body, [0.0, -0.3], 10).y < -2.0 && body.on_ground());
    assert!(body.jump(5.0));
    let frozen = body;
    world.space.remove(body.cell.landblock());
    world.push(&mut body, [0.3, 0.0], 30);
    assert_eq!(body, frozen);
}

#[test]
fn an_object_is_solid_where_it_overhangs_the_next_landblock() {
    let mut yard = Yard::new().with(&block([180.0, 10.0, 0.0], [200.0, 20.0, 3.0]));
    yard.cell.insert(&LandBlock { id: TOWN.step(1, 0).unwrap().terrain_id(), ..LandBlock::default() });
    let world = yard.build();
    assert_pressed(world.push(&mut world.human(1, [205.0, 15.0, 0.0]), [-0.3, 0.0], 40).x - 200.0);
}

#[test]
fn nonsense_moves_nothing() {
    let world = Yard::new().build();
    let start: Body = world.human(1, [20.0, 20.0, 0.0]);
    let steps = [(f32::NAN, TICK), (f32::INFINITY, TICK), (1e9, TICK), (0.1, f32::NAN), (0.1, -1.0), (0.1, 2.1)];
    for (metres, dt) in steps {
        let mut body = start;
        world.space.step(&mut body, Vec3::unit_x() * metres, dt);
        assert_eq!(body, start);
    }
    let mut body = start;
    body.velocity.x = f32::INFINITY;
    world.push(&mut body, [0.0; 2], 1);
    assert_eq!(body, start);
}
