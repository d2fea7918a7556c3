//! An object's looks.

use std::ops::Range;

use storm_dat::{PartSwap, TextureSwap};

use crate::wire::{Parsed, Reader};

pub(crate) const GFX_OBJ: u32 = 0x0100_0000;
pub(crate) const PALETTE: u32 = 0x0400_0000;
pub(crate) const TEXTURE: u32 = 0x0500_0000;

/// Changes to a Setup's colours, textures and parts, each list applied in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Appearance {
    /// The Palette that `sub_palettes` are laid over; 0 if there are none.
    pub base_palette: u32,
    /// Replaced colours.
    pub sub_palettes: Vec<SubPalette>,
    /// Replaced textures.
    pub textures: Vec<TextureSwap>,
    /// Replaced parts.
    pub parts: Vec<PartSwap>,
}

/// Colours taken from another palette.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SubPalette {
    /// A Palette's id.
    pub palette: u32,
    /// The same in both palettes; may run past their ends.
    pub colours: Range<u16>,
}

impl Appearance {
    pub(crate) fn read(r: &mut Reader) -> Parsed<Self> {
        let [_version, palettes, textures, parts] = r.array(Reader::u8)?;
        let appearance = Self {
            base_palette: r.when(palettes.into(), |r| r.id(PALETTE))?.unwrap_or(0),
            sub_palettes: r.list(palettes, SubPalette::read)?,
            textures: r
                .list(textures, |r| Ok(TextureSwap { part: r.u8()?, old: r.id(TEXTURE)?, new: r.id(TEXTURE)? }))?,
            parts: r.list(parts, |r| Ok(PartSwap { part: r.u8()?, model: r.id(GFX_OBJ)? }))?,
        };
        r.align();
        Ok(appearance)
    }
}

impl From<storm_dat::SubPalette> for SubPalette {
    fn from(stored: storm_dat::SubPalette) -> Self {
        let [first, count] = [stored.offset, stored.length].map(|eights| u16::from(eights) * 8);
        Self { palette: stored.palette, colours: first..first + if count == 0 { 2048 } else { count } }
    }
}

impl SubPalette {
    fn read(r: &mut Reader) -> Parsed<Self> {
        Ok(storm_dat::SubPalette { palette: r.id(PALETTE)?, offset: r.u8()?, length: r.u8()? }.into())
    }
}
