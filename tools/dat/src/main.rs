//! Inspects Asheron's Call dat files.

mod args;
mod export;
mod id;
mod inspect;
mod map;
mod output;
mod rooms;
mod site;
mod verify;

use anyhow::{Context, Result};
use args::{Args, Command};
use clap::{CommandFactory, Parser};
use output::Output;
use std::io::{self, Write};
use std::process::ExitCode;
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
    if let Command::Completions { shell } = args.command {
        // The generator panics if it cannot write, as to a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Args::command(), env!("CARGO_BIN_NAME"), &mut script);
        return Ok(io::stdout().write_all(&script)?);
    }
    if let Command::Export { output, .. } | Command::Map { output, .. } = &args.command {
        output::ensure_writable(output)?;
    }
    args.files.warnings().iter().for_each(|warning| output::note(format_args!("warning: {warning}")));
    let opened = args.files.open(&Pool::new(storm_jobs::cores()))?;
    let files = files(&opened.dats, args.db)?;
    if opened.provenance.is_stand_in {
        output::note(format_args!("note: this is {}", opened.provenance));
    }
    let mut out = Output::new(args.json, opened.clone());
    let outcome = match args.command {
        Command::Info => inspect::info(&files, &mut out),
        Command::List { kind } => inspect::list(&files, &kind, &mut out),
        Command::Show { id } => inspect::show(&files, id, &mut out),
        Command::Cat { id } => inspect::cat(&files, id, &mut out),
        Command::Export { subject, output } => export::export(&opened, &files, subject, &output, &mut out),
        Command::Map { output, site, at } => map::map(&opened, site.or(at), &output, &mut out),
        Command::Verify { workers } => verify::verify(&files, workers, &mut out),
        Command::Completions { .. } => unreachable!("it needs no files"),
    };
    // A change under the command is the true cause of any error.
    outcome.map_err(|error| opened.dats.ensure_intact().err().map_or(error, Into::into))
}

/// The file that was asked for, or all that there are.
fn files(dats: &Dats, only: Option<DatKind>) -> Result<Vec<&Dat>> {
    let Some(kind) = only else { return Ok(dats.files().collect()) };
    let missing = || format!("there is no {} beside {}", kind.file_name(), dats.portal().path().display());
    Ok(vec![dats.file(kind).with_context(missing)?])
}
