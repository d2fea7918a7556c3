//! A spider whose legs bend to reach its feet.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use storm_geometry::Pose;
use ultraviolet::Vec3;

use super::rig::{Act, add_motions, add_parts, egg, joined, painted, plain, setup, spanning};
use crate::art::material::{Finish, Material};
use crate::art::{Colour, mix, rgb, shade};
use crate::life::{Body, turned};
use crate::noise::{ramp, tiled};
use crate::records::Records;
use crate::shape::at;
use crate::shape::loft::loft;
use crate::shape::mesh::Mesh;

const THIGH: f32 = 0.62;
const SHIN: f32 = 0.86;
/// How far round from straight ahead each pair of legs stands.
const BEARINGS: [f32; 4] = [0.5, 1.15, 1.9, 2.55];

fn fur(u: f32, v: f32) -> Colour {
    shade(rgb(0x6C4C38), 1.0 + 0.5 * tiled(u, v, [32, 4], 2, 230))
}

/// Chevrons along its back, which is at `u` = 0.5.
fn markings(u: f32, v: f32) -> Colour {
    let across = (u - 0.5).abs();
    let chevron = ramp(0.2, 0.12, ((v * 5.0 + 5.0 * across).fract() - 0.5).abs()) * ramp(0.24, 0.16, across);
    mix(fur(u, v), rgb(0xF0A038), chevron)
}

fn banded(u: f32, v: f32) -> Colour {
    mix(fur(u, v), rgb(0xD89048), ramp(0.14, 0.08, ((v * 3.0).fract() - 0.5).abs()))
}

fn limb(length: f32, [root, tip]: [f32; 2], material: Material) -> Mesh {
    let rings = [[0.04, 0.0], [0.0, root], [-0.4 * length, 1.1 * root], [0.02 - length, tip], [-0.03 - length, 0.0]];
    Mesh { faces: loft(&rings.map(|[z, radius]| [z, radius, radius, 0.0]), 5, material) }
}

/// The head, the abdomen, and each leg's thigh and shin.
fn poses(act: Act, phase: f32) -> Vec<Pose> {
    let during = |it: Act, share: f32| if act == it { share } else { 0.0 };
    let rearing = during(Act::Strike, ramp(0.0, 0.3, phase) * ramp(0.52, 0.4, phase));
    let lunge = during(Act::Strike, ramp(0.38, 0.5, phase) * ramp(1.0, 0.6, phase))
        - during(Act::Flinch, 0.5 * (PI * phase).sin());
    let (over, curled) = (during(Act::Die, ramp(0.05, 0.6, phase)), during(Act::Die, ramp(0.2, 0.95, phase)));
    let height = 0.45 + 0.015 * (TAU * phase).sin() + 0.18 * rearing + 0.4 * (PI * over).sin() - 0.18 * over;
    let body = turned(at(0.0, 0.45 * lunge - 0.12 * rearing, height), Vec3::unit_x(), 0.6 * rearing).compose(&turned(
        Vec3::zero(),
        Vec3::unit_y(),
        PI * over,
    ));
    let tail = turned(at(0.0, -0.2, 0.03), Vec3::unit_x(), 0.25 * over - 0.25 - 0.05 * (TAU * phase).cos());
    let mut poses = vec![body, body.compose(&tail)];
    for (pair, side) in (0..BEARINGS.len()).flat_map(|pair| [(pair, -1.0), (pair, 1.0_f32)]) {
        let out = at(side * BEARINGS[pair].sin(), BEARINGS[pair].cos(), 0.0);
        let mut foot = out * 1.08;
        if let Act::Travel(stride) = act {
            let step = (phase + 0.5 * pair as f32 + 0.25 * (side + 1.0)).fract();
            foot += at(0.0, stride * ((step - 0.5).abs() - 0.25), 0.16 * (-(TAU * step).sin()).max(0.0));
        }
        if pair == 0 {
            foot += at(0.0, 0.4 * lunge, 1.1 * rearing + 0.4 * lunge.max(0.0));
        }
        let (hip, tucked) = (body.apply(out * 0.17), body.apply(out * (0.9 - 0.62 * curled) + at(0.0, 0.0, -0.5)));
        let reach = foot + (tucked - foot) * over - hip;
        let (way, span) = (reach.normalized(), reach.mag().clamp(0.3, THIGH + SHIN - 0.01));
        let along = (THIGH * THIGH - SHIN * SHIN + span * span) / (2.0 * span);
        let up = body.rotation * (Vec3::unit_z() + out * 0.4);
        let knee = hip + way * along + (up - way * up.dot(way)).normalized() * (THIGH * THIGH - along * along).sqrt();
        poses.extend([spanning(hip, knee), spanning(knee, hip + way * span)]);
    }
    poses
}

pub(super) fn add(body: Body, number: u16, records: &mut Records) {
    let mut skin = |index, pattern| painted(records, number + index, Finish::Opaque, pattern);
    let (fur, markings, banded) = (skin(0, fur), skin(1, markings), skin(2, banded));
    let (eye, ivory) =
        (plain(records, number + 3, Finish::Glowing, 0xFF3820), plain(records, number + 4, Finish::Opaque, 0xE8DCC0));
    let mut head =
        joined([egg(Vec3::zero(), [0.22, 0.28, 0.15], 8, fur), egg(at(0.0, 0.26, 0.04), [0.15, 0.15, 0.12], 8, fur)]);
    for side in [-1.0, 1.0] {
        for (x, y, z, size) in [(0.045, 0.39, 0.08, 0.032), (0.105, 0.35, 0.11, 0.022), (0.04, 0.35, 0.135, 0.018)] {
            head.faces.extend(egg(at(side * x, y, z), [size; 3], 5, eye).faces);
        }
        head.add(&limb(0.2, [0.035, 0.008], ivory), spanning(at(side * 0.07, 0.38, 0.0), at(side * 0.03, 0.5, -0.2)));
    }
    let mut abdomen = Mesh::default();
    // Laid on its side, so that the image's middle runs along its back.
    abdomen.add(
        &egg(at(0.0, 0.0, 0.38), [0.33, 0.28, 0.45], 10, markings),
        turned(Vec3::zero(), Vec3::unit_x(), FRAC_PI_2),
    );
    let meshes = [head, abdomen, limb(THIGH, [0.048, 0.04], banded), limb(SHIN, [0.038, 0.01], banded)];
    let [head, abdomen, thigh, shin] = add_parts(records, number, meshes);
    let parts = [vec![head, abdomen], [thigh, shin].repeat(2 * BEARINGS.len())].concat();
    records.add(&setup(body, parts, &poses(Act::Rest, 0.0), 0.6, 1.2));
    add_motions(body, poses, records);
}
