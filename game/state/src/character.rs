//! The player's statistics, and what movement needs of them.

use std::collections::BTreeMap;

use storm_net::{Enchantment, Formula, Rules, Stat, Stats};

/// Spells kept as being on the player; further ones are ignored.
const ENCHANTMENTS: usize = 1024;
const STRENGTH: u32 = 1;
const JUMP: u32 = 22;
const RUN: u32 = 24;

const LOAD: u32 = 5;
const CARRYING_AUGMENTATIONS: u32 = 230;
const JACK_OF_ALL_TRADES: u32 = 326;
const SPECIALIST_AURA: u32 = 344;
const ALL_SKILLS_AURA: u32 = 365;
const ENLIGHTENMENT: u32 = 390;
const PROPERTIES: [u32; 6] =
    [LOAD, CARRYING_AUGMENTATIONS, JACK_OF_ALL_TRADES, SPECIALIST_AURA, ALL_SKILLS_AURA, ENLIGHTENMENT];
const MOST_STAMINA: u32 = 3;
const STAMINA: u32 = 4;

// An enchantment's flags.
const ON_ATTRIBUTE: u32 = 0x1;
const ON_VITAL: u32 = 0x2;
const ON_SKILL: u32 = 0x10;
const ON_ALL: u32 = 0x2000;
const MULTIPLIES: u32 = 0x4000;
const ADDS: u32 = 0x8000;
const VITAE: u32 = 0x80_0000;
const BENEFICIAL: u32 = 0x200_0000;

/// What decides how fast the player runs and how high they jump, with spells, vitae and augmentations counted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Abilities {
    /// The run skill; 0 while there is no stamina.
    pub run: u32,
    /// The jump skill; 0 while there is no stamina.
    pub jump: u32,
    /// Load over capacity: it slows from 1, and stops jumping at 2.
    pub burden: f32,
    /// What is left.
    pub stamina: u32,
    /// When rested.
    pub most_stamina: u32,
}

/// The statistics that matter to movement.
#[derive(Default)]
pub struct Character {
    rules: Rules,
    abilities: Option<Abilities>,
    /// Whether the whole description has come; updates alone say too little.
    described: bool,
    properties: BTreeMap<u32, i32>,
    attributes: BTreeMap<u32, u32>,
    /// Training and bonus.
    skills: BTreeMap<u32, (u32, u32)>,
    stamina: u32,
    stamina_bonus: u32,
    /// Oldest first.
    spells: Vec<Enchantment>,
}

impl Character {
    pub(crate) fn new(rules: Rules) -> Self {
        Self { rules, ..Self::default() }
    }

    /// `None` until it has been described.
    pub fn abilities(&self) -> Option<Abilities> {
        self.abilities
    }

    pub(crate) fn forget(&mut self) {
        *self = Self::new(std::mem::take(&mut self.rules));
    }

    pub(crate) fn apply(&mut self, stats: &Stats) {
        for &stat in &stats.0 {
            match stat {
                Stat::Reset => {
                    self.forget();
                    self.described = true;
                }
                Stat::Property { id, value } if PROPERTIES.contains(&id) => _ = self.properties.insert(id, value),
                Stat::Attribute { id: id @ 1..=6, level } => _ = self.attributes.insert(id, level),
                Stat::Skill { id: id @ (RUN | JUMP), training, bonus } => _ = self.skills.insert(id, (training, bonus)),
                Stat::Vital { id: MOST_STAMINA | STAMINA, bonus, current } => {
                    (self.stamina_bonus, self.stamina) = (bonus, current);
                }
                Stat::Current { id: STAMINA, value } => self.stamina = value,
                Stat::Enchant(new) => {
                    self.spells.retain(|spell| spell.id != new.id);
                    self.spells.extend((self.spells.len() < ENCHANTMENTS).then_some(new));
                }
                Stat::Disenchant { id } => self.spells.retain(|spell| spell.id != id),
                Stat::Purge { harmful_only } => self.spells.retain(|spell| {
                    !spell.expires || spell.flags & VITAE != 0 || harmful_only && spell.flags & BENEFICIAL != 0
                }),
                _ => {}
            }
        }
        self.abilities = self.work_out(&self.rules);
    }

    fn work_out(&self, rules: &Rules) -> Option<Abilities> {
        let capacity = self.attribute(STRENGTH) * (150.0 + (30.0 * self.property(CARRYING_AUGMENTATIONS)).min(150.0));
        let (factor, extra) = self.spell_effect(ON_VITAL, MOST_STAMINA);
        let rested = rules.stamina.apply(|id| self.attribute(id)) + self.stamina_bonus as f32;
        self.described.then(|| Abilities {
            run: self.skill(RUN, rules.run),
            jump: self.skill(JUMP, rules.jump),
            burden: self.property(LOAD) / capacity.max(1.0),
            stamina: self.stamina,
            most_stamina: (rested * factor * self.vitae() + extra).round() as u32,
        })
    }

    fn property(&self, id: u32) -> f32 {
        self.properties.get(&id).map_or(0.0, |&value| value.max(0) as f32)
    }

    fn attribute(&self, id: u32) -> f32 {
        let Some(&level) = self.attributes.get(&id) else { return 0.0 };
        let (factor, extra) = self.spell_effect(ON_ATTRIBUTE, id);
        (level as f32 * factor + extra).round().max(if level >= 10 { 10.0 } else { 1.0 })
    }

    fn skill(&self, id: u32, formula: Formula) -> u32 {
        if self.stamina == 0 {
            return 0;
        }
        let (training, bonus) = self.skills.get(&id).copied().unwrap_or_default();
        let from_training = |least, property| if training >= least { self.property(property) } else { 0.0 };
        let earned = bonus as f32 + self.property(ALL_SKILLS_AURA) + from_training(2, ENLIGHTENMENT);
        let unscaled = 5.0 * self.property(JACK_OF_ALL_TRADES) + 2.0 * from_training(3, SPECIALIST_AURA);
        let (factor, extra) = self.spell_effect(ON_SKILL, id);
        ((formula.apply(|id| self.attribute(id)) + earned) * factor * self.vitae() + unscaled + extra).round() as u32
    }

    fn vitae(&self) -> f32 {
        self.spells.iter().find(|spell| spell.flags & VITAE != 0).map_or(1.0, |spell| spell.value)
    }

    /// What spells multiply a statistic by, and then add to it.
    fn spell_effect(&self, kind: u32, key: u32) -> (f32, f32) {
        let strongest = |how: u32| {
            let mut by_category = BTreeMap::<u16, &Enchantment>::new();
            for spell in self.spells.iter().filter(|spell| spell.flags & (kind | how | VITAE) == kind | how) {
                if spell.key == key || spell.key == 0 && spell.flags & ON_ALL != 0 {
                    let best = by_category.entry(spell.category).or_insert(spell);
                    *best = std::cmp::max_by_key(*best, spell, |spell| spell.power);
                }
            }
            by_category.into_values().map(|spell| spell.value)
        };
        (strongest(MULTIPLIES).product(), strongest(ADDS).sum())
    }
}
