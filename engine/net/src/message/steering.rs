//! The keys that a player holds, and what goes with every report of its place.

use super::Gesture;
use crate::wire::{Parsed, Reader, Writer};

/// The keys that a player holds. The default is standing still.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RawMotion {
    /// [`RawMotion::RUN`] to run; absent or 1 to walk.
    pub hold_key: Option<u32>,
    /// A whole command; absent for peace.
    pub stance: Option<u32>,
    /// 0x45000005 forward, also to run, or 0x45000006 back.
    pub forward: Drive,
    /// 0x6500000F right or 0x65000010 left.
    pub sidestep: Drive,
    /// 0x6500000D right or 0x6500000E left.
    pub turn: Drive,
    /// Emotes to play.
    pub gestures: Vec<Gesture>,
}

/// One axis of a [`RawMotion`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Drive {
    /// All 32 bits; absent to stop.
    pub command: Option<u32>,
    /// Absent to follow the motion's.
    pub hold_key: Option<u32>,
    /// Absent for 1.
    pub speed: Option<f32>,
}

/// The newest counters of the player's object, which go with every report of a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// Which life of the guid.
    pub instance: u16,
    /// Motions that the server has imposed.
    pub server_control: u16,
    /// Teleports.
    pub teleport: u16,
    /// Corrections.
    pub force_position: u16,
}

impl RawMotion {
    /// The hold key for running.
    pub const RUN: u32 = 2;

    /// Whether any key that moves or turns the player is held.
    pub fn is_moving(&self) -> bool {
        [self.forward, self.sidestep, self.turn].iter().any(|drive| drive.command.is_some())
    }

    pub(super) fn read(r: &mut Reader) -> Parsed<Self> {
        let word = r.u32()?;
        let (hold_key, stance) = (r.when(word & 0x1, Reader::u32)?, r.when(word & 0x2, Reader::u32)?);
        let mut drive = |bits: u32| {
            Ok(Drive {
                command: r.when(bits & 0x1, Reader::u32)?,
                hold_key: r.when(bits & 0x2, Reader::u32)?,
                speed: r.when(bits & 0x4, Reader::f32)?,
            })
        };
        let (forward, sidestep, turn) = (drive(word >> 2)?, drive(word >> 5)?, drive(word >> 8)?);
        Ok(Self { hold_key, stance, forward, sidestep, turn, gestures: r.list(word >> 11, Gesture::read)? })
    }

    pub(super) fn write(&self, w: &mut Writer) {
        let drives = [self.forward, self.sidestep, self.turn];
        let drives = drives.map(|drive| [drive.command, drive.hold_key, drive.speed.map(f32::to_bits)]);
        let fields = [self.hold_key, self.stance].into_iter().chain(drives.into_iter().flatten());
        let flags: u32 = fields.clone().enumerate().map(|(bit, field)| u32::from(field.is_some()) << bit).sum();
        w.words(&[flags | (self.gestures.len() as u32) << 11]).words(&fields.flatten().collect::<Vec<_>>());
        for gesture in &self.gestures {
            w.halves(&[gesture.command, gesture.counter]).floats(&[gesture.speed]);
        }
    }
}
