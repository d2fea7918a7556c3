//! A burning heart in a cage of circling shards.

use std::f32::consts::{PI, TAU};

use storm_geometry::Pose;
use ultraviolet::Vec3;

use super::rig::{Act, add_motions, add_parts, egg, joined, painted, plain, setup};
use crate::art::material::Finish;
use crate::art::{Colour, mix, rgb};
use crate::life::{Body, turned};
use crate::noise::{ramp, tiled};
use crate::records::Records;
use crate::shape::at;
use crate::shape::loft::loft;
use crate::shape::mesh::Mesh;

const SHARDS: u8 = 10;

fn blaze(u: f32, v: f32) -> Colour {
    mix(rgb(0xF04808), rgb(0xFFE878), 0.1 + 0.8 * v + 0.9 * tiled(u, v, [8, 2], 3, 231))
}

fn cinder(u: f32, v: f32) -> Colour {
    mix(rgb(0x381820), rgb(0xFF7018), ramp(0.09, 0.0, tiled(u, v, [8, 4], 2, 232).abs()))
}

/// The heart, and then two rings of shards that turn against each other.
fn poses(act: Act, phase: f32) -> Vec<Pose> {
    let during = |it: Act, share: f32| if act == it { share } else { 0.0 };
    let flare = during(Act::Strike, ramp(0.0, 0.4, phase) * ramp(0.6, 0.45, phase))
        + during(Act::Flinch, 0.5 * (PI * phase).sin());
    let fallen = during(Act::Die, ramp(0.2, 0.9, phase).powi(2));
    let bob = during(Act::Rest, 0.08 * (TAU * phase).sin());
    let lean = if matches!(act, Act::Travel(1.0..)) { -0.3 } else { 0.3 * flare };
    let heart = turned(at(0.0, 0.0, 1.3 + bob - 1.25 * fallen), Vec3::unit_x(), lean + 1.4 * fallen);
    let shard = |index: u8| {
        let tier = if index.is_multiple_of(2) { 1.0 } else { -1.0 };
        // Five shards to a ring, so a fifth of a turn makes a cycle.
        let turns = f32::from(index) / f32::from(SHARDS) + tier * phase * if act == Act::Rest { 0.6 } else { 0.2 };
        let radius = 0.42 + 0.4 * flare + fallen * (0.1 + 0.06 * f32::from(index * 7 % SHARDS));
        let height = (1.3 - bob + 0.2 * tier) * (1.0 - fallen) + 0.06 * fallen;
        let tilt = turned(at(0.0, radius, 0.0), Vec3::unit_x(), tier * (0.5 - flare + 1.0 * fallen));
        turned(at(0.0, 0.0, height), Vec3::unit_z(), TAU * turns).compose(&tilt)
    };
    [heart].into_iter().chain((0..SHARDS).map(shard)).collect()
}

pub(super) fn add(body: Body, number: u16, records: &mut Records) {
    let (blaze, cinder) =
        (painted(records, number, Finish::Glowing, blaze), painted(records, number + 1, Finish::Glowing, cinder));
    let dark = plain(records, number + 2, Finish::Opaque, 0x200808);
    let flame = [
        [0.62, 0.0, 0.0, -0.16],
        [0.36, 0.09, 0.09, -0.05],
        [0.14, 0.22, 0.22, 0.0],
        [-0.06, 0.25, 0.25, 0.0],
        [-0.22, 0.16, 0.16, 0.0],
        [-0.3, 0.0, 0.0, 0.0],
    ];
    let eyes = [-0.09, 0.09].map(|x| egg(at(x, 0.205, 0.04), [0.05, 0.03, 0.065], 6, dark));
    let heart = joined(eyes.into_iter().chain([Mesh { faces: loft(&flame, 10, blaze) }]));
    let mut shard = Mesh::default();
    shard.lathe(Vec3::zero(), &[[0.0, -0.2], [0.07, -0.03], [0.0, 0.24]], 4, cinder);
    let [heart, shard] = add_parts(records, number, [heart, shard]);
    let parts = [vec![heart], vec![shard; SHARDS.into()]].concat();
    records.add(&setup(body, parts, &poses(Act::Rest, 0.0), 0.5, 1.9));
    add_motions(body, poses, records);
}
