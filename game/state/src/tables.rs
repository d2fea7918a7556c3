//! What the dats say of skills, spells and icons.

use rustc_hash::FxHashMap;
use storm_dat::{Dats, Icon, IconMaps, Spell, SpellTable};
use storm_net::{Rules, Weenie};

/// A table that is missing or damaged gives plain names and icons.
#[derive(Default)]
pub struct Tables {
    /// Skills, vitals, experience and new characters.
    pub rules: Rules,
    spells: FxHashMap<u32, Spell>,
    icons: IconMaps,
}

impl From<Rules> for Tables {
    fn from(rules: Rules) -> Self {
        Self { rules, ..Self::default() }
    }
}

impl Tables {
    /// Reads them.
    pub fn from_dats(dats: &Dats) -> Self {
        let spells = dats.get::<SpellTable>(SpellTable::ID).unwrap_or_default().spells.into_iter().collect();
        Self { rules: Rules::from_dats(dats), spells, icons: IconMaps::new(dats) }
    }

    /// The layers of an item's icon.
    pub fn icon(&self, item: &Weenie) -> Icon {
        Icon {
            underlay: item.icon_underlay.unwrap_or(0),
            picture: item.icon,
            overlay: item.icon_overlay.unwrap_or(0),
            ..self.icons.item(item.item_type, item.icon_effects.unwrap_or(0))
        }
    }

    /// The layers of a spell's.
    pub fn spell_icon(&self, id: u32) -> Icon {
        self.spells.get(&id).map(|spell| self.icons.spell(spell)).unwrap_or_default()
    }

    /// Or its number.
    pub fn spell_name(&self, id: u32) -> String {
        self.spells.get(&id).map_or_else(|| format!("Spell {id}"), |spell| spell.name.clone())
    }

    /// Or its number.
    pub fn skill_name(&self, id: u32) -> String {
        self.rules.skill(id).map_or_else(|| format!("Skill {id}"), |skill| skill.name.clone())
    }
}
