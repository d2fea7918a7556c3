//! How a ray changes space.

use storm_reference::{Shown, Verdict};

use crate::world::*;

const EYE: [f32; 3] = [10.0, 5.0, 1.0];

/// From `south` to `north`, round the ray that goes north from `EYE`.
fn hall(south: f32, north: f32) -> Block {
    [[8.0, south, 0.0], [12.0, north, 3.0]]
}

#[test]
fn a_portal_counts_only_from_its_owners_side() {
    let mut world = World::new();
    world.house(0x100, hall(10.0, 14.0), &[SOUTH]);
    world.test(|eyes| {
        assert_eq!(eyes.cast(&northward(STREET, EYE)), [(room(0x100, NORTH), 9.0)]);
        assert_eq!(eyes.shown(&ray(STREET, [10.0, 20.0, 1.0], [0., -1., 0.])), Shown::Nothing);
    });
    world.info.buildings[0].portals[0].flags = 2;
    world.test(|eyes| assert_eq!(eyes.shown(&northward(STREET, EYE)), Shown::Nothing));
}

#[test]
fn a_portal_wins_over_a_surface_up_to_two_millimetres_nearer() {
    for (nearer, portal_wins) in [(0.0, true), (0.0018, true), (0.0022, false)] {
        let mut world = World::new();
        world.house(0x100, hall(10.0, 14.0), &[SOUTH]);
        let model = world.model(&[(card([8., 12.], 10.0 - nearer, [0., 3.]), BRICK)]);
        world.scenery.push(storm_geometry::Placement { model, pose: Default::default(), scale: 1.0 });
        world.test(|eyes| assert_eq!(eyes.shown(&northward(STREET, EYE)) == room(0x100, NORTH), portal_wins));
    }
}

#[test]
fn a_portals_own_opaque_surface_wins_over_it() {
    let cases = [(FLAT, 0x101), (GLASS, 0x101), (BRICK, 0x100), (LEAVES, 0x101), (MISSING, 0x100)];
    for (surface, number) in cases {
        let mut world = World::new();
        world.room(0x100, hall(0.0, 10.0), &[(NORTH, 0x101, surface)]);
        world.room(0x101, hall(10.0, 14.0), &[]);
        world.test(|eyes| {
            assert_eq!(eyes.shown(&northward(0x100, [11.0, 5.0, 1.0])), room(number, NORTH), "{surface}");
            let over_solid_texels = if surface == LEAVES { 0x100 } else { number };
            assert_eq!(eyes.shown(&northward(0x100, [9.0, 5.0, 1.0])), room(over_solid_texels, NORTH), "{surface}");
        });
    }
}

#[test]
fn a_missing_cell_shows_fog() {
    let mut world = World::new();
    world.room(0x100, hall(0.0, 10.0), &[(NORTH, 0x177, FLAT)]);
    world.test(|eyes| {
        assert_eq!(eyes.cast(&northward(0x100, EYE)), [(Shown::Fog, 5.0)]);
        assert_eq!(eyes.verdict(&northward(0x100, EYE), (Shown::Nothing, 0.0)), Verdict::Wrong);
        assert_eq!(eyes.verdict(&northward(0x177, EYE), (Shown::Fog, 0.0)), Verdict::Unjudged);
    });
}

#[test]
fn the_sixteenth_crossing_shows_fog() {
    let mut world = World::new();
    for index in 0..9 {
        world.house(0x100 + index, hall(f32::from(index) * 4.0 + 10.0, f32::from(index) * 4.0 + 12.0), &[SOUTH, NORTH]);
    }
    world.test(|eyes| {
        assert_eq!(eyes.cast(&northward(STREET, EYE)), [(Shown::Fog, 35.0)]);
        let reached = Vec::from_iter((0..8).map(|index| (cell(0x100 + u16::from(index)), 2 * index + 1)));
        assert_eq!(eyes.scene.cells_reached(&northward(STREET, EYE), eyes.details, eyes.pool), reached);
        assert_eq!(eyes.shown(&northward(0x101, [10.0, 15.0, 1.0])), Shown::Nothing);
    });
}

#[test]
fn fog_is_right_too_after_sixteen_portals_between_overlapping_rooms() {
    for (rooms, poke, fog) in [(17, 0.5, Verdict::Right), (16, 0.5, Verdict::Wrong), (17, 0.0, Verdict::Wrong)] {
        let mut world = World::new();
        for index in 0..rooms {
            let onward = [(NORTH, 0x101 + index, FLAT)];
            let south = f32::from(index) * 2.0 + 4.0;
            world.room(0x100 + index, hall(south - poke, south + 2.0), &onward[..usize::from(index + 1 < rooms)]);
        }
        world.test(|eyes| {
            let view = northward(0x100, EYE);
            assert_eq!(eyes.shown(&view), room(0xFF + rooms, NORTH));
            assert_eq!(eyes.verdict(&view, eyes.cast(&view)[0]), Verdict::Right);
            assert_eq!(eyes.verdict(&view, (Shown::Fog, 0.0)), fog);
        });
    }
}

#[test]
fn touching_buildings_are_judged_and_nearly_touching_ones_are_not() {
    use Verdict::{Right, Unjudged};
    for (gap, verdict) in
        [(0., Right), (-0.001, Right), (0.001, Right), (0.005, Unjudged), (-0.005, Unjudged), (0.02, Right)]
    {
        let mut world = World::new();
        world.house(0x100, hall(0.0, 10.0), &[NORTH]);
        world.house(0x101, hall(10.0 + gap, 14.0), &[SOUTH]);
        world
            .test(|eyes| assert_eq!(eyes.verdict(&northward(0x100, EYE), (room(0x101, NORTH), 9.0)), verdict, "{gap}"));
    }
}

#[test]
fn open_cells_and_loops_of_no_length_are_unjudged() {
    let mut world = World::new();
    world.room(0x100, hall(0.0, 10.0), &[]);
    world.shapes.cells[0].1.drawing_bsp = None;
    world.room(0x101, hall(0.0, 10.0), &[(NORTH, 0x102, FLAT)]);
    world.room(0x102, hall(0.0, 10.0), &[(NORTH, 0x101, FLAT)]);
    world.test(|eyes| {
        for number in [0x100, 0x101] {
            assert_eq!(eyes.verdict(&northward(number, EYE), (Shown::Nothing, 0.0)), Verdict::Unjudged);
        }
    });
}

#[test]
fn a_shell_opens_only_at_the_level_that_has_portals() {
    let mut world = World::new();
    world.house(0x100, hall(10.0, 14.0), &[SOUTH]);
    let closed = world.model(&[(card([8., 12.], 10.0, [0., 3.]), BRICK)]);
    // The mode would turn the wall away, if shells had modes.
    world.info.buildings[0].model_id =
        world.with_levels(&[(world.info.buildings[0].model_id, 1, 50.0), (closed, 4, 99.0)]);
    world.test(|eyes| {
        assert_eq!(eyes.cast(&northward(STREET, EYE))[0].1, 9.0);
        assert_eq!(
            Eyes { details: &Chosen { level: 1, ..Chosen::default() }, ..eyes }.cast(&northward(STREET, EYE))[0].1,
            5.0
        );
    });
}

#[test]
fn blended_surfaces_are_listed_once_from_near_to_far() {
    let mut world = World::new();
    world.house(0x100, hall(10.0, 14.0), &[SOUTH]);
    // Behind the wall, in the doorway, and before it.
    let panes = [15.0, 10.0, 7.0].map(|y| world.fixture(card([8., 12.], y, [0., 3.]), GLASS));
    world.test(|eyes| {
        let view = northward(STREET, EYE);
        let blended = eyes.scene.blended_along(&view, eyes.details, 0, 0);
        let blended = Vec::from_iter(blended.into_iter().map(|(shown, depth)| (object_of(shown).unwrap(), depth)));
        assert_eq!(blended, [(panes[2], 2.0), (panes[1], 5.0)]);
        assert_eq!(eyes.shown(&view), room(0x100, NORTH));
    });
}
