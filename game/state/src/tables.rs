//! What the dats say of skills, spells and icons.

use rustc_hash::FxHashMap;
use storm_dat::{Component, ComponentTable, Dats, Icon, IconMaps, IdMap, Spell, SpellTable};
use storm_net::{Rules, Weenie};

/// A table that is missing or damaged gives plain names and icons.
#[derive(Default)]
pub struct Tables {
    /// Skills, vitals, experience and new characters.
    pub rules: Rules,
    spells: FxHashMap<u32, Spell>,
    /// The ids of those, in the order that a spellbook has them.
    spell_order: Vec<u32>,
    /// Each with the class of its item.
    components: FxHashMap<u32, (u32, Component)>,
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
        let spells = dats.get::<SpellTable>(SpellTable::ID).unwrap_or_default();
        let components = dats.get::<ComponentTable>(ComponentTable::ID).unwrap_or_default();
        let classes = dats.get::<IdMap>(IdMap::COMPONENT_CLASSES).unwrap_or_default();
        Self { icons: IconMaps::new(dats), ..Rules::from_dats(dats).into() }.with_magic(spells, components, &classes)
    }

    /// With these spells and components. `classes` leads from a component to the class of its item.
    pub fn with_magic(self, mut spells: SpellTable, components: ComponentTable, classes: &IdMap) -> Self {
        spells.spells.sort_by_key(|(id, spell)| (spell.display_order, *id));
        let classed = |(key, component)| Some((key, (classes.get(key)?, component)));
        Self {
            spell_order: spells.spells.iter().map(|spell| spell.0).collect(),
            spells: spells.spells.into_iter().collect(),
            components: components.components.into_iter().filter_map(classed).collect(),
            ..self
        }
    }

    /// The one with this id.
    pub fn spell(&self, id: u32) -> Option<&Spell> {
        self.spells.get(&id)
    }

    pub(crate) fn spells(&self) -> impl Iterator<Item = (u32, &Spell)> {
        self.spell_order.iter().filter_map(|&id| Some((id, self.spell(id)?)))
    }

    /// By its key, with the class of its item.
    pub(crate) fn component(&self, key: u32) -> Option<(u32, &Component)> {
        self.components.get(&key).map(|(class, component)| (*class, component))
    }

    pub(crate) fn components(&self) -> impl Iterator<Item = (u32, &Component)> {
        self.components.values().map(|(class, component)| (*class, component))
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
