//! Which spaces an object is listed in.
//!
//! From its home it spreads through each portal that its box meets. It is also listed in rooms that it pokes into
//! through a wall, because their zone would show it there whenever it is drawn; but not in a room that merely
//! shares its place with one of the object's own.

use storm_geometry::{Bounds, Polygon, Pose};
use ultraviolet::Vec3;

use crate::{Interior, Leads};

/// Makes a box that is flush with a portal count as meeting it, whichever way the rounding falls.
pub(crate) const MARGIN: f32 = 0.001;

/// An object's extent in a landblock.
pub(crate) struct Extent {
    pub(crate) pose: Pose,
    /// In the object's own frame, already scaled.
    pub(crate) reach: Bounds,
    /// In the landblock, round all that it can draw.
    pub(crate) drawn: Bounds,
}

impl Extent {
    /// By separating axes, in the box's frame.
    fn meets(&self, polygon: &Polygon) -> bool {
        let (centre, half) = (self.reach.centre(), self.reach.half_size() + Vec3::broadcast(MARGIN));
        if self.reach.is_empty() || polygon.distance(self.pose.apply(centre)).abs() > half.mag() {
            return false;
        }
        let corners = polygon.corners.iter().map(|&corner| self.pose.undo(corner) - centre);
        let separates = |axis: Vec3| {
            let radius = axis.abs().dot(half);
            corners.clone().all(|corner| corner.dot(axis) > radius)
                || corners.clone().all(|corner| corner.dot(axis) < -radius)
        };
        let axes = [Vec3::unit_x(), Vec3::unit_y(), Vec3::unit_z()];
        let edges = corners.clone().zip(corners.clone().cycle().skip(1)).map(|(from, to)| to - from);
        let normal = self.pose.rotation.reversed() * polygon.normal;
        !axes.into_iter().chain([normal]).chain(edges.flat_map(|edge| axes.map(|axis| edge.cross(axis)))).any(separates)
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let corners = self.reach.corners().into_iter().filter(|_| !self.reach.is_empty());
        Bounds::around(corners.map(|corner| self.pose.apply(corner))).union(&self.drawn).grown(2.0 * MARGIN)
    }

    /// Writes the rooms of `interior` that it is listed in, and says whether it is also outdoors.
    /// `home` is its room, or `None` for the outdoors.
    pub(crate) fn list(&self, interior: &Interior, home: Option<u32>, rooms: &mut Vec<u32>) -> bool {
        let bounds = self.bounds();
        rooms.clear();
        rooms.extend(home);
        let (mut outdoors, mut came_in, mut done) = (home.is_none(), false, 0);
        let add = |rooms: &mut Vec<u32>, room: u32| {
            if !rooms.contains(&room) {
                rooms.push(room);
            }
        };
        loop {
            if outdoors && !std::mem::replace(&mut came_in, true) {
                let entered =
                    interior.near(bounds).filter(|(_, cell)| cell.exits().any(|exit| self.meets(&exit.polygon)));
                entered.for_each(|(room, _)| add(rooms, room));
            }
            let Some(&room) = rooms.get(done) else { break };
            for (_, link) in interior.cells[room as usize].ways().filter(|(portal, _)| self.meets(&portal.polygon)) {
                match link.leads {
                    Leads::Room(next) => add(rooms, next),
                    Leads::Outdoors => outdoors = true,
                    Leads::Nowhere => {}
                }
            }
            done += 1;
        }
        for (room, cell) in interior.near(bounds).filter(|_| done > 0) {
            let is_clear = cell
                .room
                .planes
                .iter()
                .any(|plane| plane.distance(bounds.centre()) < -plane.normal.abs().dot(bounds.half_size()));
            if !is_clear && !cell.overlaps.iter().any(|other| rooms[..done].contains(other)) {
                add(rooms, room);
            }
        }
        outdoors
    }
}
