//! Fighting and casting.

use smol_str::SmolStr;

use super::ErrorCode;
use crate::wire::{Parsed, Reader, actions, numbered};

numbered! {
    /// What the player is ready for.
    #[derive(Default)]
    pub enum CombatMode { #[default] Peace = 1, Melee = 2, Missile = 4, Magic = 8 }
}

numbered! {
    /// Where a blow or shot is aimed.
    #[derive(Default)]
    pub enum Height { High = 1, #[default] Middle = 2, Low = 3 }
}

actions! {
    /// How the player fights. `power` is from 0 to 1; for a missile it is accuracy.
    #[derive(Copy)]
    pub enum CombatAction {
        0x0053 => SetMode(mode: CombatMode),
        /// During a run of attacks this changes only height and power.
        0x0008 => Strike { target: u32, height: Height, power: f32 },
        /// Likewise.
        0x000A => Shoot { target: u32, height: Height, power: f32 },
        0x01B7 => StopAttacking,
        /// Until another guid, or 0, is asked for.
        0x01BF => WatchHealth(guid: u32),
        /// A spell that takes no target.
        0x0048 => Cast(spell: u32),
        /// The target of a spell on self is the player.
        0x004A => CastAt { target: u32, spell: u32 },
    }
}

/// A blow or shot that landed and did not kill.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hit {
    /// The other one's name. A short one takes no allocation.
    pub name: SmolStr,
    /// 0x1 slashing, 0x2 piercing, 0x4 bludgeoning, 0x8 cold, 0x10 fire, 0x20 acid, 0x40 lightning, 0x400 nether.
    pub damage_type: u32,
    /// Of the victim's full health.
    pub share: f64,
    /// In points of health.
    pub damage: u32,
    /// Only the player's own: from 0 for the head to 8 for the foot.
    pub body_part: Option<u32>,
    /// Whether it did extra damage.
    pub is_critical: bool,
    /// 0x1 an augmentation stopped a critical hit, 0x2 reckless, 0x4 a sneak attack, 0x8 overpowering.
    pub conditions: u64,
}

/// How a fight goes. A spell's damage comes as plain text.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum CombatNews {
    /// The next swing of a run begins. The first has no such message.
    Swinging,
    /// With no error, a swing is over and another may follow. ACE ends every run with [`ErrorCode::CANCELLED`].
    Swung(ErrorCode),
    /// By the player.
    Dealt(Hit),
    /// By the player.
    Taken(Hit),
    /// The one of this name has evaded the player.
    Missed(SmolStr),
    /// The player has evaded the one of this name.
    Evaded(SmolStr),
    /// The player has killed something; a whole sentence.
    Killed(String),
    /// The player has died; a whole sentence.
    Died(String),
    /// Some player has died, with a whole sentence for those who are neither of these.
    Death { text: String, victim: u32, killer: u32 },
    /// The share of its health that a watched creature has left.
    Health { guid: u32, share: f32 },
}

impl CombatMode {
    /// The one that goes with the low 16 bits of a stance.
    pub fn of_stance(stance: u16) -> Option<Self> {
        match stance {
            0x3D => Some(Self::Peace),
            0x3C | 0x3E | 0x40 | 0x44..=0x46 => Some(Self::Melee),
            0x3F | 0x41 | 0x43 | 0x47 | 0xE8 | 0xE9 | 0x13B | 0x13C => Some(Self::Missile),
            0x49 => Some(Self::Magic),
            _ => None,
        }
    }
}

impl Hit {
    fn read(r: &mut Reader, is_taken: bool) -> Parsed<Self> {
        Ok(Self {
            name: r.get()?,
            damage_type: r.get()?,
            share: r.get()?,
            damage: r.get()?,
            body_part: r.when(is_taken.into(), Reader::u32)?,
            is_critical: r.get()?,
            conditions: r.get()?,
        })
    }
}

impl CombatNews {
    pub(super) fn read(event: u32, r: &mut Reader) -> Parsed<Option<Self>> {
        Ok(Some(match event {
            0x01A7 => Self::Swung(r.get()?),
            0x01AC => Self::Died(r.get()?),
            0x01AD => Self::Killed(r.get()?),
            0x01B1 => Self::Dealt(Hit::read(r, false)?),
            0x01B2 => Self::Taken(Hit::read(r, true)?),
            0x01B3 => Self::Missed(r.get()?),
            0x01B4 => Self::Evaded(r.get()?),
            0x01B8 => Self::Swinging,
            0x01C0 => Self::Health { guid: r.get()?, share: r.get()? },
            _ => return Ok(None),
        }))
    }
}
