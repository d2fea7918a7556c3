//! Live entities from events.
//!
//! Each frame: [`Actors::apply`] what has happened, [`Actors::drive`] the player, [`Actors::advance`], list the live
//! entities and flood, then [`Actors::pose`] those that can be seen. In a steady frame none of them allocates.

mod actor;
mod actors;
mod cues;
mod effects;
mod errand;
mod event;
mod loading;
mod moves;
mod player;
mod playing;
mod presence;
mod publish;
mod roster;
mod shared;
mod sounds;
mod statics;
mod stick;
mod tints;
mod trajectory;

pub use actors::Actors;
pub use event::{Creation, Event, Figure, Holder, Journey, Sound, SoundRequest};
pub use player::Lead;
pub use storm_animation::{Command, Motion, command};

/// The guids that [`Actors`] gives to emitters and to statics. No server uses them, and events for them are ignored.
pub const OWN_GUIDS: std::ops::Range<u32> = 0x1000_0000..0x2000_0000;
