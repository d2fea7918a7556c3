//! Blows, deaths and the health of creatures.

use smol_str::SmolStr;

use crate::wire::{Parsed, Reader, actions};

actions! {
    /// What the player does about a creature.
    #[derive(Copy)]
    pub enum CombatAction {
        /// Until another guid, or 0, is asked for.
        0x01BF => WatchHealth(guid: u32),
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
            0x01AC => Self::Died(r.get()?),
            0x01AD => Self::Killed(r.get()?),
            0x01B1 => Self::Dealt(Hit::read(r, false)?),
            0x01B2 => Self::Taken(Hit::read(r, true)?),
            0x01B3 => Self::Missed(r.get()?),
            0x01B4 => Self::Evaded(r.get()?),
            0x01C0 => Self::Health { guid: r.get()?, share: r.get()? },
            _ => return Ok(None),
        }))
    }
}
