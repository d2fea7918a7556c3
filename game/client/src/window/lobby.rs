//! The connect screen, and the list of characters after it.

use egui::{Key, TextEdit, Ui};
use storm_net::{Phase, Request};
use storm_world::World;

use super::widgets::{complaint, is_entered, is_pressed};
use crate::game::{Game, Link};
use crate::net::chat::printable;
use crate::net::connect::Credentials;
use crate::net::online::Online;
use crate::settings::Server;

#[derive(Default)]
pub(super) struct Lobby {
    credentials: Credentials,
    /// Whether the user has asked for the connect screen.
    pub(super) is_asked_for: bool,
    /// Whether the files are the demo's, whose versions mean nothing to a server.
    pub(super) is_demo: bool,
    new_name: String,
    complaint: Option<String>,
}

impl Lobby {
    pub(super) fn new(is_demo: bool, last: &Server) -> Self {
        let mut credentials = Credentials { account: last.account.clone(), ..Default::default() };
        if !last.address.is_empty() {
            credentials.server = last.address.clone();
        }
        Self { is_demo, credentials, ..Default::default() }
    }

    /// Notes the server and account once they have let the player in.
    pub(super) fn remember(&self, game: &mut Game, last: &mut Server) {
        if game.online().is_some_and(|online| matches!(online.phase, Phase::Choosing | Phase::Playing)) {
            last.address.clone_from(&self.credentials.server);
            last.account.clone_from(&self.credentials.account);
        }
    }

    /// Connects at once if `credentials` have a password, and otherwise asks for it.
    pub(super) fn start_with(
        &mut self,
        credentials: Credentials,
        game: &mut Game,
        world: &World,
    ) -> anyhow::Result<()> {
        (self.is_asked_for, self.credentials) = (credentials.password.is_empty(), credentials);
        if self.is_asked_for { Ok(()) } else { self.connect(game, world) }
    }

    /// Whether it is on the screen, and so has the keyboard.
    pub(super) fn is_open(&self, game: &mut Game) -> bool {
        self.is_asked_for || game.online().is_some_and(|online| online.phase != Phase::Playing)
    }

    fn connect(&mut self, game: &mut Game, world: &World) -> anyhow::Result<()> {
        let connection = self.credentials.open((!self.is_demo).then_some(&world.land.dats))?;
        game.join(Link::Server(Box::new(Online::new(connection))), world);
        if self.is_demo {
            game.chat.add("This is the demo world. A server's places and creatures need the game's own files.");
        }
        (self.is_asked_for, self.complaint) = (false, None);
        self.credentials.password.clear();
        Ok(())
    }

    pub(super) fn show(&mut self, ui: &mut Ui, game: &mut Game, world: &World) {
        ui.set_max_width(340.0);
        match game.online().map(|online| (online.phase, online)) {
            None | Some((Phase::Ended, _)) => self.form(ui, game, world),
            Some((Phase::Choosing, online)) => self.characters(ui, online),
            Some((Phase::Playing, online)) => {
                if ui.button("Log off").clicked() {
                    (self.is_asked_for, self.complaint) = (false, online.request(Request::LogOff));
                }
            }
            Some((phase, _)) => drop(ui.label(match phase {
                Phase::Connecting => "Connecting",
                Phase::Creating => "Creating the character",
                Phase::LoggingOff => "Logging off",
                _ => "Entering the world",
            })),
        }
        if let Some(why) = self.complaint.as_ref().or(game.online().and_then(|online| online.trouble.as_ref())) {
            complaint(ui, why);
        }
        self.is_asked_for &= !is_pressed(ui, Key::Escape);
    }

    fn form(&mut self, ui: &mut Ui, game: &mut Game, world: &World) {
        let Credentials { server, account, password, .. } = &mut self.credentials;
        let first_empty = [&*server, account, password].iter().position(|text| text.is_empty());
        egui::Grid::new("login").show(ui, |ui| {
            for (row, (name, text)) in
                [("Server", server), ("Account", account), ("Password", password)].into_iter().enumerate()
            {
                ui.label(name);
                let field = ui
                    .add_sized([220.0, 20.0], TextEdit::singleline(text).password(name == "Password").char_limit(255));
                if first_empty == Some(row) && ui.memory(|memory| memory.focused().is_none()) {
                    field.request_focus();
                }
                ui.end_row();
            }
        });
        ui.small("The game's protocol sends the password unencrypted.");
        if ui.button("Connect").clicked() || is_pressed(ui, Key::Enter) {
            self.complaint = self.connect(game, world).err().map(|error| error.to_string());
        }
    }

    fn characters(&mut self, ui: &mut Ui, online: &mut Online) {
        let list =
            online.characters.iter().flat_map(|list| &list.characters).filter(|character| !character.being_deleted);
        let mut wish = list.fold(None, |wish, character| {
            ui.button(printable(&character.name)).clicked().then_some(Request::Enter(character.guid)).or(wish)
        });
        ui.horizontal(|ui| {
            let field =
                ui.add(TextEdit::singleline(&mut self.new_name).hint_text("a new character's name").char_limit(64));
            let is_needed = online.characters.iter().all(|list| list.characters.is_empty());
            if is_needed && !field.lost_focus() && ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            if ui.button("Create").clicked() || is_entered(ui, &field) {
                wish = Some(Request::Create(std::mem::take(&mut self.new_name)));
            }
        });
        if let Some(wish) = wish {
            (online.trouble, self.complaint) = (None, online.request(wish));
        }
    }
}
