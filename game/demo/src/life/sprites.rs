//! The small pictures that particles are made of.

use std::f32::consts::TAU;

use storm_dat::{GfxObj, Surface};
use ultraviolet::Vec3;

use super::FIRST_SPRITE;
use crate::art::encode::Format;
use crate::art::material::{Finish, Material};
use crate::art::{Colour, Pattern, Picture, mix, rgb, shade, with_opacity};
use crate::noise::{ramp, tiled};
use crate::records::{Records, gfx_obj_id, level, surface_id, texture_id};
use crate::shape::mesh::Face;
use crate::shape::store::gfx_obj;

const FACES_VIEWER: u32 = 2;
/// At scale 1. The smallest particles are a tenth of that, and are seen from a tenth as far.
const SEEN_WITHIN: f32 = 1500.0;

/// Each is a square of one metre.
#[derive(Clone, Copy)]
pub(super) enum Sprite {
    Flame,
    Spark,
    Firefly,
    Mote,
    Glint,
    Smoke,
    Spray,
    Leaf,
    Petal,
    Rune,
}

enum Kind {
    /// Adds light, and faces the viewer.
    Light,
    /// Blends, takes the light of its surroundings, and faces the viewer.
    Vapour,
    /// Keeps its own rotation.
    Tumbling(Finish),
}

const SPRITES: [(Sprite, Kind, Pattern); 10] = [
    (Sprite::Flame, Kind::Light, flame),
    (Sprite::Spark, Kind::Light, |u, v| glow(u, v, 0xFF8828)),
    (Sprite::Firefly, Kind::Light, |u, v| glow(u, v, 0xB0FF40)),
    (Sprite::Mote, Kind::Light, |u, v| glow(u, v, 0xB050FF)),
    (Sprite::Glint, Kind::Light, glint),
    (Sprite::Smoke, Kind::Vapour, |u, v| puff(u, v, 0xD0CCC8)),
    (Sprite::Spray, Kind::Vapour, |u, v| puff(u, v, 0xE0F4FF)),
    (Sprite::Leaf, Kind::Tumbling(Finish::CutOut), |u, v| leaf(u, v, [0xB8501C, 0xE8A830])),
    (Sprite::Petal, Kind::Tumbling(Finish::CutOut), |u, v| leaf(u, v, [0xF090B0, 0xFFF0F4])),
    (Sprite::Rune, Kind::Tumbling(Finish::Additive), rune),
];

/// 1 at the middle of an edge.
fn radius(u: f32, v: f32) -> f32 {
    2.0 * (u - 0.5).hypot(v - 0.5)
}

/// The same light, with its strength moved into alpha.
fn as_light(colour: Colour) -> Colour {
    let strength = colour.xyz().component_max().max(0.001);
    with_opacity(colour / strength, strength)
}

fn glow(u: f32, v: f32, tone: u32) -> Colour {
    mix(shade(rgb(tone), ramp(0.95, 0.0, radius(u, v)).powi(2)), rgb(0xFFFFFF), 0.8 * ramp(0.3, 0.05, radius(u, v)))
}

fn glint(u: f32, v: f32) -> Colour {
    let rays = ramp(0.012, 0.0, ((u - 0.5) * (v - 0.5)).abs()) * ramp(0.95, 0.1, radius(u, v));
    mix(glow(2.0 * u - 0.5, 2.0 * v - 0.5, 0x60D0FF), rgb(0xC0F0FF), rays)
}

fn flame(u: f32, v: f32) -> Colour {
    let waver = 0.08 * tiled(u, v, [4, 4], 2, 210);
    let heat = ramp(0.9, 0.1, radius(0.5 + (u - 0.5 + waver) * (2.4 - 1.4 * v), v));
    shade(mix(rgb(0xE03C08), rgb(0xFFA838), heat), 0.8 * heat)
}

fn puff(u: f32, v: f32, tone: u32) -> Colour {
    let billow = tiled(u, v, [4, 4], 3, 212);
    with_opacity(shade(rgb(tone), 0.95 + 0.1 * billow), (ramp(0.95, 0.1, radius(u, v)) * (0.9 + 0.6 * billow)).min(1.0))
}

fn leaf(u: f32, v: f32, [dark, light]: [u32; 2]) -> Colour {
    let within = 1.2 * v * (1.0 - v) - (u - 0.5).abs();
    with_opacity(mix(rgb(dark), rgb(light), v + (u - 0.5).abs()), if within > 0.0 { 1.0 } else { 0.0 })
}

/// A triangle in a ring.
fn rune(u: f32, v: f32) -> Colour {
    let side = |third: f32| (u - 0.5) * (TAU * third / 3.0).sin() + (v - 0.5) * (TAU * third / 3.0).cos();
    let from_line = (side(0.0).max(side(1.0)).max(side(2.0)) - 0.19).abs().min((radius(u, v) - 0.8).abs() / 2.0);
    shade(rgb(0x70E0FF), ramp(0.05, 0.01, from_line))
}

impl Sprite {
    pub(super) fn id(self) -> u32 {
        gfx_obj_id(FIRST_SPRITE + self as u16)
    }
}

pub(super) fn add(records: &mut Records) {
    for (sprite, kind, pattern) in SPRITES {
        let number = FIRST_SPRITE + sprite as u16;
        let is_additive = matches!(kind, Kind::Light | Kind::Tumbling(Finish::Additive));
        let picture = Picture::paint(64, |u, v| if is_additive { as_light(pattern(u, v)) } else { pattern(u, v) });
        records.add_texture(number, &picture, Format::Argb);
        match kind {
            Kind::Tumbling(Finish::CutOut) => records.add_surface(number, Finish::CutOut, None),
            Kind::Vapour => add_fading_surface(records, number, 0, 0.1),
            _ => add_fading_surface(records, number, Surface::ADDITIVE, 1.0),
        }
        let near = vec![level(sprite.id(), FACES_VIEWER, SEEN_WITHIN)];
        let did_degrade = (!matches!(kind, Kind::Tumbling(_))).then(|| records.add_levels(number, near));
        let card = Face::card(Vec3::zero(), -Vec3::unit_y(), 0.5, Material { number, metres: [1.0; 2] });
        let card = card.shaded(|_| Vec3::new(0.0, -0.4, 1.0));
        records.add(&GfxObj { did_degrade, ..gfx_obj(sprite.id(), &[card], 0, &[], &[]) });
    }
}

/// Weighted by alpha, even if additive, so that a particle's translucency fades it.
fn add_fading_surface(records: &mut Records, number: u16, flags: u32, luminosity: f32) {
    records.add(&Surface {
        id: surface_id(number),
        r#type: Surface::IMAGE | Surface::ALPHA | flags,
        orig_texture_id: Some(texture_id(number)),
        luminosity,
        diffuse: 1.0,
        ..Surface::default()
    });
}
