//! What the player does in the world.

use ultraviolet::Vec3;

use super::{Gesture, Location, QuestionId};
use crate::wire::{Parsed, Reader, Writer};

const ARRIVED: u32 = 0x00A1;
const MOVE: u32 = 0xF61C;
const POSITION: u32 = 0xF753;
const JUMP: u32 = 0xF61B;
const USE: u32 = 0x0036;
const TALK: u32 = 0x0015;
const TELL: u32 = 0x005D;
const ANSWER: u32 = 0x0275;
const RECALL: u32 = 0x0063;

/// Something that the player does.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// The surroundings have loaded, after entering or a teleport. Until then the player is hidden and cannot move.
    Arrived,
    /// The held keys have changed.
    Move {
        /// What is held now.
        motion: RawMotion,
        /// Where the player is.
        location: Location,
        /// Whether the player stands on something.
        on_ground: bool,
        /// Whether a jump from standing is being charged.
        long_jump: bool,
    },
    /// A report of where the player is: about once a second while moving.
    Position {
        /// Where the player is.
        location: Location,
        /// Whether the player stands on something.
        on_ground: bool,
    },
    /// The player takes off.
    Jump {
        /// From 0 to 1.
        power: f32,
        /// In the player's own frame.
        velocity: Vec3,
        /// Where from.
        location: Location,
    },
    /// Uses the door, portal, person or thing with this guid.
    Use(u32),
    /// Speaks aloud; after `@`, gives the server a command.
    Talk(String),
    /// Speaks to one player.
    Tell {
        /// The listener's name.
        to: String,
        /// What is said.
        text: String,
    },
    /// Says yes or no.
    Answer(QuestionId, bool),
    /// Returns to the lifestone.
    Recall,
}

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

    fn read(r: &mut Reader) -> Parsed<Self> {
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

    fn write(&self, w: &mut Writer) {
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

impl Action {
    pub(super) fn read(r: &mut Reader, counters: &mut Counters) -> Parsed<Option<Self>> {
        let mut place = |r: &mut Reader| {
            let (location, [instance, server_control, teleport, force_position]) =
                (Location::read(r)?, r.array(Reader::u16)?);
            *counters = Counters { instance, server_control, teleport, force_position };
            Ok(location)
        };
        Ok(Some(match r.u32()? {
            ARRIVED => Self::Arrived,
            MOVE => {
                let (motion, location, flags) = (RawMotion::read(r)?, place(r)?, r.u8()?);
                Self::Move { motion, location, on_ground: flags & 0x1 != 0, long_jump: flags & 0x2 != 0 }
            }
            POSITION => Self::Position { location: place(r)?, on_ground: r.u8()? != 0 },
            JUMP => Self::Jump { power: r.f32()?, velocity: r.vec3()?, location: place(r)? },
            USE => Self::Use(r.u32()?),
            TALK => Self::Talk(r.text()?),
            TELL => Self::Tell { text: r.text()?, to: r.text()? },
            ANSWER => Self::Answer(QuestionId::read(r)?, r.u32()? != 0),
            RECALL => Self::Recall,
            _ => return Ok(None),
        }))
    }

    pub(super) fn write(&self, w: &mut Writer, counters: Counters) {
        let place = |w: &mut Writer, location: &Location| {
            location.write(w);
            w.halves(&[counters.instance, counters.server_control, counters.teleport, counters.force_position]);
        };
        match self {
            Self::Arrived => _ = w.words(&[ARRIVED]),
            Self::Move { motion, location, on_ground, long_jump } => {
                motion.write(w.words(&[MOVE]));
                place(w, location);
                w.words(&[u32::from(*on_ground) | u32::from(*long_jump) << 1]);
            }
            Self::Position { location, on_ground } => {
                place(w.words(&[POSITION]), location);
                w.words(&[u32::from(*on_ground)]);
            }
            Self::Jump { power, velocity, location } => {
                place(w.words(&[JUMP]).floats(&[*power]).floats(velocity.as_slice()), location);
            }
            &Self::Answer(QuestionId { kind, context }, is_yes) => _ = w.words(&[ANSWER, kind, context, is_yes.into()]),
            Self::Recall => _ = w.words(&[RECALL]),
            Self::Use(guid) => _ = w.words(&[USE, *guid]),
            Self::Talk(text) => _ = w.words(&[TALK]).text(text),
            Self::Tell { to, text } => _ = w.words(&[TELL]).text(text).text(to),
        }
    }
}
