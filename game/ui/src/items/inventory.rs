//! What the player wears and carries.

use std::cmp::Reverse;

use egui::{Align2, Color32, ComboBox, Rect, ScrollArea, TextEdit, Ui, UiBuilder, vec2};
use storm_state::{Object, State, Stowage, grouped, item_name};

use super::cells::{Bench, Cell, PITCH, Tray, square};
use super::doll;
use super::hand::Berth;
use crate::frames::Panel;
use crate::theme::{BETTER, FADED, GOLD, SMALL, WORSE};
use crate::widgets::{fitted, gauge};

pub(super) const PANEL: Panel = Panel::new("inventory", [1.0, 0.74, 330.0, 466.0], [330.0, 320.0]);

#[derive(Clone, Copy, Default, PartialEq)]
enum Order {
    /// One pack at a time, as the server has it.
    #[default]
    Packed,
    Name,
    Kind,
    Value,
    Burden,
}

const ORDERS: [(Order, &str); 5] = [
    (Order::Packed, "By pack"),
    (Order::Name, "By name"),
    (Order::Kind, "By kind"),
    (Order::Value, "By value"),
    (Order::Burden, "By burden"),
];

#[derive(Default)]
pub(super) struct Inventory {
    /// The side pack that is shown.
    pack: Option<u32>,
    search: String,
    order: Order,
    /// What the search and the order gave, at which revision of the state.
    found: Vec<u32>,
    found_at: Option<u64>,
}

/// Whether a name has all the words that were typed, in any order and any letter case.
pub(super) fn matches(name: impl FnOnce() -> String, search: &str) -> bool {
    let has = |name: &str, word: &str| {
        name.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
    };
    search.trim().is_empty() || Some(name()).is_some_and(|name| search.split_whitespace().all(|word| has(&name, word)))
}

impl Inventory {
    fn find(&mut self, state: &State) {
        if self.found_at.replace(state.revision()) == Some(state.revision()) {
            return;
        }
        let is_listed =
            |it: &&Object| it.weenie.stowage() == Stowage::Item && matches(|| item_name(&it.weenie), &self.search);
        let mut all = Vec::from_iter(state.carried().filter(is_listed));
        match self.order {
            Order::Packed => {}
            Order::Name => all.sort_by_key(|&it| &it.weenie.name),
            Order::Kind => all.sort_by_key(|&it| (it.weenie.item_type, &it.weenie.name)),
            Order::Value => all.sort_by_key(|it| Reverse(it.weenie.value)),
            Order::Burden => all.sort_by_key(|it| Reverse(it.weenie.burden)),
        }
        self.found = all.iter().map(|it| it.guid).collect();
    }

    fn is_across_packs(&self) -> bool {
        self.order != Order::Packed || !self.search.trim().is_empty()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, bench: &mut Bench<'_>) {
        let state = bench.view.state;
        let Some(player) = state.player else { return };
        self.pack.take_if(|pack| !state.is_carried(*pack));
        let (body, foot) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - 22.0);
        let (main, packs) = body.split_left_right_at_x(body.right() - PITCH - 10.0);
        let figure = Align2::CENTER_TOP.align_size_within_rect(doll::SIZE, main.with_max_x(main.right() - 12.0));
        doll::show(ui, figure, bench);
        self.packs(&mut ui.new_child(UiBuilder::new().max_rect(packs)), player, bench);
        let (tools, rest) = main.with_min_y(figure.bottom() + 3.0).split_top_bottom_at_y(figure.bottom() + 29.0);
        self.tools(
            &mut ui.new_child(UiBuilder::new().max_rect(tools).layout(egui::Layout::left_to_right(egui::Align::Min))),
        );

        let (grid, container) = (&mut ui.new_child(UiBuilder::new().max_rect(rest)), self.pack.unwrap_or(player));
        if self.is_across_packs() {
            self.find(state);
            let berth = Berth::Listed { container: player };
            bench.grid(grid, "found", self.found.len(), |index| Cell::new(Some(self.found[index]), berth));
            if self.found.is_empty() {
                fitted(ui, rest, Align2::CENTER_CENTER, "You have nothing of that name.", SMALL, FADED);
            }
        } else {
            let items = Vec::from_iter(state.items_in(container).map(|it| it.guid));
            let cell =
                |index: usize| Cell::new(items.get(index).copied(), Berth::Place { container, index: index as u32 });
            bench.grid(grid, "packed", state.fullness(container, Stowage::Item).1.max(items.len()), cell);
        }
        bench.receive_in(ui, rest, Berth::Listed { container });
        load(ui, foot.with_min_y(foot.top() + 4.0).with_max_x(foot.right() - 8.0), state);
    }

    fn tools(&mut self, ui: &mut Ui) {
        let field = TextEdit::singleline(&mut self.search).hint_text("Search all packs").char_limit(60);
        let (before, is_typed) = (self.order, ui.add(field.desired_width(ui.available_width() - 124.0)).changed());
        let choice = ComboBox::from_id_salt("order").width(104.0).selected_text(ORDERS[self.order as usize].1);
        choice.show_ui(ui, |ui| {
            ORDERS.into_iter().for_each(|(order, name)| drop(ui.selectable_value(&mut self.order, order, name)))
        });
        self.found_at.take_if(|_| is_typed || before != self.order);
    }

    fn packs(&mut self, ui: &mut Ui, player: u32, bench: &mut Bench<'_>) {
        let state = bench.view.state;
        let packs = Vec::from_iter([player].into_iter().chain(state.packs_in(player).map(|pack| pack.guid)));
        let count = packs.len().max(1 + state.fullness(player, Stowage::Pack).1);
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().id_salt("packs").show_rows(ui, PITCH + 4.0, count, |ui, rows| {
            let mut tray = Tray::new(ui, "packs", bench);
            for index in rows {
                let (pack, rect) =
                    (packs.get(index).copied(), square(ui.allocate_space(vec2(PITCH, PITCH + 4.0)).1.min));
                let is_lit = !self.is_across_packs() && pack == self.pack.or(Some(player));
                let (berth, label) =
                    (Berth::Pack((index as u32).checked_sub(1)), if index == 0 { "Main pack" } else { "Pack" });
                let response = tray.add(ui, rect, Cell { item: pack, berth, label, is_lit }, bench);
                let Some((filled, places @ 1..)) = pack.map(|pack| state.fullness(pack, Stowage::Item)) else {
                    continue;
                };
                let gauge = Rect::from_min_size(rect.left_bottom(), vec2(rect.width(), 4.0));
                tray.brush().bar(gauge, filled as f32 / places as f32, if filled < places { BETTER } else { WORSE });
                if response.is_some_and(|it| it.clicked()) && state.aiming().is_none() {
                    (self.pack, self.order, self.search) = (pack.filter(|_| index > 0), Order::Packed, String::new());
                }
            }
            tray.paint(ui);
        });
    }
}

fn load(ui: &Ui, rect: Rect, state: &State) {
    let (burden, (left, right)) = (state.character.burden(), rect.split_left_right_at_fraction(0.55));
    let colour = if burden.share() > 1.0 { Color32::from_rgb(196, 60, 36) } else { Color32::from_rgb(84, 128, 60) };
    let bar = gauge(ui, left, "Burden", format_args!("{:.0}%", 100.0 * burden.share()), burden.share(), colour);
    if bar.hovered() {
        bar.on_hover_text(format!(
            "{} of the {} that you carry without slowing",
            grouped(burden.load),
            grouped(burden.capacity)
        ));
    }
    fitted(ui, right, Align2::RIGHT_CENTER, format!("{} pyreals", grouped(state.character.coins())), SMALL, GOLD);
}
