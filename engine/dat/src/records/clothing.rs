//! What clothes, faces and hair do to a model.

use crate::wire::{Reader, Table, Wire, Writer};
use crate::{Fault, PartSwap, SubPalette, TextureSwap};

const GFX_OBJ: u32 = 0x0100_0000;
const PALETTE: u32 = 0x0400_0000;
const TEXTURE: u32 = 0x0500_0000;
const VERSION: u8 = 0x11;

sequential_structs! {
    /// One garment, in all of its colours.
    #[derive(Default)]
    struct ClothingTable {
        id: u32,
        /// By the wearer's Setup.
        fits: Vec<(u32, Vec<ClothedPart>)> => Table,
        /// By colour.
        dyes: Vec<(u32, Dye)> => Table,
    }

    /// One part of the wearer, replaced.
    #[derive(Default)]
    struct ClothedPart {
        part: u32,
        model: u32,
        /// Old and new SurfaceTextures.
        textures: Vec<(u32, u32)>,
    }

    /// One colour of a garment.
    #[derive(Default)]
    struct Dye { icon: u32, tints: Vec<Tint> }

    /// Colours taken from the palette of a set that a shade chooses.
    #[derive(Default)]
    struct Tint {
        /// The first colour, and how many.
        ranges: Vec<(u32, u32)>,
        palette_set: u32,
    }
}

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

impl ClothingTable {
    /// What it does to a Setup, in one of its dyes or else the first. `palette` chooses from a PaletteSet.
    pub fn worn(&self, setup: u32, dye: u32, palette: impl Fn(u32) -> Option<u32>) -> ModelChanges {
        let mut changes = ModelChanges::default();
        let Some((_, parts)) = self.fits.iter().find(|fit| fit.0 == setup) else { return changes };
        for ClothedPart { part, model, textures } in parts {
            let part = *part as u8;
            changes.parts.push(PartSwap { part, model: *model });
            changes.textures.extend(textures.iter().map(|&(old, new)| TextureSwap { part, old, new }));
        }
        let dye = self.dyes.iter().find(|it| it.0 == dye).or(self.dyes.first());
        for tint in dye.into_iter().flat_map(|dye| &dye.1.tints) {
            let Some(palette) = palette(tint.palette_set) else { continue };
            let eights = |&(first, count): &(u32, u32)| SubPalette {
                palette,
                offset: (first / 8) as u8,
                length: (count / 8) as u8,
            };
            changes.sub_palettes.extend(tint.ranges.iter().map(eights));
        }
        changes
    }
}

/// An id without its type's `prefix`, in two bytes or four.
fn read_id(r: &mut Reader, prefix: u32) -> Result<u32, Fault> {
    let first = u32::from(r.read::<u16>()?);
    Ok(prefix | if first < 0x8000 { first } else { (first & 0xFF) << 16 | u32::from(r.read::<u16>()?) })
}

fn write_id(w: &mut Writer, id: u32) -> &mut Writer {
    match id & 0xFF_FFFF {
        short @ ..0x8000 => w.put(&(short as u16)),
        long => w.put(&[0x8000 | (long >> 16) as u16, long as u16]),
    }
}

impl Wire for ModelChanges {
    const MIN_SIZE: usize = 4;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        r.align()?;
        let [_version, palettes, textures, parts] = r.read::<[u8; 4]>()?.map(usize::from);
        let changes = Self {
            base_palette: if palettes == 0 { 0 } else { read_id(r, PALETTE)? },
            sub_palettes: r.repeat(palettes, 4, |r| {
                Ok(SubPalette { palette: read_id(r, PALETTE)?, offset: r.read()?, length: r.read()? })
            })?,
            textures: r.repeat(textures, 5, |r| {
                Ok(TextureSwap { part: r.read()?, old: read_id(r, TEXTURE)?, new: read_id(r, TEXTURE)? })
            })?,
            parts: r.repeat(parts, 3, |r| Ok(PartSwap { part: r.read()?, model: read_id(r, GFX_OBJ)? }))?,
        };
        r.align().map(|()| changes)
    }

    fn write(&self, w: &mut Writer) {
        w.align().put(&VERSION).count::<u8>(self.sub_palettes.len());
        w.count::<u8>(self.textures.len()).count::<u8>(self.parts.len());
        if !self.sub_palettes.is_empty() {
            write_id(w, self.base_palette);
        }
        self.sub_palettes.iter().for_each(|it| _ = write_id(w, it.palette).put(&[it.offset, it.length]));
        self.textures.iter().for_each(|it| _ = write_id(write_id(w.put(&it.part), it.old), it.new));
        self.parts.iter().for_each(|it| _ = write_id(w.put(&it.part), it.model));
        w.align();
    }
}
