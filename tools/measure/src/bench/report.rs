//! A bench's results, as JSON that later releases keep reading the same way.

use serde::Serialize;
use storm_launch::{Build, Launch, Provenance};

use super::Bench;
use super::figures::{Rig, SceneReport};

/// Raised when a key changes its meaning. Keys may be added without that.
pub(crate) const FORMAT_VERSION: u32 = 1;

/// What the results say of a bench that only its caller knows.
#[derive(Default)]
pub struct Conditions {
    /// What the program was built from.
    pub commit: &'static str,
    /// Whether the launch's start was asked for.
    pub has_place: bool,
    /// The recording or flight that was played.
    pub file: Option<String>,
    /// The preset's name.
    pub quality: Option<String>,
    /// Whether a trace was written meanwhile.
    pub is_traced: bool,
}

#[derive(Serialize)]
pub(super) struct Settings {
    #[serde(flatten)]
    pub(super) provenance: Provenance,
    pub(super) at: Option<String>,
    pub(super) file: Option<String>,
    quality: Option<String>,
    render_scale: u32,
    #[serde(flatten)]
    pub(super) rig: Rig,
    pub(super) validate: bool,
    pub(super) trace: bool,
}

/// The results, as JSON or as tables.
#[derive(Serialize)]
pub struct Report<'a> {
    format_version: u32,
    #[serde(flatten)]
    pub(super) build: Build,
    pub(super) is_debug_build: bool,
    pub(super) device: &'a str,
    pub(super) driver: &'a str,
    pub(super) is_software: bool,
    /// In a sweep, the most.
    workers: usize,
    size: [u32; 2],
    submits: bool,
    pub(super) settings: Settings,
    pub(super) scenes: Vec<&'a SceneReport>,
    pub(super) warnings: &'a [String],
}

impl Bench<'_> {
    /// Of all the scenes so far.
    pub fn report(&self, launch: &Launch, conditions: Conditions) -> Report<'_> {
        let (Conditions { commit, has_place, file, quality, is_traced }, rig) = (conditions, &self.outcomes[0].rig);
        Report {
            format_version: FORMAT_VERSION,
            build: Build::new(commit),
            is_debug_build: cfg!(debug_assertions),
            device: &rig.device.name,
            driver: &rig.device.driver,
            is_software: rig.device.is_software,
            workers: self.outcomes.iter().map(|outcome| outcome.scene.workers).fold(0, usize::max),
            size: self.options.size,
            submits: self.options.submits,
            settings: Settings {
                provenance: launch.provenance.clone(),
                at: has_place.then(|| launch.start.to_string()),
                file,
                quality,
                render_scale: self.options.graphics.render_scale,
                rig: rig.clone(),
                validate: launch.rendering.validate,
                trace: is_traced,
            },
            scenes: self.outcomes.iter().map(|outcome| &outcome.scene).collect(),
            warnings: &self.warnings,
        }
    }
}
