//! A heap of boulders with crystals in it, on the human's joints.

use ultraviolet::Vec3;

use super::rig::{add_manlike, egg, joined, painted, plain, spanning};
use crate::art::material::Finish;
use crate::art::{Colour, mix, rgb, shade};
use crate::life::Body;
use crate::noise::{Dice, ramp, tiled};
use crate::records::Records;
use crate::shape::at;
use crate::shape::mesh::Mesh;

fn granite(u: f32, v: f32) -> Colour {
    let stone = mix(rgb(0x9498A0), rgb(0x5C7C48), ramp(0.1, 0.35, tiled(u, v, [2, 2], 3, 235)));
    shade(
        stone,
        (1.0 + 0.3 * tiled(u, v, [16, 16], 2, 236))
            * (0.55 + 0.45 * ramp(0.0, 0.04, tiled(u, v, [4, 4], 2, 237).abs())),
    )
}

pub(super) fn add(body: Body, number: u16, records: &mut Records) {
    let (granite, glow) =
        (painted(records, number, Finish::Opaque, granite), plain(records, number + 1, Finish::Glowing, 0x58E0FF));
    let mut dice = Dice::new(238);
    // Each is its middle and its radii.
    let mut boulders = |lumps: &[[f32; 6]]| {
        let mut mesh = Mesh::default();
        lumps.iter().for_each(|&[x, y, z, radii @ ..]| mesh.lump(at(x, y, z), radii.into(), 6, granite, &mut dice));
        mesh
    };
    let crystal = |root: [f32; 3], tip: [f32; 3]| {
        let (length, mut spike, mut mesh) = ((Vec3::from(tip) - root.into()).mag(), Mesh::default(), Mesh::default());
        spike.lathe(Vec3::zero(), &[[0.0, -length], [0.05, -0.7 * length], [0.0, 0.05]], 4, glow);
        mesh.add(&spike, spanning(root.into(), tip.into()));
        mesh
    };
    let chest = [
        boulders(&[
            [0.0, 0.0, 0.3, 0.33, 0.25, 0.27],
            [0.0, 0.0, 0.06, 0.2, 0.17, 0.17],
            [0.0, -0.14, 0.43, 0.25, 0.18, 0.19],
        ]),
        crystal([0.1, -0.18, 0.45], [0.26, -0.34, 0.82]),
        crystal([-0.1, -0.18, 0.45], [-0.3, -0.3, 0.76]),
        crystal([0.0, -0.2, 0.35], [-0.02, -0.52, 0.58]),
        egg(at(0.0, 0.2, 0.3), [0.07, 0.06, 0.09], 4, glow),
    ];
    let eyes = [-0.052, 0.052].map(|x| egg(at(x, 0.185, 0.11), [0.032, 0.03, 0.018], 5, glow));
    let skull = boulders(&[[0.0, 0.07, 0.1, 0.13, 0.135, 0.14], [0.0, 0.12, 0.17, 0.14, 0.11, 0.05]]);
    let meshes = [
        boulders(&[[0.0, 0.0, 0.02, 0.24, 0.18, 0.17]]),
        boulders(&[[0.0, 0.0, -0.22, 0.14, 0.15, 0.28]]),
        boulders(&[[0.0, 0.0, -0.23, 0.15, 0.16, 0.26]]),
        boulders(&[[0.0, 0.07, 0.0, 0.15, 0.22, 0.09]]),
        joined(chest),
        boulders(&[[0.0, 0.0, 0.02, 0.21, 0.19, 0.17], [0.0, 0.0, -0.18, 0.11, 0.12, 0.17]]),
        boulders(&[[0.0, 0.0, -0.14, 0.135, 0.14, 0.2]]),
        boulders(&[[0.0, 0.0, -0.12, 0.16, 0.17, 0.17]]),
        joined(eyes.into_iter().chain([skull])),
    ];
    add_manlike(body, number, meshes, records);
}
