//! The connect screen's slow work, on threads of its own: the list of servers and the keyring.

use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::{Context, Result};

use super::Game;
use crate::credentials::Credentials;
use crate::keyring::Slot;
use crate::servers::{self, Listing};

enum Done {
    Listing(Result<Listing>),
    /// With the password that the keyring had.
    Lookup(Result<Credentials>),
    /// A password of this address and account was to be kept, or no longer.
    Change([String; 2], bool, Result<()>),
}

pub(super) struct Chores(Sender<Done>, Receiver<Done>);

impl Default for Chores {
    fn default() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self(sender, receiver)
    }
}

impl Chores {
    fn start(&self, work: impl FnOnce() -> Done + Send + 'static) {
        let sender = self.0.clone();
        std::thread::spawn(move || _ = sender.send(work()));
    }

    pub(super) fn list_servers(&self, source: Option<String>, afresh: bool) {
        self.start(move || Done::Listing(servers::load(source.as_deref(), afresh)));
    }

    pub(super) fn look_up(&self, credentials: Credentials) {
        let look_up = move || {
            let password = credentials.slot()?.read()?.context("the keyring has no password for this account")?;
            Ok(Credentials { password, ..credentials })
        };
        self.start(move || Done::Lookup(look_up()));
    }

    /// Puts a password in the keyring, or with `None` takes it out.
    pub(super) fn keep(&self, server: String, account: String, password: Option<String>) {
        self.start(move || {
            let change = |slot: Slot| password.as_ref().map_or_else(|| slot.clear(), |password| slot.write(password));
            let outcome = Slot::new(&server, &account).and_then(change);
            Done::Change([server, account], password.is_some(), outcome)
        });
    }
}

impl Game {
    /// Says whether one has ended.
    pub(super) fn watch_chores(&mut self) -> bool {
        let Ok(done) = self.chores.1.try_recv() else { return false };
        let lobby = &mut self.interface.lobby;
        match done {
            Done::Listing(listing) => {
                let community = &mut lobby.community;
                community.is_awaited = false;
                match listing {
                    Ok(Listing { servers, warning }) => (community.servers, community.trouble) = (servers, warning),
                    Err(why) => community.trouble = Some(format!("{why:#}")),
                }
            }
            Done::Lookup(found) if std::mem::take(&mut lobby.awaits_keyring) => {
                let outcome = found.and_then(|credentials| self.log_in(credentials, false));
                self.show_outcome(outcome);
            }
            Done::Lookup(_) => {}
            Done::Change([address, account], is_kept, Ok(())) => {
                self.preferences.settings.server.set_kept(&address, &account, is_kept);
            }
            Done::Change(.., Err(why)) => self.preferences.warnings.push(format!("{why:#}")),
        }
        true
    }
}
