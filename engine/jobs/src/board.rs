//! Where owners post their batches and other threads find them.

use std::cell::Cell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64};
use std::time::{Duration, Instant};
use std::{array, hint, iter, mem, process, ptr, thread};

use crossbeam::utils::CachePadded;
use parking_lot::{Condvar, Mutex};

use crate::batch::{self, Batch};
use crate::seats::{OWNER, Seats};
use crate::sleep::{Signal, Sleeper, Ticket};

/// How many batches can be posted at once. The owner of one more runs it alone.
const SLOTS: usize = u64::BITS as usize;
/// How long an idle worker spins before it sleeps: a little more than a wake-up takes.
const WORKER_SPIN: Duration = Duration::from_micros(50);
/// After this much of that, it offers its core to other threads between looks.
const EAGER_SPIN: Duration = Duration::from_micros(5);
/// An owner spins for longer, because its wake-up would be added to the frame.
const OWNER_SPIN: Duration = Duration::from_micros(200);
/// How long a spinning worker leaves a new batch alone. Sharing a shorter one costs more in cache misses than it saves.
const HEAD_START: Duration = Duration::from_micros(2);

/// When a spinning worker may join a new batch.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Join {
    /// The batch is known to be long.
    AtOnce,
    AfterHeadStart,
}

/// What a thread is working for. The batches that it starts inherit this.
#[derive(Clone, Copy)]
struct Lineage {
    /// The board that `slots` refers to, since a job may use another pool.
    board: *const Board,
    /// A bit for each batch that cannot finish before the thread's present job does.
    slots: u64,
    background: bool,
}

impl Lineage {
    const NONE: Self = Self { board: ptr::null(), slots: 0, background: false };

    fn during<R>(self, work: impl FnOnce() -> R) -> R {
        struct Restore(Lineage);
        impl Drop for Restore {
            fn drop(&mut self) {
                LINEAGE.set(self.0);
            }
        }
        let _restore = Restore(LINEAGE.replace(self));
        work()
    }
}

thread_local! {
    // A nested call may come through any reference to the pool, so only the thread can know what it is nested in.
    static LINEAGE: Cell<Lineage> = const { Cell::new(Lineage::NONE) };
    static READY_TO_PARK: () = {
        Condvar::new().wait_for(&mut Mutex::new(()).lock(), Duration::ZERO);
    };
}

/// parking_lot may allocate when a thread first parks. This makes that happen now instead of in some later frame.
pub(crate) fn prepare_to_park() {
    READY_TO_PARK.with(|()| ());
}

/// Runs `job` so that the batches it starts count as background work.
pub(crate) fn as_background(job: impl FnOnce()) {
    Lineage { background: true, ..Lineage::NONE }.during(job);
}

/// Which batches a thread is willing to help.
#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    /// Frame work, except batches that want a head start and were posted since this ticket.
    Frame(Ticket),
    /// Batches started by background jobs.
    Background,
    /// Batches nested in the one in this slot. An owner takes no others: they could be long, or need a lock that it
    /// holds.
    NestedIn(usize),
}

struct Slot {
    seats: Seats,
    /// Valid for a thread that has a seat.
    batch: AtomicPtr<Batch<'static>>,
    ancestors: AtomicU64,
    background: AtomicBool,
    head_start: AtomicBool,
    posted: AtomicU64,
}

impl Slot {
    fn is(&self, wanted: Wanted) -> bool {
        match wanted {
            Wanted::Frame(ticket) => {
                let due = !self.head_start.load(Relaxed) || Ticket(self.posted.load(Relaxed)).is_before(ticket);
                due && !self.background.load(Relaxed)
            }
            Wanted::Background => self.background.load(Relaxed),
            Wanted::NestedIn(slot) => self.ancestors.load(Relaxed) & 1 << slot != 0,
        }
    }
}

pub(crate) struct Board {
    pub(crate) signal: CachePadded<Signal>,
    pub(crate) workers: usize,
    /// A bit for each slot that has an owner.
    taken: CachePadded<AtomicU64>,
    slots: [CachePadded<Slot>; SLOTS],
}

impl Board {
    pub(crate) fn new(workers: usize) -> Self {
        let slot = |_| {
            CachePadded::new(Slot {
                seats: Seats::new(),
                batch: AtomicPtr::default(),
                ancestors: 0.into(),
                background: false.into(),
                head_start: false.into(),
                posted: 0.into(),
            })
        };
        Self { signal: Signal::new().into(), workers, taken: CachePadded::default(), slots: array::from_fn(slot) }
    }

    /// Runs a batch to its end, with whatever help comes. `ready` of its pieces can start at once.
    pub(crate) fn run(&self, batch: Batch, ready: usize, join: Join) {
        prepare_to_park();
        let abort = AbortOnUnwind;
        if let Some(index) = self.post(&batch, join) {
            batch::offer(&self.signal, ready.saturating_sub(1));
            self.work_until_finished(index, &batch);
            self.take_down(index);
        } else {
            batch.take_turn(&self.signal, OWNER, false);
        }
        mem::forget(abort);
        batch.finish();
    }

    fn post(&self, batch: &Batch, join: Join) -> Option<usize> {
        // Sets the lowest clear bit. Acquire: the slot's last helper has left.
        let taken = self.taken.fetch_update(Acquire, Relaxed, |taken| Some(taken | taken.checked_add(1)?)).ok()?;
        let index = taken.trailing_ones() as usize;
        let (slot, lineage) = (&self.slots[index], LINEAGE.get());
        slot.batch.store(ptr::from_ref(batch).cast_mut().cast(), Relaxed);
        slot.ancestors.store(if ptr::eq(lineage.board, self) { lineage.slots } else { 0 }, Relaxed);
        slot.background.store(lineage.background, Relaxed);
        slot.head_start.store(join == Join::AfterHeadStart, Relaxed);
        slot.posted.store(self.signal.ticket().0, Relaxed);
        slot.seats.open();
        Some(index)
    }

    fn work_until_finished(&self, index: usize, batch: &Batch) {
        loop {
            let ticket = self.signal.ticket();
            self.lineage(index).during(|| batch.take_turn(&self.signal, OWNER, false));
            if batch.is_finished() {
                return;
            }
            if !self.help(Wanted::NestedIn(index)) {
                self.wait_as_owner(ticket);
            }
        }
    }

    /// Returns once no other thread can reach the batch.
    fn take_down(&self, index: usize) {
        let seats = &self.slots[index].seats;
        if !seats.leave(OWNER) {
            loop {
                let ticket = self.signal.ticket();
                if seats.are_empty() {
                    break;
                }
                self.wait_as_owner(ticket);
            }
        }
        self.taken.fetch_and(!(1 << index), Release);
    }

    fn lineage(&self, index: usize) -> Lineage {
        let slot = &self.slots[index];
        let slots = slot.ancestors.load(Relaxed) | 1 << index;
        Lineage { board: self, slots, background: slot.background.load(Relaxed) }
    }

    /// Takes a turn at the first wanted batch that has a piece ready, and says whether there was one.
    pub(crate) fn help(&self, wanted: Wanted) -> bool {
        let mut taken = self.taken.load(Relaxed);
        let mut indices = iter::from_fn(|| {
            let index = taken.trailing_zeros() as usize;
            taken &= taken.checked_sub(1)?;
            Some(index)
        });
        indices.any(|index| self.slots[index].is(wanted) && self.visit(index, wanted))
    }

    fn visit(&self, index: usize, wanted: Wanted) -> bool {
        let slot = &self.slots[index];
        let Some(seat) = slot.seats.take(self.workers) else { return false };
        // Asked again, because the slot may have changed hands before this thread sat down.
        let helped = slot.is(wanted) && {
            // SAFETY: the owner stored the pointer before it opened the seats, and stays inside `run`, borrowing the
            // batch, until they are all empty. The reference is not used after this thread leaves its seat.
            let batch = unsafe { &*slot.batch.load(Relaxed) };
            let brief = matches!(wanted, Wanted::Background);
            self.lineage(index).during(|| batch.take_turn(&self.signal, seat, brief)) > 0
        };
        if slot.seats.leave(seat) {
            self.signal.announce(0);
        }
        helped
    }

    fn wait_as_owner(&self, ticket: Ticket) {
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

/// A job's panic is caught where it runs. Any other, say from a tracing subscriber, would free a batch that is in use
/// or leave its owner waiting for ever.
pub(crate) struct AbortOnUnwind;

impl Drop for AbortOnUnwind {
    fn drop(&mut self) {
        process::abort();
    }
}
