//! The spells that are on the player.

use std::time::Duration;

use storm_net::{Enchantment, Layer};

/// Further ones are ignored.
const MOST: usize = 1024;
const ATTACK_SKILLS: [u32; 9] = [33, 34, 41, 43, 44, 45, 46, 47, 49];
const DEFENCE_SKILLS: [u32; 4] = [6, 7, 15, 48];

/// By category, and within that the one that counts first. Their starts are on the state's clock.
#[derive(Default)]
pub(crate) struct Enchantments(pub(crate) Vec<Enchantment>);

/// A spell on the player, as a list shows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect {
    /// Its id.
    pub spell: u32,
    /// `None` if it does not run out. Only the server ends it, so it may stay at 0 for a while.
    pub seconds_left: Option<f64>,
    /// Rather than harmful.
    pub is_helpful: bool,
    /// Whether it waits beneath a stronger or later one of its category, which comes just before it.
    pub is_overridden: bool,
}

fn is_on(spell: &Enchantment, kind: u32, key: u32) -> bool {
    let is_of = |flag: u32, skills: &[u32]| kind == Enchantment::ON_SKILL && spell.is(flag) && skills.contains(&key);
    let is_meant = spell.key == key
        || spell.key == 0 && spell.is(Enchantment::ON_ALL)
        || is_of(Enchantment::ON_ATTACK_SKILLS, &ATTACK_SKILLS)
        || is_of(Enchantment::ON_DEFENCE_SKILLS, &DEFENCE_SKILLS);
    spell.is(kind) && !spell.is(Enchantment::VITAE) && is_meant
}

impl Enchantments {
    pub(crate) fn add(&mut self, spells: Vec<Enchantment>, now: f64) {
        for spell in spells {
            self.remove(&[spell.id]);
            // Among equals the newcomer counts.
            let new = Enchantment { start: now + spell.start, ..spell };
            let is_before = |old: &Enchantment| {
                old.category < new.category
                    || old.category == new.category && (old.power, old.start) > (new.power, new.start)
            };
            if self.0.len() < MOST {
                self.0.insert(self.0.partition_point(is_before), new);
            }
        }
    }

    pub(crate) fn remove(&mut self, ids: &[Layer]) {
        self.0.retain(|spell| !ids.contains(&spell.id));
    }

    pub(crate) fn purge(&mut self, harmful_only: bool) {
        let lasts = |it: &Enchantment| it.duration < 0.0 || it.is(Enchantment::VITAE) || it.is_cooldown();
        self.0.retain(|spell| lasts(spell) || harmful_only && spell.is(Enchantment::HELPFUL));
    }

    pub(crate) fn effects(&self, now: Duration) -> impl Iterator<Item = Effect> {
        let mut last = None;
        self.0.iter().filter(|it| !it.is_cooldown()).map(move |it| Effect {
            spell: it.id.spell.into(),
            seconds_left: (it.duration >= 0.0).then(|| (it.start + it.duration - now.as_secs_f64()).max(0.0)),
            is_helpful: it.is(Enchantment::HELPFUL),
            is_overridden: last.replace(it.category) == Some(it.category),
        })
    }

    pub(crate) fn vitae(&self) -> f32 {
        self.0.iter().find(|spell| spell.is(Enchantment::VITAE)).map_or(1.0, |spell| spell.value)
    }

    /// `value` with all multipliers and then all additions, rounded half up.
    pub(crate) fn applied(&self, kind: u32, key: u32, value: f32, unscaled: u32) -> u32 {
        let counting = |how: u32| {
            let mut last = None;
            let spells = self.0.iter().filter(move |spell| spell.is(how) && is_on(spell, kind, key));
            spells.filter(move |spell| last.replace(spell.category) != Some(spell.category)).map(|spell| spell.value)
        };
        let (factor, extra): (f32, f32) =
            (counting(Enchantment::MULTIPLIES).product(), counting(Enchantment::ADDS).sum());
        (value * factor + unscaled as f32 + extra).round() as u32
    }
}
