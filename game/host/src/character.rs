//! The player's statistics, and raising them.

use storm_dat::ExperienceTable;
use storm_demo::Magic;
use storm_demo::command::effect;
use storm_net::key::{integer, long};
use storm_net::{Attribute, CharacterAction, MagicNews, Progress, Training, Update, Value, Vital};

use crate::messages::{plain_text, shows};
use crate::task::Hint;
use crate::{Host, PLAYER};

/// Seconds between the points of each vital that come back.
const MENDING: f32 = 20.0;
/// In these seconds after a fight, so much of each comes back in every two.
const SECOND_WIND: std::ops::Range<f32> = 4.0..70.0;
const BREATH: [u32; 3] = [4, 8, 3];

pub(crate) fn level_at(table: &ExperienceTable, experience: i64) -> i32 {
    table.levels.partition_point(|level| level.0 as i64 <= experience) as i32 - 1
}

/// What each rank of a skill takes in all.
pub(crate) fn skill_totals(table: &ExperienceTable, training: Training) -> &[u32] {
    if training == Training::Trained { &table.trained_skills } else { &table.specialised_skills }
}

/// Sets the experience that has been spent on something, and the ranks that follow.
pub(crate) fn invest(progress: &mut Progress, totals: &[u32], experience: u32) {
    progress.experience = experience.min(totals[totals.len() - 1]);
    progress.ranks = totals.partition_point(|&it| it <= experience) as u32 - 1;
}

impl Host {
    pub(crate) fn set(&mut self, key: u32, value: Value) {
        self.character.properties.set(key, value.clone());
        self.has_progressed |= matches!(value, Value::Long(_));
        self.messages.push_back(Update::Set(key, value).into());
    }

    pub(crate) fn reward(&mut self, experience: i64) {
        for key in [long::EXPERIENCE, long::UNSPENT_EXPERIENCE] {
            self.set(key, Value::Long(self.character.properties.long(key) + experience));
        }
        self.repay_vitae(experience);
        let (table, it) = (storm_demo::experience(), &self.character.properties);
        let (old, new) = (it.integer(integer::LEVEL), level_at(&table, it.long(long::EXPERIENCE)));
        if new > old {
            let credits: u32 = table.levels[old as usize + 1..=new as usize].iter().map(|level| level.1).sum();
            self.set(integer::SKILL_CREDITS, Value::Integer(it.integer(integer::SKILL_CREDITS) + credits as i32));
            self.set(integer::LEVEL, Value::Integer(new));
            self.messages.extend([shows(PLAYER, effect::LEVEL_UP), plain_text(&format!("You are now level {new}!"))]);
            Vital::ALL.into_iter().for_each(|vital| _ = self.restore(vital, u32::MAX));
            self.hint(Hint::Level);
        }
    }

    /// With its enchantments, of which only the strongest counts.
    pub(crate) fn attribute(&self, attribute: Attribute) -> f32 {
        let boon = if attribute == Attribute::Strength {
            self.boon(Magic::OxStrength).max(self.boon(Magic::Vigour))
        } else {
            0.0
        };
        self.character.attributes[attribute.index()].level() as f32 + boon
    }

    fn vigour(&self) -> f32 {
        1.0 - self.vitae_loss() as f32 / 100.0
    }

    pub(crate) fn skill(&self, id: u32) -> f32 {
        let level = |number| Attribute::numbered(number).map_or(0, |it| self.attribute(it) as u32);
        let innate = self.skills.skills.iter().find(|it| it.0 == id).map_or(0, |it| it.1.formula.apply(level));
        let learned = self.character.skills.iter().find(|it| it.0 == id).map_or(0, |it| it.1.progress.level());
        (innate + learned) as f32 * self.vigour()
    }

    pub(crate) fn mend(&mut self, dt: f32) {
        (self.resting, self.calm) = (self.resting + dt, self.calm + dt);
        let (period, amounts) = if SECOND_WIND.contains(&self.calm) { (2.0, BREATH) } else { (MENDING, [1; 3]) };
        if self.resting > period {
            self.resting = 0.0;
            Vital::ALL.into_iter().zip(amounts).for_each(|(vital, amount)| _ = self.restore(vital, amount));
        }
    }

    /// Gives what is left.
    pub(crate) fn drain(&mut self, vital: Vital, amount: u32) -> u32 {
        let current = &mut self.character.vitals[vital.index()].current;
        *current = current.saturating_sub(amount);
        self.messages.push_back(Update::Current(vital, *current).into());
        *current
    }

    pub(crate) fn forget(&mut self, spell: u32) {
        let forgotten = self.character.spells.extract_if(.., |known| *known == spell);
        self.messages.extend(forgotten.map(|spell| MagicNews::Forgotten(spell).into()));
        self.has_progressed = true;
    }

    pub(crate) fn most(&self, vital: Vital) -> u32 {
        let level = |which: Attribute| self.character.attributes[which.index()].level();
        let share = [level(Attribute::Endurance).div_ceil(2), level(Attribute::Endurance), level(Attribute::Will)];
        ((share[vital.index()] + self.character.vitals[vital.index()].progress.level()) as f32 * self.vigour()).round()
            as u32
    }

    /// Gives how much of `amount` there was room for.
    pub(crate) fn restore(&mut self, vital: Vital, amount: u32) -> u32 {
        let (most, current) =
            (if self.is_alive() { self.most(vital) } else { 0 }, &mut self.character.vitals[vital.index()].current);
        let gain = amount.min(most.saturating_sub(*current));
        *current += gain;
        self.messages.extend((gain > 0).then_some(Update::Current(vital, *current).into()));
        gain
    }

    /// Like ACE, it answers a wrong amount with silence.
    pub(crate) fn advance(&mut self, action: CharacterAction) -> Option<()> {
        let (table, it) = (storm_demo::experience(), &mut self.character);
        let (unspent, credits_left) =
            (it.properties.long(long::UNSPENT_EXPERIENCE), it.properties.integer(integer::SKILL_CREDITS));
        let mut spent = 0;
        let mut raise = |progress: &mut Progress, totals: &[u32], experience: u32| {
            let total = progress.experience.checked_add(experience).filter(|total| Some(total) <= totals.last())?;
            spent = Some(i64::from(experience)).filter(|&spent| spent <= unspent)?;
            invest(progress, totals, total);
            Some(*progress)
        };
        let update = match action {
            CharacterAction::RaiseAttribute { attribute, experience } => Update::Attribute(
                attribute,
                raise(&mut it.attributes[attribute.index()], &table.attributes, experience)?,
            ),
            CharacterAction::RaiseVital { vital, experience } => {
                raise(&mut it.vitals[vital.index()].progress, &table.vitals, experience)?;
                Update::Vital(vital, it.vitals[vital.index()])
            }
            CharacterAction::RaiseSkill { skill, experience } => {
                let (_, record) =
                    it.skills.iter_mut().find(|it| it.0 == skill && it.1.training >= Training::Trained)?;
                raise(&mut record.progress, skill_totals(&table, record.training), experience)?;
                Update::Skill(skill, *record)
            }
            CharacterAction::Train { skill, credits } => {
                let (_, record) =
                    it.skills.iter_mut().find(|it| it.0 == skill && it.1.training == Training::Untrained)?;
                let cost = self.skills.skills.iter().find(|it| it.0 == skill)?.1.training_cost;
                (cost as u32 == credits && cost <= credits_left).then(|| record.training = Training::Trained)?;
                let update = Update::Skill(skill, *record);
                self.set(integer::SKILL_CREDITS, Value::Integer(credits_left - cost));
                update
            }
            _ => return None,
        };
        self.messages.push_back(update.into());
        self.set(long::UNSPENT_EXPERIENCE, Value::Long(unspent - spent));
        Some(())
    }
}
