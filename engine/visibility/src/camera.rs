//! The camera, and rectangles of its pixels.

use storm_geometry::Position;
use ultraviolet::Vec3;

/// The near plane's distance where something is close to the eye. Reversed float depth loses no precision by it.
pub const NEAR: f32 = 0.0001;
/// Its distance elsewhere, about 5 cm. Some devices keep coarse depths linear from 0 to 1, and with [`NEAR`] could
/// tell nothing apart beyond 2 m. A power of two times that changes only the exponents of depths, and so no pixel.
pub(crate) const USUAL_NEAR: f32 = 512.0 * NEAR;

/// Whole pixels, from the top left; `right` and `bottom` are just outside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the four sides")]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    /// The pixels in both, if there are any.
    #[inline]
    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let both = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        (both.left < both.right && both.top < both.bottom).then_some(both)
    }

    /// Its pixels that are not in `hole`, which lies within it.
    pub(crate) fn without(self, hole: Self) -> impl Iterator<Item = Self> {
        let beside = Self { top: hole.top, bottom: hole.bottom, ..self };
        let above = [Self { bottom: hole.top, ..self }, Self { top: hole.bottom, ..self }];
        let all = above.into_iter().chain([Self { right: hole.left, ..beside }, Self { left: hole.right, ..beside }]);
        all.filter_map(move |part| part.intersection(self))
    }

    /// The least rectangle round both.
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}

/// Where a frame is seen from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Camera {
    /// Its cell is where the flood starts.
    pub eye: Position,
    /// Of unit length.
    pub right: Vec3,
    /// Of unit length.
    pub up: Vec3,
    /// Of unit length.
    pub forward: Vec3,
    /// In radians.
    pub vertical_fov: f32,
    /// Width and height in pixels, neither of them 0.
    pub size: [u32; 2],
    /// Whether pixels are sampled elsewhere than at their centres.
    pub is_multisampled: bool,
}

impl Camera {
    /// Looking along `direction` with z up; straight up or down, east is to the right.
    pub fn new(eye: Position, direction: Vec3, vertical_fov: f32, size: [u32; 2]) -> Self {
        let unit_or = |vector: Vec3, other: Vec3| if vector.mag_sq().is_normal() { vector.normalized() } else { other };
        let forward = unit_or(direction, Vec3::unit_y());
        let right = unit_or(forward.cross(Vec3::unit_z()), Vec3::unit_x());
        Self { eye, right, up: right.cross(forward), forward, vertical_fov, size, is_multisampled: false }
    }

    /// How many pixels a metre covers at a metre's distance.
    pub fn focal_pixels(&self) -> f32 {
        self.size[1] as f32 / 2.0 / (self.vertical_fov / 2.0).tan()
    }

    /// A point's dot products with these, measured from the eye, are its clip x, y (downwards) and w.
    pub fn clip_axes(&self) -> [Vec3; 3] {
        let [across, down] = self.size.map(|pixels| 2.0 * self.focal_pixels() / pixels as f32);
        [self.right * across, self.up * -down, self.forward]
    }

    /// How far the corners of a near plane at `near` are from the eye.
    pub(crate) fn reach_of(&self, near: f32) -> f32 {
        near / self.ray(0.0, 0.0).dot(self.forward)
    }

    /// The whole picture.
    pub fn screen(&self) -> Rect {
        Rect { left: 0, top: 0, right: self.size[0] as i32, bottom: self.size[1] as i32 }
    }

    /// The direction of the ray through a point of the picture, in pixels from its top left.
    pub fn ray(&self, x: f32, y: f32) -> Vec3 {
        let (across, down) = (x - self.size[0] as f32 / 2.0, y - self.size[1] as f32 / 2.0);
        (self.forward * self.focal_pixels() + self.right * across - self.up * down).normalized()
    }

    /// Where in the picture `position` falls, if it is in front of the eye.
    pub fn project(&self, position: Position) -> Option<[f32; 2]> {
        let from_eye = position.seen_from(self.eye.cell.landblock()) - self.eye.point;
        let [x, y, w] = self.pixel_axes().map(|axis| axis.dot(from_eye));
        (w > NEAR).then(|| [x / w, y / w])
    }

    /// Like [`Self::clip_axes`], but x / w and y / w are in pixels.
    pub(crate) fn pixel_axes(&self) -> [Vec3; 3] {
        let ([x, y, w], [width, height]) = (self.clip_axes(), self.size.map(|pixels| pixels as f32 / 2.0));
        [(x + w) * width, (y + w) * height, w]
    }
}
