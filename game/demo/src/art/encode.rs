//! Pictures in the dats' pixel formats.

use std::collections::BTreeMap;

use super::Picture;

const PALETTE_SIZE: usize = 2048;
/// Under a clip map, palette entries before this one are transparent.
const FIRST_OPAQUE_ENTRY: usize = 8;

/// A pixel format, with its code in the dats.
#[derive(Clone, Copy)]
pub(crate) enum Format {
    Rgb = 20,
    Argb = 21,
    Rgb565 = 23,
    Argb4 = 26,
    Index8 = 41,
    Index16 = 101,
    Mask = 244,
    Dxt1 = 0x3154_5844,
}

/// The picture's bytes and, for an indexed format, its palette.
pub(crate) fn encode(picture: &Picture, format: Format) -> (Vec<u8>, Option<Vec<u32>>) {
    let texels = picture.texels.iter().copied();
    let bytes = match format {
        Format::Rgb => texels.flat_map(|[r, g, b, _]| [b, g, r]).collect(),
        Format::Argb => texels.flat_map(|[r, g, b, a]| [b, g, r, a]).collect(),
        Format::Rgb565 => texels.flat_map(|texel| pack_565(texel).to_le_bytes()).collect(),
        Format::Argb4 => texels.flat_map(|[r, g, b, a]| [g & 0xF0 | b >> 4, a & 0xF0 | r >> 4]).collect(),
        Format::Mask => texels.map(|[level, ..]| level).collect(),
        Format::Dxt1 => (0..picture.texels.len() / 16).flat_map(|block| dxt1_block(picture, block)).collect(),
        Format::Index8 => {
            let (indices, palette) = index(picture, 256);
            return (indices.into_iter().map(|entry| entry as u8).collect(), Some(palette));
        }
        Format::Index16 => {
            let (indices, palette) = index(picture, PALETTE_SIZE);
            return (indices.into_iter().flat_map(u16::to_le_bytes).collect(), Some(palette));
        }
    };
    (bytes, None)
}

fn pack_565([r, g, b, _]: [u8; 4]) -> u16 {
    u16::from(r >> 3) << 11 | u16::from(g >> 2) << 5 | u16::from(b >> 3)
}

/// Merges ever more distant colours until they fit in `entries`.
fn index(picture: &Picture, entries: usize) -> (Vec<u16>, Vec<u32>) {
    let mut step = 2;
    loop {
        let mut palette = vec![0; FIRST_OPAQUE_ENTRY];
        let mut known = BTreeMap::new();
        let mut entry_of = |&[r, g, b, a]: &[u8; 4]| {
            if a < 128 {
                return Some(0);
            }
            let entry = *known.entry([r / step, g / step, b / step]).or_insert_with(|| {
                palette.push(u32::from_be_bytes([255, r, g, b]));
                palette.len() - 1
            });
            (entry < entries).then_some(entry as u16)
        };
        if let Some(indices) = picture.texels.iter().map(&mut entry_of).collect() {
            palette.resize(PALETTE_SIZE, 0xFF00_0000);
            return (indices, palette);
        }
        step += 1;
    }
}

/// An opaque block whose four colours run from its brightest texel to its darkest.
fn dxt1_block(picture: &Picture, block: usize) -> [u8; 8] {
    let (left, top) = (block * 4 % picture.side, block * 4 / picture.side * 4);
    let texels: [[u8; 4]; 16] = std::array::from_fn(|at| picture.texels[(top + at / 4) * picture.side + left + at % 4]);
    let brightness = |[r, g, b, _]: [u8; 4]| i32::from(r) + 2 * i32::from(g) + i32::from(b);
    let mut sorted = texels;
    sorted.sort_by_key(|&texel| brightness(texel));
    // The greater end must come first, or the block would be read as having transparent texels.
    let mut ends = [sorted[15], sorted[0]];
    ends.sort_by_key(|&end| std::cmp::Reverse(pack_565(end)));
    let ([first, last], span) = (ends.map(pack_565), brightness(ends[1]) - brightness(ends[0]));
    let selector = |texel| {
        let third = (3.0 * (brightness(texel) - brightness(ends[0])) as f32 / span as f32 + 0.5) as usize;
        if first == last { 0 } else { [0, 2, 3, 1][third.min(3)] }
    };
    let selectors = texels.iter().rev().fold(0u64, |bits, &texel| bits << 2 | selector(texel));
    (u64::from(first) | u64::from(last) << 16 | selectors << 32).to_le_bytes()
}
