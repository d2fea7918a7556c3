//! Standard output and standard error, either of which may be closed.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

/// Prints a command's result: as one JSON object, or else for people.
pub(crate) fn report(as_json: bool, result: &(impl Serialize + Display)) -> Result<()> {
    let text = if as_json { serde_json::to_string(result)? } else { result.to_string() };
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// The context for an error in writing a file.
pub(crate) fn cannot_write(path: &Path) -> String {
    format!("could not write {}", path.display())
}

/// Says something on standard error.
pub(crate) fn note(message: impl Display) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "{message}");
}

/// A bar on standard error, if that is a terminal.
pub(crate) fn progress(what: &str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:40} {pos}/{len}").expect("the template is sound");
    ProgressBar::new(steps)
        .with_style(style)
        .with_prefix(what.to_owned())
        .with_finish(indicatif::ProgressFinish::AndClear)
}
