//! The space seen through a rectangle of the picture.

use storm_geometry::{Bounds, Plane};
use ultraviolet::Vec3;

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
    pub fn meets(&self, centre_from_eye: Vec3, radius: f32) -> bool {
        self.planes.iter().all(|plane| plane.distance(centre_from_eye) >= -radius)
    }

    /// `eye` is in the coordinates of `bounds`.
    pub(crate) fn classify(&self, bounds: &Bounds, eye: Vec3) -> InView {
        let (centre, half) = (bounds.centre() - eye, bounds.half_size());
        let (mut outside, mut crossed) = (false, false);
        for plane in &self.planes {
            let (distance, reach) = (plane.distance(centre), plane.normal.abs().dot(half));
            outside |= distance < -reach;
            crossed |= distance < reach;
        }
        match (outside, crossed) {
            (true, _) => InView::None,
            (false, true) => InView::Some,
            (false, false) => InView::All,
        }
    }
}
