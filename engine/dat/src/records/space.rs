//! Frames, planes and spheres. X is east, Y north and Z up.

use crate::Fault;
use crate::wire::{Reader, Wire, Writer};
use ultraviolet::Vec3;

sequential_structs! {
    /// A position and a rotation.
    #[derive(Copy)]
    struct Frame {
        origin: Vec3,
        /// A quaternion as stored: w, x, y, z. It may be unnormalised or NaN.
        orientation: [f32; 4],
    }

    /// A ball.
    #[derive(Copy, Default)]
    struct Sphere { origin: Vec3, radius: f32 }
}

impl Default for Frame {
    /// Unmoved and unrotated.
    fn default() -> Self {
        Self { origin: Vec3::zero(), orientation: [1.0, 0.0, 0.0, 0.0] }
    }
}

/// The points `p` for which `normal.dot(p) + d` is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Plane {
    /// Points to the positive side.
    pub normal: Vec3,
    /// The signed distance of the origin.
    pub d: f32,
}

impl Wire for Plane {
    const MIN_SIZE: usize = 16;

    #[inline]
    fn read(r: &mut Reader) -> Result<Self, Fault> {
        Ok(Self { normal: r.read()?, d: r.read()? })
    }

    fn write(&self, w: &mut Writer) {
        w.put(&self.normal).put(&self.d);
    }
}
