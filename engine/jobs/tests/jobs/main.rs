//! Tests of the job system through its public interface, and loom models of its protocols.

mod allocation;
mod background;
mod graphs;
mod loops;
mod models;
mod schedules;
mod spans;

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::{Duration, Instant};

use storm_jobs::Stages;

const WORKER_COUNTS: [usize; 4] = [1, 2, 3, 8];
/// Only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(60);

/// Stages whose context is a borrowed `T`.
struct Borrowing<T>(T);

impl<T: Sync + 'static> Stages for Borrowing<T> {
    type Context<'a> = &'a T;
}

fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "still waiting");
        thread::sleep(Duration::from_micros(100));
    }
}

/// Returns once `threads` threads are in here together.
fn meet(arrived: &AtomicUsize, threads: usize) {
    arrived.fetch_add(1, SeqCst);
    wait_until(|| arrived.load(SeqCst) >= threads);
}

/// Gives idle workers the chance to fall asleep, or to do something that they should not.
fn pause() {
    thread::sleep(Duration::from_millis(5));
}

fn panic_message(work: impl FnOnce()) -> &'static str {
    *panic::catch_unwind(AssertUnwindSafe(work)).expect_err("no panic arrived").downcast().unwrap()
}
