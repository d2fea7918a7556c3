//! What logging in takes.

use anyhow::Result;
use storm_dat::Dats;
use storm_net::{Choice, Connection, Login};

pub(crate) const DEFAULT_SERVER: &str = "127.0.0.1:9000";

/// All that it takes to log in. It has no `Debug`, so that the password cannot be printed.
pub(crate) struct Credentials {
    pub(crate) server: String,
    pub(crate) account: String,
    pub(crate) password: String,
    pub(crate) choice: Choice,
    pub(crate) summarise: bool,
}

impl Credentials {
    /// `dats` are the game's own. Without them no versions are sent, and the server compares none.
    pub(crate) fn open(&self, dats: Option<&Dats>) -> Result<Connection> {
        let login = Login::new(&self.account, self.password.clone().into())?;
        let mut login = dats.into_iter().fold(login, Login::with_dats);
        (login.choice, login.summarise) = (self.choice.clone(), self.summarise);
        Ok(Connection::open(&self.server, login)?)
    }
}
