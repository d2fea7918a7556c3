//! Entities as columns, so that culling reads only what it needs, many at a time.

use std::sync::Arc;

use storm_assets::{Shape, Transform};
use storm_geometry::ObjectId;
use storm_vectors::Spheres;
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
