//! The options that every command takes, and the launch that they ask for.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::{Args, value_parser};
use storm_config::FileOptions;
use storm_jobs::Pool;
use storm_launch::{Interrupt, Launch};
use storm_settings::{EffectChange, Graphics, Quality};
use storm_world::{LARGEST_RADIUS, Land};

use crate::places::{self, PlaceOption};
use crate::trace::{Probe, Probes};
use crate::values::{day_share, output};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Common options")]
pub(crate) struct Common {
    #[command(flatten)]
    pub(crate) files: FileOptions,
    /// Where to be: a /loc line, map coordinates such as "42.1N, 33.6E", or a name from the demo world
    #[arg(long, global = true, value_name = "PLACE", allow_hyphen_values = true)]
    pub(crate) at: Option<PlaceOption>,
    /// How many landblocks are loaded on each side of the viewer's [default: 8]
    #[arg(long, global = true, value_name = "LANDBLOCKS", value_parser = value_parser!(u32).range(..=i64::from(LARGEST_RADIUS)))]
    pub(crate) radius: Option<u32>,
    /// How many landblocks away outdoor objects are drawn [default: as far as the land]
    #[arg(long, global = true, value_name = "LANDBLOCKS", value_parser = value_parser!(u32).range(..=i64::from(LARGEST_RADIUS)))]
    pub(crate) object_radius: Option<u32>,
    /// A preset for both distances, multisampling, filtering and effects; other options override its parts
    #[arg(long, global = true, value_name = "PRESET", ignore_case = true)]
    pub(crate) quality: Option<Quality>,
    /// Threads, counting the frame's own, so 1 is serial [default: the cores, up to 8]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u32).range(1..=Pool::MAX_WORKERS as i64))]
    pub(crate) workers: Option<u32>,
    /// Use the graphics device with this in its name [default: a discrete one]
    #[arg(long, global = true, value_name = "NAME")]
    pub(crate) gpu: Option<String>,
    /// Samples for each pixel [default: 1]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u32).range(1..=8))]
    pub(crate) msaa: Option<u32>,
    /// Anisotropic texture filtering [default: 1]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u32).range(1..=16))]
    pub(crate) anisotropy: Option<u32>,
    /// Switch effects on or off, in this order: shadows, no-bloom, all, none... [default: as the preset says]
    #[arg(long, global = true, value_name = "NAMES", value_delimiter = ',')]
    pub(crate) effects: Vec<EffectChange>,
    /// The time of day [default: 12:00]
    #[arg(long, global = true, value_name = "HH:MM", value_parser = day_share)]
    pub(crate) time: Option<f32>,
    /// The weather: a day group's number, or part of its name [default: 0]
    #[arg(long, global = true, value_name = "NAME")]
    pub(crate) weather: Option<String>,
    /// Write a trace for Perfetto
    #[arg(long, global = true, value_name = "FILE", value_parser = output())]
    pub(crate) trace: Option<PathBuf>,
    /// Print what these probes see to standard error, and to the trace
    #[arg(long, global = true, value_name = "NAMES", value_delimiter = ',', ignore_case = true)]
    pub(crate) probe: Vec<Probe>,
    #[arg(skip)]
    pub(crate) probes: Probes,
    #[arg(skip)]
    pub(crate) interrupt: Interrupt,
    /// Run under the Vulkan validation layer
    #[arg(long, global = true)]
    pub(crate) validate: bool,
    /// Print one JSON object and nothing else
    #[arg(long, global = true)]
    pub(crate) json: bool,
}

impl Common {
    /// Fills in what `--quality` stands for and no other option gives, but for anisotropy, which a preset only suggests.
    pub(crate) fn expand_quality(&mut self) {
        if let Some(preset) = self.quality.map(|quality| Graphics::default().at(quality)) {
            self.radius.get_or_insert(preset.land_distance);
            self.object_radius.get_or_insert(preset.object_distance);
            self.msaa.get_or_insert(preset.msaa);
        }
    }

    /// For the device.
    pub(crate) fn rendering(&self) -> storm_render::Options {
        let mut options = storm_render::Options::default();
        let preset = self.quality.into_iter().fold(Graphics::default(), Graphics::at);
        (options.device, options.validate) = (self.gpu.clone(), self.validate);
        (options.samples, options.anisotropy) = (self.msaa.unwrap_or(1), self.anisotropy.unwrap_or(preset.anisotropy));
        options.effects = preset.effects.changed(&self.effects);
        options.insists_on_anisotropy = self.anisotropy.is_some();
        options.cache = Some(storm_config::cache_folder());
        options
    }

    /// Starts the workers and opens the files.
    pub(crate) fn launch(&self) -> Result<Launch> {
        let workers = self.workers.map_or_else(storm_config::default_workers, |workers| workers as usize);
        let pool = Arc::new(Pool::new(workers));
        self.files.warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
        let files = self.files.open(&pool)?;
        Ok(Launch {
            pool,
            start: places::start(self.at, files.provenance.is_demo)?,
            land: Arc::new(Land::open(files.dats)?),
            provenance: files.provenance,
            radius: self.radius,
            object_radius: self.object_radius,
            day_share: self.time,
            weather: self.weather.clone(),
            rendering: self.rendering(),
            interrupt: self.interrupt.clone(),
        })
    }
}
