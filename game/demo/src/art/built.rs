//! Patterns of things that people make.

use ultraviolet::Vec2;

use super::{CLEAR, Colour, mix, rgb, shade, with_opacity};
use crate::noise::{hash, pebble, ramp, split, tiled};

/// A point's place in courses of blocks with staggered, uneven joints.
struct Course {
    /// Two numbers in [0, 1) for the whole block.
    lots: [f32; 2],
    across: f32,
    down: f32,
}

fn course(u: f32, v: f32, columns: i32, rows: i32, unevenness: f32) -> Course {
    let (row, down) = split(v * rows as f32);
    let row = row.rem_euclid(rows);
    let x = u * columns as f32 + 0.5 * row as f32 + unevenness * hash(row, 0, 3);
    let joint = |column: i32| column as f32 + unevenness * (hash(column.rem_euclid(columns), row, 4) - 0.5);
    let nominal = split(x).0;
    let column = nominal - i32::from(x < joint(nominal)) + i32::from(x >= joint(nominal + 1));
    let across = (x - joint(column)) / (joint(column + 1) - joint(column));
    Course { lots: [5, 6].map(|seed| hash(column.rem_euclid(columns), row, seed)), across, down }
}

fn from_edge(fraction: f32) -> f32 {
    fraction.min(1.0 - fraction)
}

/// Courses of dressed stone between two `tones`.
pub(super) fn masonry(u: f32, v: f32, [columns, rows]: [i32; 2], tones: [u32; 2], mortar: u32) -> Colour {
    let wobble = |seed| 0.007 * tiled(u, v, [16, 16], 2, seed);
    let block = course(u + wobble(1), v + wobble(9), columns, rows, 0.6);
    let inset = (from_edge(block.across) / columns as f32).min(from_edge(block.down) / rows as f32);
    let bevel = 0.16 * ramp(0.25, 0.05, block.down) - 0.2 * ramp(0.7, 0.95, block.down);
    let light = 0.86 + 0.24 * block.lots[1] + bevel + 0.2 * tiled(u, v, [16, 16], 4, 2);
    let stone = shade(mix(rgb(tones[0]), rgb(tones[1]), block.lots[0]), light);
    mix(rgb(mortar), stone, ramp(0.002, 0.008, inset))
}

pub(super) fn mossy(u: f32, v: f32, bare: Colour) -> Colour {
    let growth = ramp(0.05, 0.5, tiled(u, v, [4, 4], 5, 31));
    mix(bare, shade(rgb(0x4F6B38), 0.6 + bare.y), 0.75 * growth)
}

/// Rounded stones, `across` to a side, set in `bed`.
pub(crate) fn cobbles(u: f32, v: f32, across: i32, tones: [u32; 2], bed: u32) -> Colour {
    let stone = pebble(u, v, across, 12);
    let relief = 0.8 + 0.24 * ramp(0.0, 0.45, stone.inset) - 0.13 * (stone.offset[0] + stone.offset[1]);
    let wear = 0.1 * tiled(u, v, [4, 4], 5, 13) + 0.16 * (split(stone.lot * 17.0).1 - 0.5);
    mix(rgb(bed), shade(mix(rgb(tones[0]), rgb(tones[1]), stone.lot), relief + wear), ramp(0.0, 0.16, stone.inset))
}

pub(super) fn plaster(u: f32, v: f32, tone: u32) -> Colour {
    shade(rgb(tone), 0.97 + 0.07 * tiled(u, v, [4, 4], 4, 20) + 0.03 * tiled(u, v, [64, 64], 1, 21))
}

/// Wood with its grain running down.
pub(super) fn wood(u: f32, v: f32, tone: u32) -> Colour {
    shade(rgb(tone), 1.0 + 0.22 * tiled(u, v, [32, 2], 3, 22) + 0.08 * tiled(u, v, [4, 4], 2, 23))
}

/// `count` upright boards.
pub(super) fn planks(u: f32, v: f32, count: i32, tone: u32) -> Colour {
    let board = course(v, u, 1, count, 0.9);
    let gap = (from_edge(board.down) / count as f32).min(from_edge(board.across));
    let light = (0.85 + 0.3 * board.lots[0]) * (0.45 + 0.55 * ramp(0.0, 0.009, gap));
    shade(wood(u, v + board.lots[1], tone), light)
}

/// One bay of one storey, 2.5 by 3.5 m, leaving room for a window in the middle.
pub(super) fn half_timber(u: f32, v: f32, infill: u32, timber: u32) -> Colour {
    const BEAMS: [([f32; 4], f32); 9] = [
        ([1.25, 0.0, 1.25, 3.5], 0.12),
        ([0.0, 0.0, 1.25, 0.0], 0.17),
        ([0.0, 3.5, 1.25, 3.5], 0.17),
        ([0.0, 1.03, 1.25, 1.03], 0.07),
        ([0.0, 2.47, 1.25, 2.47], 0.07),
        ([0.1, 0.1, 1.15, 1.0], 0.065),
        ([0.0, 0.0, 0.0, 1.0], 0.06),
        ([1.2, 2.55, 0.5, 3.4], 0.06),
        ([0.0, 2.5, 0.0, 3.5], 0.06),
    ];
    let point = Vec2::new((u - 0.5).abs() * 2.5, (1.0 - v) * 3.5);
    let outside = |&([x0, y0, x1, y1], half_width): &([f32; 4], f32)| {
        let (offset, along) = (point - Vec2::new(x0, y0), Vec2::new(x1 - x0, y1 - y0));
        (offset - along * (offset.dot(along) / along.mag_sq()).clamp(0.0, 1.0)).mag() - half_width
    };
    let gap = BEAMS.iter().map(outside).fold(f32::MAX, f32::min) + 0.012 * tiled(u, v, [8, 8], 2, 24);
    let beam = shade(wood(u, v, timber), 0.8 + 0.25 * ramp(0.0, -0.04, gap));
    mix(beam, shade(plaster(u, v, infill), 0.8 + 0.2 * ramp(0.0, 0.12, gap)), ramp(-0.008, 0.008, gap))
}

/// Plaster above wooden panelling, one storey high.
pub(super) fn wainscot(u: f32, v: f32) -> Colour {
    match (1.0 - v) * 3.5 {
        height if height < 0.9 => planks(u, v, 10, 0x8A6238),
        height if height < 1.02 || from_edge(u) < 0.04 || height > 3.05 => wood(v, u, 0x5A3D24),
        _ => plaster(u, v, 0xEADCC0),
    }
}

/// Boards carried on two joists.
pub(super) fn joists(u: f32, v: f32) -> Colour {
    let from_joist = from_edge(split(u * 2.0).1);
    if from_joist < 0.1 {
        return wood(u, v, 0x553A22);
    }
    shade(planks(v, u, 8, 0xA98252), 0.55 + 0.45 * ramp(0.08, 0.25, from_joist))
}

/// Overlapping tiles whose lower edges are rounded by `round` of their height.
pub(super) fn shingles(u: f32, v: f32, tones: [u32; 2], round: f32) -> Colour {
    let tile = course(u, v, 10, 10, 0.15);
    let lower_edge = 0.96 - round * (2.0 * tile.across - 1.0).powi(2) - 0.08 * tile.lots[1];
    let lit = 0.68 + 0.42 * ramp(0.0, 0.6, tile.down) + 0.18 * tiled(u, v, [4, 4], 5, 25);
    let exposed = ramp(0.04, -0.04, tile.down - lower_edge) * ramp(0.0, 0.07, from_edge(tile.across));
    shade(mix(rgb(tones[0]), rgb(tones[1]), tile.lots[0]), 0.5 + (lit - 0.5) * exposed)
}

pub(super) fn thatch(u: f32, v: f32) -> Colour {
    let down = split(v * 4.0 + 0.2 * tiled(u, v, [32, 4], 3, 26)).1;
    let straw = mix(rgb(0x94763E), rgb(0xD9BA70), 0.5 + 0.8 * tiled(u, v, [64, 4], 3, 27));
    shade(straw, 0.72 + 0.3 * ramp(0.0, 0.5, down) + 0.12 * tiled(u, v, [4, 4], 2, 28))
}

/// Staves under four iron hoops.
pub(super) fn staves(u: f32, v: f32) -> Colour {
    let hooped = [0.14, 0.36].iter().any(|hoop| (from_edge(v) - hoop).abs() < 0.035);
    if hooped { plaster(u, v, 0x3C3C42) } else { planks(u, v, 8, 0x96683A) }
}

/// One side of a crate: boards in a frame, with a brace.
pub(super) fn crate_side(u: f32, v: f32) -> Colour {
    let gap = (from_edge(u).min(from_edge(v)) - 0.11).min((u - v).abs() - 0.08);
    if gap < 0.0 { wood(v, u, 0xB08C58) } else { shade(planks(u, v, 5, 0x9A7646), 0.55 + 0.45 * ramp(0.0, 0.05, gap)) }
}

pub(super) fn stripes(u: f32, v: f32, tone: u32) -> Colour {
    plaster(u, v, if split(u * 4.0).1 < 0.5 { tone } else { 0xF0E8D4 })
}

pub(super) fn rug(u: f32, v: f32) -> Colour {
    let (rim, diamond) = (from_edge(u).min(from_edge(v)), from_edge(split(u * 3.0).1) + from_edge(split(v * 3.0).1));
    let tone = match rim {
        ..0.03 | 0.11..0.13 => 0xD9B45E,
        0.03..0.11 => 0x27385E,
        _ if diamond > 0.8 || (diamond - 0.5).abs() < 0.05 => 0xD9B45E,
        _ => 0x8E2A26,
    };
    plaster(u, v, tone)
}

/// Four shelves of books.
pub(super) fn books(u: f32, v: f32) -> Colour {
    const BINDINGS: [u32; 5] = [0x7E2A22, 0x2E4E36, 0x2C3C62, 0x9A7434, 0x5A3A24];
    let book = course(u, v, 16, 4, 0.6);
    if book.down > 0.88 || from_edge(u) < 0.04 || v < 0.03 {
        wood(v, u, 0x6A4828)
    } else if book.down < 0.15 + 0.25 * book.lots[1] {
        rgb(0x20160E)
    } else {
        let binding = if (book.down - 0.52).abs() < 0.03 { 0xCDAE62 } else { BINDINGS[(book.lots[0] * 5.0) as usize] };
        shade(rgb(binding), 0.6 + from_edge(book.across))
    }
}

/// The front of a fireplace, with a fire in it.
pub(super) fn fire(u: f32, v: f32) -> Colour {
    let heat = v - 2.2 * (u - 0.5).powi(2) + 0.35 * tiled(u, v, [16, 4], 2, 29);
    mix(mix(rgb(0x160C08), rgb(0xE0501A), ramp(0.3, 0.6, heat)), rgb(0xFFE27A), ramp(0.6, 0.9, heat))
}

/// To be added to what is behind it.
pub(super) fn flame(u: f32, v: f32) -> Colour {
    let heat = v - 4.0 * (u - 0.5).powi(2) + 0.25 * tiled(u, v, [8, 4], 2, 29);
    mix(mix(rgb(0), rgb(0xE0501A), ramp(0.25, 0.5, heat)), rgb(0xFFD060), ramp(0.5, 0.9, heat))
}

pub(super) fn lantern(u: f32, v: f32) -> Colour {
    let barred = from_edge(u) < 0.08 || from_edge(v) < 0.06;
    if barred { rgb(0x2A2622) } else { mix(rgb(0xFFF4C0), rgb(0xF0A640), 2.0 * (u - 0.5).hypot(v - 0.55)) }
}

pub(crate) fn street(u: f32, v: f32) -> Colour {
    cobbles(u, v, 22, [0x989288, 0xB8A88E], 0x6E6452)
}

/// A tankard on a green board.
pub(super) fn inn_sign(u: f32, v: f32) -> Colour {
    let within = |x: f32, y: f32, width: f32, height: f32| (u - x).abs() < width && (v - y).abs() < height;
    let handle = within(0.66, 0.54, 0.1, 0.13) && !within(0.65, 0.54, 0.06, 0.08);
    let tone = if within(0.45, 0.29, 0.18, 0.06) {
        0xF6F0DC
    } else if within(0.45, 0.55, 0.15, 0.22) || handle || !within(0.5, 0.5, 0.44, 0.44) {
        0xD8AA44
    } else {
        0x24482E
    };
    plaster(u, v, tone)
}

fn on_diagonal_bar(u: f32, v: f32, count: f32, width: f32) -> bool {
    [u + v, u - v].iter().any(|diagonal| from_edge(split(diagonal * count).1) < width)
}

/// Leaded panes.
pub(super) fn glass(u: f32, v: f32) -> Colour {
    if on_diagonal_bar(u, v, 4.0, 0.05) { with_opacity(rgb(0x30343A), 0.85) } else { with_opacity(rgb(0xA8CCE0), 0.25) }
}

pub(super) fn lattice(u: f32, v: f32) -> Colour {
    if on_diagonal_bar(u, v, 3.0, 0.14) { wood(u, v, 0x7A5632) } else { CLEAR }
}

/// A cart wheel: rim, hub and spokes.
pub(super) fn wheel(u: f32, v: f32) -> Colour {
    let (x, y) = (u - 0.5, v - 0.5);
    let spoke = [x, y, (x + y) * 0.7, (x - y) * 0.7].iter().any(|offset| offset.abs() < 0.025);
    match x.hypot(y) {
        0.49.. => CLEAR,
        0.455.. => rgb(0x38383C),
        radius if spoke || !(0.09..0.39).contains(&radius) => wood(u, v, 0x86603A),
        _ => CLEAR,
    }
}

/// The detail texture. In full light it adds about as much as its opacity takes away, so it shows only from near.
pub(crate) fn grain(u: f32, v: f32) -> Colour {
    const OPACITY: f32 = 0.12;
    let level = OPACITY * (1.0 + tiled(u, v, [32, 32], 3, 44));
    Colour::new(level, level, level, OPACITY)
}
