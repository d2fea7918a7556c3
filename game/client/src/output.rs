//! Files, and standard output and standard error, either of which may be closed.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use storm_files::{Draft, cannot_write};

/// Prints a command's result: as one JSON object, or else for people.
pub(crate) fn report(as_json: bool, result: &(impl Serialize + Display)) -> Result<()> {
    let text = if as_json { serde_json::to_string(result)? } else { result.to_string() };
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Lets a bad path show before the work is done, and changes nothing.
pub(crate) fn ensure_writable(path: &Path) -> Result<()> {
    storm_files::ensure_writable(path).with_context(|| cannot_write(path))
}

/// For a file whose name the command chose, and which the command line's checks have therefore not seen.
pub(crate) fn ensure_free(path: &Path, trace: Option<&Path>) -> Result<()> {
    let is_trace = trace.is_some_and(|trace| storm_files::is_same_file(trace, path));
    ensure!(!is_trace, "--trace names the same file as {}, which this command writes", path.display());
    storm_config::ensure_replaceable(path)
}

/// Replaces no old file until all the new ones are whole.
pub(crate) fn save<'a>(files: impl IntoIterator<Item = (&'a Path, Vec<u8>)>) -> Result<()> {
    let write = |(path, bytes): (&'a Path, Vec<u8>)| {
        let written = Draft::new(path).and_then(|mut it| it.write_all(&bytes).and_then(|()| it.sync()).map(|()| it));
        written.map(|draft| (path, draft)).with_context(|| cannot_write(path))
    };
    let drafts: Vec<_> = files.into_iter().map(write).collect::<Result<_>>()?;
    drafts.into_iter().try_for_each(|(path, draft)| draft.finish().with_context(|| cannot_write(path)))
}

/// Says something on standard error.
pub(crate) fn note(message: impl Display) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "{message}");
}
