//! Whether anything is drawn close to a point.

use storm_assets::Facing;
use storm_geometry::{Bounds, Polygon, Position};
use ultraviolet::Vec3;

use crate::{Block, World};

/// The ground's triangles are at most this steep: 700 m of height in one cell.
const STEEPEST: f32 = 30.0;

impl Block {
    /// For a `point` in its coordinates, which is where the eye is.
    fn part_may_touch(&self, part: usize, point: Vec3, reach: f32) -> bool {
        let (centre, radius) = self.parts.bounds.get(part);
        (centre - point).mag_sq() < (radius + reach).powi(2)
            && self.parts.shapes[part].mesh_at(self.parts.range_from(part, point)).is_some_and(|mesh| {
                let corners = Bounds::around([point]).grown(reach).corners();
                let near = Bounds::around(corners.map(|corner| self.parts.transforms[part].undo(corner)));
                mesh.facing != Facing::Fixed || mesh.may_touch(&near)
            })
    }

    fn outdoors_may_touch(&self, point: Vec3, reach: f32) -> bool {
        let is_on_ground = |ground: &crate::BlockGround| {
            let height = point.z - ground.terrain.ground(point.x, point.y).height;
            let clearance = |side: f32| {
                let [from, to] = [-1.0, 1.0].map(|end| point + Vec3::new(end, end * side, 0.0) * reach);
                ground.terrain.clearance_of(from, to).is_some_and(|[least, _]| least > 2.0 * reach)
            };
            ground.bounds.distance_to(point) < reach
                && height.abs() < STEEPEST * reach
                && !(clearance(1.0) && clearance(-1.0))
        };
        self.bounds.distance_to(point) < reach
            && (self.ground.as_ref().is_some_and(is_on_ground)
                || (0..self.outdoor_parts()).any(|part| self.part_may_touch(part, point, reach)))
    }
}

impl World {
    /// Whether no static surface or portal that `eye` can see is within `reach` of it. It errs towards no.
    pub fn is_clear_round(&self, eye: Position, reach: f32) -> bool {
        let is_near_block = |block: &Block| {
            let point = eye.seen_from(block.landblock);
            let is_near = |polygon: &Polygon| polygon.distance(point).abs() < reach && polygon.covers(point, reach);
            let mut rooms = block.interior.near(Bounds::around([point]).grown(reach));
            !eye.cell.is_indoor() && block.outdoors_may_touch(point, reach)
                || rooms.any(|(_, cell)| {
                    cell.room.walls.iter().chain(cell.room.portals.iter().map(|portal| &portal.polygon)).any(is_near)
                        || cell.parts.iter().any(|&part| block.part_may_touch(part as usize, point, reach))
                })
        };
        // An eye that has left its room's box may be near anything.
        let is_astray = self.cell(eye.cell).is_some_and(|cell| cell.room.bounds.distance_to(eye.point) > 0.0);
        !is_astray && !self.slots().iter().take(9).flatten().any(|block| is_near_block(block))
    }
}
