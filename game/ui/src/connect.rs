//! The connect screen, and the list of characters after it.

mod community;
mod creation;
mod form;

use egui::{Button, Key, Ui, UiBuilder};
use storm_settings::Server;
use storm_state::{Deed, Draft, PatchProgress, Phase, Request, State};

pub use self::community::Community;
use self::creation::Creation;
use crate::Action;
use crate::theme::BRONZE;
use crate::widgets::{aside, complaint, gauge, heading, is_pressed, named};

const STAND_IN: &str = "A server does not tell how a character looks. You will see it here once you have played it.";

/// What has been typed into it.
#[derive(Default)]
pub struct ConnectScreen {
    /// As `HOST:PORT`.
    pub server: String,
    /// Its name.
    pub account: String,
    /// Whether the password is to be in the system's keyring.
    pub keeps_password: bool,
    /// Whether the server runs GDLE.
    pub is_gdle: bool,
    /// The client version that the server wants, if that is not the usual.
    pub version: String,
    /// Set while the keyring is asked for the password, until the user gives up.
    pub awaits_keyring: bool,
    /// The character that was in the world when the connection was lost.
    pub comeback: Option<String>,
    /// The community's servers.
    pub community: Community,
    /// Whether the user has asked for the connect screen, or to log off.
    pub is_asked_for: bool,
    /// Why the last login failed or ended, until the user has closed the screen.
    pub failure: Option<String>,
    password: String,
    creation: Option<Creation>,
    /// The new character as it was last given out to be shown.
    previewed: Option<Draft>,
    /// The guid of the listed character that was last pointed at, or had the keyboard.
    pointed_at: Option<u32>,
    /// Set by whoever shows that one, if its looks are not known.
    pub shows_stand_in: bool,
    /// As last seen.
    phase: Phase,
}

fn look_alike(one: &Draft, other: &Draft) -> bool {
    let [looks, others] = [one, other].map(Draft::choices).map(|it| (it.heritage, it.gender, it.face, it.clothes));
    looks == others && one.shades == other.shades
}

/// The bar of a patch.
pub(crate) fn patching(ui: &mut Ui, PatchProgress { done, total }: PatchProgress) {
    heading(ui, "Taking the server's changes");
    let rect = ui.allocate_space(egui::vec2(280.0, 18.0)).1;
    gauge(ui, rect, "Records", format_args!("{done} of {total}"), done as f32 / total as f32, BRONZE);
    aside(ui, "Your own files stay as they are.");
}

fn is_logging_in(state: &State) -> bool {
    !state.source.lets_roam() && state.lobby.phase != Phase::Playing
}

impl ConnectScreen {
    /// Whether it is on the screen, and so has the keyboard.
    pub fn is_open(&self, state: &State) -> bool {
        self.is_asked_for || is_logging_in(state)
    }

    /// Closes it, and gives up any login.
    pub(crate) fn dismiss(&mut self, state: &State, actions: &mut Vec<Action>) {
        (self.is_asked_for, self.failure, self.password) = Default::default();
        (self.awaits_keyring, self.comeback, self.community.is_open) = Default::default();
        actions.extend(is_logging_in(state).then_some(Action::Disconnect));
    }

    /// If the new character's looks have changed since the last call: the one to show now, if any.
    pub fn changed_preview(&mut self) -> Option<Option<&Draft>> {
        let wanted = self.creation.as_ref().map(|creation| &creation.draft);
        match (wanted, &self.previewed) {
            (None, None) => return None,
            (Some(wanted), Some(shown)) if look_alike(wanted, shown) => return None,
            _ => self.previewed = wanted.cloned(),
        }
        Some(wanted)
    }

    /// Whether a character is on show: a listed one or a new one.
    pub fn is_choosing(&self) -> bool {
        self.phase == Phase::Choosing
    }

    /// The guid of the listed character that is to be shown.
    pub fn listed_preview(&self) -> Option<u32> {
        self.pointed_at.filter(|_| self.is_choosing() && self.creation.is_none())
    }

    /// Whether a new character is being chosen.
    pub fn is_creating(&self) -> bool {
        self.creation.is_some() && self.phase == Phase::Choosing
    }

    /// An account with no character goes straight on to making one. A draft that is refused is kept.
    pub(crate) fn keep_up(&mut self, state: &State) {
        let (old, lobby) = (std::mem::replace(&mut self.phase, state.lobby.phase), &state.lobby);
        match lobby.phase {
            _ if state.source.lets_roam() => self.creation = None,
            Phase::Choosing
                if old != Phase::Choosing && self.creation.is_none() && lobby.characters.characters.is_empty() =>
            {
                self.creation = Some(Creation::new(state));
            }
            Phase::Choosing | Phase::Creating => {}
            _ => self.creation = None,
        }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, state: &State, known: &mut Server, actions: &mut Vec<Action>) {
        if self.is_creating() {
            self.creation.take_if(|creation| creation.show(ui, state, actions) || is_pressed(ui, Key::Escape));
            return;
        }
        let is_offline = state.source.lets_roam();
        if is_offline && self.community.is_open {
            if let Some(server) = self.community.show(ui, actions) {
                let account = known.known().find(|it| it[0] == server.address).map_or("", |it| it[1]);
                self.choose(&server.address, account, known);
                (self.is_gdle, self.failure) = (server.is_gdle, None);
            }
            return;
        }
        ui.set_max_width(340.0);
        let main_button = match state.lobby.phase {
            _ if is_offline && let Some(name) = &self.comeback => {
                heading(ui, &format!("Go back in as {name}?"));
                Some("Go back in")
            }
            _ if is_offline => {
                heading(ui, "Play on a server");
                self.form(ui, known, actions);
                Some("Connect")
            }
            Phase::Connecting if let Some(progress) = state.lobby.patching => {
                patching(ui, progress);
                None
            }
            Phase::Choosing => {
                self.characters(ui, state, actions);
                None
            }
            Phase::Playing => {
                heading(ui, "Leave the world?");
                Some("Log off")
            }
            phase => {
                ui.label(match phase {
                    Phase::Creating => "Creating the character",
                    Phase::Entering => "Entering the world",
                    Phase::LoggingOff => "Logging off",
                    _ => "Connecting",
                });
                None
            }
        };
        self.failure.iter().chain(&state.lobby.trouble).for_each(|why| complaint(ui, why));
        if self.awaits_keyring {
            aside(ui, "Asking the keyring");
        }
        ui.horizontal(|ui| {
            // Enter belongs to a button that has the keyboard.
            let mut is_taken = false;
            let main_button = main_button.map(|words| ui.button(words));
            if is_offline && self.comeback.is_none() {
                let add =
                    ui.button("Add").on_hover_text("Adds the server and account to your list without connecting.");
                let list = ui.button("Find a server").on_hover_text("Fetches the community's list.");
                is_taken = add.clicked() || list.clicked();
                if add.clicked() {
                    self.add_to(known);
                }
                if list.clicked() {
                    self.community.ask(false, actions);
                }
            }
            let cancel = ui.button("Cancel");
            if cancel.clicked() || is_pressed(ui, Key::Escape) {
                self.dismiss(state, actions);
            } else if main_button.is_some_and(|button| button.clicked() || (is_pressed(ui, Key::Enter) && !is_taken)) {
                let (server, account, password) =
                    (self.server.clone(), self.account.clone(), std::mem::take(&mut self.password));
                actions.push(match self.comeback {
                    _ if !is_offline => Request::LogOff.into(),
                    Some(_) => Action::GoBackIn,
                    None => Action::Connect { server, account, password },
                });
                (self.is_asked_for, self.failure) = (false, None);
            }
        });
    }

    fn characters(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        heading(ui, "Choose a character");
        self.pointed_at.take_if(|guid| state.lobby.characters.characters.iter().all(|it| it.guid != *guid));
        let (list, height) = (&state.lobby.characters, ui.ctx().content_rect().height() * 0.55);
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for character in &list.characters {
                ui.horizontal(|ui| {
                    let (guid, name, is_gone) = (character.guid, &character.name, character.being_deleted);
                    let button = ui.add_enabled(!is_gone, Button::new(name).min_size(egui::vec2(220.0, 26.0)));
                    let is_entered = button.hovered() && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO);
                    if !is_gone && (is_entered || ui.memory(|memory| memory.focused().is_none())) {
                        button.request_focus();
                    }
                    self.pointed_at = if button.has_focus() { Some(guid) } else { self.pointed_at };
                    actions.extend(button.clicked().then(|| Request::Enter(guid).into()));
                    let (verb, action) = if is_gone {
                        ("Restore", Request::Restore(guid).into())
                    } else {
                        ("Delete", Deed::DeleteCharacter(guid).into())
                    };
                    let button = ui.small_button(verb);
                    named(&button, || format!("{verb} {name}"));
                    actions.extend(button.clicked().then_some(action));
                });
            }
        });
        // It keeps its room, or the list would move under the pointer.
        let mut note = UiBuilder::new();
        note.invisible = !self.shows_stand_in || self.pointed_at.is_none();
        ui.scope_builder(note, |ui| aside(ui, STAND_IN));
        let has_room = list.slots == 0 || list.characters.len() < list.slots as usize;
        if ui
            .add_enabled(has_room, Button::new("New character"))
            .on_disabled_hover_text("The account is full.")
            .clicked()
        {
            self.creation = Some(Creation::new(state));
        }
    }
}
