//! A skeleton, on the human's joints.

use std::f32::consts::TAU;

use ultraviolet::Vec3;

use super::rig::{add_manlike, egg, joined, painted, plain, spanning};
use crate::art::material::{Finish, Material};
use crate::art::{mix, rgb};
use crate::life::Body;
use crate::noise::tiled;
use crate::records::Records;
use crate::shape::at;
use crate::shape::loft::loft;
use crate::shape::mesh::Mesh;

/// A shaft with a knob at each end.
fn long_bone(from: Vec3, to: Vec3, width: f32, material: Material) -> Mesh {
    let (length, knob, mut mesh) = ((to - from).mag(), 1.8 * width, Mesh::default());
    let rings = [
        [width, 0.0],
        [0.0, knob],
        [-0.22 * length, width],
        [-0.78 * length, width],
        [width - length, knob],
        [-length - 0.005, 0.0],
    ];
    mesh.add(
        &Mesh { faces: loft(&rings.map(|[z, radius]| [z, radius, radius, 0.0]), 5, material) },
        spanning(from, to),
    );
    mesh
}

/// A thin hoop round the chest, which sags towards the breastbone.
fn rib(z: f32, width: f32, material: Material) -> Mesh {
    let point = |step: u8| {
        let (sin, cos) = (TAU * f32::from(step) / 8.0).sin_cos();
        at(width * sin, 0.02 - 0.72 * width * cos, z + 0.025 * cos)
    };
    let mut mesh = Mesh::default();
    (0..8).for_each(|step| {
        _ = mesh.beam(point(step).into(), point(step + 1).into(), 0.021 + 0.002 * f32::from(step % 2), material)
    });
    mesh
}

pub(super) fn add(body: Body, number: u16, records: &mut Records) {
    let bone = painted(records, number, Finish::Opaque, |u, v| {
        mix(rgb(0xECE4CC), rgb(0xA08C64), 0.25 + 0.7 * tiled(u, v, [4, 4], 3, 233))
    });
    let (hollow, eye) =
        (plain(records, number + 1, Finish::Opaque, 0x140C08), plain(records, number + 2, Finish::Glowing, 0x70FF90));
    let rag = painted(records, number + 3, Finish::Opaque, |u, v| {
        mix(rgb(0x702828), rgb(0x302018), 0.4 + tiled(u, v, [16, 2], 2, 234))
    });
    let shaft = |from: [f32; 3], to: [f32; 3], width| long_bone(from.into(), to.into(), width, bone);
    let pair = |length: f32, width: f32| {
        joined([-1.0, 1.0].map(|side| shaft([0.0, side * width, 0.0], [0.002, side * 1.2 * width, -length], width)))
    };
    let digits =
        |tip: fn(f32) -> [f32; 3]| joined([-1.0, 0.0, 1.0].map(|it| shaft([0.004 * it, 0.002, -0.01], tip(it), 0.011)));

    let cloth = [[0.07, 0.0, 0.0, 0.0], [0.05, 0.15, 0.1, 0.0], [-0.2, 0.19, 0.14, 0.0], [-0.1, 0.0, 0.0, 0.0]];
    let hips = joined([Mesh { faces: loft(&cloth, 7, rag) }, shaft([0.002, -0.05, 0.2], [0.0, -0.04, 0.0], 0.022)]);
    let ribs =
        [(0.38, 0.12), (0.32, 0.155), (0.26, 0.165), (0.2, 0.155), (0.14, 0.135)].map(|(z, width)| rib(z, width, bone));
    let frame = [
        shaft([0.002, -0.06, 0.52], [0.0, -0.07, 0.03], 0.022),
        shaft([0.0, 0.11, 0.38], [0.0, 0.135, 0.17], 0.014),
        shaft([-0.215, -0.005, 0.41], [0.215, -0.005, 0.412], 0.02),
    ];
    let mut head = joined([
        egg(at(0.0, 0.0, 0.175), [0.092, 0.112, 0.1], 8, bone),
        egg(at(0.0, 0.045, 0.095), [0.066, 0.066, 0.05], 7, bone),
        egg(at(0.0, 0.05, 0.058), [0.05, 0.056, 0.02], 6, hollow),
        egg(at(0.0, 0.045, 0.028), [0.058, 0.066, 0.024], 7, bone),
        egg(at(0.0, 0.102, 0.115), [0.013, 0.012, 0.02], 4, hollow),
    ]);
    for x in [-0.039, 0.039] {
        head = joined([
            head,
            egg(at(x, 0.085, 0.16), [0.03, 0.022, 0.03], 6, hollow),
            egg(at(x, 0.103, 0.16), [0.012; 3], 5, eye),
        ]);
    }
    let meshes = [
        hips,
        shaft([0.0; 3], [0.002, 0.0, -0.44], 0.025),
        pair(0.44, 0.016),
        digits(|toe| [0.035 * toe, 0.2, -0.062]),
        joined(ribs.into_iter().chain(frame)),
        shaft([0.0; 3], [0.002, 0.0, -0.29], 0.02),
        pair(0.255, 0.012),
        digits(|finger| [0.01, 0.035 * finger, -0.14]),
        head,
    ];
    add_manlike(body, number, meshes, records);
}
