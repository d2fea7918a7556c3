//! Loads each thing once, and forgets the oldest of those that nothing uses.

use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

struct Entry<V> {
    /// `None` inside once loading has failed, so that a bad record is read once.
    value: Arc<OnceLock<Option<Arc<V>>>>,
    last_used: u64,
}

impl<V> Entry<V> {
    fn is_unused(&self) -> bool {
        Arc::strong_count(&self.value) == 1
            && self.value.get().and_then(Option::as_ref).is_none_or(|value| Arc::strong_count(value) == 1)
    }
}

pub(crate) struct Cache<K, V> {
    entries: Mutex<(FxHashMap<K, Entry<V>>, u64)>,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: Mutex::default() }
    }
}

impl<K: Eq + Hash, V> Cache<K, V> {
    /// The value for `key`. A thread that finds another loading it waits for that one.
    pub(crate) fn get(&self, key: K, load: impl FnOnce() -> Option<V>) -> Option<Arc<V>> {
        let slot = {
            let (entries, clock) = &mut *self.entries.lock();
            *clock += 1;
            let entry = entries.entry(key).or_insert_with(|| Entry { value: Arc::default(), last_used: 0 });
            entry.last_used = *clock;
            entry.value.clone()
        };
        slot.get_or_init(|| load().map(Arc::new)).clone()
    }

    /// The sum of `weight` over all that is loaded.
    pub(crate) fn weigh(&self, weight: impl Fn(&V) -> usize) -> usize {
        self.entries.lock().0.values().filter_map(|entry| entry.value.get()?.as_deref()).map(weight).sum()
    }

    /// Forgets the older quarter of the unused entries, and says whether there were any.
    pub(crate) fn evict_some(&self) -> bool {
        let mut guard = self.entries.lock();
        let mut ages: Vec<u64> =
            guard.0.values().filter(|entry| entry.is_unused()).map(|entry| entry.last_used).collect();
        if ages.is_empty() {
            return false;
        }
        let quarter = ages.len() / 4;
        let newest = *ages.select_nth_unstable(quarter).1;
        let evicted: Vec<_> = guard.0.extract_if(|_, entry| entry.last_used <= newest && entry.is_unused()).collect();
        // Freed outside the lock, which loaders are waiting for.
        drop(guard);
        drop(evicted);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evicts_the_oldest_and_never_what_is_held() {
        let cache = Cache::<usize, usize>::default();
        let held = cache.get(1, || Some(1));
        for key in [10, 100, 10] {
            cache.get(key, || Some(key));
        }
        assert!(cache.evict_some());
        assert_eq!(cache.weigh(|&value| value), 11);
        assert!(cache.evict_some() && !cache.evict_some());
        assert_eq!(cache.get(1, || unreachable!()), held);
    }
}
