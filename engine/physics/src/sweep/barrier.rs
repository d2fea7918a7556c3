//! Houses that keep a body out. One who is inside already may go anywhere in them, and so can always leave.

use storm_geometry::{Bounds, CELL_SIDE};
use ultraviolet::Vec3;

use super::{Answer, Sweep};
use crate::cells::{Cell, bounds_of};
use crate::direction_of;

impl<'a> Sweep<'a> {
    /// Stops a move that takes the candidate into `cell`, if that is barred.
    pub(super) fn test_barrier(&mut self, cell: Cell<'a>) -> Answer {
        if !self.body.heeds_barriers || self.scope.space.barred.is_empty() {
            return Answer::Clear;
        }
        let (foot, travel) = (self.foot(), self.travel());
        let before = foot.origin - travel;
        let own = match self.scope.within(self.accepted.cell, before) {
            Some((chamber, _)) => Some(chamber.house),
            None => self.yards(Bounds::around([before])).next().map(|(_, house)| house),
        };
        let is_barred = |house: u32| Some(house) != own && self.scope.space.barred.contains(&house);
        let away = |bounds: Bounds| direction_of((before - before.clamped(bounds.min, bounds.max)).xy().xyz());
        let wall = match self.scope.within(cell, foot.origin) {
            Some((chamber, point)) => is_barred(chamber.house).then(|| {
                let bounds = chamber.room.bounds.moved(foot.origin - point);
                away(bounds).or_else(|| direction_of((before - bounds.centre()).xy().xyz()))
            }),
            None => self.yards(bounds_of(&[foot])).find(|&(_, house)| is_barred(house)).map(|(yard, _)| away(yard)),
        };
        match wall.flatten().filter(|wall| wall.dot(travel) < -storm_geometry::EPSILON) {
            Some(wall) if self.in_contact => self.slide(wall),
            Some(wall) => {
                self.met.normal = Some(wall);
                Answer::Collided
            }
            None => Answer::Clear,
        }
    }

    /// The land cells under `bounds` that belong to houses, each with the guid of its house.
    fn yards(&self, bounds: Bounds) -> impl Iterator<Item = (Bounds, u32)> + use<'a> {
        let scope = self.scope;
        scope.land_cells(bounds).filter_map(move |(block, cell)| {
            let &(_, house) = block.solids.yards.iter().find(|yard| yard.0 == cell)?;
            let min = Vec3::new((cell / 8) as f32, (cell % 8) as f32, 0.0) * CELL_SIDE + scope.offset(block);
            Some((Bounds { min, max: min + Vec3::broadcast(CELL_SIDE) }, house))
        })
    }
}
