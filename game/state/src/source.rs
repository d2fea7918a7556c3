//! Where the events come from, and how that is going.

use storm_dat::Patches;
use storm_net::{CharacterList, PatchProgress, Phase};

/// Where events come from. Ask it what is allowed, rather than which it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    /// The world in this process.
    #[default]
    Offline,
    /// A live one.
    Server,
    /// A capture of one.
    Recording,
}

impl Source {
    /// Whether the user moves the player, rather than watching it.
    pub fn is_steered(self) -> bool {
        self != Self::Recording
    }

    /// Whether the user may fly and teleport.
    pub fn lets_roam(self) -> bool {
        self != Self::Server
    }

    /// Whether it forgets what is out of view without saying so.
    pub fn forgets(self) -> bool {
        self != Self::Offline
    }
}

/// The way into the world.
#[derive(Default)]
pub struct Lobby {
    /// How far it has got.
    pub phase: Phase,
    /// The account's.
    pub characters: CharacterList,
    /// Why a character was refused, or the session is over.
    pub trouble: Option<String>,
    /// Set if the session ended other than by leaving.
    pub has_failed: bool,
    /// While the login or a teleport waits for records.
    pub patching: Option<PatchProgress>,
    /// The server's changes to the dats. Whoever owns the world must load it with these.
    pub patches: Patches,
}

/// How much of what a server sent meant nothing to this client.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Skipped {
    /// Game events.
    pub events: usize,
    /// Properties.
    pub properties: usize,
    /// Descriptions of the player that were read only up to a window setting.
    pub window_settings: usize,
}
