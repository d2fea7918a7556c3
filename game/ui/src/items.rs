//! The panels that hold items.

mod appraisal;
mod cells;
mod dealing;
mod doll;
mod hand;
mod inventory;
mod shortcuts;
mod vendor;

use egui::Align2;
use storm_state::{Deed, item_name};

use self::cells::Bench;
use self::hand::Hand;
pub(crate) use self::hand::new_shortcut;
use self::inventory::Inventory;
use self::vendor::Shop;
use crate::art::Art;
use crate::footer::Footer;
use crate::frames::{Frames, dialog};
use crate::{Action, View};

#[derive(Default)]
pub(crate) struct Belongings {
    /// Whether the inventory is.
    pub(crate) is_open: bool,
    pub(crate) hand: Hand,
    inventory: Inventory,
    shop: Shop,
    /// The vendor and the partner in trade, as last shown.
    dealers: [Option<u32>; 2],
}

impl Belongings {
    pub(crate) fn is_asking(&self) -> bool {
        self.hand.splitting.is_some()
    }

    /// Opens the inventory as a dealing begins, since it is half of that.
    fn keep_up(&mut self, View { state, .. }: View<'_>) {
        let dealers = [state.vendor.as_ref().map(|it| it.guid), state.trade.as_ref().map(|it| it.partner)];
        let old = std::mem::replace(&mut self.dealers, dealers);
        self.is_open |= dealers.iter().zip(old).any(|(&new, old)| new.is_some() && new != old);
        if dealers[0] != old[0] {
            (self.shop, self.hand.basket) = Default::default();
        }
    }

    pub(crate) fn show(&mut self, frames: &mut Frames<'_>, view: View<'_>, art: &mut Art, actions: &mut Vec<Action>) {
        self.keep_up(view);
        let (state, bench) = (view.state, &mut Bench { view, art, hand: &mut self.hand, actions });
        let name_of = |guid: u32| state.weenie(guid).map_or("Someone".into(), item_name);
        self.is_open |= bench.take_lifted(frames.context);
        if state.character.is_described() {
            frames.fixture(Footer::of(frames.context).shortcuts, true, |ui| shortcuts::show(ui, bench));
        }
        if self.is_open {
            self.is_open = !frames.window(inventory::PANEL, "Inventory", |ui| self.inventory.show(ui, bench));
        }
        if let Some(chest) = state.open_container()
            && frames.window(dealing::CONTAINER, &chest.weenie.name, |ui| dealing::container(ui, chest.guid, bench))
        {
            bench.attempt(Deed::CloseContainer);
        }
        if let Some(vendor) = &state.vendor
            && frames.window(vendor::PANEL, &name_of(vendor.guid), |ui| self.shop.show(ui, vendor, bench))
        {
            bench.attempt(Deed::CloseVendor);
        }
        if let Some(trade) = &state.trade
            && frames.window(dealing::TRADE, &format!("Trade with {}", name_of(trade.partner)), |ui| {
                dealing::trade(ui, trade, bench)
            })
        {
            bench.attempt(Deed::CloseTrade);
        }
        if let Some((guid, report)) = state.examined.and_then(|guid| Some((guid, state.report(guid)?)))
            && frames.window(appraisal::PANEL, &report.name, |ui| appraisal::show(ui, guid, &report, bench))
        {
            bench.attempt(Deed::Appraise(None));
        }
        if bench.hand.splitting.is_some() {
            dialog(frames.context, "split", Align2::CENTER_CENTER, |ui| {
                bench.hand.show_split(ui, state, bench.actions)
            });
        }
        bench.carry(frames.context);
    }
}
