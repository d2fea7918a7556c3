//! The things that run scripts: a fountain, a shrine, an anvil, chimney cowls and the portal.

use std::f32::consts::TAU;

use storm_dat::{AnimFrame, Animation, CylSphere, Light, Setup, Sphere};
use storm_geometry::Pose;
use ultraviolet::Vec3;

use super::{Body, FIRST_PROP, shifted, turned};
use crate::art::encode::Format;
use crate::art::material::*;
use crate::art::{Colour, mix, nature, rgb, shade};
use crate::build::layout::Site;
use crate::map::TOWN_LEVEL;
use crate::models::{Model, Script};
use crate::noise::{ramp, tiled};
use crate::records::{Records, frame, gfx_obj_id, setup_id};
use crate::shape::mesh::{Face, Mesh, prism};
use crate::shape::store::gfx_obj;
use crate::shape::{at, upright};
use crate::town::HOUSES;

const FOUNTAIN: u16 = FIRST_PROP;
const SHRINE: u16 = FIRST_PROP + 1;
const ANVIL: u16 = FIRST_PROP + 2;
const COWL: u16 = FIRST_PROP + 3;
pub(super) const SPARKLER: u16 = FIRST_PROP + 4;
const SWIRL: Material = Material { number: FIRST_PROP + 5, metres: [1.0; 2] };
const CRYSTAL: Material = Material { number: FIRST_PROP + 6, metres: [0.6; 2] };
const POOL: Material = Material { number: FIRST_PROP + 7, metres: [2.0; 2] };
const THROAT: Material = Material { number: FIRST_PROP + 8, metres: [1.0; 2] };

pub(super) const PORTAL: Body = Body { setup: 0x0200_0000 + SWIRL.number as u32, motion_table: 0, sound_table: 0 };
const PORTAL_ANIMATION: u32 = 0x0300_0002;

/// Adds the props to the home town.
pub(crate) fn adorn(town: &mut Site) {
    for (number, x, y) in [(FOUNTAIN, 88.0, 85.2), (SHRINE, 55.0, 77.0), (ANVIL, 133.8, 68.3)] {
        town.put(setup_id(number), at(x, y, TOWN_LEVEL), 0.0);
    }
    for (plan, _, [x, y], heading) in HOUSES {
        if let Some(pot) = plan.chimney_top() {
            town.put(setup_id(COWL), Pose::from_heading(at(x, y, TOWN_LEVEL), heading).apply(pot), 0.0);
        }
    }
}

fn lathed(shapes: &[(&[[f32; 2]], usize, Material)]) -> Mesh {
    let mut mesh = Mesh::default();
    for &(profile, sides, material) in shapes {
        mesh.lathe(Vec3::zero(), profile, sides, material);
    }
    mesh
}

fn fountain() -> Model {
    let kerb = [[0.0, 0.0], [1.95, 0.0], [1.85, 0.5], [2.0, 0.55], [2.0, 0.7], [1.7, 0.7], [1.7, 0.5]];
    let stem =
        [[0.0, 0.4], [0.45, 0.4], [0.2, 0.9], [0.2, 1.25], [0.75, 1.5], [0.78, 1.62], [0.66, 1.62], [0.66, 1.57]];
    let spout = [[0.0, 1.5], [0.14, 1.5], [0.08, 2.0], [0.15, 2.1], [0.0, 2.25]];
    let drawn = lathed(&[
        (&kerb, 12, SANDSTONE),
        (&[[1.7, 0.5], [0.0, 0.5]], 12, POOL),
        (&stem, 8, SANDSTONE),
        (&[[0.66, 1.57], [0.0, 1.57]], 8, POOL),
        (&spout, 6, SANDSTONE),
    ]);
    Model::round(drawn, 2.0, 2.2)
}

/// A luminous crystal that floats over a pedestal, between four standing stones.
fn shrine() -> Model {
    let steps = [
        [0.0, 0.0],
        [1.7, 0.0],
        [1.7, 0.18],
        [1.25, 0.18],
        [1.25, 0.36],
        [0.45, 0.36],
        [0.28, 1.0],
        [0.45, 1.15],
        [0.0, 1.15],
    ];
    let mut drawn =
        lathed(&[(&steps, 8, MOSSY_STONE), (&[[0.0, 1.35], [0.28, 1.8], [0.22, 2.2], [0.0, 2.6]], 6, CRYSTAL)]);
    for [x, y] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
        drawn.lathe(at(x, y, 0.1), &[[0.0, 0.0], [0.26, 0.0], [0.17, 2.0], [0.0, 2.3]], 4, ROCK);
    }
    Model::round(drawn, 1.7, 2.6)
}

fn anvil() -> Model {
    let mut drawn = lathed(&[(&[[0.0, 0.0], [0.42, 0.0], [0.35, 0.5], [0.0, 0.5]], 8, BARK)]);
    let waist = [[-0.22, 0.48], [0.22, 0.48], [0.08, 0.75], [-0.08, 0.75]];
    let table = [[-0.25, 0.72], [0.2, 0.72], [0.55, 0.9], [-0.32, 0.9]];
    for (profile, width) in [(waist, 0.18), (table, 0.22)] {
        drawn.outlines(
            &prism(&upright(at(0.0, -width / 2.0, 0.0), Vec3::unit_x(), &profile), at(0.0, width, 0.0)),
            IRON,
        );
    }
    drawn.beam([-0.2, -0.06, 0.915], [0.15, 0.06, 0.915], 0.05, FIRE);
    Model::round(drawn, 0.5, 0.9)
}

pub(super) fn add(records: &mut Records) {
    let image = |side, pattern| Look::Image(side, Format::Argb, pattern);
    records.add_material(SWIRL, Finish::Additive, image(128, swirl));
    records.add_material(THROAT, Finish::Alpha, image(64, throat));
    records.add_material(POOL, Finish::Opaque, image(64, |u, v| nature::water(u, v, [0x3C88B0, 0x78C0D8])));
    let facets = |u, v| mix(rgb(0x30A8F0), rgb(0xE0FFFF), 0.4 + tiled(u, v, [4, 2], 3, 220));
    records.add_material(CRYSTAL, Finish::Glowing, image(64, facets));

    let iron = |profile: &[[f32; 2]]| Model::intangible(lathed(&[(profile, 6, IRON)]));
    for (number, model, script) in [
        (FOUNTAIN, fountain(), Script::Fountain),
        (SHRINE, shrine(), Script::Shrine),
        (ANVIL, anvil(), Script::Anvil),
        (COWL, iron(&[[0.0, -0.05], [0.26, -0.05], [0.26, 0.06], [0.0, 0.06]]), Script::Chimney),
        (SPARKLER, iron(&[[0.0, 0.0], [0.12, 0.0], [0.03, 0.1], [0.0, 1.0]]), Script::Sparkler),
    ] {
        model.running(script).store(number, records);
    }
    add_portal(records);
}

/// Three spiral arms round a bright heart.
fn swirl(u: f32, v: f32) -> Colour {
    let (radius, angle) = (2.0 * (u - 0.5).hypot(v - 0.5), (v - 0.5).atan2(u - 0.5));
    let arm = 0.5 + 0.5 * (3.0 * angle + 11.0 * radius + 2.0 * tiled(u, v, [8, 8], 2, 221)).sin();
    let tone = mix(rgb(0xE8C8FF), mix(rgb(0xB040F0), rgb(0x4028D0), ramp(0.4, 0.9, radius)), ramp(0.0, 0.4, radius));
    shade(tone, (0.8 * arm * arm + ramp(0.3, 0.0, radius)).min(1.0) * ramp(0.98, 0.6, radius))
}

/// Darkens what is behind the swirl, which would otherwise be lost in daylight.
fn throat(u: f32, v: f32) -> Colour {
    Colour::new(0.14, 0.03, 0.3, 0.9 * ramp(0.95, 0.55, 2.0 * (u - 0.5).hypot(v - 0.5)))
}

/// A dark disc between two that spin at different speeds.
fn add_portal(records: &mut Records) {
    const FRAMES: u32 = 120;
    let middle = at(0.0, 0.0, 1.45);
    let parts = [THROAT, SWIRL].map(|material| {
        let disc = Face::card(Vec3::zero(), Vec3::unit_y(), 1.4, material);
        records.add(&gfx_obj(gfx_obj_id(material.number), &[disc], 0, &[], &[]));
        gfx_obj_id(material.number)
    });
    let pose = |index: u32| {
        let disc = |(y, turns): (f32, f32)| {
            turned(middle + at(0.0, y, 0.0), Vec3::unit_y(), turns * TAU * index as f32 / FRAMES as f32)
        };
        AnimFrame { frames: [(0.0, 0.0), (-0.06, 1.0), (0.06, 2.0)].map(disc).map(frame).into(), hooks: Vec::new() }
    };
    let part_frames = (0..FRAMES).map(pose).collect();
    records.add(&Animation { id: PORTAL_ANIMATION, num_parts: 3, part_frames, ..Animation::default() });
    let whole = Sphere { origin: middle, radius: 2.0 };
    let light = Light {
        view_space_location: frame(shifted(middle)),
        color: 0xFFB070FF,
        intensity: 20.0,
        falloff: 5.0,
        cone_angle: 0.0,
    };
    records.add(&Setup {
        id: PORTAL.setup,
        parts: vec![parts[0], parts[1], parts[1]],
        placement_frames: vec![(0, pose(0))],
        cyl_spheres: vec![CylSphere { radius: 0.6, height: 2.6, ..CylSphere::default() }],
        height: 2.8,
        radius: 1.4,
        sorting_sphere: whole,
        selection_sphere: whole,
        lights: vec![(0, light)],
        default_animation: PORTAL_ANIMATION,
        default_script: Script::Portal.id(),
        ..Setup::default()
    });
}
