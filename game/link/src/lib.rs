//! Where the game's events come from, and its requests go: a server, a recording or the offline world.

mod offline;
mod replay;
mod saving;
mod server;

use std::time::Duration;

pub use storm_host::Sightings;
use storm_net::{Event, InputError, Request, Summary};
use storm_state::Source;

pub use crate::offline::Offline;
pub use crate::replay::{Replay, read};
pub use crate::saving::SaveFile;

/// One end of a game.
pub trait Link: Send {
    /// What it allows.
    fn source(&self) -> Source;

    /// Lets a frame's time pass, if it keeps no time of its own.
    fn advance(&mut self, _seconds: f32, _sightings: &Sightings<'_>) {}

    /// When the last event happened, if that does not follow from the frames' time.
    fn clock(&self) -> Option<Duration> {
        None
    }

    /// The next event, if one has come.
    fn poll(&mut self) -> Option<Event>;

    /// Asks for something. Nothing need come of it.
    ///
    /// # Errors
    /// If its text is empty, too long or not ASCII.
    fn request(&mut self, request: Request) -> Result<(), InputError>;

    /// Logs off, and gives what a server sent if that was counted.
    fn close(self: Box<Self>) -> Option<Summary> {
        None
    }
}
