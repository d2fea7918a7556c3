//! One-sided triangles, and where a ray meets them.

use std::sync::Arc;

use ultraviolet::{DVec2, DVec3, Vec3};

use crate::cutout::{Cover, Cutout};
use crate::tree::{Extent, Ray, Tree};

/// Triangles grow by this share, so that a ray exactly along the seam of two meshes cannot slip between them.
const OVERLAP: f64 = 1e-9;

pub(crate) fn widen(vector: Vec3) -> DVec3 {
    DVec3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Opaque,
    Blended,
    /// One side of the polygon of the owner's portal with this index.
    Portal {
        index: u16,
        is_front: bool,
    },
}

/// What the triangles of one side of a polygon share.
#[derive(Clone)]
pub(crate) struct Face {
    pub(crate) key: u16,
    pub(crate) role: Role,
    pub(crate) cutout: Option<Arc<Cutout>>,
    pub(crate) repeats: bool,
}

impl Face {
    pub(crate) fn whole(key: u16, role: Role) -> Self {
        Self { key, role, cutout: None, repeats: false }
    }
}

pub(crate) struct Triangle {
    /// Not of unit length.
    pub(crate) normal: DVec3,
    corners: [DVec3; 3],
    uvs: [DVec2; 3],
    /// Whether the edge opposite each corner is one of the polygon's.
    is_outer: [bool; 3],
    pub(crate) face: Face,
}

/// Where a ray meets a triangle.
pub(crate) struct Meeting {
    pub(crate) depth: f64,
    pub(crate) cover: Cover,
    /// Whether an edge of the polygon passes within the ray's blur.
    pub(crate) grazes: bool,
    /// Whether any edge of the triangle does, also one inside the polygon.
    pub(crate) skirts: bool,
    pub(crate) plane: ScreenPlane,
}

/// A plane's inverse depth, which is linear across the picture.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ScreenPlane {
    /// At the ray's pixel.
    pub(crate) inverse: f64,
    /// What one pixel to the right and one down add.
    pub(crate) slope: [f64; 2],
    /// Where an edge is within the ray's blur: the depths of the triangle's nearest and farthest corners. Snapping
    /// the corners of a sliver can give the pixel any depth between them.
    pub(crate) sliver: Option<[f64; 2]>,
}

/// Appends the fan of a polygon with these corners and UVs, facing the side from which they run counter-clockwise or,
/// without `is_front`, the other.
pub(crate) fn add_fan(triangles: &mut Vec<Triangle>, corners: &[(DVec3, DVec2)], face: &Face, is_front: bool) {
    for last in 2..corners.len() {
        let mut picks = [(0, true), (last - 1, last == corners.len() - 1), (last, last == 2)];
        if !is_front {
            picks.swap(1, 2);
        }
        let [a, b, c] = picks.map(|pick| corners[pick.0].0);
        let normal = (b - a).cross(c - a);
        if normal.mag_sq().is_normal() {
            let (uvs, is_outer) = (picks.map(|pick| corners[pick.0].1), picks.map(|pick| pick.1));
            triangles.push(Triangle { normal, corners: [a, b, c], uvs, is_outer, face: face.clone() });
        }
    }
}

impl Triangle {
    /// `handedness` is -1 where the mesh is mirrored, which turns its faces round on the screen.
    #[inline]
    pub(crate) fn meet(&self, ray: &Ray, handedness: f64) -> Option<Meeting> {
        let approach = self.normal.dot(ray.direction);
        // A blurred ray also tries back faces, since snapping can turn round one that is all but edge-on.
        if approach * handedness >= 0.0 && ray.blur == 0.0 {
            return None;
        }
        let [a, b, c] = [self.corners[0] - ray.origin, self.corners[1] - ray.origin, self.corners[2] - ray.origin];
        // Two triangles get exactly opposite values for an edge that they share, so the test is watertight.
        let edges = [c.cross(b) * handedness, a.cross(c) * handedness, b.cross(a) * handedness];
        let inside = [edges[0].dot(ray.direction), edges[1].dot(ray.direction), edges[2].dot(ray.direction)];
        let height = self.normal.dot(a);
        let mut depth = height / approach;
        let (mut grazes, mut skirts, mut sliver) = (false, false, None);
        if ray.blur > 0.0 {
            for ((edge, inside), is_outer) in edges.iter().zip(inside).zip(self.is_outer) {
                let blur = ray.blur * edge.dot(ray.steps[0]).hypot(edge.dot(ray.steps[1]));
                if inside < -blur {
                    return None;
                }
                grazes |= inside < if is_outer { blur } else { 0.0 };
                skirts |= inside < blur;
            }
            let axis = ray.steps[0].cross(ray.steps[1]);
            let [a, b, c] = [a, b, c].map(|corner| corner.dot(axis) / ray.direction.dot(axis));
            let [nearest, farthest] = [a.min(b).min(c), a.max(b).max(c)];
            (depth, sliver) = (depth.max(nearest).min(farthest), grazes.then_some([nearest, farthest]));
        } else if inside[0].min(inside[1]).min(inside[2]) < -OVERLAP * approach.abs() {
            return None;
        }
        let slope = [self.normal.dot(ray.steps[0]) / height, self.normal.dot(ray.steps[1]) / height];
        let plane = ScreenPlane { inverse: approach / height, slope, sliver };
        let cover = self.face.cutout.as_ref().map_or(Cover::Certain, |cutout| self.cover(cutout, ray, edges, plane));
        let cover = if grazes { cover.min(Cover::Likely) } else { cover };
        (cover != Cover::No).then_some(Meeting { depth, cover, grazes, skirts, plane })
    }

    fn cover(&self, cutout: &Cutout, ray: &Ray, edges: [DVec3; 3], plane: ScreenPlane) -> Cover {
        let weigh = |direction: DVec3| {
            let [a, b, c] = [edges[0].dot(direction), edges[1].dot(direction), edges[2].dot(direction)];
            (self.uvs[0] * a + self.uvs[1] * b + self.uvs[2] * c, a + b + c)
        };
        let (weighted, total) = weigh(ray.direction);
        let uv = weighted / total;
        // The device takes differences anywhere in a square of four pixels, where the plane may be farther away.
        let nearness = (1.0 - (plane.slope[0].abs() + plane.slope[1].abs()) / plane.inverse.abs()).max(1e-3);
        let step = |step: DVec3| {
            let (more_weighted, more_total) = weigh(step);
            (more_weighted - uv * more_total) / (total * nearness * nearness)
        };
        cutout.cover(uv, [step(ray.steps[0]), step(ray.steps[1])], self.face.repeats)
    }
}

pub(crate) struct Mesh {
    pub(crate) triangles: Vec<Triangle>,
    pub(crate) tree: Tree,
}

impl Mesh {
    pub(crate) fn new(triangles: Vec<Triangle>) -> Self {
        let tree = Tree::new(triangles.iter().map(|triangle| Extent::around(triangle.corners)).zip(0..));
        Self { triangles, tree }
    }
}
