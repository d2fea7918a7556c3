//! The kinds of ground, their textures and masks, and what grows on them.

use std::f32::consts::FRAC_1_SQRT_2;

use crate::art::Pattern;
use crate::art::built::street;
use crate::art::nature::{crag, furrows, mask, meadow, mottled, stony, water};
use crate::models::Thing::{self, *};

/// Terrain types. The water types and the road have the numbers that the game gives them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cover {
    Crag = 0,
    Grass = 1,
    Meadow = 3,
    Field = 5,
    Moor = 9,
    Sand = 10,
    Snow = 15,
    Lake = 17,
    Shallows = 18,
    Sea = 20,
    ForestFloor = 21,
    Road = 32,
}

/// Each with its name, its colour on a map, its repeats to a cell and its texture.
pub(super) const COVERS: [(Cover, &str, u32, u32, Pattern); 12] = [
    (Cover::Crag, "Crag", 0x86827A, 1, crag),
    (Cover::Grass, "Grass", 0x62903A, 4, |u, v| mottled(u, v, [0x548434, 0x749C40], 0.22)),
    (Cover::Meadow, "Meadow", 0x749A40, 2, meadow),
    (Cover::Field, "Field", 0xB89C50, 1, furrows),
    (Cover::Moor, "Moor", 0x7C8250, 2, |u, v| stony(u, v, mottled(u, v, [0x667C42, 0x8E885C], 0.2))),
    (Cover::Sand, "Sand", 0xD2C090, 4, |u, v| stony(u, v, mottled(u, v, [0xCAB684, 0xDCCCA0], 0.08))),
    (Cover::Snow, "Snow", 0xF0F4FA, 2, |u, v| mottled(u, v, [0xE2EAF6, 0xFCFCFE], 0.02)),
    (Cover::Lake, "Lake", 0x4484AC, 1, |u, v| water(u, v, [0x3A78A6, 0x5496BC])),
    (Cover::Shallows, "Shallows", 0x4A9CB0, 1, |u, v| water(u, v, [0x3E92AA, 0x5AB0BC])),
    (Cover::Sea, "Sea", 0x2C6096, 1, |u, v| water(u, v, [0x265890, 0x3670A4])),
    (Cover::ForestFloor, "ForestFloor", 0x44662C, 2, |u, v| mottled(u, v, [0x3E6A2A, 0x5E7034], 0.28)),
    (Cover::Road, "Road", 0xA09484, 4, street),
];

/// The reach, blur and fraying of a mask's edge, in cells.
const BLEND: [f32; 3] = [0.5, 0.14, 0.22];
const KERB: [f32; 3] = [2.9 / 24.0, 0.012, 0.02];

/// Masks with their codes, as the game has them: north-west corner 8, west side 9, north-west to south-east 10.
pub(super) const CORNER_MASKS: [(u32, Pattern); 4] = [
    (8, |u, v| mask(u, v, u.hypot(v), BLEND, 100)),
    (8, |u, v| mask(u, v, u.hypot(v), BLEND, 110)),
    (8, |u, v| mask(u, v, u.hypot(v), BLEND, 120)),
    (8, |u, v| mask(u, v, u.hypot(v), BLEND, 130)),
];
pub(super) const SIDE_MASKS: [(u32, Pattern); 1] = [(9, |u, v| mask(u, v, u, BLEND, 140))];
pub(super) const ROAD_MASKS: [(u32, Pattern); 3] = [
    (9, |u, v| mask(u, v, u, KERB, 150)),
    (10, |u, v| {
        mask(u, v, (u - v).abs() * (1.0 - (1.0 - FRAC_1_SQRT_2) * 4.0 * u * (1.0 - v)).max(FRAC_1_SQRT_2), KERB, 160)
    }),
    (8, |u, v| mask(u, v, u + v, KERB, 170)),
];

/// The scene slots, which mean the same on every terrain type.
#[derive(Clone, Copy)]
pub(crate) enum Growth {
    Nothing,
    Broadleaves,
    Conifers,
    Pasture,
    Rocks,
    Reeds,
}

/// The scenes of each slot after the first, as things and the chance of each at a vertex. A forest's add up to 1.8,
/// which makes about 110 objects a landblock.
pub(super) const SCENES: [&[&[(Thing, f32)]]; 5] = [
    &[
        &[(Oak, 0.75), (Birch, 0.4), (Oak, 0.4), (Bush, 0.25)],
        &[(Oak, 0.6), (Maple, 0.25), (Fir, 0.45), (Birch, 0.35), (Boulder, 0.15)],
    ],
    &[&[(Fir, 0.85), (Fir, 0.7), (Birch, 0.15), (Boulder, 0.1)]],
    &[&[(Oak, 0.07), (Bush, 0.15), (Poppies, 0.3)], &[(Maple, 0.04), (Birch, 0.08), (Stone, 0.12), (Poppies, 0.2)]],
    &[&[(Boulder, 0.25), (Stone, 0.3)]],
    &[&[(Reeds, 0.7), (Reeds, 0.5), (Stone, 0.2)]],
];
