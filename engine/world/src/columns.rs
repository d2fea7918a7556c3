//! Entities as columns, so that culling reads only what it needs, many at a time.

use std::sync::Arc;

use storm_assets::{Shape, Transform};
use storm_geometry::ObjectId;
use ultraviolet::Vec3;

/// Which rule draws an entity. It is settled at loading, from where the entity came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Set {
    /// Rooms and their statics: drawn when the flood reaches a cell that they touch.
    Indoor,
    /// Buildings: drawn with the outdoors, and never with the rooms that they enclose.
    Shell,
    /// A landblock's objects and its generated scenery: drawn with the outdoors.
    Scenery,
    /// Whatever has a guid: drawn from every cell that it touches.
    Live,
}

impl Set {
    /// The set that `object` belongs to; the ground is in none.
    pub fn of(object: ObjectId) -> Option<Self> {
        match object {
            ObjectId::Ground(_) => None,
            ObjectId::Room(_) | ObjectId::Furniture(..) => Some(Self::Indoor),
            ObjectId::Building(..) => Some(Self::Shell),
            ObjectId::Fixture(..) | ObjectId::Scenery(..) => Some(Self::Scenery),
            ObjectId::Live(_) => Some(Self::Live),
        }
    }
}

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
    /// The world's lists are padded to a multiple of this, so that the widest vectors need no loop for the rest.
    pub const LANES: usize = 16;

    /// Adds one.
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

    pub(crate) fn set(&mut self, index: usize, centre: Vec3, radius: f32) {
        (self.x[index], self.y[index], self.z[index], self.radius[index]) = (centre.x, centre.y, centre.z, radius);
    }

    /// Makes it at least `length` long, with nothing in view.
    pub(crate) fn reset(&mut self, length: usize) {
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

/// A landblock's static parts. A part's index is also its place among the landblock's instances on the device.
#[derive(Default)]
pub struct Parts {
    /// Round all detail levels.
    pub bounds: Spheres,
    /// Sort centres, with one over the scale in place of a radius: what chooses a detail level.
    pub ranging: Spheres,
    /// The height of the top, and the radius round the sphere's centre, of an upright cylinder round all levels.
    pub cylinders: [Vec<f32>; 2],
    /// The same as their instances'.
    pub transforms: Vec<Transform>,
    /// What each looks like.
    pub shapes: Vec<Arc<Shape>>,
    /// Which object each belongs to, and its index there.
    pub owners: Vec<(ObjectId, u16)>,
}

impl Parts {
    /// The distance that chooses a part's detail level.
    #[inline]
    pub fn range_from(&self, part: usize, eye: Vec3) -> f32 {
        let (centre, inverse_scale) = self.ranging.get(part);
        (centre - eye).mag() * inverse_scale
    }
}
