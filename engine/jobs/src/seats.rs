//! Who is working on a batch. This is what keeps the owner's stack alive for its helpers.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use super::sync::AtomicU64;

/// The seat of the thread that started the batch. Others may sit down only while it is taken.
pub(crate) const OWNER: usize = 0;
const OPEN: u64 = 1 << OWNER;

/// One bit for each seat.
pub(crate) struct Seats(AtomicU64);

impl Seats {
    pub(crate) fn new() -> Self {
        Self(AtomicU64::new(0))
    }

    /// Lets helpers in. The seats must be empty.
    pub(crate) fn open(&self) {
        // Release: a helper that gets a seat sees the batch, and all that the owner wrote before.
        self.0.store(OPEN, Release);
    }

    /// Takes the lowest free seat, if the batch is open and that seat is below `limit`.
    pub(crate) fn take(&self, limit: usize) -> Option<usize> {
        let lowest_free = |seats: u64| seats.trailing_ones() as usize;
        let sit = |seats| (seats & OPEN != 0 && lowest_free(seats) < limit).then(|| seats | 1 << lowest_free(seats));
        self.0.fetch_update(Acquire, Relaxed, sit).ok().map(lowest_free)
    }

    /// Gives a seat up, and says whether that emptied them all. Once the owner leaves, no helper gets in.
    pub(crate) fn leave(&self, seat: usize) -> bool {
        // Release for a helper, acquire for the owner: no use of the batch comes after the owner has returned.
        self.0.fetch_and(!(1 << seat), AcqRel) == 1 << seat
    }

    pub(crate) fn are_empty(&self) -> bool {
        // Acquire: as in `leave`.
        self.0.load(Acquire) == 0
    }
}
