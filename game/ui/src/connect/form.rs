//! Where to log in and as whom, and the player's own servers.

use egui::{Button, TextEdit, Ui};
use storm_settings::Server;
use storm_state::{canonical_address, one_line};

use super::ConnectScreen;
use crate::Action;
use crate::widgets::{aside, heading, named};

/// Rows of the player's own servers that are shown without scrolling.
const KNOWN_ROWS: f32 = 4.5;

impl ConnectScreen {
    /// Fills the form in, with what is known of that server and account.
    pub fn choose(&mut self, server: &str, account: &str, known: &Server) {
        (self.server, self.account, self.password) = (server.into(), account.into(), String::new());
        self.recall_server(known);
    }

    fn recall_server(&mut self, known: &Server) {
        let (is_gdle, version) = known.login(&canonical_address(&self.server).unwrap_or_default());
        (self.is_gdle, self.version) = (is_gdle, version.into());
        self.recall_account(known);
    }

    fn recall_account(&mut self, known: &Server) {
        self.keeps_password = canonical_address(&self.server).is_ok_and(|it| known.is_kept(&it, &self.account));
    }

    /// A password that was typed into another field must not reach the settings or a message.
    fn guard_password(&mut self, known: &Server) -> Result<(), String> {
        if self.server.contains('@') {
            return Err("A server's address is HOST:PORT, with no account or password in it.".into());
        }
        // As GDLE's players are used to writing it. With another password beside it, the colon is part of the name.
        if let Some((account, joined)) = self.account.split_once(':')
            && (self.password.is_empty() || self.password == joined)
            && !known.lists([&self.server, &self.account])
        {
            (self.account, self.password) = (account.into(), joined.into());
        }
        Ok(())
    }

    pub(super) fn login(&mut self, known: &Server) -> Result<Action, String> {
        self.guard_password(known)?;
        let password = std::mem::take(&mut self.password);
        Ok(Action::Connect { server: self.server.clone(), account: self.account.clone(), password })
    }

    fn add_to(&mut self, known: &mut Server) -> Result<(), String> {
        self.guard_password(known)?;
        self.server = canonical_address(&self.server).map_err(|why| why.to_string())?;
        known.remember(&self.server, self.account.trim());
        known.set_login(&self.server, self.is_gdle, &self.version);
        Ok(())
    }

    /// Says whether one was pressed.
    pub(super) fn form_buttons(&mut self, ui: &mut Ui, known: &mut Server, actions: &mut Vec<Action>) -> bool {
        let add = ui.button("Add").on_hover_text("Adds the server and account to your list without connecting.");
        let find = ui.button("Find a server").on_hover_text("Fetches the community's list.");
        if add.clicked() {
            self.failure = self.add_to(known).err();
        }
        if find.clicked() {
            self.community.ask(false, actions);
        }
        add.clicked() || find.clicked()
    }

    fn known(&mut self, ui: &mut Ui, known: &mut Server, actions: &mut Vec<Action>) {
        let mut removed = None;
        for [address, account] in known.known() {
            let name = one_line(&if account.is_empty() { address.into() } else { format!("{account} at {address}") });
            ui.horizontal(|ui| {
                let button = Button::new(&name).selected(address == self.server && account == self.account);
                if ui.add_sized([240.0, 22.0], button.truncate()).clicked() {
                    self.choose(address, account, known);
                }
                let button = ui.small_button("Remove");
                named(&button, || format!("Remove {name}"));
                removed = removed.take().or(button.clicked().then(|| [address, account].map(String::from)));
            });
        }
        if let Some([server, account]) = removed {
            known.forget(&server, &account);
            actions.extend(known.is_kept(&server, &account).then_some(Action::ForgetPassword { server, account }));
        }
    }

    pub(super) fn form(&mut self, ui: &mut Ui, known: &mut Server, actions: &mut Vec<Action>) {
        heading(ui, "Play on a server");
        let height = (KNOWN_ROWS * 26.0).min(ui.ctx().content_rect().height() * 0.2);
        let area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        area.show(ui, |ui| self.known(ui, known, actions));
        let hint = if self.keeps_password { "blank: from the keyring" } else { "" };
        let Self { server, account, password, .. } = self;
        let first_empty = [&*server, account, password].iter().position(|text| text.is_empty());
        let (fields, mut changed) = ([("Server", server), ("Account", account), ("Password", password)], None);
        egui::Grid::new("login").show(ui, |ui| {
            for (row, (name, text)) in fields.into_iter().enumerate() {
                let (label, is_secret) = (ui.label(name), name == "Password");
                let field = TextEdit::singleline(text).password(is_secret).char_limit(255);
                let field = field.hint_text(if is_secret { hint } else { "" });
                let field = ui.add_sized([220.0, 20.0], field).labelled_by(label.id);
                if first_empty == Some(row) && ui.memory(|memory| memory.focused().is_none()) {
                    field.request_focus();
                }
                changed = changed.or(field.changed().then_some(name));
                ui.end_row();
            }
        });
        match changed {
            Some("Server") => self.recall_server(known),
            Some("Account") => self.recall_account(known),
            _ => {}
        }
        ui.checkbox(&mut self.keeps_password, "Keep the password in the system's keyring");
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.is_gdle, "GDLE server");
            let label = ui.label("Client version");
            let field = TextEdit::singleline(&mut self.version).hint_text("usual").char_limit(32);
            ui.add_sized([70.0, 20.0], field).labelled_by(label.id);
        });
        aside(ui, "The game's protocol sends the password unencrypted.");
    }
}
