//! The crowd of `portalstorm bench`, with no engine round it.

use std::sync::Arc;

use anyhow::Result;
use storm_actors::Actors;
use storm_assets::Upload;
use storm_geometry::Position;
use storm_jobs::Pool;
use storm_walker::Surroundings;
use storm_world::{Live, World};

/// Of each step.
pub const FRAME_SECONDS: f32 = 1.0 / 60.0;

/// 150 figures and 2,000 particles.
pub struct Crowd {
    /// For posing them.
    pub actors: Actors,
    surroundings: Surroundings,
}

impl Crowd {
    /// After so many steps, all the particles are there.
    pub const SETTLING_FRAMES: u32 = 300;

    /// Round `centre`.
    pub fn gather(world: &World, centre: Position) -> Result<Self> {
        let (land, planted) = (&world.land, world.land.clone());
        let mut surroundings =
            Surroundings::new(land.dats.clone(), Arc::new(move |landblock| planted.scenery(landblock)))?;
        surroundings.load_now(centre.cell);
        let mut actors = Actors::new(world, surroundings.shapes().clone());
        let crowd = storm_measure::crowd(150, 2000, centre, storm_measure::ground_of(land));
        crowd.into_iter().for_each(|(guid, event)| actors.apply(guid, event));
        Ok(Self { actors, surroundings })
    }

    /// One step. Gives what the device needs for it.
    pub fn advance(&mut self, world: &World, live: &mut Live, viewer: Position, pool: &Pool) -> Vec<Upload> {
        let (space, mut uploads) = (self.surroundings.space_mut(), Vec::new());
        self.actors.finish_loading(world, live, space, viewer, &mut uploads, pool);
        self.actors.advance(FRAME_SECONDS, world, live, space, viewer, pool);
        self.actors.take_sounds().for_each(drop);
        uploads
    }
}
