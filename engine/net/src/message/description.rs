//! All that a server says of the player on entering the world.

use super::{Content, Enchantment, Options, Progress, Properties, SkillRecord, VitalRecord};
use crate::wire::{Parsed, Reader, layouts};

/// It replaces all that was known of the player. Each item is created separately.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Description {
    /// Its guid.
    pub player: u32,
    /// Name, level, experience, burden and the rest.
    pub properties: Properties,
    /// In the order of [`Attribute::ALL`](super::Attribute::ALL).
    pub attributes: [Progress; 6],
    /// In the order of [`Vital::ALL`](super::Vital::ALL).
    pub vitals: [VitalRecord; 3],
    /// By id.
    pub skills: Vec<(u32, SkillRecord)>,
    /// Those that it knows.
    pub spells: Vec<u32>,
    /// Cooldowns and vitae among them.
    pub enchantments: Vec<Enchantment>,
    /// As far as they could be read.
    pub options: Options,
    /// `None` if the options that come before them hold something of unknown length. The creations then have to do.
    pub belongings: Option<Belongings>,
}

layouts! {
    /// What the player has. A side pack's contents follow in their own message.
    pub struct Belongings { pub main_pack: Vec<Content>, pub worn: Vec<WornItem> }

    /// Something that is worn or held.
    #[derive(Copy)]
    pub struct WornItem {
        pub guid: u32,
        /// Bits of [`slot`](super::slot).
        pub slots: u32,
        pub clothing_priority: u32,
    }
}

impl Description {
    pub(super) fn read(player: u32, r: &mut Reader) -> Parsed<Self> {
        let [tables, _weenie_type] = r.get()?;
        let properties = Properties::read(r, tables, Properties::DESCRIBED)?;
        let mut it = Self { player, properties, ..Self::default() };

        let [parts, _has_health]: [u32; 2] = r.get()?;
        let present = r.when(parts & 0x1, Reader::u32)?.unwrap_or(0);
        for index in (0..9).filter(|bit| present & 1 << bit != 0) {
            if index < 6 { it.attributes[index] = r.get()? } else { it.vitals[index - 6] = r.get()? }
        }
        it.skills = r.when(parts & 0x2, |r| r.table(Reader::get))?.unwrap_or_default();
        it.spells.extend(r.when(parts & 0x100, |r| r.table(Reader::f32))?.into_iter().flatten().map(|it| it.0));
        let lists = r.when(parts & 0x200, Reader::u32)?.unwrap_or(0);
        // Those that multiply, those that add, cooldowns, and then vitae.
        for flag in [0x1, 0x2, 0x8] {
            it.enchantments.extend(r.when(lists & flag, Reader::get::<Vec<Enchantment>>)?.unwrap_or_default());
        }
        it.enchantments.extend(r.when(lists & 0x4, Reader::get::<Enchantment>)?);

        it.belongings = it.options.read_described(r).and_then(|()| r.get()).ok();
        Ok(it)
    }
}
