//! Standard output, as text or as one JSON object; warnings; and files.

use anyhow::Context;
use serde::Serialize;
use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::Path;

pub(crate) struct Output {
    json: bool,
    stdout: BufWriter<Stdout>,
}

impl Output {
    pub(crate) fn new(json: bool) -> Self {
        Self { json, stdout: BufWriter::new(io::stdout()) }
    }

    /// Prints `report` as JSON if that was asked for, and otherwise lets `plain` print it.
    pub(crate) fn print(
        &mut self,
        report: &impl Serialize,
        plain: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.json {
            serde_json::to_writer(&mut self.stdout, report)?;
            writeln!(self.stdout)?;
        } else {
            plain(&mut self.stdout)?;
        }
        self.stdout.flush()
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

/// Creates or replaces a file, unless that is a dat file under any name.
pub(crate) fn save(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    storm_setup::ensure_not_dat(path)?;
    std::fs::write(path, bytes).with_context(|| format!("could not write {}", path.display()))
}
