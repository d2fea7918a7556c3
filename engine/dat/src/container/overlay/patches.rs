//! An overlay as it was at one moment, for reading.

use std::fs::File;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use super::journal::{Content, Item};
use crate::container::{DatKind, Entry};
use crate::{Error, Iteration};

/// A server's changes to the dats, for [`Dats::patched`](crate::Dats::patched). They never change, and are cheap to
/// clone. Only clones are equal. The default is none.
#[derive(Clone, Default)]
pub struct Patches(pub(super) Option<Arc<Layers>>);

pub(super) struct Layers {
    pub(super) path: PathBuf,
    pub(super) file: Arc<File>,
    /// For each dat, by id. An entry of no bytes hides the dat's own record.
    pub(super) entries: [Vec<Entry>; 4],
    pub(super) iterations: [Vec<u32>; 4],
}

impl PartialEq for Patches {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

impl std::fmt::Debug for Patches {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_tuple("Patches").field(&self.0.as_ref().map(|layers| &layers.path)).finish()
    }
}

impl Patches {
    /// Whether they change nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The iterations of a dat that has `own`, together with those added here.
    pub fn iteration(&self, dat: DatKind, own: Iteration) -> Iteration {
        match &self.0 {
            Some(layers) if !layers.iterations[dat as usize].is_empty() => own.with(&layers.iterations[dat as usize]),
            _ => own,
        }
    }

    #[inline]
    pub(crate) fn entries(&self, dat: DatKind, ids: &RangeInclusive<u32>) -> &[Entry] {
        let Some(layers) = &self.0 else { return &[] };
        let all = &layers.entries[dat as usize];
        let rest = &all[all.partition_point(|entry| entry.id < *ids.start())..];
        &rest[..rest.partition_point(|entry| entry.id <= *ids.end())]
    }

    /// The bytes of a record, if it is one that is changed here.
    #[inline]
    pub(crate) fn read(&self, dat: DatKind, id: u32) -> Option<Result<Vec<u8>, Error>> {
        let (layers, entry) = (self.0.as_ref()?, self.entries(dat, &(id..=id)).first()?);
        let failure =
            |cause: &dyn std::fmt::Display| Error::in_file(&layers.path, format_args!("record 0x{id:08X}: {cause}"));
        Some(match Item::read(&layers.file, entry.offset.into()) {
            Ok(Some((Item { content: Content::Record(found, bytes), .. }, _))) if found == id => Ok(bytes),
            Ok(_) => Err(failure(&"it has changed on disk since it was opened")),
            Err(cause) => Err(failure(&cause)),
        })
    }
}
