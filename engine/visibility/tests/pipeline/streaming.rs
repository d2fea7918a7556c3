//! Loading follows the viewer, keeps to its budgets, and always ends.

use std::collections::{BTreeMap, BTreeSet};

use rand::{Rng, SeedableRng};
use storm_assets::{Budget, Mesh};
use storm_geometry::{Landblock, ObjectId};
use storm_world::Progress;

use crate::files::*;
use crate::viewer::*;

#[test]
fn landblocks_arrive_nearest_first_and_the_radius_changes_live() {
    let mut viewer = Files::new().viewer();
    for (radius, wanted) in [(6, 169), (2, 25), (25, 2601), (99, 2601), (0, 1)] {
        viewer.radius = radius;
        while viewer.step(cell(1), 3) > 0 || !viewer.world.is_loaded() {
            assert!(viewer.world.slots().is_sorted_by_key(Option::is_none));
        }
        assert_eq!(viewer.world.progress(25), Progress { loaded: wanted, wanted });
        assert!(viewer.world.slots().iter().flatten().is_sorted_by_key(|block| block.landblock.rings_from(BLOCK)));
    }
    assert!(viewer.world.block(BLOCK.step(2, 0).unwrap()).is_none());
}

#[test]
fn a_landblock_that_is_no_longer_wanted_is_never_read() {
    let mut files = Files::new();
    files.land.insert_bytes(BLOCK.terrain_id(), vec![1]);
    let mut viewer = files.viewer();
    viewer.step(cell(1), 0);
    viewer.load(Landblock { x: 9, y: 9 }.cell(1));
    assert_eq!((WARNINGS.get(), viewer.world.block(BLOCK).is_some()), (0, false));
    viewer.load(cell(1));
    assert_eq!(WARNINGS.get(), 1);
}

#[test]
fn a_broken_record_costs_one_warning_and_nothing_else() {
    for broken in [BLOCK.terrain_id(), cell(0x101).0 + 1, BRICK, BRICK_TEXTURE + 1, 0x0100_7777, 0x0200_0001] {
        let mut files = Files::new();
        let (shell, cube) = (files.cottage(), files.cube());
        let post = files.fixture(cube, [52., 45., 0.]);
        match broken >> 24 {
            1 => {
                let setup = files.setup(&[(cube, [0.; 3]), (broken, [0.; 3])]);
                [broken, setup].into_iter().for_each(|model| _ = files.fixture(model, [52., 45., 2.]));
            }
            2 => drop([0., 1.].map(|z| files.fixture(broken, [52., 45., z]))),
            5 => files.portal.insert(&storm_dat::Surface { id: BRICK, ..textured(2, broken) }),
            8 => files.portal.insert_bytes(broken, vec![1]),
            _ => files.land.insert_bytes(broken, vec![1]),
        }
        let mut viewer = files.viewer();
        viewer.look(outside([52., 40., 1.]), NORTHWARD);
        assert_eq!(WARNINGS.take(), 1, "{broken:08X}");
        assert_eq!([shell, post, ObjectId::Room(cell(0x101))].map(|it| viewer.layers(it)), [[0], [0], [1]]);
    }
}

#[test]
fn teleporting_in_mid_load_always_ends_loaded() {
    let (mut viewer, mut random) = (Viewer::demo(1), rand_pcg::Pcg32::seed_from_u64(4));
    let dungeon = place("dungeon").cell;
    let corners = [Landblock { x: 0, y: 0 }.cell(1), Landblock { x: 254, y: 254 }.cell(1)];
    let odd = [dungeon.landblock().cell(1), dungeon.landblock().cell(0xF000), Landblock { x: 255, y: 255 }.cell(0x100)];
    let stops = [&[place("town").cell, place("inn").cell, dungeon][..], &corners, &odd].concat();
    for stop in stops.iter().cycle().take(4 * stops.len()).copied() {
        for _ in 0..random.random_range(0..4) {
            viewer.step(stops[random.random_range(0..stops.len())], random.random_range(0..6));
        }
        viewer.load(stop);
        let Progress { loaded, wanted } = viewer.world.progress(1);
        assert_eq!(loaded, wanted, "{stop}");
        assert_eq!(viewer.world.cell(stop).is_some(), stop == dungeon || stop == stops[1]);
        assert!(!stops[..2].contains(&stop) || wanted == 9);
        assert!(!corners.contains(&stop) || wanted == 4);
    }
}

#[test]
fn uploads_keep_to_the_budget_and_come_before_their_landblock() {
    const BUDGET: usize = 300 << 10;
    let (Viewer { mut world, pool, .. }, town, mut sent) = (Viewer::demo(1), place("town").cell, BTreeSet::new());
    while !world.is_loaded() {
        let mut uploads = Vec::new();
        world.stream(town, 1, BUDGET, &mut uploads, &pool);
        assert!(uploads.iter().map(|upload| upload.bytes.len()).sum::<usize>() <= BUDGET);
        sent.extend(uploads.iter().map(|upload| (upload.span.heap().buffer_index(), upload.span.start())));
        for mesh in meshes(&world).filter(|mesh| !mesh.vertices().range().is_empty()) {
            assert!(sent.contains(&(mesh.vertices().heap().buffer_index(), mesh.vertices().start())));
        }
        while pool.run_background_job() {}
    }
    assert!(meshes(&world).count() > 100);
}

fn meshes(world: &storm_world::World) -> impl Iterator<Item = &Mesh> {
    world.slots().iter().flatten().flat_map(|block| {
        let levels = block.parts.shapes.iter().flat_map(|shape| &shape.levels);
        levels.filter_map(|level| level.mesh.as_deref()).chain(block.interior.cells.iter().flat_map(|cell| &cell.mesh))
    })
}

#[test]
fn a_long_trip_frees_all_that_it_left_behind_and_nothing_in_use() {
    let (mut viewer, town, sea) = (Viewer::demo(1), place("town"), Landblock { x: 0, y: 0 }.cell(1));
    viewer.world.set_budget(Budget { device: 0, host: 0 });
    viewer.load(sea);
    let (assets, first) = (viewer.world.assets.clone(), viewer.look(town, NORTHWARD).drawn());
    viewer.load(sea);
    let resting = (assets.store.bytes_in_use(), assets.host_bytes());
    let trip = (0..60).map(|step| town.cell.landblock().step(step - 5, -step / 2).unwrap().cell(1));
    for stop in trip.chain([place("dungeon").cell, town.cell]) {
        viewer.load(stop);
        let spans = meshes(&viewer.world).map(|mesh| (std::ptr::from_ref(mesh.vertices()), mesh.vertices().range()));
        let mut ranges = Vec::from_iter(BTreeMap::from_iter(spans).into_values().filter(|range| !range.is_empty()));
        ranges.sort_by_key(|range| range.start);
        assert!(ranges.windows(2).all(|pair| pair[0].end <= pair[1].start));
    }
    assert_eq!(viewer.look(town, NORTHWARD).drawn(), first);
    assert!(assets.store.bytes_in_use() > resting.0);
    viewer.load(sea);
    assert_eq!((assets.store.bytes_in_use(), assets.host_bytes()), resting);
}

#[test]
fn the_lists_are_the_same_at_one_and_two_workers() {
    let mut viewers = [1, 2].map(Viewer::demo);
    for mut eye in ["town", "inn", "forest", "dungeon"].map(place) {
        eye.point.z += 1.5;
        let [serial, parallel] = viewers.each_mut().map(|viewer| viewer.look(eye, [-1., 1., 0.]).drawn());
        assert!(!serial.is_empty() && serial == parallel, "{eye:?}");
    }
}

#[test]
fn each_vertex_plants_once_even_on_a_border() {
    let mut files = Files::new();
    let tree = files.cube();
    files.plant(tree);
    let (mut viewer, mut planted) = (files.viewer(), BTreeMap::new());
    viewer.load(cell(1));
    for block in viewer.world.slots().iter().flatten() {
        for part in 0..block.outdoor_parts() {
            let vertex = (block.parts.bounds.get(part).0 + block.landblock.offset_from(BLOCK)) / 24.;
            *planted.entry([vertex.x, vertex.y].map(|at| at.round() as i32)).or_insert(0) += 1;
        }
    }
    assert!((0..81).all(|vertex| planted.get(&[vertex / 9, vertex % 9]) == Some(&1)), "{planted:?}");
}
