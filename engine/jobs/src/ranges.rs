//! Work stealing over the numbers `0..count`, with no queue to fill.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam::utils::CachePadded;

use crate::Pool;
use crate::batch::Turn;
use crate::seats::OWNER;

/// A range of unclaimed numbers for each seat. A thread takes single numbers from the front of its own range; when
/// that is empty, it steals the back half of another. Nothing but the numbers is passed on, so all is `Relaxed`.
pub(crate) struct Ranges([CachePadded<AtomicU64>; Pool::MAX_WORKERS]);

fn pack(start: u32, end: u32) -> u64 {
    u64::from(end) << 32 | u64::from(start)
}

fn unpack(range: u64) -> (u32, u32) {
    (range as u32, (range >> 32) as u32)
}

fn middle(start: u32, end: u32) -> u32 {
    start + (end - start) / 2
}

impl Ranges {
    /// Ranges that hold nothing.
    #[inline]
    pub(crate) fn new() -> Self {
        Self([const { CachePadded::new(AtomicU64::new(0)) }; _])
    }

    /// Gives the owner every number, so that none waits for a helper that may never come.
    pub(crate) fn fill(&mut self, count: u32) {
        *self.0[OWNER].get_mut() = pack(0, count);
    }

    /// Claims the next number in this thread's own range.
    #[inline]
    pub(crate) fn pop(&self, turn: &Turn) -> Option<usize> {
        let advance = |range| {
            let (start, end) = unpack(range);
            (start < end).then(|| range + 1)
        };
        self.0[turn.seat].fetch_update(Relaxed, Relaxed, advance).ok().map(|range| unpack(range).0 as usize)
    }

    /// Moves half of another range to this thread's, which must be empty, and claims the first number of it.
    pub(crate) fn steal(&self, turn: &Turn) -> Option<usize> {
        let keep_front = |range| {
            let (start, end) = unpack(range);
            (start < end).then(|| pack(start, middle(start, end)))
        };
        let found = turn.other_seats().find_map(|seat| self.0[seat].fetch_update(Relaxed, Relaxed, keep_front).ok());
        let (start, end) = unpack(found?);
        let first = middle(start, end);
        self.0[turn.seat].store(pack(first + 1, end), Relaxed);
        // The stolen numbers were in no range for a moment, and a thread may have gone to sleep for want of them.
        turn.offer((end - start - 1) as usize);
        Some(first as usize)
    }
}
