//! The records that one server has sent, kept apart from the player's own files.

mod journal;
mod patches;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::journal::{Content, FIRST_ITEM, Item};
use self::patches::Layers;
pub use self::patches::Patches;
use super::{DatKind, Entry, inflate};
use crate::limits::{OVERLAY_BYTES, OVERLAY_IDS, RECORD_BYTES};
use crate::{Error, Iteration};

/// What has been read of the file.
#[derive(Default)]
struct Index {
    /// Where the next item goes; 0 while there is no header.
    end: u64,
    /// Each record's offset and size, by dat, id and iteration.
    records: HashMap<(usize, u32, u32), (u32, u32)>,
    /// For each dat, the last iteration that names each id.
    latest: [BTreeMap<u32, u32>; 4],
    iterations: [BTreeSet<u32>; 4],
}

impl Index {
    fn has(&self, Item { dat, iteration, content }: &Item) -> bool {
        match content {
            Content::Record(id, _) => self.records.contains_key(&(*dat, *id, *iteration)),
            Content::Iteration(_) => self.iterations[*dat].contains(iteration),
        }
    }

    fn ids(&self) -> usize {
        (0..4).map(|dat| self.latest[dat].len() + self.iterations[dat].len()).sum::<usize>() + self.records.len()
    }

    fn add(&mut self, Item { dat, iteration, content }: Item, end: u64) {
        let offset = std::mem::replace(&mut self.end, end) as u32;
        match content {
            Content::Record(id, bytes) => _ = self.records.insert((dat, id, iteration), (offset, bytes.len() as u32)),
            Content::Iteration(ids) => {
                self.iterations[dat].insert(iteration);
                for id in ids.into_iter().filter(|&id| id != Iteration::ID) {
                    let latest = self.latest[dat].entry(id).or_default();
                    *latest = iteration.max(*latest);
                }
            }
        }
    }

    /// Takes in what has been added since, by any program.
    fn catch_up(&mut self, file: &File) -> io::Result<()> {
        if self.end == 0 && journal::has_header(file)? {
            self.end = FIRST_ITEM;
        }
        while (FIRST_ITEM..OVERLAY_BYTES).contains(&self.end)
            && let Some((item, end)) = Item::read(file, self.end)?
        {
            self.add(item, end);
        }
        Ok(())
    }
}

/// A file of changes to the dats. Any number of programs may read and add to it at once.
///
/// A record counts once the iteration that names it has been added, so a patch that is cut off leaves whole iterations
/// only. An id that an iteration names is absent until its record comes.
pub struct Overlay {
    path: PathBuf,
    /// `None` until there is one.
    file: Option<Arc<File>>,
    index: Index,
    largest: u64,
}

impl Overlay {
    /// Reads the file at `path`, if there is one. It is made only when something is added.
    ///
    /// # Errors
    /// If it cannot be read, or is of a later release.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let mut overlay = Self { path: path.into(), file: None, index: Index::default(), largest: OVERLAY_BYTES };
        if overlay.path.is_file() {
            let opened = File::options().read(true).write(true).open(&overlay.path);
            let read = opened.and_then(|file| overlay.index.catch_up(&file).map(|()| file));
            overlay.file = Some(Arc::new(read.map_err(|cause| Error::in_file(&overlay.path, cause))?));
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
        let bytes = match if is_compressed { inflate(&bytes) } else { Ok(bytes) } {
            Ok(bytes) if bytes.len() > RECORD_BYTES => Err(format!("it is over the limit of {RECORD_BYTES} bytes")),
            outcome => outcome.map_err(|fault| fault.to_string()),
        };
        let bytes = bytes.map_err(|cause| Error::in_file(&self.path, format_args!("record 0x{id:08X}: {cause}")))?;
        self.add(Item { dat: dat as usize, iteration, content: Content::Record(id, bytes) })
    }

    /// Makes an iteration count, which changes or removes the records `ids`.
    ///
    /// # Errors
    /// As [`add_record`](Self::add_record).
    pub fn add_iteration(&mut self, (dat, iteration): (DatKind, u32), ids: Vec<u32>) -> Result<(), Error> {
        self.add(Item { dat: dat as usize, iteration, content: Content::Iteration(ids) })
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
        let file = match &self.file {
            Some(file) => file,
            None => self.file.insert(Arc::new(open(&self.path)?)),
        };
        self.index.catch_up(file)?;
        if self.index.end == 0 {
            journal::write_header(file)?;
            self.index.end = FIRST_ITEM;
        }
        if self.index.has(&item) {
            return Ok(());
        }
        let (bytes, named) = (item.encode(), if let Content::Iteration(ids) = &item.content { ids.len() } else { 0 });
        let end = self.index.end + bytes.len() as u64;
        if end > self.largest || self.index.ids() + named >= OVERLAY_IDS {
            let limits = format!("it would be over the limit of {} bytes or {OVERLAY_IDS} records", self.largest);
            return Err(io::Error::new(ErrorKind::FileTooLarge, limits));
        }
        journal::write_at(file, self.index.end, &bytes)?;
        self.index.add(item, end);
        Ok(())
    }

    /// Deletes the file. [`Patches`] that were taken from it can still be read.
    pub fn remove(&mut self) {
        // One that stays is met again at the next login, and named then.
        _ = fs::remove_file(&self.path);
        (self.file, self.index) = Default::default();
    }

    /// The iteration that names the record `id`, if that record has not come.
    pub fn awaits(&self, dat: DatKind, id: u32) -> Option<u32> {
        let iteration = *self.index.latest[dat as usize].get(&id)?;
        (!self.index.records.contains_key(&(dat as usize, id, iteration))).then_some(iteration)
    }

    /// All such records among `ids`.
    pub fn awaited(&self, dat: DatKind, ids: std::ops::RangeInclusive<u32>) -> impl Iterator<Item = u32> {
        self.index.latest[dat as usize].range(ids).map(|it| *it.0).filter(move |&id| self.awaits(dat, id).is_some())
    }

    /// What counts now.
    pub fn patches(&self) -> Patches {
        let Index { records, latest, iterations, .. } = &self.index;
        let entries = |dat: usize| {
            Vec::from_iter(latest[dat].iter().map(|(&id, &iteration)| {
                let (offset, size) = records.get(&(dat, id, iteration)).copied().unwrap_or_default();
                Entry { id, offset, size, iteration, ..Entry::default() }
            }))
        };
        let file = self.file.clone().filter(|_| iterations.iter().any(|it| !it.is_empty()));
        Patches(file.map(|file| {
            let iterations = iterations.each_ref().map(|it| it.iter().copied().collect());
            Arc::new(Layers { path: self.path.clone(), file, entries: std::array::from_fn(entries), iterations })
        }))
    }
}
