//! Writes a file so that an old one is replaced only by a whole new one.
//!
//! A link is followed and stays a link, permissions are kept, and a read-only file is refused. A device or a pipe has
//! nothing to lose, and is written to directly.

mod draft;
mod names;

use std::io::{self, Write};
use std::path::Path;

pub use crate::draft::Draft;
pub use crate::names::{is_same_file, resolve};

/// Creates or replaces a file. A crash or a full disk leaves the old one as it was.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = Draft::new(path)?;
    draft.write_all(bytes)?;
    draft.finish()
}

/// The context for an error in writing a file.
pub fn cannot_write(path: &Path) -> String {
    format!("could not write {}", path.display())
}

/// Fails now if a [`Draft`] of `path` would later, and changes nothing.
pub fn ensure_writable(path: &Path) -> io::Result<()> {
    // A pipe's reader would take its closing for the end.
    if names::is_stream(path) { Ok(()) } else { Draft::new(path).map(drop) }
}
