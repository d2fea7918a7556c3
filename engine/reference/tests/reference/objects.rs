//! What is drawn of an object, and in which spaces.

use storm_dat::{AnimFrame, Frame, Setup, Stab};
use storm_geometry::{Bounds, ObjectId, Placement, Pose, Position};
use storm_reference::{LiveObject, LivePart, Shown};
use ultraviolet::{Rotor3, Vec3};

use crate::world::*;

fn live(number: u16, origin: [f32; 3], model: u32, mode: u32, scale: [f32; 3]) -> Chosen {
    let (pose, position) = (Pose::from_frame(&at(origin)), Position { cell: cell(number), point: origin.into() });
    let parts = vec![LivePart { index: 3, model, mode, pose, scale: scale.into() }];
    let reach = Bounds { min: -Vec3::one(), max: Vec3::one() };
    Chosen {
        live: vec![LiveObject { guid: 7, position, rotation: Rotor3::identity(), reach, parts }],
        ..Chosen::default()
    }
}

#[test]
fn a_back_face_is_drawn_only_if_the_polygon_has_one() {
    for (sides, back, is_drawn) in
        [(0, BRICK, false), (1, -1, true), (2, BRICK, true), (2, -1, false), (2, GLASS, false)]
    {
        let mut world = World::new();
        let model = world.model_with(&[(card([8., 12.], 10.0, [0., 3.]), FLAT)], |model| {
            let polygon = &mut model.polygons.as_mut().unwrap()[0].1;
            (polygon.sides_type, polygon.neg_surface) = (sides, back);
        });
        let object = world.place(model, [0.0; 3]);
        world.test(|eyes| {
            assert_eq!(eyes.object(&northward(STREET, [10., 5., 1.])), Some(object));
            assert_eq!(eyes.object(&ray(STREET, [10., 15., 1.], [0., -1., 0.])), is_drawn.then_some(object));
        });
    }
}

#[test]
fn a_setup_takes_its_rest_pose_and_scales() {
    let mut world = World::new();
    let model = world.model(&[(card([-1., 1.], 1.0, [0., 1.]), BRICK)]);
    let frames = |y: f32| AnimFrame { frames: vec![Frame::default(), at([0., y, 1.])], hooks: Vec::new() };
    let setup = Setup {
        id: 0x0200_0001,
        parts: vec![model, model],
        default_scale: Some(vec![Vec3::one(), Vec3::new(1.0, 3.0, 1.0)]),
        placement_frames: vec![(0, frames(0.0)), (101, frames(2.0))],
        ..Setup::default()
    };
    world.portal.insert(&setup);
    world.portal.insert(&Setup { id: 0x0200_0002, parts: vec![model, 0x0100_0FFF], ..setup });
    for (model, x) in [(0x0200_0002, 10.0), (0x0200_0001, 20.0)] {
        world.scenery.push(Placement { model, pose: Pose::from_heading(Vec3::new(x, 50., 0.), 90.0), scale: 2.0 });
    }
    world.test(|eyes| {
        for (part, z, expected) in [(0, 1.0, 22.0), (1, 3.0, 30.0)] {
            let (shown, depth) = eyes.cast(&ray(STREET, [0., 50., z], [1., 0., 0.]))[0];
            assert_eq!(shown, Shown::Surface { object: ObjectId::Scenery(BLOCK, 1), part, model, polygon: 0 });
            assert!((depth - expected).abs() < 1e-4, "{depth}");
        }
    });
}

#[test]
fn markers_filler_and_empty_or_missing_levels_draw_nothing() {
    let mut world = World::new();
    let quads = [(card([8., 12.], 0.0, [0., 3.]), BRICK)];
    let model = world.model(&quads);
    world.model_with(&quads, |filler| filler.id = 0x0100_01EC);
    world.place(0x0100_01EC, [0., 7., 0.]);
    let marker = world.with_levels(&[(model, 1, 0.0), (0, 1, 9.0)]);
    world.place(marker, [0., 8., 0.]);
    let graded = world.with_levels(&[(model, 1, 5.0), (0x0100_0FFF, 1, 7.0), (0, 1, 9.0)]);
    let object = world.place(graded, [0., 9., 0.]);
    world.test(|eyes| {
        for level in 0..4 {
            let eyes = Eyes { details: &Chosen { level, ..Chosen::default() }, ..eyes };
            assert_eq!(eyes.object(&northward(STREET, [10., 5., 1.])), (level == 0).then_some(object));
        }
    });
}

#[test]
fn billboards_turn_by_their_mode() {
    let mut world = World::new();
    let cube = [[-1.0; 3], [1.0; 3]];
    let outward = |key| (std::array::from_fn(|corner| side(cube, key)[3 - corner]), BRICK);
    let model = world.model(&Vec::from_iter((0..6).map(outward)));
    // The eye is 10 m from the cube's middle, which is 1, 2 and 3 m from its sides along its x, y and z.
    let cases = [
        (1, [0., 1., 0.], SOUTH, 8.0),
        (2, [0.48, 0.64, -0.6], SOUTH, 8.0),
        (3, [0., 0.8, -0.6], 2, 7.0),
        (4, [0.8, 0., -0.6], WEST, 9.0),
        (5, [-0.8, 0.6, 0.], SOUTH, 8.0),
        (5, [0., 0.96, -0.28], SOUTH, 10.0 - 2.0 / 0.96),
    ];
    world.test(|eyes| {
        for (mode, direction, polygon, expected) in cases {
            let eyes = Eyes { details: &live(STREET, [50., 50., 9.], model, mode, [1., 2., 3.]), ..eyes };
            let eye = Vec3::new(50., 50., 9.) - Vec3::from(direction) * 10.0;
            let (shown, depth) = eyes.cast(&ray(STREET, eye.into(), direction))[0];
            assert_eq!(shown, Shown::Surface { object: ObjectId::Live(7), part: 3, model, polygon }, "{mode}");
            assert!((depth - expected).abs() < 1e-4, "{mode}: {depth}");
        }
    });
}

#[test]
fn an_object_in_a_doorway_is_seen_from_both_sides_and_one_short_of_it_is_not() {
    for (south, is_inside) in [(10.0005, true), (10.002, false)] {
        let mut world = World::new();
        world.house(0x100, [[8., 10., 0.], [12., 14., 3.]], &[SOUTH]);
        let model = world.model(&[(card([9., 11.], 0.0, [0., 2.]), BRICK), (card([9., 11.], 1.0, [2., 2.5]), BRICK)]);
        let object = world.place(model, [0., south, 0.]);
        world.test(|eyes| {
            assert_eq!(eyes.object(&northward(STREET, [10., 5., 2.2])) == Some(object), is_inside);
            let mut wide = live(STREET, [0., south + 1.0, 0.], model, 1, [1.0; 3]);
            wide.live[0].reach.max.x = 11.0;
            let seen = Eyes { details: &wide, ..eyes }.object(&northward(0x100, [10., 10.5, 1.]));
            assert_eq!(seen == Some(ObjectId::Live(7)), is_inside);
        });
    }
}

#[test]
fn furniture_reaches_through_portals_and_walls_but_not_into_an_overlapping_room() {
    let mut world = World::new();
    world.room(0x100, [[0., 0., 0.], [4., 8., 3.]], &[(EAST, 0x101, FLAT)]);
    world.room(0x101, [[4., 0., 0.], [8., 8., 3.]], &[(EAST, OUTDOORS, FLAT)]);
    world.room(0x102, [[-4., 0., 0.], [-0.2, 8., 3.]], &[]);
    world.room(0x103, [[1., 0., 0.], [3., 8., 3.]], &[]);
    let id = world.model(&[(card([-2., 10.], 4.0, [0., 2.]), BRICK)]);
    world.cells[0].static_objects = Some(vec![Stab { id, frame: Frame::default() }]);
    world.test(|eyes| {
        for (number, x) in [(0x100, 2.), (0x101, 6.), (STREET, 9.), (0x102, -1.), (0x103, 2.)] {
            let is_seen = eyes.object(&northward(number, [x, 1., 1.])) == Some(ObjectId::Furniture(cell(0x100), 0));
            assert_eq!(is_seen, number != 0x103, "{number:X}");
        }
    });
}
