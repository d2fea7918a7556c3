//! The player's own servers, and the community's.

use serde::Serialize;

use crate::Server;

/// A server of the community's list. Its text is on one line, and holds nothing that a terminal would obey.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Listed {
    /// Never empty.
    pub name: String,
    /// As `HOST:PORT`.
    pub address: String,
    /// Whether it runs GDLE, and not ACE.
    pub is_gdle: bool,
    /// Whether it speaks of an older era of the game. Those want dats of their own, and perhaps another client version.
    pub is_classic: bool,
    /// Such as PvE. This and the rest may be empty.
    pub kind: String,
    /// Such as Stable.
    pub status: String,
    /// In its operators' words.
    pub description: String,
    /// As it is listed; nothing opens it.
    pub website: String,
    /// Likewise.
    pub discord: String,
}

impl Listed {
    /// Its address and what kind of server it is, in a line.
    pub fn facts(&self) -> String {
        let classic = if self.is_classic { "may need its own dats and client version" } else { "" };
        let facts = [&*self.address, if self.is_gdle { "GDLE" } else { "ACE" }, &self.kind, &self.status, classic];
        Vec::from_iter(facts.into_iter().filter(|fact| !fact.is_empty())).join(", ")
    }
}

/// Servers take no notice of an account's letter case.
fn is_same([address, account]: &[String; 2], other: [&str; 2]) -> bool {
    address == other[0] && account.eq_ignore_ascii_case(other[1].trim())
}

impl Server {
    /// Each address and account, latest first.
    pub fn known(&self) -> impl Iterator<Item = [&str; 2]> {
        let earlier = self.earlier.iter().map(|known| known.each_ref().map(String::as_str));
        [[&*self.address, &*self.account]].into_iter().chain(earlier).filter(|known| !known[0].is_empty())
    }

    /// Takes one off the list.
    pub fn forget(&mut self, address: &str, account: &str) {
        self.earlier.retain(|known| *known != [address, account]);
        if (&*self.address, &*self.account) == (address, account) {
            [self.address, self.account] =
                if self.earlier.is_empty() { Default::default() } else { self.earlier.remove(0) };
        }
        if self.known().all(|known| known[0] != address) {
            self.set_login(address, false, "");
        }
    }

    /// Whether a server runs GDLE, and the client version that it wants, which is usually blank.
    pub fn login(&self, address: &str) -> (bool, &str) {
        let version = self.versions.iter().find(|it| it[0] == address).map_or("", |it| &it[1]);
        (self.gdle.iter().any(|it| it == address), version)
    }

    /// Changes that.
    pub fn set_login(&mut self, address: &str, is_gdle: bool, version: &str) {
        let version = version.trim();
        if self.login(address) != (is_gdle, version) {
            self.gdle.retain(|it| it != address);
            self.gdle.extend(is_gdle.then(|| address.into()));
            self.versions.retain(|it| it[0] != address);
            self.versions.extend((!version.is_empty()).then(|| [address.into(), version.into()]));
        }
    }

    /// Whether the keyring has an account's password.
    pub fn is_kept(&self, address: &str, account: &str) -> bool {
        self.keyring.iter().any(|kept| is_same(kept, [address, account]))
    }

    /// Notes that it has, or no longer has.
    pub fn set_kept(&mut self, address: &str, account: &str, is_kept: bool) {
        self.keyring.retain(|kept| !is_same(kept, [address, account]));
        self.keyring.extend(is_kept.then(|| [address.into(), account.trim().into()]));
    }
}
