//! Skin, hair and clothes. Their images hold no colours, only places in a palette that an outfit repaints.

use storm_dat::{Palette, RenderSurface, SubPalette, TextureSwap};

use super::{FIRST_DYE, FIRST_GARMENT};
use crate::art::encode::Format;
use crate::art::material::{Finish, Material};
use crate::art::{hex_of, mix, rgb, shade};
use crate::noise::{ramp, tiled};
use crate::records::{OPAQUE, Records, image_id, palette_id, texture_id};

/// Each band of a palette is one colour in this many shades, dark to light.
pub(super) const SHADES: usize = 64;
const BANDS: usize = 32;
pub(super) const BASE_PALETTE: u32 = palette_id(FIRST_GARMENT);

/// Skin, hair and eyes lie where the game has them.
#[derive(Clone, Copy)]
pub(super) enum Band {
    Skin = 1,
    Lips = 2,
    Hair = 3,
    Eyes = 4,
    Shirt = 5,
    Trim = 6,
    Trousers = 8,
    Hat = 9,
    Leather = 20,
    White = 30,
    Brass = 31,
}
use Band::*;

impl Band {
    /// Repaints `count` bands from this one on, with the colour of this index for [`dye_palette`].
    pub(super) fn dyed(self, count: u8, colour: usize) -> SubPalette {
        // A sub-palette counts entries in eights.
        const UNITS: u8 = (SHADES / 8) as u8;
        SubPalette { palette: dye_palette(colour), offset: self as u8 * UNITS, length: count * UNITS }
    }
}

pub(super) const SKINS: [u32; 6] = [0xE8B494, 0xF4CCB0, 0xD8A078, 0xB88058, 0x946040, 0x6C442C];
pub(super) const HAIRS: [u32; 8] = [0x5C3C22, 0x282020, 0xD0A858, 0xA04820, 0x8A6438, 0xB8B4AC, 0x402A1C, 0xE0D0A0];
pub(super) const DYES: [u32; 16] = [
    0x3C64A8, 0x6A5440, 0xD8B860, 0xB03830, 0x3E7C48, 0xE4DCC4, 0x744488, 0xC87430, 0x2E8888, 0x404450, 0x882840,
    0x88984C, 0x88A8C8, 0x283868, 0xC88890, 0x8C8478,
];

/// Indices into [`DYES`].
pub(super) const EYE_DYES: [usize; 4] = [0, 1, 4, 9];

/// A band and a brightness from 0 to 1, at which 0.75 is the dye itself. The front of a part is at `u` = 0.5.
type Weave = fn(f32, f32) -> (Band, f32);

macro_rules! garments {
    ($($name:ident: $side:expr, $weave:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($name),* }
        $(pub(super) const $name: Material =
            Material { number: FIRST_GARMENT + Position::$name as u16, metres: [1.0; 2] };)*
        const GARMENTS: &[(Material, usize, Weave)] = &[$(($name, $side, $weave)),*];
    };
}

garments! {
    SKIN: 16, |_, v| (Skin, 0.75 - 0.05 * v);
    FACE: 128, face;
    BEARDED_FACE: 128, bearded_face;
    HAIR: 64, hair;
    SHIRT: 128, shirt;
    JERKIN: 128, jerkin;
    TABARD: 128, tabard;
    SLEEVE: 32, |u, v| (Shirt, cloth(u, v));
    CUFF: 32, |u, v| (if v > 0.78 { Trim } else { Shirt }, cloth(u, v));
    BELTED: 64, belted;
    TROUSERS: 32, |u, v| (Trousers, cloth(u, v));
    BOOT_LEG: 32, |u, v| if v < 0.3 { (Trousers, cloth(u, v)) } else { (Leather, hide(u, v) + 0.2 * ramp(0.47, 0.43, v)) };
    BOOT: 32, |u, v| (Leather, hide(u, v) - 0.35 * ramp(0.7, 0.9, v));
    SKIRT: 64, |u, v| (if (0.8..0.92).contains(&v) { Trim } else { Shirt }, cloth(u, v) + 0.07 * v * (u * 75.4).sin());
    FELT: 32, |u, v| (if (0.5..0.68).contains(&v) { Trim } else { Hat }, hide(u, v) + 0.05);
}

fn cloth(u: f32, v: f32) -> f32 {
    0.73 + 0.1 * tiled(u, v, [8, 2], 2, 200) + 0.04 * tiled(u, v, [32, 32], 1, 203)
}

fn hide(u: f32, v: f32) -> f32 {
    0.68 + 0.12 * tiled(u, v, [4, 4], 3, 204)
}

fn hair(u: f32, v: f32) -> (Band, f32) {
    (Hair, 0.7 + 0.24 * tiled(u, v, [32, 2], 2, 207))
}

fn face(u: f32, v: f32) -> (Band, f32) {
    let across = (u - 0.5).abs();
    let oval = |x: f32, y: f32, width: f32, height: f32| ((across - x) / width).hypot((v - y) / height);
    let hairline = 0.2 + 0.22 * ramp(0.08, 0.2, across) + 0.36 * ramp(0.24, 0.34, across) + 0.012 * (u * 170.0).sin();
    let brow = 0.345 + 14.0 * (across - 0.068).powi(2);
    match () {
        () if v < hairline => hair(u, v),
        () if (0.028..0.108).contains(&across) && (v - brow).abs() < 0.011 => (Hair, 0.55),
        () if oval(0.064, 0.415, 0.008, 0.014) < 1.0 => (Eyes, 0.1),
        () if oval(0.064, 0.415, 0.016, 0.022) < 1.0 => (Eyes, 0.62),
        () if oval(0.066, 0.417, 0.032, 0.021) < 1.0 => (White, 0.72),
        () if oval(0.066, 0.408, 0.036, 0.025) < 1.0 => (Skin, 0.35),
        () if oval(0.0, 0.655 - 6.0 * across * across, 0.052, 0.018) < 1.0 => (Lips, 0.66),
        () => (Skin, 0.76 - 0.09 * ramp(1.4, 0.6, oval(0.06, 0.41, 0.05, 0.05)) - 0.16 * ramp(0.78, 0.88, v)),
    }
}

fn bearded_face(u: f32, v: f32) -> (Band, f32) {
    let across = (u - 0.5).abs();
    let is_beard = across < 0.22 && (0.6 - 0.17 * ramp(0.08, 0.22, across)..0.84).contains(&v);
    match face(u, v) {
        (Skin, _) if is_beard => hair(u, v),
        other => other,
    }
}

/// With a laced neck.
fn shirt(u: f32, v: f32) -> (Band, f32) {
    let (across, opening) = ((u - 0.5).abs(), 0.06 - 0.2 * v);
    match () {
        () if across < opening => (Skin, 0.7),
        () if across < opening + 0.03 || v < 0.05 => (Trim, 0.75),
        () if across < 0.025 && v < 0.62 && (v * 13.0).fract() < 0.3 => (Trim, 0.6),
        () => (Shirt, cloth(u, v) - 0.12 * ramp(0.8, 1.0, v)),
    }
}

fn jerkin(u: f32, v: f32) -> (Band, f32) {
    let within = (u - 0.5).abs() - (0.12 - 0.17 * v).max(0.02);
    match () {
        () if within < 0.0 => shirt(u, v),
        () if within < 0.025 && (v * 8.0).fract() < 0.3 && v > 0.5 => (Brass, 0.8),
        () => (Leather, hide(u, v) + 0.15 - 0.25 * ramp(0.02, 0.01, within)),
    }
}

/// With a lozenge on its breast and back.
fn tabard(u: f32, v: f32) -> (Band, f32) {
    let across = ((2.0 * u + 0.5).fract() - 0.5).abs() / 2.0;
    match () {
        () if across / 0.07 + (v - 0.48).abs() / 0.2 < 1.0 => (White, 0.72),
        () if across < 0.12 => (Trim, cloth(u, v)),
        () => (Shirt, cloth(u, v)),
    }
}

fn belted(u: f32, v: f32) -> (Band, f32) {
    match v {
        ..0.14 => (Shirt, 0.6),
        ..0.34 if (u - 0.5).abs() < 0.03 => (Brass, 0.8),
        ..0.34 => (Leather, 0.5),
        _ => (Trousers, cloth(u, v)),
    }
}

/// `dye` gives each band's colour.
pub(super) fn palette(id: u32, dye: impl Fn(usize) -> u32) -> Palette {
    let entry = |index: usize| {
        let (band, brightness) = (index / SHADES, (index % SHADES) as f32 / SHADES as f32 / 0.75);
        let colour = mix(rgb(dye(band)), rgb(0xA03838), if band == Lips as usize { 0.45 } else { 0.0 });
        OPAQUE | hex_of(shade(colour, brightness))
    };
    Palette { id, colors: (0..BANDS * SHADES).map(entry).collect() }
}

/// Skins come first, then hair, then dyes.
pub(super) fn dye_palette(index: usize) -> u32 {
    palette_id(FIRST_DYE + index as u16)
}

pub(super) fn swap(part: u8, old: Material, new: Material) -> TextureSwap {
    TextureSwap { part, old: texture_id(old.number), new: texture_id(new.number) }
}

pub(super) fn add(records: &mut Records) {
    let undyed = [
        (Skin, SKINS[0]),
        (Lips, SKINS[0]),
        (Hair, HAIRS[0]),
        (Eyes, DYES[0]),
        (Shirt, DYES[0]),
        (Trim, DYES[2]),
        (Trousers, DYES[15]),
        (Hat, DYES[4]),
        (Leather, 0x6C4628),
        (White, 0xF4F0E8),
        (Brass, 0xD8B050),
    ];
    let colour_of = |band| undyed.iter().find(|(known, _)| *known as usize == band).map_or(SKINS[0], |dye| dye.1);
    records.add(&palette(BASE_PALETTE, colour_of));
    for (index, &dye) in SKINS.iter().chain(&HAIRS).chain(&DYES).enumerate() {
        records.add(&palette(dye_palette(index), |_| dye));
    }
    for &(Material { number, .. }, side, weave) in GARMENTS {
        let middle = |texel: usize| (texel as f32 + 0.5) / side as f32;
        let texel = |index: usize| {
            let (band, brightness) = weave(middle(index % side), middle(index / side));
            ((band as usize * SHADES + ((brightness * SHADES as f32) as usize).min(SHADES - 1)) as u16).to_le_bytes()
        };
        let id = image_id(number);
        records.add(&RenderSurface {
            id,
            data_category: 0,
            width: side as i32,
            height: side as i32,
            format: Format::Index16 as u32,
            source_data: (0..side * side).flat_map(texel).collect(),
            default_palette_id: Some(BASE_PALETTE),
        });
        records.add_texture_of(number, vec![id]);
        records.add_surface(number, Finish::Opaque, None);
    }
}
