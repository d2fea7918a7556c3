//! The real sleep and seat code, compiled against loom.

#[path = "../../src/seats.rs"]
mod seats;
#[path = "../../src/sleep/mod.rs"]
mod sleep;

/// loom's types with parking_lot's interface.
mod sync {
    pub(crate) use loom::sync::atomic::AtomicU64;

    pub(crate) struct Mutex<T>(loom::sync::Mutex<T>);
    pub(crate) struct Guard<'a, T>(Option<loom::sync::MutexGuard<'a, T>>);
    pub(crate) struct Condvar(loom::sync::Condvar);

    impl<T> Mutex<T> {
        pub(crate) fn new(value: T) -> Self {
            Self(loom::sync::Mutex::new(value))
        }

        pub(crate) fn lock(&self) -> Guard<'_, T> {
            Guard(self.0.lock().ok())
        }
    }

    impl Condvar {
        pub(crate) fn new() -> Self {
            Self(loom::sync::Condvar::new())
        }

        pub(crate) fn wait<T>(&self, guard: &mut Guard<'_, T>) {
            guard.0 = self.0.wait(guard.0.take().unwrap()).ok();
        }

        pub(crate) fn notify_one(&self) {
            self.0.notify_one();
        }
    }
}

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use loom::cell::UnsafeCell;
use loom::sync::atomic::AtomicBool;
use loom::thread::{self, JoinHandle};

use seats::{OWNER, Seats};
use sleep::{Signal, Sleeper, Ticket};

/// Models of three threads are explored up to this many preemptions, to keep them quick.
const PREEMPTIONS: Option<usize> = Some(3);

fn model(preemption_bound: Option<usize>, body: fn(Arc<World>)) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = preemption_bound;
    builder.check(move || {
        let flags = [AtomicBool::new(false), AtomicBool::new(false)];
        body(Arc::new(World { signal: Signal::new(), flags, seats: Seats::new(), batch: UnsafeCell::new(()) }));
    });
}

struct World {
    signal: Signal,
    /// Read and written `Relaxed`, so that only the signal can order them.
    flags: [AtomicBool; 2],
    seats: Seats,
    /// loom fails the model if a write to this is not ordered with every other use.
    batch: UnsafeCell<()>,
}

// SAFETY: the cell holds no data, and its pointer is never followed.
unsafe impl Sync for World {}

impl World {
    fn wait_until(&self, sleeper: Sleeper, condition: impl Fn() -> bool) {
        loop {
            let ticket = self.signal.ticket();
            if condition() {
                return;
            }
            self.signal.sleep(sleeper, ticket);
        }
    }

    fn wait_for(&self, sleeper: Sleeper, flag: usize) {
        self.wait_until(sleeper, || self.flags[flag].load(Relaxed));
    }

    fn raise(&self, flag: usize, workers: usize) {
        self.flags[flag].store(true, Relaxed);
        self.signal.announce(workers);
    }
}

fn spawn(world: &Arc<World>, body: impl FnOnce(&World) + 'static) -> JoinHandle<()> {
    let world = world.clone();
    thread::spawn(move || body(&world))
}

#[test]
fn a_worker_gets_its_job_and_the_owner_hears_that_it_is_done() {
    model(None, |world| {
        let worker = spawn(&world, |world| {
            world.wait_for(Sleeper::Worker, 0);
            world.raise(1, 0);
        });
        world.raise(0, 1);
        world.wait_for(Sleeper::Owner, 1);
        worker.join().unwrap();
    });
}

#[test]
fn a_woken_worker_wakes_the_next() {
    model(PREEMPTIONS, |world| {
        let pass_on = |world: &World| {
            world.wait_for(Sleeper::Worker, 0);
            world.signal.announce(1);
        };
        let workers = [spawn(&world, pass_on), spawn(&world, pass_on)];
        world.raise(0, 1);
        workers.into_iter().for_each(|worker| worker.join().unwrap());
    });
}

#[test]
fn stopping_wakes_every_worker() {
    model(PREEMPTIONS, |world| {
        let workers = [0, 1].map(|_| spawn(&world, |world| world.wait_for(Sleeper::Worker, 0)));
        world.raise(0, 64);
        workers.into_iter().for_each(|worker| worker.join().unwrap());
    });
}

#[test]
fn one_owner_cannot_take_the_wake_up_of_another() {
    model(PREEMPTIONS, |world| {
        let [first, second] = [0, 1].map(|flag| spawn(&world, move |world| world.wait_for(Sleeper::Owner, flag)));
        world.raise(1, 0);
        second.join().unwrap();
        world.raise(0, 0);
        first.join().unwrap();
    });
}

#[test]
fn helpers_use_a_batch_only_while_its_owner_keeps_it() {
    model(PREEMPTIONS, |world| {
        let visit = |world: &World| {
            if let Some(seat) = world.seats.take(3) {
                world.batch.with(|_| ());
                if world.seats.leave(seat) {
                    world.signal.announce(0);
                }
            }
        };
        let helpers = [spawn(&world, visit), spawn(&world, visit)];
        world.batch.with_mut(|_| ());
        world.seats.open();
        thread::yield_now();
        if !world.seats.leave(OWNER) {
            world.wait_until(Sleeper::Owner, || world.seats.are_empty());
        }
        world.batch.with_mut(|_| ());
        helpers.into_iter().for_each(|helper| helper.join().unwrap());
    });
}

#[test]
fn tickets_stay_in_order_when_the_count_wraps() {
    let (last, first) = (Ticket(u64::MAX << 16), Ticket(0));
    assert!(last.is_before(first) && !first.is_before(last) && !first.is_before(first));
}
