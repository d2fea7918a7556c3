//! `portalstorm bench`: scripted flights, timed.

mod ab;
mod hash;
mod limit;
mod measure;
mod options;
mod population;
mod report;
mod samples;
mod scenes;
mod screen;
mod table;
mod turns;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use storm_jobs::Pool;

use self::measure::{Bench, Outcome};
use self::options::Options;
use self::report::Report;
use self::scenes::Scene;
use self::screen::Screen;
use self::turns::Turns;
use crate::cli::Common;
use crate::flight::{Recorder, Track};
use crate::launch::Launch;
use crate::replay::Survey;
use crate::{Program, output};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    comparison: Option<Comparison>,
    #[command(flatten)]
    options: Options,
    /// Also write a row for each frame
    #[arg(long, value_name = "F.csv", value_parser = crate::cli::output())]
    csv: Option<PathBuf>,
    /// Also draw the frame's job graph for Graphviz, with median times and the critical path
    #[arg(long, value_name = "F.dot", value_parser = crate::cli::output())]
    graph: Option<PathBuf>,
    /// Also write one scene's flight, for --flight
    #[arg(long, value_name = "FILE", value_parser = crate::cli::output(), conflicts_with_all = ["sweep", "flight"])]
    record_flight: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Comparison {
    /// Interleave two builds, and give each stage's change with a confidence interval
    Ab(ab::Arguments),
}

fn open_launch(common: &Common, scenes: &[Scene]) -> Result<Launch> {
    let suits_any_files = scenes.iter().all(|scene| matches!(scene, Scene::Place | Scene::Replay | Scene::Recorded));
    let files = if suits_any_files { common.files.clone() } else { common.files.or_demo() };
    let launch = Launch::open(&Common { files, ..common.clone() })?;
    ensure!(launch.is_demo || suits_any_files, "that scene is in the demo world; with --dat-dir, use --at PLACE");
    Ok(launch)
}

/// What a recording has lost.
fn survey(path: &Path, common: &Common) -> Result<Vec<String>> {
    ensure!(path.is_file() || !path.exists(), "{} is no ordinary file, and a bench reads it twice", path.display());
    Ok(Survey::before_playing(path, &common.interrupt)?.warnings)
}

pub(crate) fn run(common: &Common, arguments: &Arguments, program: Program<'_>) -> Result<()> {
    let Arguments { comparison, options, csv, graph, record_flight } = arguments;
    if let Some(Comparison::Ab(arguments)) = comparison {
        return ab::run(common, arguments);
    }
    let (scenes, track) = (options.scenes(common)?, options.flight.as_deref().map(Track::read).transpose()?);
    ensure!(record_flight.is_none() || scenes.len() == 1, "--record-flight takes one scene; choose it with --scene");
    // A bad path shows before the run, and a run that fails leaves the last one's files as they were.
    for path in [csv, graph, record_flight].into_iter().flatten() {
        output::ensure_writable(path)?;
    }
    let warnings = options.replay.as_deref().map(|path| survey(path, common)).transpose()?.unwrap_or_default();
    let screen = options.window.then(|| Screen::open(options.size)).transpose()?;
    let launch = open_launch(common, &scenes)?;
    let mut bench = Bench {
        options,
        graphics: options.graphics(common),
        track: track.map(Arc::new),
        allocator: program.allocator,
        screen,
        turns: Turns::from_environment(),
        keeps_shots: record_flight.is_some(),
        warnings,
    };

    let mut outcomes: Vec<Outcome> = Vec::new();
    for &scene in &scenes {
        for workers in options.worker_counts(launch.pool.workers()) {
            let launch = Launch { pool: Arc::new(Pool::new(workers)), ..launch.clone() };
            outcomes.push(launch.undisturbed(|| bench.measure(&launch, scene))?);
        }
    }
    output::report(common.json, &Report::new(program.commit, &launch, &bench, &outcomes))?;

    let titled =
        |Outcome { scene, diagram, .. }: &Outcome| format!("// {}, workers: {}\n{diagram}", scene.name, scene.workers);
    let csv = csv.as_deref().map(|path| samples::csv(&outcomes).map(|rows| (path, rows))).transpose()?;
    let graph = graph.as_deref().map(|path| (path, outcomes.iter().map(titled).collect::<String>().into_bytes()));
    output::save(csv.into_iter().chain(graph))?;
    if let Some(path) = record_flight {
        let mut recorder = Recorder::new(path)?;
        outcomes[0].shots.iter().for_each(|shot| recorder.add(shot, scenes[0].step()));
        recorder.finish()?;
    }
    Ok(())
}
