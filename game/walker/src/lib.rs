//! The player, the camera and the solid world round them. Nothing here needs a window or a device.
//!
//! Each frame: [`Surroundings::update`] round [`Player::focus`], then [`Player::advance`], then
//! [`ChaseCamera::update`]. In a steady frame none of them allocates.

mod camera;
mod intent;
mod player;
mod skills;
mod surroundings;
mod walk;

pub use camera::{ChaseCamera, View};
pub use intent::Intent;
pub use player::{Jump, Player};
pub use skills::{Gait, Skills};
pub use surroundings::{Scenery, Surroundings};
pub use walk::{WalkError, Walked, walk};
