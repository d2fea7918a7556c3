//! What an actor publishes to.

use storm_geometry::Pose;
use storm_physics::{Body, Space};
use storm_world::Live;

use crate::effects::Effects;
use crate::loading::Loader;
use crate::sounds::Sounds;

/// All that actors share, lent to one at a time.
pub(crate) struct Shared<'a> {
    pub(crate) now: f64,
    pub(crate) live: &'a mut Live,
    pub(crate) space: &'a mut Space,
    pub(crate) loader: &'a mut Loader,
    pub(crate) effects: &'a mut Effects,
    pub(crate) sounds: &'a mut Sounds,
    /// A holder and a part of it: whatever that part holds is to play its default script.
    pub(crate) prompts: &'a mut Vec<(u32, u32)>,
    /// Scratch.
    pub(crate) poses: &'a mut Vec<Pose>,
    pub(crate) player: Option<Body>,
}
