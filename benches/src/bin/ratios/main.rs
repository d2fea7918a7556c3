//! Portalstorm beside its peers: the same work in the same run, interleaved, with the outputs checked equal.

mod cull;
mod dat;
mod exact_flood;
mod flood;
mod forks;
mod frames;
mod jobs;
mod load;
mod measure;
mod report;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Parser;
use clap::builder::PossibleValuesParser;

use crate::frames::Scene;
use crate::measure::{Bench, Comparison};
use crate::report::{Report, Row};

// The client's allocator, for the peers too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

struct Case {
    name: &'static str,
    /// The least that a peer's time over ours should be.
    target: f64,
    /// Gives a comparison for each peer, or an error if an output differs.
    run: fn(&Bench) -> Result<Vec<Comparison>>,
}

const CASES: &[Case] = &[
    Case { name: "frame-town", target: 9.3, run: |bench| frames::recorded(bench, Scene::Town) },
    Case { name: "frame-forest", target: 66.0, run: |bench| frames::recorded(bench, Scene::Forest) },
    Case { name: "frame-crowd", target: 2.8, run: |bench| frames::recorded(bench, Scene::Crowd) },
    Case { name: "submitted-town", target: 1.0, run: |bench| frames::submitted(bench, Scene::Town) },
    Case { name: "submitted-forest", target: 1.0, run: |bench| frames::submitted(bench, Scene::Forest) },
    Case { name: "submitted-crowd", target: 1.0, run: |bench| frames::submitted(bench, Scene::Crowd) },
    Case { name: "forks-town", target: 1.0, run: |bench| forks::compare(bench, false) },
    Case { name: "forks-crowd", target: 1.0, run: |bench| forks::compare(bench, true) },
    Case { name: "cull", target: 4.0, run: cull::compare },
    Case { name: "graph-empty", target: 2.0, run: jobs::graph_empty },
    Case { name: "spawn", target: 2.0, run: jobs::spawn },
    Case { name: "graph-2us", target: 1.0, run: jobs::graph_2us },
    Case { name: "parallel-for", target: 1.0, run: jobs::parallel_for },
    Case { name: "dat-open", target: 100.0, run: dat::open },
    Case { name: "dat-read", target: 5.0, run: dat::read },
    Case { name: "load-town", target: 1.7, run: load::compare },
    Case { name: "flood", target: 4.0, run: flood::compare },
];

/// Times Portalstorm and its peers on the same work, interleaved. Fails if an output differs, never over a time.
#[derive(Parser)]
#[command(name = "ratios")]
struct Arguments {
    /// The cases to run [default: all]
    #[arg(value_name = "CASE", value_delimiter = ',', value_parser = PossibleValuesParser::new(CASES.iter().map(|case| case.name)))]
    cases: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// About how long to sample each comparison
    #[arg(long, default_value = "2", value_parser = seconds)]
    seconds: Duration,
    /// Take one sample, on small files: checks outputs and counts, but the times mean little
    #[arg(long, conflicts_with = "seconds")]
    quick: bool,
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

fn run(arguments: &Arguments) -> Result<()> {
    let bench = Bench::new(arguments.seconds, arguments.quick);
    let mut report = Report::start(&bench, arguments.json)?;
    let is_wanted = |case: &&Case| arguments.cases.is_empty() || arguments.cases.iter().any(|name| name == case.name);
    for &Case { name, target, run } in CASES.iter().filter(is_wanted) {
        for comparison in run(&bench).context(name)? {
            report.add(Row::new(name, target, comparison))?;
        }
    }
    report.finish()
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
