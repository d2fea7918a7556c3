//! The requests that a deed with items takes, or why it cannot be done.

use storm_net::{Action, ItemAction, Lot, Object, Stowage, Weenie};

use super::State;
use super::errands::Step;
use crate::deed::Deed;
use crate::inventory::Spot;
use crate::words::{grouped, item_name};

type Plan = Result<Vec<Step>, String>;

const NO_ROOM: &str = "Your packs have no room for that.";

fn step(action: impl Into<Action>, is_afield: bool) -> Step {
    Step { action: action.into(), is_afield }
}

/// How many of `from` fit on `to`.
fn room_on(from: &Weenie, to: &Weenie) -> u32 {
    if from.class == to.class { u32::from(to.largest_stack.unwrap_or(1)).saturating_sub(to.count()) } else { 0 }
}

impl State {
    /// Whether some of one stack could be put on another.
    pub fn can_merge(&self, from: u32, to: u32) -> bool {
        from != to && self.weenie(from).zip(self.weenie(to)).is_some_and(|(from, to)| room_on(from, to) > 0)
    }

    /// What the open vendor asks for these wares, in its currency.
    pub fn price(&self, goods: &[Lot]) -> u64 {
        let of = |lot: &Lot| {
            self.vendor
                .as_ref()
                .and_then(|it| it.ware(lot.guid).map(|ware| it.price(&ware.weenie, ware.dealt(lot.amount))))
        };
        goods.iter().filter_map(of).fold(0, u64::saturating_add)
    }

    /// What it pays for so many of an item; `None` if it does not buy that.
    pub fn offer(&self, lot: Lot) -> Option<u64> {
        let item = self.weenie(lot.guid)?;
        self.vendor.as_ref()?.offer(item, lot.amount.min(item.count()))
    }

    /// What the player has to pay the open vendor with.
    pub fn funds(&self) -> u32 {
        self.vendor.as_ref().filter(|it| it.currency != 0).map_or(self.character.coins(), |it| it.currency_held)
    }

    fn item(&self, guid: u32) -> Result<&Weenie, String> {
        match self.objects.get(guid) {
            Some(object) if self.is_carried(guid) || self.is_loose(guid) => Ok(&object.weenie),
            Some(object) => Err(format!("{} cannot be moved.", object.weenie.name)),
            None => Err("It is no longer there.".into()),
        }
    }

    fn own_item(&self, guid: u32) -> Result<&Weenie, String> {
        let item = self.item(guid)?;
        if self.is_carried(guid) { Ok(item) } else { Err(format!("Pick up the {} first.", item.name)) }
    }

    /// One of the player's packs for each free place, the main pack's first.
    fn free_places(&self, stowage: Stowage) -> impl Iterator<Item = u32> {
        let side_packs = self.player.into_iter().flat_map(|player| self.packs_in(player)).map(|pack| pack.guid);
        let packs = self.player.into_iter().chain(side_packs.filter(move |_| stowage == Stowage::Item));
        packs.flat_map(move |pack| {
            let (filled, places) = self.fullness(pack, stowage);
            std::iter::repeat_n(pack, places.saturating_sub(filled))
        })
    }

    pub(super) fn plan(&self, deed: &Deed) -> Plan {
        let one = |action: ItemAction, is_afield: bool| Ok(vec![step(action, is_afield)]);
        match *deed {
            Deed::Use(item) => Ok(vec![step(Action::Use(item), false)]),
            Deed::UseOn { item, target } => {
                let (tool, aim) = (self.own_item(item)?, self.weenie(target).ok_or("It is no longer there.")?);
                if tool.target_type.is_some_and(|types| types != 0 && types & aim.item_type == 0) {
                    return Err(format!("The {} cannot be used on {}.", tool.name, aim.name));
                }
                one(ItemAction::UseOn { item, target }, !self.is_carried(target))
            }
            Deed::PickUp(item) => self.plan_pick_up(item),
            Deed::Move { item, container, index, amount } => self.plan_move(item, container, index, amount),
            Deed::Wear { item, slots } => self.plan_wear(item, slots),
            Deed::Drop { item, amount } if amount >= self.own_item(item)?.count() => one(ItemAction::Drop(item), true),
            Deed::Drop { item, amount: amount @ 1.. } => one(ItemAction::DropPart { stack: item, amount }, true),
            Deed::Split { item, amount } if !(1..self.item(item)?.count()).contains(&amount) => {
                Err("Choose fewer than the whole stack, and at least one.".into())
            }
            Deed::Split { item, amount } => {
                let beside = |&pack: &u32| self.spot(item) == Some(Spot::In(pack));
                let places = || self.free_places(Stowage::Item);
                let container = places().find(beside).or(places().next()).ok_or(NO_ROOM)?;
                let index = self.inventory.of(container).items.iter().position(|&it| it == item).map_or(0, |at| at + 1);
                self.plan_move(item, container, index as u32, amount)
            }
            Deed::Merge { from, to, amount } => {
                let (source, target) = (self.item(from)?, self.item(to)?);
                match amount.min(source.count()).min(room_on(source, target)) {
                    amount @ 1.. if from != to => {
                        one(ItemAction::Merge { from, to, amount }, !self.is_carried(from) || !self.is_carried(to))
                    }
                    _ => Err("No more of those fit on that stack.".into()),
                }
            }
            Deed::Give { item, to, amount: amount @ 1.. } if Some(to) != self.player => {
                let weenie = self.item(item)?;
                let mut steps = if self.is_carried(item) { Vec::new() } else { self.plan_stowing(item)? };
                steps.push(step(ItemAction::Give { receiver: to, item, amount: amount.min(weenie.count()) }, true));
                Ok(steps)
            }
            Deed::Buy(ref goods) => self.plan_purchase(goods),
            Deed::Sell(ref goods) => self.plan_sale(goods),
            _ => Ok(Vec::new()),
        }
    }

    fn plan_pick_up(&self, item: u32) -> Plan {
        let (weenie, is_new) = (self.item(item)?, !self.is_carried(item));
        // A second click that waited for its turn finds the work done.
        if !is_new && self.worn_slots(item).is_none() {
            return Ok(Vec::new());
        }
        let has_room = |stack: &&Object| is_new && room_on(weenie, &stack.weenie) >= weenie.count();
        if let Some(stack) = self.carried().find(has_room) {
            return self.plan(&Deed::Merge { from: item, to: stack.guid, amount: Deed::ALL });
        }
        self.plan_stowing(item)
    }

    /// Into the first pack that has room, as a stack of its own.
    fn plan_stowing(&self, item: u32) -> Plan {
        let weenie = self.item(item)?;
        let container = self.free_places(weenie.stowage()).next().ok_or(NO_ROOM)?;
        let index =
            if weenie.stowage() == Stowage::Item { 0 } else { self.fullness(container, Stowage::Pack).0 as u32 };
        self.plan_move(item, container, index, Deed::ALL)
    }

    fn plan_move(&self, item: u32, container: u32, index: u32, amount: u32) -> Plan {
        let weenie = self.item(item)?;
        let (is_whole, (filled, places)) = (amount >= weenie.count(), self.fullness(container, weenie.stowage()));
        let staying = usize::from(is_whole && self.spot(item) == Some(Spot::In(container)));
        if amount == 0 || item == container {
            return Ok(Vec::new());
        } else if staying == 0 && filled >= places {
            let holder = self.weenie(container).filter(|_| Some(container) != self.player);
            let name = holder.map_or("main pack", |it| &it.name);
            return Err(format!("There is no room for the {} in the {name}.", weenie.name));
        }
        let index = index.min(filled.saturating_sub(staying) as u32);
        let is_at_hand = self.is_carried(item) && (Some(container) == self.player || self.is_carried(container));
        let action = if is_whole {
            ItemAction::Move { item, container, index }
        } else {
            ItemAction::Split { stack: item, container, index, amount }
        };
        Ok(vec![step(action, !is_at_hand)])
    }

    fn plan_wear(&self, item: u32, wanted: u32) -> Plan {
        let name = &self.item(item)?.name;
        let slots = self.slots_for(item, wanted).ok_or_else(|| format!("The {name} cannot be worn there."))?;
        if self.worn_slots(item).is_some_and(|worn| worn == slots || wanted == 0) {
            return Ok(Vec::new());
        }
        let (mut steps, mut places) = (Vec::new(), self.free_places(Stowage::Item));
        for old in self.in_the_way(item, slots) {
            let container =
                places.next().ok_or_else(|| format!("Your packs have no room for the {}.", old.weenie.name))?;
            steps.push(step(ItemAction::Move { item: old.guid, container, index: 0 }, false));
        }
        steps.push(step(ItemAction::Wear { item, slots }, !self.is_carried(item)));
        Ok(steps)
    }

    fn plan_purchase(&self, goods: &[Lot]) -> Plan {
        let vendor = self.vendor.as_ref().ok_or("You are not with a vendor.")?;
        let in_stock = |lot: &Lot| Some(Lot { amount: vendor.ware(lot.guid)?.dealt(lot.amount), ..*lot });
        let goods = Vec::from_iter(goods.iter().filter_map(in_stock).filter(|lot| lot.amount > 0));
        match (self.price(&goods), self.funds()) {
            _ if goods.is_empty() => Err("There is nothing of that to buy.".into()),
            (price, funds) if price > funds.into() => {
                Err(format!("That costs {}, and you have {}.", grouped(price), grouped(funds)))
            }
            _ => Ok(vec![step(ItemAction::Buy { vendor: vendor.guid, goods, currency: vendor.currency }, false)]),
        }
    }

    /// ACE takes whole stacks, so what is to be kept is split off first, and the old stack is sold.
    fn plan_sale(&self, lots: &[Lot]) -> Plan {
        let vendor = self.vendor.as_ref().ok_or("You are not with a vendor.")?.guid;
        let (mut steps, mut goods, mut places) = (Vec::new(), Vec::<Lot>::new(), self.free_places(Stowage::Item));
        for &Lot { guid, amount } in lots.iter().filter(|lot| lot.amount > 0) {
            let item = self.own_item(guid)?;
            let lot = Lot { guid, amount: amount.min(item.count()) };
            self.offer(lot).ok_or_else(|| format!("The vendor does not buy {}.", item_name(item)))?;
            if goods.iter().any(|earlier| earlier.guid == guid) {
                continue;
            } else if lot.amount < item.count() {
                let container = places.next().ok_or("Your packs have no room to split that stack.")?;
                steps.push(step(
                    ItemAction::Split { stack: guid, container, index: 0, amount: item.count() - lot.amount },
                    false,
                ));
            }
            goods.push(lot);
        }
        steps.extend((!goods.is_empty()).then(|| step(ItemAction::Sell { vendor, goods }, false)));
        Ok(steps)
    }

    /// Whether a step would still do what was meant: a stack that has grown would be sold whole.
    pub(super) fn is_as_planned(&self, step: &Step) -> bool {
        let Action::Item(ItemAction::Sell { goods, .. }) = &step.action else { return true };
        goods.iter().all(|lot| self.weenie(lot.guid).is_some_and(|item| item.count() == lot.amount))
    }
}
