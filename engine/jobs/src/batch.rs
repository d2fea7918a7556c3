//! A batch is one run of a graph or of a loop. It lives on the stack of its owner, the thread that started it.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;

use crate::sleep::Signal;

/// The most workers that one offer wakes. Each that finds work left over wakes more, which spreads the system calls
/// over the pool instead of charging them all to the frame thread.
const WAKES_PER_OFFER: usize = 2;

/// Runs pieces of a batch until it finds none ready, and returns how many it ran.
pub(crate) type Work<'a> = dyn Fn(&Turn) -> usize + Sync + 'a;

pub(crate) struct Batch<'a> {
    work: &'a Work<'a>,
    /// How many threads can work on it at once.
    pub(crate) seats: usize,
    unfinished: CachePadded<AtomicUsize>,
    failed: AtomicBool,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl<'a> Batch<'a> {
    pub(crate) fn new(pieces: usize, seats: usize, work: &'a Work<'a>) -> Self {
        Self { work, seats, unfinished: AtomicUsize::new(pieces).into(), failed: false.into(), panic: None.into() }
    }

    /// Works from `seat` and returns how many pieces that finished.
    pub(crate) fn take_turn(&self, signal: &Signal, seat: usize, brief: bool) -> usize {
        let done = (self.work)(&Turn { batch: self, signal, seat, brief });
        // Counted once a turn, not once a piece, as every thread writes this word.
        if done > 0 && self.unfinished.fetch_sub(done, Release) == done && seat != crate::seats::OWNER {
            signal.announce(0);
        }
        done
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.unfinished.load(Acquire) == 0
    }

    /// Raises the first panic of any piece.
    pub(crate) fn finish(self) {
        if let Some(payload) = self.panic.into_inner() {
            panic::resume_unwind(payload);
        }
    }
}

/// One thread's stay at a batch.
pub(crate) struct Turn<'a> {
    batch: &'a Batch<'a>,
    signal: &'a Signal,
    /// No other thread has this seat during the turn.
    pub(crate) seat: usize,
    /// Stop early, because frame work may be waiting for this thread.
    pub(crate) brief: bool,
}

impl Turn<'_> {
    /// The seats to steal from, starting with the next so that thieves spread out.
    pub(crate) fn other_seats(&self) -> impl Iterator<Item = usize> {
        (self.seat + 1..self.batch.seats).chain(0..self.seat)
    }

    /// Tells the pool of ready pieces that this thread is not about to run.
    #[inline]
    pub(crate) fn offer(&self, pieces: usize) {
        offer(self.signal, pieces);
    }

    /// Runs a piece and keeps its panic for the owner. After a panic, pieces are skipped but still counted, so the
    /// batch ends in the usual way and leaves its graph ready for another run.
    #[inline]
    pub(crate) fn run(&self, piece: impl FnOnce()) {
        if !self.batch.failed.load(Relaxed)
            && let Err(payload) = panic::catch_unwind(AssertUnwindSafe(piece))
        {
            self.batch.failed.store(true, Relaxed);
            self.batch.panic.lock().get_or_insert(payload);
        }
    }
}

#[inline]
pub(crate) fn offer(signal: &Signal, pieces: usize) {
    if pieces > 0 {
        signal.announce(pieces.min(WAKES_PER_OFFER));
    }
}
