//! What an object is doing. Commands are the low 16 bits of a motion table's.

use smallvec::SmallVec;
use storm_geometry::Position;

use super::location::read_position;
use crate::wire::{Parsed, Reader};

/// How an object moves from now on.
#[derive(Clone, Debug, PartialEq)]
pub struct Motion {
    /// Such as 0x3D for peace.
    pub stance: u16,
    /// Whether a client started it, rather than the server.
    pub autonomous: bool,
    /// Set while a jump from standing is being charged.
    pub long_jump: bool,
    /// What it does.
    pub movement: Movement,
}

/// A command that goes on until it is replaced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Command {
    /// Such as 7 for running.
    pub command: u16,
    /// 1 is normal; below 0 is backward or leftward.
    pub speed: f32,
}

/// A command that plays once, such as a wave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gesture {
    /// The low 16 bits.
    pub command: u16,
    /// Counts the object's gestures in the low 15 bits; bit 15 is set if a client started it.
    pub counter: u16,
    /// 1 is normal.
    pub speed: f32,
}

/// The kinds of [`Motion`].
#[derive(Clone, Debug, PartialEq)]
pub enum Movement {
    /// Commands. One that is absent has stopped.
    State {
        /// Also states that go nowhere, such as a door's open (0x0B) and closed (0x0C).
        forward: Option<Command>,
        /// Sideways.
        sidestep: Option<Command>,
        /// On the spot or on the way.
        turn: Option<Command>,
        /// To play in order.
        gestures: SmallVec<[Gesture; 2]>,
        /// The guid of an object to stay beside.
        sticks_to: Option<u32>,
    },
    /// Walks or runs somewhere.
    GoTo(GoTo),
    /// Turns on the spot.
    Face {
        /// The guid of an object to turn to.
        target: Option<u32>,
        /// Degrees clockwise from north; with a target, for when that is not known.
        heading: f32,
        /// 1 is normal.
        speed: f32,
    },
    /// A kind that the original client ignores too, apart from the stance.
    Other,
}

/// An order to go to an object or a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GoTo {
    /// The guid of an object to follow.
    pub target: Option<u32>,
    /// The point, or where the target was.
    pub position: Position,
    /// Bits such as [`Self::MAY_WALK`]. With 0x100 it moves away.
    pub flags: u32,
    /// How near to get.
    pub stop_distance: f32,
    /// How far to get when moving away.
    pub min_distance: f32,
    /// How far to go before giving up.
    pub give_up_distance: f32,
    /// 1 is normal.
    pub speed: f32,
    /// Runs while further away than this.
    pub run_distance: f32,
    /// Degrees clockwise from north.
    pub heading: f32,
    /// The mover's run rate.
    pub run_rate: f32,
}

impl GoTo {
    /// A bit of [`Self::flags`].
    pub const MAY_WALK: u32 = 0x1;
    /// Likewise.
    pub const MAY_RUN: u32 = 0x2;
    /// It runs all the way.
    pub const CHARGES: u32 = 0x10;
    /// It ends facing [`Self::heading`].
    pub const ENDS_FACING: u32 = 0x40;
    /// It stays beside its target on arrival.
    pub const STICKS: u32 = 0x80;
    /// Distances are between the bodies' surfaces.
    pub const MEASURES_GAP: u32 = 0x400;
}

impl Movement {
    /// Nothing but these commands: forward, sideways and turning.
    pub fn of([forward, sidestep, turn]: [Option<Command>; 3]) -> Self {
        Self::State { forward, sidestep, turn, gestures: SmallVec::new(), sticks_to: None }
    }
}

impl Gesture {
    pub(super) fn read(r: &mut Reader) -> Parsed<Self> {
        Ok(Self { command: r.u16()?, counter: r.u16()?, speed: r.f32()? })
    }
}

impl Motion {
    pub(super) fn read(r: &mut Reader, autonomous: bool) -> Parsed<Self> {
        let (kind, options, mut stance) = (r.u8()?, u32::from(r.u8()?), r.u16()?);
        let movement = match kind {
            0 => read_state(r, options, &mut stance)?,
            6 | 7 => {
                let target = r.when((kind == 6).into(), Reader::u32)?;
                Movement::GoTo(read_go_to(r, target)?)
            }
            8 | 9 => {
                let target = r.when((kind == 8).into(), |r| Ok((r.u32()?, r.f32()?)))?;
                let (_flags, speed, heading) = (r.u32()?, r.f32()?, r.f32()?);
                let (target, fallback) = target.unzip();
                Movement::Face { target, heading: fallback.unwrap_or(heading), speed }
            }
            _ => Movement::Other,
        };
        Ok(Self { stance, autonomous, long_jump: options & 0x2 != 0, movement })
    }
}

fn read_state(r: &mut Reader, options: u32, stance: &mut u16) -> Parsed<Movement> {
    let word = r.u32()?;
    *stance = r.when(word & 0x1, Reader::u16)?.unwrap_or(*stance);
    let mut commands = [None; 3];
    for (slot, flag) in commands.iter_mut().zip([0x2, 0x8, 0x20]) {
        *slot = r.when(word & flag, Reader::u16)?.map(|command| Command { command, speed: 1.0 });
    }
    for (slot, flag) in commands.iter_mut().zip([0x4, 0x10, 0x40]) {
        if let (Some(speed), Some(command)) = (r.when(word & flag, Reader::f32)?, slot) {
            command.speed = speed;
        }
    }
    let gestures = r.list(word >> 7, Gesture::read)?.into();
    r.align();
    let [forward, sidestep, turn] = commands;
    Ok(Movement::State { forward, sidestep, turn, gestures, sticks_to: r.when(options & 0x1, Reader::u32)? })
}

fn read_go_to(r: &mut Reader, target: Option<u32>) -> Parsed<GoTo> {
    Ok(GoTo {
        target,
        position: read_position(r)?,
        flags: r.u32()?,
        stop_distance: r.f32()?,
        min_distance: r.f32()?,
        give_up_distance: r.f32()?,
        speed: r.f32()?,
        run_distance: r.f32()?,
        heading: r.f32()?,
        run_rate: r.f32()?,
    })
}
