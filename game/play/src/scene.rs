//! The part of a [`Play`](crate::Play) that goes on changing after the player and the camera have moved.

use storm_actors::Actors;
use storm_frame::Animation;
use storm_geometry::{Place, Position};
use storm_jobs::Pool;
use storm_physics::Space;
use storm_visibility::Camera;
use storm_world::{Live, World};

use crate::sightlines::Sightlines;

/// What is farther is neither pointed at nor selected by a click.
pub(crate) const PICKING_METRES: f32 = 300.0;

/// All that is shown and solid, lent to a frame's later jobs.
pub struct Scene<'a> {
    pub(crate) actors: &'a mut Actors,
    pub(crate) space: &'a mut Space,
    pub(crate) seconds: f32,
    /// `None` while there is nothing to see yet. The scene then stands still.
    pub(crate) viewer: Option<Position>,
    pub(crate) lookout: Lookout<'a>,
}

/// What a survey needs of the player.
pub(crate) struct Lookout<'a> {
    pub(crate) place: Option<Place>,
    pub(crate) is_flying: bool,
    pub(crate) jump_power: Option<f32>,
    pub(crate) camera: Option<Camera>,
    pub(crate) refusal: &'a Option<String>,
    pub(crate) sightlines: &'a mut Sightlines,
}

impl Animation for Scene<'_> {
    fn animate(&mut self, world: &World, live: &mut Live, pool: &Pool) {
        if let Some(viewer) = self.viewer {
            self.actors.advance(self.seconds, world, live, self.space, viewer, pool);
        }
    }

    fn pose(&mut self, live: &mut Live, seen: &[u32], pool: &Pool) {
        self.actors.pose(live, seen, pool);
    }
}
