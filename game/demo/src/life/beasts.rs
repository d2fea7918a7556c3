//! The dungeon's monsters. Two have the human's joints and motions; two have their own.

mod bones;
mod golem;
mod rig;
mod spider;
mod wisp;

use strum::VariantArray;

use super::human::HUMAN;
use super::{Body, FIRST_BEAST, FIRST_ICON, kit, sounds};
use crate::art::glyph::Glyph;
use crate::art::glyph::Shape::*;
use crate::records::{Records, image_id, setup_id};

const ICONS: u16 = FIRST_ICON + 0xC0;
/// For its parts and materials.
const NUMBERS_PER_BEAST: u16 = 0x10;

/// A kind of monster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Beast {
    /// Knee high, and bites.
    Spider,
    /// Holds a weapon as a human does.
    Skeleton,
    /// A floating flame that casts.
    Wisp,
    /// Of boulders, and strikes with its fists.
    Golem,
}

impl Beast {
    /// Each of them.
    pub const ALL: &[Self] = Self::VARIANTS;

    const fn number(self) -> u16 {
        FIRST_BEAST + NUMBERS_PER_BEAST * self as u16
    }

    /// What it is made from.
    pub fn body(self) -> Body {
        let motion_table = match self {
            Self::Skeleton | Self::Golem => HUMAN.motion_table,
            Self::Spider | Self::Wisp => 0x0900_0100 + self as u32,
        };
        Body { setup: setup_id(self.number()), motion_table, sound_table: sounds::FIRST_BEAST_TABLE + self as u32 }
    }

    /// A RenderSurface.
    pub fn icon(self) -> u32 {
        image_id(ICONS + self as u16)
    }

    #[rustfmt::skip]
    fn glyph(self) -> Glyph {
        match self {
            Self::Spider => &[
                (Bar([4.0, 6.0, 28.0, 26.0], 0.9), 0x70503C), (Bar([28.0, 6.0, 4.0, 26.0], 0.9), 0x70503C),
                (Bar([2.0, 13.0, 30.0, 19.0], 0.9), 0x70503C), (Bar([30.0, 13.0, 2.0, 19.0], 0.9), 0x70503C),
                (Oval([16.0, 11.0, 6.0, 7.5]), 0xB05828), (Oval([16.0, 21.0, 4.0, 4.5]), 0x70503C),
            ],
            Self::Skeleton => &[
                (Plate(&[10, 18, 22, 18, 21, 28, 11, 28]), 0xD8CCA8), (Oval([16.0, 13.0, 10.0, 10.0]), 0xE4DCC0),
                (Oval([12.0, 15.0, 2.6, 3.0]), 0x201410), (Oval([20.0, 15.0, 2.6, 3.0]), 0x201410),
            ],
            Self::Wisp => &[(Plate(&[17, 2, 25, 19, 7, 19]), 0xE86018), (Oval([16.0, 20.0, 9.0, 9.0]), 0xF08820), (Oval([16.0, 21.0, 4.5, 5.0]), 0xFFE890)],
            Self::Golem => &[
                (Plate(&[2, 29, 4, 17, 28, 17, 30, 29]), 0x6C7068), (Plate(&[10, 4, 22, 4, 25, 20, 7, 20]), 0x8C9088),
                (Bar([11.5, 12.0, 14.0, 13.0], 1.2), 0x60E8FF), (Bar([20.5, 12.0, 18.0, 13.0], 1.2), 0x60E8FF),
            ],
        }
    }
}

pub(super) fn add(records: &mut Records) {
    for &beast in Beast::ALL {
        let add = match beast {
            Beast::Spider => spider::add,
            Beast::Skeleton => bones::add,
            Beast::Wisp => wisp::add,
            Beast::Golem => golem::add,
        };
        add(beast.body(), beast.number(), records);
        kit::add_icon(records, ICONS + beast as u16, beast.glyph(), 0);
    }
}
