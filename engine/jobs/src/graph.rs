//! A built graph, and running it.

use std::cmp::Reverse;
use std::fmt;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use crossbeam::queue::ArrayQueue;

use crate::batch::{Batch, Turn};
use crate::board::Join;
use crate::ranges::Ranges;
use crate::{Pool, job_span};

/// A graph that takes this long is worth sharing from its first job.
const LONG_RUN: Duration = Duration::from_micros(25);

/// Names the context that a graph's jobs are given. The context may borrow data for a single run, while the graph
/// itself has no lifetime and can be stored.
///
/// Jobs on several threads share the context, so this does not compile:
/// ```compile_fail,E0277
/// struct Counting;
/// impl storm_jobs::Stages for Counting {
///     type Context<'a> = &'a std::cell::Cell<u32>;
/// }
/// ```
pub trait Stages {
    /// What one run works on.
    type Context<'a>: Sync;

    /// Asked in each job's turn, with its place in the order added. One that is not wanted has no span and is not timed.
    #[inline]
    fn is_wanted(_context: &Self::Context<'_>, _job: usize) -> bool {
        true
    }
}

pub(crate) type Body<S> = Box<dyn for<'a> Fn(&<S as Stages>::Context<'a>, &Pool) + Send + Sync>;

pub(crate) struct Job<S: Stages> {
    pub(crate) name: &'static str,
    body: Body<S>,
    /// The jobs that wait for this one, those with the longest chain behind them first.
    pub(crate) successors: Vec<usize>,
    pub(crate) predecessors: usize,
    /// How many predecessors have yet to finish in this run.
    waiting_for: AtomicUsize,
    pub(crate) nanoseconds: AtomicU64,
}

impl<S: Stages> Job<S> {
    pub(crate) fn new(name: &'static str, body: Body<S>) -> Self {
        Self { name, body, successors: Vec::new(), predecessors: 0, waiting_for: 0.into(), nanoseconds: 0.into() }
    }

    fn duration(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.load(Relaxed))
    }

    #[inline]
    fn run(&self, index: usize, context: &S::Context<'_>, pool: &Pool, timed: bool) {
        if !S::is_wanted(context, index) {
            return;
        }
        let _span = job_span(self.name);
        let start = timed.then(Instant::now);
        (self.body)(context, pool);
        if let Some(start) = start {
            self.nanoseconds.store(start.elapsed().as_nanos() as u64, Relaxed);
        }
    }

    /// Notes that a predecessor has finished, and says whether it was the last.
    #[inline]
    fn arrive(&self) -> bool {
        // The last to arrive acquires what the others released. It has no rival, so a plain load is enough for it.
        let last = self.waiting_for.load(Acquire) == 1 || self.waiting_for.fetch_sub(1, AcqRel) == 1;
        if last {
            self.rewind();
        }
        last
    }

    fn rewind(&self) {
        self.waiting_for.store(self.predecessors, Relaxed);
    }
}

/// Jobs and the order between them. Made by a [`GraphBuilder`](crate::GraphBuilder) and run by [`Pool::run`].
pub struct Graph<S: Stages> {
    /// In the order added.
    pub(crate) jobs: Vec<Job<S>>,
    /// Every job, after all that it waits for. Those that wait for nothing come first.
    pub(crate) sorted: Vec<usize>,
    roots: usize,
    /// No two jobs can run at once, so there is nothing to offer the pool.
    is_chain: bool,
    /// Places in `sorted` of the roots that have not started.
    unstarted_roots: Box<Ranges>,
    /// For each seat, the jobs that its thread made ready and could not run at once. Each has room for them all,
    /// where a growing and shrinking deque would allocate in mid-frame.
    ready: Vec<ArrayQueue<usize>>,
    /// Judged by the last run.
    join: Join,
    timed: bool,
}

impl<S: Stages> Graph<S> {
    pub(crate) fn new(jobs: Vec<Job<S>>, sorted: Vec<usize>) -> Self {
        jobs.iter().for_each(Job::rewind);
        let roots = jobs.iter().filter(|job| job.predecessors == 0).count();
        Self {
            is_chain: roots == 1 && jobs.iter().all(|job| job.successors.len() <= 1),
            jobs,
            sorted,
            roots,
            unstarted_roots: Box::new(Ranges::new()),
            ready: Vec::new(),
            join: Join::AfterHeadStart,
            timed: false,
        }
    }

    /// Switches the timing of jobs on or off. It is off at first, and costs two clock reads a job.
    pub fn set_timing(&mut self, on: bool) {
        if self.timed && !on {
            self.jobs.iter_mut().for_each(|job| *job.nanoseconds.get_mut() = 0);
        }
        self.timed = on;
    }

    /// Each job's name and its wall time in the last run, in the order added. The times are zero while timing is off.
    pub fn timings(&self) -> impl ExactSizeIterator<Item = (&'static str, Duration)> {
        self.jobs.iter().map(|job| (job.name, job.duration()))
    }

    #[inline]
    pub(crate) fn make_room(&mut self, workers: usize) {
        if self.ready.len() < workers {
            let capacity = (self.jobs.len() - self.roots).max(1);
            self.ready.resize_with(workers, || ArrayQueue::new(capacity));
        }
    }

    /// Of the jobs that become ready together, a thread goes on with the one of the highest `rank`.
    pub(crate) fn prefer(&mut self, rank: impl Fn(usize) -> u64) {
        let successors = self.jobs.iter_mut().map(|job| &mut job.successors[..]);
        for jobs in successors.chain([&mut self.sorted[..self.roots]]) {
            jobs.sort_unstable_by_key(|&job| Reverse(rank(job)));
        }
    }

    fn work(&self, turn: &Turn, context: &S::Context<'_>, pool: &Pool) -> usize {
        let mut done = 0;
        while let Some(first) = self.find_ready(turn) {
            let mut next = Some(first);
            while let Some(index) = next {
                let job = &self.jobs[index];
                turn.run(|| job.run(index, context, pool, self.timed));
                done += 1;
                next = self.release_successors(job, turn);
            }
            if turn.brief {
                break;
            }
        }
        done
    }

    #[inline]
    fn find_ready(&self, turn: &Turn) -> Option<usize> {
        // Roots first, then the oldest ready job: one that is put off leaves its whole chain for the end of the run.
        if let Some(place) = self.unstarted_roots.pop(turn) {
            return Some(self.sorted[place]);
        }
        let stolen_root = || self.unstarted_roots.steal(turn).map(|place| self.sorted[place]);
        self.ready[turn.seat].pop().or_else(stolen_root).or_else(|| self.steal(turn))
    }

    fn steal(&self, turn: &Turn) -> Option<usize> {
        turn.other_seats().map(|seat| &self.ready[seat]).find_map(|queue| {
            let index = queue.pop()?;
            turn.offer(queue.len());
            Some(index)
        })
    }

    /// Returns the first job that `job` made ready, for this thread to go on with, and queues the others.
    #[inline]
    fn release_successors(&self, job: &Job<S>, turn: &Turn) -> Option<usize> {
        let mut ready = job.successors.iter().copied().filter(|&index| self.jobs[index].arrive());
        let next = ready.next()?;
        let mut queued = 0;
        for index in ready {
            self.ready[turn.seat].push(index).expect("the queue has room for every job");
            queued += 1;
        }
        turn.offer(queued);
        Some(next)
    }
}

impl<S: Stages> fmt::Debug for Graph<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_map().entries(self.timings()).finish()
    }
}

impl Pool {
    /// Runs each job of `graph` once, after those that it is ordered behind, and returns when all are done. The
    /// caller works too. Only a graph's first run on a pool of this size allocates.
    ///
    /// # Panics
    /// If a job does, once the jobs already running have ended. The rest are skipped. Pool and graph stay usable.
    pub fn run<S: Stages>(&self, graph: &mut Graph<S>, context: &S::Context<'_>) {
        let workers = self.workers();
        if workers == 1 || graph.is_chain {
            return graph.sorted.iter().for_each(|&index| graph.jobs[index].run(index, context, self, graph.timed));
        }
        graph.make_room(workers);
        graph.unstarted_roots.fill(u32::try_from(graph.roots).expect("a graph has fewer than 2^32 jobs"));
        let start = Instant::now();
        let work = |turn: &Turn| graph.work(turn, context, self);
        self.shared.board.run(Batch::new(graph.jobs.len(), workers, &work), graph.roots, graph.join);
        graph.join = if start.elapsed() >= LONG_RUN { Join::AtOnce } else { Join::AfterHeadStart };
    }
}
