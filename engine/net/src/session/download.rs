//! The records that a server sends unasked at login.

use std::collections::HashMap;

use storm_dat::{DatKind, Error, Iteration, Overlay};

use crate::{PatchProgress, Revision, SentRecord};

/// An offer that is being taken.
pub(super) struct Download {
    /// Each with how many of its records are yet to come.
    revisions: Vec<(Revision, usize)>,
    /// For each record, which of those wait for it.
    awaited: HashMap<(DatKind, u32), Vec<usize>>,
    total: usize,
}

fn complete(revision: &Revision, overlay: &mut Overlay) -> Result<(), Error> {
    overlay.add_iteration((revision.dat, revision.iteration), [&revision.downloads[..], &revision.purges].concat())
}

impl Download {
    pub(super) fn begin(revisions: Vec<Revision>, overlay: &mut Overlay) -> Result<Self, Error> {
        let mut download = Self { revisions: Vec::new(), awaited: HashMap::new(), total: 0 };
        for mut revision in revisions {
            // ACE lists a file's record of iterations like any other, and then cannot send it.
            revision.downloads.retain(|&id| id != Iteration::ID);
            for &id in &revision.downloads {
                download.awaited.entry((revision.dat, id)).or_default().push(download.revisions.len());
            }
            match revision.downloads.len() {
                0 => complete(&revision, overlay)?,
                left => download.revisions.push((revision, left)),
            }
        }
        Ok(Self { total: download.awaited.len(), ..download })
    }

    /// Says whether it was one that is awaited.
    pub(super) fn take(&mut self, record: SentRecord, overlay: &mut Overlay) -> Result<bool, Error> {
        let Some(waiting) = self.awaited.remove(&(record.dat, record.id)) else { return Ok(false) };
        let latest = waiting.iter().map(|&index| self.revisions[index].0.iteration).max().unwrap_or_default();
        overlay.add_record((record.dat, latest), record.id, record.bytes, record.is_compressed)?;
        for index in waiting {
            let (revision, left) = &mut self.revisions[index];
            *left -= 1;
            if *left == 0 {
                complete(revision, overlay)?;
            }
        }
        Ok(true)
    }

    pub(super) fn progress(&self) -> PatchProgress {
        PatchProgress { done: self.total - self.awaited.len(), total: self.total }
    }
}
