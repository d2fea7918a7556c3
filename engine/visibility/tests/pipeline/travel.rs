//! Which cell holds a moving point.

use storm_geometry::{Landblock, Position};
use ultraviolet::Vec3;

use crate::files::*;
use crate::viewer::*;

fn loaded(files: &mut Files) -> Viewer {
    let mut viewer = files.viewer();
    viewer.load(cell(1));
    viewer
}

fn north(metres: f32) -> Vec3 {
    Vec3::unit_y() * metres
}

#[test]
fn doors_and_walls_are_passed_both_ways() {
    let mut files = Files::new();
    files.cottage();
    let world = loaded(&mut files).world;
    let stops = [
        outside([52., 45., 1.]),
        inside(0x100, [52., 55., 1.]),
        inside(0x101, [52., 65., 1.]),
        outside([52., 75., 1.]),
        outside([40., 55., 1.]),
        outside([52., 55., 9.]),
    ];
    for (from, to) in stops.into_iter().flat_map(|from| stops.map(|to| (from, to))) {
        assert_eq!(world.travel(from, to.point - from.point), to, "from {from:?}");
    }
    assert_eq!(world.locate(outside([52., 65., 1.])), stops[2]);
    assert_eq!(world.locate(inside(0x100, [52., 65., 1.])), stops[2]);
}

#[test]
fn a_threshold_is_crossed_once_and_the_eye_stays_clear_of_it() {
    let mut files = Files::new();
    files.cottage();
    let world = loaded(&mut files).world;
    for (mut eye, step) in [(outside([52., 49.995, 1.]), 0.0001), (inside(0x100, [52., 50.005, 1.]), -0.0001)] {
        let mut crossings = 0;
        for _ in 0..100 {
            let next = world.travel(eye, north(step));
            (crossings, eye) = (crossings + u32::from(next.cell != eye.cell), next);
            let inwards = world.clear_of_portals(eye).point.y - 50.;
            assert!(if eye.cell.is_indoor() { inwards } else { -inwards } > 0.00099, "{eye:?}");
        }
        assert_eq!(crossings, 1);
    }
}

#[test]
fn overlapping_rooms_are_told_apart_by_the_way_in() {
    let mut files = Files::new();
    files.room(0x102, [[50., 60., 0.], [54., 70., 3.]], &[(NORTH, 0x103)]);
    files.house(0x103, [[50., 70., 0.], [54., 80., 3.]], &[(SOUTH, 0x102), (NORTH, OUTDOORS)]);
    files.cottage();
    let world = loaded(&mut files).world;
    for (start, metres, room) in [(45., 20., 0x101), (85., -20., 0x102)] {
        let there = world.travel(outside([52., start, 1.]), north(metres));
        assert_eq!([there, world.locate(there)], [inside(room, [52., 65., 1.]); 2]);
    }
    assert_ne!(world.cell(cell(0x101)).unwrap().zone, world.cell(cell(0x102)).unwrap().zone);
}

#[test]
fn touching_buildings_leave_no_outdoors_between_them() {
    let mut files = Files::new();
    files.house(0x100, [[50., 40., 0.], [54., 50., 3.]], &[(NORTH, OUTDOORS)]);
    files.house(0x101, [[50., 50., 0.], [54., 60., 3.]], &[(SOUTH, OUTDOORS)]);
    let world = loaded(&mut files).world;
    for (mut eye, step, end) in
        [(inside(0x100, [52., 49.995, 1.]), 1e-4, 0x101), (inside(0x101, [52., 50.005, 1.]), -1e-4, 0x100)]
    {
        for _ in 0..100 {
            eye = world.travel(eye, north(step));
            assert!(eye.cell.is_indoor(), "{eye:?}");
        }
        assert_eq!(eye.cell, cell(end));
    }
}

#[test]
fn borders_are_crossed_and_the_maps_edge_is_not() {
    let mut files = Files::new();
    files.house(0x100, [[50., 0., 0.], [54., 10., 3.]], &[(SOUTH, OUTDOORS)]);
    let world = loaded(&mut files).world;
    let (within, beyond) = (inside(0x100, [52., 5., 1.]), outside([52., -5., 1.]));
    assert_eq!([world.travel(within, north(-10.)), world.travel(beyond, north(10.))], [beyond, within]);
    let edge = Position::outdoors(Landblock { x: 0, y: 254 }, Vec3::new(1., 191., 0.)).unwrap();
    for step in [north(2.), Vec3::unit_x() * -2., north(1e30), north(f32::NAN), Vec3::unit_z() * f32::INFINITY] {
        assert_eq!(world.travel(edge, step), edge, "{step:?}");
    }
}

#[test]
fn the_demo_routes_keep_a_cell_that_holds_the_eye() {
    let mut viewer = Viewer::demo(1);
    for name in ["town", "inn", "cellar", "dungeon", "big-dungeon"] {
        let mut eye = place(name);
        viewer.load(eye.cell);
        for corner in storm_demo::route(name).unwrap() {
            let goal = corner + Vec3::unit_z() * 1.6;
            for left in (1..=16).rev() {
                eye = viewer.world.travel(eye, (goal - eye.point) / left as f32);
                let rooms = &viewer.world.block(eye.cell.landblock()).unwrap().interior.cells;
                let is_right = match viewer.world.cell(eye.cell) {
                    Some(cell) => cell.room.contains(eye.point),
                    None => !rooms.iter().any(|cell| cell.room.encloses(eye.point)),
                };
                assert!(is_right, "{name}: {eye:?}");
            }
        }
    }
}
