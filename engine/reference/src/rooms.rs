//! Which rooms overlap, and which spaces hold an object.

use rustc_hash::FxHashSet;
use storm_geometry::{Bounds, BoxTree, CellId, Landblock, Plane, Polygon, Pose, Room, clip_to_front};
use ultraviolet::Vec3;

use crate::part::Space;

/// An object's box grows by this much.
const REACH_MARGIN: f32 = 0.001;
/// Rooms overlap if some point is this far inside both.
const OVERLAP_DEPTH: f32 = 0.005;

/// The rooms of one landblock, in order of id.
pub(crate) struct Rooms {
    pub(crate) landblock: Landblock,
    rooms: Vec<Room>,
    tree: BoxTree,
}

/// An object's oriented box.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub(crate) pose: Pose,
    pub(crate) bounds: Bounds,
}

impl Reach {
    fn seen_from(&self, own: Landblock, other: Landblock) -> Self {
        Self { pose: Pose { origin: self.pose.origin + own.offset_from(other), ..self.pose }, bounds: self.bounds }
    }

    fn around(&self) -> Bounds {
        Bounds::around(self.bounds.grown(REACH_MARGIN).corners().map(|corner| self.pose.apply(corner)))
    }

    fn meets(&self, polygon: &Polygon) -> bool {
        let corners = polygon.corners.iter().map(|&corner| self.pose.undo(corner)).collect();
        survives(corners, &sides_of(self.bounds.grown(REACH_MARGIN)))
    }

    fn intersects(&self, room: &Room) -> bool {
        room.faces().any(|face| self.meets(face)) || room.encloses(self.pose.apply(self.bounds.centre()))
    }
}

impl Rooms {
    pub(crate) fn new(landblock: Landblock, mut rooms: Vec<Room>) -> Self {
        rooms.sort_by_key(|room| room.id);
        Self { landblock, tree: BoxTree::new(rooms.iter().map(|room| room.bounds)), rooms }
    }

    /// The rooms whose volumes overlap another's.
    pub(crate) fn overlapping(&self) -> impl Iterator<Item = CellId> {
        let overlaps = |room: &&Room| self.near(room.bounds).any(|other| other.id != room.id && overlap(room, other));
        self.rooms.iter().filter(overlaps).map(|room| room.id)
    }

    fn near(&self, bounds: Bounds) -> impl Iterator<Item = &Room> {
        self.tree.overlapping(bounds).map(|index| &self.rooms[index])
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = CellId> {
        self.rooms.iter().map(|room| room.id)
    }

    pub(crate) fn get(&self, id: CellId) -> Option<&Room> {
        self.rooms.binary_search_by_key(&id, |room| room.id).ok().map(|index| &self.rooms[index])
    }
}

/// The spaces that hold an object whose box is given in `landblock`. It can enter only the rooms in `blocks`.
pub(crate) fn holders(home: Space, landblock: Landblock, reach: Reach, blocks: &[Rooms]) -> Vec<Space> {
    let mut spaces = vec![home];
    if reach.bounds.is_empty() {
        return spaces;
    }
    let blocks = || blocks.iter().map(|rooms| (rooms, reach.seen_from(landblock, rooms.landblock)));
    let mut seen = FxHashSet::from_iter([home]);
    let mut done = 0;
    while let Some(&space) = spaces.get(done) {
        done += 1;
        for (rooms, reach) in blocks() {
            spaces.extend(next_spaces(space, rooms, reach).into_iter().filter(|&next| seen.insert(next)));
        }
    }
    for (rooms, reach) in blocks() {
        let reached: Vec<&Room> = spaces.iter().filter_map(|&space| rooms.get(space?)).collect();
        if !reached.is_empty() {
            let others = rooms.near(reach.around()).filter(|room| !seen.contains(&Some(room.id)));
            let others = others.filter(|room| reach.intersects(room) && !reached.iter().any(|it| overlap(it, room)));
            spaces.extend(others.map(|room| Some(room.id)));
        }
    }
    spaces
}

/// The spaces that a box reaches from `space` through one portal of these rooms.
fn next_spaces(space: Space, rooms: &Rooms, reach: Reach) -> Vec<Space> {
    let Some(cell) = space else {
        let has_way_in = |room: &&Room| room.portals.iter().any(|exit| exit.to.is_none() && reach.meets(&exit.polygon));
        return rooms.near(reach.around()).filter(has_way_in).map(|room| Some(room.id)).collect();
    };
    let portals = rooms.get(cell).into_iter().flat_map(|room| &room.portals);
    let met = portals.filter(|portal| reach.meets(&portal.polygon));
    met.map(|portal| portal.to.map(|number| rooms.landblock.cell(number))).collect()
}

/// Whether the convex volumes of two rooms, each cut to its box, share more than a skin.
fn overlap(one: &Room, other: &Room) -> bool {
    let min = one.bounds.min.max_by_component(other.bounds.min);
    let shared = Bounds { min, max: one.bounds.max.min_by_component(other.bounds.max) }.grown(-OVERLAP_DEPTH);
    if (shared.max - shared.min).component_min() <= 0.0 {
        return false;
    }
    let inset =
        |plane: &Plane| Plane::through(plane.normal * (OVERLAP_DEPTH - plane.distance(Vec3::zero())), plane.normal);
    let planes: Vec<Plane> =
        sides_of(shared).into_iter().chain(one.planes.iter().chain(&other.planes).map(inset)).collect();
    // Whatever lies in front of all the planes has a face on one of them.
    planes.iter().any(|plane| {
        let middle = shared.centre() + plane.normal * (OVERLAP_DEPTH / 10.0 - plane.distance(shared.centre()));
        let askew = if plane.normal.x.abs() < 0.7 { Vec3::unit_x() } else { Vec3::unit_y() };
        let across = plane.normal.cross(askew).normalized() * 2.0 * shared.half_size().mag();
        let along = plane.normal.cross(across);
        survives(vec![middle + across, middle + along, middle - across, middle - along], &planes)
    })
}

/// Facing inwards.
fn sides_of(bounds: Bounds) -> [Plane; 6] {
    let axes = [Vec3::unit_x(), Vec3::unit_y(), Vec3::unit_z()];
    std::array::from_fn(|side| match side.checked_sub(3) {
        None => Plane::through(bounds.min, axes[side]),
        Some(axis) => Plane::through(bounds.max, -axes[axis]),
    })
}

/// Whether any of a convex polygon is in front of all the planes.
fn survives(mut corners: Vec<Vec3>, planes: &[Plane]) -> bool {
    let mut kept = Vec::new();
    planes.iter().all(|plane| {
        kept.clear();
        clip_to_front(&corners, |point| plane.distance(point), &mut kept);
        std::mem::swap(&mut corners, &mut kept);
        !corners.is_empty()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A cube of side 2, turned by 45 degrees.
    fn diamond(x: f32, y: f32) -> Room {
        let (pose, cube) =
            (Pose::from_heading(Vec3::new(x, y, 90.0), 45.0), Bounds::around([Vec3::one(), -Vec3::one()]));
        let bounds = Bounds::around(cube.corners().map(|corner| pose.apply(corner)));
        let planes = sides_of(cube).map(|plane| plane.placed(&pose)).into();
        Room { id: CellId(0), seen_outside: false, bounds, planes, portals: Vec::new(), walls: Vec::new() }
    }

    #[test]
    fn rooms_that_only_touch_do_not_overlap() {
        for (apart, expected) in [(0.0, true), (1.98, true), (1.995, false), (2.0, false), (2.5, false)] {
            let shift = apart * std::f32::consts::FRAC_1_SQRT_2;
            assert_eq!(overlap(&diamond(150.0, 50.0), &diamond(150.0 + shift, 50.0 + shift)), expected, "{apart}");
        }
    }
}
