//! The player's statistics, and raising them.

use storm_dat::SkillTable;
use storm_net::key::{integer, long, text};
use storm_net::{
    Attribute, CharacterAction, Description, Progress, SkillRecord, Training, Update, Value, Vital, VitalRecord,
};

use crate::{Host, PLAYER};

/// Strength, endurance, quickness, coordination, focus and self.
const ATTRIBUTES: [u32; 6] = [100, 80, 100, 100, 40, 40];
/// Jump and run, which are raised to what a player with no character has.
const PRACTISED: [u32; 2] = [22, 24];
const TRAINED: [u32; 7] = [6, 14, 15, 21, 36, 40, 48];
const SPECIALISED: [u32; 2] = [44, 46];
const LEVEL: usize = 12;
/// Seconds between the points of each vital that come back.
pub(crate) const MENDING: f32 = 20.0;

/// A traveller with experience and credits left to spend, and a scratch to heal.
pub(crate) fn traveller() -> Description {
    let (table, mut it) = (storm_demo::experience(), Description { player: PLAYER, ..Description::default() });
    it.attributes = ATTRIBUTES.map(|innate| Progress { innate, ..Progress::default() });
    let vital = |innate, current| VitalRecord { progress: Progress { innate, ..Progress::default() }, current };
    it.vitals = [vital(60, 70), vital(20, 100), vital(20, 45)];
    for (id, _) in SkillTable::usual().skills {
        let (training, innate) = match id {
            _ if PRACTISED.contains(&id) => (Training::Trained, 100),
            _ if TRAINED.contains(&id) => (Training::Trained, 5),
            _ if SPECIALISED.contains(&id) => (Training::Specialised, 10),
            _ => (Training::Untrained, 0),
        };
        it.skills.push((id, SkillRecord { training, progress: Progress { innate, ..Progress::default() } }));
    }
    it.properties.texts.insert(text::NAME, "You".into());
    it.properties.integers.extend([(integer::LEVEL, LEVEL as i32), (integer::SKILL_CREDITS, 8)]);
    it.properties
        .longs
        .extend([(long::EXPERIENCE, table.levels[LEVEL].0 as i64 + 18_000), (long::UNSPENT_EXPERIENCE, 25_000)]);
    it
}

impl Host {
    pub(crate) fn set(&mut self, key: u32, value: Value) {
        self.character.properties.set(key, value.clone());
        self.messages.push_back(Update::Set(key, value).into());
    }

    pub(crate) fn reward(&mut self, experience: i64) {
        for key in [long::EXPERIENCE, long::UNSPENT_EXPERIENCE] {
            self.set(key, Value::Long(self.character.properties.long(key) + experience));
        }
    }

    pub(crate) fn most(&self, vital: Vital) -> u32 {
        let level = |which: Attribute| self.character.attributes[which.index()].level();
        let share = [level(Attribute::Endurance).div_ceil(2), level(Attribute::Endurance), level(Attribute::Will)];
        share[vital.index()] + self.character.vitals[vital.index()].progress.level()
    }

    /// Gives how much of `amount` there was room for.
    pub(crate) fn restore(&mut self, vital: Vital, amount: u32) -> u32 {
        let (most, current) = (self.most(vital), &mut self.character.vitals[vital.index()].current);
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
            (progress.experience, progress.ranks) = (total, totals.partition_point(|&it| it <= total) as u32 - 1);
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
                let totals = if record.training == Training::Trained {
                    &table.trained_skills
                } else {
                    &table.specialised_skills
                };
                raise(&mut record.progress, totals, experience)?;
                Update::Skill(skill, *record)
            }
            CharacterAction::Train { skill, credits } => {
                let (_, record) =
                    it.skills.iter_mut().find(|it| it.0 == skill && it.1.training == Training::Untrained)?;
                let cost = SkillTable::usual().skills.into_iter().find(|it| it.0 == skill)?.1.training_cost;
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
