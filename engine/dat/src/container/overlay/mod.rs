//! The records that one server has sent, kept apart from the player's own files.

mod index;
mod journal;
mod patches;

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::index::Index;
use self::journal::{Content, FIRST_ITEM, Item, Journal};
pub use self::patches::Patches;
use self::patches::Snapshot;
use super::{DatKind, inflate};
use crate::limits::{OVERLAY_BYTES, OVERLAY_IDS, RECORD_BYTES};
use crate::{Error, Fault};

/// A file of changes to the dats. Any number of programs may read and add to it at once.
///
/// A record counts once the iteration that names it has been added, so a patch that is cut off leaves whole iterations
/// only. An id that an iteration names is absent until its record comes.
pub struct Overlay {
    path: PathBuf,
    /// `None` until there is a file.
    journal: Option<Arc<Journal>>,
    index: Index,
    largest: u64,
}

impl Overlay {
    /// Reads the file at `path`, if there is one. It is made only when something is added.
    ///
    /// # Errors
    /// If it cannot be read, or is of a later release.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let mut overlay = Self { path: path.into(), journal: None, index: Index::default(), largest: OVERLAY_BYTES };
        if overlay.path.is_file() {
            let opened = File::options().read(true).write(true).open(&overlay.path).map(Journal::new);
            let read = opened.and_then(|journal| overlay.index.catch_up(&journal).map(|()| journal));
            overlay.journal = Some(Arc::new(read.map_err(|cause| Error::in_file(&overlay.path, cause))?));
        }
        Ok(overlay)
    }

    /// Lowers the bytes that the file may have from [`OVERLAY_BYTES`].
    pub fn at_most(self, bytes: u64) -> Self {
        Self { largest: bytes.min(OVERLAY_BYTES), ..self }
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Keeps a record for an iteration. If it `is_compressed`, it is a length and a zlib stream.
    ///
    /// # Errors
    /// If it is damaged or too large, or cannot be written. An overlay that outgrows its limits is removed.
    pub fn add_record(
        &mut self,
        (dat, iteration): (DatKind, u32),
        id: u32,
        bytes: Vec<u8>,
        is_compressed: bool,
    ) -> Result<(), Error> {
        let bytes = match bytes.len() {
            _ if is_compressed => inflate(&bytes),
            ..=RECORD_BYTES => Ok(bytes),
            _ => Err(Fault::new(format_args!("it is over the limit of {RECORD_BYTES} bytes"))),
        };
        let bytes = bytes.map_err(|cause| Error::in_file(&self.path, format_args!("record 0x{id:08X}: {cause}")))?;
        self.add(Item { dat, iteration, content: Content::Record(id, bytes) })
    }

    /// Makes an iteration count, which changes or removes the records `ids`.
    ///
    /// # Errors
    /// As [`add_record`](Self::add_record).
    pub fn add_iteration(&mut self, (dat, iteration): (DatKind, u32), ids: Vec<u32>) -> Result<(), Error> {
        self.add(Item { dat, iteration, content: Content::Iteration(ids) })
    }

    fn add(&mut self, item: Item) -> Result<(), Error> {
        self.append(item).map_err(|cause| {
            if cause.kind() == ErrorKind::FileTooLarge {
                // Much of it may be superseded, and then the next login fits.
                self.remove();
            }
            Error::in_file(&self.path, cause)
        })
    }

    fn append(&mut self, item: Item) -> io::Result<()> {
        let open = |path: &Path| File::options().read(true).write(true).create(true).truncate(false).open(path);
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        // On Windows, a lock on the file itself would keep readers out.
        let turn = open(&self.path.with_added_extension("lock"))?;
        turn.lock()?;
        let journal = match &self.journal {
            Some(journal) => journal,
            None => self.journal.insert(Arc::new(Journal::new(open(&self.path)?))),
        };
        self.index.catch_up(journal)?;
        if self.index.end == 0 {
            journal.write_header()?;
            self.index.end = FIRST_ITEM;
        }
        if self.index.has(&item) {
            return Ok(());
        }
        let bytes = item.encode();
        let end = self.index.end + bytes.len() as u64;
        if end > self.largest || self.index.ids_with(&item) > OVERLAY_IDS {
            let limits = format!("it would be over the limit of {} bytes or {OVERLAY_IDS} records", self.largest);
            return Err(io::Error::new(ErrorKind::FileTooLarge, limits));
        }
        journal.end_with(self.index.end, &bytes)?;
        self.index.add(item, end);
        Ok(())
    }

    /// Deletes the file. [`Patches`] that were taken from it can still be read.
    pub fn remove(&mut self) {
        // One that stays is met again at the next login, and named then.
        _ = fs::remove_file(&self.path);
        (self.journal, self.index) = Default::default();
    }

    /// The iteration that names the record `id`, if that record has not come.
    pub fn awaits(&self, dat: DatKind, id: u32) -> Option<u32> {
        self.index.of(dat).awaited(id..=id).next().map(|(_, iteration)| iteration)
    }

    /// All such records among `ids`.
    pub fn awaited(&self, dat: DatKind, ids: RangeInclusive<u32>) -> impl Iterator<Item = u32> {
        self.index.of(dat).awaited(ids).map(|(id, _)| id)
    }

    /// What counts now.
    pub fn patches(&self) -> Patches {
        let snapshot = |journal| {
            let layers = DatKind::ALL.map(|dat| self.index.of(dat).layer());
            Arc::new(Snapshot { path: self.path.clone(), journal, layers })
        };
        Patches(self.journal.clone().filter(|_| self.index.has_iterations()).map(snapshot))
    }
}
