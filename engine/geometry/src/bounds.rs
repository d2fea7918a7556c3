//! Axis-aligned boxes.

use ultraviolet::Vec3;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least corner.
    pub min: Vec3,
    /// The greatest corner.
    pub max: Vec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    /// Holds nothing and overlaps nothing.
    pub const EMPTY: Self = Self { min: Vec3::broadcast(f32::MAX), max: Vec3::broadcast(f32::MIN) };

    /// The least box round `points`.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(&Self { min: point, max: point }))
    }

    /// Whether it holds no point.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    /// The least box round both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min_by_component(other.min), max: self.max.max_by_component(other.max) }
    }

    /// Larger by `margin` on every side.
    #[inline]
    pub fn grown(&self, margin: f32) -> Self {
        Self { min: self.min - Vec3::broadcast(margin), max: self.max + Vec3::broadcast(margin) }
    }

    /// The same box, `offset` away.
    #[inline]
    pub fn moved(&self, offset: Vec3) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// The middle.
    #[inline]
    pub fn centre(&self) -> Vec3 {
        self.min * 0.5 + self.max * 0.5
    }

    /// From the middle to the greatest corner.
    #[inline]
    pub fn half_size(&self) -> Vec3 {
        self.max * 0.5 - self.min * 0.5
    }

    /// Whether the two share a point.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        let is_below = |min: Vec3, max: Vec3| min.x <= max.x && min.y <= max.y && min.z <= max.z;
        is_below(self.min, other.max) && is_below(other.min, self.max)
    }

    /// How far `point` is from the box; 0 inside.
    #[inline]
    pub fn distance_to(&self, point: Vec3) -> f32 {
        (self.min - point).max_by_component(point - self.max).max_by_component(Vec3::zero()).mag()
    }

    /// How far `point` is from the farthest corner.
    #[inline]
    pub fn farthest_from(&self, point: Vec3) -> f32 {
        (point - self.min).max_by_component(self.max - point).mag()
    }

    /// All eight corners.
    #[inline]
    pub fn corners(&self) -> [Vec3; 8] {
        let ends = [self.min, self.max];
        std::array::from_fn(|corner| Vec3::new(ends[corner & 1].x, ends[corner >> 1 & 1].y, ends[corner >> 2].z))
    }
}
