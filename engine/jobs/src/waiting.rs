//! How long a thread with nothing to do spins before it sleeps.

use std::time::{Duration, Instant};
use std::{hint, thread};

use parking_lot::{Condvar, Mutex};

use crate::board::{Board, Wanted};
use crate::sleep::{Sleeper, Ticket};

/// How long an idle worker spins before it sleeps: a little more than a wake-up takes.
const WORKER_SPIN: Duration = Duration::from_micros(50);
/// After this much of that, it offers its core to other threads between looks.
const EAGER_SPIN: Duration = Duration::from_micros(5);
/// An owner spins for longer, because its wake-up would be added to the frame.
const OWNER_SPIN: Duration = Duration::from_micros(200);
/// How long a spinning worker leaves a new batch alone. Sharing a shorter one costs more in cache misses than it saves.
const HEAD_START: Duration = Duration::from_micros(2);

thread_local! {
    static READY_TO_PARK: () = {
        Condvar::new().wait_for(&mut Mutex::new(()).lock(), Duration::ZERO);
    };
}

/// parking_lot may allocate when a thread first parks. This makes that happen now instead of in some later frame.
#[inline]
pub(crate) fn prepare_to_park() {
    READY_TO_PARK.with(|()| ());
}

impl Board {
    /// Waits for an event after `ticket`.
    pub(crate) fn wait_as_owner(&self, ticket: Ticket) {
        if !spin_until(OWNER_SPIN, || self.signal.ticket() != ticket) {
            let _span = tracing::info_span!(target: "job", "sleep", name = "wait").entered();
            self.signal.sleep(Sleeper::Owner, ticket);
        }
    }

    /// Waits for an event after `ticket`, and returns the ticket for the next look.
    pub(crate) fn wait_as_worker(&self, ticket: Ticket) -> Ticket {
        let has_news = || self.signal.ticket() != ticket;
        // The system may have woken this thread on the core of the one that it waits for.
        let gives_way = || {
            thread::yield_now();
            has_news()
        };
        if !spin_until(EAGER_SPIN, has_news) && !spin_until(WORKER_SPIN - EAGER_SPIN, gives_way) {
            let _span = tracing::info_span!(target: "job", "sleep", name = "sleep").entered();
            self.signal.sleep(Sleeper::Worker, ticket);
            return self.signal.ticket();
        }
        let latest = self.signal.ticket();
        // Batches from before the wait have had their head start.
        if !self.help(Wanted::Frame(ticket)) {
            spin_until(HEAD_START, || false);
        }
        latest
    }
}

/// Says whether `done` came true within `limit`.
fn spin_until(limit: Duration, mut done: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !done() {
        if start.elapsed() >= limit {
            return false;
        }
        hint::spin_loop();
    }
    true
}
