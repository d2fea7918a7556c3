//! Going online, and coming back.

use anyhow::Result;
use storm_launch::Launch;
use storm_net::{Choice, Emulator, Phase, canonical_address};
use storm_state::Source;

use super::Game;
use crate::credentials::{Credentials, DEFAULT_SERVER};
use crate::window::Opening;

/// The last login. Its password stays in memory, for going back in.
#[derive(Default)]
pub(super) struct Visit {
    credentials: Credentials,
    /// Whether the password came from the player, and so may be new to the keyring.
    is_typed: bool,
    is_accepted: bool,
    /// While one is in the world, or on its way back there.
    character: Option<String>,
}

impl Game {
    pub(super) fn begin(&mut self, opening: Opening) -> Result<()> {
        let (lobby, last) = (&mut self.interface.lobby, &self.preferences.settings.server);
        lobby.choose(if last.address.is_empty() { DEFAULT_SERVER } else { &last.address }, &last.account, last);
        match opening {
            Opening::Offline => {}
            Opening::Replay(replay) => drop(self.play.join(replay)),
            Opening::Connect(mut credentials) => {
                lobby.choose(&credentials.server, &credentials.account, last);
                credentials.keeps_password |= lobby.keeps_password;
                (lobby.keeps_password, lobby.is_asked_for) =
                    (credentials.keeps_password, credentials.password.is_empty());
                (lobby.is_gdle, lobby.version) = (credentials.emulator == Emulator::Gdle, credentials.version.clone());
                self.choice = Some((credentials.account.clone(), credentials.choice.clone()));
                if !credentials.password.is_empty() {
                    self.log_in(credentials, true)?;
                }
            }
        }
        Ok(())
    }

    /// As the connect screen says.
    pub(super) fn connect(&mut self, server: String, account: String, password: String) {
        let lobby = &mut self.interface.lobby;
        let credentials = Credentials {
            choice: self.choice.clone().filter(|(named, _)| *named == account).map_or(Choice::Ask, |it| it.1),
            server,
            account,
            password,
            keeps_password: lobby.keeps_password,
            emulator: if lobby.is_gdle { Emulator::Gdle } else { Emulator::Ace },
            version: lobby.version.clone(),
            summarise: self.common.json,
        };
        lobby.awaits_keyring = credentials.keeps_password && credentials.password.is_empty();
        if lobby.awaits_keyring {
            lobby.is_asked_for = true;
            return self.chores.look_up(credentials);
        }
        let outcome = self.log_in(credentials, true);
        self.show_outcome(outcome);
    }

    pub(super) fn go_back_in(&mut self) {
        let character = self.interface.lobby.comeback.take();
        let choice = character.clone().map_or(Choice::Ask, Choice::Named);
        let outcome = self.log_in(Credentials { choice, ..self.visit.credentials.clone() }, false);
        self.show_outcome(outcome);
        // A server that has not noticed the loss refuses the first try, so the offer stands.
        self.visit.character = character;
    }

    pub(super) fn show_outcome(&mut self, login: Result<()>) {
        let lobby = &mut self.interface.lobby;
        (lobby.is_asked_for, lobby.failure) = (login.is_err(), login.err().map(|why| format!("{why:#}")));
    }

    pub(super) fn log_in(&mut self, credentials: Credentials, is_typed: bool) -> Result<()> {
        let credentials = Credentials { server: canonical_address(&credentials.server)?, ..credentials };
        // The demo's versions would mean nothing to a server.
        let connection = credentials.open((!self.launch.provenance.is_demo).then_some(&self.launch.land.dats))?;
        drop(self.play.join(Box::new(connection)));
        self.visit = Visit { credentials, is_typed, ..Visit::default() };
        if self.launch.provenance.is_demo {
            self.play
                .mirror
                .state
                .chat
                .note("This is the demo world. A server's places and creatures need the game's own files.");
        }
        Ok(())
    }

    /// Goes on in the offline world, from where the player is if that is somewhere.
    pub(super) fn disconnect(&mut self) -> Result<()> {
        let has_ended = self.play.mirror.state.lobby.phase == Phase::Ended;
        // A place that the server has changed may not exist without it.
        let is_known = self.play.refusal.is_none() && self.launch.land.dats.patches().is_empty();
        let here = self.play.place().filter(|_| is_known);
        let (offline, _) = self.launch.adventure(self.preferences.progress_path(), false, here)?;
        let link = self.play.join(offline);
        if has_ended {
            self.summary = link.close();
        } else {
            // Leaving takes up to a second, and longer while a host's name is being looked up.
            std::thread::spawn(move || drop(link));
        }
        Ok(())
    }

    /// Remembers a server that has let the player in.
    fn note_acceptance(&mut self) {
        let Credentials { server, account, password, keeps_password, emulator, version, .. } = &self.visit.credentials;
        let known = &mut self.preferences.settings.server;
        known.remember(server, account.trim());
        if *emulator != Emulator::Either {
            known.set_login(server, *emulator == Emulator::Gdle, version);
        }
        if self.visit.is_typed && (*keeps_password || known.is_kept(server, account)) {
            self.chores.keep(server.clone(), account.clone(), keeps_password.then(|| password.clone()));
        }
        self.interface.lobby.server.clone_from(server);
        (self.choice, self.visit.is_accepted) = (None, true);
    }

    /// Follows a login, and leaves a server that is done.
    pub(super) fn watch_link(&mut self) -> Result<()> {
        let (state, lobby, visit) = (&self.play.mirror.state, &mut self.interface.lobby, &mut self.visit);
        match state.lobby.phase {
            _ if state.source != Source::Server => {}
            Phase::Choosing | Phase::Playing if !visit.is_accepted => self.note_acceptance(),
            Phase::Choosing | Phase::LoggingOff => visit.character = None,
            Phase::Playing if visit.character.is_none() => {
                let listed = state.lobby.characters.characters.iter().find(|it| Some(it.guid) == state.player);
                visit.character = listed.map(|it| it.name.clone());
            }
            Phase::Ended => {
                (lobby.is_asked_for, lobby.failure) =
                    (true, state.lobby.trouble.clone().filter(|_| state.lobby.has_failed));
                lobby.comeback = visit.character.take().filter(|_| state.lobby.has_failed);
                self.disconnect()?;
            }
            _ => {}
        }
        self.follow_patches()
    }

    /// Has the world loaded again when a server's changes come or go.
    fn follow_patches(&mut self) -> Result<()> {
        let (patches, launch) =
            (&self.play.mirror.state.lobby.patches, self.next_launch.as_ref().unwrap_or(&self.launch));
        if patches == launch.land.dats.patches() {
            return Ok(());
        }
        match launch.land.patched(patches) {
            Ok(land) => self.next_launch = Some(Launch { land: land.into(), ..launch.clone() }),
            Err(why) if patches.is_empty() => return Err(why.into()),
            Err(why) => self.reject_patches(&why.into())?,
        }
        Ok(())
    }

    /// Leaves a server whose changes make no world.
    pub(super) fn reject_patches(&mut self, why: &anyhow::Error) -> Result<()> {
        self.show_outcome(Err(anyhow::anyhow!("the server's changes to the game's files cannot be used: {why:#}")));
        self.disconnect()?;
        self.follow_patches()
    }
}
