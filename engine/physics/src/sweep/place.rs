//! Putting a body into the world after a teleport or a login.

use std::f32::consts::{PI, TAU};

use storm_dat::Sphere;
use storm_geometry::{Bounds, CellId, Landblock, Place, Position};
use ultraviolet::Vec3;

use super::{Answer, Mode, Spot, Sweep};
use crate::body::Contact;
use crate::cells::{Cell, Scope};
use crate::space::Block;
use crate::{Body, LANDING_Z, Role, Space};

/// How far from a blocked spot a clear one is sought, and how far apart the tries are at least.
const SEARCH: (f32, f32) = (4.0, 0.48);
/// Bodies under this radius search half as far, in steps of their own size down to a quarter of this.
const SMALL_RADIUS: f32 = 0.125;
/// Feet put level with the top of an object are 5 mm into it. They are lifted by this much rather than moved off it.
const LIFT: f32 = 0.1;
/// A place with no height is tried at so many, [`SEARCH`] apart, so that it ends on top of whatever covers the ground.
const HEIGHTS: u8 = 16;

/// Why a body could not be placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlacementError {
    /// Try again when it is.
    #[error("landblock {0} is not loaded")]
    NotLoaded(Landblock),
    /// The dats lack it.
    #[error("there is no room {0} in these dats")]
    NoSuchRoom(CellId),
    /// The dats lack it.
    #[error("there is no terrain for landblock {0} in these dats")]
    NoTerrain(Landblock),
    /// The point is in no room of the landblock, and the one named is not part of a building.
    #[error("that point is not inside room {0}, nor any other of its landblock")]
    OutsideRooms(CellId),
    /// Nobody can walk there.
    #[error("landblock {0} is open sea")]
    Sea(Landblock),
    /// Everything near is solid.
    #[error("there is no space to stand within 4 m of that point of {0}")]
    Blocked(CellId),
}

impl Space {
    /// Puts a body at rest at `place`, or at the nearest clear spot, on the floor if one is within a step down. A wrong
    /// cell is corrected.
    ///
    /// # Errors
    /// If there is no such spot; the body is then unchanged.
    pub fn place(&self, body: &mut Body, place: Place) -> Result<(), PlacementError> {
        let home = place.cell.landblock();
        let block = self.blocks.get(&home).ok_or(PlacementError::NotLoaded(home))?;
        let scope = Scope { space: self, home };
        let mut fresh = at_rest(body, place);
        if place.on_ground && !place.cell.is_indoor() {
            fresh.pose.origin.z = scope.soil(place.pose.origin).ok_or(PlacementError::NoTerrain(home))?.ground.height;
        }
        for _ in 0..if place.on_ground { HEIGHTS } else { 1 } {
            let centre = Position { cell: place.cell, point: fresh.centre().point };
            let spot = Spot { origin: fresh.pose.origin, cell: cell_for(scope, block, centre, fresh.role)? };
            let (mut sweep, mut placed) = (Sweep::new(scope, &fresh, spot), fresh);
            if spot.origin.mag_sq().is_finite() && sweep.place() && sweep.store(&mut placed).is_some() {
                *body = placed;
                return Ok(());
            }
            fresh.pose.origin.z += SEARCH.0;
        }
        Err(PlacementError::Blocked(place.cell))
    }

    /// As [`Self::place`], for a place that a server has settled. With no clear spot near, the body goes in among the
    /// creatures that are there, or else just where it was told.
    ///
    /// # Errors
    /// If the landblock is not loaded, or the dats lack the cell; the body is then unchanged.
    pub fn place_as_told(&self, body: &mut Body, place: Place) -> Result<(), PlacementError> {
        use PlacementError::{Blocked, OutsideRooms, Sea};
        let mut placed = self.place(body, place);
        if let Err(Blocked(_)) = placed {
            let passed_creatures = std::mem::replace(&mut body.passes_creatures, true);
            placed = self.place(body, place);
            body.passes_creatures = passed_creatures;
        }
        if let Err(Blocked(_) | OutsideRooms(_) | Sea(_)) = placed {
            *body = Body { cell: place.cell, ..at_rest(body, place) };
            // It stands there, since it could only fall out of the world.
            body.contact = Some(Contact::level_under(Sphere { origin: body.centre().point, ..body.spheres[0] }));
            return Ok(());
        }
        placed
    }
}

fn at_rest(body: &Body, Place { pose, .. }: Place) -> Body {
    Body { pose, velocity: Vec3::zero(), contact: None, sliding: None, stalls: 0, hang: None, ..*body }
}

/// The cell that holds `centre`, going by the one that it claims.
fn cell_for<'a>(scope: Scope<'a>, block: &'a Block, centre: Position, role: Role) -> Result<Cell<'a>, PlacementError> {
    let (solids, Position { cell, point }) = (&block.solids, centre);
    let holds = |index: &u16| solids.chamber(*index).holds(point);
    let mut enclosing =
        (0..solids.chambers.len() as u16).filter(holds).filter(|&index| solids.chamber(index).room.encloses(point));
    let room = if cell.is_indoor() {
        let named = solids.room_index(cell.number()).ok_or(PlacementError::NoSuchRoom(cell))?;
        let visible = solids.chamber(named).visible.iter().filter_map(|&number| solids.room_index(number));
        let room = [named].into_iter().chain(visible).find(holds).or_else(|| enclosing.next());
        if room.is_none() && !solids.chamber(named).room.seen_outside {
            return Err(PlacementError::OutsideRooms(cell));
        }
        room
    } else {
        let in_building = solids.buildings.iter().any(|building| building.bounds.overlaps(&Bounds::around([point])));
        in_building.then(|| enclosing.next()).flatten()
    };
    match (room, scope.soil(point)) {
        (Some(index), _) => Ok(Cell::Room(block, index)),
        (None, None) => Err(PlacementError::NoTerrain(scope.home)),
        (None, Some(soil)) if soil.is_sea && role != Role::Missile => Err(PlacementError::Sea(scope.home)),
        (None, Some(_)) => Ok(Cell::Outdoors),
    }
}

impl Sweep<'_> {
    fn place(&mut self) -> bool {
        self.is_placing = true;
        if self.insert(Mode::PushOut, 3) == Answer::Clear {
            self.accepted = self.candidate;
        }
        let mut offsets = search_pattern(self.spheres[0].radius);
        let is_clear = |offset: Vec3| {
            (self.candidate, self.contact) = (Spot { origin: self.accepted.origin + offset, ..self.accepted }, None);
            self.insert(Mode::Overlap, 3) == Answer::Clear
        };
        if !offsets.any(is_clear) {
            return false;
        }
        let clear = (self.candidate, self.contact);
        if self.body.role != Role::Missile && !self.step_down(self.body.step_down, LANDING_Z) {
            (self.candidate, self.contact) = clear;
        }
        self.accepted = self.candidate;
        true
    }
}

/// No offset, then just above, then wider and wider rings, each clockwise from north.
fn search_pattern(radius: f32) -> impl Iterator<Item = Vec3> {
    let (reach, spacing) = if radius < SMALL_RADIUS {
        (SEARCH.0 / 2.0, radius.max(SMALL_RADIUS / 4.0))
    } else {
        (SEARCH.0, radius.max(SEARCH.1))
    };
    let rings = (reach / spacing).ceil();
    let around = (1..=rings as u32).flat_map(move |ring| {
        let distance = ring as f32 * reach / rings;
        let spots = 2.0 * (PI * distance / spacing).ceil();
        (0..spots as u32).map(move |spot| {
            let (east, north) = (TAU * spot as f32 / spots).sin_cos();
            Vec3::new(east, north, 0.0) * distance
        })
    });
    [Vec3::zero(), Vec3::unit_z() * LIFT].into_iter().chain(around)
}
