//! What is open, and what keys do to that.

mod layout;

use storm_settings::KeyAction;
use storm_state::{Cue, Deed, Outlook, State, Wish};

use crate::art::Art;
use crate::chat::Chat;
use crate::connect::ConnectScreen;
use crate::items::Belongings;
use crate::magic::{self, Magic};
use crate::map::Map;
use crate::menu::{Menu, Page};
use crate::prompt::Prompt;
use crate::radar::Radar;
use crate::sheet::Sheet;
use crate::social::{Social, Tab};
use crate::view::Action;
use crate::{dialogs, fighting, playback, things};

/// What is open, and what has been typed into it.
#[derive(Default)]
pub struct Interface {
    /// The connect screen, and the list of characters after it.
    pub lobby: ConnectScreen,
    /// The settings' pages.
    pub menu: Menu,
    /// Icons and maps.
    pub art: Art,
    /// Whether the front door is shown in place of the panels.
    pub is_welcoming: bool,
    /// Whether the performance overlay is open.
    pub shows_profiler: bool,
    shows_help: bool,
    teleport: Option<Prompt>,
    chat: Chat,
    radar: Radar,
    sheet: Sheet,
    belongings: Belongings,
    magic: Magic,
    social: Social,
    pub(crate) map: Map,
}

/// What closes the windows that the game has opened.
fn closings(state: &State) -> impl Iterator<Item = Deed> {
    let open = [
        (state.examined.is_some(), Deed::Appraise(None)),
        (state.open_container().is_some(), Deed::CloseContainer),
        (state.vendor.is_some(), Deed::CloseVendor),
        (state.trade.is_some(), Deed::CloseTrade),
        (state.book.is_some(), Deed::CloseBook),
    ];
    open.into_iter().filter_map(|(is_open, deed)| is_open.then_some(deed))
}

impl Interface {
    /// Whether a box has the keyboard and the mouse.
    pub fn is_modal(&self, state: &State) -> bool {
        self.teleport.is_some()
            || self.chat.prompt.is_some()
            || self.lobby.is_open(state) && state.warning().is_none()
            || self.belongings.is_asking()
    }

    /// How many are open of the windows that are worked with the mouse.
    pub fn windows(&self, state: &State) -> usize {
        let own = [
            self.belongings.is_open,
            self.sheet.is_open,
            self.magic.book.is_open,
            self.social.is_open,
            state.warning().is_some(),
        ];
        own.into_iter().filter(|&is_open| is_open).count() + closings(state).count() + state.popups.len()
    }

    /// What Escape does first: leaves the front door, or calls off what is being asked or aimed. Says whether there was any.
    pub fn call_off(&mut self, state: &State, actions: &mut Vec<Action>) -> bool {
        let pending = [
            (state.warning().is_some(), Deed::Confirm(false)),
            (state.aiming().is_some(), Deed::StopAiming),
            (!state.popups.is_empty(), Deed::ClosePopup),
        ];
        let deed = pending.into_iter().find(|it| it.0).map(|it| actions.push(it.1.into()));
        deed.is_some() || std::mem::take(&mut self.menu.is_open) || std::mem::take(&mut self.is_welcoming)
    }

    /// Says whether any was open.
    fn close_windows(&mut self, state: &State, actions: &mut Vec<Action>) -> bool {
        let own = [
            &mut self.belongings.is_open,
            &mut self.sheet.is_open,
            &mut self.map.is_open,
            &mut self.magic.book.is_open,
            &mut self.social.is_open,
            &mut self.shows_help,
        ];
        actions.extend(closings(state).map(Action::from));
        own.map(std::mem::take).contains(&true) || closings(state).next().is_some()
    }

    /// Does what a key stands for, and says whether it is one of the panels'.
    pub fn press(&mut self, key: KeyAction, state: &State, outlook: &Outlook, actions: &mut Vec<Action>) -> bool {
        let pointed_at = outlook.hovered.map(|ring| ring.guid);
        let deed = |deed: fn(u32) -> Deed| state.selection.or(pointed_at).map(|guid| Action::from(deed(guid)));
        match key {
            KeyAction::Help => self.shows_help = !self.shows_help,
            KeyAction::Profiler => self.shows_profiler = !self.shows_profiler,
            KeyAction::Menu => {
                self.menu.is_open = !self.call_off(state, actions) && !self.close_windows(state, actions)
            }
            KeyAction::Options => self.menu.is_open = !self.menu.is_open,
            KeyAction::Inventory => self.belongings.is_open = !self.belongings.is_open,
            KeyAction::Character | KeyAction::Skills => self.sheet.toggle(key == KeyAction::Skills),
            KeyAction::Spellbook => self.magic.book.toggle(magic::Page::Spells),
            KeyAction::Components => self.magic.book.toggle(magic::Page::Components),
            KeyAction::Fellowship => self.social.toggle(Tab::Fellowship),
            KeyAction::Allegiance => self.social.toggle(Tab::Allegiance),
            KeyAction::Map => self.map.is_open = !self.map.is_open,
            KeyAction::Teleport if state.source.lets_roam() => self.ask_for_place(String::new()),
            KeyAction::Teleport => actions.extend(state.whereabouts.map(|here| Wish::Teleport(here).into())),
            KeyAction::Chat => self.chat.open(String::new()),
            KeyAction::Command => self.chat.open("/".into()),
            KeyAction::Reply => self.chat.reply(&state.chat),
            KeyAction::Yes | KeyAction::No => actions.extend(dialogs::answer(state, key == KeyAction::Yes)),
            KeyAction::Connect if self.lobby.is_open(state) => self.lobby.dismiss(state, actions),
            KeyAction::Connect => (self.lobby.is_asked_for, self.menu.is_open) = (true, false),
            KeyAction::Appraise => actions.extend(deed(|guid| Deed::Appraise(Some(guid)))),
            KeyAction::PickUp => actions.extend(deed(Deed::PickUp)),
            KeyAction::Split => {
                state.selection.into_iter().for_each(|item| self.belongings.hand.ask_to_split(item, state))
            }
            KeyAction::MakeShortcut => {
                actions.extend(state.selection.and_then(|it| crate::items::new_shortcut(it, state)).map(Action::from))
            }
            KeyAction::Jump if state.playback().is_some() && !outlook.is_flying => {
                actions.push(Wish::Cue(Cue::PauseOrPlay).into())
            }
            _ if let Some(cue) = playback::cue_of(key) => actions.push(Wish::Cue(cue).into()),
            _ if fighting::press(key, state, outlook, actions) => {}
            _ if let Some(index) = KeyAction::shortcuts().iter().position(|&it| it == key) => {
                actions.push(Deed::UseShortcut(index as u32).into());
            }
            _ if let Some(chosen) = things::chosen_by(key, state, outlook) => {
                actions.extend(chosen.map(|guid| Wish::Select(Some(guid)).into()));
            }
            _ => return false,
        }
        true
    }

    /// The left button has gone down on an item in the world, and the pointer has moved away with it.
    pub fn lift(&mut self, item: u32) {
        self.belongings.hand.lifted = Some(item);
    }

    /// Opens the teleport box with this in it.
    pub fn ask_for_place(&mut self, typed: String) {
        self.teleport = Some(Prompt::new(typed));
    }

    fn open_menu(&mut self, page: Option<Page>, state: &State, actions: &mut Vec<Action>) {
        if self.lobby.is_open(state) {
            self.lobby.dismiss(state, actions);
        }
        self.menu.is_open = page.is_some() || !self.menu.is_open;
        self.menu.page = page.unwrap_or(self.menu.page);
    }
}
