//! The space seen through a rectangle of the picture.

use storm_geometry::Plane;
use ultraviolet::{Vec3, Vec3x4, f32x4};

use crate::{Camera, Rect};

/// How much of something is in view.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum InView {
    None,
    Some,
    All,
}

/// Four sides and a near plane, facing inwards, for points measured from the eye.
#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    pub(crate) planes: [Plane; 5],
}

impl Frustum {
    /// Holds everything.
    pub(crate) const ALL: Self = Self { planes: [Plane { normal: Vec3::new(0.0, 0.0, 0.0), d: 1.0 }; 5] };

    /// What lies behind `rect`, from depth `near` on.
    pub fn new(camera: &Camera, rect: Rect, near: f32) -> Self {
        Self::from_axes(camera.pixel_axes(), rect, near)
    }

    pub(crate) fn from_axes([x, y, w]: [Vec3; 3], rect: Rect, near: f32) -> Self {
        let side = |normal: Vec3| Plane { normal: normal.normalized(), d: 0.0 };
        Self {
            planes: [
                side(x - w * rect.left as f32),
                side(w * rect.right as f32 - x),
                side(y - w * rect.top as f32),
                side(w * rect.bottom as f32 - y),
                Plane { normal: w, d: -near },
            ],
        }
    }

    /// Whether a sphere may be in view.
    #[inline]
    pub fn meets(&self, centre_from_eye: Vec3, radius: f32) -> bool {
        self.planes.iter().all(|plane| plane.distance(centre_from_eye) >= -radius)
    }

    /// Whether a box may be in view.
    #[inline]
    pub fn meets_box(&self, centre_from_eye: Vec3, half_size: Vec3) -> bool {
        self.planes.iter().all(|plane| plane.distance(centre_from_eye) >= -plane.normal.abs().dot(half_size))
    }

    pub(crate) fn for_boxes(&self) -> Sides {
        let [sides @ .., near] = self.planes;
        let normals = Vec3x4::from(sides.map(|side| side.normal));
        Sides { normals, spans: normals.abs(), offsets: sides.map(|side| side.d).into(), near }
    }
}

/// A frustum laid out to test a box against its four sides at once.
pub(crate) struct Sides {
    normals: Vec3x4,
    spans: Vec3x4,
    offsets: f32x4,
    near: Plane,
}

impl Sides {
    #[inline]
    pub(crate) fn classify(&self, centre_from_eye: Vec3, half_size: Vec3) -> InView {
        let distances = self.normals.dot(Vec3x4::splat(centre_from_eye)) + self.offsets;
        let reaches = self.spans.dot(Vec3x4::splat(half_size));
        let (depth, reach) = (self.near.distance(centre_from_eye), self.near.normal.abs().dot(half_size));
        // The mask holds the sign bits.
        match () {
            () if (distances + reaches).move_mask() != 0 || depth < -reach => InView::None,
            () if (distances - reaches).move_mask() != 0 || depth < reach => InView::Some,
            () => InView::All,
        }
    }
}
