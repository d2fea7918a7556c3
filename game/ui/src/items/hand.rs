//! What the mouse does with an item, wherever it is shown.

use egui::{Key, Slider, Ui};
use storm_geometry::behaviour;
use storm_state::{Deed, Lot, Options, Spot, State, Stowage, item_name};

use crate::Action;
use crate::things::is_unusable;
use crate::widgets::{heading, is_pressed};

/// Where an item is shown, which says what dropping another there does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Berth {
    /// At this place of a container.
    Place {
        container: u32,
        index: u32,
    },
    /// In a list that has its own order.
    Listed {
        container: u32,
    },
    /// A pack itself, at this place among the player's; the main pack has none.
    Pack(Option<u32>),
    Slots(u32),
    Shortcut(u32),
    /// In the vendor's panel.
    Counter,
    Offered,
    /// Where nothing can be put.
    Shown,
    /// It lies in the world.
    Ground,
}

/// An item that is being dragged.
#[derive(Clone, Copy)]
pub(super) struct Held {
    pub(super) guid: u32,
    pub(super) from: Berth,
}

/// What has been chosen, and not yet bought or sold.
#[derive(Default)]
pub(crate) struct Basket {
    pub(super) is_selling: bool,
    /// To buy, and to sell.
    pub(super) lots: [Vec<Lot>; 2],
}

#[derive(Default)]
pub(crate) struct Hand {
    pub(super) basket: Basket,
    /// The stack whose splitting is being asked about, and how many to take.
    pub(super) splitting: Option<Lot>,
    /// What the mouse has just begun to drag out of the world.
    pub(crate) lifted: Option<u32>,
}

pub(super) fn is_ware(guid: u32, state: &State) -> bool {
    state.vendor.as_ref().is_some_and(|vendor| vendor.ware(guid).is_some())
}

/// In the first place that is free.
pub(crate) fn new_shortcut(item: u32, state: &State) -> Option<Deed> {
    let index = (0..Options::SHORTCUTS).find(|&index| state.shortcut(index).is_none_or(|it| it.guid == item))?;
    Some(Deed::SetShortcut { index, item: Some(item) })
}

impl Basket {
    /// One more of a ware, or the whole of a stack that is carried.
    pub(super) fn add(&mut self, guid: u32, state: &State) {
        self.is_selling = !is_ware(guid, state);
        let (lots, whole) =
            (&mut self.lots[usize::from(self.is_selling)], state.weenie(guid).map_or(1, |it| it.count()));
        match lots.iter_mut().find(|lot| lot.guid == guid) {
            Some(lot) => lot.amount = if self.is_selling { whole } else { lot.amount + 1 },
            None => lots.push(Lot { guid, amount: if self.is_selling { whole } else { 1 } }),
        }
    }
}

impl Hand {
    pub(crate) fn ask_to_split(&mut self, guid: u32, state: &State) {
        let count = state.weenie(guid).filter(|_| state.spot(guid).is_some()).map_or(1, |it| it.count());
        self.splitting = (count > 1).then_some(Lot { guid, amount: count / 2 });
    }

    pub(super) fn show_split(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        self.splitting.take_if(|lot| state.weenie(lot.guid).is_none_or(|it| it.count() < 2));
        let Some((stack, lot)) = self.splitting.as_mut().and_then(|lot| Some((state.weenie(lot.guid)?, lot))) else {
            return;
        };
        heading(ui, &format!("Split {}", item_name(stack)));
        ui.spacing_mut().slider_width = 200.0;
        ui.add(Slider::new(&mut lot.amount, 1..=stack.count() - 1));
        let deed = Deed::Split { item: lot.guid, amount: lot.amount };
        ui.horizontal(|ui| {
            let is_meant = ui.button("Split").clicked() || is_pressed(ui, Key::Enter);
            if ui.button("Cancel").clicked() || is_pressed(ui, Key::Escape) || is_meant {
                self.splitting = None;
            }
            actions.extend(is_meant.then(|| deed.into()));
        });
    }

    /// What comes of letting go of `held` over a berth, which may show `occupant`.
    pub(super) fn put(&mut self, held: Held, berth: Berth, occupant: Option<u32>, state: &State) -> Option<Deed> {
        let (item, amount, player) = (held.guid, Deed::ALL, state.player?);
        let is_pack = state.weenie(item)?.stowage() != Stowage::Item;
        let last = |container: u32| Deed::Move { item, container, index: u32::MAX, amount };
        let target = occupant.filter(|_| matches!(berth, Berth::Place { .. } | Berth::Listed { .. } | Berth::Slots(_)));
        Some(match berth {
            _ if occupant == Some(item) && berth == held.from => return None,
            Berth::Shortcut(index) => Deed::SetShortcut { index, item: Some(item) },
            _ if let Berth::Shortcut(index) = held.from => Deed::SetShortcut { index, item: None },
            Berth::Counter if held.from == Berth::Counter || is_ware(item, state) || state.is_carried(item) => {
                self.basket.add(item, state);
                return None;
            }
            Berth::Counter | Berth::Shown | Berth::Ground => return None,
            _ if is_ware(item, state) => {
                self.basket.add(item, state);
                return None;
            }
            Berth::Offered => Deed::Offer(item),
            _ if let Some(to) = target.filter(|&to| state.can_merge(item, to)) => {
                Deed::Merge { from: item, to, amount }
            }
            Berth::Slots(slots) => Deed::Wear { item, slots: slots & state.weenie(item)?.valid_slots.unwrap_or(0) },
            Berth::Pack(index) if is_pack => {
                Deed::Move { item, container: player, index: index.unwrap_or(u32::MAX), amount }
            }
            Berth::Pack(_) => last(occupant.unwrap_or(player)),
            Berth::Place { container, .. } | Berth::Listed { container } if is_pack && state.is_carried(container) => {
                last(player)
            }
            Berth::Place { container, index } => Deed::Move { item, container, index, amount },
            Berth::Listed { container } if state.spot(item) == Some(Spot::In(container)) => return None,
            Berth::Listed { container } => last(container),
        })
    }

    /// The same over the world, where it may be over an object.
    pub(super) fn put_down(&mut self, held: Held, over: Option<u32>, state: &State) -> Option<Deed> {
        let (item, amount) = (held.guid, Deed::ALL);
        let Some((to, other)) = over.and_then(|guid| Some((guid, state.weenie(guid)?))) else {
            return match held.from {
                Berth::Shortcut(index) => Some(Deed::SetShortcut { index, item: None }),
                Berth::Counter | Berth::Offered | Berth::Shown | Berth::Ground => None,
                _ => Some(Deed::Drop { item, amount }),
            };
        };
        Some(match held.from {
            Berth::Shortcut(_) | Berth::Counter | Berth::Offered | Berth::Shown => {
                return self.put_down(held, None, state);
            }
            _ if state.vendor.as_ref().is_some_and(|it| it.guid == to) => {
                return self.put(held, Berth::Counter, None, state);
            }
            _ if state.trade.as_ref().is_some_and(|it| it.partner == to) => Deed::Offer(item),
            _ if other.is_creature() => Deed::Give { item, to, amount },
            _ if state.open_container().is_some_and(|it| it.guid == to) => {
                Deed::Move { item, container: to, index: 0, amount }
            }
            _ if held.from == Berth::Ground => return None,
            _ if state.weenie(item)?.needs_target() => Deed::UseOn { item, target: to },
            _ => Deed::Drop { item, amount },
        })
    }

    /// The entries of a right click.
    pub(super) fn menu(&mut self, ui: &mut Ui, Held { guid: item, from }: Held, state: &State) -> Option<Deed> {
        let weenie = state.weenie(item)?;
        let (may_act, amount, is_worn) = (state.source.is_steered(), Deed::ALL, state.worn_slots(item).is_some());
        let (is_own, mut chosen) = (may_act && state.is_carried(item), None);
        let mut offer = |ui: &mut Ui, applies: bool, words: &str, deed: Option<Deed>| {
            if applies && deed.is_some() && ui.button(words).clicked() {
                chosen = deed;
            }
        };
        let is_gear = weenie.valid_slots.is_some_and(|slots| slots != 0);
        offer(ui, true, "Appraise", Some(Deed::Appraise(Some(item))));
        offer(ui, may_act && state.is_loose(item), "Take", Some(Deed::PickUp(item)));
        offer(ui, is_own && is_worn, "Take off", Some(Deed::PickUp(item)));
        offer(ui, is_own && is_gear && !is_worn, "Put on", Some(Deed::Wear { item, slots: 0 }));
        let is_usable = weenie.stowage() == Stowage::Item && !is_unusable(weenie);
        offer(
            ui,
            is_own && !is_gear && is_usable,
            if weenie.needs_target() { "Use on…" } else { "Use" },
            Some(Deed::Use(item)),
        );
        offer(ui, is_own && state.trade.is_some(), "Offer in the trade", Some(Deed::Offer(item)));
        offer(
            ui,
            is_own,
            "Put in the open container",
            state.open_container().map(|it| Deed::Move { item, container: it.guid, index: 0, amount }),
        );
        let person = state
            .selection
            .and_then(|guid| state.objects.get(guid))
            .filter(|it| it.weenie.is_creature() && !it.weenie.is(behaviour::VENDOR));
        person.inspect(|to| {
            offer(ui, is_own, &format!("Give to {}", to.weenie.name), Some(Deed::Give { item, to: to.guid, amount }))
        });
        match from {
            Berth::Shortcut(index) => {
                offer(ui, is_own, "Remove the shortcut", Some(Deed::SetShortcut { index, item: None }))
            }
            _ => offer(ui, is_own, "Make a shortcut", new_shortcut(item, state)),
        }
        if is_own && weenie.count() > 1 && ui.button("Split…").clicked() {
            self.ask_to_split(item, state);
        }
        let is_wanted = is_own && state.offer(Lot { guid: item, amount }).is_some();
        if (is_wanted || may_act && is_ware(item, state))
            && ui.button(if is_wanted { "Sell…" } else { "Buy…" }).clicked()
        {
            self.basket.add(item, state);
        }
        offer(ui, is_own, "Drop", Some(Deed::Drop { item, amount }));
        chosen
    }
}
