//! Real Holtburg rooms, and what was recorded in them.

use storm_dat::{Building, Frame};
use storm_geometry::{Pose, Position};
use storm_physics::{Body, Outline, TICK};
use storm_testkit::{floats, outside_data, outside_json};
use ultraviolet::Vec3;

use crate::yard::{Yard, mesh};
use crate::{PACES, TOWN, World, assert_near, assert_pressed};

/// The rows of the table that follows `heading` in the notes on the recordings.
fn recorded(heading: &str) -> Option<Vec<Vec<String>>> {
    let notes = std::fs::read_to_string(outside_data("holtburg/README.md")?).unwrap();
    let lines = notes.split_once(heading).unwrap().1.lines().skip_while(|line| !line.starts_with('|'));
    let rows = lines.take_while(|line| line.starts_with('|')).skip(2);
    Some(rows.map(|row| row.split('|').skip(1).map(|cell| cell.trim().to_owned()).collect()).collect())
}

fn numbers<const N: usize>(text: &str) -> [f32; N] {
    let mut words = text.trim_matches(['(', ')']).split(", ");
    std::array::from_fn(|_| words.next().unwrap().parse().unwrap())
}

fn cell(text: &str) -> u16 {
    u16::from_str_radix(text, 16).unwrap_or(0x31)
}

#[test]
fn the_cell_changes_at_the_front_door_match_the_original_clients() {
    let (Some(world), Some(rows)) = (World::holtburg(), recorded("### Cell changes")) else { return };
    assert_eq!(rows.len(), 19);
    for row in rows {
        let (before, [x], [y]) = (cell(&row[1]), numbers(&row[2]), numbers(&row[3]));
        let start = match before {
            0x31 => 16.3,
            0x170 => y.clamp(15.3, 15.9),
            _ => 15.0,
        };
        let mut body = world.human(before, [x, start, 94.005]);
        assert_eq!(body.cell, TOWN.cell(before));
        let feet = world.push(&mut body, [0.0, y - start], 1);
        assert!((feet - Vec3::new(x, y, 94.005)).mag() < 0.0001 && body.on_ground(), "{row:?}: {feet:?}");
        assert_eq!(body.cell, TOWN.cell(cell(&row[4])), "{row:?}");
    }
}

#[test]
fn the_recorded_eyes_are_reached_in_the_recorded_cells() {
    let (Some(world), Some(rows)) = (World::holtburg(), recorded("### Camera")) else { return };
    assert_eq!(rows.len(), 6);
    for row in rows {
        let (pivot, eye) = (Vec3::from(numbers(&row[1])), Vec3::from(numbers(&row[2])));
        let cells: Vec<u16> = row[3].split(", ").map(cell).collect();
        let found = world.space.sweep_eye(Position { cell: TOWN.cell(cells[0]), point: pivot }, eye - pivot);
        assert!((found.point - eye).mag() < 0.001, "{row:?}: {found:?}");
        assert_eq!(found.cell, TOWN.cell(cells[cells.len() - 1]), "{row:?}");
    }
}

#[test]
fn the_eye_stops_at_walls_and_changes_cell_a_fifth_of_a_millimetre_past_a_portal() {
    let Some(world) = World::holtburg() else { return };
    let from = Position { cell: TOWN.cell(0x171), point: Vec3::new(155.4, 12.0, 95.5) };
    assert_near(world.space.sweep_eye(from, Vec3::unit_x() * -9.0).point.x, 152.929 + 0.3);
    let cell_at = |y: f32| world.space.sweep_eye(from, Vec3::unit_y() * (y - 12.0)).cell.number();
    assert_eq!([15.15315 + 0.0001, 15.15315 + 0.0003].map(cell_at), [0x171, 0x170]);
    let cellar = Position { cell: TOWN.cell(0x174), point: Vec3::new(160.0, 7.0, 91.5) };
    let under_ceiling = world.space.sweep_eye(cellar, Vec3::unit_z() * 9.0);
    assert!(under_ceiling.cell == cellar.cell && under_ceiling.point.z < 93.34);
}

#[test]
fn nobody_is_wedged_at_the_top_of_the_cellar_ramp() {
    let (Some(world), Some(rows)) = (World::holtburg(), recorded("### Wedging")) else { return };
    assert_eq!(rows.len(), 5);
    for row in rows {
        let (feet, [x, y]) = (numbers::<3>(&row[2]), numbers(&row[3]));
        let mut body = world.human(0x175, feet);
        // The records' foot sphere sat 5 mm higher.
        assert!(
            (body.pose.origin - Vec3::from(feet) - Vec3::unit_z() * 0.005).mag() < 0.001
                && body.cell == TOWN.cell(0x175),
            "{row:?}: {body:?}"
        );
        let step = [x - feet[0], y - feet[1]];
        let after = world.push(&mut body, step, 1);
        assert!(after.y - feet[1] > step[1] / 4.0 && (row[0] != "9" || after.z >= 93.95), "{row:?}: {after:?}");
        assert_near(world.push(&mut body, step, 4).z, 94.005);
        assert_eq!(body.cell, TOWN.cell(0x171));
    }
    let mut in_the_wall = world.human(0x175, [153.406, 9.754, 93.456]);
    assert!(world.push(&mut in_the_wall, [0.0, -0.1], 30).y < 7.0);
}

#[test]
fn the_ramp_is_taken_both_ways_at_every_pace_and_along_both_walls() {
    let Some(world) = World::holtburg() else { return };
    for (pace, drift) in PACES.into_iter().flat_map(|pace| [-0.3, 0.0, 0.02].map(|drift| (pace, drift))) {
        let (mut body, ticks) = (world.human(0x171, [153.9, 11.2, 94.005]), (16.0 / pace) as usize);
        assert_near(world.push(&mut body, [drift * pace, -pace], ticks / 2).z, 90.006);
        assert_near(world.push(&mut body, [-drift.abs() * pace, pace], ticks).z, 94.005);
    }
}

#[test]
fn a_loop_round_a_room_meets_nothing_unseen_and_keeps_one_plane() {
    let Some(world) = World::holtburg() else { return };
    let mut body = world.human(0x171, [153.5, 10.9, 94.005]);
    let floor = body.contact_plane().unwrap();
    for step in [[0.1, 0.0], [0.0, 0.1], [-0.1, 0.0], [0.0, -0.1]] {
        for _ in 0..if step[0] == 0.0 { 11 } else { 37 } {
            let before = body.pose.origin;
            assert!(
                (world.push(&mut body, step, 1) - before - Vec3::new(step[0], step[1], 0.0)).mag() < 0.0001,
                "{body:?}"
            );
            let plane = body.contact_plane().unwrap();
            assert!(
                (plane.normal - floor.normal).mag() <= 2.0 * f32::EPSILON && (plane.d - floor.d).abs() < 0.00002,
                "{plane:?}"
            );
        }
    }
}

#[test]
fn walls_hold_from_both_sides_and_are_pressed_closely() {
    let Some(world) = World::holtburg() else { return };
    let outside = Position { cell: TOWN.cell(0x31), point: Vec3::new(149.0, 12.0, 95.0) };
    let outer_wall = world.space.pick(outside, Vec3::unit_x(), 9.0).unwrap().position.point.x;
    for pace in PACES.into_iter().chain([5.0]) {
        let mut inside = world.human(0x171, [155.4, 12.0, 94.005]);
        assert_pressed(world.push(&mut inside, [-pace, 0.0], 100).x - 152.929);
        assert_pressed(157.829 - world.push(&mut inside, [pace, 0.0], 100).x);
        assert_eq!(inside.cell, TOWN.cell(0x171));
        let mut outside = world.human(0x31, [149.0, 12.0, 94.005]);
        assert_pressed(outer_wall - world.push(&mut outside, [pace, 0.0], 100).x);
        assert_eq!(outside.cell, TOWN.cell(0x31));
        let slid = world.push(&mut outside, [pace, pace * 0.1], (10.0 / pace) as usize);
        assert_pressed(outer_wall - slid.x);
        assert!(slid.y > 12.45, "at {pace}: {slid:?}");
    }
}

#[test]
fn the_floor_is_never_lost_on_a_threshold() {
    let Some(world) = World::holtburg() else { return };
    for pace in PACES {
        let (mut body, ticks) = (world.human(0x31, [155.4, 18.0, 94.005]), (5.0 / pace) as usize);
        for tick in 0..2 * ticks {
            assert_near(world.push(&mut body, [0.0, if tick < ticks { -pace } else { pace }], 1).z, 94.005);
            assert!(body.on_ground());
        }
        assert_near(body.pose.origin.y, 18.0);
    }
}

#[test]
fn a_body_at_rest_does_not_creep() {
    let Some(world) = World::holtburg() else { return };
    for (cell, feet) in [
        (0x31, [155.4, 18.0, 94.1]),
        (0x170, [155.4, 16.05, 94.0]),
        (0x174, [153.9, 8.0, 92.2]),
        (1, [20.0, 20.0, 0.0]),
    ] {
        let mut body = world.human(cell, feet);
        let placed = body;
        world.push(&mut body, [0.0; 2], 200);
        assert!(body == placed && body.on_ground(), "{body:?}");
    }
}

#[test]
fn a_teleport_corrects_its_cell_and_never_falls_through_the_floor() {
    let Some(world) = World::holtburg() else { return };
    let over_the_cellar = [93.7, 94.0, 95.0, 96.5].map(|z| (0x171, [156.5, 8.0, z]));
    let mislabelled =
        [(0x172, [155.39, 11.02, 94.005]), (0x178, [156.53314, 11.775104, 96.5]), (0x31, [155.4, 12.0, 94.0])];
    for (claimed, feet) in over_the_cellar.into_iter().chain(mislabelled) {
        let mut body = world.human(claimed, feet);
        assert_eq!(body.cell, TOWN.cell(0x171));
        assert_near(world.push(&mut body, [0.0; 2], 90).z, 94.005);
    }
    let beside_table = world.human(0x31, [163.0, 21.0, 94.005]);
    assert!((0.5..2.0).contains(&(beside_table.pose.origin - Vec3::new(163.0, 21.0, 94.005)).mag()));
}

#[test]
fn a_window_into_a_missing_room_cannot_be_jumped_through() {
    let Some(world) = World::holtburg() else { return };
    for (speed, y) in [4.5, 5.5, 6.5].into_iter().flat_map(|speed| [7.0, 7.6, 8.2].map(|y| (speed, y))) {
        let mut body = world.human(0x172, [162.0, y, 94.005]);
        body.stride = Vec3::unit_x() * 5.0;
        assert!(body.jump(speed));
        assert_pressed(164.829 - world.push(&mut body, [0.1, 0.0], 120).x);
        assert!(body.on_ground() && body.cell == TOWN.cell(0x172));
    }
}

#[test]
fn a_real_shell_stops_runners_from_every_side() {
    let Some(shell) = outside_json("holtburg/shell-0x01000A2B.json") else { return };
    let corners = |polygon: &serde_json::Value| {
        polygon["vertices"].as_array().unwrap().iter().map(|at| floats(at).into()).collect()
    };
    let faces: Vec<Vec<Vec3>> = shell["collision_polygons"].as_array().unwrap().iter().map(corners).collect();
    let (mut yard, frame) =
        (Yard::new(), Frame { origin: Vec3::new(130.5, 11.5, 0.0), orientation: [0.0, 0.0, 0.0, 1.0] });
    yard.portal.insert(&mesh(0x0100_0A2B, &faces));
    yard.info.buildings.push(Building { model_id: 0x0100_0A2B, frame, ..Building::default() });
    let (world, pose) = (yard.build(), Pose::from_frame(&frame));
    let mut pressed = 0;
    for wall in
        faces.iter().filter_map(|face| storm_geometry::Polygon::new(face.iter().map(|&at| pose.apply(at)).collect()))
    {
        let middle = wall.corners.iter().copied().sum::<Vec3>() / wall.corners.len() as f32;
        let foot = Vec3::new(middle.x, middle.y, 0.48);
        let along = Vec3::unit_z().cross(wall.normal) * 0.5;
        if wall.normal.z.abs() > 0.001 || !wall.covers(foot + along, 0.0) || !wall.covers(foot - along, 0.0) {
            continue;
        }
        for pace in PACES {
            let start = foot + wall.normal * 1.3;
            let mut body: Body = world.human(1, [start.x, start.y, 0.0]);
            (0..40).for_each(|_| _ = world.space.step(&mut body, wall.normal * -pace, TICK));
            assert_pressed(wall.distance(body.centre().point));
            pressed += 1;
        }
    }
    assert!(pressed >= 6 * PACES.len());
}

#[test]
fn outlines_show_what_is_near() {
    let Some(world) = World::holtburg() else { return };
    let (near, mut heights, mut cylinders) = (world.human(0x171, [155.4, 12.0, 94.005]).centre(), Vec::new(), 0);
    world.space.outlines(near, 0.6, |outline| match outline {
        Outline::Polygon(corners) => heights.extend(corners.iter().map(|corner| corner.z)),
        other => panic!("{other:?}"),
    });
    assert!(heights.len() >= 3 && heights.iter().all(|&z| z == 94.0));
    world.space.outlines(near, 6.0, |outline| cylinders += usize::from(matches!(outline, Outline::Cylinder(_))));
    assert!(cylinders > 0);
}
