//! What our own captures say that no server does. Other programs pass over these as an unknown opcode.

use crate::OverlayMark;
use crate::wire::{Parsed, Reader, Writer};

/// "PS".
pub(super) const NOTE: u32 = 0x5053;

/// A message that only a [`Scribe`](crate::Scribe) sends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Note {
    /// The world is empty, and all that is in it follows. A capture of ours begins so.
    Opening(Opening),
    /// The server's clock, in seconds.
    Time(f64),
    /// What the player saw, whatever that clock said.
    Sky(Sky),
    /// Nothing has happened, and yet time has passed.
    Tick,
    /// This world was played with a server's changes to the dats.
    Overlay(OverlayMark),
}

/// What a capture of ours says of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opening {
    /// Of the format.
    pub version: u32,
    /// Whether it was played in the demo's files.
    pub is_demo: bool,
    /// Whether what is out of view is to be forgotten, as on a server.
    pub forgets: bool,
}

/// The time of day, and the weather.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sky {
    /// From 0 at midnight up to 1.
    pub day_share: f32,
    /// The index of a day group.
    pub weather: u32,
}

impl Opening {
    /// Raised when a message changes its meaning. Notes may be added without that.
    pub const VERSION: u32 = 1;
}

impl Note {
    pub(super) fn read(r: &mut Reader) -> Parsed<Option<Self>> {
        Ok(Some(match r.u32()? {
            1 => Self::Opening(Opening { version: r.get()?, is_demo: r.get()?, forgets: r.get()? }),
            2 => Self::Time(r.get()?),
            3 => Self::Sky(Sky { day_share: r.f32()?.rem_euclid(1.0), weather: r.get()? }),
            4 => Self::Tick,
            5 => Self::Overlay(OverlayMark(r.u16()?)),
            _ => return Ok(None),
        }))
    }

    pub(crate) fn write(self, w: &mut Writer) {
        match self {
            Self::Opening(it) => w.words(&[NOTE, 1, it.version, it.is_demo.into(), it.forgets.into()]),
            Self::Time(seconds) => w.words(&[NOTE, 2]).put(&seconds),
            Self::Sky(it) => w.words(&[NOTE, 3, it.day_share.to_bits(), it.weather]),
            Self::Tick => w.words(&[NOTE, 4]),
            Self::Overlay(mark) => w.words(&[NOTE, 5, mark.0.into()]),
        };
    }
}
