//! An open chest or corpse, and a trade with another player.

use egui::{Align2, Button, Layout, Rect, Ui, UiBuilder};
use storm_state::{Deed, Stowage, Trade};

use super::cells::{Bench, Cell};
use super::hand::Berth;
use crate::frames::Panel;
use crate::theme::{BETTER, BODY, FADED};
use crate::widgets::{fitted, named};

pub(super) const CONTAINER: Panel = Panel::new("container", [0.66, 0.765, 282.0, 150.0], [170.0, 110.0]);
pub(super) const TRADE: Panel = Panel::new("trade", [0.5, 0.45, 410.0, 250.0], [300.0, 170.0]);
/// Squares on each side of a trade, until it takes more.
const TRADE_SQUARES: usize = 15;

/// The panel's body, and a row for buttons under it.
fn with_foot(ui: &mut Ui) -> (Rect, Ui) {
    let (body, foot) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - 27.0);
    (body, ui.new_child(UiBuilder::new().max_rect(foot).layout(Layout::left_to_right(egui::Align::Max))))
}

pub(super) fn container(ui: &mut Ui, container: u32, bench: &mut Bench<'_>) {
    let (state, (body, mut foot)) = (bench.view.state, with_foot(ui));
    let (items, (filled, places)) =
        (Vec::from_iter(state.contents(container).map(|it| it.guid)), state.fullness(container, Stowage::Item));
    // What is in its packs follows its own items, and has no place of its own here.
    let berth = |index: usize| {
        if index < filled { Berth::Place { container, index: index as u32 } } else { Berth::Listed { container } }
    };
    let count = items.len() + places.saturating_sub(filled);
    bench.grid(&mut ui.new_child(UiBuilder::new().max_rect(body)), "contents", count, |index| {
        Cell::new(items.get(index).copied(), berth(index))
    });
    bench.receive_in(ui, body, Berth::Listed { container });
    let is_clicked =
        foot.add_enabled(state.source.is_steered() && !items.is_empty(), Button::new("Take all")).clicked();
    bench.attempt(is_clicked.then_some(Deed::TakeAll));
    if items.is_empty() {
        foot.weak("It is empty.");
    }
}

pub(super) fn trade(ui: &mut Ui, trade: &Trade, bench: &mut Bench<'_>) {
    let (body, mut foot) = with_foot(ui);
    let (left, right) = body.split_left_right_at_fraction(0.5);
    let sides = [
        (left, "Your offer", &trade.own, trade.has_accepted, Berth::Offered),
        (right, "Their offer", &trade.theirs, trade.has_partner_accepted, Berth::Shown),
    ];
    for (rect, name, items, has_accepted, berth) in sides {
        let (head, rest) = rect.split_top_bottom_at_y(rect.top() + 22.0);
        let (words, colour) = if has_accepted { (format!("{name}: accepted"), BETTER) } else { (name.into(), FADED) };
        fitted(ui, head, Align2::LEFT_TOP, &words, BODY, colour);
        named(&ui.interact(head, ui.id().with(name), egui::Sense::hover()), || &words);
        let grid = &mut ui.new_child(UiBuilder::new().max_rect(rest));
        bench.grid(grid, name, TRADE_SQUARES.max(items.len() + 1), |index| Cell::new(items.get(index).copied(), berth));
    }
    bench.receive_in(ui, body, Berth::Offered);
    let (may_act, has_any) = (bench.view.state.source.is_steered(), !trade.own.is_empty() || !trade.theirs.is_empty());
    let accepting = (if trade.has_accepted { "Think again" } else { "Accept" }, Deed::AcceptTrade(!trade.has_accepted));
    for (words, deed) in [accepting, ("Clear both", Deed::ResetTrade)] {
        bench.attempt(foot.add_enabled(may_act && has_any, Button::new(words)).clicked().then_some(deed));
    }
}
