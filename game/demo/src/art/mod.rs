//! Procedural textures. A pattern gives the colour at `(u, v)` of the unit square, with `v` running down.

pub(crate) mod built;
pub(crate) mod encode;
pub(crate) mod glyph;
pub(crate) mod material;
pub(crate) mod nature;
pub(crate) mod sky;

use ultraviolet::Vec4;

/// Red, green, blue and opacity, from 0 to 1.
pub(crate) type Colour = Vec4;
/// The colour at each `u` and `v` from 0 to 1.
pub(crate) type Pattern = fn(f32, f32) -> Colour;

pub(crate) const CLEAR: Colour = Vec4::new(0.0, 0.0, 0.0, 0.0);

/// An opaque colour from 0xRRGGBB.
pub(crate) fn rgb(hex: u32) -> Colour {
    let [_, red, green, blue] = hex.to_be_bytes().map(|byte| f32::from(byte) / 255.0);
    Vec4::new(red, green, blue, 1.0)
}

pub(crate) fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    from + (to - from) * share.clamp(0.0, 1.0)
}

/// Brighter or darker by `factor`, and as opaque as before.
pub(crate) fn shade(colour: Colour, factor: f32) -> Colour {
    colour * Vec4::new(factor, factor, factor, 1.0)
}

pub(crate) fn with_opacity(colour: Colour, opacity: f32) -> Colour {
    Vec4::new(colour.x, colour.y, colour.z, opacity)
}

/// A square image, top row first.
pub(crate) struct Picture {
    pub(crate) side: usize,
    pub(crate) texels: Vec<[u8; 4]>,
}

impl Picture {
    pub(crate) fn paint(side: usize, pattern: impl Fn(f32, f32) -> Colour) -> Self {
        let middle = |texel: usize| (texel as f32 + 0.5) / side as f32;
        let colours = (0..side * side).map(|index| pattern(middle(index % side), middle(index / side)));
        Self { side, texels: colours.map(bytes_of).collect() }
    }
}

pub(crate) fn bytes_of(colour: Colour) -> [u8; 4] {
    <[f32; 4]>::from(colour).map(|channel| (channel * 255.0 + 0.5) as u8)
}

/// As 0xRRGGBB, without its opacity.
pub(crate) fn hex_of(colour: Colour) -> u32 {
    let [red, green, blue, _] = bytes_of(colour);
    u32::from_be_bytes([0, red, green, blue])
}
