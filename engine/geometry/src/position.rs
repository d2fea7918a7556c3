//! Positions in the world.

use ultraviolet::Vec3;

use crate::{BLOCK_SIDE, CellId, EPSILON, Landblock};

/// The land cell, counted from the map's edge, whose map coordinate is 0.
pub(crate) const MAP_CENTRE: f32 = 1019.0;

/// A point and the cell that holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    /// A land cell or a room.
    pub cell: CellId,
    /// From the south-west corner of the cell's landblock.
    pub point: Vec3,
}

impl Position {
    /// The outdoor position at `point` from `landblock`, in whichever landblock it falls; `None` off the map.
    pub fn outdoors(landblock: Landblock, mut point: Vec3) -> Option<Self> {
        let mut steps = [0; 2];
        for (axis, step) in steps.iter_mut().enumerate() {
            let metres = if point[axis].abs() < EPSILON { 0.0 } else { point[axis] };
            let blocks = (metres / BLOCK_SIDE).floor();
            point[axis] = metres - blocks * BLOCK_SIDE;
            *step = blocks as i32;
        }
        let landblock = landblock.step(steps[0], steps[1])?;
        Some(Self { cell: landblock.land_cell(point), point })
    }

    /// The point as seen from the corner of `landblock`.
    #[inline]
    pub fn seen_from(&self, landblock: Landblock) -> Vec3 {
        self.point + self.cell.landblock().offset_from(landblock)
    }

    /// As the game's map shows them, such as `42.1N, 33.6E`; a room has none.
    pub fn map_coordinates(&self) -> Option<String> {
        self.shown_coordinates().map(|shown| shown.to_string())
    }

    /// The same, to be written without allocating.
    pub fn shown_coordinates(&self) -> Option<impl std::fmt::Display + use<>> {
        let index = self.cell.number().checked_sub(1).filter(|&index| index < 64)?;
        let landblock = self.cell.landblock();
        let show = |block: u8, cell: u16, [below, above]: [&'static str; 2]| {
            let tenths = i32::from(block) * 8 + i32::from(cell) - MAP_CENTRE as i32;
            let side = [below, "", above][(tenths.signum() + 1) as usize];
            std::fmt::from_fn(move |out| write!(out, "{}.{}{side}", tenths.abs() / 10, tenths.abs() % 10))
        };
        let (north, east) = (show(landblock.y, index % 8, ["S", "N"]), show(landblock.x, index / 8, ["W", "E"]));
        Some(std::fmt::from_fn(move |out| write!(out, "{north}, {east}")))
    }
}
