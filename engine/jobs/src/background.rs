//! Jobs that no frame waits for.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};

use crossbeam::queue::{ArrayQueue, SegQueue};
use crossbeam::utils::CachePadded;

use crate::board::{Board, Wanted};
use crate::lineage::as_background;
use crate::{Pool, job_span};

struct Job {
    name: &'static str,
    work: Box<dyn FnOnce() + Send>,
}

impl Job {
    fn run(self) {
        let _span = job_span(self.name);
        as_background(self.work);
    }
}

pub(crate) struct Background {
    queue: SegQueue<Job>,
    /// How many more of the pool's threads may take up background work.
    permits: CachePadded<AtomicUsize>,
    /// The first panic that nobody has been told of.
    panic: ArrayQueue<Box<dyn Any + Send>>,
}

impl Background {
    pub(crate) fn new(threads: usize) -> Self {
        // One thread is kept for frame work, unless it is the only one.
        let permits = AtomicUsize::new(threads.saturating_sub(1).max(1));
        Self { queue: SegQueue::new(), permits: permits.into(), panic: ArrayQueue::new(1) }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub(crate) fn clear(&self) {
        while self.queue.pop().is_some() {}
    }

    /// Does a little background work on one of the pool's threads, and says whether it did. A thread that gets no
    /// permit may sleep, because those that have one look again after giving it back.
    pub(crate) fn work(&self, board: &Board) -> bool {
        if self.permits.fetch_update(AcqRel, Acquire, |permits| permits.checked_sub(1)).is_err() {
            return false;
        }
        // Finishing a job that has begun comes before starting another.
        let worked = board.help(Wanted::Background) || self.queue.pop().map(|job| self.run_caught(job)).is_some();
        self.permits.fetch_add(1, Release);
        worked
    }

    fn run_caught(&self, job: Job) {
        if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| job.run())) {
            // If one is waiting already, this one goes no further than the panic hook.
            let _ = self.panic.push(payload);
        }
    }
}

impl Pool {
    /// Queues a job that no frame waits for. Jobs start in the order queued, on the pool's own threads when those have
    /// no frame work; if there are several threads, one is always kept from them. Loops that the job starts are
    /// background work too.
    ///
    /// A pool of one worker has no threads: its jobs wait for [`run_background_job`](Self::run_background_job).
    ///
    /// The job may outlive its caller, so it cannot borrow:
    /// ```compile_fail,E0373
    /// let name = String::from("Holtburg");
    /// storm_jobs::Pool::new(2).spawn_background("greet", || println!("{name}"));
    /// ```
    pub fn spawn_background(&self, name: &'static str, job: impl FnOnce() + Send + 'static) {
        self.shared.background.queue.push(Job { name, work: Box::new(job) });
        self.shared.board.signal.announce(1);
    }

    /// Runs the oldest queued background job on this thread. Returns `false` if none is queued, though some may still
    /// be running on other threads.
    ///
    /// # Panics
    /// If the job does, or as [`check_background`](Self::check_background) does.
    pub fn run_background_job(&self) -> bool {
        self.check_background();
        self.shared.background.queue.pop().map(Job::run).is_some()
    }

    /// Passes on a background job's panic. Cheap enough to call every frame.
    ///
    /// # Panics
    /// With the first panic of a background job on the pool's threads since the last check.
    pub fn check_background(&self) {
        if let Some(payload) = self.shared.background.panic.pop() {
            panic::resume_unwind(payload);
        }
    }
}
