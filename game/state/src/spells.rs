//! Schools, levels and components.

mod tapers;

use storm_dat::{Component, ComponentTable, Spell};

use crate::tables::Tables;

// Keys of the component table.
const CHORIZITE: u32 = 111;
const PRISMATIC_TAPER: u32 = 188;

/// By the power of a spell's first scarab: its level, and the prismatic tapers that it takes with a focus.
const BY_SCARAB: [(u32, u32); 11] =
    [(1, 0), (1, 1), (2, 2), (3, 3), (4, 3), (5, 4), (6, 4), (6, 3), (7, 4), (7, 4), (8, 4)];

/// A kind of magic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`name` describes them")]
pub enum School {
    War,
    Life,
    Item,
    Creature,
    Void,
}

/// One component of a spell.
#[derive(Clone, Debug)]
pub struct Need<'a> {
    /// `None` for a taper, while the name of the account is not known: its colour follows from that.
    pub component: Option<&'a Component>,
    /// For one cast.
    pub amount: u32,
    /// In the player's packs; of a taper, all colours together.
    pub held: u32,
}

/// One kind of component in the player's packs.
#[derive(Clone, Debug)]
pub struct Stock<'a> {
    /// Of the item.
    pub class: u32,
    /// Its row of the table.
    pub component: &'a Component,
    /// How many the player has.
    pub held: u32,
    /// How many `/fillcomps` buys it up to.
    pub wanted: u32,
}

impl School {
    /// In the order of their numbers, which start at 1.
    pub const ALL: [Self; 5] = [Self::War, Self::Life, Self::Item, Self::Creature, Self::Void];

    /// The one that a spell names by this number.
    pub fn numbered(number: u32) -> Option<Self> {
        Self::ALL.get((number as usize).wrapping_sub(1)).copied()
    }

    /// For a label.
    pub fn name(self) -> &'static str {
        ["War", "Life", "Item", "Creature", "Void"][self as usize]
    }

    /// Its bit in a spellbook filter.
    pub fn filter_bit(self) -> u32 {
        [0x8, 0x4, 0x2, 0x1, 0x2000][self as usize]
    }

    /// The class of the item that stands in for most components.
    pub(crate) fn focus(self) -> u32 {
        [15271, 15270, 15269, 15268, 43173][self as usize]
    }

    /// The integer property of the augmentation that does the same.
    pub(crate) fn infusion(self) -> u32 {
        [297, 296, 295, 294, 328][self as usize]
    }
}

/// From 1 to 8.
pub fn spell_level(spell: &Spell) -> u32 {
    BY_SCARAB[spell.scarab_power() as usize].0
}

/// `count` gives how many of a class the player has.
pub(crate) fn needs<'a>(
    spell: &Spell,
    account: &str,
    has_focus: bool,
    tables: &'a Tables,
    count: impl Fn(u32) -> u32,
) -> Vec<Need<'a>> {
    let stays = |key: &u32| !has_focus || *key == CHORIZITE || ComponentTable::scarab_power(*key).is_some();
    let prismatic = if has_focus { BY_SCARAB[spell.scarab_power() as usize].1 } else { 0 };
    let keys = tapers::formula(spell, account).into_iter().filter(stays).chain((0..prismatic).map(|_| PRISMATIC_TAPER));
    let held = |key: u32| tables.component(key).map_or(0, |(class, _)| count(class));
    let mut needs = Vec::<Need>::new();
    for key in keys {
        let need = match tables.component(key) {
            _ if account.is_empty() && spell.formula_version != 0 && tapers::COLOURED.contains(&key) => {
                Need { component: None, amount: 1, held: tapers::COLOURED.map(held).sum() }
            }
            Some((_, component)) => Need { component: Some(component), amount: 1, held: held(key) },
            None => continue,
        };
        match needs.iter_mut().find(|earlier| earlier.component == need.component) {
            Some(earlier) => earlier.amount += 1,
            None => needs.push(need),
        }
    }
    needs
}
