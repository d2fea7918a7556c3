//! Each set of entities is drawn when it should be, once, and not otherwise.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng};
use storm_assets::{Run, SHEAF};
use storm_geometry::{ObjectId, Position};
use storm_visibility::{Culling, Draw, DrawLists, FIRST_LISTED_INSTANCE, FIRST_LIVE_INSTANCE};
use storm_world::{Entity, Set};
use ultraviolet::{Rotor3, Vec3};

use crate::files::*;
use crate::viewer::*;

const NEVER: [usize; 0] = [];

fn spawn(viewer: &mut Viewer, guid: u32, model: u32, position: Position) -> ObjectId {
    let model = viewer.world.assets.model(model).unwrap();
    viewer.live.insert(Entity::new(guid, model, position, Rotor3::identity()));
    ObjectId::Live(guid)
}

#[test]
fn the_indoor_set_is_drawn_where_the_flood_reaches() {
    let mut files = Files::new();
    let (_, cube) = (files.cottage(), files.cube());
    let (stool, room) = (files.furniture(0x101, cube, [52., 65., 1.]), ObjectId::Room(cell(0x101)));
    let mut viewer = files.viewer();
    for object in [stool, room] {
        assert_eq!(Set::of(object), Some(Set::Indoor));
        assert_eq!(viewer.look(inside(0x100, [52., 55., 1.]), NORTHWARD).layers(object), [0]);
        assert_eq!(viewer.look(inside(0x100, [52., 55., 1.]), SOUTHWARD).layers(object), NEVER);
        assert_eq!(viewer.look(outside([52., 40., 1.]), NORTHWARD).layers(object), [1]);
        assert_eq!(viewer.look(outside([52., 80., 1.]), SOUTHWARD).layers(object), NEVER, "behind a wall");
    }
}

#[test]
fn shells_and_scenery_are_drawn_with_the_outdoors_only() {
    let mut files = Files::new();
    let (shell, cube) = (files.cottage(), files.cube());
    let [before, behind] = [30., 80.].map(|y| files.fixture(cube, [52., y, 0.]));
    files.plant(cube);
    let mut viewer = files.viewer();
    let sets = |viewer: &Viewer, layer: usize| {
        let drawn = viewer.drawn().into_iter().filter(|drawn| drawn.0 == layer);
        let found = Vec::from_iter(drawn.map(|drawn| Set::of(drawn.1)));
        [None, Some(Set::Shell), Some(Set::Scenery), Some(Set::Indoor)].map(|set| found.contains(&set))
    };
    viewer.look(outside([52., 20., 1.]), NORTHWARD);
    assert_eq!([sets(&viewer, 0), sets(&viewer, 1)], [[true, true, true, false], [false, false, false, true]]);
    assert_eq!([shell, before, behind].map(|object| viewer.layers(object)), [vec![0], vec![0], vec![]]);
    viewer.culling.skyline = false;
    viewer.look(outside([52., 20., 1.]), NORTHWARD);
    assert_eq!([shell, before, behind].map(|object| viewer.layers(object)), [[0]; 3]);
    assert!(viewer.drawn().iter().any(|drawn| matches!(drawn.1, ObjectId::Scenery(..))));
    viewer.look(inside(0x100, [52., 55., 1.]), NORTHWARD);
    assert_eq!((viewer.lists.layer_count(), sets(&viewer, 0)), (1, [false, false, false, true]));
    viewer.look(inside(0x100, [52., 55., 1.]), SOUTHWARD);
    assert_eq!(sets(&viewer, 0), [false, false, false, true]);
    assert_eq!([before, ground(BLOCK), behind].map(|object| viewer.layers(object)), [vec![1], vec![1], vec![]]);
}

#[test]
fn what_spans_rooms_is_drawn_once_and_without_its_home() {
    let mut files = Files::new();
    let (_, beam) = (files.cottage(), files.solid([[-0.2, -1., 0.], [0.2, 7., 0.4]]));
    let still = files.furniture(0x100, beam, [52., 59., 1.]);
    let mut viewer = files.viewer();
    for object in [still, spawn(&mut viewer, 1, beam, inside(0x100, [52., 59., 1.]))] {
        assert_eq!(viewer.look(inside(0x100, [52., 52., 1.]), NORTHWARD).layers(object), [0]);
        assert_eq!(viewer.look(inside(0x101, [52., 62., 1.]), NORTHWARD).layers(object), [0]);
        assert_eq!(viewer.flood.cells(&viewer.world), [cell(0x101)]);
    }
}

#[test]
fn what_stands_in_a_doorway_is_drawn_on_both_sides() {
    let mut files = Files::new();
    let (_, cube) = (files.cottage(), files.cube());
    let (within, without) = ([52., 50.1, 1.], [52., 49.9, 1.]);
    let statics = [files.furniture(0x100, cube, within), files.fixture(cube, without)];
    let mut viewer = files.viewer();
    let live = [spawn(&mut viewer, 1, cube, inside(0x100, within)), spawn(&mut viewer, 2, cube, outside(without))];
    for object in statics.into_iter().chain(live) {
        assert_eq!(viewer.look(outside([52., 45., 1.]), NORTHWARD).layers(object), [0, 1], "{object:?}");
        assert_eq!(viewer.look(inside(0x100, [52., 55., 1.]), SOUTHWARD).layers(object), [0, 1], "{object:?}");
    }
}

#[test]
fn a_live_entity_is_drawn_from_wherever_it_now_is() {
    let mut files = Files::new();
    let (_, cube) = (files.cottage(), files.cube());
    let mut viewer = files.viewer();
    viewer.culling.skyline = false;
    let object = spawn(&mut viewer, 7, cube, outside([52., 45., 1.]));
    for (position, from_front, from_back) in [
        (outside([52., 45., 1.]), vec![0], vec![0]),
        (inside(0x101, [52., 65., 1.]), vec![1], vec![]),
        (outside([52., 200., 1.]), vec![0], vec![]),
    ] {
        viewer.live.get_mut(7).unwrap().position = position;
        assert_eq!(viewer.look(outside([52., 40., 1.]), NORTHWARD).layers(object), from_front);
        assert_eq!(viewer.look(outside([52., 80., 1.]), SOUTHWARD).layers(object), from_back);
    }
    viewer.live.get_mut(7).unwrap().is_hidden = true;
    assert_eq!(viewer.look(outside([52., 40., 1.]), NORTHWARD).layers(object), NEVER);
}

#[test]
fn what_fades_is_blended_far_to_near_and_what_has_faded_is_left_out() {
    let mut files = Files::new();
    let (_, cube) = (files.cottage(), files.cube());
    let mut viewer = files.viewer();
    // Enough for the solid and the blended to be listed side by side.
    viewer.pool = storm_jobs::Pool::new(2);
    for guid in 0..600 {
        spawn(&mut viewer, guid, cube, outside([100., 50. + guid as f32 / 32., 1.]));
        viewer.live.get_mut(guid).unwrap().parts[0].look.opacity = [255, 254, 1, 0][guid as usize % 4];
    }
    let drawn = viewer.look(outside([100., 40., 1.]), NORTHWARD).drawn();
    let live = drawn.into_iter().map(|drawn| drawn.1).filter(|object| matches!(object, ObjectId::Live(_)));
    let (solid, fading) = ((0..600).step_by(4), (0..600).rev().filter(|guid| matches!(guid % 4, 1 | 2)));
    assert_eq!(Vec::from_iter(live), Vec::from_iter(solid.chain(fading).map(ObjectId::Live)));
    assert_eq!(viewer.lists.views()[0].contents().filter(|(run, _)| run.cover().is_blended()).count(), 300);
}

#[test]
fn a_live_entity_reaches_into_a_room_across_a_border() {
    let mut files = Files::new();
    files.house(0x100, [[50., 0., 0.], [54., 10., 3.]], &[(SOUTH, OUTDOORS)]);
    let cube = files.cube();
    let mut viewer = files.viewer();
    let object = spawn(&mut viewer, 1, cube, outside([52., -0.1, 1.]));
    assert_eq!(viewer.look(inside(0x100, [52., 5., 1.]), SOUTHWARD).layers(object), [0, 1]);
    assert_eq!(viewer.look(outside([52., -5., 1.]), NORTHWARD).layers(object), [0, 1]);
}

#[test]
fn a_live_entity_between_two_windows_is_not_drawn_through_them() {
    let mut files = Files::new();
    for (room, x) in [(0x100, 40.), (0x101, 60.)] {
        files.house(room, [[x, 50., 0.], [x + 4., 52., 3.]], &[(SOUTH, OUTDOORS), (NORTH, OUTDOORS)]);
    }
    let cube = files.cube();
    let mut viewer = files.viewer();
    let [left, between, right] =
        [(1, 41.), (2, 52.), (3, 63.)].map(|(guid, x)| spawn(&mut viewer, guid, cube, outside([x, 55., 1.])));
    viewer.look(outside([52., 10., 1.]), NORTHWARD);
    assert_eq!([left, between, right].map(|object| viewer.layers(object)), [vec![0, 2], vec![0], vec![0, 2]]);
}

#[test]
fn one_who_walks_up_to_a_door_is_listed_as_one_who_appears_there() {
    let mut files = Files::new();
    let (_, cube) = (files.cottage(), files.cube());
    let (mut viewer, mut steps_in_the_door) = (files.viewer(), 0);
    spawn(&mut viewer, 1, cube, outside([52., 30., 1.]));
    for step in (0..200).chain((0..200).rev()) {
        let position = outside([52., 30. + 0.1 * step as f32, 1.]);
        viewer.live.get_mut(1).unwrap().position = position;
        spawn(&mut viewer, 2, cube, position);
        viewer.look(outside([52., 20., 1.]), NORTHWARD);
        let [walked, appeared] = [1, 2].map(|guid| viewer.live.get(guid).unwrap().rooms());
        assert_eq!(walked, appeared, "{step}");
        steps_in_the_door += usize::from(!walked.is_empty());
    }
    assert!((2..40).contains(&steps_in_the_door), "{steps_in_the_door}");
}

#[test]
fn a_tall_object_stays_when_the_ground_leaves_the_view() {
    let mut files = Files::new();
    let model = files.solid([[-1., -1., 0.], [1., 1., 400.]]);
    let tower = files.fixture(model, [96., 96., 0.]);
    let mut viewer = files.viewer();
    viewer.look(outside([96., 60., 390.]), NORTHWARD);
    assert_eq!((viewer.layers(tower), viewer.layers(ground(BLOCK))), (vec![0], vec![]));
}

#[test]
fn levels_change_fifty_metres_past_their_limit_and_markers_never_show() {
    let mut files = Files::new();
    let (fine, coarse) = (files.cube(), files.cube());
    let models =
        [files.with_levels(&[(fine, 10.), (coarse, 30.), (0, 1e9)]), files.with_levels(&[(fine, 0.), (0, 1e9)])];
    let [tree, marker] = models.map(|model| files.fixture(model, [96., 150., 0.]));
    let mut viewer = files.viewer();
    for (metres, level) in
        [(2., Some(fine)), (59.99, Some(fine)), (60., Some(coarse)), (79.99, Some(coarse)), (80., None)]
    {
        let drawn = viewer.look(outside([96., 150. - metres, 0.]), NORTHWARD).drawn();
        assert_eq!(drawn.iter().find(|drawn| drawn.1 == tree).map(|drawn| drawn.3), level, "{metres}");
        assert_eq!(viewer.layers(marker), NEVER);
    }
}

#[test]
fn rooms_show_at_any_distance_but_never_without_their_shell() {
    let (mut files, room) = (Files::new(), ObjectId::Room(cell(0x100)));
    let shell = files.house(0x100, [[0., 50., 0.], [150., 60., 150.]], &[(SOUTH, OUTDOORS)]);
    let mut viewer = files.viewer();
    (viewer.radius, viewer.culling.object_radius) = (25, 1);
    viewer.culling.fog = false;
    viewer.look(outside([75., -4500., 75.]), NORTHWARD);
    assert_eq!([viewer.layers(shell), viewer.layers(room)], [[0], [1]]);

    files.info.buildings[0].model_id = files.with_levels(&[(files.info.buildings[0].model_id, 100.), (0, 1e9)]);
    let mut viewer = files.viewer();
    for (y, count) in [(-10., 1), (-170., 0)] {
        viewer.look(outside([75., y, 2.]), NORTHWARD);
        assert_eq!([viewer.layers(shell).len(), viewer.layers(room).len()], [count; 2]);
    }
}

#[test]
fn any_object_radius_is_allowed() {
    let mut viewer = Files::new().viewer();
    viewer.culling.object_radius = u32::MAX;
    assert_eq!(viewer.look(outside([9., 9., 9.]), NORTHWARD).layers(ground(BLOCK)), [0]);
    assert_eq!(viewer.world.progress(u32::MAX).loaded, 9);
}

#[test]
fn switching_a_stage_off_only_adds_draws() {
    let (mut viewer, mut random) = (Viewer::demo(1), rand_pcg::Pcg32::seed_from_u64(1));
    let stages: [fn(&mut Culling); 4] =
        [|it| it.portals = false, |it| it.landblocks = false, |it| it.parts = false, |it| it.skyline = false];
    let mut added = [0; 4];
    for name in ["town", "inn", "cellar", "forest", "dungeon"].into_iter().flat_map(|name| [name; 8]) {
        let (mut eye, direction) = (place(name), any_direction(&mut random));
        (eye.point.z, viewer.culling) = (eye.point.z + 1.5, Culling::default());
        let culled = BTreeSet::from_iter(viewer.look(eye, direction).drawn());
        for (switch_off, added) in stages.iter().zip(&mut added) {
            viewer.culling = Culling::default();
            switch_off(&mut viewer.culling);
            let all = BTreeSet::from_iter(viewer.look(eye, direction).drawn());
            assert_eq!(culled.difference(&all).next(), None, "{name} {:?}", viewer.culling);
            *added += all.len() - culled.len();
        }
    }
    assert!(added[0] > 0 && added[2] > 0 && added[3] > 0, "{added:?}");
}

#[test]
fn whole_groups_take_the_levels_that_their_parts_would() {
    let (mut viewer, mut random) = (Viewer::demo(1), rand_pcg::Pcg32::seed_from_u64(2));
    (viewer.radius, viewer.culling.parts, viewer.culling.landblocks) = (6, false, false);
    (viewer.culling.skyline, viewer.culling.fog) = (false, false);
    for _ in 0..8 {
        let eye = place("forest");
        let eye = Position { point: eye.point + any_direction(&mut random) * 90., ..eye };
        let drawn = viewer.look(eye, Vec3::unit_y()).drawn().into_iter().filter(|drawn| drawn.3 != 0);
        let drawn = BTreeSet::from_iter(drawn.filter(|drawn| drawn.0 == 0));
        let mut expected = BTreeSet::new();
        for block in viewer.world.slots().iter().flatten() {
            for (index, &(object, part)) in block.parts.owners[..block.outdoor_parts()].iter().enumerate() {
                let range = block.parts.range_from(index, eye.seen_from(block.landblock));
                expected.extend(block.parts.shapes[index].mesh_at(range).map(|mesh| (0, object, part, mesh.model)));
            }
        }
        assert!(expected.len() > 1000);
        assert_eq!(drawn.symmetric_difference(&expected).next(), None);
    }
}

#[test]
fn a_frame_does_not_depend_on_those_before_it() {
    let (mut viewer, mut random) = (Viewer::demo(1), rand_pcg::Pcg32::seed_from_u64(3));
    let (mut eye, mut kept) = (place("forest"), DrawLists::default());
    viewer.radius = 7;
    for frame in 0..150 {
        // Strides of every size, and eastward into the next landblock.
        let stride = (any_direction(&mut random) + Vec3::unit_x()) * [0.05, 0.5, 4.][frame % 3];
        eye = Position::outdoors(eye.cell.landblock(), eye.point + stride).unwrap();
        (viewer.culling.object_radius, viewer.lists) = (if frame % 50 < 40 { 7 } else { 2 }, kept);
        kept = std::mem::take(&mut viewer.look(eye, Vec3::unit_y()).lists);
        let (kept, fresh) = (&kept.views()[0], &viewer.look(eye, Vec3::unit_y()).lists.views()[0]);
        assert!(kept.contents().count() > 100 && kept.contents().eq(fresh.contents()), "{frame}");
    }
    assert_ne!(eye.cell.landblock(), place("forest").cell.landblock());
}

/// The instances of each command of the first view, as the vertex shader will find them.
fn joined(lists: &DrawLists) -> Vec<Vec<u32>> {
    let of_draw = |draw: &Draw| {
        let is_own = |(run, _): &(Run, _)| run.first_index == draw.first_index;
        let sheaf = lists.views()[0].contents().find(|(run, _)| run.sheaf() == Some(draw.first_index));
        let instances = draw.first_instance..draw.first_instance + draw.instance_count;
        match sheaf.filter(|_| !lists.views()[0].contents().any(|it| is_own(&it))) {
            Some((run, _)) => {
                let copies = |sheaf: u32| (sheaf * SHEAF..).take((draw.index_count / run.index_count) as usize);
                Vec::from_iter(instances.flat_map(copies).map(|place| lists.listed[place as usize]))
            }
            None => Vec::from_iter(instances.map(|number| {
                number.checked_sub(FIRST_LISTED_INSTANCE).map_or(number, |place| lists.listed[place as usize])
            })),
        }
    };
    lists.views()[0].commands.iter().map(|it| lists.draws_of(it).iter().flat_map(of_draw).collect()).collect()
}

#[test]
fn joining_draws_every_instance_once_in_far_fewer_draws() {
    let (mut viewer, mut eye) = (Viewer::demo(1), place("forest"));
    (viewer.radius, eye.point.z) = (4, eye.point.z + 20.);
    let [(together, few), (apart, many)] = [true, false].map(|instancing| {
        viewer.culling.instancing = instancing;
        let lists = &viewer.look(eye, NORTHWARD).lists;
        let mut drawn = joined(lists).concat();
        let mut gathered = Vec::from_iter(lists.views()[0].contents().flat_map(|(_, instances)| instances));
        drawn.sort_unstable();
        gathered.sort_unstable();
        assert_eq!(drawn, gathered);
        (drawn, lists.draws.len())
    });
    assert!(together == apart && together.len() > 1000 && 4 * few < many, "{few} against {many}");
}

#[test]
fn joining_keeps_the_order_of_what_blends() {
    let mut files = Files::new();
    let models = [files.cube(), files.solid([[-0.2, -0.2, 0.], [0.2, 0.2, 0.4]])];
    let mut viewer = files.viewer();
    for guid in 0..60 {
        spawn(&mut viewer, guid, models[guid as usize / 5 % 2], outside([100., 50. + guid as f32, 1.]));
        viewer.live.get_mut(guid).unwrap().parts[0].look.opacity = 128;
    }
    let lists = &viewer.look(outside([100., 40., 1.]), NORTHWARD).lists;
    let last = lists.views()[0].commands.last().unwrap();
    assert_eq!(joined(lists).pop().unwrap(), Vec::from_iter((0..60).rev().map(|index| FIRST_LIVE_INSTANCE + index)));
    assert_eq!(lists.draws_of(last).len(), 12);
}

#[test]
fn listing_only_what_has_changed_equals_listing_all() {
    let mut files = Files::new();
    let (_, cube) = (files.cottage(), files.cube());
    let (mut viewer, mut random) = (files.viewer(), rand_pcg::Pcg32::seed_from_u64(5));
    let spots = [
        outside([52., 45., 1.]),
        inside(0x100, [52., 50.1, 1.]),
        inside(0x100, [52., 60., 1.]),
        inside(0x101, [52., 65., 1.]),
    ];
    (0..20).for_each(|guid| _ = spawn(&mut viewer, guid, cube, spots[0]));
    for _ in 0..40 {
        viewer.look(outside([52., 40., 1.]), NORTHWARD);
        for _ in 0..5 {
            let entity = viewer.live.get_mut(random.random_range(0..20)).unwrap();
            (entity.position, entity.is_hidden) = (spots[random.random_range(0..4)], random.random_bool(0.2));
        }
        let changed = viewer.look(outside([52., 40., 1.]), NORTHWARD).drawn();
        spawn(&mut viewer, 99, cube, spots[0]);
        viewer.live.remove(99);
        assert_eq!(viewer.look(outside([52., 40., 1.]), NORTHWARD).drawn(), changed);
    }
}
