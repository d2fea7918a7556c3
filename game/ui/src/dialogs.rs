//! What is there to be read or answered: the server's questions and pop-ups, warnings, books and signs.

use egui::{Align2, Button, Color32, Label, RichText, ScrollArea, Ui, UiBuilder};
use storm_settings::KeyAction;
use storm_state::{Book, Deed, Request, State};

use crate::brush::drawn;
use crate::frames::Panel;
use crate::theme::{BODY, BRONZE, FADED};
use crate::widgets::{fitted, knob, text_width};
use crate::{Action, View};

/// The box with a warning. The gamepad's pointer lands on its last answer, which is no.
pub(crate) const ASKING: &str = "asking";
/// The box with the server's questions. They come at any moment, and must not catch a click meant for something else.
pub(crate) const NOTICES: &str = "notices";
pub(crate) const BOOK: Panel = Panel::new("book", [0.42, 0.3, 380.0, 380.0], [220.0, 160.0]);
const PAPER: [Color32; 2] = [Color32::from_rgb(232, 216, 178), Color32::from_rgb(208, 186, 140)];
const INK: Color32 = Color32::from_rgb(44, 30, 18);

/// To the warning, or else to the server's oldest question.
pub(crate) fn answer(state: &State, is_yes: bool) -> Option<Action> {
    match state.warning() {
        Some(_) => Some(Deed::Confirm(is_yes).into()),
        None => Some(Request::Act(storm_state::Action::Answer(state.questions.first()?.id, is_yes)).into()),
    }
}

fn passage(ui: &mut Ui, words: &str, share_of_height: f32) {
    let height = ui.ctx().content_rect().height() * share_of_height;
    ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .show(ui, |ui| ui.add(Label::new(words).wrap()));
}

fn yes_or_no(ui: &mut Ui, View { state, status, .. }: View<'_>, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        for (word, key) in [("Yes", KeyAction::Yes), ("No", KeyAction::No)] {
            if ui.add(Button::new(word).shortcut_text(status.key(key).unwrap_or_default())).clicked() {
                actions.extend(answer(state, key == KeyAction::Yes));
            }
        }
    });
}

/// It waits while a warning does, whose keys are the same.
pub(crate) fn question(ui: &mut Ui, view: View<'_>, actions: &mut Vec<Action>) {
    if let Some(question) = view.state.questions.first().filter(|_| view.state.warning().is_none()) {
        passage(ui, &question.to_string(), 0.25);
        yes_or_no(ui, view, actions);
    }
}

/// The warning, or else the oldest pop-up.
pub(crate) fn interruption(ui: &mut Ui, view: View<'_>, actions: &mut Vec<Action>) {
    ui.set_max_width(text_width(ui));
    if let Some(warning) = view.state.warning() {
        passage(ui, warning, 0.5);
        yes_or_no(ui, view, actions);
    } else if let Some(words) = view.state.popups.front() {
        passage(ui, words, 0.5);
        actions.extend(ui.button("OK").clicked().then(|| Deed::ClosePopup.into()));
    }
}

pub(crate) fn book(ui: &mut Ui, book: &Book) {
    let (id, last) = (ui.id().with(book.guid), book.pages.len().saturating_sub(1));
    let mut number = ui.data(|data| data.get_temp::<usize>(id)).unwrap_or(0).min(last);
    let (paper, foot) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - if last > 0 { 26.0 } else { 0.0 });
    if last > 0 {
        let foot = foot.with_min_y(foot.top() + 4.0).with_max_x(foot.right() - 8.0);
        let (back, on) = (foot.with_max_x(foot.left() + 40.0), foot.with_min_x(foot.right() - 40.0));
        number -= usize::from(knob(ui, back, "‹", BODY, false, || "Previous page").clicked() && number > 0);
        number += usize::from(knob(ui, on, "›", BODY, false, || "Next page").clicked() && number < last);
        fitted(ui, foot, Align2::CENTER_CENTER, format!("Page {} of {}", number + 1, last + 1), BODY, FADED);
        ui.data_mut(|data| data.insert_temp(id, number));
    }
    ui.painter().add(drawn(ui, |brush| {
        brush.shade(paper, PAPER[0], PAPER[1]);
        brush.outline(paper, BRONZE);
    }));
    let page = book.pages.get(number);
    let words = page.map_or("Nothing is written here.", |page| page.text.as_deref().unwrap_or("…"));
    let notes = [page.map_or("", |page| &page.author), &book.inscription];
    ScrollArea::vertical().id_salt(number).auto_shrink(false).show(
        &mut ui.new_child(UiBuilder::new().max_rect(paper.shrink(12.0))),
        |ui| {
            ui.add(Label::new(RichText::new(words).size(15.0).color(INK)).wrap());
            for note in notes.into_iter().filter(|note| !note.is_empty()) {
                ui.add(Label::new(RichText::new(format!("— {note}")).italics().color(BRONZE)).wrap());
            }
        },
    );
}
