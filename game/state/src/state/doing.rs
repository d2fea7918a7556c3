//! Deeds in, requests out.

use std::time::Duration;

use storm_geometry::behaviour;
use storm_net::{
    Action, CharacterAction, CombatAction, CombatMode, Height, ItemAction, Lot, OptionAction, Options, Request,
    Shortcut, Stowage, TradeAction,
};

use super::fighting::Aim;
use super::{Source, State};
use crate::character::Statistic;
use crate::deed::Deed;
use crate::words::{grouped, item_name};

/// Deeds that wait for their turn; further ones are refused.
const WAITING_DEEDS: usize = 256;
/// The original's keys move the power bar's mark by one of so many.
const POWER_STEPS: f32 = 6.0;
/// A bit of an object's usability.
const UNUSABLE: u32 = 0x1;

impl State {
    /// Starts on a deed, asks whether it was meant, or says in the chat why it cannot be done.
    pub fn attempt(&mut self, deed: Deed) {
        self.revision += 1;
        match self.risk(&deed).filter(|_| self.source.is_steered()) {
            Some(words) => self.warning = Some((words, deed)),
            None => self.set_about(deed),
        }
    }

    /// A question to put to the user before a deed that could lose something. [`Deed::Confirm`] answers it.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_ref().map(|warning| warning.0.as_str())
    }

    /// Whether a deed with items is under way. Further ones wait for their turn.
    pub fn is_busy(&self) -> bool {
        self.errands.is_busy()
    }

    /// The item that the server has been asked to move, and has not answered about.
    pub fn awaited_item(&self) -> Option<u32> {
        self.errands.awaited_item()
    }

    /// The item that will be used on whatever is [selected](Self::select) next.
    pub fn aiming(&self) -> Option<u32> {
        self.aiming.filter(|&item| self.is_carried(item))
    }

    /// Chooses an object, or none. While aiming, that is the target instead.
    pub fn select(&mut self, guid: Option<u32>) {
        self.revision += 1;
        match (self.aiming.take().filter(|&item| self.is_carried(item)), guid) {
            (Some(item), Some(target)) => self.attempt(Deed::UseOn { item, target }),
            _ => self.selection = guid,
        }
    }

    /// Once a frame: moves the clock on, gives up on what the server has not answered, and starts what is due.
    pub fn pass_time(&mut self, now: Duration) {
        self.now = now;
        if self.errands.is_overdue(now) {
            self.errands.fail();
            self.chat.note("The server has not answered. Try again.");
        }
        self.run_errands();
        self.fight_on();
        if self.noted_selection != self.selection {
            (self.noted_selection, self.revision) = (self.selection, self.revision + 1);
            let creature = self.selection.filter(|&guid| self.weenie(guid).is_some_and(|it| it.is_creature()));
            if std::mem::replace(&mut self.watched, creature) != creature {
                self.send(CombatAction::WatchHealth(creature.unwrap_or(0)));
            }
        }
    }

    /// The next thing to ask of the link.
    pub fn next_request(&mut self) -> Option<Request> {
        self.requests.pop_front()
    }

    pub(super) fn send(&mut self, action: impl Into<Action>) {
        self.requests.extend(self.source.is_steered().then(|| Request::Act(action.into())));
    }

    fn risk(&self, deed: &Deed) -> Option<String> {
        let of = |verb: &str, item: u32| {
            let (name, held) = (item_name(self.weenie(item)?), self.contents(item).count());
            match self.worn_slots(item) {
                Some(_) => Some(format!("You are wearing the {name}. {verb} it?")),
                None if held == 1 => Some(format!("The {name} holds an item. {verb} both?")),
                None => (held > 0).then(|| format!("The {name} holds {held} items. {verb} it with all of them?")),
            }
        };
        match *deed {
            Deed::Drop { item, .. } => of("Drop", item),
            Deed::Give { item, .. } => of("Give", item),
            Deed::Sell(ref goods) => goods.iter().filter_map(|lot| of("Sell", lot.guid)).reduce(|a, b| a + "\n" + &b),
            Deed::DeleteCharacter(guid) => {
                let name = &self.lobby.characters.characters.iter().find(|it| it.guid == guid)?.name;
                Some(format!("Delete {name}? The server lets you restore a character only for a while."))
            }
            Deed::ForgetSpell(spell) => Some(format!("Forget {} for good?", self.tables.spell_name(spell))),
            Deed::Die => Some("Die here? You may leave things on your corpse.".into()),
            _ => None,
        }
    }

    fn set_about(&mut self, deed: Deed) {
        match deed {
            Deed::Confirm(is_meant) => {
                self.warning.take().filter(|_| is_meant).into_iter().for_each(|(_, deed)| self.set_about(deed));
            }
            Deed::Appraise(guid) => self.appraise(guid),
            Deed::StopAiming => self.aiming = None,
            Deed::CloseVendor => self.vendor = None,
            Deed::CloseBook => self.book = None,
            Deed::ShowBar(bar) => self.choose_place(bar as isize, 0),
            Deed::ClosePopup => _ = self.popups.pop_front(),
            Deed::CloseContainer => self.close_container(),
            Deed::CloseTrade => self.trade.take().into_iter().for_each(|_| self.send(TradeAction::Close)),
            _ if !self.source.is_steered() => self.chat.note("This is a recording: nothing that you do changes it."),
            Deed::Use(guid) => self.use_as_suits(guid),
            Deed::UseShortcut(index) => {
                self.shortcut(index).map(|it| it.guid).into_iter().for_each(|it| self.use_as_suits(it))
            }
            Deed::TakeAll => {
                let Some(container) = self.opened else { return };
                let items = Vec::from_iter(self.items_in(container).chain(self.packs_in(container)).map(|it| it.guid));
                items.into_iter().take(WAITING_DEEDS).for_each(|item| self.set_about(Deed::PickUp(item)));
            }
            Deed::OpenTrade(partner) => self.send(TradeAction::Open(partner)),
            Deed::Offer(item) => self.offer_in_trade(item),
            Deed::AcceptTrade(true) => {
                self.trade.as_ref().map(|it| it.acceptance()).into_iter().for_each(|it| self.send(it))
            }
            Deed::AcceptTrade(false) => self.send(TradeAction::Withdraw),
            Deed::ResetTrade => self.send(TradeAction::Reset),
            Deed::Raise(statistic, ranks) => self.raise(statistic, ranks),
            Deed::Train(skill) => match (self.character.training_cost(skill), self.character.skill_credits()) {
                (None, _) => self.chat.note("That skill cannot be trained."),
                (Some(credits), held) if credits <= held => self.send(CharacterAction::Train { skill, credits }),
                (Some(cost), held) => {
                    self.chat.note(format_args!("That takes {cost} skill credits, and you have {held}."))
                }
            },
            Deed::SetShortcut { index, item } => self.set_shortcut(index, item),
            Deed::SetOption(switch, is_on) => self.set_option(OptionAction::Set { switch, is_on }),
            Deed::DeleteCharacter(guid) => self.requests.push_back(Request::Delete(guid)),
            Deed::SetCombat(is_on) => self.aim_at(if is_on { Aim::Readiness } else { Aim::Peace }),
            Deed::Attack(height) if self.suitable_mode() == CombatMode::Magic => match (height, self.chosen_place()) {
                (Height::Low, (bar, place)) => self.choose_place(bar as isize, place as isize - 1),
                (Height::Middle, (_, place)) => self.cast_from_bar(place),
                (Height::High, (bar, place)) => self.choose_place(bar as isize, place as isize + 1),
            },
            Deed::Attack(height) => self.attack_selection(height),
            Deed::StopAttacking => self.stop_attacking(),
            Deed::SetPower(power) => self.set_power(power),
            Deed::Adjust(steps) if self.suitable_mode() == CombatMode::Magic => {
                self.choose_place(self.chosen_place().0 as isize + isize::from(steps), 0)
            }
            Deed::Adjust(steps) => {
                self.set_power(((self.power() * POWER_STEPS).round() + f32::from(steps)) / POWER_STEPS)
            }
            Deed::Cast(spell) => self.cast(spell, self.selection),
            Deed::CastAt { spell, target } => self.cast(spell, Some(target)),
            Deed::CastFromBar(place) => self.cast_from_bar(place),
            Deed::PutOnBar { spell, bar, place } => self.put_on_bar(spell, bar, place),
            Deed::FilterSpellbook(filter) => self.set_option(OptionAction::FilterSpellbook(filter)),
            Deed::WantComponent { class, amount } => self.set_option(OptionAction::WantComponent { class, amount }),
            Deed::FillComponents => self.queue(Deed::Buy(self.missing_components())),
            Deed::ForgetSpell(spell) => self.send(CharacterAction::ForgetSpell(spell)),
            Deed::Die => self.send(CharacterAction::Die),
            _ => self.queue(deed),
        }
    }

    fn missing_components(&self) -> Vec<Lot> {
        let wares = self.vendor.as_ref().map_or(&[][..], |vendor| &vendor.stock);
        let lots = self.components().into_iter().filter_map(|stock| {
            let guid = wares.iter().find(|ware| ware.weenie.class == stock.class)?.guid;
            Some(Lot { guid, amount: stock.wanted.checked_sub(stock.held)? })
        });
        lots.collect()
    }

    fn queue(&mut self, deed: Deed) {
        if self.errands.deeds.len() >= WAITING_DEEDS {
            return self.chat.note("You are too busy.");
        }
        self.errands.deeds.push_back(deed);
        self.run_errands();
    }

    fn run_errands(&mut self) {
        if self.casting().is_some() {
            return;
        }
        while self.errands.is_ready(self.now, self.source == Source::Server) && self.errands.is_busy() {
            self.revision += 1;
            match self.errands.steps.pop_front() {
                Some(step) if self.is_as_planned(&step) => {
                    self.errands.start(&step, self.now);
                    self.send(step.action);
                }
                Some(_) => {
                    self.errands.fail();
                    self.chat.note("Your items have changed meanwhile, so nothing was sold.");
                }
                None => match self.errands.deeds.pop_front().map(|deed| self.plan(&deed)) {
                    Some(Err(why)) => self.chat.note(why),
                    steps => self.errands.steps.extend(steps.into_iter().flatten().flatten()),
                },
            }
        }
        self.use_when_upright();
    }

    fn use_when_upright(&mut self) {
        if !self.errands.is_resting(self.now) {
            self.errands.next_use.take().into_iter().for_each(|guid| self.send(Action::Use(guid)));
        }
    }

    fn use_as_suits(&mut self, guid: u32) {
        let Some(it) = self.weenie(guid) else { return self.chat.note("It is no longer there.") };
        if self.is_loose(guid) || self.worn_slots(guid).is_some() && !it.needs_target() {
            self.queue(Deed::PickUp(guid));
        } else if it.is(behaviour::PLAYER) {
            if Some(guid) != self.player {
                self.send(TradeAction::Open(guid));
            }
        } else if !self.is_carried(guid) {
            // Nothing waits for this: the user may walk off, or turn to something else.
            self.errands.next_use = Some(guid);
            self.use_when_upright();
        } else if it.valid_slots.is_some_and(|slots| slots != 0) && self.worn_slots(guid).is_none() {
            self.queue(Deed::Wear { item: guid, slots: 0 });
        } else if it.needs_target() {
            self.chat.note(format!("Choose what to use the {} on.", it.name));
            self.aiming = Some(guid);
        } else if it.usability == Some(UNUSABLE) {
            self.chat.note(format!("The {} cannot be used.", it.name));
        } else if it.stowage() == Stowage::Item {
            self.queue(Deed::Use(guid));
        }
    }

    fn appraise(&mut self, guid: Option<u32>) {
        self.examined = guid;
        let rival = guid.and_then(|guid| self.rival(guid)).map(|worn| worn.guid);
        // The last that is asked for is the one that a retail server keeps up to date.
        rival.into_iter().chain([guid.unwrap_or(0)]).for_each(|guid| self.send(ItemAction::Appraise(guid)));
    }

    fn raise(&mut self, statistic: Statistic, ranks: u32) {
        let (cost, held) = (self.character.cost(statistic, ranks), self.character.unspent_experience());
        let Some(experience) = cost else { return self.chat.note("That cannot be raised so far.") };
        if u64::from(experience) > held {
            let (cost, held) = (grouped(experience), grouped(held));
            return self.chat.note(format_args!("That takes {cost} experience, and you have {held}."));
        }
        self.send(match statistic {
            Statistic::Attribute(attribute) => CharacterAction::RaiseAttribute { attribute, experience },
            Statistic::Vital(vital) => CharacterAction::RaiseVital { vital, experience },
            Statistic::Skill(skill) => CharacterAction::RaiseSkill { skill, experience },
        });
    }

    fn set_shortcut(&mut self, index: u32, item: Option<u32>) {
        if index >= Options::SHORTCUTS || item.is_some_and(|item| !self.is_carried(item)) {
            return self.chat.note("Only what you carry can go on the shortcut bar.");
        }
        let is_replaced = |old: &&Shortcut| old.index == index || Some(old.guid) == item;
        for index in Vec::from_iter(self.options.shortcuts.iter().filter(is_replaced).map(|old| old.index)) {
            self.set_option(OptionAction::RemoveShortcut(index));
        }
        item.into_iter()
            .for_each(|guid| self.set_option(OptionAction::AddShortcut(Shortcut { index, guid, spell: 0 })));
    }

    /// A server answers none of these. Each is sent by itself, which leaves the original's window settings as they are.
    pub(super) fn set_option(&mut self, action: OptionAction) {
        self.options.apply(&action);
        self.send(action);
    }
}
