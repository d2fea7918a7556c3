//! What the judge accepts, and above all what it does not.

use storm_dat::LandBlock;
use storm_geometry::{ObjectId, Placement, Pose};
use storm_reference::{Shown, Verdict, View};
use ultraviolet::Vec3;

use crate::world::*;

/// A cellar, a wall, and a tree with two levels.
fn village() -> World {
    let mut world = World::new();
    world.house(0x100, [[46., 48., -3.], [50., 52., 0.]], &[TOP]);
    world.fixture(card([51., 55.], 52.0, [0., 3.]), BRICK);
    let [fine, coarse] =
        [LEAVES, BRICK].map(|surface| (world.model(&[(card([-2., 2.], 0., [0., 4.]), surface)]), 5, 9.));
    let model = world.with_levels(&[fine, coarse]);
    world.scenery.push(Placement { model, pose: Pose::from_heading(Vec3::new(46., 55., 0.), 70.0), scale: 1.0 });
    world
}

fn village_view() -> View {
    crate::view(cell(STREET), [50., 42., 4.], [50., 52., 0.5], 60.0, [120, 80])
}

/// The picture of a renderer that sees the village as `spoil` leaves it must be wrong wherever it differs, edges aside.
fn assert_is_caught(spoil: impl FnOnce(&mut World), details: &Chosen) {
    let (mut world, view) = (village(), village_view());
    spoil(&mut world);
    let drawn = world.test(|eyes| Eyes { details, ..eyes }.cast(&view));
    village().test(|eyes| {
        let truth = eyes.cast(&view);
        assert_eq!(eyes.scene.judge(&view, eyes.details, &truth, eyes.pool).count(Verdict::Right), truth.len());
        let (differ, wrong) = (truth.iter().zip(&drawn).filter(|(a, b)| a != b).count(), eyes.wrong(&view, &drawn));
        assert!(differ > 100 && (differ / 2..=differ).contains(&wrong), "{wrong} of {differ}");
    });
}

#[test]
fn grass_over_the_cellar_is_wrong() {
    assert_is_caught(|world| world.info.buildings.clear(), &Chosen::default());
}

#[test]
fn a_missing_wall_is_wrong() {
    assert_is_caught(|world| world.info.objects.clear(), &Chosen::default());
    assert_is_caught(
        |world| world.shapes.cells[0].1.polygons[usize::from(NORTH)].1.pos_surface = -1,
        &Chosen::default(),
    );
}

#[test]
fn a_missing_tree_is_wrong() {
    assert_is_caught(|world| world.scenery.clear(), &Chosen::default());
}

#[test]
fn a_wrong_level_is_wrong() {
    assert_is_caught(|_| {}, &Chosen { level: 1, ..Chosen::default() });
}

#[test]
fn a_wrong_depth_is_wrong() {
    assert_is_caught(|world| world.info.objects[0].frame.origin.y = 0.1, &Chosen::default());
    village().test(|eyes| {
        let view = northward(STREET, [53., 42., 1.]);
        for (depth, is_right) in [(10.024, true), (9.976, true), (10.026, false), (9.974, false), (f32::NAN, false)] {
            assert_eq!(eyes.verdict(&view, (eyes.shown(&view), depth)) == Verdict::Right, is_right, "{depth}");
        }
    });
}

#[test]
fn coarse_ground_is_judged_as_coarse() {
    let mut world = World::new();
    let height = std::array::from_fn(|index| if index == 9 * 3 + 3 { 5 } else { 0 });
    world.land.insert(&LandBlock { id: BLOCK.terrain_id(), height, ..LandBlock::default() });
    world.test(|fine| {
        let coarse = Eyes { details: &Chosen { is_coarse: true, ..Chosen::default() }, ..fine };
        let view = crate::view(cell(STREET), [72., 20., 20.], [72., 72., 0.], 40.0, [60, 40]);
        assert_eq!(coarse.wrong(&view, &coarse.cast(&view)), 0);
        assert!(coarse.wrong(&view, &fine.cast(&view)) > 200);
        assert_eq!(fine.object(&ray(STREET, [30., 125., 1.], [0., 1., -1.])), Some(ObjectId::Ground(cell(14))));
    });
}

#[test]
fn an_edge_may_be_one_pixel_out_even_at_the_border() {
    for (beside, verdict) in [(0.009, Verdict::Right), (0.011, Verdict::Wrong)] {
        let mut world = World::new();
        world.fixture(card([10.0 + beside, 12.], 10.0, [0., 3.]), BRICK);
        world.test(|eyes| {
            let wall = eyes.cast(&northward(STREET, [11., 0., 1.]))[0];
            assert_eq!(eyes.verdict(&northward(STREET, [10., 0., 1.]), wall), verdict);
        });
    }
}

#[test]
fn coplanar_surfaces_are_equally_right() {
    for (behind, verdict) in [(0.0, Verdict::Right), (0.0009, Verdict::Right), (0.002, Verdict::Wrong)] {
        let mut world = World::new();
        world.fixture(card([8., 11.], 10.0, [0., 3.]), BRICK);
        world.fixture(card([9., 13.], 10.0 + behind, [0., 3.]), BRICK);
        world.test(|eyes| {
            let second = eyes.cast(&northward(STREET, [12., 0., 1.]))[0];
            assert_eq!(eyes.verdict(&northward(STREET, [10., 0., 1.]), second), verdict);
        });
    }
}

#[test]
fn slivers_and_pinholes_are_cracks_only_beside_the_centre() {
    // 1/64 pixel is 0.156 mm there.
    for (beside, verdict) in [(0.00014, Verdict::Crack), (0.00017, Verdict::Wrong)] {
        let mut world = World::new();
        let sliver = world.model(&[(card([1.0 + beside, 1.00001 + beside], 10.0, [0., 3.]), BRICK)]);
        let object = world.place(sliver, [0.0; 3]);
        world.fixture(card([2., 3.0 + beside], 10.0, [0., 3.]), BRICK);
        world.fixture(card([3.0 + beside, 4.], 10.0, [0., 3.]), BRICK);
        world.test(|eyes| {
            let shown = Shown::Surface { object, part: 0, model: sliver, polygon: 0 };
            assert_eq!(eyes.verdict(&northward(STREET, [1., 0., 1.]), (shown, 10.0)), verdict);
            assert_eq!(eyes.verdict(&northward(STREET, [3., 0., 1.]), (Shown::Nothing, 0.0)), verdict);
            // The cut between a polygon's triangles is no edge.
            assert_eq!(eyes.verdict(&northward(STREET, [2.5, 0., 1.5]), (Shown::Nothing, 0.0)), Verdict::Wrong);
        });
    }
}

#[test]
fn a_ray_that_slips_out_of_a_room_through_a_crack_is_still_judged() {
    let mut world = World::new();
    world.room(0x100, [[0., 0., 0.], [1., 10., 3.]], &[]);
    let vertices = world.shapes.cells[0].1.vertex_array.vertices.iter_mut().skip(4 * usize::from(NORTH)).take(4);
    vertices.for_each(|vertex| vertex.1.origin.x = vertex.1.origin.x.max(0.0001));
    world.test(|eyes| {
        let view = northward(0x100, [0.00005, 0., 1.]);
        assert_eq!(eyes.shown(&view), Shown::Nothing);
        assert_eq!(eyes.verdict(&view, (room(0x100, NORTH), 10.0)), Verdict::Right);
        assert_eq!(eyes.verdict(&view, (Shown::Nothing, 0.0)), Verdict::Crack);
    });
}

#[test]
fn a_clip_map_is_in_doubt_only_within_the_filters_reach() {
    let mut world = World::new();
    world.fixture(card([0., 64.], 10.0, [0., 64.]), LEAVES);
    world.test(|eyes| {
        let leaves = eyes.cast(&northward(STREET, [9., 0., 9.]))[0];
        // A texel is 1 m wide, and the hole starts at 32 m.
        for (x, rights) in [(31.3, [true, false]), (31.7, [true, true]), (32.3, [true, true]), (32.7, [false, true])] {
            let view = northward(STREET, [x, 0., 9.]);
            assert_eq!(
                [leaves, (Shown::Nothing, 0.0)].map(|it| eyes.verdict(&view, it) == Verdict::Right),
                rights,
                "{x}"
            );
            assert_eq!(eyes.shown(&view) == leaves.0, x < 32.0);
        }
    });
}

#[test]
fn a_sliver_is_a_crack_too_where_it_cuts_through_a_wall() {
    // A pixel is 1 m wide there. The post leans through the wall just above or below its centre.
    for (above, verdict) in [(0.01, Verdict::Crack), (0.02, Verdict::Wrong)] {
        let mut world = World::new();
        world.fixture(card([0., 20.], 1000.0, [0., 20.]), BRICK);
        let leaning = card([9.9, 10.1], 1000.0, [9.5, 10.5]).map(|[x, y, z]| [x, y - (z - 10.0 - above), z]);
        world.fixture(leaning, BRICK);
        world.test(|eyes| {
            let (post, _) = eyes.cast(&northward(STREET, [10., 0., 10.3]))[0];
            assert_eq!(eyes.verdict(&northward(STREET, [10., 0., 10.]), (post, 1000.0)), verdict);
        });
    }
}
