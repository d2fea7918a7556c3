//! The world's live entities, with the solid world that they move in.

use std::sync::Arc;

use anyhow::Result;
use storm_geometry::Position;
use storm_jobs::Pool;
use storm_life::{Life, Offline};
use storm_sim::{Scenery, Surroundings};
use storm_world::{Land, Live, World};

use crate::engine::{Director, Engine, Shot};

/// The player's guid when there is no server to give one.
pub(crate) const OFFLINE_PLAYER: u32 = 0x5000_0001;
/// The time step of offscreen commands.
pub(crate) const FIXED_STEP: f32 = 1.0 / 60.0;
/// Long enough for smoke to rise and townsfolk to set off.
const SETTLING_SECONDS: f32 = 5.0;

pub(crate) fn scenery_of(land: &Arc<Land>) -> Scenery {
    let land = land.clone();
    Arc::new(move |landblock| land.scenery(landblock))
}

pub(crate) struct Living {
    pub(crate) surroundings: Surroundings,
    pub(crate) life: Life,
    /// The demo world's stand-in for a server.
    pub(crate) offline: Option<Offline>,
}

impl Living {
    pub(crate) fn new(world: &World, has_townsfolk: bool) -> Result<Self> {
        let surroundings = Surroundings::new(world.land.dats.clone(), scenery_of(&world.land))?;
        let life = Life::new(world, surroundings.shapes().clone());
        Ok(Self {
            surroundings,
            life,
            offline: has_townsfolk.then(|| Offline::new(storm_demo::population(), OFFLINE_PLAYER)),
        })
    }

    /// Removes everything that events have made, and the demo's stand-in for a server.
    pub(crate) fn restart(&mut self, world: &World) {
        let shown = world.live.entities().iter().map(|entity| entity.guid());
        let guids: Vec<u32> = shown.chain(self.life.labels().map(|label| label.guid)).chain([OFFLINE_PLAYER]).collect();
        guids.into_iter().for_each(|guid| self.life.apply(guid, storm_life::Event::Remove));
        self.offline = None;
    }

    /// `viewer` is the player's feet, or the eye where there is no player.
    pub(crate) fn advance(&mut self, seconds: f32, viewer: Position, world: &mut World, pool: &Pool) {
        self.offline.iter_mut().for_each(|offline| offline.update(seconds, viewer, &mut self.life));
        self.life.advance(seconds, world, self.surroundings.space_mut(), viewer, pool);
    }

    /// Waits for all that a viewer needs, so that what follows is the same on every run.
    pub(crate) fn finish_loading(&mut self, viewer: Position, engine: &mut Engine) -> Result<bool> {
        self.surroundings.load_now(viewer.cell);
        let has_streamed = engine.load_around(viewer.cell)?;
        self.life.finish_loading(
            &mut engine.world,
            self.surroundings.space_mut(),
            viewer,
            &mut engine.uploads,
            &engine.pool,
        );
        Ok(engine.load_around(viewer.cell)? || has_streamed)
    }

    /// Lets a few seconds pass in fixed steps.
    pub(crate) fn settle(&mut self, viewer: Position, engine: &mut Engine) -> Result<()> {
        for _ in 0..(SETTLING_SECONDS / FIXED_STEP) as u32 {
            self.finish_loading(viewer, engine)?;
            self.advance(FIXED_STEP, viewer, &mut engine.world, &engine.pool);
            self.life.take_sounds().for_each(drop);
        }
        self.finish_loading(viewer, engine).map(drop)
    }

    /// Life going on, by `seconds` in each frame, before a camera that something else moves.
    pub(crate) fn before<'a>(&'a mut self, camera: &'a mut dyn Director, seconds: f32) -> impl Director {
        Watched { living: self, camera, seconds }
    }
}

struct Watched<'a> {
    living: &'a mut Living,
    camera: &'a mut dyn Director,
    seconds: f32,
}

impl Director for Watched<'_> {
    fn advance(&mut self, world: &mut World, pool: &Pool) -> Shot {
        let shot = self.camera.advance(world, pool);
        if self.seconds > 0.0 {
            self.living.advance(self.seconds, shot.camera.eye, world, pool);
            self.living.life.take_sounds().for_each(drop);
        }
        shot
    }

    fn pose(&mut self, live: &mut Live, seen: &[bool], pool: &Pool) {
        self.living.life.pose(live, seen, pool);
    }
}
