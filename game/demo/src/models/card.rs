//! The farthest level of detail: one card with a picture of the model.

use ultraviolet::{Vec2, Vec3};

use crate::art::material::{Look, Material};
use crate::art::{Picture, bytes_of, shade};
use crate::shape::mesh::{Corner, Face, Mesh};
use crate::shape::{oblong, upright};

const SIDE: usize = 64;

/// The card, facing -y, and the picture for its `material`.
pub(crate) fn card(model: &Mesh, material: Material) -> (Mesh, Picture) {
    let bounds = model.bounds().grown(0.2);
    let half_width = bounds.max.x.max(-bounds.min.x);
    let outline = upright(Vec3::zero(), Vec3::unit_x(), &oblong(2.0 * half_width, bounds.min.z, bounds.max.z));
    let to_texels = |corner: &Corner| {
        let down = (bounds.max.z - corner.point.z) / (bounds.max.z - bounds.min.z);
        Vec2::new(0.5 + 0.5 * corner.point.x / half_width, down) * SIDE as f32
    };
    let mut canvas = Canvas { texels: vec![[0; 4]; SIDE * SIDE], depths: vec![f32::MAX; SIDE * SIDE] };
    for face in &model.faces {
        for pair in face.corners[1..].windows(2) {
            let corners = [face.corners[0], pair[0], pair[1]];
            canvas.draw(corners, corners.each_ref().map(to_texels), face.material);
        }
    }
    // Lit from above whichever way it turns; the picture holds the shading.
    let face = Face::sheet(&outline, material).shaded(|_| Vec3::unit_z());
    (Mesh { faces: vec![face] }, Picture { side: SIDE, texels: canvas.texels })
}

struct Canvas {
    texels: Vec<[u8; 4]>,
    depths: Vec<f32>,
}

impl Canvas {
    fn draw(&mut self, corners: [Corner; 3], spots: [Vec2; 3], material: Material) {
        let Look::Image(_, _, pattern) = material.look() else { return };
        let area = (spots[1] - spots[0]).wedge(spots[2] - spots[0]).xy;
        for index in 0..SIDE * SIDE {
            let spot = Vec2::new((index % SIDE) as f32 + 0.5, (index / SIDE) as f32 + 0.5);
            let weights = [0, 1, 2].map(|at| (spots[(at + 1) % 3] - spot).wedge(spots[(at + 2) % 3] - spot).xy / area);
            if !weights.iter().all(|weight| (0.0..=1.0).contains(weight)) {
                continue;
            }
            let blend = |value: fn(&Corner) -> f32| (0..3).map(|at| weights[at] * value(&corners[at])).sum::<f32>();
            let (u, v, depth) = (blend(|at| at.uv.x), blend(|at| at.uv.y), blend(|at| at.point.y));
            let colour = pattern(u.rem_euclid(1.0), v.rem_euclid(1.0));
            if colour.w > 0.5 && depth < self.depths[index] {
                self.depths[index] = depth;
                self.texels[index] = bytes_of(shade(colour, 0.66 + 0.34 * blend(|at| at.normal.z)));
            }
        }
    }
}
