//! Why a session ended, or a request was refused.

/// Why a session is over. It displays as a message for the player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Ending {
    /// The client asked to leave; not a failure.
    #[error("logged off")]
    Left,
    /// The password is not the account's.
    #[error("the password is wrong for this account")]
    WrongPassword,
    /// Two clients logged in to one account, and ACE dropped both.
    #[error("the account is in use by another client; try again in a few seconds")]
    AccountInUse,
    /// With the server's reason, which continues the sentence.
    #[error("booted from the server{0}")]
    Booted(String),
    /// The account is banned.
    #[error("the account is banned for another {} minutes{reason}", seconds.div_ceil(60))]
    Banned {
        /// How long the ban has left to run.
        seconds: u32,
        /// The server's reason, which continues the sentence.
        reason: String,
    },
    /// The server sent this error code.
    #[error("{}", account_error(*.0))]
    Error(u32),
    /// The server's changes to the dats cannot be taken, for this reason.
    #[error("the server's changes to the game's files cannot be taken: {0}")]
    Patch(String),
    /// The server refused the dats with its own earlier changes, and those have been removed. With its reason.
    #[error("booted from the server{0}. Its earlier changes to the game's files have been removed; connect again")]
    PatchOutdated(String),
    /// The server wants another version of the client to be named. With its reason.
    #[error("booted from the server{0}. Its operators can say which client version to give")]
    OtherVersion(String),
    /// Nothing answered the login.
    #[error(
        "the server does not answer; check its address and port, whether it is ACE or GDLE, and that it is running"
    )]
    Silent,
    /// The handshake began but never finished.
    #[error("the server answers on its port but not on the one after it; a firewall may be blocking that")]
    SecondPortSilent,
    /// A working connection stopped working, for this reason.
    #[error("the connection was lost: {0}")]
    Lost(&'static str),
    /// The host name could not be looked up, or the socket failed.
    #[error("{0}")]
    Network(String),
}

impl Ending {
    pub(crate) fn booted(reason: &str) -> Self {
        // ACE has no code for these, only its words.
        match reason {
            _ if reason.contains("password entered") => Self::WrongPassword,
            _ if reason.contains("not the correct version") => Self::OtherVersion(continuation(reason)),
            _ => Self::Booted(continuation(reason)),
        }
    }

    pub(crate) fn banned(seconds: u32, reason: &str) -> Self {
        Self::Banned { seconds, reason: continuation(reason) }
    }

    pub(crate) fn from_code(code: u32) -> Self {
        if code == 1 { Self::AccountInUse } else { Self::Error(code) }
    }
}

/// Makes a reason fit the end of a one-line sentence.
fn continuation(reason: &str) -> String {
    let reason = reason.replace(char::is_control, " ");
    match reason.trim_start_matches([' ', '-']).trim_end() {
        "" => String::new(),
        clause if clause.starts_with("because") => format!(" {clause}"),
        sentence => format!(": {sentence}"),
    }
}

/// Whether an error code leaves the client free to choose a character again.
pub(crate) fn is_about_entering(code: u32) -> bool {
    matches!(code, 0x06 | 0x0B..=0x15 | 0x17)
}

pub(crate) fn account_error(code: u32) -> String {
    match code {
        0x04 | 0x08 => "the server is shutting down, or could not finish the login; try again",
        0x03 | 0x09 => "the server does not accept this account name",
        0x06 => "the server does not delete that character",
        0x0A => "there is no such account, and this server does not create new ones",
        0x0D | 0x10 => "that character is still in the world; try again in a minute",
        0x0F => "that character does not belong to this account",
        0x12 => "the server cannot load that character",
        0x13 | 0x14 => "the server has nowhere to put that character",
        0x15 => "the world is full or closed",
        0x17 => "that character is being saved; try again shortly",
        0x18 => "the account has expired",
        _ => return format!("the server refuses, with error 0x{code:02X}"),
    }
    .to_owned()
}

pub(crate) fn creation_error(code: u32) -> String {
    match code {
        2 => "the server does not allow that heritage",
        3 => "that name is taken",
        4 => "the server does not allow that name",
        5 => "the server finds the new character's choices invalid; its data files may differ from these",
        6 => "the server cannot save a new character now",
        _ => return format!("the server does not create the character, with error {code}"),
    }
    .to_owned()
}
