//! The server's questions, one at a time.

use egui::{Label, ScrollArea, Ui};
use storm_settings::KeyAction;
use storm_state::{Request, State};

use crate::{Action, View};

const MOST_HEIGHT: f32 = 160.0;

/// To the oldest that is open.
pub(crate) fn answer(state: &State, is_yes: bool) -> Option<Action> {
    Some(Request::Act(storm_state::Action::Answer(state.questions.first()?.id, is_yes)).into())
}

pub(crate) fn show(ui: &mut Ui, View { state, status, .. }: View<'_>, actions: &mut Vec<Action>) {
    let Some(question) = state.questions.first() else { return };
    ScrollArea::vertical().max_height(MOST_HEIGHT).show(ui, |ui| ui.add(Label::new(question.to_string()).wrap()));
    ui.horizontal(|ui| {
        for (word, key) in [("Yes", KeyAction::Yes), ("No", KeyAction::No)] {
            if ui.add(egui::Button::new(word).shortcut_text(status.key(key).unwrap_or_default())).clicked() {
                actions.extend(answer(state, key == KeyAction::Yes));
            }
        }
    });
}
