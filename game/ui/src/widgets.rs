//! What several panels have in common.

use std::fmt::Display;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Key, Label, Rect, Response, RichText, Sense, Ui, WidgetInfo, WidgetType, vec2};

use crate::brush::drawn;
use crate::theme::{self, BODY, BRONZE, FADED, GOLD, PARCHMENT, SMALL, WORSE};

pub(crate) const ROW_HEIGHT: f32 = 18.0;
/// In points. The gamepad's pointer takes what is taller for a panel or a list, and does not stop on it.
pub(crate) const TALLEST_BUTTON: f32 = 50.0;
/// A tab with less room has smaller letters.
const NARROW_TAB: f32 = 60.0;

/// Says why something did not work.
pub(crate) fn complaint(ui: &mut Ui, why: &str) {
    ui.add(Label::new(RichText::new(why).color(WORSE)).wrap());
}

pub(crate) fn heading(ui: &mut Ui, words: &str) {
    ui.label(RichText::new(words).font(theme::bold(15.0)).color(GOLD));
}

pub(crate) fn is_pressed(ui: &Ui, key: Key) -> bool {
    ui.input(|input| input.key_pressed(key))
}

/// Whether Enter has just been pressed in a line of text.
pub(crate) fn is_entered(ui: &Ui, field: &Response) -> bool {
    field.lost_focus() && is_pressed(ui, Key::Enter)
}

/// Gives something that is painted a name, for screen readers and tests. It is made only if one of them asks.
pub(crate) fn named<T: ToString>(response: &Response, name: impl Fn() -> T) {
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name()));
}

/// Whether anything asks for names.
pub(crate) fn is_read_out(ui: &Ui) -> bool {
    ui.ctx().accesskit_node_builder(ui.unique_id(), |_| ()).is_some()
}

/// Paints one line within `rect`, cut short if need be, and gives where it went.
pub(crate) fn fitted(ui: &Ui, rect: Rect, align: Align2, words: impl ToString, font: FontId, colour: Color32) -> Rect {
    let mut job = LayoutJob::simple_singleline(words.to_string(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(rect.width().max(1.0));
    let galley = ui.painter().layout_job(job);
    let placed = align.align_size_within_rect(galley.size(), rect);
    ui.painter().galley(placed.min, galley, colour);
    placed
}

/// A line with a name at its left and a value at its right.
pub(crate) fn fact(ui: &mut Ui, name: &str, value: impl Display, colour: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT - 2.0), Sense::hover());
    if ui.is_rect_visible(rect) {
        let left = fitted(ui, rect, Align2::LEFT_CENTER, name, BODY, FADED);
        fitted(ui, rect.with_min_x(left.right() + 6.0), Align2::RIGHT_CENTER, &value, BODY, colour);
    }
    named(&response, || format!("{name}: {value}"));
    response
}

/// A bar with a name and a value on it.
pub(crate) fn gauge(ui: &Ui, rect: Rect, name: &str, value: impl Display, share: f32, colour: Color32) -> Response {
    ui.painter().add(drawn(ui, |brush| brush.bar(rect, share, colour)));
    let inner = rect.shrink2(vec2(5.0, 0.0));
    let right = fitted(ui, inner, Align2::RIGHT_CENTER, &value, SMALL, Color32::WHITE);
    fitted(ui, inner.with_max_x(right.left() - 4.0), Align2::LEFT_CENTER, name, SMALL, Color32::WHITE);
    let response = ui.interact(rect, ui.id().with(name), Sense::hover());
    named(&response, || format!("{name}: {value}"));
    response
}

/// A row of tabs across `rect`, each with whether it has news. Gives the one that was clicked.
pub(crate) fn tabs(ui: &Ui, rect: Rect, all: &[(&str, bool)], chosen: usize) -> Option<usize> {
    let width = (rect.width() / all.len() as f32).min(96.0);
    let tab =
        |index: usize| Rect::from_min_size(rect.min + vec2(width * index as f32, 0.0), vec2(width, rect.height()));
    let responses = Vec::from_iter(
        (0..all.len()).map(|index| ui.interact(tab(index), ui.id().with(("tab", all[index].0)), Sense::CLICK)),
    );
    // The caller shows the new page in this same layout.
    let clicked = responses.iter().position(Response::clicked);
    let chosen = clicked.unwrap_or(chosen);
    ui.painter().add(drawn(ui, |brush| {
        brush.fill(rect.with_min_y(rect.bottom() - brush.hair()), BRONZE);
        brush.shade(tab(chosen), Color32::TRANSPARENT, BRONZE);
        brush.fill(tab(chosen).with_min_y(rect.bottom() - 2.0), GOLD);
        for (index, _) in all.iter().enumerate().filter(|(_, tab)| tab.1) {
            brush.stud(tab(index).right_top() + vec2(-5.0, 6.0), 3.5, GOLD);
        }
    }));
    for (index, (&(name, _), response)) in all.iter().zip(&responses).enumerate() {
        named(response, || name);
        let colour = if index == chosen {
            GOLD
        } else if response.hovered() {
            PARCHMENT
        } else {
            FADED
        };
        fitted(ui, tab(index), Align2::CENTER_CENTER, name, if width < NARROW_TAB { SMALL } else { BODY }, colour);
    }
    clicked
}

/// Takes a strip of the panel's whole width.
pub(crate) fn strip(ui: &mut Ui, height: f32) -> Rect {
    ui.allocate_space(vec2(ui.available_width(), height)).1
}

/// Of a passage in a box.
pub(crate) fn text_width(ui: &Ui) -> f32 {
    (ui.ctx().content_rect().width() - 48.0).clamp(1.0, 440.0)
}

/// A button at a given place, which costs a fraction of egui's own.
pub(crate) fn knob<T: ToString>(
    ui: &Ui,
    rect: Rect,
    words: &str,
    font: FontId,
    is_on: bool,
    name: impl Fn() -> T,
) -> Response {
    let response = ui.interact(rect, ui.id().with([rect.left(), rect.top()].map(f32::to_bits)), Sense::CLICK);
    named(&response, name);
    let look = ui.style().interact_selectable(&response, is_on);
    ui.painter().add(drawn(ui, |brush| {
        brush.shade(rect, look.bg_fill, look.bg_fill.lerp_to_gamma(Color32::BLACK, 0.25));
        brush.outline(rect, if is_on { GOLD } else { look.bg_stroke.color });
    }));
    fitted(ui, rect, Align2::CENTER_CENTER, words, font, look.text_color());
    response
}

/// What a right click opens. Says whether it is open.
pub(crate) fn menu_of(response: &Response, contents: impl FnOnce(&mut Ui)) -> bool {
    // egui builds a pop-up before it asks whether that is open.
    (response.secondary_clicked() || egui::Popup::is_any_open(&response.ctx))
        && response.context_menu(contents).is_some()
}

/// Cuts a row into parts of these relative widths, with a gap between them.
pub(crate) fn columns<const N: usize>(row: Rect, shares: [f32; N]) -> [Rect; N] {
    let (unit, mut right) = (row.width() / shares.iter().sum::<f32>(), row.left());
    shares.map(|share| {
        right += unit * share;
        row.with_min_x(right - unit * share + 1.0).with_max_x(right - 1.0)
    })
}

/// Small words that explain.
pub(crate) fn aside(ui: &mut Ui, words: &str) {
    ui.add(Label::new(RichText::new(words).small().color(FADED)).wrap());
}

/// Rows that scroll, in the rest of a panel. Only those in view are shown.
pub(crate) fn list<T>(ui: &mut Ui, name: &str, height: f32, all: &[T], mut show: impl FnMut(&mut Ui, Rect, &T)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = egui::ScrollArea::vertical().id_salt(name).auto_shrink(false).min_scrolled_height(height);
    area.show_rows(ui, height, all.len(), |ui, range| {
        for item in &all[range] {
            let rect = strip(ui, height);
            show(ui, rect, item);
        }
    });
}
