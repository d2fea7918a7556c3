//! The player's own servers, and the community's.

use serde::{Deserialize, Serialize};

/// Past this, the one that was used longest ago is forgotten.
const KNOWN_SERVERS: usize = 64;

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

/// The player's own servers and accounts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Server {
    /// Of the last that was used, as `HOST:PORT`.
    pub address: String,
    /// Its password is never saved.
    pub account: String,
    /// Those before it, latest first, each as an address and an account.
    pub earlier: Vec<[String; 2]>,
    /// Those whose passwords are in the system's keyring, likewise.
    pub keyring: Vec<[String; 2]>,
    /// The addresses of servers that run GDLE.
    pub gdle: Vec<String>,
    /// Addresses, each with the version of the client that it wants to hear.
    pub versions: Vec<[String; 2]>,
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

    /// Whether this very address and account are on the list.
    pub fn lists(&self, entry: [&str; 2]) -> bool {
        self.known().any(|known| known == entry)
    }

    /// Makes this one the last.
    pub fn remember(&mut self, address: &str, account: &str) {
        let last = [
            std::mem::replace(&mut self.address, address.into()),
            std::mem::replace(&mut self.account, account.into()),
        ];
        self.earlier.insert(0, last);
        self.earlier.retain(|known| !known[0].is_empty() && !is_same(known, [address, account]));
        self.earlier.truncate(KNOWN_SERVERS - 1);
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

    /// Does again what made `before` into `after`, and keeps whatever other clients have done meanwhile.
    pub fn merge(&mut self, before: &Self, after: &Self) {
        for (place, entry @ [address, account]) in Vec::from_iter(after.known().enumerate()).into_iter().rev() {
            if !before.lists(entry) || place == 0 && before.known().next() != Some(entry) {
                self.remember(address, account);
            }
            let (is_gdle, version) = after.login(address);
            if before.login(address) != (is_gdle, version) {
                self.set_login(address, is_gdle, version);
            }
        }
        before.known().filter(|&it| !after.lists(it)).for_each(|[address, account]| self.forget(address, account));
        for [address, account] in before.keyring.iter().chain(&after.keyring) {
            if before.is_kept(address, account) != after.is_kept(address, account) {
                self.set_kept(address, account, after.is_kept(address, account));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHANGES: [fn(&mut Server); 7] = [
        |it| it.remember("three:1", "cy"),
        |it| it.remember("one:1", "ADA"),
        |it| it.set_login("one:1", true, "1802a"),
        |it| it.set_kept("two:1", "bo", true),
        |it| it.set_kept("one:1", "ada", false),
        |it| it.forget("two:1", "bo"),
        |it| *it = Server::default(),
    ];

    fn start() -> Server {
        let mut start = Server::default();
        start.remember("one:1", "ada");
        start.remember("two:1", "bo");
        start.set_login("two:1", true, "");
        start.set_kept("one:1", "ada", true);
        start
    }

    /// What is saved when clients that started together each make one change.
    fn merged(changes: &[fn(&mut Server)]) -> Server {
        changes.iter().fold(start(), |mut saved, change| {
            let mut own = start();
            change(&mut own);
            saved.merge(&start(), &own);
            saved
        })
    }

    #[test]
    fn a_lone_client_saves_every_kind_of_change() {
        for change in CHANGES {
            let mut expected = start();
            change(&mut expected);
            assert_eq!(merged(&[change]), expected);
        }
    }

    #[test]
    fn clients_that_started_together_keep_each_others_changes() {
        let saved = merged(&CHANGES[..5]);
        assert_eq!(Vec::from_iter(saved.known()), [["one:1", "ADA"], ["three:1", "cy"], ["two:1", "bo"]]);
        assert_eq!([saved.login("one:1"), saved.login("two:1")], [(true, "1802a"), (true, "")]);
        assert_eq!(saved.keyring, [["two:1", "bo"]]);
        assert!(!merged(&[CHANGES[5], CHANGES[2]]).lists(["two:1", "bo"]), "a removed one comes back");
    }
}
