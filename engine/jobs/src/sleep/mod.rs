//! Sleeping and waking. `README.md` in this folder explains why no wake-up is lost.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::sync::{AtomicU64, Condvar, Mutex};

/// Each kind of sleeper is counted in a byte. There are at most 63 workers, and 64 owners (one for each board slot).
const COUNT_BITS: u32 = 8;
const COUNT_MASK: u64 = (1 << COUNT_BITS) - 1;
/// The events are counted above the sleepers, where they can wrap without harm.
const ONE_EVENT: u64 = 1 << (2 * COUNT_BITS);

/// The two kinds of sleeper.
#[derive(Clone, Copy)]
pub(crate) enum Sleeper {
    /// Has nothing to do. Any worker is as good as another, so only as many are woken as there is work for.
    Worker,
    /// Waits for its own batch. No other thread can stand in for it, so every event wakes all owners.
    Owner,
}

impl Sleeper {
    fn shift(self) -> u32 {
        self as u32 * COUNT_BITS
    }

    fn count(self, state: u64) -> u64 {
        (state >> self.shift()) & COUNT_MASK
    }
}

/// The event count at some moment.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Ticket(pub(crate) u64);

impl Ticket {
    fn of(state: u64) -> Self {
        Self(state & !(ONE_EVENT - 1))
    }

    pub(crate) fn is_before(self, other: Self) -> bool {
        other.0.wrapping_sub(self.0).cast_signed() > 0
    }
}

/// Counts events, and lets threads sleep until the next one.
pub(crate) struct Signal {
    /// Events and sleepers share one word, so that all threads agree on which of the two came first.
    state: AtomicU64,
    lock: Mutex<()>,
    beds: [Condvar; 2],
}

impl Signal {
    pub(crate) fn new() -> Self {
        Self { state: AtomicU64::new(0), lock: Mutex::new(()), beds: [Condvar::new(), Condvar::new()] }
    }

    /// Take one before looking for work.
    #[inline]
    pub(crate) fn ticket(&self) -> Ticket {
        // Acquire: a ticket that counts an event must not be followed by a look that misses the event's work.
        Ticket::of(self.state.load(Acquire))
    }

    /// Sleeps until woken, unless there has been an event since `ticket`.
    pub(crate) fn sleep(&self, sleeper: Sleeper, ticket: Ticket) {
        let mut guard = self.lock.lock();
        let lie_down = |state| (Ticket::of(state) == ticket).then(|| state + (1 << sleeper.shift()));
        if self.state.fetch_update(Relaxed, Relaxed, lie_down).is_ok() {
            self.beds[sleeper as usize].wait(&mut guard);
        }
    }

    /// Announces an event, after its cause has been published. Wakes every owner and up to `workers` workers.
    #[inline]
    pub(crate) fn announce(&self, workers: usize) {
        // Release: pairs with `ticket`.
        let state = self.state.fetch_add(ONE_EVENT, Release);
        if Sleeper::Owner.count(state) > 0 || (workers > 0 && Sleeper::Worker.count(state) > 0) {
            self.wake(workers as u64);
        }
    }

    #[cold]
    fn wake(&self, workers: u64) {
        // A counted sleeper holds the lock until it is in bed, so a notification cannot arrive too early.
        let _guard = self.lock.lock();
        for (sleeper, wanted) in [(Sleeper::Owner, u64::MAX), (Sleeper::Worker, workers)] {
            let woken = sleeper.count(self.state.load(Relaxed)).min(wanted);
            // The waker uncounts them, so that events stay cheap while they are getting up.
            self.state.fetch_sub(woken << sleeper.shift(), Relaxed);
            for _ in 0..woken {
                self.beds[sleeper as usize].notify_one();
            }
        }
    }
}
