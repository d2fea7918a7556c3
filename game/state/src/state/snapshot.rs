//! The player's character and belongings, for a program to read.

use std::collections::BTreeMap;

use serde::Serialize;
use storm_net::{Attribute, Object, Vital};

use super::State;
use crate::inventory::Spot;

/// Serialised, guids are strings such as `"0x50000001"`.
#[derive(Clone, Debug, Serialize)]
pub struct Snapshot {
    guid: String,
    name: String,
    level: u32,
    total_xp: u64,
    /// Without spells.
    attributes: BTreeMap<String, u32>,
    /// What is left of each.
    vitals: BTreeMap<String, u32>,
    skills: BTreeMap<u32, Skill>,
    spells: Vec<u32>,
    /// Once for each layer.
    enchantments: Vec<u16>,
    items: Vec<Item>,
}

#[derive(Clone, Debug, Serialize)]
struct Skill {
    ranks: u32,
    training: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Item {
    guid: String,
    name: String,
    container: Option<String>,
    wielded: u32,
    stack: u32,
}

fn id(guid: u32) -> String {
    format!("0x{guid:08X}")
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}

impl State {
    /// `None` until the player has been described.
    pub fn snapshot(&self) -> Option<Snapshot> {
        let (player, it) = (self.player.filter(|_| self.character.is_described())?, &self.character);
        let item = |item: &Object| Item {
            guid: id(item.guid),
            name: item.weenie.name.clone(),
            container: self.spot(item.guid).filter(|spot| matches!(spot, Spot::In(_))).map(|spot| id(spot.holder())),
            wielded: self.worn_slots(item.guid).unwrap_or(0),
            stack: item.weenie.count(),
        };
        Some(Snapshot {
            guid: id(player),
            name: it.name().into(),
            level: it.level().number,
            total_xp: it.level().experience,
            attributes: Attribute::ALL
                .map(|which| (which.name().to_lowercase(), it.attributes[which.index()].level()))
                .into(),
            vitals: Vital::ALL.map(|which| (which.name().to_lowercase(), it.current(which))).into(),
            skills: it
                .skills()
                .map(|it| (it.id, Skill { ranks: it.figure.ranks, training: it.training as u32 }))
                .collect(),
            spells: it.spells().iter().copied().collect(),
            enchantments: sorted(it.enchantments().map(|spell| spell.id.spell)),
            items: sorted(self.carried().map(item)),
        })
    }
}
