//! Which cell holds a point. Rooms can overlap, so a moving point is followed through portals, not looked up.

use storm_geometry::{Bounds, CellId, EPSILON, Landblock, Place, Polygon, Position};
use ultraviolet::Vec3;

use crate::{Cell, World};

/// How far the eye is kept from the portals of its space: ten times the near plane, which so never cuts one.
const EYE_CLEARANCE: f32 = 0.001;
/// A move that crosses more portals than this is finished by a look-up.
const MOST_CROSSINGS: usize = 64;

/// A portal out of a space.
struct Way<'a> {
    polygon: &'a Polygon,
    /// -1 where the space is behind the polygon.
    side: f32,
    /// From the coordinates in use to the polygon's.
    shift: Vec3,
    /// `None` for the outdoors.
    to: Option<CellId>,
}

impl Way<'_> {
    fn clearance(&self, point: Vec3) -> f32 {
        self.side * self.polygon.distance(point + self.shift)
    }

    fn is_at(&self, point: Vec3, within: f32) -> bool {
        self.clearance(point).abs() < within && self.polygon.covers(point + self.shift, within)
    }
}

impl World {
    /// The rooms of `landblock` and its neighbours near `bounds`, each with the shift into its coordinates.
    fn rooms_near(&self, landblock: Landblock, bounds: Bounds) -> impl Iterator<Item = (&Cell, Vec3)> {
        landblock.and_neighbours().filter_map(|other| self.block(other)).flat_map(move |block| {
            let shift = landblock.offset_from(block.landblock);
            block.interior.near(bounds.moved(shift)).map(move |(_, cell)| (cell, shift))
        })
    }

    /// The portals of `room`, or else those of the outdoors near `bounds`, in the coordinates of `landblock`.
    fn ways(&self, room: Option<CellId>, landblock: Landblock, bounds: Bounds) -> impl Iterator<Item = Way<'_>> {
        let out = room.and_then(|id| self.cell(id)).into_iter().flat_map(move |cell| {
            let home = cell.room.id.landblock();
            let shift = landblock.offset_from(home);
            cell.room.portals.iter().map(move |portal| Way {
                polygon: &portal.polygon,
                side: 1.0,
                shift,
                to: portal.to.map(|to| home.cell(to)),
            })
        });
        let nearby = room.is_none().then(|| self.rooms_near(landblock, bounds.grown(0.01))).into_iter().flatten();
        out.chain(nearby.flat_map(|(cell, shift)| {
            cell.exits().map(move |exit| Way { polygon: &exit.polygon, side: -1.0, shift, to: Some(cell.room.id) })
        }))
    }

    /// The point of `place`, with the ground's height if it was given as map coordinates and that is loaded.
    pub fn position_of(&self, place: &Place) -> Position {
        let mut position = place.position();
        if let Some(ground) =
            self.block(place.cell.landblock()).and_then(|block| block.ground.as_ref()).filter(|_| place.on_ground)
        {
            position.point.z = ground.terrain.ground(position.point.x, position.point.y).height;
        }
        position
    }

    /// Where a point ends up that flies from `from` by `step`. Walls do not stop it; the edge of the map does.
    pub fn travel(&self, from: Position, step: Vec3) -> Position {
        let (landblock, end) = (from.cell.landblock(), from.point + step);
        let (mut room, mut travelled) = (from.cell.is_indoor().then_some(from.cell), 0.0_f32);
        for _ in 0..MOST_CROSSINGS {
            let crossing = |way: Way<'_>| {
                let (before, after) = (way.clearance(from.point), way.clearance(end));
                let share = (before / (before - after)).max(0.0);
                let is_crossed = after < 0.0
                    && after < before
                    && way.is_at(from.point + step * share.max(travelled), 2.0 * EYE_CLEARANCE);
                (is_crossed && way.to.is_none_or(|to| self.cell(to).is_some())).then_some((share, way.to))
            };
            let ways = self.ways(room, landblock, Bounds::around([from.point, end]));
            let Some((share, to)) = ways.filter_map(crossing).min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            (travelled, room) = (share.max(travelled), to);
        }
        let arrived = match room {
            Some(cell) => Some(Position { cell, point: end + landblock.offset_from(cell.landblock()) }),
            None => Position::outdoors(landblock, end),
        };
        arrived.filter(|_| end.mag_sq().is_finite()).map_or(from, |position| self.locate(position))
    }

    /// `position` in the cell that it names if that holds it, else in a room that does, else outdoors.
    /// A dungeon has no outdoors, so there it keeps its room.
    pub fn locate(&self, position: Position) -> Position {
        let (landblock, point) = (position.cell.landblock(), position.point);
        let (here, named) = (Bounds::around([point]).grown(2.0 * EPSILON), self.cell(position.cell));
        let stays = match named {
            // The second test is for a room that is open above and below.
            Some(cell) => {
                cell.room.encloses(point)
                    || (cell.room.contains(point) && cell.mesh.as_ref().is_none_or(|mesh| mesh.solid.is_empty()))
            }
            // On a threshold either side will do, unless two buildings touch there and leave no outdoors.
            None => {
                !position.cell.is_indoor()
                    && self.ways(None, landblock, here).filter(|way| way.is_at(point, EYE_CLEARANCE)).count() == 1
            }
        };
        if stays {
            return position;
        }
        if let Some((cell, shift)) =
            self.rooms_near(landblock, here).find(|(cell, shift)| cell.room.encloses(point + *shift))
        {
            return Position { cell: cell.room.id, point: point + shift };
        }
        let leaves = named.is_some_and(|cell| cell.room.seen_outside)
            && self.block(landblock).is_some_and(|block| block.interior.has_exits);
        Position::outdoors(landblock, point).filter(|_| leaves).unwrap_or(position)
    }

    /// Moves `eye` until it is a millimetre inside each portal of its space.
    pub fn clear_of_portals(&self, mut eye: Position) -> Position {
        let room = eye.cell.is_indoor().then_some(eye.cell);
        for way in self.ways(room, eye.cell.landblock(), Bounds::around([eye.point])) {
            let clearance = way.clearance(eye.point);
            if clearance < EYE_CLEARANCE && way.is_at(eye.point, 3.0 * EYE_CLEARANCE) {
                eye.point += way.polygon.normal * way.side * (EYE_CLEARANCE - clearance);
            }
        }
        eye
    }
}
