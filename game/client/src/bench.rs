//! `portalstorm bench`: scripted flights, timed.

mod ab;
mod cast;
mod hash;
mod limit;
mod measure;
mod options;
mod report;
mod samples;
mod scenes;
mod screen;
mod table;
mod turns;

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use storm_jobs::Pool;

use self::measure::{Bench, Outcome};
use self::options::Options;
use self::report::Report;
use self::scenes::Scene;
use self::screen::Screen;
use self::turns::Turns;
use crate::cli::Common;
use crate::flight::{Recorder, Track};
use crate::output::cannot_write;
use crate::session::Session;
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

fn open_session(common: &Common, scenes: &[Scene]) -> Result<Session> {
    let suits_any_files = scenes.iter().all(|scene| matches!(scene, Scene::Place | Scene::Replay | Scene::Recorded));
    let files = if suits_any_files { common.files.clone() } else { common.files.or_demo() };
    let session = Session::open(&Common { files, ..common.clone() })?;
    ensure!(session.is_demo || suits_any_files, "that scene is in the demo world; with --dat-dir, use --at PLACE");
    Ok(session)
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
        File::options().create(true).append(true).open(path).with_context(|| cannot_write(path))?;
    }
    let screen = options.window.then(|| Screen::open(options.size)).transpose()?;
    let session = open_session(common, &scenes)?;
    let mut bench = Bench {
        options,
        graphics: options.graphics(common),
        track: track.map(Arc::new),
        allocator: program.allocator,
        screen,
        turns: Turns::from_environment(),
        keeps_shots: record_flight.is_some(),
    };

    let mut outcomes: Vec<Outcome> = Vec::new();
    for &scene in &scenes {
        for workers in options.worker_counts(session.pool.workers()) {
            outcomes.push(bench.measure(&Session { pool: Arc::new(Pool::new(workers)), ..session.clone() }, scene)?);
        }
    }
    output::report(common.json, &Report::new(program.commit, &session, &bench, &outcomes))?;

    if let Some(path) = csv {
        samples::write_csv(path, &outcomes).with_context(|| cannot_write(path))?;
    }
    if let Some(path) = graph {
        let titled = |Outcome { scene, diagram, .. }: &Outcome| {
            format!("// {}, workers: {}\n{diagram}", scene.name, scene.workers)
        };
        fs::write(path, outcomes.iter().map(titled).collect::<String>()).with_context(|| cannot_write(path))?;
    }
    if let Some(path) = record_flight {
        let mut recorder = Recorder::new(path)?;
        outcomes[0].shots.iter().for_each(|shot| recorder.add(shot, scenes[0].step()));
        recorder.finish()?;
    }
    Ok(())
}
