//! The changes that dress a model, as the tables and a server's messages give them.

use crate::Fault;
use crate::wire::{Form, PackedId, Reader, Wire, Writer};

pub(super) type GfxObjId = PackedId<0x0100_0000>;
type PaletteId = PackedId<0x0400_0000>;
type TextureId = PackedId<0x0500_0000>;

/// The first byte of all [`ModelChanges`].
const VERSION: u8 = 0x11;

structs! {
    /// Changes to a Setup's colours, textures and parts.
    #[derive(Default)]
    struct ModelChanges {
        /// Stored only with `sub_palettes`.
        base_palette: u32,
        sub_palettes: Vec<SubPalette>,
        textures: Vec<TextureSwap>,
        parts: Vec<PartSwap>,
    }
}

sequential_structs! {
    /// Colours taken from another palette, at the same indices.
    #[derive(Copy, Eq, Hash)]
    struct SubPalette {
        palette: u32 => PaletteId,
        /// The first colour, in eights.
        offset: u8,
        /// How many colours, in eights; 0 is all of them.
        length: u8,
    }

    /// One SurfaceTexture of one of a Setup's parts, replaced.
    #[derive(Copy, Eq, Hash)]
    struct TextureSwap { part: u8, old: u32 => TextureId, new: u32 => TextureId }

    /// One of a Setup's parts, replaced by another GfxObj.
    #[derive(Copy, Eq, Hash)]
    struct PartSwap { part: u8, model: u32 => GfxObjId }
}

impl Wire for ModelChanges {
    const MIN_SIZE: usize = 4;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        r.align()?;
        let [_version, palettes, textures, parts]: [u8; 4] = r.read()?;
        let changes = Self {
            base_palette: if palettes == 0 { 0 } else { PaletteId::read(r)? },
            sub_palettes: r.many(palettes)?,
            textures: r.many(textures)?,
            parts: r.many(parts)?,
        };
        r.align().map(|()| changes)
    }

    fn write(&self, w: &mut Writer) {
        w.align().put(&VERSION).count::<u8>(self.sub_palettes.len());
        w.count::<u8>(self.textures.len()).count::<u8>(self.parts.len());
        if !self.sub_palettes.is_empty() {
            PaletteId::write(&self.base_palette, w);
        }
        w.many(&self.sub_palettes).many(&self.textures).many(&self.parts).align();
    }
}
