//! Live entities from events.
//!
//! Each frame: [`Life::apply`] what has happened, [`Life::drive`] the player, [`Life::advance`], list the live
//! entities and flood, then [`Life::pose`] those that can be seen. In a steady frame none of them allocates.

mod actor;
mod cast;
mod course;
mod crowd;
mod cues;
mod effects;
mod errand;
mod event;
mod life;
mod loading;
mod moves;

mod player;
mod presence;
mod sounds;
mod stage;
mod statics;
mod tints;

pub use crowd::crowd;
pub use event::{Creation, Event, Figure, Holder, Journey, Sound, SoundRequest};
pub use life::Life;

pub use storm_animation::{Command, Motion, command};

/// The guids that [`Life`] gives to emitters and to statics. No server uses them, and events for them are ignored.
pub const OWN_GUIDS: std::ops::Range<u32> = 0x1000_0000..0x2000_0000;
