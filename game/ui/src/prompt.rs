//! A line that has the keyboard until it is entered: chat, or a place to teleport to.

use egui::text::{CCursor, CCursorRange};
use egui::{Key, Modifiers, TextEdit, Ui};

use crate::widgets::is_pressed;

pub(crate) enum Outcome {
    Open,
    Closed,
    /// Never blank.
    Entered(String),
}

pub(crate) struct Prompt {
    typed: String,
    /// Whether the text was put there, so that the cursor must go to its end.
    is_new: bool,
    /// How many steps back in the history it is, and what had been typed before the first.
    recalled: (usize, String),
}

impl Prompt {
    pub(crate) fn new(typed: String) -> Self {
        Self { typed, is_new: true, recalled: Default::default() }
    }

    fn recall(&mut self, ui: &Ui, history: &[String]) {
        let [up, down] =
            [Key::ArrowUp, Key::ArrowDown].map(|key| ui.input_mut(|it| it.count_and_consume_key(Modifiers::NONE, key)));
        let (steps, draft) = &mut self.recalled;
        let wanted = (*steps + up).saturating_sub(down).min(history.len());
        if wanted != *steps {
            if *steps == 0 {
                draft.clone_from(&self.typed);
            }
            self.typed.clone_from(history.get(history.len() - wanted).unwrap_or(draft));
            (*steps, self.is_new) = (wanted, true);
        }
    }

    /// Up and Down go through `history`, whose latest is last.
    pub(crate) fn show(&mut self, ui: &mut Ui, hint: &str, history: &[String]) -> Outcome {
        let id = egui::Id::new(hint);
        self.recall(ui, history);
        if std::mem::take(&mut self.is_new) {
            let mut fresh = egui::text_edit::TextEditState::default();
            fresh.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.typed.chars().count()))));
            fresh.store(ui.ctx(), id);
        }
        if !ui.memory(|memory| memory.has_focus(id)) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        ui.add(
            TextEdit::singleline(&mut self.typed).id(id).hint_text(hint).desired_width(f32::INFINITY).char_limit(500),
        );
        match (is_pressed(ui, Key::Enter), is_pressed(ui, Key::Escape)) {
            (true, _) if !self.typed.trim().is_empty() => Outcome::Entered(std::mem::take(&mut self.typed)),
            (false, false) => Outcome::Open,
            _ => Outcome::Closed,
        }
    }
}
