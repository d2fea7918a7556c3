//! Attacks and spells.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use storm_state::{CombatMode, Deed, Height, Quarry, Step, Wish};

use crate::Bot;
use crate::bot::{REFUSED, UNANSWERED};
use crate::finding::{ALIVE, ANYWHERE, named};
use crate::handling::PATIENCE;
use crate::looking::{id, word};

/// In seconds: how long a fight may last, and the rest after a run of attacks that has not ended it.
const LONGEST_FIGHT: f32 = 120.0;
const REST: f32 = 0.3;

impl Bot<'_> {
    fn end_of_fighting(&mut self) -> Result<()> {
        self.expect(PATIENCE, UNANSWERED, |bot| !bot.state().is_fighting())
    }

    pub(crate) fn set_combat(&mut self, is_on: bool) -> Result<()> {
        self.wish(Wish::Do(Deed::SetCombat(is_on)))?;
        self.end_of_fighting()?;
        self.expect(0.0, REFUSED, |bot| (bot.state().mode() != CombatMode::Peace) == is_on)
    }

    /// Until the target is dead, or for so many seconds.
    pub(crate) fn attack(
        &mut self,
        what: Option<&str>,
        height: Option<&str>,
        power: Option<f32>,
        seconds: Option<f32>,
    ) -> Result<Value> {
        let height =
            height.map_or(Ok(self.state().height()), |it| named("height", it, Height::ALL.map(|it| (it, word(it)))))?;
        ensure!(power.is_none_or(|it| (0.0..=1.0).contains(&it)), "power is from 0 to 1");
        ensure!(self.state().suitable_mode() != CombatMode::Magic, "a caster cannot attack; cast, or wield a weapon");
        let target = match what {
            Some(what) => self.find(what, ALIVE)?,
            None => self.play.sought(Quarry::Monster, Step::Nearest).context("there is no monster near")?,
        };
        self.wish(Wish::Do(Deed::SetPower(power.unwrap_or(self.state().power()))))?;
        let (end, own) = (self.time + f64::from(seconds.unwrap_or(LONGEST_FIGHT)), self.state().player);
        let has_died = |bot: &Self| !own.is_some_and(|own| bot.state().is_alive(own));
        let is_over = |bot: &Self| !bot.state().is_alive(target) || has_died(bot) || bot.time >= end;
        while !is_over(self) {
            self.wish(Wish::Select(Some(target)))?;
            self.wish(Wish::Do(Deed::Attack(height)))?;
            self.until(f32::INFINITY, |bot| is_over(bot) || !bot.state().is_fighting())?;
            self.until(REST, is_over)?;
        }
        let (is_killed, has_died) = (!self.state().is_alive(target), has_died(self));
        self.wish(Wish::Do(Deed::StopAttacking))?;
        self.end_of_fighting()?;
        match (is_killed, seconds) {
            (false, _) if has_died => bail!("the player has died"),
            (false, None) => Err(self.failure("it is still alive after two minutes")),
            _ => Ok(json!({"guid": id(target), "killed": is_killed})),
        }
    }

    pub(crate) fn cast(&mut self, spell: &Value, at: Option<&str>) -> Result<Value> {
        let known = self.state().character.spells().iter().map(|&id| (id, self.state().tables.spell_name(id)));
        let spell = match spell {
            Value::String(name) => named("known spell", name, known)?,
            _ => spell.as_u64().and_then(|id| id.try_into().ok()).context("a spell is a name or a number")?,
        };
        let is_meant = |state: &storm_state::State, it: &storm_state::Object| state.is_alive(it.guid);
        let target = at.map(|at| self.seek(at, is_meant).map_or_else(|| self.find(at, ANYWHERE), Ok)).transpose()?;
        self.wish(Wish::Do(target.map_or(Deed::Cast(spell), |target| Deed::CastAt { spell, target })))?;
        self.end_of_fighting()?;
        self.end_of_use(0.0)?;
        Ok(json!({"fizzled": self.watch.has_fizzled}))
    }
}
