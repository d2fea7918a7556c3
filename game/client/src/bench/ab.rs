//! `portalstorm bench ab`: two builds, interleaved, and how each stage has changed.

mod interval;
mod round;

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::CommandFactory;
use clap::parser::ValueSource;
use serde::Serialize;

use self::interval::{CONFIDENCE, Change, MARGIN_PERCENT, USUAL_ROUNDS, Verdict, fewest_rounds, median};
use self::round::Results;
use super::report::FORMAT_VERSION;
use super::{Options, table};
use crate::cli::{Cli, Common};
use crate::output;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// The portalstorm program to compare against
    old: PathBuf,
    /// The one to judge
    new: PathBuf,
    /// How many times each is run; more give narrower intervals
    #[arg(long, value_name = "N", default_value_t = USUAL_ROUNDS, value_parser = clap::value_parser!(u16).range(6..=500))]
    rounds: u16,
    #[command(flatten)]
    options: Options,
}

#[derive(Serialize)]
struct Build {
    program: String,
    commit: Option<String>,
    device: String,
}

#[derive(Serialize)]
struct Stage {
    name: String,
    old_ms: f64,
    new_ms: f64,
    #[serde(flatten)]
    change: Change,
}

#[derive(Serialize)]
struct Scene {
    name: String,
    workers: Option<u32>,
    /// Whether both builds had the same poses and draw lists.
    same_state: bool,
    stages: Vec<Stage>,
}

#[derive(Serialize)]
struct Report {
    format_version: u32,
    old: Build,
    new: Build,
    rounds: usize,
    confidence: f64,
    margin_percent: f64,
    scenes: Vec<Scene>,
}

/// The options of this command line that are for the builds. Asking clap means that none can be forgotten here.
fn handed_on() -> Result<Vec<OsString>> {
    let mut cli = Cli::command();
    let matches = cli.try_get_matches_from_mut(std::env::args_os())?;
    let known = cli.find_subcommand("bench").and_then(|bench| bench.find_subcommand("ab"));
    let given = matches.subcommand_matches("bench").and_then(|bench| bench.subcommand_matches("ab"));
    let (known, given) = known.zip(given).context("this is no comparison")?;
    let mut words = Vec::new();
    for argument in known.get_arguments() {
        let (id, Some(name)) = (argument.get_id().as_str(), argument.get_long()) else { continue };
        if ["help", "rounds", "json"].contains(&name) || given.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        let values: Vec<_> = given.get_raw(id).into_iter().flatten().collect();
        if values.is_empty() || !argument.get_action().takes_values() {
            words.push(format!("--{name}").into());
        } else {
            words.extend(values.into_iter().map(|value| [format!("--{name}=").as_ref(), value].into_iter().collect()));
        }
    }
    Ok(words)
}

/// The stages of one scene that both builds timed in every round, with those times.
fn timed_stages(rounds: &[[Results; 2]], scene: usize) -> Vec<(String, Vec<[f64; 2]>)> {
    let time = |results: &Results, name: &str| {
        results.scenes.get(scene)?.stages().into_iter().find(|stage| stage.0 == name).map(|stage| stage.1)
    };
    let in_every_round = |(name, _): (String, f64)| {
        let times = rounds.iter().map(|[old, new]| Some([time(old, &name)?, time(new, &name)?]));
        times.collect::<Option<_>>().map(|times| (name, times))
    };
    rounds[0][0].scenes[scene].stages().into_iter().filter_map(in_every_round).collect()
}

fn count_stages(rounds: &[[Results; 2]]) -> usize {
    (0..rounds[0][0].scenes.len()).map(|scene| timed_stages(rounds, scene).len()).sum()
}

/// Fails if, going by the first round, `wanted` rounds could not show anything.
fn ensure_comparable(first: &[[Results; 2]], wanted: u16) -> Result<()> {
    let [old, new] = first[0].each_ref().map(|results| results.scenes.iter().map(|it| &it.name).collect::<Vec<_>>());
    ensure!(old == new, "the builds ran different scenes, {old:?} and {new:?}; choose them with --scene");
    let stages = count_stages(first);
    ensure!(stages > 0, "the builds timed nothing in common");
    let fewest = fewest_rounds(stages);
    ensure!(usize::from(wanted) >= fewest, "comparing {stages} stages takes at least --rounds {fewest}");
    Ok(())
}

impl Report {
    fn new(programs: [&Path; 2], rounds: &[[Results; 2]]) -> Self {
        let intervals = count_stages(rounds);
        let stage = |(name, times): (String, Vec<[f64; 2]>)| {
            let [old_ms, new_ms] = [0, 1].map(|side| median(times.iter().map(|pair| pair[side]).collect()));
            Stage { name, old_ms, new_ms, change: Change::of(&times, intervals) }
        };
        let [old, new] = &rounds[0];
        let scenes = old.scenes.iter().zip(&new.scenes).enumerate().map(|(index, (old, new))| Scene {
            name: new.name.clone(),
            workers: new.workers,
            same_state: old.state_hash == new.state_hash,
            stages: timed_stages(rounds, index).into_iter().map(stage).collect(),
        });
        let build = |program: &Path, results: &Results| Build {
            program: program.display().to_string(),
            commit: results.commit.clone(),
            device: results.device.clone(),
        };
        Self {
            format_version: FORMAT_VERSION,
            old: build(programs[0], old),
            new: build(programs[1], new),
            rounds: rounds.len(),
            confidence: CONFIDENCE,
            margin_percent: MARGIN_PERCENT,
            scenes: scenes.collect(),
        }
    }
}

impl Scene {
    fn rows(&self) -> Vec<Vec<String>> {
        let title = self.workers.map_or(self.name.clone(), |workers| format!("{}, workers: {workers}", self.name));
        let row = |Stage { name, old_ms, new_ms, change }: &Stage| {
            let Change { change_percent, interval_percent: [low, high], verdict } = change;
            let verdict = match verdict {
                Verdict::Faster => "FASTER",
                Verdict::Equal => "equal",
                Verdict::Slower => "SLOWER",
            };
            let [old, new] = [old_ms, new_ms].map(|time| format!("{:.2}", time * 1e3));
            vec![
                name.clone(),
                old,
                new,
                format!("{change_percent:+.1}%"),
                format!("{low:+.1}% to {high:+.1}%"),
                verdict.into(),
            ]
        };
        let names = [&title, "old µs", "new µs", "change", "interval", "verdict"].map(String::from).into();
        [names].into_iter().chain(self.stages.iter().map(row)).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (side, Build { program, commit, device }) in [("old", &self.old), ("new", &self.new)] {
            writeln!(out, "{side}: {program} ({}) on {device}", commit.as_deref().unwrap_or("unknown"))?;
        }
        for scene in &self.scenes {
            table::write_rows(out, &scene.rows())?;
            writeln!(
                out,
                "{}",
                if scene.same_state { "" } else { "\nThe builds differ in their poses or draw lists." }
            )?;
        }
        write!(
            out,
            "\n{} rounds. The intervals hold together with {:.0}% confidence. ",
            self.rounds,
            self.confidence * 100.0
        )?;
        write!(out, "A stage is equal if its interval comes within {}% of zero.", self.margin_percent)
    }
}

pub(super) fn run(common: &Common, arguments: &Arguments) -> Result<()> {
    ensure!(common.trace.is_none(), "each run would overwrite the last one's --trace; trace one build by itself");
    arguments.options.scenes(common)?;
    let (programs, words) = ([arguments.old.as_path(), &arguments.new], handed_on()?);
    let (mut rounds, bar) = (Vec::new(), output::progress("rounds", arguments.rounds.into()));
    for round in 0..usize::from(arguments.rounds) {
        rounds.push(round::run(programs, &words, round % 2)?);
        if round == 0 {
            ensure_comparable(&rounds, arguments.rounds)?;
        }
        bar.inc(1);
    }
    drop(bar);
    output::report(common.json, &Report::new(programs, &rounds))
}
