//! Which order does what.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use storm_state::{Action, Attribute, Deed, Lot, Spot, State, Statistic, Switch, Vital, Wish, slot};

use crate::Bot;
use crate::bot::REFUSED;
use crate::finding::{ALIVE, ANYWHERE, CARRIED, LOOSE, WORN, named};
use crate::handling::PATIENCE;
use crate::looking::id;
use crate::order::Order;

/// In seconds: for an event, and for an answer that takes no walking.
const WAITING: f32 = 30.0;
const ANSWERING: f32 = 6.0;

fn statistic(state: &State, name: &str) -> Result<Statistic> {
    let attributes = Attribute::ALL.map(|it| (Statistic::Attribute(it), it.name()));
    let vitals = Vital::ALL.map(|it| (Statistic::Vital(it), it.name()));
    let skills = state.character.skills().map(|it| (Statistic::Skill(it.id), it.name));
    named("attribute, vital or skill", name, attributes.into_iter().chain(vitals).chain(skills))
}

impl Bot<'_> {
    /// Gives the fields of its `done`.
    pub(crate) fn carry_out(&mut self, order: Order) -> Result<Value> {
        if !matches!(order, Order::Create(_) | Order::Enter { .. } | Order::LogOff {} | Order::Wait { .. }) {
            self.arrive()?;
            self.watch.objection = None;
        }
        match order {
            Order::Create(wanted) => self.create(wanted)?,
            Order::Enter { name } => self.enter(name.as_deref())?,
            Order::LogOff {} => self.log_off()?,
            Order::Walk { to, via, within } => return self.walk(via, to, within).map(|()| self.place()),
            Order::Keys(keys) => return self.hold(keys).map(|()| self.place()),
            Order::Select { what } => {
                let guid = what.map(|what| self.find(&what, ANYWHERE)).transpose()?;
                return self.wish(Wish::Select(guid)).map(|()| json!({"guid": guid.map(id)}));
            }
            Order::Use { what, on: None } => self.find(&what, ANYWHERE).and_then(|guid| self.use_thing(guid))?,
            Order::Use { what, on: Some(on) } => {
                let deed = Deed::UseOn { item: self.find(&what, CARRIED)?, target: self.find(&on, ANYWHERE)? };
                self.wish(Wish::Do(deed)).and_then(|()| self.end_of_use(PATIENCE))?;
            }
            Order::Take { what } => self.find(&what, LOOSE).and_then(|item| self.take(item))?,
            Order::Unwield { what } => self.find(&what, WORN).and_then(|item| self.take(item))?,
            Order::Loot { what } => return self.loot(what.as_deref()),
            Order::Put { what, into, amount } => {
                let (item, container) = (self.find(&what, CARRIED)?, self.find(&into, ANYWHERE)?);
                let before = self.state().items_in(container).count();
                self.handle(Deed::Move { item, container, index: 0, amount: amount.unwrap_or(Deed::ALL) }, |state| {
                    state.spot(item) == Some(Spot::In(container)) || state.items_in(container).count() > before
                })?;
            }
            Order::Drop { what, amount } => {
                self.part_with(&what, |item| Deed::Drop { item, amount: amount.unwrap_or(Deed::ALL) })?
            }
            Order::Give { what, to, amount } => {
                let to = self.find(&to, ALIVE)?;
                self.part_with(&what, |item| Deed::Give { item, to, amount: amount.unwrap_or(Deed::ALL) })?;
            }
            Order::Wield { what, off_hand } => {
                let (item, slots) = (self.find(&what, CARRIED)?, if off_hand { slot::SHIELD } else { 0 });
                self.handle(Deed::Wear { item, slots }, |state| state.worn_slots(item).is_some())?;
            }
            Order::Split { what, amount } => self.part_with(&what, |item| Deed::Split { item, amount })?,
            Order::Merge { what, into, amount } => {
                let from = self.find(&what, CARRIED)?;
                let to = self.seek(&into, |state, it| state.can_merge(from, it.guid));
                let to = to.with_context(|| format!("there is no other stack of {into:?} with room for those"))?;
                self.part_with(&id(from), |from| Deed::Merge { from, to, amount: amount.unwrap_or(Deed::ALL) })?;
            }
            Order::Appraise { what } => return self.appraise(&what),
            Order::Buy { what, amount } => self.buy(&what, amount.unwrap_or(1))?,
            Order::Sell { what, amount } => {
                self.part_with(&what, |guid| Deed::Sell(vec![Lot { guid, amount: amount.unwrap_or(Deed::ALL) }]))?
            }
            Order::Trade { with } => {
                self.find(&with, ALIVE).and_then(|partner| self.wish(Wish::Do(Deed::OpenTrade(partner))))?;
                self.expect(PATIENCE, REFUSED, |bot| bot.state().trade.is_some())?;
            }
            Order::Offer { what } => self.offer(&what)?,
            Order::Accept {} => self.accept()?,
            Order::Close {} => {
                let deeds = [Deed::CloseContainer, Deed::CloseVendor, Deed::CloseTrade, Deed::CloseBook];
                deeds.into_iter().try_for_each(|deed| self.wish(Wish::Do(deed)))?;
            }
            Order::Raise { what, ranks } => {
                let (which, held) = (statistic(self.state(), &what)?, self.state().character.unspent_experience());
                self.wish(Wish::Do(Deed::Raise(which, ranks.unwrap_or(1))))?;
                self.expect(ANSWERING, REFUSED, |bot| bot.state().character.unspent_experience() < held)?;
            }
            Order::Train { what } => {
                let skill = named("skill", &what, self.state().character.skills().map(|it| (it.id, it.name)))?;
                self.wish(Wish::Do(Deed::Train(skill)))?;
                self.expect(ANSWERING, REFUSED, |bot| bot.state().character.training_cost(skill).is_none())?;
            }
            Order::Combat { on } => self.set_combat(on)?,
            Order::Attack { what, height, power, seconds } => {
                return self.attack(what.as_deref(), height.as_deref(), power, seconds);
            }
            Order::Cast { spell, at } => return self.cast(&spell, at.as_deref()),
            Order::Say { text } => self.wish(Wish::Say(text)).and_then(|()| self.step())?,
            Order::Answer { yes } => {
                let question = self.wait_for(WAITING, |bot| bot.state().questions.first().map(|it| it.id))?;
                let question = question.context("nothing has been asked")?;
                self.wish(Wish::Request(Action::Answer(question, yes).into()))?;
                self.until(ANSWERING, |bot| bot.state().questions.iter().all(|it| it.id != question))?;
            }
            Order::Set { option, on } => {
                let switch = named("option", &option, Switch::ALL.map(|it| (it, format!("{it:?}"))))?;
                self.wish(Wish::Do(Deed::SetOption(switch, on)))?;
            }
            Order::Wait { seconds, text, event } => self.wait(seconds, text.as_deref(), event.as_deref())?,
            Order::Look { at } => return self.look(&at),
        }
        Ok(json!({}))
    }

    fn wait(&mut self, seconds: Option<f32>, text: Option<&str>, event: Option<&str>) -> Result<()> {
        ensure!(seconds.is_none_or(|it| it >= 0.0), "seconds cannot be negative");
        let Some(awaited) = text.or(event) else {
            return self.pause(seconds.context(r#"wait for some "seconds", a "text" or an "event""#)?);
        };
        let (event, seconds) = (
            event.map(|it| named("event", it, Self::EVENTS.map(|it| (it, it)))).transpose()?,
            seconds.unwrap_or(WAITING),
        );
        let found = self.wait_for(seconds, |bot| bot.watch.take(event, text).then_some(()))?;
        found.with_context(|| format!("no {awaited:?} has come in {seconds} seconds"))
    }
}
