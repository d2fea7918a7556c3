//! Garments as the game stores them, and the human dressed in some.

use storm_dat::{ClothedPart, ClothingTable, Dye, PaletteSet, Tint};
use strum::VariantArray;

use crate::art::material::Material;
use crate::art::{hex_of, rgb, shade};
use crate::life::human::{HUMAN, Piece};
use crate::life::skeleton::{CHEST, FEET, FOREARMS, HAT, HIPS, SHINS, THIGHS, UPPER_ARMS};
use crate::life::wardrobe::*;
use crate::life::{FIRST_SHADE, Outfit};
use crate::records::{Records, palette_id, texture_id};

/// Each hair colour and dye comes in a light, a plain and a dark shade.
const BRIGHTNESSES: [f32; 3] = [1.25, 1.0, 0.7];
pub(super) const SKIN_SET: u32 = 0x0F00_0001;
/// The dye of what has none.
const UNDYED: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub(super) enum Cut {
    Breeches,
    Shirt,
    Tunic,
    Boots,
    Jerkin,
    Surcoat,
    Cap,
    BrimmedHat,
    PointedHat,
}

/// Hair colours come first, then dyes.
pub(super) fn shades_of(colour: usize) -> u32 {
    SKIN_SET + 1 + colour as u32
}

fn shade_id(set: u32, shade: usize) -> u32 {
    palette_id(FIRST_SHADE + ((set - shades_of(0)) as usize * BRIGHTNESSES.len() + shade) as u16)
}

impl Cut {
    pub(super) fn id(self) -> u32 {
        0x1000_0001 + self as u32
    }

    fn table(self) -> ClothingTable {
        let part = |part: u8, piece: Piece| ClothedPart { part: part.into(), model: piece.id(), textures: Vec::new() };
        let front = |new: Material| {
            vec![ClothedPart {
                textures: vec![(texture_id(SHIRT.number), texture_id(new.number))],
                ..part(CHEST, Piece::Chest)
            }]
        };
        let skirt = THIGHS.map(|thigh| part(thigh, Piece::SkirtedThigh));
        let (parts, band) = match self {
            Self::Breeches => (Vec::new(), Some(Band::Trousers)),
            Self::Shirt => (Vec::new(), Some(Band::Shirt)),
            Self::Tunic => ([&[part(HIPS, Piece::Tunic)][..], &skirt].concat(), Some(Band::Shirt)),
            Self::Boots => (Vec::new(), Some(Band::Leather)),
            Self::Jerkin => (front(JERKIN), None),
            Self::Surcoat => (front(TABARD), Some(Band::Trim)),
            Self::Cap => (vec![part(HAT, Piece::Cap)], Some(Band::Hat)),
            Self::BrimmedHat => (vec![part(HAT, Piece::BrimmedHat)], Some(Band::Hat)),
            Self::PointedHat => (vec![part(HAT, Piece::PointedHat)], Some(Band::Hat)),
        };
        let dye = |dye: usize| {
            let tint = |band: Band| Tint {
                ranges: vec![(band as u32 * SHADES as u32, SHADES as u32)],
                palette_set: shades_of(HAIRS.len() + dye),
            };
            (dye as u32 + 1, Dye { icon: 0, tints: band.map(tint).into_iter().collect() })
        };
        ClothingTable { id: self.id(), fits: vec![(HUMAN.setup, parts)], dyes: (0..DYES.len()).map(dye).collect() }
    }
}

/// The human in nothing but these garments, each with the index of its dye, and its underclothes.
pub(super) fn dressed(mut garments: Vec<(Cut, usize)>) -> Outfit {
    garments.sort_by_key(|garment| garment.0 as u32);
    let has = |cuts: &[Cut]| garments.iter().any(|garment| cuts.contains(&garment.0));
    let linen = |band: Band| band.dyed(1, SKINS.len() + HAIRS.len() + UNDYED);
    let mut outfit = Outfit {
        base_palette: BASE_PALETTE,
        sub_palettes: vec![linen(Band::Shirt), linen(Band::Trousers)],
        ..Outfit::default()
    };
    let mut bare = |parts: &[u8], old, new| outfit.texture_swaps.extend(parts.iter().map(|&part| swap(part, old, new)));
    if !has(&[Cut::Shirt, Cut::Tunic]) {
        bare(&UPPER_ARMS, SLEEVE, SKIN);
        bare(&FOREARMS, CUFF, SKIN);
        bare(if has(&[Cut::Jerkin, Cut::Surcoat]) { &[] } else { &[CHEST] }, SHIRT, SKIN);
    }
    if !has(&[Cut::Boots]) {
        bare(&SHINS, BOOT_LEG, if has(&[Cut::Breeches]) { TROUSERS } else { SKIN });
        bare(&FEET, BOOT, SKIN);
    }
    for &(cut, dye) in &garments {
        let changes = cut.table().worn(HUMAN.setup, dye as u32 + 1, |set| Some(shade_id(set, 1)));
        outfit.sub_palettes.extend(changes.sub_palettes);
        outfit.texture_swaps.extend(changes.textures);
        outfit.part_swaps.extend(changes.parts);
    }
    outfit
}

pub(super) fn add(records: &mut Records) {
    records.add(&PaletteSet { id: SKIN_SET, palettes: [1, 0, 2, 3, 4, 5].map(dye_palette).into() });
    for (index, &colour) in HAIRS.iter().chain(&DYES).enumerate() {
        let set = PaletteSet {
            id: shades_of(index),
            palettes: (0..BRIGHTNESSES.len()).map(|it| shade_id(shades_of(index), it)).collect(),
        };
        for (&id, factor) in set.palettes.iter().zip(BRIGHTNESSES) {
            records.add(&palette(id, |_| hex_of(shade(rgb(colour), factor))));
        }
        records.add(&set);
    }
    Cut::VARIANTS.iter().for_each(|cut| records.add(&cut.table()));
}
