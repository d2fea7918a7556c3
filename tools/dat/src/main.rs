//! Inspects Asheron's Call dat files.

mod args;
mod inspect;
mod map;
mod output;
mod verify;

use anyhow::{Context, Result};
use args::{Args, Command};
use clap::Parser;
use output::Output;
use std::process::ExitCode;
use std::{io, thread};
use storm_dat::{Dat, DatKind, Dats};
use storm_jobs::Pool;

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
    let opened = args.files.open(&Pool::new(thread::available_parallelism().map_or(1, usize::from)))?;
    let files = files(&opened.dats, args.db)?;
    let mut out = Output::new(args.json);
    match args.command {
        Command::Info => inspect::info(&files, &mut out),
        Command::List { kind } => inspect::list(&files, &kind, &mut out),
        Command::Show { id } => inspect::show(&files, id, &mut out),
        Command::Cat { id } => inspect::cat(&files, id, &mut out),
        Command::Map { output, site, at } => map::map(&opened, site.or(at), &output, &mut out),
        Command::Verify { workers } => verify::verify(&files, workers, &mut out),
    }
}

/// The file that was asked for, or all that there are.
fn files(dats: &Dats, only: Option<DatKind>) -> Result<Vec<&Dat>> {
    let mut all = [dats.portal(), dats.cell()].into_iter().chain(dats.highres()).chain(dats.language());
    let Some(kind) = only else { return Ok(all.collect()) };
    let missing = || format!("there is no {} beside {}", kind.file_name(), dats.portal().path().display());
    Ok(vec![all.find(|dat| dat.kind() == kind).with_context(missing)?])
}
