//! Decoded waves and sound tables, kept within a budget.

use std::error::Error;
use std::sync::Arc;

use kira::sound::static_sound::StaticSoundData;
use rustc_hash::FxHashMap;
use storm_dat::{Dats, SoundEntry, SoundNode, SoundTable};

use crate::wave;

/// About six minutes of the game's usual 11 kHz sound. Past it, whatever was used longest ago is forgotten.
const WAVE_BUDGET: usize = 32 << 20;
const TABLE_BUDGET: usize = 2 << 20;
/// Charged for every entry, so that ids which lead nowhere cannot pile up either.
const ENTRY_BYTES: usize = 4096;

pub(crate) struct Library {
    pub(crate) dats: Arc<Dats>,
    waves: Cache<StaticSoundData>,
    tables: Cache<Vec<SoundNode>>,
}

impl Library {
    pub(crate) fn new(dats: Arc<Dats>) -> Self {
        Self { dats, waves: Cache::new(WAVE_BUDGET), tables: Cache::new(TABLE_BUDGET) }
    }

    pub(crate) fn wave(&mut self, id: u32) -> Option<&StaticSoundData> {
        self.waves.get(id, || {
            let sound = wave::decode(self.dats.get(id)?)?;
            Ok((size_of_val(&*sound.frames), sound))
        })
    }

    /// Only the root's children are searched, as in the original.
    pub(crate) fn alternatives(&mut self, table: u32, key: u32) -> &[SoundEntry] {
        let nodes = self.tables.get(table, || {
            let mut nodes = self.dats.get::<SoundTable>(table)?.children;
            nodes.iter_mut().for_each(|node| node.children = Vec::new());
            Ok((nodes.iter().map(|node| size_of_val(node) + size_of_val(&*node.entries)).sum(), nodes))
        });
        nodes.and_then(|nodes| nodes.iter().find(|node| node.key == key)).map_or(&[], |node| &node.entries)
    }
}

struct Entry<T> {
    /// `None` remembers a failure.
    value: Option<T>,
    bytes: usize,
    last_use: u64,
}

struct Cache<T> {
    entries: FxHashMap<u32, Entry<T>>,
    budget: usize,
    bytes: usize,
    uses: u64,
}

impl<T> Cache<T> {
    fn new(budget: usize) -> Self {
        Self { entries: FxHashMap::default(), budget, bytes: 0, uses: 0 }
    }

    /// `load` gives a size in bytes and the value. One that is larger than the whole budget is kept alone.
    fn get(&mut self, id: u32, load: impl FnOnce() -> Result<(usize, T), Box<dyn Error>>) -> Option<&T> {
        if !self.entries.contains_key(&id) {
            let loaded = load().inspect_err(|cause| tracing::debug!("0x{id:08X} is silent: {cause}")).ok();
            let bytes = ENTRY_BYTES + loaded.as_ref().map_or(0, |(bytes, _)| *bytes);
            self.bytes += bytes;
            while self.bytes > self.budget
                && let Some((&oldest, entry)) = self.entries.iter().min_by_key(|(_, entry)| entry.last_use)
            {
                self.bytes -= entry.bytes;
                self.entries.remove(&oldest);
            }
            self.entries.insert(id, Entry { value: loaded.map(|(_, value)| value), bytes, last_use: 0 });
        }
        let entry = self.entries.get_mut(&id)?;
        self.uses += 1;
        entry.last_use = self.uses;
        entry.value.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entry_used_longest_ago_makes_room() {
        let (mut cache, mut loads) = (Cache::new(3 * (ENTRY_BYTES + 100)), Vec::new());
        for id in [1, 2, 3, 1, 4, 1, 3, 2] {
            let value = cache.get(id, || {
                loads.push(id);
                Ok((100, id * 10))
            });
            assert_eq!(value, Some(&(id * 10)));
        }
        assert_eq!(loads, [1, 2, 3, 4, 2]);
    }

    #[test]
    fn failures_are_remembered_within_the_budget() {
        let mut cache = Cache::<()>::new(10 * ENTRY_BYTES);
        (0..1000).for_each(|id| assert!(cache.get(id, || Err("missing".into())).is_none()));
        assert_eq!(cache.entries.len(), 10);
        assert!(cache.get(999, || Ok((0, ()))).is_none());
    }
}
