//! How far a recording has been played, and what the user asks of it.

use std::time::Duration;

/// A recording's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playback {
    /// From its start.
    pub position: Duration,
    /// As far as that is known.
    pub length: Duration,
    /// One of [`Self::SPEEDS`].
    pub speed: f32,
    /// Whether the user has stopped it.
    pub is_paused: bool,
    /// Set while it hurries to another moment. What happens on the way is not shown.
    pub is_seeking: bool,
}

/// What can be done to a recording's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    /// At the end, it plays from the start again.
    PauseOrPlay,
    /// To this time from its start.
    Seek(Duration),
    /// By [`Playback::SKIP`].
    Back,
    /// Likewise.
    Forward,
    /// To the speed before.
    Slower,
    /// To the next.
    Faster,
}

impl Playback {
    /// Seconds of the recording for each of the user's.
    pub const SPEEDS: [f32; 7] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
    /// One step back or forward.
    pub const SKIP: Duration = Duration::from_secs(10);

    /// How fast its time passes just now.
    pub fn rate(&self) -> f32 {
        if self.is_paused || self.is_seeking { 0.0 } else { self.speed }
    }

    /// Whether nothing more is to come.
    pub fn is_over(&self) -> bool {
        self.position >= self.length
    }

    /// What a panel shows of it.
    pub(crate) fn digest(&self) -> impl PartialEq + use<> {
        (self.position.as_secs(), self.length.as_secs(), self.speed, self.is_paused, self.is_over())
    }
}
