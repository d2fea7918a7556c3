//! Patterns of the ground and of plants, and the masks that blend one ground into another.

use super::{CLEAR, Colour, mix, rgb, shade};
use crate::noise::{hash, pebble, ramp, split, tiled};

/// Drifts between two `tones`, with a grain of this strength.
pub(crate) fn mottled(u: f32, v: f32, tones: [u32; 2], grain: f32) -> Colour {
    let drift = mix(rgb(tones[0]), rgb(tones[1]), 0.5 + 0.9 * tiled(u, v, [8, 8], 4, tones[0]));
    shade(drift, 1.0 + grain * tiled(u, v, [128, 128], 2, 41))
}

pub(crate) fn meadow(u: f32, v: f32) -> Colour {
    let (grass, flower) = (mottled(u, v, [0x5C8A34, 0x88A846], 0.22), pebble(u, v, 40, 42));
    let blooms = flower.offset[0].hypot(flower.offset[1]) < 0.13 && tiled(u, v, [8, 8], 2, 43) > 0.15;
    if blooms { rgb(if flower.lot < 0.5 { 0xF2EED8 } else { 0xEED050 }) } else { grass }
}

/// `soil` strewn with small stones.
pub(crate) fn stony(u: f32, v: f32, soil: Colour) -> Colour {
    let stone = pebble(u, v, 48, 44);
    let bare = ramp(0.35, 0.25, stone.offset[0].hypot(stone.offset[1]) + 0.8 * stone.lot);
    mix(soil, shade(rgb(0xA8A090), 1.0 - stone.offset[1]), bare)
}

pub(crate) fn furrows(u: f32, v: f32) -> Colour {
    let crop = ramp(0.05, 0.3, (split(u * 12.0).1 - 0.5).abs() + 0.2 * tiled(u, v, [64, 64], 2, 45));
    mix(mottled(u, v, [0x7C6438, 0x947A44], 0.15), mottled(u, v, [0xC4A64C, 0xDCC466], 0.2), crop)
}

pub(crate) fn crag(u: f32, v: f32) -> Colour {
    let warp = |seed| 0.05 * tiled(u, v, [8, 8], 3, seed);
    let slab = pebble(u + warp(46), v + warp(49), 5, 47);
    let light = 0.8 + 0.14 * ramp(0.0, 0.08, slab.inset) + 0.12 * slab.lot - 0.1 * slab.offset[1];
    shade(mottled(u, v, [0x7A7670, 0x9E988C], 0.14), light)
}

pub(crate) fn water(u: f32, v: f32, tones: [u32; 2]) -> Colour {
    let body = mix(rgb(tones[0]), rgb(tones[1]), 0.5 + 0.6 * tiled(u, v, [8, 16], 3, 50));
    mix(body, rgb(0xC8E4F0), 0.4 * ramp(0.35, 0.75, tiled(u, v, [16, 64], 2, 53)))
}

pub(super) fn bark(u: f32, v: f32) -> Colour {
    mix(rgb(0x3E2E20), rgb(0x7A6244), 0.55 + 0.9 * tiled(u, v, [16, 2], 3, 54))
}

pub(super) fn birch_bark(u: f32, v: f32) -> Colour {
    mix(rgb(0xE4E0D2), rgb(0x3A3632), ramp(0.25, 0.5, tiled(u, v, [4, 16], 3, 55)))
}

/// A mass of leaves.
pub(super) fn foliage(u: f32, v: f32, tones: [u32; 2]) -> Colour {
    let leaf = pebble(u, v, 16, 56);
    let light = 0.72 + 0.3 * ramp(0.0, 0.35, leaf.inset) + 0.25 * tiled(u, v, [4, 4], 2, 57);
    shade(mix(rgb(tones[0]), rgb(tones[1]), leaf.lot), light)
}

/// A ragged round spray of leaves, thinning towards its rim.
pub(super) fn spray(u: f32, v: f32, tones: [u32; 2]) -> Colour {
    const ACROSS: i32 = 16;
    let leaf = pebble(u, v, ACROSS, 56);
    let [x, y] = [(u, 0), (v, 1)].map(|(at, axis)| at - 0.5 - leaf.offset[axis] / ACROSS as f32);
    let reach = 0.24 + 0.2 * split(leaf.lot * 13.0).1;
    if x.hypot(y) < reach { shade(foliage(u, v, tones), 1.12) } else { CLEAR }
}

/// A tier of a fir: boughs hanging to a jagged hem.
pub(super) fn boughs(u: f32, v: f32) -> Colour {
    let (bough, across) = split(u * 4.0);
    let needles = tiled(u, v, [32, 8], 2, 58);
    let hem = 0.94 - 0.1 * hash(bough & 3, 0, 59) - 0.45 * (across - 0.5).abs() + 0.07 * needles;
    if v > hem { CLEAR } else { mix(rgb(0x16301E), rgb(0x487440), 0.9 * v / hem - 0.1 + 0.45 * needles) }
}

/// Blades of grass, some tipped with `bloom`.
pub(super) fn blades(u: f32, v: f32, bloom: u32) -> Colour {
    let height = 1.0 - v;
    let blade = |index: i32| {
        let (lean, tall) = (hash(index, 0, 60) - 0.5, 0.45 + 0.45 * hash(index, 1, 60));
        let offset = u - 0.5 - lean * (0.5 + 0.4 * height * height);
        if index % 2 == 0 && offset.hypot(height - tall) < 0.04 {
            return Some(shade(rgb(bloom), 0.85 + 0.3 * lean));
        }
        (offset.abs() < 0.028 * (1.0 - height / tall) + 0.006 && height < tall)
            .then(|| mix(rgb(0x3E6626), rgb(0x90B04C), height + 0.4 * lean))
    };
    (0..20).find_map(blade).unwrap_or(CLEAR)
}

/// Stalks among grass, each with `heads` flowers of five petals round an eye, one under another.
pub(super) fn flowers(u: f32, v: f32, [petal, eye]: [u32; 2], heads: i32) -> Colour {
    const STALKS: i32 = 7;
    let height = 1.0 - v;
    let flower = |index: i32| {
        let (lean, tall) = ((index as f32 + 0.5) / STALKS as f32 - 0.5, 0.5 + 0.4 * hash(index, 2, petal));
        let stalk_at = |height: f32| 0.5 + lean * (0.35 + 0.55 * height);
        let head = |rank: i32| {
            let middle = tall - 0.065 * rank as f32;
            let (across, up) = (u - stalk_at(middle), height - middle);
            let size = if heads == 1 { 0.075 } else { 0.03 + 0.006 * rank as f32 };
            let out = across.hypot(up) / size;
            (out < 0.85 + 0.15 * (5.0 * up.atan2(across)).cos())
                .then(|| if out < 0.3 { rgb(eye) } else { shade(rgb(petal), 0.8 + 0.2 * out) })
        };
        let stalk = || ((u - stalk_at(height)).abs() < 0.011 && height < tall).then(|| rgb(0x5C8C38));
        (0..heads).find_map(head).or_else(stalk)
    };
    (0..STALKS).find_map(flower).unwrap_or_else(|| blades(u, 1.0 - 1.6 * height, 0x80A846))
}

/// A mask that shows the layer (black) where `distance`, in cells, is less than `reach`. The fraying dies out at
/// the cell's rim, so that any two masks meet there.
pub(crate) fn mask(u: f32, v: f32, distance: f32, [reach, blur, fray]: [f32; 3], seed: u32) -> Colour {
    let inland = ramp(0.0, 0.15, u.min(1.0 - u).min(v).min(1.0 - v));
    let frayed = distance + fray * inland * tiled(u, v, [4, 4], 5, seed) + 0.02 * tiled(u, v, [64, 64], 2, 61);
    Colour::broadcast(ramp(reach - blur, reach + blur, frayed))
}
