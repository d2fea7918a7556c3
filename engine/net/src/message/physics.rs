//! An object's body.

use ultraviolet::Vec3;

use super::{Location, Motion};
use crate::wire::{Parsed, Reader};

/// The other end of a link between a holder and what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hold {
    /// The other object.
    pub guid: u32,
    /// A key of the holding locations in the holder's Setup.
    pub location: u32,
}

/// An object's model, place and motion. What is absent keeps the Setup's or the game's default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Physics {
    /// Bits of [`state`](storm_geometry::state).
    pub state: u32,
    /// What it is doing.
    pub motion: Option<Motion>,
    /// A key of the Setup's placement frames.
    pub placement: Option<u32>,
    /// Absent for things in containers.
    pub location: Option<Location>,
    /// A MotionTable's id.
    pub motion_table: Option<u32>,
    /// A SoundTable's id.
    pub sound_table: Option<u32>,
    /// A PhysicsScriptTable's id.
    pub script_table: Option<u32>,
    /// A Setup's id.
    pub setup: Option<u32>,
    /// What holds it.
    pub parent: Option<Hold>,
    /// What it holds.
    pub children: Vec<Hold>,
    /// Uniform.
    pub scale: Option<f32>,
    /// Against the ground.
    pub friction: Option<f32>,
    /// How much it bounces.
    pub elasticity: Option<f32>,
    /// From 0, opaque, to 1.
    pub translucency: Option<f32>,
    /// In metres a second.
    pub velocity: Option<Vec3>,
    /// In metres a second squared.
    pub acceleration: Option<Vec3>,
    /// In radians a second.
    pub angular_velocity: Option<Vec3>,
    /// A key of the script table, played on a collision.
    pub default_script: Option<u32>,
    /// Chooses among that key's scripts.
    pub default_script_intensity: Option<f32>,
    /// As of this description.
    pub counters: ObjectCounters,
}

/// How often each aspect of an object has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ObjectCounters {
    pub(crate) position: u16,
    pub(crate) movement: u16,
    pub(crate) state: u16,
    pub(crate) vector: u16,
    /// Rises each time that it is teleported.
    pub teleport: u16,
    pub(crate) server_control: u16,
    pub(crate) force_position: u16,
    pub(crate) visual: u16,
    pub(crate) instance: u16,
}

impl Hold {
    fn read(r: &mut Reader) -> Parsed<Self> {
        Ok(Self { guid: r.u32()?, location: r.u32()? })
    }
}

impl Physics {
    pub(super) fn read(r: &mut Reader) -> Parsed<Self> {
        let flags = r.u32()?;
        let has_motion = flags & 0x1_0000;
        Ok(Self {
            state: r.u32()?,
            motion: r.when(has_motion, read_sized_motion)?.flatten(),
            placement: r.when(if has_motion == 0 { flags & 0x2_0000 } else { 0 }, Reader::u32)?,
            location: r.when(flags & 0x8000, Location::read)?,
            motion_table: r.when(flags & 0x2, Reader::u32)?,
            sound_table: r.when(flags & 0x800, Reader::u32)?,
            script_table: r.when(flags & 0x1000, Reader::u32)?,
            setup: r.when(flags & 0x1, Reader::u32)?,
            parent: r.when(flags & 0x20, Hold::read)?,
            children: r.when(flags & 0x40, |r| r.counted(Hold::read))?.unwrap_or_default(),
            scale: r.when(flags & 0x80, Reader::f32)?,
            friction: r.when(flags & 0x100, Reader::f32)?,
            elasticity: r.when(flags & 0x200, Reader::f32)?,
            translucency: r.when(flags & 0x4_0000, Reader::f32)?,
            velocity: r.when(flags & 0x4, Reader::vec3)?,
            acceleration: r.when(flags & 0x8, Reader::vec3)?,
            angular_velocity: r.when(flags & 0x10, Reader::vec3)?,
            default_script: r.when(flags & 0x2000, Reader::u32)?,
            default_script_intensity: r.when(flags & 0x4000, Reader::f32)?,
            counters: ObjectCounters::read(r)?,
        })
    }
}

fn read_sized_motion(r: &mut Reader) -> Parsed<Option<Motion>> {
    let size = r.u32()?;
    r.when(size, |r| {
        let body = r.take(size as usize)?;
        Motion::read(&mut Reader::new(body), r.u32()? != 0)
    })
}

impl ObjectCounters {
    fn read(r: &mut Reader) -> Parsed<Self> {
        let [position, movement, state, vector, teleport, server_control, force_position, visual, instance] =
            r.array(Reader::u16)?;
        r.align();
        Ok(Self { position, movement, state, vector, teleport, server_control, force_position, visual, instance })
    }
}
