//! What of the picture a portal covers.

use storm_geometry::clip_to_front;
use ultraviolet::Vec3;

use crate::{Camera, Rect};

/// Covers the rasteriser's snapping of corners, and our own rounding.
const SNAP_PIXELS: f32 = 0.125;
/// Nearer than this, dividing by depth is not to be trusted.
const LEAST_DEPTH: f32 = 1e-5;

/// A part of the picture, and the depths between which a portal lies there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Patch {
    pub(crate) rect: Rect,
    pub(crate) near: f32,
    pub(crate) far: f32,
}

#[derive(Default)]
pub(crate) struct Projector {
    axes: [Vec3; 3],
    /// How far outside a portal a pixel's centre may be for the pixel still to show it.
    reach: f32,
    /// The corners as x, y and w.
    clipped: Vec<Vec3>,
    spare: Vec<Vec3>,
}

impl Projector {
    pub(crate) fn aim(&mut self, camera: &Camera) {
        (self.axes, self.reach) = (camera.pixel_axes(), SNAP_PIXELS + if camera.is_multisampled { 0.5 } else { 0.0 });
    }

    /// The pixels of `within` that a polygon may cover. `eye` is in the coordinates of its corners.
    pub(crate) fn project(&mut self, corners: &[Vec3], eye: Vec3, within: Rect) -> Option<Patch> {
        let axes = self.axes;
        let homogeneous = corners.iter().map(move |&corner| Vec3::from(axes.map(|axis| axis.dot(corner - eye))));
        let (mut least, mut most) = extent(homogeneous.clone());
        if most.z <= 0.0 {
            return None;
        }
        if least.z < LEAST_DEPTH {
            // It reaches behind the eye. The four sides meet there, so they cut that part off with no near plane.
            self.clipped.clear();
            self.clipped.extend(homogeneous);
            let [left, top, right, bottom] =
                [within.left - 1, within.top - 1, within.right + 1, within.bottom + 1].map(|side| side as f32);
            for side in [[1.0, 0.0, -left], [-1.0, 0.0, right], [0.0, 1.0, -top], [0.0, -1.0, bottom]].map(Vec3::from) {
                clip_to_front(&self.clipped, |corner| side.dot(corner), &mut self.spare);
                std::mem::swap(&mut self.clipped, &mut self.spare);
            }
            (least, most) = extent(self.clipped.iter().copied());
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

/// The least and greatest pixel x, pixel y and depth.
fn extent(homogeneous: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    let (mut least, mut most) = ([f32::INFINITY; 3], [f32::NEG_INFINITY; 3]);
    for corner in homogeneous {
        let inverse = corner.z.recip();
        for (axis, value) in [corner.x * inverse, corner.y * inverse, corner.z].into_iter().enumerate() {
            // Not `min` and `max`, whose care for NaN costs several instructions each.
            least[axis] = if value < least[axis] { value } else { least[axis] };
            most[axis] = if value > most[axis] { value } else { most[axis] };
        }
    }
    (least.into(), most.into())
}
