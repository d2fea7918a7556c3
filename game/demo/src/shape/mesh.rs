//! Textured faces, and the solids that models and buildings are made from.

use std::f32::consts::TAU;

use storm_geometry::{Bounds, Pose, clip_to_front};
use ultraviolet::{Vec2, Vec3};

use super::{TOLERANCE, at, edges, facing, moved, normal_of, rectangle, reversed};
use crate::art::material::Material;
use crate::noise::Dice;

#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub(crate) point: Vec3,
    pub(crate) normal: Vec3,
    pub(crate) uv: Vec2,
}

/// A flat polygon, counter-clockwise from the front. Only faces on their way to be sealed may be concave.
#[derive(Clone)]
pub(crate) struct Face {
    pub(crate) corners: Vec<Corner>,
    pub(crate) material: Material,
    pub(crate) two_sided: bool,
}

/// Directions in a face: to the right and upward as seen from its front, or east and north if it is level.
pub(super) fn axes(normal: Vec3) -> (Vec3, Vec3) {
    let right = if normal.z.abs() > 0.999 { Vec3::unit_x() } else { Vec3::unit_z().cross(normal).normalized() };
    (right, normal.cross(right))
}

impl Face {
    /// With its texture upright and true to scale. Storeys and neighbouring floors line up, because the texture
    /// starts from the model's origin.
    pub(crate) fn flat(outline: &[Vec3], material: Material) -> Self {
        let normal = normal_of(outline);
        let (right, up) = axes(normal);
        let [width, height] = material.metres;
        let corner =
            |&point: &Vec3| Corner { point, normal, uv: Vec2::new(point.dot(right) / width, -point.dot(up) / height) };
        Self { corners: outline.iter().map(corner).collect(), material, two_sided: false }
    }

    /// With its texture stretched to cover it once.
    pub(crate) fn fitted(outline: &[Vec3], material: Material) -> Self {
        let mut face = Self::flat(outline, material);
        let span = Bounds::around(face.corners.iter().map(|corner| corner.uv.xyz()));
        for corner in &mut face.corners {
            corner.uv = (corner.uv - span.min.xy()) / (span.max - span.min).xy();
        }
        face
    }

    /// A fitted face that is seen from both sides.
    pub(crate) fn sheet(outline: &[Vec3], material: Material) -> Self {
        Self { two_sided: true, ..Self::fitted(outline, material) }
    }

    /// A square sheet, `reach` from its middle to each side.
    pub(crate) fn card(middle: Vec3, normal: Vec3, reach: f32, material: Material) -> Self {
        let (right, up) = axes(normal);
        Self::sheet(&[-right - up, right - up, right + up, up - right].map(|way| middle + way * reach), material)
    }

    pub(crate) fn outline(&self) -> Vec<Vec3> {
        self.corners.iter().map(|corner| corner.point).collect()
    }

    pub(crate) fn normal(&self) -> Vec3 {
        normal_of(&self.outline())
    }

    /// Lit as if its normal at each corner were `normal_at` that point.
    pub(crate) fn shaded(mut self, normal_at: impl Fn(Vec3) -> Vec3) -> Self {
        self.corners.iter_mut().for_each(|corner| corner.normal = normal_at(corner.point).normalized());
        self
    }

    /// The part of a convex face between two heights, if it has any, in another material.
    pub(crate) fn between_heights(&self, low: f32, high: f32, material: Material) -> Option<Self> {
        let (mut above, mut part) = (Vec::new(), Vec::new());
        clip_to_front(&self.outline(), |point| point.z - low, &mut above);
        clip_to_front(&above, |point| high - point.z, &mut part);
        let part: Vec<_> = edges(&part).filter(|(a, b)| (*a - *b).mag() > TOLERANCE).map(|(a, _)| a).collect();
        (part.len() > 2).then(|| Self::flat(&part, material))
    }
}

/// The outlines of the solid that `profile` sweeps along `sweep`, facing out: the two ends, then the sides.
pub(crate) fn prism(profile: &[Vec3], sweep: Vec3) -> Vec<Vec<Vec3>> {
    let ring = facing(profile, sweep);
    let sides = edges(&ring).map(|(from, to)| vec![from, to, to + sweep, from + sweep]);
    [reversed(&ring), moved(&ring, sweep)].into_iter().chain(sides).collect()
}

pub(crate) fn cuboid(min: Vec3, max: Vec3) -> Vec<Vec<Vec3>> {
    let (min, max) = (min.min_by_component(max), min.max_by_component(max));
    prism(&rectangle([min.x, min.y], [max.x, max.y], min.z), at(0.0, 0.0, max.z - min.z))
}

#[derive(Clone, Default)]
pub(crate) struct Mesh {
    pub(crate) faces: Vec<Face>,
}

impl Mesh {
    pub(crate) fn face(&mut self, face: Face) -> &mut Self {
        self.faces.push(face);
        self
    }

    pub(crate) fn outlines(&mut self, outlines: &[Vec<Vec3>], material: Material) -> &mut Self {
        self.faces.extend(outlines.iter().map(|outline| Face::flat(outline, material)));
        self
    }

    /// A box between two opposite corners.
    pub(crate) fn block(&mut self, from: [f32; 3], to: [f32; 3], material: Material) -> &mut Self {
        self.outlines(&cuboid(from.into(), to.into()), material)
    }

    /// A box centred on the z axis.
    pub(crate) fn slab(&mut self, [x, y]: [f32; 2], bottom: f32, top: f32, material: Material) -> &mut Self {
        self.block([-x / 2.0, -y / 2.0, bottom], [x / 2.0, y / 2.0, top], material)
    }

    /// A bar of square section.
    pub(crate) fn beam(&mut self, from: [f32; 3], to: [f32; 3], width: f32, material: Material) -> &mut Self {
        let (from, sweep) = (Vec3::from(from), Vec3::from(to) - Vec3::from(from));
        let end = Face::card(from, sweep.normalized(), width / 2.0, material);
        self.outlines(&prism(&end.outline(), sweep), material)
    }

    /// A round surface about an upright axis, from (radius, height) pairs, bottom first. A radius of 0 closes it.
    /// With more than four sides it is shaded smooth.
    pub(crate) fn lathe(&mut self, foot: Vec3, profile: &[[f32; 2]], sides: usize, material: Material) -> &mut Self {
        let widest = profile.iter().fold(0.0, |widest: f32, ring| widest.max(ring[0]));
        let repeats = (TAU * widest / material.metres[0]).round().max(1.0);
        for (pair, side) in profile.windows(2).flat_map(|pair| (0..sides).map(move |side| (pair, side))) {
            let (rise, flare) = (pair[1][1] - pair[0][1], pair[0][0] - pair[1][0]);
            let corner = |([radius, z], step): ([f32; 2], usize)| {
                let (sin, cos) = (TAU * (((side + step) % sides) as f32 + 0.5) / sides as f32).sin_cos();
                let round = side as f32 + if radius == 0.0 { 0.5 } else { step as f32 };
                Corner {
                    point: foot + at(radius * cos, radius * sin, z),
                    normal: at(rise * cos, rise * sin, flare).normalized(),
                    uv: Vec2::new(repeats * round / sides as f32, -z / material.metres[1]),
                }
            };
            let ring = [(pair[0], 0), (pair[0], 1), (pair[1], 1), (pair[1], 0)];
            let corners = ring.into_iter().filter(|&([radius, _], step)| radius > 0.0 || step == 0).map(corner);
            let face = Face { corners: corners.collect(), material, two_sided: false };
            self.face(if sides <= 4 || rise == 0.0 { Face::flat(&face.outline(), material) } else { face });
        }
        self
    }

    /// A lumpy ball of two rings of `sides` corners between two poles.
    pub(crate) fn lump(&mut self, middle: Vec3, radii: Vec3, sides: usize, material: Material, dice: &mut Dice) {
        let turn = dice.between(0.0, TAU);
        let mut point = |steps: f32, z: f32| {
            let ((sin, cos), out) = ((turn + TAU * steps / sides as f32).sin_cos(), (1.0 - z * z).sqrt());
            middle + at(out * cos, out * sin, z) * radii * dice.between(0.88, 1.12)
        };
        let (top, bottom) = (point(0.0, 1.0), point(0.0, -1.0));
        let rings: Vec<_> =
            (0..sides).map(|side| [point(side as f32, -0.45), point(side as f32 + 0.5, 0.45)]).collect();
        for ([low, high], [next_low, next_high]) in edges(&rings) {
            let triangles =
                [[bottom, next_low, low], [low, next_low, high], [high, next_low, next_high], [high, next_high, top]];
            self.outlines(&triangles.map(Vec::from), material);
        }
    }

    /// Adds a copy of `other`, placed by `pose`.
    pub(crate) fn add(&mut self, other: &Self, pose: Pose) -> &mut Self {
        for mut face in other.faces.iter().cloned() {
            for corner in &mut face.corners {
                (corner.point, corner.normal) = (pose.apply(corner.point), pose.rotation * corner.normal);
            }
            self.face(face);
        }
        self
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::around(self.faces.iter().flat_map(|face| &face.corners).map(|corner| corner.point))
    }
}
