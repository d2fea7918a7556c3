//! The connect screen, and the list of characters after it.

mod community;
mod creation;
mod form;

use egui::{Align2, Button, Context, Key, Ui, UiBuilder};
use storm_settings::Server;
use storm_state::{Deed, Draft, PatchProgress, Phase, Request, State};

pub use self::community::Community;
use self::creation::Creation;
use crate::Action;
use crate::frames::dialog;
use crate::theme::BRONZE;
use crate::widgets::{aside, complaint, gauge, heading, is_pressed, named};

const WIDTH: f32 = 340.0;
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

/// What the screen shows.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Page {
    Form,
    Community,
    Comeback,
    Waiting,
    Characters,
    Creation,
    Leaving,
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

fn waiting(ui: &mut Ui, state: &State) {
    let words = match state.lobby.phase {
        Phase::Connecting if let Some(progress) = state.lobby.patching => return patching(ui, progress),
        Phase::Creating => "Creating the character",
        Phase::Entering => "Entering the world",
        Phase::LoggingOff => "Logging off",
        _ => "Connecting",
    };
    ui.label(words);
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

    fn page(&self, state: &State) -> Page {
        match (state.source.lets_roam(), state.lobby.phase) {
            (true, _) if self.comeback.is_some() => Page::Comeback,
            (true, _) if self.community.is_open => Page::Community,
            (true, _) => Page::Form,
            (false, Phase::Choosing) if self.creation.is_some() => Page::Creation,
            (false, Phase::Choosing) => Page::Characters,
            (false, Phase::Playing) => Page::Leaving,
            (false, _) => Page::Waiting,
        }
    }

    pub(crate) fn show(&mut self, context: &Context, state: &State, known: &mut Server, actions: &mut Vec<Action>) {
        // A character is shown in the middle.
        let corner = if self.is_choosing() { Align2::LEFT_CENTER } else { Align2::CENTER_CENTER };
        // Each page is a box of its own, for the gamepad's pointer to land on.
        let page = self.page(state);
        dialog(context, &format!("{page:?}"), corner, |ui| {
            ui.set_max_width(WIDTH);
            match page {
                Page::Creation => return self.create(ui, state, actions),
                Page::Community => return self.find_server(ui, known, actions),
                Page::Form => self.form(ui, known, actions),
                Page::Comeback => self.comeback.iter().for_each(|name| heading(ui, &format!("Go back in as {name}?"))),
                Page::Waiting => waiting(ui, state),
                Page::Characters => self.characters(ui, state, actions),
                Page::Leaving => heading(ui, "Leave the world?"),
            }
            self.failure.iter().chain(&state.lobby.trouble).for_each(|why| complaint(ui, why));
            if self.awaits_keyring {
                aside(ui, "Asking the keyring");
            }
            ui.horizontal(|ui| self.buttons(ui, page, state, known, actions));
        });
    }

    fn create(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        self.creation.take_if(|creation| creation.show(ui, state, actions) || is_pressed(ui, Key::Escape));
    }

    fn find_server(&mut self, ui: &mut Ui, known: &Server, actions: &mut Vec<Action>) {
        if let Some(server) = self.community.show(ui, actions) {
            // Or what is typed at once would go to the search, which is gone.
            ui.memory_mut(egui::Memory::stop_text_input);
            let account = known.known().find(|it| it[0] == server.address).map_or("", |it| it[1]);
            self.choose(&server.address, account, known);
            (self.is_gdle, self.failure) = (server.is_gdle, None);
        }
    }

    fn buttons(&mut self, ui: &mut Ui, page: Page, state: &State, known: &mut Server, actions: &mut Vec<Action>) {
        let main = match page {
            Page::Form => Some(ui.button("Connect")),
            Page::Comeback => Some(ui.button("Go back in")),
            Page::Leaving => Some(ui.button("Log off")),
            _ => None,
        };
        // Enter belongs to a button that has the keyboard.
        let is_taken = page == Page::Form && self.form_buttons(ui, known, actions);
        if ui.button("Cancel").clicked() || is_pressed(ui, Key::Escape) {
            self.dismiss(state, actions);
        } else if main.is_some_and(|button| button.clicked() || is_pressed(ui, Key::Enter) && !is_taken) {
            let action = match page {
                Page::Form => self.login(known),
                Page::Comeback => Ok(Action::GoBackIn),
                _ => Ok(Request::LogOff.into()),
            };
            self.failure = action.map(|action| actions.push(action)).err();
            self.is_asked_for = self.failure.is_some();
        }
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
