//! The line that is typed into: a place to teleport to, or chat.

use egui::text::{CCursor, CCursorRange};
use egui::{Id, Key, TextEdit, Ui};
use storm_state::Wish;

use crate::Action;
use crate::widgets::is_pressed;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Teleport,
    Chat,
}

pub(crate) struct Prompt {
    pub(crate) purpose: Purpose,
    typed: String,
    is_new: bool,
}

impl Prompt {
    pub(crate) fn new(purpose: Purpose, typed: String) -> Self {
        Self { purpose, typed, is_new: true }
    }

    /// Says whether it stays open.
    pub(crate) fn show(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) -> bool {
        let (id, hint) = match self.purpose {
            Purpose::Teleport => (Id::new("place"), "a /loc line, map coordinates or a demo name"),
            Purpose::Chat => (Id::new("speech"), "speech, or /help"),
        };
        if std::mem::take(&mut self.is_new) {
            let mut fresh = egui::text_edit::TextEditState::default();
            fresh.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.typed.chars().count()))));
            fresh.store(ui.ctx(), id);
        }
        ui.memory_mut(|memory| memory.request_focus(id));
        ui.add(
            TextEdit::singleline(&mut self.typed).id(id).hint_text(hint).desired_width(f32::INFINITY).char_limit(500),
        );
        let (is_entered, is_cancelled) = (is_pressed(ui, Key::Enter), is_pressed(ui, Key::Escape));
        let line = (is_entered && !self.typed.trim().is_empty()).then(|| std::mem::take(&mut self.typed));
        match (self.purpose, line) {
            (Purpose::Chat, Some(line)) => actions.push(Wish::Say(line).into()),
            (Purpose::Teleport, Some(line)) => actions.push(Action::Teleport(line)),
            (Purpose::Teleport, None) if is_entered || is_cancelled => actions.push(Wish::DismissRefusal.into()),
            _ => {}
        }
        !is_entered && !is_cancelled
    }
}
