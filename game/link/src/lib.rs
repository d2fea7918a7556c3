//! Where the game's events come from, and its requests go: a server, a recording or the offline world.

mod offline;
mod recorder;
mod replay;
mod saving;
mod server;
mod viewing;

use std::time::Duration;

pub use storm_host::Sightings;
use storm_net::{Event, InputError, Request, Summary};
use storm_state::{Cue, Playback, Source};

pub use crate::offline::Offline;
pub use crate::recorder::{Clip, Recorder, Stride};
pub use crate::replay::{Replay, read};
pub use crate::saving::SaveFile;
pub use crate::viewing::Viewing;

/// One end of a game.
pub trait Link: Send {
    /// What it allows.
    fn source(&self) -> Source;

    /// Whether what is out of view is to be forgotten without its saying so.
    fn forgets(&self) -> bool {
        self.source().forgets()
    }

    /// Says whether the game is idle, and in no hurry with its requests.
    fn doze(&mut self, _is_dozing: bool) {}

    /// Lets a frame's time pass, if it keeps no time of its own.
    fn advance(&mut self, _seconds: f32, _sightings: &Sightings<'_>) {}

    /// When the last event happened, if that does not follow from the frames' time.
    fn clock(&self) -> Option<Duration> {
        None
    }

    /// How far a recording has been played.
    fn playback(&self) -> Option<Playback> {
        None
    }

    /// Works a recording's clock.
    fn cue(&mut self, _cue: Cue) {}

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
