//! What logging in takes.

use std::path::PathBuf;

use anyhow::Result;
use storm_dat::{Dats, Patches};
use storm_net::{Choice, Connection, Emulator, Login, canonical_address};
use storm_state::State;

use crate::keyring::Slot;

pub(crate) const DEFAULT_SERVER: &str = "127.0.0.1:9000";

/// All that it takes to log in. It has no `Debug`, so that the password cannot be printed.
#[derive(Clone, Default)]
pub(crate) struct Credentials {
    pub(crate) server: String,
    pub(crate) account: String,
    pub(crate) password: String,
    /// Whether the password is to be in the keyring.
    pub(crate) keeps_password: bool,
    pub(crate) emulator: Emulator,
    /// Of the client; blank for the usual.
    pub(crate) version: String,
    pub(crate) choice: Choice,
    pub(crate) summarise: bool,
}

pub(crate) fn patch_folder() -> PathBuf {
    storm_config::cache_folder().join("patches")
}

/// A server's changes suit only the versions of the files that it sent them for.
fn overlay_path(address: &str, dats: &Dats) -> PathBuf {
    let own = dats.patched(&Patches::default());
    let versions =
        own.files().map(|dat| format!(" {} {:?}", dat.kind().name(), dat.iteration().map(|it| it.runs).ok()));
    let sum = crc32fast::hash((address.to_owned() + &String::from_iter(versions)).as_bytes());
    let is_plain = |it: char| it.is_ascii_alphanumeric() || it == '-';
    let name = String::from_iter(address.chars().take(100).map(|it| if is_plain(it) { it } else { '_' }));
    patch_folder().join(format!("{name}-{sum:08x}.patch"))
}

impl Credentials {
    /// `dats` are the game's own. Without them no versions are sent, and the server compares none.
    pub(crate) fn open(&self, dats: Option<&Dats>) -> Result<Connection> {
        let address = canonical_address(&self.server)?;
        let login = Login::new(&self.account, self.password.clone().into())?.as_version(&self.version)?;
        let mut login = dats.into_iter().fold(login, Login::with_dats);
        (login.choice, login.summarise, login.emulator) = (self.choice.clone(), self.summarise, self.emulator);
        login.overlay = dats.map(|dats| overlay_path(&address, dats));
        Ok(Connection::open(&address, login)?)
    }

    pub(crate) fn slot(&self) -> Result<Slot> {
        Slot::new(&self.server, &self.account)
    }

    /// After a visit with no window: puts the password in the keyring, if that was asked for and the server took it.
    pub(crate) fn keep_password(&self, state: &State) {
        let was_taken = !state.lobby.characters.account.is_empty();
        if self.keeps_password
            && was_taken
            && let Err(why) = self.slot().and_then(|it| it.write(&self.password))
        {
            tracing::warn!("{why:#}");
        }
    }
}
