//! What has been read of an overlay's file.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::ops::RangeInclusive;

use super::journal::{Content, FIRST_ITEM, Item, Journal};
use super::patches::Layer;
use crate::limits::OVERLAY_BYTES;
use crate::{DatKind, Entry, Iteration};

/// The changes to one dat.
#[derive(Default)]
pub(super) struct Changes {
    /// Each record's offset and size, by id and iteration.
    records: HashMap<(u32, u32), (u32, u32)>,
    /// The last iteration that names each id.
    latest: BTreeMap<u32, u32>,
    iterations: BTreeSet<u32>,
}

impl Changes {
    /// Those of `ids` whose records have not come, each with the iteration that names it.
    pub(super) fn awaited(&self, ids: RangeInclusive<u32>) -> impl Iterator<Item = (u32, u32)> {
        self.latest.range(ids).map(|(&id, &iteration)| (id, iteration)).filter(|key| !self.records.contains_key(key))
    }

    /// Those that count now.
    pub(super) fn layer(&self) -> Layer {
        let entry = |(&id, &iteration): (&u32, &u32)| {
            let (offset, size) = self.records.get(&(id, iteration)).copied().unwrap_or_default();
            Entry { id, offset, size, iteration, ..Entry::default() }
        };
        Layer {
            entries: self.latest.iter().map(entry).collect(),
            iterations: self.iterations.iter().copied().collect(),
        }
    }
}

#[derive(Default)]
pub(super) struct Index {
    /// Where the next item goes; 0 while there is no header.
    pub(super) end: u64,
    dats: [Changes; DatKind::ALL.len()],
}

impl Index {
    pub(super) fn of(&self, dat: DatKind) -> &Changes {
        &self.dats[dat as usize]
    }

    pub(super) fn has_iterations(&self) -> bool {
        self.dats.iter().any(|changes| !changes.iterations.is_empty())
    }

    pub(super) fn has(&self, item: &Item) -> bool {
        match item.content {
            Content::Record(id, _) => self.of(item.dat).records.contains_key(&(id, item.iteration)),
            Content::Iteration(_) => self.of(item.dat).iterations.contains(&item.iteration),
        }
    }

    /// The most that would count towards [`OVERLAY_IDS`](crate::limits::OVERLAY_IDS) with `item` added.
    pub(super) fn ids_with(&self, item: &Item) -> usize {
        let own: usize = self.dats.iter().map(|it| it.records.len() + it.latest.len() + it.iterations.len()).sum();
        own + 1 + if let Content::Iteration(ids) = &item.content { ids.len() } else { 0 }
    }

    /// `item` lies from the old end to the new `end`.
    pub(super) fn add(&mut self, Item { dat, iteration, content }: Item, end: u64) {
        let (changes, offset) = (&mut self.dats[dat as usize], std::mem::replace(&mut self.end, end) as u32);
        match content {
            Content::Record(id, bytes) => _ = changes.records.insert((id, iteration), (offset, bytes.len() as u32)),
            Content::Iteration(ids) => {
                changes.iterations.insert(iteration);
                for id in ids.into_iter().filter(|&id| id != Iteration::ID) {
                    let latest = changes.latest.entry(id).or_default();
                    *latest = iteration.max(*latest);
                }
            }
        }
    }

    /// Takes in what has been added since, by any program.
    pub(super) fn catch_up(&mut self, journal: &Journal) -> io::Result<()> {
        if self.end == 0 && journal.has_header()? {
            self.end = FIRST_ITEM;
        }
        while (FIRST_ITEM..OVERLAY_BYTES).contains(&self.end)
            && let Some((item, end)) = journal.item_at(self.end)?
        {
            self.add(item, end);
        }
        Ok(())
    }
}
