//! The threads, and the order in which they look for work.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, JoinHandle};
use std::{fmt, mem};

use crossbeam::sync::WaitGroup;

use crate::background::Background;
use crate::board::{AbortOnUnwind, Board, Wanted};
use crate::waiting::prepare_to_park;

/// How many threads this process can run at once, which is the usual size for a [`Pool`]; 1 if the system does not say.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// The threads that run jobs. Any thread may use it, also several at once and from inside jobs.
///
/// Dropping it waits for the background jobs that are running and drops those still queued.
pub struct Pool {
    pub(crate) shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
}

pub(crate) struct Shared {
    pub(crate) board: Board,
    pub(crate) background: Background,
    stopping: AtomicBool,
}

impl Pool {
    /// The most workers that a pool has.
    pub const MAX_WORKERS: usize = u64::BITS as usize;

    /// Starts a pool. `workers` counts the calling thread, so 1 is serial and starts no thread. It is clamped to
    /// between 1 and [`MAX_WORKERS`](Self::MAX_WORKERS).
    ///
    /// # Panics
    /// If the system refuses to start a thread.
    pub fn new(workers: usize) -> Self {
        let workers = workers.clamp(1, Self::MAX_WORKERS);
        let shared =
            Shared { board: Board::new(workers), background: Background::new(workers - 1), stopping: false.into() };
        let mut pool = Self { shared: Arc::new(shared), threads: Vec::new() };
        // Starting a thread allocates, and that must be over before the first frame.
        let started = WaitGroup::new();
        for index in 1..workers {
            let (shared, started) = (pool.shared.clone(), started.clone());
            let thread = thread::Builder::new().name(format!("worker {index}")).spawn(move || {
                prepare_to_park();
                drop(started);
                shared.work_until_stopped();
            });
            pool.threads.push(thread.expect("the system refused to start a worker thread"));
        }
        started.wait();
        pool
    }

    /// How many threads can work on a graph or loop, counting the caller.
    pub fn workers(&self) -> usize {
        self.shared.board.workers
    }
}

impl Shared {
    fn work_until_stopped(&self) {
        let abort = AbortOnUnwind;
        let board = &self.board;
        let mut ticket = board.signal.ticket();
        while !self.stopping.load(Relaxed) {
            // A batch in its head start is not taken, but must not lose this thread to a background job either.
            let posted_before = if self.background.is_empty() { ticket } else { board.signal.ticket() };
            let worked = board.help(Wanted::Frame(posted_before)) || self.background.work(board);
            ticket = if worked { board.signal.ticket() } else { board.wait_as_worker(ticket) };
        }
        mem::forget(abort);
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shared.stopping.store(true, Relaxed);
        self.shared.board.signal.announce(Self::MAX_WORKERS);
        self.shared.background.clear();
        // A background job may hold the last reference to the pool, and its thread cannot join itself.
        for thread in self.threads.drain(..).filter(|thread| thread.thread().id() != thread::current().id()) {
            thread.join().expect("workers abort rather than unwind");
        }
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Pool").field("workers", &self.workers()).finish_non_exhaustive()
    }
}
