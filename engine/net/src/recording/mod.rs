//! Recorded traffic.

mod checks;
mod flows;
mod frames;
mod order;

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

pub use self::checks::Checks;
use self::flows::Flows;
use self::frames::Frames;
pub use self::order::InOrder;
use crate::limits::CAPTURE_TIME;
use crate::{ClientMessage, Malformed, ServerMessage};

/// The messages in a pcap or pcapng file, read as they are asked for, in the order in which they became whole.
///
/// The game's packets are found by their content, on any addresses and ports. Other traffic, gaps, a start in
/// mid-connection and what cannot be read are passed over; [`checks`](Self::checks) counts the last. An error is the
/// last item.
pub struct Recording {
    frames: Frames,
    flows: Flows,
    checks: Checks,
    /// When the first message came, and how long after it the latest did.
    clock: Option<(Duration, Duration)>,
    ready: VecDeque<Recorded>,
    finished: bool,
}

/// One whole message of a recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Recorded {
    /// Since the first message; never less than the one before.
    pub time: Duration,
    /// The frame that completed it, from 1.
    pub frame: u64,
    /// From its opcode on.
    pub bytes: Vec<u8>,
    /// What it says.
    pub traffic: Traffic,
    /// The server's clock in seconds, if a packet has told it since the last message.
    pub server_time: Option<f64>,
}

/// A message, by who sent it.
#[derive(Clone, Debug, PartialEq)]
pub enum Traffic {
    /// From a server.
    Server(Result<ServerMessage, Malformed>),
    /// From a client; `None` if it is not one that this crate sends, or cannot be read.
    Client(Option<ClientMessage>),
}

/// Why a recording cannot be read, or read further.
#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    /// The file cannot be opened or read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It does not start as a capture does.
    #[error("it is not a pcap or pcapng file (a compressed one must be unpacked first)")]
    NotACapture,
    /// It stops making sense.
    #[error("it is damaged after frame {frame}")]
    Damaged {
        /// The last good frame.
        frame: u64,
    },
}

impl Recording {
    /// Opens a file.
    ///
    /// # Errors
    /// If it cannot be read, or is not a capture.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, RecordingError> {
        Self::new(File::open(path)?)
    }

    /// Reads from anywhere.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn new(source: impl Read + Send + 'static) -> Result<Self, RecordingError> {
        let (flows, checks, ready) = Default::default();
        Ok(Self { frames: Frames::new(source)?, flows, checks, clock: None, ready, finished: false })
    }

    /// How the packets read so far have fared.
    pub fn checks(&self) -> Checks {
        self.checks
    }

    fn step(&mut self) -> Result<bool, RecordingError> {
        self.frames.step(&mut self.checks, |checks, time, datagram| {
            let frame = checks.frames;
            self.flows.add(&datagram, checks, |from_server, server_time, bytes| {
                let (start, latest) = self.clock.get_or_insert((time, Duration::ZERO));
                *latest = time.saturating_sub(*start).clamp(*latest, CAPTURE_TIME);
                let traffic = if from_server {
                    Traffic::Server(ServerMessage::decode(&bytes))
                } else {
                    Traffic::Client(ClientMessage::decode(&bytes).ok().flatten())
                };
                self.ready.push_back(Recorded { time: *latest, frame, bytes, traffic, server_time });
            });
        })
    }
}

impl Iterator for Recording {
    type Item = Result<Recorded, RecordingError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.finished {
            let more = self.step();
            self.finished = !matches!(more, Ok(true));
            if let Err(error) = more {
                return Some(Err(error));
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
