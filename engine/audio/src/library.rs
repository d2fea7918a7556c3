//! Decoded waves and sound tables, kept within a budget.

use std::error::Error;
use std::sync::Arc;

use kira::sound::static_sound::StaticSoundData;
use rand::Rng;
use rand::seq::IndexedRandom;
use storm_cache::Cache;
use storm_dat::{Dats, SoundEntry, SoundNode, SoundTable};

use crate::wave;

/// About six minutes of the game's usual 11 kHz sound. Past it, whatever was used longest ago is forgotten.
const WAVE_BUDGET: usize = 32 << 20;
const TABLE_BUDGET: usize = 2 << 20;
/// Charged for every entry, so that ids which lead nowhere cannot pile up either.
const ENTRY_BYTES: usize = 4096;

pub(crate) struct Library {
    pub(crate) dats: Arc<Dats>,
    waves: Cache<u32, StaticSoundData>,
    tables: Cache<u32, Vec<SoundNode>>,
}

/// Makes room whenever it has had to `load`. What is larger than the whole budget is kept alone.
fn within<T>(
    budget: usize,
    cache: &Cache<u32, T>,
    bytes: fn(&T) -> usize,
    id: u32,
    load: impl FnOnce() -> Result<T, Box<dyn Error>>,
) -> Option<Arc<T>> {
    let known = cache.keys();
    let found = cache.get(id, || load().inspect_err(|cause| tracing::debug!("0x{id:08X} is silent: {cause}")).ok());
    if cache.keys() > known {
        while cache.keys() * ENTRY_BYTES + cache.weigh(bytes) > budget && cache.evict_some() {}
    }
    found
}

impl Library {
    pub(crate) fn new(dats: Arc<Dats>) -> Self {
        Self { dats, waves: Cache::default(), tables: Cache::default() }
    }

    pub(crate) fn wave(&self, id: u32) -> Option<Arc<StaticSoundData>> {
        within(WAVE_BUDGET, &self.waves, |sound| size_of_val(&*sound.frames), id, || wave::decode(self.dats.get(id)?))
    }

    /// One of the alternatives for `key`. Only the root's children are searched, as in the original.
    pub(crate) fn choose(&self, table: u32, key: u32, dice: &mut impl Rng) -> Option<SoundEntry> {
        let bytes = |nodes: &Vec<SoundNode>| nodes.iter().map(|it| size_of_val(it) + size_of_val(&*it.entries)).sum();
        let nodes = within(TABLE_BUDGET, &self.tables, bytes, table, || {
            let mut nodes = self.dats.get::<SoundTable>(table)?.children;
            nodes.iter_mut().for_each(|node| node.children = Vec::new());
            Ok(nodes)
        })?;
        nodes.iter().find(|node| node.key == key)?.entries.choose(dice).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entry_used_longest_ago_makes_room() {
        let (cache, mut loads) = (Cache::default(), Vec::new());
        for id in [1, 2, 3, 1, 4, 1, 3, 2] {
            let load = || {
                loads.push(id);
                Ok(id * 10)
            };
            assert_eq!(within(3 * (ENTRY_BYTES + 100), &cache, |_| 100, id, load).as_deref(), Some(&(id * 10)));
        }
        assert_eq!(loads, [1, 2, 3, 4, 2]);
    }

    #[test]
    fn failures_are_remembered_within_the_budget() {
        let cache = Cache::default();
        let get = |id, is_there: bool| {
            within(10 * ENTRY_BYTES, &cache, |()| 0, id, || Ok(is_there.then_some(()).ok_or("no")?))
        };
        (0..1000).for_each(|id| assert!(get(id, false).is_none() && cache.keys() <= 10));
        assert!(get(999, true).is_none() && get(0, true).is_some());
    }
}
