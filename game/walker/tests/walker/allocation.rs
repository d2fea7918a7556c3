use std::collections::BTreeSet;
use std::hint::black_box;

use storm_geometry::{CellId, Place, Pose};
use storm_jobs::Pool;
use storm_physics::Role;
use storm_testkit::heap;
use storm_walker::{ChaseCamera, Intent};
use ultraviolet::Vec3;

use crate::{MAIN_ROOM, RUN, STREET, holtburg, spawn};

#[global_allocator]
static ALLOCATOR: heap::Counting = heap::Counting;

#[test]
fn frames_allocate_nothing() {
    let Some(dats) = holtburg() else { return };
    let (mut world, mut player) = spawn(&dats, STREET);
    let (pool, mut camera, room) = (Pool::new(1), ChaseCamera::default(), CellId(0xA9B4_0171));
    let table = world.shapes().model(0x0200_F001).unwrap();
    world.space_mut().insert_obstacle(1, table, Role::Thing, room, Pose::default(), 0.3);
    world.space_mut().pose_obstacle(1, &[]);
    let (start, mut cells) = (player.place().unwrap(), Vec::with_capacity(6000));
    let before = heap::so_far().allocations;
    for frame in 0..6000 {
        let turn = if frame < 50 { 0.0 } else { (frame as f32 / 70.0).sin() };
        world.update(player.focus(), &pool);
        world.space_mut().move_obstacle(1, room, Pose::from_heading(Vec3::new(156.5, 8.0, 94.0), frame as f32));
        world.space_mut().pose_obstacle(1, &[Pose::default()]);
        player.advance(1.0 / 60.0, Intent { turn, jump_held: frame % 200 > 170, ..RUN }, world.space()).unwrap();
        let view = camera.update(1.0 / 60.0, &player, world.space()).unwrap();
        black_box(world.space().pick(view.eye, view.direction, 100.0));
        cells.push(player.body().cell);
        if frame % 600 == 599 || player.body().cell.landblock() != room.landblock() {
            player.teleport(start);
        }
    }
    assert_eq!(heap::so_far().allocations, before);
    assert!(cells.iter().collect::<BTreeSet<_>>().len() >= 3);
}

#[test]
fn a_crowd_gathers_in_a_room_or_across_a_border_and_allocates_nothing() {
    let Some(dats) = holtburg() else { return };
    let (mut world, player) = spawn(&dats, STREET);
    let (table, start) = (world.shapes().model(0x0200_F001).unwrap(), player.body());
    for guid in 0..100 {
        world.space_mut().insert_obstacle(guid, table.clone(), Role::Creature, start.cell, start.pose, 0.3);
    }
    for place in [MAIN_ROOM, "0xA9B40039 [191.99 12 94]"].map(|text| text.parse::<Place>().unwrap()) {
        let before = heap::so_far().allocations;
        (0..100).for_each(|guid| world.space_mut().move_obstacle(guid, place.cell, place.pose));
        assert_eq!(heap::so_far().allocations, before, "{}", place.cell);
    }
}
