//! How a clip names the patches that it was played with.

use std::path::Path;

use storm_dat::{Overlay, Patches};

/// A checksum of the name of an overlay's file. It finds that file among a player's few, and is too short to give away
/// the address in the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OverlayMark(pub(crate) u16);

impl OverlayMark {
    /// Of the overlay at `path`.
    pub fn of(path: &Path) -> Self {
        Self(crc32fast::hash(path.file_name().unwrap_or_default().as_encoded_bytes()) as u16)
    }

    /// What that overlay holds now, if it is in `folder` and can be read.
    pub fn find(self, folder: &Path) -> Option<Patches> {
        let paths = std::fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        let overlays = paths.filter(|path| Self::of(path) == self).flat_map(Overlay::open);
        overlays.map(|overlay| overlay.patches()).find(|patches| !patches.is_empty())
    }
}
