//! What every command starts with: workers, files, a place, and an engine for them.

mod build;
mod camera;
mod interrupt;
mod launch;

pub use storm_config::Provenance;

pub use crate::build::Build;
pub use crate::camera::{aim, behind_player};
pub use crate::interrupt::Interrupt;
pub use crate::launch::{Launch, find_weather};
