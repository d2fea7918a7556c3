//! What a session starts from, and checks on what the player types.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use storm_dat::{Dats, Patches};

use crate::Rules;
use crate::limits::{ACCOUNT_LENGTH, NAME_LENGTH, PASSWORD_LENGTH, VERSION_LENGTH};

/// What the last release of the original client calls itself.
const CLIENT_VERSION: &str = "1802";

/// A password. It cannot be displayed, serialised or read back, and its debug form hides it.
#[derive(Clone)]
pub struct Password(String);

impl Password {
    pub(crate) fn reveal(&self) -> &str {
        &self.0
    }
}

impl From<String> for Password {
    /// Drops a line ending, as left by a prompt or a file.
    fn from(mut text: String) -> Self {
        text.truncate(text.trim_end_matches(['\r', '\n']).len());
        Self(text)
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Password(hidden)")
    }
}

/// Why something that the player typed cannot be sent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InputError(pub(crate) String);

/// Trims text and checks that ACE will read it as it was meant: it decodes as UTF-8 what clients send as Windows-1252.
pub(crate) fn plain(what: &str, text: &str, longest: usize) -> Result<String, InputError> {
    // What keyboards, phones and web pages put in place of the plain characters.
    let typed = |letter: char| match letter {
        '\u{2018}' | '\u{2019}' => '\'',
        '\u{201C}'..='\u{201E}' => '"',
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        _ if letter.is_whitespace() => ' ',
        _ => letter,
    };
    let text: String = text.trim().replace('\u{2026}', "...").chars().map(typed).collect();
    if let Some(odd) = text.chars().find(|letter| !matches!(letter, ' '..='~')) {
        return Err(InputError(format!("{what} contains {odd:?}, but servers take only plain ASCII text")));
    }
    check_length(what, &text, longest).map(|()| text)
}

pub(crate) fn character_name(name: &str) -> Result<String, InputError> {
    plain("the character's name", name, NAME_LENGTH)
}

fn check_length(what: &str, text: &str, longest: usize) -> Result<(), InputError> {
    match text.len() {
        0 => Err(InputError(format!("{what} is empty"))),
        length if length > longest => Err(InputError(format!("{what} is longer than {longest} characters"))),
        _ => Ok(()),
    }
}

/// Which character enters the world when the list first arrives.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Choice {
    /// None: the session waits for a [`Request`](crate::Request).
    #[default]
    Ask,
    /// The first. If there is none, that is an [`Event::Refused`](crate::Event::Refused).
    First,
    /// The one with this name, in any letter case. If there is none, that is a refusal which lists the others.
    Named(String),
    /// The same, but it is created if there is none.
    NamedOrNew(String),
}

/// Which program a server runs. They take the password in different ways.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Emulator {
    /// Apart from the account.
    #[default]
    Ace,
    /// After the account and a colon. It ignores any other login.
    Gdle,
    /// Tries GDLE's way if ACE's gets no answer. An ACE that gets GDLE's writes the password into its log.
    Either,
}

/// All that a session needs to start.
#[derive(Clone, Debug)]
pub struct Login {
    pub(crate) account: String,
    pub(crate) password: Password,
    /// Which character enters.
    pub choice: Choice,
    /// How the password is sent.
    pub emulator: Emulator,
    pub(crate) client_version: String,
    /// The server compares their versions with its own. With none, it compares nothing.
    pub(crate) dats: Option<Arc<Dats>>,
    /// The file that keeps this server's changes to them. Without one, a server that has any is left.
    pub overlay: Option<PathBuf>,
    /// For skills and new characters.
    pub(crate) rules: Rules,
    /// Whether to keep a [`Summary`](crate::Summary), which grows for as long as the session lasts.
    pub summarise: bool,
}

impl Login {
    /// A login with no dats and the retail rules.
    ///
    /// # Errors
    /// If the account name or password is empty, too long or not ASCII.
    pub fn new(account: &str, password: Password) -> Result<Self, InputError> {
        let account = plain("the account name", account, ACCOUNT_LENGTH)?;
        if !password.0.is_ascii() {
            return Err(InputError("the password is not plain ASCII text, which is all that servers take".into()));
        }
        check_length("the password", &password.0, PASSWORD_LENGTH)?;
        let (choice, emulator, dats, overlay, rules) = Default::default();
        let client_version = CLIENT_VERSION.into();
        Ok(Self { account, password, choice, emulator, client_version, dats, overlay, rules, summarise: false })
    }

    /// Names another version of the client, as some servers want. A blank one is the usual.
    ///
    /// # Errors
    /// If it is too long or not ASCII.
    pub fn as_version(self, version: &str) -> Result<Self, InputError> {
        let version = if version.trim().is_empty() { CLIENT_VERSION } else { version };
        Ok(Self { client_version: plain("the client version", version, VERSION_LENGTH)?, ..self })
    }

    /// Takes the rules from these dats, and their versions, which the server compares with its own.
    pub fn with_dats(self, dats: &Dats) -> Self {
        let own = dats.patched(&Patches::default());
        Self { rules: Rules::from_dats(&own), dats: Some(Arc::new(own)), ..self }
    }
}
