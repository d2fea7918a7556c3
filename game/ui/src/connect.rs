//! The connect screen, and the list of characters after it.

use egui::{Key, TextEdit, Ui};
use storm_state::{Phase, Request, State};

use crate::Action;
use crate::widgets::{complaint, is_entered, is_pressed};

/// What has been typed into it.
#[derive(Default)]
pub struct ConnectScreen {
    /// As `HOST:PORT`.
    pub server: String,
    /// Its name.
    pub account: String,
    /// Whether the user has asked for the connect screen, or to log off.
    pub is_asked_for: bool,
    /// Why the last login failed or ended, until the user has closed the screen.
    pub failure: Option<String>,
    password: String,
    new_name: String,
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
        actions.extend(is_logging_in(state).then_some(Action::Disconnect));
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        ui.set_max_width(340.0);
        let main_button = match state.lobby.phase {
            _ if state.source.lets_roam() => {
                self.form(ui);
                Some("Connect")
            }
            Phase::Choosing => {
                self.characters(ui, state, actions);
                None
            }
            Phase::Playing => Some("Log off"),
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
        ui.horizontal(|ui| {
            if main_button.is_some_and(|words| ui.button(words).clicked() || is_pressed(ui, Key::Enter)) {
                let (server, account, password) =
                    (self.server.clone(), self.account.clone(), std::mem::take(&mut self.password));
                let is_offline = state.source.lets_roam();
                actions.push(if is_offline {
                    Action::Connect { server, account, password }
                } else {
                    Request::LogOff.into()
                });
                (self.is_asked_for, self.failure) = (false, None);
            }
            if ui.button("Cancel").clicked() || is_pressed(ui, Key::Escape) {
                self.dismiss(state, actions);
            }
        });
    }

    fn form(&mut self, ui: &mut Ui) {
        let Self { server, account, password, .. } = self;
        let first_empty = [&*server, account, password].iter().position(|text| text.is_empty());
        egui::Grid::new("login").show(ui, |ui| {
            for (row, (name, text)) in
                [("Server", server), ("Account", account), ("Password", password)].into_iter().enumerate()
            {
                let label = ui.label(name);
                let field = TextEdit::singleline(text).password(name == "Password").char_limit(255);
                let field = ui.add_sized([220.0, 20.0], field).labelled_by(label.id);
                if first_empty == Some(row) && ui.memory(|memory| memory.focused().is_none()) {
                    field.request_focus();
                }
                ui.end_row();
            }
        });
        ui.small("The game's protocol sends the password unencrypted.");
    }

    fn characters(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        let mut usable =
            state.lobby.characters.characters.iter().filter(|character| !character.being_deleted).peekable();
        let is_name_needed = usable.peek().is_none();
        for (index, character) in usable.enumerate() {
            let button = ui.button(&character.name);
            if index == 0 && ui.memory(|memory| memory.focused().is_none()) {
                button.request_focus();
            }
            actions.extend(button.clicked().then(|| Request::Enter(character.guid).into()));
        }
        ui.horizontal(|ui| {
            let label = ui.label("New character");
            let field = ui.add(
                TextEdit::singleline(&mut self.new_name).hint_text("its name").desired_width(160.0).char_limit(64),
            );
            let field = field.labelled_by(label.id);
            if is_name_needed && !field.lost_focus() && ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            if ui.button("Create").clicked() || is_entered(ui, &field) {
                actions.push(Request::Create(self.new_name.clone()).into());
            }
        });
    }
}
