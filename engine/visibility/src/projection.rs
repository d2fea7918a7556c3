//! What of the picture a portal covers.

use storm_geometry::clip_to_front;
use ultraviolet::{Vec3, f32x4};

use crate::{Camera, Rect};

/// Covers the rasteriser's snapping of corners, and our own rounding.
const SNAP_PIXELS: f32 = 0.125;
/// Nearer than this, dividing by depth is not to be trusted.
const LEAST_DEPTH: f32 = 1e-5;
const ROOM_FOR_CORNERS: usize = 64;

/// A part of the picture, and the depths between which a portal lies there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Patch {
    pub(crate) rect: Rect,
    pub(crate) near: f32,
    pub(crate) far: f32,
}

#[derive(Default)]
pub(crate) struct Projector {
    pub(crate) axes: [Vec3; 3],
    /// The same by world axis, with w twice.
    columns: [f32x4; 3],
    /// How far outside a portal a pixel's centre may be for the pixel still to show it.
    reach: f32,
    /// The corners as x, y and w.
    clipped: Vec<Vec3>,
    spare: Vec<Vec3>,
}

impl Projector {
    pub(crate) fn aim(&mut self, camera: &Camera) {
        (self.axes, self.reach) = (camera.pixel_axes(), SNAP_PIXELS + if camera.is_multisampled { 0.5 } else { 0.0 });
        let [x, y, w] = self.axes;
        self.columns = [[x.x, y.x, w.x, w.x], [x.y, y.y, w.y, w.y], [x.z, y.z, w.z, w.z]].map(f32x4::new);
        for corners in [&mut self.clipped, &mut self.spare] {
            corners.clear();
            corners.reserve(ROOM_FOR_CORNERS);
        }
    }

    /// The pixels of `within` that a polygon may cover. `eye` is in the coordinates of its corners.
    pub(crate) fn project(&mut self, corners: &[Vec3], eye: Vec3, within: Rect) -> Option<Patch> {
        let [x, y, z] = self.columns;
        let homogeneous = corners.iter().map(move |&corner| {
            let Vec3 { x: east, y: north, z: up } = corner - eye;
            x * f32x4::new([east; 4]) + y * f32x4::new([north; 4]) + z * f32x4::new([up; 4])
        });
        let (mut least, mut most) = extent(homogeneous.clone());
        if most.z <= 0.0 {
            return None;
        }
        if least.z < LEAST_DEPTH {
            // It reaches behind the eye. The four sides meet there, so they cut that part off with no near plane.
            self.clipped.clear();
            self.clipped.extend(homogeneous.map(narrowed));
            let [left, top, right, bottom] =
                [within.left - 1, within.top - 1, within.right + 1, within.bottom + 1].map(|side| side as f32);
            for side in [[1.0, 0.0, -left], [-1.0, 0.0, right], [0.0, 1.0, -top], [0.0, -1.0, bottom]].map(Vec3::from) {
                clip_to_front(&self.clipped, |corner| side.dot(corner), &mut self.spare);
                std::mem::swap(&mut self.clipped, &mut self.spare);
            }
            (least, most) = extent(self.clipped.iter().map(|it| f32x4::new([it.x, it.y, it.z, it.z])));
            if self.clipped.is_empty() || least.z < LEAST_DEPTH {
                return (!self.clipped.is_empty()).then_some(Patch { rect: within, near: 0.0, far: most.z });
            }
        }
        // Truncating rounds down, because nothing below -1 matters.
        let after = |pixels: f32| (pixels.clamp(-1.0, 1e6) + 1.0) as i32;
        let rect = Rect {
            left: after(least.x - 0.5 - self.reach),
            top: after(least.y - 0.5 - self.reach),
            right: after(most.x - 0.5 + self.reach),
            bottom: after(most.y - 0.5 + self.reach),
        };
        Some(Patch { rect: rect.intersection(within)?, near: least.z, far: most.z })
    }
}

#[inline(always)]
fn narrowed(wide: f32x4) -> Vec3 {
    let [x, y, z, _] = wide.to_array();
    Vec3::new(x, y, z)
}

/// The least and greatest pixel x, pixel y and depth.
#[inline(always)]
fn extent(homogeneous: impl Iterator<Item = f32x4>) -> (Vec3, Vec3) {
    let (mut least, mut most) = (f32x4::new([f32::INFINITY; 4]), f32x4::new([f32::NEG_INFINITY; 4]));
    for corner in homogeneous {
        let depth = narrowed(corner).z;
        let value = corner / f32x4::new([depth, depth, 1.0, 1.0]);
        // Only a corner at the eye's own depth gives NaN, and then the caller uses nothing but the depths.
        (least, most) = (value.fast_min(least), value.fast_max(most));
    }
    (narrowed(least), narrowed(most))
}
