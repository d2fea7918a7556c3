//! Makes each thing once, from any thread, and forgets only what nothing uses.

use std::fmt;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

#[derive(Default)]
enum Held<V> {
    #[default]
    NotYet,
    /// Remembered, so that a bad record is read once.
    Failed,
    Kept(Arc<V>),
    Lent(Weak<V>),
}

struct Entry<V> {
    /// Locked while the value is made, so that a crowd that arrives together makes it once.
    held: Arc<Mutex<Held<V>>>,
    last_used: u64,
}

impl<V> Entry<V> {
    fn is_unused(&self) -> bool {
        Arc::strong_count(&self.held) == 1
            && match &*self.held.lock() {
                Held::Kept(value) => Arc::strong_count(value) == 1,
                Held::Lent(value) => value.strong_count() == 0,
                Held::NotYet | Held::Failed => true,
            }
    }
}

/// Shared values by key. By default it keeps them until [`Self::evict_some`].
pub struct Cache<K, V> {
    /// With the number of lookups so far.
    entries: Mutex<(FxHashMap<K, Entry<V>>, u64)>,
    keeps: bool,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: Mutex::default(), keeps: true }
    }
}

impl<K, V> fmt::Debug for Cache<K, V> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Cache").finish_non_exhaustive()
    }
}

impl<K: Eq + Hash, V> Cache<K, V> {
    /// One that needs no evicting: each value is freed with its last user.
    pub fn while_used() -> Self {
        Self { keeps: false, ..Self::default() }
    }

    /// The value for `key`. A thread that finds another making it waits for that one.
    pub fn get(&self, key: K, make: impl FnOnce() -> Option<V>) -> Option<Arc<V>> {
        let slot = self.slot(key);
        let mut held = slot.lock();
        match &*held {
            Held::Failed => return None,
            Held::Kept(value) => return Some(value.clone()),
            Held::Lent(value) if let Some(value) = value.upgrade() => return Some(value),
            Held::Lent(_) | Held::NotYet => {}
        }
        let made = make().map(Arc::new);
        *held = match &made {
            None => Held::Failed,
            Some(value) if self.keeps => Held::Kept(value.clone()),
            Some(value) => Held::Lent(Arc::downgrade(value)),
        };
        made
    }

    fn slot(&self, key: K) -> Arc<Mutex<Held<V>>> {
        let (entries, clock) = &mut *self.entries.lock();
        if !self.keeps && entries.len() == entries.capacity() && !entries.contains_key(&key) {
            entries.retain(|_, entry| !entry.is_unused());
            // Otherwise a table that stays nearly full would be swept for every new key.
            entries.reserve(entries.len());
        }
        *clock += 1;
        let entry = entries.entry(key).or_insert_with(|| Entry { held: Arc::default(), last_used: 0 });
        entry.last_used = *clock;
        entry.held.clone()
    }

    /// How many keys it knows, also those that have failed.
    pub fn keys(&self) -> usize {
        self.entries.lock().0.len()
    }

    /// The sum of `weight` over what it keeps, less what another thread is making or taking just now.
    pub fn weigh(&self, weight: impl Fn(&V) -> usize) -> usize {
        let weigh = |entry: &Entry<V>| match entry.held.try_lock().as_deref() {
            Some(Held::Kept(value)) => weight(value),
            _ => 0,
        };
        self.entries.lock().0.values().map(weigh).sum()
    }

    /// Forgets the older quarter of the unused entries, and says whether there were any.
    pub fn evict_some(&self) -> bool {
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

    #[test]
    fn without_keeping_a_value_goes_with_its_last_user_and_its_key_soon_after() {
        let cache = Cache::while_used();
        let held = cache.get(0, || Some("first"));
        (1..1000).for_each(|key| drop(cache.get(key, || (key % 2 == 0).then_some("passing"))));
        assert!(cache.keys() < 10, "{}", cache.keys());
        assert_eq!(cache.get(0, || unreachable!()), held);
        drop(held);
        assert_eq!(cache.get(0, || Some("second")).as_deref(), Some(&"second"));
    }

    #[test]
    fn threads_that_ask_together_make_a_value_or_meet_a_failure_once() {
        for (cache, value) in [(Cache::default(), Some(7)), (Cache::while_used(), Some(7)), (Cache::default(), None)] {
            let (start, attempts) = (std::sync::Barrier::new(4), Mutex::new(0));
            let make = || {
                *attempts.lock() += 1;
                std::thread::yield_now();
                value
            };
            let ask = || (start.wait(), cache.get(1, make)).1;
            let found = std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(ask)).map(|it| it.join().unwrap()));
            assert_eq!((found.map(|it| it.map(|it| *it)), attempts.into_inner()), ([value; 4], 1));
        }
    }
}
