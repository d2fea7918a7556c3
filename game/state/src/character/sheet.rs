//! The figures that a server leaves to the client: totals, maxima, burden and costs.

use storm_dat::{Formula, Icon};
use storm_net::key::{integer, long};
use storm_net::{Attribute, Enchantment, Progress, Training, Vital};

use super::Character;

const JUMP: u32 = 22;
const RUN: u32 = 24;
/// The skills that each augmentation adds 10 to.
const AUGMENTED: [(u32, &[u32]); 3] = [
    (integer::MELEE_AUGMENTATION, &[41, 44, 45, 46, 49]),
    (integer::MISSILE_AUGMENTATION, &[47]),
    (integer::MAGIC_AUGMENTATION, &[31, 32, 33, 34, 43]),
];

/// Something that experience raises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Statistic {
    /// An attribute.
    Attribute(Attribute),
    /// The most of a vital.
    Vital(Vital),
    /// The skill with this id.
    Skill(u32),
}

/// How high a statistic is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Figure {
    /// Without spells and vitae.
    pub base: u32,
    /// With them.
    pub value: u32,
    /// Bought with experience.
    pub ranks: u32,
}

/// One line of the list of skills.
#[derive(Clone, Copy, Debug)]
pub struct Skill<'a> {
    /// As in [`Statistic::Skill`].
    pub id: u32,
    /// "Unknown skill" if the table lacks it.
    pub name: &'a str,
    /// May be empty.
    pub description: &'a str,
    /// Only a picture.
    pub icon: Icon,
    /// Never unused.
    pub training: Training,
    /// The credits that training it costs, while it is untrained.
    pub training_cost: Option<u32>,
    /// How high it is.
    pub figure: Figure,
}

/// How far the character has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Level {
    /// From 1.
    pub number: u32,
    /// All that it has earned.
    pub experience: u64,
    /// What the next level still takes, and the share of the way there; `None` at the top, or without the table.
    pub next: Option<(u64, f32)>,
}

/// What the character carries. Nothing can be picked up beyond three times its capacity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Burden {
    /// Worn things included.
    pub load: u32,
    /// What it carries without slowing.
    pub capacity: u32,
}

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

impl Burden {
    /// Load over capacity.
    pub fn share(self) -> f32 {
        self.load as f32 / self.capacity.max(1) as f32
    }
}

fn sum(parts: &[u32]) -> u32 {
    parts.iter().copied().fold(0, u32::saturating_add)
}

/// No spell takes a statistic under `floor`, or under 1 if it was below that to start with.
fn floored(base: u32, value: u32, floor: u32, progress: Progress) -> Figure {
    Figure { base, value: value.max(if base >= floor { floor } else { base.min(1) }), ranks: progress.ranks }
}

impl Character {
    /// With spells, vitae and augmentations counted.
    pub fn figure(&self, statistic: Statistic) -> Figure {
        match statistic {
            Statistic::Attribute(which) => self.attribute(which),
            Statistic::Vital(which) => self.vital(which),
            Statistic::Skill(id) => self.skill(id),
        }
    }

    /// What is left of a vital.
    pub fn current(&self, vital: Vital) -> u32 {
        self.vitals[vital.index()].current
    }

    /// Those that it has, in the order of their names; any that the table lacks come last.
    pub fn skills(&self) -> impl Iterator<Item = Skill<'_>> {
        let rules = &self.tables.rules;
        let unknown = self.skills.keys().filter(|&&id| rules.skill(id).is_none()).map(|&id| (id, None));
        rules.skills.iter().map(|(id, row)| (*id, Some(row))).chain(unknown).filter_map(|(id, row)| {
            let training = self.skills.get(&id).map(|it| it.training).filter(|&it| it != Training::Unused)?;
            Some(Skill {
                id,
                name: row.map_or("Unknown skill", |row| &row.name),
                description: row.map_or("", |row| &row.description),
                icon: Icon { picture: row.map_or(0, |row| row.icon), ..Icon::default() },
                training,
                training_cost: self.training_cost(id),
                figure: self.skill(id),
            })
        })
    }

    /// In credits; `None` unless the skill is untrained.
    pub fn training_cost(&self, skill: u32) -> Option<u32> {
        self.skills.get(&skill).filter(|it| it.training == Training::Untrained)?;
        self.tables.rules.skill(skill)?.training_cost.try_into().ok()
    }

    /// The experience that so many more ranks take; `None` past the top, for an untrained skill, or without the table.
    pub fn cost(&self, statistic: Statistic, ranks: u32) -> Option<u32> {
        let table = self.tables.rules.experience.as_ref()?;
        let (totals, progress) = match statistic {
            Statistic::Attribute(which) => (&table.attributes, self.attributes[which.index()]),
            Statistic::Vital(which) => (&table.vitals, self.vitals[which.index()].progress),
            Statistic::Skill(id) => match self.skills.get(&id).map(|it| (it.training, it.progress))? {
                (Training::Trained, progress) => (&table.trained_skills, progress),
                (Training::Specialised, progress) => (&table.specialised_skills, progress),
                _ => return None,
            },
        };
        totals.get(progress.ranks.checked_add(ranks)? as usize)?.checked_sub(progress.experience).filter(|&it| it > 0)
    }

    /// How many ranks its unspent experience would buy.
    pub fn affordable_ranks(&self, statistic: Statistic) -> u32 {
        let can_pay =
            |&ranks: &u32| self.cost(statistic, ranks).is_some_and(|it| u64::from(it) <= self.unspent_experience());
        (1..).take_while(can_pay).last().unwrap_or(0)
    }

    /// And its experience.
    pub fn level(&self) -> Level {
        let (number, experience) = (self.number(integer::LEVEL), self.properties.long(long::EXPERIENCE).max(0) as u64);
        let next = self.tables.rules.experience.as_ref().and_then(|table| {
            let [(from, _), (to, _)] = *table.levels.get(number as usize..)?.first_chunk()?;
            let share = experience.saturating_sub(from) as f32 / to.saturating_sub(from).max(1) as f32;
            Some((to.saturating_sub(experience), share.min(1.0)))
        });
        Level { number, experience, next }
    }

    /// As the server sums it.
    pub fn burden(&self) -> Burden {
        let each = 150 + 30 * self.number(integer::CARRYING_AUGMENTATIONS).min(5);
        Burden {
            load: self.number(integer::BURDEN),
            capacity: self.attribute(Attribute::Strength).value.saturating_mul(each),
        }
    }

    pub(super) fn work_out_abilities(&self) -> Option<Abilities> {
        let stamina = self.current(Vital::Stamina);
        let [run, jump] = [RUN, JUMP].map(|id| if stamina == 0 { 0 } else { self.skill(id).value });
        let (burden, most_stamina) = (self.burden().share(), self.vital(Vital::Stamina).value);
        self.is_described.then_some(Abilities { run, jump, burden, stamina, most_stamina })
    }

    fn attribute(&self, which: Attribute) -> Figure {
        let progress = self.attributes[which.index()];
        let value = self.enchantments.applied(Enchantment::ON_ATTRIBUTE, which as u32, progress.level() as f32, 0);
        floored(progress.level(), value, 10, progress)
    }

    /// `earned` and the attributes' share, without their spells and with them.
    fn with_share(&self, formula: Formula, earned: u32) -> [u32; 2] {
        let attribute = |id| Attribute::numbered(id).map(|which| self.attribute(which)).unwrap_or_default();
        [formula.apply(|id| attribute(id).base), formula.apply(|id| attribute(id).value)].map(|it| sum(&[it, earned]))
    }

    fn vital(&self, which: Vital) -> Figure {
        let (table, progress) = (&self.tables.rules.vitals, self.vitals[which.index()].progress);
        let health =
            [integer::HEALTH_FROM_GEAR, integer::ENLIGHTENMENT, integer::ENLIGHTENMENT].map(|it| self.number(it));
        let earned = sum(&[progress.level(), if which == Vital::Health { sum(&health) } else { 0 }]);
        let [base, raised] = self.with_share([table.health, table.stamina, table.mana][which.index()], earned);
        let value = self.enchantments.applied(Enchantment::ON_VITAL, which as u32, raised as f32 * self.vitae(), 0);
        floored(base, value, 5, progress)
    }

    fn skill(&self, id: u32) -> Figure {
        let record = self.skills.get(&id).copied().unwrap_or_default();
        let row = self.tables.rules.skill(id).filter(|row| row.least_training <= (record.training as u32).max(1));
        let from = |least: Training, key: u32| if record.training >= least { self.number(key) } else { 0 };
        let augmented =
            AUGMENTED.iter().find(|it| it.1.contains(&id)).map_or(0, |it| self.number(it.0).saturating_mul(10));
        let auras = [self.number(integer::ALL_SKILLS_AURA), from(Training::Trained, integer::ENLIGHTENMENT)];
        let earned = sum(&[record.progress.level(), augmented, sum(&auras)]);
        let [base, raised] = self.with_share(row.map(|row| row.formula).unwrap_or_default(), earned);
        let specialist = from(Training::Specialised, integer::SPECIALIST_AURA);
        let unscaled = sum(&[self.number(integer::JACK_OF_ALL_TRADES).saturating_mul(5), specialist, specialist]);
        let value = self.enchantments.applied(Enchantment::ON_SKILL, id, raised as f32 * self.vitae(), unscaled);
        Figure { base: sum(&[base, unscaled]), value, ranks: record.progress.ranks }
    }
}
