//! Going online, and coming back.

use anyhow::Result;
use storm_net::{Choice, Phase};
use storm_state::Source;

use super::Game;
use crate::credentials::{Credentials, DEFAULT_SERVER};
use crate::window::Opening;

impl Game {
    pub(super) fn begin(&mut self, opening: Opening) -> Result<()> {
        let (lobby, last) = (&mut self.interface.lobby, &self.preferences.settings.server);
        lobby.server = if last.address.is_empty() { DEFAULT_SERVER.into() } else { last.address.clone() };
        lobby.account.clone_from(&last.account);
        match opening {
            Opening::Offline => {}
            Opening::Replay(replay) => drop(self.play.join(replay)),
            Opening::Connect(Credentials { server, account, password, choice, .. }) => {
                (lobby.server, lobby.account, lobby.is_asked_for) =
                    (server.clone(), account.clone(), password.is_empty());
                self.choice = Some((account.clone(), choice));
                if !password.is_empty() {
                    self.connect(server, account, password)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn connect(&mut self, server: String, account: String, password: String) -> Result<()> {
        let choice =
            self.choice.clone().filter(|(named, _)| *named == account).map_or(Choice::Ask, |(_, choice)| choice);
        let credentials = Credentials { server, account, password, choice, summarise: self.common.json };
        // The demo's versions would mean nothing to a server.
        let connection = credentials.open((!self.launch.provenance.is_demo).then_some(&self.launch.land.dats))?;
        drop(self.play.join(Box::new(connection)));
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
        let here = self.play.place().filter(|_| self.play.refusal.is_none()).unwrap_or(self.launch.start);
        let (offline, _) = self.launch.adventure(self.preferences.progress_path(), false, Some(here))?;
        let link = self.play.join(offline);
        if has_ended {
            self.summary = link.close();
        } else {
            // Leaving takes up to a second, and longer while a host's name is being looked up.
            std::thread::spawn(move || drop(link));
        }
        Ok(())
    }

    /// Notes a server that has let the player in, and leaves one that is done.
    pub(super) fn watch_link(&mut self) -> Result<()> {
        let (state, lobby, last) =
            (&self.play.mirror.state, &mut self.interface.lobby, &mut self.preferences.settings.server);
        match state.lobby.phase {
            _ if state.source != Source::Server => {}
            Phase::Choosing | Phase::Playing => {
                last.remember(&lobby.server, &lobby.account);
                self.choice = None;
            }
            Phase::Ended => {
                (lobby.is_asked_for, lobby.failure) =
                    (true, state.lobby.trouble.clone().filter(|_| state.lobby.has_failed));
                self.disconnect()?;
            }
            _ => {}
        }
        Ok(())
    }
}
