//! `portalstorm bench`: scripted flights, timed.

mod cast;
mod hash;
mod measure;
mod report;
pub(crate) mod scenes;

use anyhow::{Result, ensure};

pub(crate) use self::report::Spread;
use self::report::{FORMAT_VERSION, Report};
use self::scenes::Scene;
use crate::cli::{self, Common};
use crate::session::Session;
use crate::{CountingAllocator, output};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A scene to run; may be repeated [default: town, inn and dungeon, or `place` with --at or --dat-dir]
    #[arg(long = "scene", value_name = "NAME", value_delimiter = ',', ignore_case = true)]
    scenes: Vec<Scene>,
    /// Frames to measure in each scene [default: the scene's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: Option<u32>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = cli::size)]
    size: [u32; 2],
    /// Record every frame and submit none, to measure the CPU alone; uploads still happen
    #[arg(long)]
    no_submit: bool,
    /// Measure a recording from its busiest moment on, turning on the spot where its player is
    #[arg(long, value_name = "F.pcap", conflicts_with = "scenes")]
    replay: Option<std::path::PathBuf>,
}

pub(crate) fn run(common: &Common, options: &Options, allocator: &CountingAllocator) -> Result<()> {
    let own_place = common.at.is_some() || common.files.names_a_folder();
    let scenes = match &options.scenes[..] {
        [] if options.replay.is_some() => &[Scene::Replay],
        [] if own_place => &[Scene::Place],
        [] => &[Scene::Town, Scene::Inn, Scene::Dungeon][..],
        asked => asked,
    };
    let suits_any_files = matches!(scenes, [Scene::Place | Scene::Replay]);
    let files = if suits_any_files { common.files.clone() } else { common.files.or_demo() };
    let session = Session::open(&Common { files, ..common.clone() })?;
    ensure!(session.is_demo || suits_any_files, "that scene is in the demo world; with --dat-dir, use --at PLACE");

    let mut report = Report {
        format_version: FORMAT_VERSION,
        version: env!("CARGO_PKG_VERSION"),
        device: String::new(),
        driver: String::new(),
        is_software: false,
        workers: session.pool.workers(),
        size: options.size,
        submits: !options.no_submit,
        scenes: Vec::new(),
    };
    for &scene in scenes {
        // An engine for each, so that one scene's caches and buffers flatter no other.
        let mut engine = session.offscreen(&session.render_options())?;
        report.scenes.push(measure::scene(&session, &mut engine, scene, options, allocator)?);
        let device = engine.renderer.device().clone();
        (report.device, report.driver, report.is_software) = (device.name, device.driver, device.is_software);
        engine.ensure_valid()?;
    }
    output::report(common.json, &report)
}
