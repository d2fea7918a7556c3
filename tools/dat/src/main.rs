//! Inspects Asheron's Call dat files.

mod args;
mod inspect;
mod output;
mod verify;

use anyhow::{Context, Result};
use args::{Args, Command};
use clap::Parser;
use output::Output;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, io};
use storm_dat::{Dat, DatKind, Dats};

fn main() -> ExitCode {
    match run(Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has all that they wanted.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn run(args: Args) -> Result<()> {
    let dats = Dats::open(dat_folder(args.dat_dir)?)?;
    let files = files(&dats, args.db)?;
    let mut out = Output::new(args.json);
    match args.command {
        Command::Info => inspect::info(&files, &mut out),
        Command::List { kind } => inspect::list(&files, &kind, &mut out),
        Command::Show { id } => inspect::show(&files, id, &mut out),
        Command::Cat { id } => inspect::cat(&files, id, &mut out),
        Command::Verify { workers } => verify::verify(&files, workers, &mut out),
    }
}

/// The folder that was asked for, else the environment's, else the first usual one.
fn dat_folder(asked: Option<PathBuf>) -> Result<PathBuf> {
    asked
        .or_else(|| env::var_os("PORTALSTORM_DAT_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from))
        .or_else(|| Dats::usual_folders().into_iter().next())
        .context("the game's files are in none of the usual folders; name theirs with --dat-dir")
}

/// The file that was asked for, or all that there are.
fn files(dats: &Dats, only: Option<DatKind>) -> Result<Vec<&Dat>> {
    let mut all = [dats.portal(), dats.cell()].into_iter().chain(dats.highres()).chain(dats.language());
    let Some(kind) = only else { return Ok(all.collect()) };
    let missing = || format!("there is no {} beside {}", kind.file_name(), dats.portal().path().display());
    Ok(vec![all.find(|dat| dat.kind() == kind).with_context(missing)?])
}
