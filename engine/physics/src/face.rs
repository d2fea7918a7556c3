//! What a sphere asks of one collision polygon.

use storm_dat::Sphere;
use storm_geometry::{EPSILON, Plane, Polygon};
use ultraviolet::Vec3;

#[derive(Debug)]
pub(crate) struct Face {
    pub(crate) plane: Plane,
    pub(crate) corners: Box<[Vec3]>,
}

impl Face {
    pub(crate) fn new(Polygon { corners, normal }: Polygon) -> Self {
        // Through the mean of the corners, as in the original: stored polygons are not always flat.
        let d = -corners.iter().map(|&corner| normal.dot(corner)).sum::<f32>() / corners.len() as f32;
        Self { plane: Plane { normal, d }, corners: corners.into() }
    }

    /// Whether the sphere reaches more than [`EPSILON`] into the face, an edge or a corner, from either side.
    pub(crate) fn touches(&self, sphere: Sphere) -> bool {
        let (height, reach) = (self.plane.distance(sphere.origin), sphere.radius - EPSILON);
        height.abs() <= reach
            && self.gap_squared(sphere.origin - self.plane.normal * height) <= reach * reach - height * height
    }

    /// Whether the sphere's centre is over the face, or within half a radius of being so.
    pub(crate) fn supports(&self, sphere: Sphere, up: Vec3) -> bool {
        self.overhang(sphere.origin, up) <= sphere.radius / 2.0
    }

    /// How far `point`, seen from above, lies beyond the face's edge.
    pub(crate) fn overhang(&self, point: Vec3, up: Vec3) -> f32 {
        self.under(point, up).map_or(f32::MAX, |point| self.gap_squared(point).sqrt())
    }

    /// The inward normal of the first edge that `point`, seen from above, lies beyond.
    pub(crate) fn crossed_edge(&self, point: Vec3, up: Vec3) -> Option<Vec3> {
        let (_, along) = self.edges_passed(self.under(point, up)?).next()?;
        Some(self.plane.normal.cross(along).normalized())
    }

    fn under(&self, point: Vec3, up: Vec3) -> Option<Vec3> {
        let tilt = self.plane.normal.dot(up);
        (tilt >= EPSILON).then(|| point - up * (self.plane.distance(point) / tilt))
    }

    /// For each edge that a point of the plane lies outside: the way from its start to the point, and to its end.
    fn edges_passed(&self, point: Vec3) -> impl Iterator<Item = (Vec3, Vec3)> {
        let mut from = self.corners[self.corners.len() - 1];
        self.corners.iter().filter_map(move |&to| {
            let (away, along) = (point - from, to - from);
            from = to;
            (self.plane.normal.cross(along).dot(away) < 0.0).then_some((away, along))
        })
    }

    /// From a point of the plane to the face.
    fn gap_squared(&self, point: Vec3) -> f32 {
        let to_edge =
            |(away, along): (Vec3, Vec3)| (away - along * (away.dot(along) / along.mag_sq()).clamp(0.0, 1.0)).mag_sq();
        self.edges_passed(point).map(to_edge).reduce(f32::min).unwrap_or(0.0)
    }
}
