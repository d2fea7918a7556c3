//! An overlay as it was at one moment, for reading.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use super::journal::{Content, Item, Journal};
use crate::container::{DatKind, Entry};
use crate::{Error, Iteration};

/// A server's changes to the dats, for [`Dats::patched`](crate::Dats::patched). They never change, and are cheap to
/// clone. Only clones are equal. The default is none.
#[derive(Clone, Default)]
pub struct Patches(pub(super) Option<Arc<Snapshot>>);

pub(super) struct Snapshot {
    pub(super) path: PathBuf,
    pub(super) journal: Arc<Journal>,
    pub(super) layers: [Layer; DatKind::ALL.len()],
}

/// What lies over one dat.
pub(super) struct Layer {
    /// By id. An entry of no bytes hides the dat's own record.
    pub(super) entries: Vec<Entry>,
    pub(super) iterations: Vec<u32>,
}

impl PartialEq for Patches {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

impl std::fmt::Debug for Patches {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_tuple("Patches").field(&self.0.as_ref().map(|snapshot| &snapshot.path)).finish()
    }
}

impl Patches {
    /// Whether they change nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The iterations of a dat that has `own`, together with those added here.
    pub fn iteration(&self, dat: DatKind, own: Iteration) -> Iteration {
        match self.layer(dat) {
            Some(layer) if !layer.iterations.is_empty() => own.with(&layer.iterations),
            _ => own,
        }
    }

    #[inline]
    fn layer(&self, dat: DatKind) -> Option<&Layer> {
        Some(&self.0.as_ref()?.layers[dat as usize])
    }

    #[inline]
    pub(crate) fn entries(&self, dat: DatKind, ids: &RangeInclusive<u32>) -> &[Entry] {
        let Some(Layer { entries: all, .. }) = self.layer(dat) else { return &[] };
        let rest = &all[all.partition_point(|entry| entry.id < *ids.start())..];
        &rest[..rest.partition_point(|entry| entry.id <= *ids.end())]
    }

    /// The bytes of a record, if it is one that is changed here.
    #[inline]
    pub(crate) fn read(&self, dat: DatKind, id: u32) -> Option<Result<Vec<u8>, Error>> {
        let (snapshot, entry) = (self.0.as_ref()?, self.entries(dat, &(id..=id)).first()?);
        let failure =
            |cause: &dyn std::fmt::Display| Error::in_file(&snapshot.path, format_args!("record 0x{id:08X}: {cause}"));
        Some(match snapshot.journal.item_at(entry.offset.into()) {
            Ok(Some((Item { content: Content::Record(found, bytes), .. }, _))) if found == id => Ok(bytes),
            Ok(_) => Err(failure(&"it has changed on disk since it was opened")),
            Err(cause) => Err(failure(&cause)),
        })
    }
}
