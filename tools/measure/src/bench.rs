//! Scripted frames, timed.
//!
//! A [`Bench`] measures one of its own [`Scene`]s, or any [`Script`] that its caller has, and then reports on them all.

mod battle;
mod figures;
mod flyby;
mod hash;
mod laden;
mod limit;
mod played;
mod report;
mod run;
mod samples;
mod scenes;
mod script;
mod table;
#[cfg(test)]
mod tests;

use anyhow::Result;
use storm_frame::{Engine, Shot};
use storm_launch::Launch;
use storm_render::{Delivery, PresentMode, Renderer};
use storm_settings::Graphics;

use self::figures::{Outcome, Streaming};
pub use self::played::{Fit, Fittings};
pub(crate) use self::report::FORMAT_VERSION;
pub use self::report::{Conditions, Report};
use self::run::Run;
pub use self::scenes::Scene;
pub use self::script::{Plan, Script};
pub(crate) use self::table::write_rows;
use crate::allocator::CountingAllocator;

/// More may not be asked for, and a longer recorded flight is spread over so many.
pub const MOST_FRAMES: u32 = 1_000_000;

/// A window that the frames are shown in.
pub trait Screen {
    /// Opens the device for it.
    fn renderer(&self, launch: &Launch) -> Result<Renderer>;
    /// Takes in its events, and gives its size.
    fn poll(&mut self) -> Result<[u32; 2]>;
    /// When frames reach it.
    fn mode(&self) -> PresentMode;
    /// For the next frame.
    fn delivery(&mut self) -> Delivery<'_>;
    /// The monitor's period in milliseconds, if the system says.
    fn refresh_ms(&self) -> Option<f64>;
}

/// What holds for all the scenes of a bench.
pub struct Options {
    /// In place of each scene's own number.
    pub frames: Option<u32>,
    /// In pixels, before the render scale.
    pub size: [u32; 2],
    /// For its render scale.
    pub graphics: Graphics,
    /// Without this, frames are recorded and then discarded.
    pub submits: bool,
    /// The [stages of culling](storm_visibility::Culling::switches) that are off.
    pub without: Vec<String>,
    /// For [`Bench::shots`].
    pub keeps_shots: bool,
}

/// Measures scene after scene. What it says of them needs at least one.
pub struct Bench<'a> {
    /// Why the figures may not be what was asked for.
    pub warnings: Vec<String>,
    options: Options,
    allocator: &'a CountingAllocator,
    screen: Option<Box<dyn Screen>>,
    outcomes: Vec<Outcome>,
}

impl<'a> Bench<'a> {
    /// `allocator` is the program's.
    pub fn new(options: Options, allocator: &'a CountingAllocator, screen: Option<Box<dyn Screen>>) -> Self {
        Self { warnings: Vec::new(), options, allocator, screen, outcomes: Vec::new() }
    }

    /// Measures the script that `open` makes for a new engine. Each frame waits for all that it needs.
    pub fn measure<S: Script>(
        &mut self,
        launch: &Launch,
        plan: Plan,
        open: impl FnOnce(&mut Engine) -> Result<S>,
    ) -> Result<()> {
        let mut run = Run::start(self, launch, plan, open)?;
        run.loaded()?;
        run.finish(Streaming::default())
    }

    /// The number of frames of a scene that has `own`.
    pub fn frames(&self, own: u32) -> u32 {
        self.options.frames.unwrap_or(own)
    }

    /// A row for each frame.
    pub fn csv(&self) -> Result<Vec<u8>> {
        samples::csv(self.outcomes.iter().map(|it| (it.scene.name, it.scene.workers, &it.samples[..])))
    }

    /// Each scene's job graph with its median times, for Graphviz.
    pub fn diagrams(&self) -> String {
        let titled = |it: &Outcome| format!("// {}, workers: {}\n{}", it.scene.name, it.scene.workers, it.diagram);
        self.outcomes.iter().map(titled).collect()
    }

    /// Where each frame was seen from.
    pub fn shots(&self) -> impl Iterator<Item = &Shot> {
        self.outcomes.iter().flat_map(|outcome| &outcome.shots)
    }
}
