//! Positions as the wire has them.

use storm_geometry::{CellId, Place, Pose, Position};

use crate::wire::{Parsed, Reader, Writer};

/// A position and a rotation, exactly as sent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location {
    /// The cell and the point.
    pub position: Position,
    /// A quaternion as w, x, y, z; not necessarily of unit length.
    pub rotation: [f32; 4],
}

impl Location {
    /// `pose` counts from the corner of the cell's landblock.
    pub fn new(cell: CellId, pose: &Pose) -> Self {
        Self { position: Position { cell, point: pose.origin }, rotation: pose.quaternion() }
    }

    /// From the corner of the cell's landblock, with the rotation normalised.
    pub fn pose(&self) -> Pose {
        Pose::new(self.position.point, self.rotation)
    }

    /// The same, as the engine has it.
    pub fn place(&self) -> Place {
        Place { cell: self.position.cell, pose: self.pose(), on_ground: false }
    }

    pub(super) fn read(r: &mut Reader) -> Parsed<Self> {
        Ok(Self { position: read_position(r)?, rotation: r.array(Reader::f32)? })
    }

    pub(crate) fn write(&self, w: &mut Writer) {
        w.words(&[self.position.cell.0]).floats(self.position.point.as_slice()).floats(&self.rotation);
    }
}

pub(super) fn read_position(r: &mut Reader) -> Parsed<Position> {
    Ok(Position { cell: CellId(r.u32()?), point: r.vec3()? })
}
