//! Furniture fits its rooms, and a human fits the places and routes.

use std::collections::BTreeSet;

use storm_dat::{LandBlock, Region, Stab};
use storm_geometry::{Bounds, Landblock, Place, Polygon, Pose, Terrain};
use ultraviolet::Vec3;

use crate::surfaces::fight;
use crate::{DEMO, STRESS, World, assert_none, beside, both, distance, edges, placed};

const RADIUS: f32 = 0.48;
/// The heights of a human's two spheres. The lower is raised by a little, as it is on a slope.
const SPHERES: [f32; 2] = [0.475 + 0.1, 1.35 + 0.1];

pub(crate) fn terrain(world: &World, landblock: Landblock) -> Terrain {
    let region: Region = world.dats.get(Region::ID).unwrap();
    let record: LandBlock = world.dats.get(landblock.terrain_id()).unwrap();
    Terrain::new(landblock, &record, &region.land_defs.land_height_table)
}

pub(crate) fn pierces((from, to): (Vec3, Vec3), polygon: &Polygon) -> bool {
    let [before, after] = [from, to].map(|end| polygon.distance(end));
    before.min(after) < -0.001
        && before.max(after) > 0.001
        && polygon.covers(from + (to - from) * before / (before - after), 0.0)
}

fn drawn(world: &World, stab: &Stab) -> Vec<Polygon> {
    let part = world.part(stab.id);
    placed(part.polygons.as_ref().unwrap(), &part.vertex_array, Pose::from_frame(&stab.frame))
}

#[test]
fn furniture_stands_in_its_cell_and_crosses_no_wall() {
    let mut faults = Vec::new();
    for (world, cell) in both().into_iter().flat_map(|world| world.cells.values().map(move |cell| (world, cell))) {
        let neighbours = |id: &u32| {
            world.cells[id]
                .cell_portals
                .iter()
                .map(|portal| beside(cell.id, portal.other_cell_id))
                .filter(|id| world.cells.contains_key(id))
        };
        let mut earlier: Vec<Polygon> = Vec::new();
        for stab in cell.static_objects.iter().flatten() {
            let polygons = drawn(world, stab);
            let bounds = Bounds::around(polygons.iter().flat_map(|polygon| polygon.corners.clone()));
            let mut reached = BTreeSet::from([cell.id]);
            for _ in 0..2 {
                let next: Vec<_> =
                    reached.iter().flat_map(neighbours).filter(|id| world.rooms[id].bounds.overlaps(&bounds)).collect();
                reached.extend(next);
            }
            // Where cells overlap, only the portals that it touches lead it on.
            let through_portal = world.rooms[&cell.id]
                .portals
                .iter()
                .any(|portal| polygons.iter().flat_map(edges).any(|edge| pierces(edge, &portal.polygon)));
            let walls =
                || reached.iter().filter(|&&id| through_portal || id == cell.id).flat_map(|id| &world.rooms[id].walls);
            let near: Vec<_> = walls()
                .chain(&earlier)
                .filter(|wall| Bounds::around(wall.corners.clone()).overlaps(&bounds.grown(0.01)))
                .collect();
            let clashes = |polygon: &Polygon| {
                near.iter().any(|wall| fight(polygon, wall) || edges(polygon).any(|edge| pierces(edge, wall)))
            };
            if world.rooms[&cell.id].bounds.distance_to(stab.frame.origin) > 0.001 || polygons.iter().any(clashes) {
                faults.push(format!("{:08X}: {:08X} at {:?}", cell.id, stab.id, stab.frame.origin));
            }
            earlier.extend(polygons);
        }
    }
    assert_none(&faults);
}

#[test]
fn each_building_has_a_level_land_cell_to_itself() {
    for info in DEMO.infos.values() {
        let landblock = storm_geometry::CellId(info.id).landblock();
        let (terrain, mut taken) = (terrain(&DEMO, landblock), BTreeSet::new());
        for building in &info.buildings {
            let (pose, home) = (Pose::from_frame(&building.frame), landblock.land_cell(building.frame.origin));
            assert!(taken.insert(home));
            for (_, vertex) in &DEMO.models[&building.model_id].vertex_array.vertices {
                let point = pose.apply(vertex.origin);
                assert_eq!(landblock.land_cell(point), home, "{:08X} at {point:?}", building.model_id);
                assert_eq!(
                    (terrain.ground(point.x, point.y).height, terrain.water_depth(point.x, point.y)),
                    (pose.origin.z, 0.0)
                );
            }
        }
    }
}

/// All that a body in one landblock collides with.
pub(crate) struct Obstacles {
    terrain: Terrain,
    polygons: Vec<(Bounds, Polygon)>,
    /// The base, radius and height of each.
    cylinders: Vec<(Vec3, f32, f32)>,
}

impl Obstacles {
    pub(crate) fn of(world: &World, landblock: Landblock) -> Self {
        let (mut polygons, mut cylinders) = (Vec::new(), Vec::new());
        let (info, cells) =
            (world.infos.get(&landblock.info_id()), || world.cells.range(landblock.room_ids()).map(|(_, cell)| cell));
        for (cell, shape) in cells().map(|cell| (cell, world.shape(cell))) {
            polygons.extend(placed(&shape.physics_polygons, &shape.vertex_array, Pose::from_frame(&cell.position)));
        }
        let stabs = cells()
            .flat_map(|cell| cell.static_objects.iter().flatten())
            .chain(info.iter().flat_map(|info| &info.objects));
        for stab in stabs {
            let part = world.part(stab.id);
            polygons.extend(placed(
                part.physics_polygons.as_deref().unwrap_or_default(),
                &part.vertex_array,
                Pose::from_frame(&stab.frame),
            ));
            cylinders.extend(
                world.setups[&stab.id]
                    .cyl_spheres
                    .iter()
                    .map(|round| (stab.frame.origin + round.origin, round.radius, round.height)),
            );
        }
        for building in info.iter().flat_map(|info| &info.buildings) {
            let shell = &world.models[&building.model_id];
            let walls = placed(
                shell.physics_polygons.as_ref().unwrap(),
                &shell.vertex_array,
                Pose::from_frame(&building.frame),
            );
            // A shell's underside has no hole for the cellar, and is only met from outdoors.
            polygons.extend(walls.into_iter().filter(|wall| wall.normal.z > -0.99));
        }
        let polygons = polygons.into_iter().map(|polygon| (Bounds::around(polygon.corners.clone()), polygon)).collect();
        Self { terrain: terrain(world, landblock), polygons, cylinders }
    }

    /// Why a human cannot stand there, if not.
    fn objection(
        polygons: &[&Polygon],
        cylinders: &[(Vec3, f32, f32)],
        feet: Vec3,
        ground: Option<f32>,
    ) -> Option<&'static str> {
        let blocked = |centre: Vec3| {
            let within = |&(base, radius, height): &(Vec3, f32, f32)| {
                (centre - base).xy().mag() < radius + RADIUS && (0.0..height + RADIUS).contains(&(centre.z - base.z))
            };
            polygons.iter().any(|polygon| distance(polygon, centre) < RADIUS) || cylinders.iter().any(within)
        };
        let floored = polygons.iter().any(|polygon| polygon.normal.z > 0.67 && distance(polygon, feet) < 0.05);
        if SPHERES.iter().any(|&height| blocked(feet + Vec3::unit_z() * height)) {
            return Some("blocked");
        }
        (!floored && ground.is_none_or(|height| (feet.z - height).abs() > 0.01)).then_some("in the air")
    }

    pub(crate) fn check_leg(&self, name: &str, from: Vec3, to: Vec3, faults: &mut Vec<String>) {
        let reach = Bounds::around([from, to]).grown(2.0);
        let near: Vec<_> =
            self.polygons.iter().filter(|(bounds, _)| bounds.overlaps(&reach)).map(|(_, polygon)| polygon).collect();
        let steps = ((to - from).mag() / 0.2) as u32 + 1;
        faults.extend((0..=steps).map(|step| from + (to - from) * step as f32 / steps as f32).find_map(|feet| {
            let objection =
                Self::objection(&near, &self.cylinders, feet, Some(self.terrain.ground(feet.x, feet.y).height))?;
            Some(format!("{name}: {objection} at {feet:?}"))
        }));
    }
}

#[test]
fn a_human_fits_at_every_place_and_all_along_every_route() {
    let demo = storm_demo::places().iter().map(|&(name, place)| (&*DEMO, name, place, storm_demo::route(name)));
    let stress = STRESS.1.iter().map(|scene| (&STRESS.0, scene.name, scene.place.as_str(), None));
    let (mut faults, mut routes) = (Vec::new(), 0);
    for (world, name, line, route) in demo.chain(stress) {
        let place: Place = line.parse().unwrap();
        assert!(line.starts_with(&format!("0x{:08X}", place.cell.0)), "{name} names the wrong land cell");
        assert!(
            !place.cell.is_indoor() || world.rooms[&place.cell.0].encloses(place.pose.origin + Vec3::unit_z()),
            "{name}"
        );
        routes += usize::from(route.is_some());
        let route = route.unwrap_or(vec![place.pose.origin; 2]);
        assert!((route[0] - place.pose.origin).mag() < 0.001, "{name}");
        let obstacles = Obstacles::of(world, place.cell.landblock());
        route.windows(2).for_each(|leg| obstacles.check_leg(name, leg[0], leg[1], &mut faults));
    }
    assert_none(&faults);
    assert_eq!(routes, 5);
}

#[test]
fn dungeons_are_of_one_piece_with_loops_and_several_levels() {
    for (name, cells, levels) in [("dungeon", 400, 3), ("big-dungeon", 4200, 6)] {
        let start = storm_demo::places().iter().find(|place| place.0 == name).unwrap().1.parse::<Place>().unwrap().cell;
        let (mut reached, mut pending, mut portals) = (BTreeSet::from([start.0]), vec![start.0], 0);
        while let Some(id) = pending.pop() {
            portals += DEMO.cells[&id].cell_portals.len();
            let neighbours = DEMO.cells[&id].cell_portals.iter().map(|portal| beside(id, portal.other_cell_id));
            pending.extend(neighbours.filter(|&next| reached.insert(next)));
        }
        assert_eq!((reached.len(), DEMO.infos[&start.landblock().info_id()].num_cells), (cells, cells as u32));
        assert!(portals / 2 > cells + cells / 20, "{name} has too few loops");
        let heights: BTreeSet<_> = reached.iter().map(|id| DEMO.cells[id].position.origin.z as i32).collect();
        assert_eq!(heights.len(), levels);
        let terrain = terrain(&DEMO, start.landblock());
        assert!((0..81).all(|vertex| terrain.vertex(vertex).z == 0.0));
    }
}
