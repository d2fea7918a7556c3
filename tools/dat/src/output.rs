//! Standard output, as text or as one JSON object; warnings; and files.

use anyhow::{Result, anyhow};
use serde::Serialize;
use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::Path;
use storm_config::{Files, Provenance};

/// Gives out no result from files that have changed meanwhile.
pub(crate) struct Output {
    json: bool,
    files: Files,
    stdout: BufWriter<Stdout>,
}

/// A result, and which files it is about.
#[derive(Serialize)]
pub(crate) struct Sourced<'a, T> {
    #[serde(flatten)]
    pub(crate) report: T,
    #[serde(flatten)]
    pub(crate) provenance: &'a Provenance,
}

impl Output {
    pub(crate) fn new(json: bool, files: Files) -> Self {
        Self { json, files, stdout: BufWriter::new(io::stdout()) }
    }

    pub(crate) fn ensure_intact(&self) -> Result<()> {
        Ok(self.files.dats.ensure_intact()?)
    }

    /// Prints `report` as JSON if that was asked for, and otherwise lets `plain` print it.
    pub(crate) fn print(
        &mut self,
        report: &impl Serialize,
        plain: impl FnOnce(&mut dyn Write, &Provenance) -> io::Result<()>,
    ) -> Result<()> {
        self.ensure_intact()?;
        let provenance = &self.files.provenance;
        if self.json {
            serde_json::to_writer(&mut self.stdout, &Sourced { report, provenance }).map_err(io::Error::from)?;
            writeln!(self.stdout)?;
        } else {
            plain(&mut self.stdout, provenance)?;
        }
        Ok(self.stdout.flush()?)
    }

    pub(crate) fn save(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.ensure_intact()?;
        // Unlike standard output, a file whose reader has gone is an error.
        storm_files::write(path, bytes).map_err(|cause| cannot_write(path, &cause))
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when that is a closed pipe.
pub(crate) fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// For a damaged record that is left out while the rest goes on.
pub(crate) fn or_warn<T>(result: Result<T, impl Display>) -> Option<T> {
    result.inspect_err(|error| note(format_args!("warning: {error:#}"))).ok()
}

fn cannot_write(path: &Path, cause: &io::Error) -> anyhow::Error {
    anyhow!("could not write {}: {cause}", path.display())
}

/// Lets a bad path show before the work is done, and changes nothing.
pub(crate) fn ensure_writable(path: &Path) -> Result<()> {
    storm_config::ensure_replaceable(path)?;
    storm_files::ensure_writable(path).map_err(|cause| cannot_write(path, &cause))
}
