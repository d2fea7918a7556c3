//! Zones: sets of rooms of which no two overlap, so that a depth test alone sorts out all that is in one.

use std::collections::VecDeque;

use storm_geometry::{Landblock, Plane, Room, clip_to_front};
use ultraviolet::Vec3;

use crate::{Interior, Leads};

/// Rooms that share a wall or a portal reach this far into each other without counting as overlapping.
const TOUCHING: f32 = 0.002;
/// Zones for one landblock. With more rooms than this in one place, the last zone takes the rest and shows them all.
const COLOURS: u8 = 15;
/// A room is compared with no more than this many others whose boxes it overlaps.
const MOST_NEIGHBOURS: usize = 512;

/// A zone's number, which fits the six bits that an entry image has for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Zone(pub u8);

impl Zone {
    /// The outdoors.
    pub const OUTDOORS: Self = Self(0);

    /// Neighbouring landblocks never share a zone, so each can be loaded without a look at the others' rooms.
    fn indoors(landblock: Landblock, colour: u8) -> Self {
        Self(1 + 4 * colour + landblock.x % 2 + 2 * (landblock.y % 2))
    }
}

/// A convex volume round all of a room, a little shrunk. For a concave room it is too large, which costs a zone.
fn hull(room: &Room) -> Vec<Plane> {
    let axes = [Vec3::unit_x(), Vec3::unit_y(), Vec3::unit_z()].into_iter().flat_map(|axis| [axis, -axis]);
    let support = |normal: Vec3| {
        let least =
            room.faces().flat_map(|face| &face.corners).map(|&corner| normal.dot(corner)).fold(f32::MAX, f32::min);
        Plane { normal, d: -least - TOUCHING }
    };
    room.planes.iter().map(|plane| plane.normal).chain(axes).map(support).collect()
}

fn reaches_into(room: &Room, hull: &[Plane]) -> bool {
    let (mut left, mut next) = (Vec::new(), Vec::new());
    // The middle stands for a room that coincides with the other, and so has no face inside it.
    let middle = room.bounds.centre();
    (hull.iter().all(|plane| plane.distance(middle) > 0.0) && room.contains(middle))
        || room.faces().any(|face| {
            left.clone_from(&face.corners);
            hull.iter().all(|plane| {
                clip_to_front(&left, |corner| plane.distance(corner), &mut next);
                std::mem::swap(&mut left, &mut next);
                !left.is_empty()
            })
        })
}

fn find_overlaps(interior: &mut Interior) {
    let mut pairs = Vec::new();
    for (index, cell) in (0..).zip(&interior.cells) {
        let mut others = interior.near(cell.room.bounds.grown(-TOUCHING)).filter(|other| other.0 != index).peekable();
        if others.peek().is_some() {
            let hull = hull(&cell.room);
            let inside = others.take(MOST_NEIGHBOURS).filter(|(_, other)| reaches_into(&other.room, &hull));
            pairs.extend(inside.flat_map(|(other, _)| [(index, other), (other, index)]));
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    for (index, other) in pairs {
        interior.cells[index as usize].overlaps.push(other);
    }
}

/// A room takes the zone of the one that it is first reached from, if it can: each change of zone costs a layer.
pub(crate) fn assign(interior: &mut Interior) {
    find_overlaps(interior);
    let mut colours: Vec<Option<u8>> = vec![None; interior.cells.len()];
    let mut queue = VecDeque::new();
    for start in 0..interior.cells.len() {
        queue.push_back((start, 0));
        while let Some((index, wanted)) = queue.pop_front() {
            if colours[index].is_some() {
                continue;
            }
            let cell = &mut interior.cells[index];
            let is_free = |&colour: &u8| cell.overlaps.iter().all(|&other| colours[other as usize] != Some(colour));
            let colour = [wanted].into_iter().chain(0..COLOURS).find(is_free).unwrap_or(COLOURS - 1);
            (colours[index], cell.zone) = (Some(colour), Zone::indoors(cell.room.id.landblock(), colour));
            queue.extend(cell.links.iter().filter_map(|link| match link.leads {
                Leads::Room(next) => Some((next as usize, colour)),
                _ => None,
            }));
        }
    }
}
