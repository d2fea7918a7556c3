//! The player's statistics, as the server tells them. `sheet` has what follows from them.

mod sheet;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use storm_net::{
    Belongings, Description, Enchantment, Location, MagicNews, NewCharacter, Options, Portrait, Progress, Properties,
    Scribe, SkillRecord, Update, VitalRecord, key,
};

pub use self::sheet::{Abilities, Burden, Figure, Level, Skill, Statistic};
use crate::enchantments::{Effect, Enchantments};
use crate::tables::Tables;

/// Updates kept for a description that has yet to come; further ones are lost.
const EARLY_UPDATES: usize = 1024;
/// Skills with higher ids are ignored.
const SKILL_IDS: u32 = 2 * NewCharacter::SKILLS;

/// Attributes, vitals, skills and spells.
#[derive(Default)]
pub struct Character {
    pub(crate) tables: Arc<Tables>,
    is_described: bool,
    /// A retail server's updates can overtake the description that they change.
    early: Vec<Update>,
    properties: Properties,
    pub(crate) attributes: [Progress; 6],
    pub(crate) vitals: [VitalRecord; 3],
    pub(crate) skills: BTreeMap<u32, SkillRecord>,
    spells: BTreeSet<u32>,
    enchantments: Enchantments,
    /// Every frame asks for them.
    abilities: Option<Abilities>,
}

impl Character {
    pub(crate) fn new(tables: Arc<Tables>) -> Self {
        Self { tables, ..Self::default() }
    }

    /// Until it is, all its figures are 0.
    pub fn is_described(&self) -> bool {
        self.is_described
    }

    /// `None` until it has been described.
    pub fn abilities(&self) -> Option<Abilities> {
        self.abilities
    }

    /// Safe to print.
    pub fn name(&self) -> &str {
        self.properties.text(key::text::NAME)
    }

    /// In all its packs.
    pub fn coins(&self) -> u32 {
        self.number(key::integer::COINS)
    }

    /// To train skills with.
    pub fn skill_credits(&self) -> u32 {
        self.number(key::integer::SKILL_CREDITS)
    }

    /// To raise things with.
    pub fn unspent_experience(&self) -> u64 {
        self.properties.long(key::long::UNSPENT_EXPERIENCE).max(0) as u64
    }

    /// What deaths have left of its vitals and skills; 1 is all.
    pub fn vitae(&self) -> f32 {
        self.enchantments.vitae()
    }

    /// The ids of those that it knows.
    pub fn spells(&self) -> &BTreeSet<u32> {
        &self.spells
    }

    /// The spells on it, without cooldowns. Their starts are in seconds of [`State::now`](crate::State::now).
    pub fn enchantments(&self) -> impl Iterator<Item = &Enchantment> {
        self.enchantments.0.iter().filter(|spell| !spell.is_cooldown())
    }

    /// The same, category by category, at the time `now` of [`State::now`](crate::State::now).
    pub fn effects(&self, now: Duration) -> impl Iterator<Item = Effect> {
        self.enchantments.effects(now)
    }

    /// Where it last died outdoors.
    pub fn corpse(&self) -> Option<&Location> {
        self.properties.positions.get(&key::position::CORPSE)
    }

    pub(crate) fn number(&self, key: u32) -> u32 {
        self.properties.integer(key).max(0) as u32
    }

    pub(crate) fn describe(&mut self, description: Description, now: f64) {
        let Description { mut properties, attributes, vitals, skills, spells, enchantments, .. } = description;
        properties.texts.values_mut().for_each(|text| *text = crate::chat::one_line(text));
        (self.is_described, self.properties, self.attributes, self.vitals) = (true, properties, attributes, vitals);
        self.skills = skills.into_iter().filter(|skill| skill.0 < SKILL_IDS).collect();
        (self.spells, self.enchantments) = (spells.into_iter().collect(), Enchantments::default());
        self.hear(MagicNews::Enchanted(enchantments), now);
        std::mem::take(&mut self.early).into_iter().for_each(|update| self.update(update));
    }

    /// Writes the description that would give this character at the time `now`.
    pub(crate) fn retell(&self, scribe: &mut Scribe, player: u32, options: &Options, now: f64) {
        let Self { properties, attributes, vitals, .. } = self;
        scribe.describe(Portrait {
            player,
            properties,
            attributes: *attributes,
            vitals: *vitals,
            skills: &mut self.skills.iter().map(|(&id, &skill)| (id, skill)),
            spells: &mut self.spells.iter().copied(),
            options,
            belongings: &Belongings::default(),
        });
        // Backwards, because among equals the last to come counts.
        scribe.enchant(self.enchantments.0.iter().rev().map(|it| Enchantment { start: it.start - now, ..*it }));
    }

    pub(crate) fn update(&mut self, update: Update) {
        if !self.is_described {
            return self.early.extend((self.early.len() < EARLY_UPDATES).then_some(update));
        }
        match update {
            Update::Set(key, storm_net::Value::Text(text)) => {
                self.properties.texts.insert(key, crate::chat::one_line(&text));
            }
            Update::Set(key, value) => self.properties.set(key, value),
            Update::Remove(kind, key) => self.properties.remove(kind, key),
            Update::Attribute(which, progress) => self.attributes[which.index()] = progress,
            Update::AttributeRanks(which, ranks) => self.attributes[which.index()].ranks = ranks,
            Update::Vital(which, record) => self.vitals[which.index()] = record,
            Update::Current(which, value) => self.vitals[which.index()].current = value,
            Update::Skill(id @ ..SKILL_IDS, record) => _ = self.skills.insert(id, record),
            Update::SkillRanks(id @ ..SKILL_IDS, ranks) => self.skills.entry(id).or_default().progress.ranks = ranks,
            Update::Training(id @ ..SKILL_IDS, training) => self.skills.entry(id).or_default().training = training,
            Update::Skill(..) | Update::SkillRanks(..) | Update::Training(..) | Update::Stack { .. } => {}
        }
        self.abilities = self.work_out_abilities();
    }

    pub(crate) fn hear(&mut self, news: MagicNews, now: f64) {
        match news {
            MagicNews::Learned(spell) => _ = self.spells.insert(spell),
            MagicNews::Forgotten(spell) => _ = self.spells.remove(&spell),
            MagicNews::Enchanted(spells) => self.enchantments.add(spells, now),
            MagicNews::Expired(ids) | MagicNews::Dispelled(ids) => self.enchantments.remove(&ids),
            MagicNews::Purged { harmful_only } => self.enchantments.purge(harmful_only),
        }
        self.abilities = self.work_out_abilities();
    }
}
