//! Spheres as columns, so that many are tested at a time.

use ultraviolet::Vec3;

/// Centres and radii. A radius of minus infinity is never in view.
#[derive(Clone, Debug, Default)]
pub struct Spheres {
    /// Eastward.
    pub x: Vec<f32>,
    /// Northward.
    pub y: Vec<f32>,
    /// Upward.
    pub z: Vec<f32>,
    /// Of each.
    pub radius: Vec<f32>,
}

impl Spheres {
    /// Lists are padded to a multiple of this, so that the widest vectors need no loop for the rest.
    pub const LANES: usize = 16;

    /// Adds one.
    #[inline]
    pub fn push(&mut self, centre: Vec3, radius: f32) {
        self.x.push(centre.x);
        self.y.push(centre.y);
        self.z.push(centre.z);
        self.radius.push(radius);
    }

    /// One centre and radius.
    #[inline]
    pub fn get(&self, index: usize) -> (Vec3, f32) {
        (Vec3::new(self.x[index], self.y[index], self.z[index]), self.radius[index])
    }

    /// Replaces one.
    #[inline]
    pub fn set(&mut self, index: usize, centre: Vec3, radius: f32) {
        (self.x[index], self.y[index], self.z[index], self.radius[index]) = (centre.x, centre.y, centre.z, radius);
    }

    /// Makes it at least `length` long, with nothing in view.
    pub fn reset(&mut self, length: usize) {
        self.resize(0);
        self.resize(length.next_multiple_of(Self::LANES));
    }

    /// Adds what is never in view, up to a multiple of [`Self::LANES`].
    pub fn pad(&mut self) {
        self.resize(self.x.len().next_multiple_of(Self::LANES));
    }

    fn resize(&mut self, length: usize) {
        [&mut self.x, &mut self.y, &mut self.z].into_iter().for_each(|column| column.resize(length, 0.0));
        self.radius.resize(length, f32::NEG_INFINITY);
    }
}
