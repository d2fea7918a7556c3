//! The dats' sounds, placed in space, and the ambience of the land.
//!
//! [`Audio`] only queues commands. A thread of its own reads the dats, decodes waves and starts voices, so the frame
//! thread never waits, touches a mapped page or allocates.

#[cfg(target_os = "linux")]
mod alsa;
mod ambience;
#[cfg(not(target_os = "linux"))]
mod cpal;
mod device;
mod library;
mod mixer;
mod space;
#[cfg(test)]
mod tests;
mod wave;

use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use storm_dat::{Dats, Region};
use storm_geometry::Position;
use ultraviolet::Vec3;

use ambience::Ambience;
use mixer::{Command, Cue};
use space::Listener;
pub use wave::Pcm;

/// Commands that may wait for the sound thread. Past that, sounds are dropped and the rest is sent again later.
const QUEUE_LENGTH: usize = 256;
/// Seconds between reports of where the listener is. Each wakes a thread, which costs too much for every frame.
const REPORT_PERIOD: f32 = 0.05;
/// Sounds from farther than this many metres are not even queued. Only a volume over 4 would carry so far.
const EARSHOT: f32 = 192.0;

/// What to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The id of a Wave.
    Wave(u32),
    /// One of the alternatives that a SoundTable lists for a sound type, with that entry's volume and probability.
    Table {
        /// The id of a SoundTable.
        table: u32,
        /// The sound type.
        key: u32,
    },
}

/// The sound of the world. Nothing here fails: what is missing is silent, and a device is used as soon as there is one.
#[derive(Debug)]
pub struct Audio {
    commands: SyncSender<Command>,
    listener: Option<Listener>,
    /// Seconds that the sound thread has not been told of.
    unreported: f32,
    volume: f32,
    is_muted: bool,
    /// The last that the sound thread was told.
    sent_gain: f32,
}

impl Audio {
    /// Plays through the default device, which is opened in the background.
    pub fn new(dats: Arc<Dats>, region: &Region) -> Self {
        let (audio, commands) = Self::unconnected();
        device::start(dats, Ambience::new(region), commands);
        audio
    }

    fn unconnected() -> (Self, Receiver<Command>) {
        let (commands, receiver) = sync_channel(QUEUE_LENGTH);
        (Self { commands, listener: None, unreported: 0.0, volume: 1.0, is_muted: false, sent_gain: 1.0 }, receiver)
    }

    /// Scales the amplitude of everything, from 0 to 1, where it starts.
    pub fn set_volume(&mut self, volume: f32) {
        self.volume = if volume > 0.0 { volume.min(1.0) } else { 0.0 };
        self.send_gain();
    }

    /// Silences everything, and keeps the volume for later.
    pub fn set_muted(&mut self, is_muted: bool) {
        self.is_muted = is_muted;
        self.send_gain();
    }

    /// Says where the listener is, `dt` seconds after the last call. Call it every frame; nothing is heard before.
    pub fn listen(&mut self, eye: Position, forward: Vec3, is_underground: bool, dt: f32) {
        self.listener = Some(Listener::new(eye, forward));
        self.send_gain();
        self.unreported += dt.max(0.0);
        if self.unreported >= REPORT_PERIOD {
            let outdoors = self.listener.filter(|_| !is_underground);
            if self.commands.try_send(Command::Pass { seconds: self.unreported, outdoors }).is_ok() {
                self.unreported = 0.0;
            }
        }
    }

    /// Starts a sound, if a roll passes `probability`. As in the original, its loudness and pan are fixed as it starts.
    pub fn play(&mut self, source: Source, position: Position, volume: f32, probability: f32) {
        let Some(listener) = self.listener.filter(|_| self.gain() > 0.0) else { return };
        let point = position.seen_from(listener.eye.cell.landblock());
        if (point - listener.eye.point).mag() < EARSHOT {
            let bearing = listener.bearing(point);
            // A full queue or a missing device costs only this sound.
            let _ = self.commands.try_send(Command::Play(Cue { source, bearing, volume, probability }));
        }
    }

    fn gain(&self) -> f32 {
        if self.is_muted { 0.0 } else { self.volume }
    }

    fn send_gain(&mut self) {
        if self.gain() != self.sent_gain && self.commands.try_send(Command::Gain(self.gain())).is_ok() {
            self.sent_gain = self.gain();
        }
    }
}
