//! The flood ends, and omits no room that a ray reaches.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use storm_geometry::{CellId, Place, Position};
use storm_jobs::Pool;
use storm_reference::{Scene, View};
use storm_visibility::{LAYERS, MOST_VISITS};
use ultraviolet::Vec3;

use crate::files::*;
use crate::viewer::*;

struct Finest;

impl storm_reference::Details for Finest {}

#[derive(Default)]
struct Tally {
    needed: usize,
    admitted: usize,
}

impl Tally {
    fn add(&mut self, viewer: &Viewer, needed: &BTreeSet<(CellId, u8)>) {
        let (reached, camera) = (viewer.reached(), viewer.lists.camera);
        assert_eq!(needed.difference(&reached).next(), None, "omitted from {camera:?}");
        assert_eq!(reached.len(), viewer.flood.reached().len(), "a room is twice in one layer");
        assert!(viewer.flood.steps() as usize <= usize::from(MOST_VISITS) * reached.len() + LAYERS);
        (self.needed, self.admitted) = (self.needed + needed.len(), self.admitted + reached.len());
    }

    fn report(&self, name: &str) {
        assert!(self.needed > 0, "{name}: no ray reached a room");
        println!("{name}: rays reach {} rooms, the flood admits {} more", self.needed, self.admitted - self.needed);
    }
}

/// Casts each pixel's ray through portals alone, counting changes of zone. The rooms must be convex.
fn reached_by_rays(viewer: &Viewer) -> BTreeSet<(CellId, u8)> {
    let (camera, mut reached) = (viewer.lists.camera, BTreeSet::new());
    for pixel in 0..camera.size[0] * camera.size[1] {
        let ray = camera.ray((pixel % camera.size[0]) as f32 + 0.5, (pixel / camera.size[0]) as f32 + 0.5);
        let (mut room, mut layer) = (viewer.world.cell(camera.eye.cell), 0);
        while let Some(here) = room.filter(|_| usize::from(layer) < LAYERS) {
            reached.insert((here.room.id, layer));
            let exit = here.room.portals.iter().find(|portal| {
                let (height, approach) = (portal.polygon.distance(camera.eye.point), -portal.polygon.normal.dot(ray));
                approach > 0. && portal.polygon.covers(camera.eye.point + ray * (height / approach), -1e-4)
            });
            room = exit.and_then(|portal| viewer.world.cell(cell(portal.to?)));
            layer += u8::from(room.is_some_and(|next| next.zone != here.zone));
        }
    }
    reached
}

/// Storeys that all lie in one place. Each side of a room may be open, to its neighbour in any storey.
fn maze(side: u16, storeys: u16, openness: f64, random: &mut Pcg32) -> Viewer {
    let mut files = Files::new();
    for index in 0..side * side * storeys {
        let (x, y, mut openings) = (index % side, index / side % side, Vec::new());
        for (wall, east, north) in [(WEST, -1, 0), (EAST, 1, 0), (SOUTH, 0, -1), (NORTH, 0, 1)] {
            let (x, y) = (x.wrapping_add_signed(east), y.wrapping_add_signed(north));
            if x < side && y < side && random.random_bool(openness) {
                openings.push((wall, 0x100 + x + side * (y + side * random.random_range(0..storeys))));
            }
        }
        let [x, y] = [x, y].map(|at| 3. * f32::from(at));
        files.room(0x100 + index, [[x, y, 0.], [x + 3., y + 3., 3.]], &openings);
    }
    files.viewer()
}

fn eye_in(viewer: &Viewer, room: CellId, random: &mut Pcg32) -> Position {
    let bounds = viewer.world.cell(room).unwrap().room.bounds;
    Position { cell: room, point: bounds.centre() + bounds.half_size() * any_direction(random) * 0.99 }
}

#[test]
fn no_room_is_omitted_in_mazes_with_cycles_overlaps_and_one_way_portals() {
    let mut random = Pcg32::seed_from_u64(3);
    for (name, side, storeys, openness, worlds) in
        [("mazes", 10, 1, 0.75, 8), ("overlapping mazes", 10, 3, 0.85, 8), ("hall of 4,096", 64, 1, 1., 1)]
    {
        let mut tally = Tally::default();
        for _ in 0..worlds {
            let mut viewer = maze(side, storeys, openness, &mut random);
            viewer.load(cell(0x100));
            for _ in 0..16 {
                let eye = eye_in(&viewer, cell(0x100 + random.random_range(0..side * side)), &mut random);
                viewer.look(eye, any_direction(&mut random));
                tally.add(&viewer, &reached_by_rays(&viewer));
            }
        }
        tally.report(name);
    }
}

#[test]
fn a_view_that_widens_late_reaches_the_exits_beyond() {
    // The hall is reached at once through a slit, and through a corridor of forty rooms only after its visit.
    let (mut files, hall) = (Files::new(), 0x200);
    files.room(0x100, [[0., 0., 0.], [8., 4., 3.]], &[(NORTH, 0x101), (NORTH, 0x110)]);
    files.room(0x101, [[0., 4., 0.], [0.5, 8., 3.]], &[(NORTH, hall)]);
    for step in 0..40 {
        let (y, next) = (4. + 0.1 * f32::from(step), if step == 39 { hall } else { 0x111 + step });
        files.room(0x110 + step, [[0.5, y, 0.], [8., y + 0.1, 3.]], &[(NORTH, next)]);
    }
    files.room(hall, [[-9., 8., 0.], [8., 20., 3.]], &[(EAST, OUTDOORS)]);
    let mut viewer = files.viewer();
    assert_eq!(viewer.look(inside(0x100, [4., 1., 1.]), NORTHWARD).layers(ground(BLOCK)), [1]);
    assert!(viewer.flood.steps() as usize > viewer.reached().len() + 1, "no room was visited again");
}

#[test]
fn rooms_that_lead_back_into_themselves_end() {
    let mut files = Files::new();
    files.room(0x100, [[0.; 3], [4.; 3]], &[(NORTH, 0x100), (NORTH, 0x101), (EAST, 0x999)]);
    files.room(0x101, [[0.; 3], [4.; 3]], &[(NORTH, 0x100), (NORTH, 0x101)]);
    let mut viewer = files.viewer();
    viewer.look(inside(0x100, [3., 1., 2.]), NORTHWARD);
    Tally::default().add(&viewer, &[(cell(0x100), 0), (cell(0x101), 1)].into());
    assert!(!viewer.lists.views()[0].dead_ends.is_empty(), "the way to a missing cell is fog");
}

#[test]
fn a_row_of_houses_is_seen_through_fifteen_doorways_and_then_fog() {
    let mut files = Files::new();
    for index in 0..10 {
        let y = 10. + 4. * f32::from(index);
        files.house(0x100 + index, [[50., y, 0.], [54., y + 2., 3.]], &[(SOUTH, OUTDOORS), (NORTH, OUTDOORS)]);
    }
    let mut viewer = files.viewer();
    let reached = viewer.look(outside([52., 5., 1.5]), NORTHWARD).reached();
    assert!((0..8).all(|index| reached.contains(&(cell(0x100 + index), 2 * index as u8 + 1))), "{reached:?}");
    assert!(viewer.lists.layer(LAYERS - 1).iter().all(|view| view.doorways.is_empty() && !view.dead_ends.is_empty()));
    assert_eq!(viewer.lists.layer_count(), LAYERS);
}

#[test]
fn a_building_with_no_doorway_in_view_costs_no_look_in() {
    let mut files = Files::new();
    let shell = files.cottage();
    let mut viewer = files.viewer();
    for (eye, direction) in [([52., 80., 1.], SOUTHWARD), ([48., 49., 1.], [-0.3, 1., 0.])] {
        assert_eq!(viewer.look(outside(eye), direction).layers(shell), [0]);
        assert_eq!(
            (viewer.flood.steps(), viewer.lists.layer_count(), viewer.lists.views()[0].doorways.len()),
            (1, 1, 0)
        );
    }
}

/// Random views from near `start`, against the ray reference.
fn compare(viewer: &mut Viewer, start: Position, views: usize, tally: &mut Tally) {
    let (land, mut random) = (viewer.world.land.clone(), Pcg32::seed_from_u64(start.cell.0.into()));
    let scene = Scene::load(&land.dats, start.cell.landblock(), 1, |block| land.scenery(block), &viewer.pool).unwrap();
    for _ in 0..views {
        viewer.load(start.cell);
        let eye = viewer.world.travel(start, Vec3::unit_z() * 1.5 + any_direction(&mut random) * 0.4);
        let it = viewer.look(eye, any_direction(&mut random)).lists.camera;
        let (right, up, forward, vertical_fov) = (it.right, it.up, it.forward, it.vertical_fov);
        let view = View { eye: it.eye, right, up, forward, vertical_fov, size: it.size };
        // The reference counts only crossings to and from the outdoors; overlapping rooms add layers of their own.
        let has_overlaps = (viewer.flood.cells(&viewer.world).into_iter())
            .any(|id| !viewer.world.cell(id).unwrap().overlaps.is_empty());
        let reached = viewer.reached();
        let later = |(id, layer): (CellId, u8)| reached.range((id, layer)..=(id, u8::MAX)).next().copied();
        let needed = scene.cells_reached(&view, &Finest, &viewer.pool).into_iter();
        let needed = needed.map(|pair| later(pair).filter(|_| has_overlaps).unwrap_or(pair)).collect();
        tally.add(viewer, &needed);
    }
}

#[test]
fn no_room_is_omitted_in_the_demo_world() {
    let mut viewer = Viewer::demo(1);
    for name in ["town", "inn", "inn-upstairs", "cottage", "dungeon"] {
        let mut tally = Tally::default();
        compare(&mut viewer, place(name), 16, &mut tally);
        tally.report(name);
    }
}

#[test]
fn no_room_is_omitted_in_the_stress_scenes() {
    let folder = tempfile::tempdir().unwrap();
    let scenes = storm_demo::generate_stress(folder.path(), &Pool::new(1)).unwrap();
    let (mut viewer, mut tally) = (Viewer::open(folder.path(), 1), Tally::default());
    for scene in scenes {
        compare(&mut viewer, scene.place.parse::<Place>().unwrap().position(), 6, &mut tally);
    }
    tally.report("stress scenes");
}

#[test]
fn no_room_is_omitted_in_holtburg() {
    let Some(folder) = storm_testkit::outside_data("holtburg/dats") else { return };
    let (mut viewer, mut tally) = (Viewer::open(&folder, 1), Tally::default());
    for start in ["0xA9B40031 156.4 23 94", "0xA9B40171 155.4 12 94", "0xA9B40174 153.9 5.1 90", "0x01D90112 22 -72 -6"]
    {
        compare(&mut viewer, start.parse::<Place>().unwrap().position(), 16, &mut tally);
    }
    tally.report("Holtburg");
}
