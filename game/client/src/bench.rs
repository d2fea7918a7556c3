//! `portalstorm bench`: scripted flights, timed.

mod ab;
mod options;
mod screen;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use storm_jobs::Pool;
use storm_launch::Launch;
use storm_measure::FlightRecorder;
use storm_measure::bench::{Bench, Conditions, Scene, Screen};
use storm_settings::name_of;

use self::options::Options;
use self::screen::BenchWindow;
use crate::common::Common;
use crate::program::Program;
use crate::replay::Survey;
use crate::settings::present_mode;
use crate::window::Cabin;
use crate::{output, values};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    comparison: Option<Comparison>,
    #[command(flatten)]
    options: Options,
    /// Also write a row for each frame
    #[arg(long, value_name = "F.csv", value_parser = values::output())]
    csv: Option<PathBuf>,
    /// Also draw the frame's job graph for Graphviz, with median times and the critical path
    #[arg(long, value_name = "F.dot", value_parser = values::output())]
    graph: Option<PathBuf>,
    /// Also write one scene's flight, for --flight
    #[arg(long, value_name = "FILE", value_parser = values::output(), conflicts_with_all = ["sweep", "flight"])]
    record_flight: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Comparison {
    /// Interleave two builds, and give each stage's change with a confidence interval
    Ab(ab::Arguments),
}

fn open_launch(common: &Common, scenes: &[Scene]) -> Result<Launch> {
    let suits_any_files = !scenes.iter().any(Scene::is_in_demo);
    let files = if suits_any_files { common.files.clone() } else { common.files.or_demo() };
    let launch = Common { files, ..common.clone() }.launch()?;
    ensure!(
        launch.provenance.is_demo || suits_any_files,
        "that scene is in the demo world; with --dat-dir, use --at PLACE"
    );
    Ok(launch)
}

fn survey(path: &Path, common: &Common) -> Result<Survey> {
    ensure!(path.is_file() || !path.exists(), "{} is no ordinary file, and a bench reads it twice", path.display());
    Survey::before_playing(path, &common.interrupt)
}

/// `cli` is the whole command line's parser.
pub(crate) fn run(common: &Common, arguments: &Arguments, program: Program<'_>, cli: clap::Command) -> Result<()> {
    let Arguments { comparison, options, csv, graph, record_flight } = arguments;
    if let Some(Comparison::Ab(arguments)) = comparison {
        return ab::run(common, arguments, cli);
    }
    let scenes = options.scenes(common)?;
    ensure!(record_flight.is_none() || scenes.len() == 1, "--record-flight takes one scene; choose it with --scene");
    // A bad path shows before the run, and a run that fails leaves the last one's files as they were.
    for path in [csv, graph, record_flight].into_iter().flatten() {
        output::ensure_writable(path)?;
    }
    let survey = options.replay.as_deref().map(|path| survey(path, common)).transpose()?;
    let common = &survey.as_ref().map_or(common.clone(), |survey| survey.suited(common));
    let shared = options.for_all_scenes(common, record_flight.is_some());
    let window = options.window.then(|| BenchWindow::open(shared.size, present_mode(shared.graphics.present)));
    let screen = window.transpose()?.map(|window| Box::new(window) as Box<dyn Screen>);
    let (launch, mut bench) = (open_launch(common, &scenes)?, Bench::new(shared, program.allocator, screen));
    bench.warnings = survey.map(|survey| survey.warnings).unwrap_or_default();

    for scene in &scenes {
        for workers in options.worker_counts(launch.pool.workers()) {
            let pool =
                if workers == launch.pool.workers() { launch.pool.clone() } else { Arc::new(Pool::new(workers)) };
            let launch = Launch { pool, ..launch.clone() };
            launch.undisturbed(|| scene.measure(&mut bench, &launch, &|engine| Box::new(Cabin::new(engine))))?;
        }
    }
    let conditions = Conditions {
        commit: program.commit,
        has_place: common.at.is_some(),
        file: options.replay.as_ref().or(options.flight.as_ref()).map(|path| path.display().to_string()),
        quality: common.quality.as_ref().map(name_of),
        is_traced: common.trace.is_some(),
    };
    output::report(common.json, &bench.report(&launch, conditions))?;

    let csv = csv.as_deref().map(|path| bench.csv().map(|rows| (path, rows))).transpose()?;
    output::save(csv.into_iter().chain(graph.as_deref().map(|path| (path, bench.diagrams().into_bytes()))))?;
    if let Some(path) = record_flight {
        let mut recorder = FlightRecorder::new(path)?;
        bench.shots().for_each(|shot| recorder.add(shot, scenes[0].step()));
        recorder.finish()?;
    }
    Ok(())
}
