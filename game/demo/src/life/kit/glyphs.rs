//! What each icon shows.

use crate::art::glyph::Shape::*;
use crate::art::glyph::{DYED, Glyph};

const STEEL: u32 = 0xB8C4D0;
const GOLD: u32 = 0xE0B040;
const WOOD: u32 = 0x8A5C30;
const HIDE: u32 = 0x7A4E2A;
const DARK: u32 = 0x3A2818;
const PAPER: u32 = 0xE8DCB8;
const GLASS: u32 = 0xA8C8D0;
const GLINT: u32 = 0xF0F4F8;
const RED: u32 = 0xC03028;

pub(super) const SHIRT: Glyph = &[
    (Plate(&[11, 5, 21, 5, 29, 11, 26, 18, 23, 16, 23, 28, 9, 28, 9, 16, 6, 18, 3, 11]), DYED),
    (Plate(&[12, 5, 20, 5, 16, 13]), PAPER),
    (Bar([16.0, 14.0, 16.0, 19.0], 0.6), GOLD),
];
pub(super) const TUNIC: Glyph = &[
    (Plate(&[11, 3, 21, 3, 29, 10, 26, 16, 22, 14, 22, 19, 26, 29, 6, 29, 10, 19, 10, 14, 6, 16, 3, 10]), DYED),
    (Plate(&[13, 3, 19, 3, 16, 9]), PAPER),
    (Bar([10.5, 19.0, 21.5, 19.0], 1.3), DARK),
    (Bar([7.5, 27.5, 24.5, 27.5], 1.0), GOLD),
];
pub(super) const TROUSERS: Glyph = &[
    (Plate(&[9, 4, 23, 4, 26, 29, 18, 29, 16, 14, 14, 29, 6, 29]), DYED),
    (Bar([9.5, 5.5, 22.5, 5.5], 1.6), DARK),
    (Oval([16.0, 5.5, 1.8, 1.8]), GOLD),
];
pub(super) const BOOTS: Glyph = &[
    (Plate(&[9, 5, 20, 5, 20, 19, 28, 23, 28, 27, 8, 27]), HIDE),
    (Plate(&[8, 4, 21, 4, 21, 10, 8, 10]), WOOD),
    (Bar([8.5, 27.0, 27.5, 27.0], 1.2), DARK),
    (Oval([18.0, 19.0, 1.5, 1.5]), GOLD),
];
pub(super) const JERKIN: Glyph = &[
    (Plate(&[9, 4, 13, 4, 16, 10, 19, 4, 23, 4, 24, 12, 26, 14, 24, 28, 8, 28, 6, 14, 8, 12]), DYED),
    (Bar([16.0, 11.0, 16.0, 27.0], 0.7), DARK),
    (Oval([13.0, 15.0, 1.2, 1.2]), GOLD),
    (Oval([13.0, 20.0, 1.2, 1.2]), GOLD),
    (Oval([19.0, 15.0, 1.2, 1.2]), GOLD),
    (Oval([19.0, 20.0, 1.2, 1.2]), GOLD),
];
pub(super) const SURCOAT: Glyph = &[
    (Oval([7.0, 9.0, 5.0, 4.0]), STEEL),
    (Oval([25.0, 9.0, 5.0, 4.0]), STEEL),
    (Plate(&[9, 4, 23, 4, 23, 18, 25, 29, 7, 29, 9, 18]), DYED),
    (Plate(&[16, 9, 21, 16, 16, 23, 11, 16]), PAPER),
];
pub(super) const CAP: Glyph = &[
    (Oval([16.0, 16.0, 11.0, 9.0]), DYED),
    (Bar([6.0, 22.0, 26.0, 22.0], 2.2), DARK),
    (Bar([20.0, 15.0, 27.0, 6.0], 1.3), RED),
];
pub(super) const HAT: Glyph = &[
    (Oval([16.0, 21.0, 14.0, 5.0]), DYED),
    (Plate(&[10, 8, 22, 8, 24, 21, 8, 21]), DYED),
    (Bar([9.5, 18.5, 22.5, 18.5], 1.5), GOLD),
];
pub(super) const POINTED_HAT: Glyph = &[
    (Oval([16.0, 25.0, 13.0, 4.0]), DYED),
    (Plate(&[21, 2, 23, 24, 8, 24, 14, 10]), DYED),
    (Bar([10.0, 22.0, 22.0, 22.0], 1.4), GOLD),
    (Oval([17.0, 14.0, 1.5, 1.5]), GOLD),
];
pub(super) const SWORD: Glyph = &[
    (Plate(&[29, 3, 28, 9, 13, 23, 9, 19, 23, 4]), STEEL),
    (Bar([10.0, 22.0, 5.0, 27.0], 1.6), HIDE),
    (Bar([6.5, 16.5, 15.5, 25.5], 1.5), GOLD),
    (Oval([4.5, 27.5, 2.3, 2.3]), GOLD),
];
pub(super) const DAGGER: Glyph = &[
    (Plate(&[26, 6, 24, 14, 16, 20, 12, 16, 18, 8]), STEEL),
    (Bar([13.0, 19.0, 8.0, 24.0], 1.8), DARK),
    (Bar([10.0, 14.5, 17.5, 22.0], 1.3), GOLD),
    (Oval([7.0, 25.0, 2.2, 2.2]), GOLD),
];
pub(super) const STAFF: Glyph = &[
    (Bar([5.0, 28.0, 21.0, 11.0], 1.6), WOOD),
    (Hoop([23.0, 9.0, 5.5], 1.2), GOLD),
    (Oval([23.0, 9.0, 4.0, 4.0]), DYED),
    (Oval([21.6, 7.6, 1.2, 1.2]), GLINT),
];
pub(super) const SHIELD: Glyph = &[
    (Oval([16.0, 16.0, 13.0, 13.0]), STEEL),
    (Oval([16.0, 16.0, 10.8, 10.8]), DYED),
    (Bar([16.0, 6.5, 16.0, 25.5], 1.3), PAPER),
    (Bar([6.5, 16.0, 25.5, 16.0], 1.3), PAPER),
    (Oval([16.0, 16.0, 4.0, 4.0]), STEEL),
];
pub(super) const RING: Glyph = &[
    (Hoop([16.0, 19.0, 7.5], 2.0), GOLD),
    (Plate(&[12, 5, 20, 5, 23, 9, 16, 15, 9, 9]), DYED),
    (Oval([14.0, 7.5, 1.1, 1.1]), GLINT),
];
pub(super) const AMULET: Glyph = &[
    (Hoop([16.0, 11.0, 8.0], 0.9), GOLD),
    (Oval([16.0, 22.0, 7.0, 7.5]), GOLD),
    (Oval([16.0, 22.0, 4.5, 5.0]), DYED),
    (Oval([14.6, 20.4, 1.1, 1.1]), GLINT),
];
pub(super) const COINS: Glyph = &[
    (Oval([12.0, 23.0, 8.0, 4.5]), GOLD),
    (Oval([12.0, 19.5, 8.0, 4.5]), GOLD),
    (Oval([12.0, 16.0, 8.0, 4.5]), GOLD),
    (Oval([12.0, 12.5, 8.0, 4.5]), GOLD),
    (Oval([22.0, 21.0, 7.0, 7.0]), GOLD),
    (Hoop([22.0, 21.0, 3.6], 0.6), WOOD),
];
pub(super) const APPLE: Glyph = &[
    (Bar([16.0, 10.0, 17.5, 4.0], 0.9), DARK),
    (Oval([12.5, 19.0, 7.5, 9.0]), DYED),
    (Oval([19.5, 19.0, 7.5, 9.0]), DYED),
    (Plate(&[18, 8, 21, 4, 26, 4, 23, 8]), 0x58A040),
    (Oval([10.5, 15.0, 1.3, 2.0]), GLINT),
];
pub(super) const BREAD: Glyph = &[
    (Oval([16.0, 18.0, 13.0, 8.0]), 0xC88C48),
    (Bar([9.0, 18.0, 12.0, 13.0], 0.9), PAPER),
    (Bar([14.5, 18.5, 17.5, 12.5], 0.9), PAPER),
    (Bar([20.0, 18.5, 22.5, 14.0], 0.9), PAPER),
];
pub(super) const POTION: Glyph = &[
    (Plate(&[13, 6, 19, 6, 19, 14, 13, 14]), GLASS),
    (Oval([16.0, 20.0, 9.0, 9.0]), GLASS),
    (Oval([16.0, 20.7, 7.4, 7.2]), DYED),
    (Bar([14.3, 4.5, 17.7, 4.5], 2.0), WOOD),
    (Oval([12.5, 17.0, 1.3, 1.9]), GLINT),
];
pub(super) const BANDAGES: Glyph = &[
    (Hoop([16.0, 10.0, 4.5], 1.0), DARK),
    (Plate(&[4, 10, 28, 10, 28, 26, 4, 26]), PAPER),
    (Bar([16.0, 14.0, 16.0, 22.0], 1.8), RED),
    (Bar([12.0, 18.0, 20.0, 18.0], 1.8), RED),
];
pub(super) const GEM: Glyph = &[
    (Plate(&[10, 6, 22, 6, 28, 13, 16, 28, 4, 13]), DYED),
    (Plate(&[11, 13, 21, 13, 16, 27]), DYED),
    (Plate(&[13, 7, 19, 7, 21, 13, 11, 13]), DYED),
    (Oval([10.0, 10.0, 1.2, 1.2]), GLINT),
];
pub(super) const BOOK: Glyph = &[
    (Plate(&[8, 6, 27, 6, 27, 28, 8, 28]), PAPER),
    (Plate(&[5, 4, 25, 4, 25, 25, 5, 25]), DYED),
    (Bar([7.0, 5.5, 7.0, 25.5], 2.0), DARK),
    (Plate(&[17, 9, 21, 14, 17, 19, 13, 14]), GOLD),
];
pub(super) const LETTER: Glyph = &[
    (Plate(&[3, 8, 29, 8, 29, 25, 3, 25]), PAPER),
    (Plate(&[3, 8, 29, 8, 16, 19]), PAPER),
    (Oval([16.0, 18.0, 3.4, 3.4]), RED),
];
pub(super) const SACK: Glyph = &[
    (Plate(&[10, 3, 22, 3, 19, 11, 13, 11]), DYED),
    (Oval([16.0, 20.0, 11.0, 9.5]), DYED),
    (Bar([12.0, 10.5, 20.0, 10.5], 1.3), PAPER),
    (Bar([19.0, 11.0, 22.0, 16.0], 0.8), PAPER),
];
pub(super) const PACK: Glyph = &[
    (Hoop([16.0, 8.0, 4.0], 1.0), DARK),
    (Plate(&[7, 8, 25, 8, 27, 28, 5, 28]), DYED),
    (Plate(&[6, 7, 26, 7, 25, 17, 16, 20, 7, 17]), WOOD),
    (Bar([16.0, 14.0, 16.0, 23.0], 1.3), DARK),
    (Oval([16.0, 20.0, 2.0, 2.0]), GOLD),
];
pub(super) const CHEST: Glyph = &[
    (Plate(&[3, 15, 29, 15, 29, 27, 3, 27]), WOOD),
    (Plate(&[7, 7, 25, 7, 29, 11, 29, 16, 3, 16, 3, 11]), WOOD),
    (Bar([8.5, 8.0, 8.5, 26.0], 1.0), STEEL),
    (Bar([23.5, 8.0, 23.5, 26.0], 1.0), STEEL),
    (Oval([16.0, 17.0, 2.5, 3.2]), GOLD),
];
pub(super) const SIGN: Glyph = &[
    (Bar([16.0, 4.0, 16.0, 29.0], 1.8), HIDE),
    (Plate(&[4, 7, 25, 7, 30, 13, 25, 19, 4, 19]), 0xC8A068),
    (Bar([8.0, 11.0, 22.0, 11.0], 0.6), DARK),
    (Bar([8.0, 15.0, 18.0, 15.0], 0.6), DARK),
];
pub(super) const PERSON: Glyph = &[
    (Plate(&[4, 29, 6, 22, 13, 19, 19, 19, 26, 22, 28, 29]), DYED),
    (Oval([16.0, 10.0, 7.0, 7.5]), HIDE),
    (Oval([16.0, 13.0, 5.5, 6.5]), 0xE8B494),
];
pub(super) const HAMMER: Glyph =
    &[(Bar([7.0, 27.0, 20.0, 11.0], 1.7), WOOD), (Plate(&[17, 3, 29, 14, 24, 19, 12, 8]), STEEL)];
pub(super) const BOW: Glyph = &[
    (Bar([9.0, 4.0, 20.0, 8.0], 1.3), WOOD),
    (Bar([20.0, 8.0, 25.0, 15.0], 1.5), WOOD),
    (Bar([25.0, 15.0, 27.0, 26.0], 1.3), WOOD),
    (Bar([9.0, 4.0, 27.0, 26.0], 0.4), PAPER),
    (Bar([5.0, 26.0, 25.0, 8.0], 0.7), PAPER),
    (Plate(&[29, 4, 27, 11, 22, 6]), STEEL),
];
pub(super) const STAR: Glyph = &[
    (Plate(&[16, 2, 19, 13, 30, 16, 19, 19, 16, 30, 13, 19, 2, 16, 13, 13]), DYED),
    (Oval([16.0, 16.0, 3.0, 3.0]), GLINT),
];
pub(super) const ARROWS: Glyph = &[
    (Bar([6.0, 26.0, 24.0, 8.0], 0.9), WOOD),
    (Plate(&[29, 3, 26, 12, 20, 6]), STEEL),
    (Plate(&[3, 23, 8, 18, 10, 22, 14, 24, 9, 29, 8, 24]), RED),
];
pub(super) const SCARAB: Glyph = &[
    (Bar([5.0, 11.0, 27.0, 25.0], 0.9), DARK),
    (Bar([27.0, 11.0, 5.0, 25.0], 0.9), DARK),
    (Oval([16.0, 8.0, 4.5, 4.0]), DYED),
    (Oval([16.0, 19.0, 8.0, 9.5]), DYED),
    (Bar([16.0, 12.0, 16.0, 27.0], 0.5), DARK),
];
pub(super) const HERB: Glyph = &[
    (Bar([14.0, 29.0, 17.0, 10.0], 0.9), WOOD),
    (Oval([9.5, 19.0, 6.0, 3.2]), DYED),
    (Oval([22.5, 16.0, 6.0, 3.2]), DYED),
    (Oval([17.0, 8.0, 3.4, 6.0]), DYED),
];
pub(super) const POWDER: Glyph =
    &[(Plate(&[16, 7, 26, 21, 6, 21]), DYED), (Plate(&[3, 20, 29, 20, 24, 27, 8, 27]), WOOD)];
pub(super) const CHARM: Glyph = &[
    (Bar([16.0, 14.0, 16.0, 28.0], 2.0), WOOD),
    (Plate(&[16, 2, 24, 11, 16, 20, 8, 11]), DYED),
    (Oval([16.0, 11.0, 2.2, 2.2]), GOLD),
];
pub(super) const HEART: Glyph = &[
    (Plate(&[4, 15, 28, 15, 16, 29]), DYED),
    (Oval([10.5, 12.0, 7.0, 7.0]), DYED),
    (Oval([21.5, 12.0, 7.0, 7.0]), DYED),
    (Oval([9.0, 10.0, 1.6, 1.6]), GLINT),
];
pub(super) const FLAME: Glyph = &[
    (Plate(&[29, 3, 20, 24, 8, 12]), DYED),
    (Oval([12.0, 20.0, 9.0, 9.0]), DYED),
    (Oval([11.5, 20.5, 4.5, 4.5]), GLINT),
];
pub(super) const SCROLL: Glyph = &[
    (Plate(&[8, 6, 24, 6, 24, 26, 8, 26]), PAPER),
    (Bar([6.0, 6.0, 26.0, 6.0], 2.3), PAPER),
    (Bar([6.0, 26.0, 26.0, 26.0], 2.3), PAPER),
    (Plate(&[16, 10, 21, 16, 16, 22, 11, 16]), DYED),
];
pub(super) const TINTED_SWORD: Glyph = &[(SWORD[0].0, DYED), SWORD[1], SWORD[2], SWORD[3]];
pub(super) const LONGBOW: Glyph = &[(BOW[0].0, RED), (BOW[1].0, GOLD), (BOW[2].0, RED), BOW[3], BOW[4], BOW[5]];
