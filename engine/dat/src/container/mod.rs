//! One dat file: a header, chains of blocks, and a B-tree that finds them.

mod blocks;
mod directory;
mod entries;
mod header;
mod mapping;
mod overlay;
mod writer;

pub use directory::Entry;
pub use entries::Entries;
pub use header::{DatKind, Header};
pub use overlay::{Overlay, Patches};
pub use writer::DatWriter;

use crate::error::bail;
use crate::{AnyRecord, Error, Fault, Iteration, Kind, Record, limits};
use blocks::Blocks;
use flate2::bufread::ZlibDecoder;
use mapping::Mapping;
use std::borrow::Cow;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A dat file, mapped read-only. Any number of threads can read it at once, and only a server's records take a lock.
///
/// Once another program has changed it, a read may fail with an error that says so. See [`Dat::ensure_intact`].
#[derive(Debug)]
pub struct Dat {
    path: PathBuf,
    map: Arc<Mapping>,
    pub(crate) patches: Patches,
    header: Header,
    kind: DatKind,
}

impl Dat {
    /// Maps the file and checks its header, which is all that is read. Other programs may have it open too.
    ///
    /// # Errors
    /// If it cannot be opened, is no dat file, is cut short, or has the format from before June 2005.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let map = Mapping::open(path).map_err(|cause| Error::in_file(path, cause))?;
        let (header, kind) = Header::parse(map.bytes()).map_err(|fault| Error::in_file(path, fault))?;
        Ok(Self { path: path.to_owned(), map: Arc::new(map), patches: Patches::default(), header, kind })
    }

    pub(crate) fn patched(&self, patches: &Patches) -> Self {
        Self {
            path: self.path.clone(),
            map: self.map.clone(),
            patches: patches.clone(),
            header: self.header.clone(),
            kind: self.kind,
        }
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Which of the game's files this is, by its header.
    pub fn kind(&self) -> DatKind {
        self.kind
    }

    /// The file's header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Fails if the file has been written to or shortened since it was opened, so that what was read may be wrong.
    /// One that was deleted, or renamed over, is still read as it was. Takes one system call.
    pub fn ensure_intact(&self) -> Result<(), Error> {
        if self.map.is_altered() { Err(self.changed()) } else { Ok(()) }
    }

    /// Whether it is no longer intact, or its path now leads to another file.
    pub(crate) fn has_changed(&self) -> bool {
        self.map.is_altered() || self.map.differs_from(&self.path)
    }

    /// The patches that the file has had.
    pub fn iteration(&self) -> Result<Iteration, Error> {
        Ok(self.patches.iteration(self.kind, self.get(Iteration::ID)?))
    }

    /// The directory entry of `id`. A record of no bytes counts as absent.
    pub fn entry(&self, id: u32) -> Result<Option<Entry>, Error> {
        if let Some(&changed) = self.patches.entries(self.kind, &(id..=id)).first() {
            return Ok(Some(changed).filter(|entry| entry.size != 0));
        }
        self.unless_stale(directory::find(self.blocks(), self.header.root, id).map_err(|fault| self.failure(fault))?)
    }

    /// The entries whose ids lie in `ids`, in order. Only the directory nodes that hold them are read.
    pub fn entries(&self, ids: RangeInclusive<u32>) -> Entries<'_> {
        Entries::new(self, ids)
    }

    /// The bytes of the record `id`, inflated. They are borrowed from the map if they lie in one block.
    pub fn bytes(&self, id: u32) -> Result<Option<Cow<'_, [u8]>>, Error> {
        self.entry(id)?.map(|entry| self.read(&entry)).transpose()
    }

    /// As [`bytes`](Self::bytes), for an entry that is already at hand.
    pub fn read(&self, entry: &Entry) -> Result<Cow<'_, [u8]>, Error> {
        if let Some(changed) = self.patches.read(self.kind, entry.id) {
            return changed.map(Cow::Owned);
        }
        let stored = self.blocks().read(entry.offset, entry.size as usize);
        let bytes =
            if entry.is_compressed() { stored.and_then(|bytes| inflate(&bytes).map(Cow::Owned)) } else { stored };
        self.unless_stale(bytes.map_err(|fault| self.error(entry.id, fault))?)
    }

    /// Shows `visitor` the stored bytes of a record, block by block, without copying or inflating them.
    #[inline]
    pub fn visit(&self, entry: &Entry, mut visitor: impl FnMut(&[u8])) -> Result<(), Error> {
        if let Some(changed) = self.patches.read(self.kind, entry.id) {
            return changed.map(|bytes| visitor(&bytes));
        }
        self.blocks().visit(entry.offset, entry.size as usize, visitor).map_err(|fault| self.error(entry.id, fault))
    }

    /// Decodes a record as the kind that its id gives it, or returns `None` if that is not a kind that we know.
    pub fn decode(&self, entry: &Entry) -> Result<Option<AnyRecord>, Error> {
        let Some(kind) = Kind::of(self.kind, entry.id) else { return Ok(None) };
        AnyRecord::decode(kind, entry.id, &self.read(entry)?).map(Some).map_err(|fault| self.error(entry.id, fault))
    }

    /// Decodes the record `id`, if the file has it.
    pub fn find<T: Record>(&self, id: u32) -> Result<Option<T>, Error> {
        let Some(entry) = self.entry(id)? else { return Ok(None) };
        if Kind::of(self.kind, id) != Some(T::KIND) {
            return Err(self.error(id, format_args!("it is no {}", T::KIND.name())));
        }
        T::decode(id, &self.read(&entry)?).map(Some).map_err(|fault| self.error(id, fault))
    }

    /// Decodes the record `id`, whose absence is an error.
    pub fn get<T: Record>(&self, id: u32) -> Result<T, Error> {
        self.find(id)?.ok_or_else(|| self.absent(T::KIND, id))
    }

    pub(crate) fn absent(&self, kind: Kind, id: u32) -> Error {
        self.error(id, format_args!("there is no such {}", kind.name()))
    }

    pub(crate) fn error(&self, id: u32, cause: impl std::fmt::Display) -> Error {
        self.failure(format_args!("record 0x{id:08X}: {cause}"))
    }

    /// What looks like damage in a file that has changed is only that change.
    #[cold]
    fn failure(&self, cause: impl std::fmt::Display) -> Error {
        self.ensure_intact().err().unwrap_or_else(|| Error::in_file(&self.path, cause))
    }

    /// A stale directory can hide a record without looking damaged.
    #[inline]
    fn unless_stale<T>(&self, found: T) -> Result<T, Error> {
        if self.map.has_other_header() { Err(self.changed()) } else { Ok(found) }
    }

    #[cold]
    fn changed(&self) -> Error {
        Error::in_file(&self.path, "it has changed on disk since it was opened")
    }

    #[inline]
    fn blocks(&self) -> Blocks<'_> {
        Blocks { file: self.map.bytes(), size: self.header.block_size as usize }
    }
}

/// Unpacks a u32 length followed by a zlib stream.
fn inflate(stored: &[u8]) -> Result<Vec<u8>, Fault> {
    let Some((length, stream)) = stored.split_first_chunk() else { bail!("it is too short to be compressed") };
    let length = u32::from_le_bytes(*length) as usize;
    if length > limits::RECORD_BYTES {
        bail!("it inflates to {length} bytes, over the limit of {}", limits::RECORD_BYTES);
    }
    // The buffer grows with what really comes out, and one byte too many is enough to refuse the stream.
    let mut bytes = Vec::new();
    if let Err(cause) = ZlibDecoder::new(stream).take(length as u64 + 1).read_to_end(&mut bytes) {
        bail!("it does not inflate: {cause}");
    }
    if bytes.len() != length {
        bail!("it does not inflate to the {length} bytes that it states");
    }
    Ok(bytes)
}
