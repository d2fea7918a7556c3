//! The part of a [`Play`] that goes on changing after the player and the camera have moved.

use storm_actors::Actors;
use storm_frame::Animation;
use storm_geometry::Position;
use storm_jobs::Pool;
use storm_physics::Space;
use storm_state::State;
use storm_world::{Live, World};

use crate::survey::Lookout;
use crate::{Mirror, Play};

/// All that is shown and solid, lent to a frame's later jobs.
pub struct Scene<'a> {
    pub(crate) actors: &'a mut Actors,
    pub(crate) space: &'a mut Space,
    pub(crate) seconds: f32,
    /// `None` while there is nothing to see yet. The scene then stands still.
    pub(crate) viewer: Option<Position>,
    pub(crate) lookout: Lookout<'a>,
}

impl Play {
    /// Its scene and its state, to be used at the same time.
    pub fn split(&mut self) -> (Scene<'_>, &State) {
        let lookout = Lookout {
            place: self.place(),
            is_flying: self.is_flying(),
            jump_power: self.player.jump_power(),
            camera: self.camera(),
            refusal: &self.refusal,
            sightlines: &mut self.sightlines,
        };
        let Mirror { actors, surroundings, state, .. } = &mut self.mirror;
        (Scene { actors, space: surroundings.space_mut(), seconds: self.seconds, viewer: None, lookout }, state)
    }
}

impl Animation for Scene<'_> {
    fn animate(&mut self, world: &World, live: &mut Live, pool: &Pool) {
        if let Some(viewer) = self.viewer {
            self.actors.advance(self.seconds, world, live, self.space, viewer, pool);
        }
    }

    fn pose(&mut self, live: &mut Live, seen: &[bool], pool: &Pool) {
        self.actors.pose(live, seen, pool);
    }
}
