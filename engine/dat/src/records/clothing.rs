//! What a garment does to a model.

use super::{ModelChanges, PartSwap, SubPalette, TextureSwap};
use crate::wire::Table;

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
