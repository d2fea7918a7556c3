//! Buying and selling. Things go into a basket first, so that no single click spends or loses anything.

use egui::{Align2, Button, DragValue, Layout, Rect, ScrollArea, TextEdit, Ui, UiBuilder, vec2};
use storm_state::{Deed, Lot, State, Vendor, grouped, item_name};

use super::cells::{Bench, Cell, PITCH, Tray};
use super::hand::Berth;
use super::inventory::matches;
use crate::frames::Panel;
use crate::theme::{BODY, BRONZE, FADED, GOLD, PARCHMENT, SMALL, WORSE};
use crate::widgets::{fitted, knob, strip, tabs};

pub(super) const PANEL: Panel = Panel::new("vendor", [0.355, 0.27, 330.0, 430.0], [300.0, 280.0]);
const LOT_HEIGHT: f32 = 23.0;
/// More than these scroll.
const LOTS_SHOWN: usize = 4;

#[derive(Default)]
pub(super) struct Shop {
    search: String,
    /// The tab that was typed for.
    was_selling: bool,
}

/// What the vendor asks or pays; `None` for what it does not buy.
fn worth(lot: Lot, is_selling: bool, state: &State) -> Option<u64> {
    if is_selling { state.offer(lot) } else { Some(state.price(&[lot])) }
}

/// How many of it there are to deal in.
fn most(guid: u32, is_selling: bool, vendor: &Vendor, state: &State) -> u32 {
    match is_selling {
        true => state.weenie(guid).filter(|_| state.is_carried(guid)).map_or(0, |it| it.count()),
        false => vendor.ware(guid).map_or(0, |ware| ware.amount.unwrap_or(u16::MAX.into())),
    }
}

impl Shop {
    pub(super) fn show(&mut self, ui: &mut Ui, vendor: &Vendor, bench: &mut Bench<'_>) {
        let (state, all, basket) = (bench.view.state, ui.max_rect(), &mut bench.hand.basket);
        let (left, right) = strip(ui, 22.0).split_left_right_at_fraction(0.45);
        let tab = tabs(ui, left, &[("Buy", false), ("Sell", false)], basket.is_selling.into());
        basket.is_selling = tab.map_or(basket.is_selling, |tab| tab == 1);
        ui.place(
            right.shrink2(vec2(4.0, 0.0)),
            TextEdit::singleline(&mut self.search).hint_text("Search").char_limit(60),
        );

        let is_selling = basket.is_selling;
        if std::mem::replace(&mut self.was_selling, is_selling) != is_selling {
            self.search.clear();
        }
        let lots = &mut basket.lots[usize::from(is_selling)];
        lots.iter_mut().for_each(|lot| lot.amount = lot.amount.min(most(lot.guid, is_selling, vendor, state)));
        lots.retain(|lot| lot.amount > 0);
        let height = lots.len().clamp(1, LOTS_SHOWN) as f32 * LOT_HEIGHT;
        let (body, foot) = ui.available_rect_before_wrap().split_top_bottom_at_y(all.bottom() - 27.0);
        let (list, chosen) = body.split_top_bottom_at_y(body.bottom() - height - 6.0);
        ui.painter().hline(chosen.x_range(), chosen.top() + 2.0, (1.0, BRONZE));
        show_lots(
            &mut ui.new_child(UiBuilder::new().max_rect(chosen.with_min_y(chosen.top() + 6.0))),
            lots,
            is_selling,
            vendor,
            state,
        );
        let deed = settle(
            &mut ui.new_child(UiBuilder::new().max_rect(foot).layout(Layout::left_to_right(egui::Align::Max))),
            lots,
            is_selling,
            vendor,
            state,
        );
        bench.attempt(deed);
        self.show_goods(&mut ui.new_child(UiBuilder::new().max_rect(list)), is_selling, vendor, bench);
        bench.receive_in(ui, all, Berth::Counter);
    }

    fn show_goods(&self, ui: &mut Ui, is_selling: bool, vendor: &Vendor, bench: &mut Bench<'_>) {
        let state = bench.view.state;
        let own = state.carried().filter(|it| vendor.offer(&it.weenie, 1).is_some()).map(|it| (it.guid, &it.weenie));
        let mut goods = if is_selling {
            Vec::from_iter(own)
        } else {
            vendor.stock.iter().map(|it| (it.guid, &it.weenie)).collect()
        };
        goods.retain(|(_, weenie)| matches(|| item_name(weenie), &self.search));
        if goods.is_empty() {
            let words =
                if is_selling { "You have nothing that this vendor buys." } else { "Nothing like that is for sale." };
            fitted(ui, ui.max_rect(), Align2::CENTER_CENTER, words, SMALL, FADED);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().id_salt(is_selling).auto_shrink(false).show_rows(ui, PITCH, goods.len(), |ui, rows| {
            let mut tray = Tray::new(ui, "goods", bench);
            for &(guid, weenie) in &goods[rows] {
                let (row, end) = strip(ui, PITCH).split_left_right_at_x(ui.max_rect().right() - 28.0);
                tray.add(
                    ui,
                    row,
                    Cell {
                        label: if is_selling { "To sell" } else { "For sale" },
                        ..Cell::new(Some(guid), Berth::Counter)
                    },
                    bench,
                );
                let price =
                    worth(Lot { guid, amount: if is_selling { Deed::ALL } else { 1 } }, is_selling, state).unwrap_or(0);
                let colour = if is_selling || price <= state.funds().into() { GOLD } else { WORSE };
                let name = if is_selling && state.worn_slots(guid).is_some() {
                    item_name(weenie) + " (worn)"
                } else {
                    item_name(weenie)
                };
                let right = fitted(ui, row, Align2::RIGHT_CENTER, grouped(price), BODY, colour);
                fitted(
                    ui,
                    Rect::from_x_y_ranges(row.left() + PITCH + 4.0..=right.left() - 6.0, row.y_range()),
                    Align2::LEFT_CENTER,
                    &name,
                    BODY,
                    PARCHMENT,
                );
                let plus = Rect::from_center_size(end.center() + vec2(2.0, 0.0), vec2(20.0, 20.0));
                if state.source.is_steered() && knob(ui, plus, "+", BODY, false, || format!("Add {name}")).clicked() {
                    bench.hand.basket.add(guid, state);
                }
            }
            tray.paint(ui);
        });
    }
}

fn show_lots(ui: &mut Ui, lots: &mut [Lot], is_selling: bool, vendor: &Vendor, state: &State) {
    if lots.is_empty() {
        let words = if is_selling { "Drag here what you want to sell." } else { "Add what you want to buy." };
        fitted(ui, ui.max_rect(), Align2::LEFT_CENTER, words, SMALL, FADED);
        return;
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical().id_salt("lots").min_scrolled_height(LOT_HEIGHT).stick_to_bottom(true);
    area.show_rows(ui, LOT_HEIGHT, lots.len(), |ui, rows| {
        for lot in &mut lots[rows] {
            let (row, name) = (strip(ui, LOT_HEIGHT).shrink(1.0), state.weenie(lot.guid).map_or("", |it| &it.name));
            let (number, rest) = row.split_left_right_at_x(row.left() + 48.0);
            let (words, cross) = rest.split_left_right_at_x(rest.right() - 21.0);
            ui.place(
                number,
                DragValue::new(&mut lot.amount).range(1..=most(lot.guid, is_selling, vendor, state)).speed(0.2),
            );
            let (price, colour) =
                worth(*lot, is_selling, state).map_or(("not wanted".into(), WORSE), |it| (grouped(it), GOLD));
            let right = fitted(ui, words.shrink2(vec2(6.0, 0.0)), Align2::RIGHT_CENTER, price, BODY, colour);
            fitted(
                ui,
                words.with_max_x(right.left()).shrink2(vec2(6.0, 0.0)),
                Align2::LEFT_CENTER,
                name,
                BODY,
                PARCHMENT,
            );
            if knob(ui, cross, "×", BODY, false, || format!("Put back {name}")).clicked() {
                lot.amount = 0;
            }
        }
    });
}

/// The button that closes the deal. What the vendor does not want is left out of it.
fn settle(ui: &mut Ui, lots: &mut Vec<Lot>, is_selling: bool, vendor: &Vendor, state: &State) -> Option<Deed> {
    let total = lots.iter().filter_map(|&lot| worth(lot, is_selling, state)).fold(0, u64::saturating_add);
    let (verb, is_possible) = if is_selling { ("Sell", true) } else { ("Buy", total <= state.funds().into()) };
    let button = Button::new(format!("{verb} for {}", grouped(total)));
    let is_clicked = ui.add_enabled(total > 0 && is_possible && state.source.is_steered(), button).clicked();
    let currency = if vendor.currency == 0 { "pyreals" } else { &vendor.currency_name };
    let rest = ui.available_rect_before_wrap().translate(vec2(-8.0, 3.0));
    fitted(
        ui,
        rest,
        Align2::RIGHT_CENTER,
        format!("You have {} {currency}", grouped(state.funds())),
        SMALL,
        if is_possible { FADED } else { WORSE },
    );
    is_clicked.then(|| {
        let goods = lots.drain(..).filter(|&lot| worth(lot, is_selling, state).is_some()).collect();
        if is_selling { Deed::Sell(goods) } else { Deed::Buy(goods) }
    })
}
