//! What a bench needs of a scene.

use anyhow::Result;
use storm_frame::Engine;
use storm_render::Delivery;

/// How long a script is, and what it is called.
pub struct Plan {
    /// In the results.
    pub name: &'static str,
    /// How many are timed.
    pub frames: u32,
    /// How many of those are first gone through untimed. That gives the state's hash, and lets lists reach their size.
    pub rehearsed: u32,
    /// Unless the launch has one.
    pub radius: u32,
}

/// Directs a scene's frames. In each, `progress` says how far through the scene it is, from 0 to 1.
pub trait Script {
    /// Whether [`Self::deliver`] counts towards the CPU time, less the wait to present.
    const TIMES_DELIVERY: bool = false;

    /// Before each pass through the scene.
    fn rewind(&mut self);

    /// Untimed: waits for all that the frame needs, and says whether any of it was missing.
    fn load(&mut self, engine: &mut Engine, progress: f32) -> Result<bool>;

    /// The frame's CPU time: calls [`Engine::record`] for a picture of `size`, and gives what that does.
    fn record(&mut self, engine: &mut Engine, progress: f32, size: [u32; 2]) -> Result<u32>;

    /// Whether that frame had nothing new to deal with, and so should have allocated nothing.
    fn was_steady(&self) -> bool {
        true
    }

    /// The rest of the frame. Its allocations are counted, and in a window so is its time.
    fn deliver(&mut self, engine: &mut Engine, delivery: Delivery<'_>) -> Result<()> {
        Ok(engine.renderer.deliver(delivery)?)
    }
}
