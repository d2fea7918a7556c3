//! The records that a server sends unasked at login.

use std::collections::{HashMap, VecDeque};

use storm_dat::{DatKind, Error, Iteration, Overlay};

use crate::{PatchProgress, Revision, SentRecord};

/// An offer that is being taken.
pub(super) struct Download {
    /// Those that do not count yet, in the order offered.
    revisions: VecDeque<Revision>,
    /// How many of the first one's records are known to have come.
    checked: usize,
    /// Each record that is yet to come, with the latest iteration that names it.
    awaited: HashMap<(DatKind, u32), u32>,
    total: usize,
}

impl Download {
    pub(super) fn begin(mut revisions: Vec<Revision>, overlay: &mut Overlay) -> Result<Self, Error> {
        let mut awaited = HashMap::new();
        for revision in &mut revisions {
            // ACE lists a file's record of iterations like any other, and then cannot send it.
            revision.downloads.retain(|&id| id != Iteration::ID);
            for &id in &revision.downloads {
                let latest = awaited.entry((revision.dat, id)).or_default();
                *latest = revision.iteration.max(*latest);
            }
        }
        let mut download = Self { revisions: revisions.into(), checked: 0, total: awaited.len(), awaited };
        download.add_whole_iterations(overlay).map(|()| download)
    }

    /// Says whether it was one that is awaited.
    pub(super) fn take(&mut self, record: SentRecord, overlay: &mut Overlay) -> Result<bool, Error> {
        let Some(iteration) = self.awaited.remove(&(record.dat, record.id)) else { return Ok(false) };
        overlay.add_record((record.dat, iteration), record.id, record.bytes, record.is_compressed)?;
        self.add_whole_iterations(overlay).map(|()| true)
    }

    /// Never out of turn: ACE takes a client that has a file's last iteration to have all before it.
    fn add_whole_iterations(&mut self, overlay: &mut Overlay) -> Result<(), Error> {
        while let Some(Revision { dat, iteration, downloads, purges }) = self.revisions.front() {
            let has_come = |&&id: &&u32| !self.awaited.contains_key(&(*dat, id));
            self.checked += downloads[self.checked..].iter().take_while(has_come).count();
            if self.checked < downloads.len() {
                break;
            }
            overlay.add_iteration((*dat, *iteration), [&downloads[..], purges].concat())?;
            self.revisions.pop_front();
            self.checked = 0;
        }
        Ok(())
    }

    pub(super) fn progress(&self) -> PatchProgress {
        PatchProgress { done: self.total - self.awaited.len(), total: self.total }
    }
}
