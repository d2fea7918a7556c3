//! Steps, ledges, brinks and slopes made of polygons.

use storm_dat::{Plane, Tree, TreeKind, limits};
use ultraviolet::Vec3;

use crate::yard::{EVERYWHERE, Yard, block, mesh};
use crate::{PACES, assert_near, assert_pressed};

/// Every pace, from starts spread over its length, so that no lucky stride hides a place to stick.
fn strides() -> impl Iterator<Item = (f32, f32)> {
    PACES.into_iter().flat_map(|pace| (0..8).map(move |phase| (pace, pace * phase as f32 / 8.0)))
}

#[test]
fn stairs_are_climbed_and_descended_at_any_stride_and_angle() {
    for (rise, tread) in [(0.15, 0.3), (0.25, 0.25), (0.3, 0.4), (0.4, 0.5), (0.5, 1.0), (0.6, 1.2)] {
        let step = |index: u8| {
            block(
                [20.0 + tread * f32::from(index), 0.0, rise * f32::from(index)],
                [60.0, 99.0, rise * f32::from(index + 1)],
            )
        };
        let world = Yard::new().with(&(0..6).flat_map(step).collect::<Vec<_>>()).build();
        for ((pace, phase), slant) in strides().flat_map(|stride| [(stride, 0.0), (stride, 0.6)]) {
            let (mut body, ticks) = (world.human(1, [18.0 + phase, 20.0, 0.0]), (14.0 / pace) as usize);
            let top = world.push(&mut body, [pace, pace * slant], ticks);
            assert!((top.z - 6.0 * rise - 0.005).abs() < 0.001, "up {rise} at {pace}, {slant}: {top:?}");
            let bottom = world.push(&mut body, [-pace, pace * slant], ticks + ticks / 4);
            assert!(
                bottom.x < 19.0 && bottom.z < 0.006 && body.on_ground(),
                "down {rise} at {pace}, {slant}: {bottom:?}"
            );
        }
    }
}

#[test]
fn a_ledge_is_stepped_off_up_to_the_step_down_height() {
    for height in [0.3, 0.5, 0.6, 0.7, 1.0, 1.45] {
        let world = Yard::new().with(&block([10.0, 10.0, 0.0], [20.0, 20.0, height])).build();
        // As in the original, support is looked for only one probe down: a deeper ledge takes a run.
        for (pace, phase) in strides().filter(|stride| height < 0.75 || stride.0 > 0.3) {
            let mut body = world.human(1, [18.0 + phase, 15.0, height]);
            let end = world.push(&mut body, [pace, 0.0], (5.0 / pace) as usize);
            assert!(end.x > 21.0 && end.z < 0.006, "off {height} at {pace}: {end:?}");
        }
    }
}

#[test]
fn a_deeper_drop_is_a_brink_to_slide_along_or_jump_from() {
    let world = Yard::new().with(&block([10.0, 10.0, 0.0], [20.0, 40.0, 3.0])).build();
    for (pace, phase) in strides() {
        let mut body = world.human(1, [18.0 + phase, 15.0, 3.0]);
        let end = world.push(&mut body, [pace, pace], (10.0 / pace) as usize);
        assert!((20.0..20.241).contains(&end.x) && end.y > 24.0 && (end.z - 3.005).abs() < 0.001, "at {pace}: {end:?}");

        let mut heedless = body;
        (heedless.keeps_from_edges, heedless.stride) = (false, Vec3::unit_x() * 3.0);
        assert_near(world.push(&mut heedless, [pace, 0.0], 60).z, 0.005);
        body.stride = Vec3::unit_x() * 3.0;
        assert!(body.jump(3.0) && !body.jump(3.0));
        assert_near(world.push(&mut body, [0.0; 2], 90).z, 0.005);
    }
}

#[test]
fn a_wall_too_high_to_step_on_is_jumped_onto() {
    let world = Yard::new().with(&block([20.0, 10.0, 0.0], [30.0, 20.0, 1.2])).build();
    let mut body = world.human(1, [18.0, 15.0, 0.0]);
    assert_pressed(20.0 - world.push(&mut body, [0.1, 0.0], 40).x);
    world.push(&mut body, [-0.1, 0.0], 15);
    body.stride = Vec3::unit_x() * 3.0;
    body.jump(6.0);
    assert_near(world.push(&mut body, [0.0; 2], 90).z, 1.205);
}

#[test]
fn the_fastest_fall_stops_at_a_thin_upper_floor() {
    let world = Yard::new().with(&block([10.0, 10.0, 4.99], [20.0, 20.0, 5.0])).build();
    for height in [6.6, 7.0, 30.0, 400.0] {
        let mut body = world.human(1, [15.0, 15.0, height]);
        assert!(!body.on_ground());
        assert_near(world.push(&mut body, [0.0; 2], 450).z, 5.005);
        assert!(body.on_ground() && body.velocity == Vec3::zero());
    }
}

#[test]
fn a_body_wedged_between_steep_faces_is_given_a_floor_and_jumps_out() {
    let side = |x: f32, y: [f32; 2]| {
        vec![Vec3::new(20.0, y[0], 2.0), Vec3::new(x, y[0], 5.0), Vec3::new(x, y[1], 5.0), Vec3::new(20.0, y[1], 2.0)]
    };
    let world = Yard::new().with(&[side(21.5, [10.0, 20.0]), side(18.5, [20.0, 10.0])]).build();
    for x in [19.3, 20.0, 20.13, 20.9] {
        let mut body = world.human(1, [x, 15.0, 8.0]);
        let wedged = world.push(&mut body, [0.0; 2], 150);
        assert!(body.on_ground() && wedged.z > 2.0 && body.jump(8.0), "{body:?}");
        assert!(world.push(&mut body, [0.0; 2], 20).z > wedged.z + 2.5);
    }
}

#[test]
fn the_deepest_tree_needs_no_stack() {
    let (mut wall, mut tree) =
        (mesh(0x0100_0001, &block([20.0, 10.0, 0.0], [21.0, 20.0, 3.0])), Tree::new(TreeKind::Physics));
    let plane = Plane { normal: Vec3::unit_y(), d: -15.0 };
    for depth in 0..limits::TREE_DEPTH as u32 - 1 {
        tree.add_split(plane, EVERYWHERE, &[], &[]);
        tree.link(depth, (depth % 2 == 0).then_some(depth + 1), (depth % 2 == 1).then_some(depth + 1));
    }
    tree.add_leaf(0, false, EVERYWHERE, &[0, 1, 2, 3, 4, 5, 999]);
    wall.physics_bsp = Some(tree);
    let run = move || {
        let world = Yard::new().put(&wall, [0.0; 3]).build();
        assert_pressed(20.0 - world.push(&mut world.human(1, [18.0, 15.0, 0.0]), [0.3, 0.0], 10).x);
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(run).unwrap().join().unwrap();
}

/// The real cellar's: its face begins a full step above one floor, and ends a full step below and short of the other.
#[test]
fn a_ramp_with_a_step_at_each_end_is_taken_both_ways() {
    let section =
        [(6.353, 0.0), (6.353, 0.6), (9.853, 3.4), (10.353, 3.4), (10.353, 3.636), (10.353, 4.0), (40.0, 4.0)];
    let face = |pair: &[(f32, f32)]| {
        [(10.0, pair[0]), (30.0, pair[0]), (30.0, pair[1]), (10.0, pair[1])]
            .map(|(x, (y, z))| Vec3::new(x, y, z))
            .to_vec()
    };
    for has_landing in [true, false] {
        let faces: Vec<_> = section.windows(2).filter(|pair| has_landing || pair[0].0 != 9.853).map(face).collect();
        let world = Yard::new().with(&faces).build();
        for ((pace, phase), slant) in strides().flat_map(|stride| [(stride, 0.0), (stride, 0.3)]) {
            let (mut body, ticks) = (world.human(1, [20.0, 4.0 + phase, 0.0]), (11.0 / pace) as usize);
            let top = world.push(&mut body, [pace * slant, pace], ticks);
            assert!(top.y > 11.0 && (top.z - 4.005).abs() < 0.001, "up at {pace}, {slant}: {top:?}");
            let bottom = world.push(&mut body, [-pace * slant, -pace], ticks);
            // With nothing under the gap, its edge is a brink to anything slower than a walk.
            let may_balk = !has_landing && pace < 0.1 && body.on_ground();
            assert!((bottom.y < 5.5 && bottom.z < 0.006) || may_balk, "down at {pace}, {slant}: {bottom:?}");
        }
    }
}

#[test]
fn a_jump_that_is_stopped_twice_under_a_ridge_falls_back() {
    let slope = |y: f32, x: [f32; 2]| {
        vec![Vec3::new(x[0], 15.0, 5.0), Vec3::new(x[1], 15.0, 5.0), Vec3::new(x[1], y, 2.0), Vec3::new(x[0], y, 2.0)]
    };
    let world = Yard::new().with(&[slope(18.0, [30.0, 10.0]), slope(12.0, [10.0, 30.0])]).build();
    for step in 0..40 {
        let mut body = world.human(1, [20.0, 14.0 + 0.05 * step as f32, 0.0]);
        body.stride = Vec3::unit_y() * 2.0;
        assert!(body.jump(20.0));
        assert_near(world.push(&mut body, [0.0; 2], 90).z, 0.005);
    }
}
