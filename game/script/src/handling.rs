//! Items, vendors and trades. Each order waits for the server's answer, and then looks whether it has worked.

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};
use storm_geometry::behaviour;
use storm_net::ErrorCode;
use storm_state::{Deed, Lot, State, Wish};

use crate::Bot;
use crate::bot::{REFUSED, UNANSWERED};
use crate::finding::{ANYWHERE, CARRIED, guid_in, likeness, named};

/// In seconds. A server gives the walk to a thing 15.
pub(crate) const PATIENCE: f32 = 25.0;
/// For the rest of an answer that comes as several messages.
const STRAGGLERS: f32 = 2.0;
const TURNING: f32 = 5.0;
/// For the dying to leave a corpse.
const DYING: f32 = 10.0;
/// For all that a container holds to be picked up. Each request gives up by itself long before.
const LOOTING: f32 = 3600.0;

fn count(state: &State, guid: u32) -> u32 {
    state.objects.get(guid).map_or(0, |it| it.weenie.count())
}

impl Bot<'_> {
    pub(crate) fn handle(&mut self, deed: Deed, has_worked: impl Fn(&State) -> bool) -> Result<()> {
        self.wish(Wish::Do(deed))?;
        self.until(LOOTING, |bot| !bot.state().is_busy())?;
        self.expect(STRAGGLERS, REFUSED, |bot| has_worked(bot.state()))
    }

    /// For a deed after which the player has fewer of an item, or none.
    pub(crate) fn part_with(&mut self, what: &str, deed: impl FnOnce(u32) -> Deed) -> Result<()> {
        let item = self.find(what, CARRIED)?;
        let before = count(self.state(), item);
        self.handle(deed(item), |state| !state.is_carried(item) || count(state, item) < before)
    }

    /// Fails if the server has ended the use or spell with an error, or not at all.
    pub(crate) fn end_of_use(&mut self, seconds: f32) -> Result<()> {
        self.expect(seconds, UNANSWERED, |bot| bot.watch.use_end.is_some())?;
        self.watch.use_end.take().filter(|&code| code != ErrorCode::NONE).map_or(Ok(()), |code| Err(anyhow!("{code}")))
    }

    pub(crate) fn use_thing(&mut self, guid: u32) -> Result<()> {
        let state = self.state();
        let it = state.weenie(guid).context("it is gone")?;
        let (is_worn, is_wearable) = (state.worn_slots(guid).is_some(), it.valid_slots.is_some_and(|it| it != 0));
        ensure!(!it.is(behaviour::PLAYER), "a player cannot be used; trade with it");
        if state.is_loose(guid) {
            return self.take(guid);
        } else if state.is_carried(guid) && is_wearable && !(is_worn && it.needs_target()) {
            return self.handle(Deed::Use(guid), |state| state.worn_slots(guid).is_some() != is_worn);
        }
        ensure!(!(state.is_carried(guid) && it.needs_target()), "say what to use the {} \"on\"", it.name);
        let is_vendor = it.is(behaviour::VENDOR);
        self.wish(Wish::Do(Deed::Use(guid)))?;
        self.end_of_use(PATIENCE)?;
        // ACE ends the use, and shows the wares once the vendor has turned round.
        let is_open = |bot: &Self| bot.state().vendor.as_ref().is_some_and(|it| it.guid == guid);
        self.expect(TURNING, "it has nothing to sell", |bot| !is_vendor || is_open(bot))
    }

    pub(crate) fn take(&mut self, item: u32) -> Result<()> {
        self.handle(Deed::PickUp(item), |state| !state.is_loose(item) && state.worn_slots(item).is_none())
    }

    pub(crate) fn loot(&mut self, what: Option<&str>) -> Result<Value> {
        let fresh_corpse = |bot: &mut Self| {
            let is_meant = |name: &str| what.is_none_or(|what| likeness(name, what).is_some());
            let corpses =
                bot.play.around().filter(|it| it.0.weenie.is(behaviour::CORPSE) && is_meant(&it.0.weenie.name));
            let nearest =
                corpses.filter(|it| !bot.looted.contains(&it.0.guid)).min_by_key(|it| (it.1.to_bits(), it.0.guid));
            // The one that is still falling may be nearer.
            let is_dying = |it: &storm_state::Object| it.weenie.is_creature() && !bot.state().is_alive(it.guid);
            let must_wait = nearest.is_some_and(|corpse| bot.play.around().any(|it| is_dying(it.0) && it.1 < corpse.1));
            let other = || bot.seek(what?, |_, it| !it.weenie.is_creature() && it.physics.location.is_some());
            nearest.map(|it| it.0.guid).or_else(other).filter(|_| !must_wait)
        };
        let container = self.wait_for(DYING, fresh_corpse)?;
        let container = container.with_context(|| format!("there is no {} to loot", what.unwrap_or("corpse")))?;
        let is_open = |bot: &Self| bot.state().open_container().is_some_and(|it| it.guid == container);
        self.looted.push(container);
        if !is_open(self) {
            self.use_thing(container)?;
            self.expect(STRAGGLERS, "it does not open", is_open)?;
        }
        // The list of its contents comes before their descriptions.
        self.until(STRAGGLERS, |bot| bot.state().knows_contents(container))?;
        let items = Value::from_iter(self.state().contents(container).map(|it| self.item(it)));
        let outcome = self.handle(Deed::TakeAll, |state| state.contents(container).next().is_none());
        self.wish(Wish::Do(Deed::CloseContainer))?;
        outcome.map(|()| json!({"items": items}))
    }

    pub(crate) fn appraise(&mut self, what: &str) -> Result<Value> {
        let guid = self.find(what, ANYWHERE)?;
        self.wish(Wish::Do(Deed::Appraise(Some(guid))))?;
        let report =
            self.wait_for(PATIENCE, |bot| bot.state().report(guid).filter(|_| bot.watch.appraised == Some(guid)))?;
        let it = report.context(UNANSWERED)?;
        let facts = Value::from_iter(it.facts.into_iter().map(|fact| (fact.label, fact.value)));
        Ok(
            json!({"name": it.name, "succeeded": it.has_succeeded, "facts": facts, "spells": it.spells, "texts": it.texts}),
        )
    }

    pub(crate) fn buy(&mut self, what: &str, amount: u32) -> Result<()> {
        let stock = &self.state().vendor.as_ref().context("use a vendor first")?.stock;
        let guid =
            guid_in(what).map_or_else(|| named("ware", what, stock.iter().map(|it| (it.guid, &it.weenie.name))), Ok)?;
        let funds = self.state().funds();
        self.handle(Deed::Buy(vec![Lot { guid, amount }]), |state| state.funds() < funds)
    }

    pub(crate) fn offer(&mut self, what: &str) -> Result<()> {
        let item = self.find(what, CARRIED)?;
        self.wish(Wish::Do(Deed::Offer(item)))?;
        self.expect(PATIENCE, REFUSED, |bot| bot.state().trade.as_ref().is_some_and(|it| it.own.contains(&item)))
    }

    pub(crate) fn accept(&mut self) -> Result<()> {
        let before = self.state().trade.clone().context("there is no trade to accept")?;
        self.wish(Wish::Do(Deed::AcceptTrade(true)))?;
        self.expect(PATIENCE, REFUSED, |bot| {
            bot.state().trade.as_ref().is_none_or(|it| it.has_accepted || *it != before)
        })
    }
}
