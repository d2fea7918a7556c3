//! Planes and convex polygons.

use storm_dat::VertexArray;
use ultraviolet::Vec3;

use crate::{Pose, by_key};

/// The points with `normal · p + d = 0`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Plane {
    /// Of unit length, towards the front.
    pub normal: Vec3,
    /// The signed distance of the origin.
    pub d: f32,
}

impl Plane {
    /// The plane through `point`.
    pub fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, d: -normal.dot(point) }
    }

    /// Positive in front.
    #[inline]
    pub fn distance(&self, point: Vec3) -> f32 {
        self.normal.dot(point) + self.d
    }

    /// The plane moved by `pose`.
    pub fn placed(&self, pose: &Pose) -> Self {
        let normal = pose.rotation * self.normal;
        Self { normal, d: self.d - normal.dot(pose.origin) }
    }
}

impl From<storm_dat::Plane> for Plane {
    fn from(plane: storm_dat::Plane) -> Self {
        Self { normal: plane.normal, d: plane.d }
    }
}

/// A flat convex polygon with an area, counter-clockwise from the front.
#[derive(Clone, Debug, PartialEq)]
pub struct Polygon {
    /// At least three.
    pub corners: Vec<Vec3>,
    /// Of unit length, towards the front.
    pub normal: Vec3,
}

impl Polygon {
    /// `None` if the corners enclose no area or are not finite.
    pub fn new(corners: Vec<Vec3>) -> Option<Self> {
        let (&first, rest) = corners.split_first()?;
        let area: Vec3 = rest.windows(2).map(|pair| (pair[0] - first).cross(pair[1] - first)).sum();
        area.mag_sq().is_normal().then(|| Self { normal: area.normalized(), corners })
    }

    /// The same polygon facing the other way, with the same fan of triangles.
    pub fn reversed(mut self) -> Self {
        self.corners[1..].reverse();
        Self { corners: self.corners, normal: -self.normal }
    }

    /// The distance from the polygon's plane, positive in front.
    #[inline]
    pub fn distance(&self, point: Vec3) -> f32 {
        // Measured from a corner: a plane's `d` loses tenths of a millimetre at the far end of a dungeon.
        self.normal.dot(point - self.corners[0])
    }

    /// Whether `point` is straight in front of or behind the polygon, or at most `margin` outside each edge.
    pub fn covers(&self, point: Vec3, margin: f32) -> bool {
        self.corners.iter().zip(self.corners.iter().cycle().skip(1)).all(|(&from, &to)| {
            let inward = self.normal.cross(to - from);
            inward.dot(point - from) >= -margin * inward.mag()
        })
    }
}

/// The positions of a stored polygon's corners, or `None` if it names a vertex that is not there.
pub fn corners_of(polygon: &storm_dat::Polygon, vertices: &VertexArray) -> Option<Vec<Vec3>> {
    polygon.vertex_ids.iter().map(|&key| Some(by_key(&vertices.vertices, key as u16)?.origin)).collect()
}

/// Writes to `kept` the part of the convex polygon `corners` where `distance` is not negative.
pub fn clip_to_front(corners: &[Vec3], distance: impl Fn(Vec3) -> f32, kept: &mut Vec<Vec3>) {
    kept.clear();
    let Some(&last) = corners.last() else { return };
    let (mut from, mut from_distance) = (last, distance(last));
    for &to in corners {
        let to_distance = distance(to);
        // Always measured from the corner that stays, so that a far corner's rounding does not move the cut.
        if from_distance >= 0.0 && to_distance < 0.0 {
            kept.push(from + (to - from) * (from_distance / (from_distance - to_distance)));
        } else if from_distance < 0.0 && to_distance >= 0.0 {
            kept.push(to + (from - to) * (to_distance / (to_distance - from_distance)));
        }
        if to_distance >= 0.0 {
            kept.push(to);
        }
        (from, from_distance) = (to, to_distance);
    }
}
