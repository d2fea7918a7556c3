//! The command line.

mod usage;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, value_parser};
use storm_config::FileOptions;
use storm_jobs::Pool;
use storm_settings::{FIELDS_OF_VIEW, Graphics, LARGEST_RENDER_SCALE, LARGEST_SIDE, LEAST_RENDER_SCALE, Quality};
use storm_world::LARGEST_RADIUS;
use ultraviolet::Vec3;

pub(crate) use self::usage::Line;
use crate::interrupt::Interrupt;
use crate::places::PlaceOption;

use crate::trace::{Probe, Probes};
use crate::{bench, check, connect, render, replay, walk, window};

/// An Asheron's Call client built for frame rate. With no command, it opens the window.
#[derive(Parser)]
#[command(name = "portalstorm", version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) play: window::Options,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Play on a server. A launcher's line, such as -a ACCOUNT -v PASSWORD -h HOST:PORT, does the same
    Connect(connect::Options),
    /// Play recorded traffic
    Replay(replay::Options),
    /// Draw one fully loaded frame to a file
    Render(render::Options),
    /// Compare random views round a place with the ray reference, pixel by pixel
    Check(check::Options),
    /// Walk a human from a place towards each of some points
    Walk(walk::Options),
    /// Time scripted flights
    Bench(Box<bench::Arguments>),
    /// Report the device, driver, files and settings: what a bug report needs
    Doctor,
    /// Print a shell's completions
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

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
    /// A preset for both distances, multisampling and filtering; other options override its parts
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
    /// Fills in what `--quality` stands for and no other option gives.
    pub(crate) fn expand_quality(&mut self) {
        if let Some(preset) = self.quality.map(|quality| Graphics::default().at(quality)) {
            self.radius.get_or_insert(preset.land_distance);
            self.object_radius.get_or_insert(preset.object_distance);
            self.msaa.get_or_insert(preset.msaa);
            self.anisotropy.get_or_insert(preset.anisotropy);
        }
    }
}

/// A file to write.
pub(crate) fn output() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| storm_config::ensure_replaceable(&path).map(|()| path))
}

/// `N` finite numbers with commas or spaces between them.
pub(crate) fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let words = text.split([',', ' ', '[', ']', '(', ')']).filter(|word| !word.is_empty());
    let number = |word: &str| {
        word.parse().ok().filter(|value: &f32| value.is_finite()).ok_or(format!("{word:?} is not a number"))
    };
    let values: Vec<f32> = words.map(number).collect::<Result<_, _>>()?;
    values
        .try_into()
        .map_err(|values: Vec<f32>| format!("expected {N} numbers with commas between them, found {}", values.len()))
}

pub(crate) fn point(text: &str) -> Result<Vec3, String> {
    numbers::<3>(text).map(Vec3::from)
}

pub(crate) fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LARGEST_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or(format!("expected a size such as 1280x720, with sides from 1 to {LARGEST_SIDE}"))
}

pub(crate) fn degrees<T: FromStr + Copy + Into<f64>>(text: &str, range: RangeInclusive<f64>) -> Result<T, String> {
    let value = text.trim().parse().ok().filter(|&value: &T| range.contains(&value.into()));
    value.ok_or_else(|| format!("expected degrees from {} to {}", range.start(), range.end()))
}

pub(crate) fn field_of_view(text: &str) -> Result<f32, String> {
    degrees(text, FIELDS_OF_VIEW)
}

pub(crate) fn render_scale() -> impl TypedValueParser<Value = u32> {
    value_parser!(u32).range(i64::from(LEAST_RENDER_SCALE)..=i64::from(LARGEST_RENDER_SCALE))
}

fn day_share(text: &str) -> Result<f32, String> {
    let (hours, minutes) = text.trim().split_once(':').unwrap_or((text.trim(), "0"));
    match (hours.parse::<u16>(), minutes.parse::<u16>()) {
        (Ok(hours @ 0..24), Ok(minutes @ 0..60)) => Ok(f32::from(hours * 60 + minutes) / 1440.0),
        (Ok(24), Ok(0)) => Ok(0.0),
        _ => Err("expected a time from 00:00 to 23:59".into()),
    }
}
