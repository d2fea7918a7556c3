//! The line that is typed into: a place to teleport to, or chat.

use egui::{Id, Key, TextEdit, Ui};

use super::widgets::is_pressed;
use crate::game::Game;
use crate::places::PlaceOption;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Teleport,
    Chat,
}

pub(super) struct Prompt {
    pub(super) purpose: Purpose,
    typed: String,
}

impl Prompt {
    pub(super) fn new(purpose: Purpose) -> Self {
        Self { purpose, typed: String::new() }
    }

    /// Says whether it stays open.
    pub(super) fn show(&mut self, ui: &mut Ui, game: &mut Game, is_demo: bool) -> bool {
        let hint = match self.purpose {
            Purpose::Teleport => "a /loc line, map coordinates or a demo name",
            Purpose::Chat => "speech, /tell NAME, TEXT, /loc or a server's @command",
        };
        ui.memory_mut(|memory| memory.request_focus(Id::new("prompt")));
        ui.add(
            TextEdit::singleline(&mut self.typed)
                .id(Id::new("prompt"))
                .hint_text(hint)
                .desired_width(460.0)
                .char_limit(500),
        );
        let is_entered = is_pressed(ui, Key::Enter);
        if is_pressed(ui, Key::Escape) || (is_entered && self.typed.trim().is_empty()) {
            game.refusal = None;
            return false;
        }
        match self.purpose {
            _ if !is_entered => return true,
            Purpose::Chat => game.say(&self.typed),
            Purpose::Teleport => match self
                .typed
                .parse::<PlaceOption>()
                .and_then(|asked| asked.resolve(is_demo).map_err(|why| why.to_string()))
            {
                Ok(place) => game.teleport(place),
                Err(why) => {
                    game.refusal = Some(why);
                    return true;
                }
            },
        }
        false
    }
}
