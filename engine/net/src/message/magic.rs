//! The spells that the player knows, and those that are on it.

use crate::wire::{Field, Parsed, Reader, layouts};

layouts! {
    /// Which enchantment is meant. One spell can be on the player several times.
    #[derive(Copy, Eq)]
    pub struct Layer { pub spell: u16, pub layer: u16 }
}

/// A spell that is on the player. Only the server ends it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Enchantment {
    /// A cooldown's spell is [`Self::FIRST_COOLDOWN`] plus the items' cooldown id.
    pub id: Layer,
    /// Only the most powerful of a category counts.
    pub category: u16,
    /// Ranks it within its category.
    pub power: u32,
    /// In seconds from when this message came, so 0 or less.
    pub start: f64,
    /// In seconds from its start; less than 0 for vitae and the spells of worn items, which do not run out.
    pub duration: f64,
    /// The guid of who or what cast it.
    pub caster: u32,
    /// What kind of statistic it changes, and how: [`Self::ON_SKILL`] and the rest.
    pub flags: u32,
    /// Which one.
    pub key: u32,
    /// By how much.
    pub value: f32,
    /// The set of equipment that it comes from, or 0.
    pub set: u32,
}

/// A change to the player's spells.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum MagicNews {
    /// The spell with this id is in the book.
    Learned(u32),
    /// It no longer is.
    Forgotten(u32),
    /// Each is added, or replaces the one with its id.
    Enchanted(Vec<Enchantment>),
    /// These have run out.
    Expired(Vec<Layer>),
    /// These have ended, which needs no notice: an item has come off, say.
    Dispelled(Vec<Layer>),
    /// All that would run out have ended, except for cooldowns.
    Purged { harmful_only: bool },
}

#[allow(missing_docs, reason = "a flag is described where its name is not enough")]
impl Enchantment {
    pub const ON_ATTRIBUTE: u32 = 0x1;
    pub const ON_VITAL: u32 = 0x2;
    pub const ON_SKILL: u32 = 0x10;
    /// On all of its kind.
    pub const ON_ALL: u32 = 0x2000;
    pub const MULTIPLIES: u32 = 0x4000;
    pub const ADDS: u32 = 0x8000;
    pub const ON_ATTACK_SKILLS: u32 = 0x1_0000;
    pub const ON_DEFENCE_SKILLS: u32 = 0x2_0000;
    /// The weakness after a death, which multiplies vitals and skills.
    pub const VITAE: u32 = 0x80_0000;
    pub const COOLDOWN: u32 = 0x100_0000;
    pub const HELPFUL: u32 = 0x200_0000;
    pub const FIRST_COOLDOWN: u16 = 0x8000;

    /// Whether it has any of these flags.
    pub fn is(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    /// Whether it only keeps an item from being used again.
    pub fn is_cooldown(&self) -> bool {
        self.is(Self::COOLDOWN) || self.id.spell >= Self::FIRST_COOLDOWN
    }
}

impl Field for Enchantment {
    fn read(r: &mut Reader) -> Parsed<Self> {
        let (id, category, has_set, power) = (r.get()?, r.get()?, r.u16()?, r.get()?);
        let (start, duration, caster) = (r.get()?, r.get()?, r.get()?);
        // How it fades.
        r.skip(16)?;
        let (flags, key, value) = (r.get()?, r.get()?, r.get()?);
        let set = r.when(has_set.into(), Reader::u32)?.unwrap_or(0);
        Ok(Self { id, category, power, start, duration, caster, flags, key, value, set })
    }
}

impl MagicNews {
    pub(super) fn read(event: u32, r: &mut Reader) -> Parsed<Option<Self>> {
        Ok(Some(match event {
            0x02C1 => Self::Learned(r.get::<Layer>()?.spell.into()),
            0x01A8 => Self::Forgotten(r.get::<Layer>()?.spell.into()),
            0x02C2 => Self::Enchanted(vec![r.get()?]),
            0x02C4 => Self::Enchanted(r.get()?),
            0x02C3 => Self::Expired(vec![r.get()?]),
            0x02C5 => Self::Expired(r.get()?),
            0x02C7 => Self::Dispelled(vec![r.get()?]),
            0x02C8 => Self::Dispelled(r.get()?),
            0x02C6 | 0x0312 => Self::Purged { harmful_only: event == 0x0312 },
            _ => return Ok(None),
        }))
    }
}
