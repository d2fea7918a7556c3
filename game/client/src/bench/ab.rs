//! `portalstorm bench ab`: two builds, interleaved, and how each stage has changed.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::parser::ValueSource;
use storm_measure::ab::{USUAL_ROUNDS, compare};

use super::options::Options;
use crate::common::Common;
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
    /// Exit with status 1 if any scene's frame, CPU or GPU time is slower
    #[arg(long)]
    fail_if_slower: bool,
    #[command(flatten)]
    options: Options,
}

/// The options of this command line that are for the builds. Asking clap means that none can be forgotten here.
fn handed_on(mut cli: clap::Command) -> Result<Vec<OsString>> {
    let matches = cli.try_get_matches_from_mut(std::env::args_os())?;
    let known = cli.find_subcommand("bench").and_then(|bench| bench.find_subcommand("ab"));
    let given = matches.subcommand_matches("bench").and_then(|bench| bench.subcommand_matches("ab"));
    let (known, given) = known.zip(given).context("this is no comparison")?;
    let mut words = Vec::new();
    for argument in known.get_arguments() {
        let (id, Some(name)) = (argument.get_id().as_str(), argument.get_long()) else { continue };
        if ["help", "rounds", "fail-if-slower", "json"].contains(&name)
            || given.value_source(id) != Some(ValueSource::CommandLine)
        {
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

pub(super) fn run(common: &Common, arguments: &Arguments, cli: clap::Command) -> Result<()> {
    ensure!(common.trace.is_none(), "each run would overwrite the last one's --trace; trace one build by itself");
    arguments.options.scenes(common)?;
    let Arguments { old, new, rounds, .. } = arguments;
    let comparison = compare([old, new], &handed_on(cli)?, *rounds, &common.interrupt)?;
    output::report(common.json, &comparison)?;
    if arguments.fail_if_slower { comparison.ensure_no_slower() } else { Ok(()) }
}
