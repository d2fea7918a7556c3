//! The panels over the picture. Each reads a [`View`] and gives [`Action`]s; only the settings are changed in place.

mod chat;
mod connect;
mod help;
mod layout;
mod marks;
mod menu;
mod profiler;
mod prompt;
mod questions;
mod radar;
mod status;
mod view;
mod widgets;

use egui::{Pos2, Rect};
use storm_settings::KeyAction;
use storm_state::{State, Wish};

pub use crate::connect::ConnectScreen;
pub use crate::menu::Menu;
pub use crate::profiler::{Figures, Switches};
use crate::prompt::{Prompt, Purpose};
pub use crate::view::{Action, Choices, Device, Folders, KeyRow, Status, View};

/// What is open, and what has been typed into it.
#[derive(Default)]
pub struct Interface {
    /// The connect screen, and the list of characters after it.
    pub lobby: ConnectScreen,
    /// The settings' pages.
    pub menu: Menu,
    /// Whether the performance overlay is open.
    pub shows_profiler: bool,
    shows_help: bool,
    prompt: Option<Prompt>,
    /// The panels with something to click, as last shown.
    clickable: Vec<Rect>,
}

impl Interface {
    /// Whether a box has the keyboard and the mouse.
    pub fn is_modal(&self, state: &State) -> bool {
        self.prompt.is_some() || self.lobby.is_open(state)
    }

    /// Whether a click there is meant for a panel. egui's own idea of that may be a refresh old.
    pub fn covers(&self, point: Pos2) -> bool {
        self.clickable.iter().any(|panel| panel.contains(point))
    }

    /// Opens or closes what a key stands for, and says whether it is one of those.
    pub fn press(&mut self, key: KeyAction, state: &State, actions: &mut Vec<Action>) -> bool {
        match key {
            KeyAction::Help => self.shows_help = !self.shows_help,
            KeyAction::Profiler => self.shows_profiler = !self.shows_profiler,
            KeyAction::Menu => self.menu.is_open = !self.menu.is_open,
            KeyAction::Teleport if state.source.lets_roam() => self.ask_for_place(String::new()),
            KeyAction::Teleport => actions.extend(state.whereabouts.map(|here| Wish::Teleport(here).into())),
            KeyAction::Chat => self.prompt = Some(Prompt::new(Purpose::Chat, String::new())),
            KeyAction::Command => self.prompt = Some(Prompt::new(Purpose::Chat, "/".into())),
            KeyAction::Yes | KeyAction::No => actions.extend(questions::answer(state, key == KeyAction::Yes)),
            KeyAction::Connect if self.lobby.is_open(state) => self.lobby.dismiss(state, actions),
            KeyAction::Connect => (self.lobby.is_asked_for, self.menu.is_open) = (true, false),
            _ => return false,
        }
        true
    }

    /// Opens the teleport box with this in it.
    pub fn ask_for_place(&mut self, typed: String) {
        self.prompt = Some(Prompt::new(Purpose::Teleport, typed));
    }
}
