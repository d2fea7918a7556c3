//! Places among a human's parts, which are in the game's order:
//! hips, left leg, right leg, chest, left arm, right arm, head.

pub(super) const PARTS: usize = 34;
pub(super) const HIPS: u8 = 0;
pub(super) const THIGHS: [u8; 2] = [1, 5];
pub(super) const SHINS: [u8; 2] = [2, 6];
/// With the toes.
pub(super) const FEET: [u8; 4] = [3, 4, 7, 8];
pub(super) const CHEST: u8 = 9;
pub(super) const UPPER_ARMS: [u8; 2] = [10, 13];
pub(super) const FOREARMS: [u8; 2] = [11, 14];
pub(super) const LEFT_FOREARM: u8 = 11;
pub(super) const LEFT_HAND: u8 = 12;
pub(super) const RIGHT_HAND: u8 = 15;
pub(super) const HEAD: u8 = 16;
pub(super) const HAT: u8 = 21;
