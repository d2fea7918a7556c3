//! Motion tables, playback, scripts and particles. All is plain data, moved on by the caller's clock.
//!
//! Only [`Library`] touches the dats, so only it belongs in a background job. Nothing else allocates once it is made.

mod animation;
mod animator;
pub mod command;
mod emitter;
mod library;
mod particle;
mod playback;
mod script;
mod table;

pub use animation::{Animation, turn_by};
pub use animator::{Animator, Command, Motion};
pub use emitter::{Emitter, MOST_PARTICLES};
pub use library::Library;
pub use particle::{Particle, Source};
pub use script::{Script, ScriptQueue, ScriptTable};
pub use table::MotionTable;

/// The original client's shortest step, in seconds. Some rates in the dats count in these.
pub const TICK: f32 = 1.0 / 30.0;
