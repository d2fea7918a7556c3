//! An indoor cell's shape, placed in its landblock.

use storm_dat::{CellPortal, CellStruct, EnvCell, Tree};
use ultraviolet::Vec3;

use crate::{Bounds, CellId, EPSILON, Plane, Polygon, Pose, by_key, corners_of};

const SEEN_OUTSIDE: u32 = 1;
const OWNER_IN_FRONT: u16 = 2;

/// An opening of a room.
#[derive(Clone, Debug)]
pub struct Portal {
    /// Facing into the room that owns it.
    pub polygon: Polygon,
    /// The key of that polygon in the room's structure.
    pub key: u16,
    /// The number of the cell behind it, which may not exist; `None` for the outdoors.
    pub to: Option<u16>,
}

/// An indoor cell, in landblock coordinates.
#[derive(Clone, Debug)]
pub struct Room {
    /// Its id.
    pub id: CellId,
    /// Whether daylight reaches it.
    pub seen_outside: bool,
    /// Round all its vertices.
    pub bounds: Bounds,
    /// The convex volume that the original tests points against, facing inwards. It pokes out of a concave room.
    pub planes: Vec<Plane>,
    /// Its openings, less any whose polygon is missing or has no area.
    pub portals: Vec<Portal>,
    /// Its drawing polygons that are not openings.
    pub walls: Vec<Polygon>,
}

impl Room {
    /// Places `structure` as `cell` says.
    pub fn new(cell: &EnvCell, structure: &CellStruct) -> Self {
        let pose = Pose::from_frame(&cell.position);
        let place = |polygon: &storm_dat::Polygon| {
            Polygon::new(corners_of(polygon, &structure.vertex_array)?.iter().map(|&point| pose.apply(point)).collect())
        };
        let portals = cell.cell_portals.iter().filter_map(|portal| {
            let polygon = place(by_key(&structure.polygons, portal.polygon_id)?)?;
            Some(Portal {
                polygon: if portal.flags & OWNER_IN_FRONT == 0 { polygon.reversed() } else { polygon },
                key: portal.polygon_id,
                to: (portal.other_cell_id != CellPortal::OUTDOORS).then_some(portal.other_cell_id),
            })
        });
        let portals: Vec<Portal> = portals.collect();
        let is_wall = |key: u16| portals.iter().all(|portal| portal.key != key);
        Self {
            id: CellId(cell.id),
            seen_outside: cell.flags & SEEN_OUTSIDE != 0,
            bounds: Bounds::around(structure.vertex_array.vertices.iter().map(|vertex| pose.apply(vertex.1.origin))),
            planes: front_chain(&structure.cell_bsp).map(|plane| plane.placed(&pose)).collect(),
            walls: structure.polygons.iter().filter(|wall| is_wall(wall.0)).filter_map(|wall| place(&wall.1)).collect(),
            portals,
        }
    }

    /// The original's test: no more than 0.2 mm behind any of [`Self::planes`].
    pub fn contains(&self, point: Vec3) -> bool {
        self.bounds.distance_to(point) <= 0.01 && self.planes.iter().all(|plane| plane.distance(point) >= -EPSILON)
    }

    /// Like [`Self::contains`], but also right for a concave room: the nearest face above or below must face `point`.
    pub fn encloses(&self, point: Vec3) -> bool {
        let faces_point = |direction: Vec3| {
            let hit = |face: &Polygon| {
                let approach = -face.normal.dot(direction);
                let distance = face.distance(point) / approach;
                let is_hit = approach.abs() > 1e-4 && distance >= -EPSILON;
                (is_hit && face.covers(point + direction * distance, 5.0 * EPSILON))
                    .then_some((distance, approach > 0.0))
            };
            self.faces().filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0)).is_some_and(|(_, front)| front)
        };
        self.contains(point) && (faces_point(Vec3::unit_z()) || faces_point(-Vec3::unit_z()))
    }

    /// Walls and openings.
    pub fn faces(&self) -> impl Iterator<Item = &Polygon> {
        self.walls.iter().chain(self.portals.iter().map(|portal| &portal.polygon))
    }
}

/// The planes met by following front children from the root; the last node's counts too.
fn front_chain(tree: &Tree) -> impl Iterator<Item = Plane> {
    std::iter::successors(tree.nodes.first(), |node| tree.nodes.get(node.positive? as usize))
        .take_while(|node| !node.is_leaf())
        .map(|node| node.plane.into())
}
