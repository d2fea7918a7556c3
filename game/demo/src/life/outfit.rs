//! Choosing colours and a cut from the wardrobe.

use storm_dat::PartSwap;

use super::human::Piece;
use super::wardrobe::Band::*;
use super::wardrobe::*;
use super::{Outfit, skeleton};
use crate::noise::Dice;

impl Outfit {
    /// An outfit for the human. Any 196,608 numbers in a row give as many different colourings.
    pub fn numbered(number: u32) -> Self {
        const COLOURINGS: usize = SKINS.len() * HAIRS.len() * DYES.len().pow(3);
        // A step that shares no factor with the count visits every colouring, and makes neighbours differ all over.
        let mut rest = (u64::from(number) * 121_499 % COLOURINGS as u64) as usize;
        let mut digit = |base: usize| (rest % base, rest /= base).0;
        let (first_hair, first_dye) = (SKINS.len(), SKINS.len() + HAIRS.len());
        let (skin, hair) = (digit(SKINS.len()), first_hair + digit(HAIRS.len()));
        let [shirt, trousers, trim] = [(); 3].map(|()| first_dye + digit(DYES.len()));
        let mut dice = Dice::new(number);
        let (eyes, hat) = (first_dye + EYE_DYES[dice.below(EYE_DYES.len())], first_dye + dice.below(DYES.len()));
        let sub_palettes = vec![
            Skin.dyed(2, skin),
            Hair.dyed(1, hair),
            Eyes.dyed(1, eyes),
            Shirt.dyed(1, shirt),
            Trim.dyed(1, trim),
            Trousers.dyed(1, trousers),
            Hat.dyed(1, hat),
        ];
        let mut outfit = Self { base_palette: BASE_PALETTE, sub_palettes, ..Self::default() };
        outfit.cut(&mut dice);
        outfit
    }

    fn cut(&mut self, dice: &mut Dice) {
        let mut wear = |part, piece: Piece| self.part_swaps.push(PartSwap { part, model: piece.id() });
        let mut show = |part, old, new| self.texture_swaps.push(swap(part, old, new));
        if dice.chance(0.45) {
            wear(skeleton::HEAD, Piece::LongHairedHead);
        } else if dice.chance(0.5) {
            show(skeleton::HEAD, FACE, BEARDED_FACE);
        }
        if dice.chance(0.65) {
            wear(skeleton::HIPS, Piece::Tunic);
            skeleton::THIGHS.into_iter().for_each(|thigh| wear(thigh, Piece::SkirtedThigh));
        }
        if let Some(&front) = [JERKIN, TABARD].get(dice.below(4)) {
            show(skeleton::CHEST, SHIRT, front);
        }
        if let Some(&hat) = [Piece::BrimmedHat, Piece::Cap, Piece::PointedHat].get(dice.below(6)) {
            wear(skeleton::HAT, hat);
        }
    }
}
