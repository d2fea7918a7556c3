//! A file in memory, which another program may change at any time.
//!
//! Windows refuses to shorten a file that is mapped. Unix lets it happen, and then kills whoever reads a page that is
//! gone, unless [`rescue`] steps in.

#[cfg(unix)]
mod rescue;

use super::Header;
use memmap2::Mmap;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;
use std::time::SystemTime;

type HeaderWords = [u64; (Header::END - Header::START) / 8];

/// What tells one state of a file from another. Renaming or deleting it, or changing its permissions, leaves it alone.
#[derive(Debug, PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    #[cfg(unix)]
    inode: u64,
}

impl From<Metadata> for Stamp {
    fn from(about: Metadata) -> Self {
        Self {
            length: about.len(),
            modified: about.modified().ok(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(&about),
        }
    }
}

#[derive(Debug)]
pub(super) struct Mapping {
    /// Before the map, so that it is dropped while the addresses are still ours.
    #[cfg(unix)]
    _watch: rescue::Watch,
    map: Mmap,
    file: File,
    stamp: Stamp,
    header: Option<HeaderWords>,
}

impl Mapping {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        // Asked before opening, because opening a pipe would wait for a writer.
        let about = fs::metadata(path)?;
        if !about.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let file = File::open(path)?;
        // SAFETY: The map is only ever read as plain bytes, every offset taken from them is checked against its length,
        // which is fixed, and nothing that was checked in place is trusted afterwards. A program that changes the file
        // meanwhile can therefore give us wrong records, but no access outside the map.
        let map = unsafe { Mmap::map(&file) }?;
        Ok(Self {
            #[cfg(unix)]
            _watch: rescue::Watch::over(&map),
            header: header_of(&map),
            map,
            file,
            stamp: about.into(),
        })
    }

    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        &self.map
    }

    /// Takes no system call. A header changes whenever blocks are added or freed, and a rescued map has none.
    #[inline]
    pub(super) fn has_other_header(&self) -> bool {
        header_of(&self.map) != self.header
    }

    /// Whether the bytes that we read may no longer be those of the file that was opened.
    pub(super) fn is_altered(&self) -> bool {
        self.file.metadata().is_ok_and(|now| self.stamp != now.into()) || self.has_other_header()
    }

    /// Whether there is a file at `path`, and it is not this one as it was opened.
    pub(super) fn differs_from(&self, path: &Path) -> bool {
        fs::metadata(path).is_ok_and(|now| self.stamp != now.into())
    }
}

#[inline]
fn header_of(map: &Mmap) -> Option<HeaderWords> {
    let bytes = map.get(Header::START..Header::END)?;
    // SAFETY: the words lie within those bytes, at a multiple of 8 from the start of a page.
    Some(unsafe { bytes.as_ptr().cast::<HeaderWords>().read_volatile() })
}
