//! The connect screen's slow work, on threads of its own: the list of servers and the keyring.

use std::thread::{self, JoinHandle};

use anyhow::{Context, Result};

use super::Game;
use crate::credentials::Credentials;
use crate::keyring::Slot;
use crate::servers::{self, Listing};

type Chore<T> = JoinHandle<Result<T>>;

/// A password that has been put in the keyring, or taken out.
struct Change {
    server: String,
    account: String,
    is_kept: bool,
}

#[derive(Default)]
pub(super) struct Chores {
    listing: Option<Chore<Listing>>,
    /// The latest. One that the player has given up must not log in when the keyring answers at last.
    lookup: Option<Chore<Credentials>>,
    changes: Vec<Chore<Change>>,
}

/// Waits for it, if it has not finished.
pub(super) fn outcome<T>(chore: Chore<T>) -> Result<T> {
    chore.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

impl Chores {
    pub(super) fn list_servers(&mut self, source: Option<String>, afresh: bool) {
        self.listing = Some(thread::spawn(move || servers::load(source.as_deref(), afresh)));
    }

    pub(super) fn look_up(&mut self, credentials: Credentials) {
        self.lookup = Some(thread::spawn(move || {
            let password = credentials.slot()?.read()?.context("the keyring has no password for this account")?;
            Ok(Credentials { password, ..credentials })
        }));
    }

    /// Puts a password in the keyring, or with `None` takes it out.
    pub(super) fn keep(&mut self, server: String, account: String, password: Option<String>) {
        self.changes.push(thread::spawn(move || {
            let slot = Slot::new(&server, &account)?;
            password.as_ref().map_or_else(|| slot.clear(), |password| slot.write(password))?;
            Ok(Change { server, account, is_kept: password.is_some() })
        }));
    }
}

impl Game {
    /// Says whether the connect screen has something new to show.
    pub(super) fn watch_chores(&mut self) -> bool {
        let (chores, lobby, preferences) = (&mut self.chores, &mut self.interface.lobby, &mut self.preferences);
        for change in chores.changes.extract_if(.., |chore| chore.is_finished()).map(outcome) {
            match change {
                Ok(it) => preferences.settings.server.set_kept(&it.server, &it.account, it.is_kept),
                Err(why) => preferences.warnings.push(format!("{why:#}")),
            }
        }
        if let Some(listing) = chores.listing.take_if(|chore| chore.is_finished()).map(outcome) {
            let community = &mut lobby.community;
            community.is_awaited = false;
            match listing {
                Ok(Listing { servers, warning }) => (community.servers, community.trouble) = (servers, warning),
                Err(why) => community.trouble = Some(format!("{why:#}")),
            }
            return true;
        }
        let Some(found) = chores.lookup.take_if(|chore| chore.is_finished()).map(outcome) else { return false };
        if std::mem::take(&mut lobby.awaits_keyring) {
            let login = found.and_then(|credentials| self.log_in(credentials, false));
            self.show_outcome(login);
        }
        true
    }
}
