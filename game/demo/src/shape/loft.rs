//! Smooth skins over stacks of ellipses.

use std::f32::consts::TAU;

use ultraviolet::{Vec2, Vec3};

use super::at;
use super::mesh::{Corner, Face};
use crate::art::material::Material;

/// A level ellipse: its height, its half-width and half-depth, and how far forward its middle is.
type Ring = [f32; 4];

/// Skins `rings`, top first, with the image wrapped round once. Rings of no size close the ends.
pub(crate) fn loft(rings: &[Ring], sides: usize, material: Material) -> Vec<Face> {
    let point = |ring: usize, side: usize| {
        let ([z, width, depth, forward], (sin, cos)) =
            (rings[ring], (TAU * (side % sides) as f32 / sides as f32).sin_cos());
        at(width * sin, forward - depth * cos, z)
    };
    let (top, bottom, last) = (rings[0][0], rings[rings.len() - 1][0], rings.len() - 1);
    let corner = |(ring, side): (usize, usize)| {
        let up = point(ring.saturating_sub(1), side) - point((ring + 1).min(last), side);
        let round = point(ring, side + 1) - point(ring, side + sides - 1);
        let pole = Vec3::unit_z() * if ring == 0 { 1.0 } else { -1.0 };
        Corner {
            point: point(ring, side),
            normal: if rings[ring][1] == 0.0 { pole } else { round.cross(up).normalized() },
            // Short of the image's edges, where filtering might blend its top with its bottom.
            uv: Vec2::new(side as f32 / sides as f32, ((top - rings[ring][0]) / (top - bottom)).clamp(0.02, 0.98)),
        }
    };
    let mut faces = Vec::new();
    for (ring, side) in (0..last).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
        let upper = [(ring, side), (ring + 1, side), (ring, side + 1)];
        let lower = [(ring + 1, side + 1), (ring, side + 1), (ring + 1, side)];
        for triangle in [upper, lower].into_iter().filter(|triangle| rings[triangle[0].0][1] > 0.0) {
            faces.push(Face { corners: triangle.map(corner).into(), material, two_sided: false });
        }
    }
    faces
}
