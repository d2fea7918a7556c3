//! A scene in fixed steps, each of which waits for all that it needs, so that every run is the same.

use anyhow::Result;
use storm_frame::{Animation, Director, Engine, Shot, Viewpoint};
use storm_geometry::Position;
use storm_jobs::Pool;
use storm_world::{Live, World};

use crate::Mirror;

/// The time step of offscreen commands.
pub const FIXED_STEP: f32 = 1.0 / 60.0;
/// Long enough for smoke to rise and townsfolk to set off.
const SETTLING_SECONDS: f32 = 5.0;

impl Mirror {
    /// Waits for all that a viewer needs, and says whether the world was missing any of it.
    pub fn finish_loading(&mut self, viewer: Position, engine: &mut Engine) -> Result<bool> {
        self.surroundings.load_now(viewer.cell);
        let has_streamed = engine.load_around(viewer.cell)?;
        let Engine { world, live, uploads, pool, .. } = engine;
        self.actors.finish_loading(world, live, self.surroundings.space_mut(), viewer, uploads, pool);
        Ok(engine.load_around(viewer.cell)? || has_streamed)
    }

    /// Lets a few seconds pass, for the link too if it `listens`.
    pub fn settle(&mut self, viewer: Position, listens: bool, engine: &mut Engine) -> Result<()> {
        for _ in 0..(SETTLING_SECONDS / FIXED_STEP) as u32 {
            self.finish_loading(viewer, engine)?;
            if listens {
                self.listen(FIXED_STEP, viewer, |_| {});
            }
            Step { mirror: self, seconds: FIXED_STEP, viewer }.animate(&engine.world, &mut engine.live, &engine.pool);
        }
        self.finish_loading(viewer, engine).map(drop)
    }

    /// The scene going on, by `seconds` in each frame, before a camera that something else moves.
    pub fn before<'a>(&'a mut self, camera: &'a mut dyn Viewpoint, seconds: f32) -> impl Director {
        Watched { mirror: self, camera, seconds }
    }
}

struct Watched<'a> {
    mirror: &'a mut Mirror,
    camera: &'a mut dyn Viewpoint,
    seconds: f32,
}

impl Director for Watched<'_> {
    type Animation<'a>
        = Step<'a>
    where
        Self: 'a;
    type State = ();

    fn simulate(&mut self, world: &World, _: &Pool) -> (Shot, Step<'_>, &()) {
        let shot = self.camera.shot(world);
        (shot, Step { mirror: self.mirror, seconds: self.seconds, viewer: shot.camera.eye }, &())
    }
}

/// Nobody hears it.
struct Step<'a> {
    mirror: &'a mut Mirror,
    seconds: f32,
    viewer: Position,
}

impl Animation for Step<'_> {
    fn animate(&mut self, world: &World, live: &mut Live, pool: &Pool) {
        let Mirror { actors, surroundings, .. } = self.mirror;
        if self.seconds > 0.0 {
            actors.advance(self.seconds, world, live, surroundings.space_mut(), self.viewer, pool);
            actors.take_sounds().for_each(drop);
        }
    }

    fn pose(&mut self, live: &mut Live, seen: &[u32], pool: &Pool) {
        self.mirror.actors.pose(live, seen, pool);
    }
}
