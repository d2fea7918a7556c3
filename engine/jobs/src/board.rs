//! Where owners post their batches and other threads find them.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64};
use std::{array, iter, mem, process, ptr};

use crossbeam::utils::CachePadded;

use crate::batch::{self, Batch};
use crate::lineage::Lineage;
use crate::seats::{OWNER, Seats};
use crate::sleep::{Signal, Ticket};
use crate::waiting::prepare_to_park;

/// How many batches can be posted at once. The owner of one more runs it alone.
const SLOTS: usize = u64::BITS as usize;

/// When a spinning worker may join a new batch.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Join {
    /// The batch is known to be long.
    AtOnce,
    AfterHeadStart,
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
        let (slot, lineage) = (&self.slots[index], Lineage::current());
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
}

/// A job's panic is caught where it runs. Any other, say from a tracing subscriber, would free a batch that is in use
/// or leave its owner waiting for ever.
pub(crate) struct AbortOnUnwind;

impl Drop for AbortOnUnwind {
    fn drop(&mut self) {
        process::abort();
    }
}
