//! Walks from every room of a building in every direction, and watches for a step through a wall or floor.

use std::collections::BTreeSet;
use std::sync::Arc;

use storm_dat::{CellStruct, Dats, EnvCell, Environment};
use storm_geometry::{CellId, Place, Polygon, Pose, Room, by_key, corners_of};
use storm_physics::{Body, Space, TICK};
use storm_walker::Surroundings;
use ultraviolet::Vec3;

const DIRECTIONS: u8 = 12;
const STRIDE: f32 = 0.15;
const STRIDES: usize = 200;
/// A floor this far above the lowest way out is an upper one.
const STOREY: f32 = 2.5;

#[derive(Debug, Default)]
pub(super) struct Trial {
    /// The steps that took the walker through a collision polygon from its front.
    pub(super) breaches: Vec<String>,
    /// How many walks something stopped indoors.
    pub(super) stops: usize,
    /// How many rooms of an upper floor the walker stood in.
    pub(super) upper_starts: usize,
}

pub(super) fn face(polygon: &storm_dat::Polygon, shape: &CellStruct, pose: &Pose) -> Option<Polygon> {
    Polygon::new(corners_of(polygon, &shape.vertex_array)?.into_iter().map(|corner| pose.apply(corner)).collect())
}

/// A room and its collision polygons, straight from the records.
fn read(dats: &Dats, id: CellId) -> Option<(Room, Vec<Polygon>)> {
    let cell: EnvCell = dats.find(id.0).unwrap()?;
    let environment: Environment = dats.get(cell.environment_id).unwrap();
    let (shape, pose) = (by_key(&environment.cells, cell.cell_structure.into())?, Pose::from_frame(&cell.position));
    let faces = shape.physics_polygons.iter().filter_map(|(_, polygon)| face(polygon, shape, &pose));
    Some((Room::new(&cell, shape), faces.collect()))
}

/// The building is the `known` rooms and all that they list as visible.
pub(super) fn try_building(dats: Arc<Dats>, known: &[CellId]) -> Trial {
    let visible = known.iter().flat_map(|id| dats.get::<EnvCell>(id.0).unwrap().visible_cells);
    let ids = BTreeSet::from_iter(visible.map(|number| known[0].landblock().cell(number)).chain(known.iter().copied()));
    let rooms = Vec::from_iter(ids.into_iter().filter_map(|id| read(&dats, id)));
    let faces = Vec::from_iter(rooms.iter().flat_map(|room| &room.1));
    let exits = rooms.iter().flat_map(|room| &room.0.portals).filter(|portal| portal.to.is_none());
    let street = exits.flat_map(|exit| &exit.polygon.corners).map(|corner| corner.z).fold(f32::MAX, f32::min);

    let mut world = Surroundings::new(dats, Arc::new(|_| Vec::new())).unwrap();
    world.load_now(known[0]);
    let mut trial = Trial::default();
    for (room, own_faces) in &rooms {
        let mut floors = own_faces.iter().filter(|face| face.normal.z > 0.99);
        let Some(start) = floors.find_map(|floor| stand_on(floor, room.id, world.space())) else { continue };
        trial.upper_starts += usize::from(start.pose.origin.z > street + STOREY);
        for direction in 0..DIRECTIONS {
            let heading = Pose::from_heading(Vec3::zero(), 5.0 + 360.0 * f32::from(direction) / f32::from(DIRECTIONS));
            trial.walk(start, heading.apply(Vec3::unit_y() * STRIDE), world.space(), &faces);
        }
    }
    trial
}

/// `None` if there is no room for a human there.
fn stand_on(floor: &Polygon, cell: CellId, space: &Space) -> Option<Body> {
    let middle = floor.corners.iter().copied().sum::<Vec3>() / floor.corners.len() as f32;
    let (mut body, pose) = (Body::human(), Pose::from_heading(middle + Vec3::unit_z() * 0.005, 0.0));
    space.place(&mut body, Place { cell, pose, on_ground: false }).ok()?;
    (0..10).for_each(|_| _ = space.step(&mut body, Vec3::zero(), TICK));
    (body.on_ground() && body.cell == cell && (body.pose.origin.z - middle.z).abs() < 0.05).then_some(body)
}

impl Trial {
    fn walk(&mut self, mut body: Body, stride: Vec3, space: &Space, faces: &[&Polygon]) {
        for _ in 0..STRIDES {
            let from = body.centre();
            space.step(&mut body, stride, TICK);
            let to = body.centre().point + body.cell.landblock().offset_from(from.cell.landblock());
            let is_pierced = |face: &&Polygon| {
                let (before, after) = (face.distance(from.point), face.distance(to));
                before > 0.0
                    && after <= 0.0
                    && face.covers(from.point + (to - from.point) * (before / (before - after)), 0.0)
            };
            if faces.iter().any(is_pierced) {
                return self.breaches.push(format!("from {from:?} to {to:?}"));
            }
            if !body.cell.is_indoor() {
                return;
            }
        }
        self.stops += 1;
    }
}
