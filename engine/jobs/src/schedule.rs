//! Runs declared jobs: in turn, or side by side along the edges that their data gives.

use std::ops::Range;
use std::ptr;
use std::time::{Duration, Instant};

use crate::declare::{Declaration, Jobs};
use crate::forecast::Forecast;
use crate::waiting::prepare_to_park;
use crate::{Graph, GraphBuilder, Pool, Stages, job_span};

/// When jobs that do not wait for each other run side by side. The result is the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Forks {
    /// By the times of the last few runs.
    #[default]
    WhenTheyPay,
    /// In every run, if the pool has a thread to offer.
    Always,
    /// In no run.
    Never,
}

/// One run's data, whatever its type.
struct Lent<'a> {
    is_wanted: &'a (dyn Fn(usize) -> bool + Sync),
    run: &'a (dyn Fn(usize) + Sync),
}

struct AnyJobs;

impl Stages for AnyJobs {
    type Context<'a> = Lent<'a>;

    fn is_wanted(lent: &Lent<'_>, job: usize) -> bool {
        (lent.is_wanted)(job)
    }
}

struct Shared<J>(*mut J);

// SAFETY: threads reach it only through `Jobs`, whose jobs may run on any.
unsafe impl<J: Jobs> Sync for Shared<J> {}

impl<J> Shared<J> {
    fn get(&self) -> *mut J {
        self.0
    }
}

/// The graph of a struct's [`jobs!`](crate::jobs), with their times. It borrows nothing, so it can be kept.
pub struct Schedule {
    /// When it forks.
    pub forks: Forks,
    table: &'static [Declaration],
    graph: Graph<AnyJobs>,
    /// How many of the first jobs have nothing that could run beside them.
    trunk: usize,
    forecast: Forecast,
    has_forked: bool,
}

impl Schedule {
    /// For the jobs of `J`, whatever its generic arguments.
    pub fn of<J: Jobs>() -> Self {
        let (table, mut builder) = (J::table(), GraphBuilder::<AnyJobs>::new());
        let ids = Vec::from_iter((0..table.len()).map(|job| builder.job(table[job].name, move |it, _| (it.run)(job))));
        // For each job, which of those above it it waits for, directly or not.
        let mut waits: Vec<Vec<bool>> = Vec::new();
        for (job, declaration) in table.iter().enumerate() {
            let mut waits_for = vec![false; job];
            // Nearest first, which leaves out every edge that others imply.
            for earlier in (0..job).rev() {
                if !waits_for[earlier] && declaration.conflicts(&table[earlier]).next().is_some() {
                    builder.order(ids[earlier], ids[job]);
                    waits_for[earlier] = true;
                    waits_for.iter_mut().zip(&waits[earlier]).for_each(|(own, through)| *own |= through);
                }
            }
            waits.push(waits_for);
        }
        let trunk = (0..table.len()).take_while(|&job| waits[job + 1..].iter().all(|later| later[job])).count();
        let mut graph = builder.build().expect("every edge leads to a later job");
        graph.set_timing(true);
        Self { forks: Forks::default(), table, graph, trunk, forecast: Forecast::new(table.len()), has_forked: false }
    }

    /// Runs each wanted job once. Unless it forks, all of them run on the caller, and no thread is woken for them.
    ///
    /// # Panics
    /// If a job does, as [`Pool::run`]; or if the schedule was made for another struct.
    pub fn run<J: Jobs>(&mut self, data: &mut J, pool: &Pool) {
        assert!(ptr::eq(self.table, J::table()), "this schedule is for other jobs");
        let (branches, workers) = (self.trunk..self.table.len(), pool.workers());
        // Now, so that the first run to fork allocates nothing.
        self.graph.make_room(workers);
        prepare_to_park();
        // The trunk comes before the choice, because it may set flags.
        let start = self.run_in_turn(data, 0..self.trunk, Instant::now());
        self.has_forked = workers > 1 && self.forks != Forks::Never && {
            let jobs = &self.graph.jobs;
            let wanted = branches.clone().filter(|&job| is_wanted(data, job));
            self.forecast.should_fork(wanted, |job| &jobs[job].successors, workers) || self.forks == Forks::Always
        };
        if self.has_forked {
            self.fork(data, pool);
            self.forecast.add_forked_run(start.elapsed());
        } else {
            self.run_in_turn(data, branches, start);
        }
    }

    /// One reading of the clock ends a job and starts the next. Gives the last.
    fn run_in_turn<J: Jobs>(&mut self, data: &mut J, jobs: Range<usize>, mut now: Instant) -> Instant {
        for index in jobs {
            let job = &mut self.graph.jobs[index];
            *job.nanoseconds.get_mut() = 0;
            if is_wanted(data, index) {
                let _span = job_span(job.name);
                // SAFETY: the whole of it is borrowed here.
                unsafe { J::run(data, index) };
                let start = std::mem::replace(&mut now, Instant::now());
                *job.nanoseconds.get_mut() = (now - start).as_nanos() as u64;
                self.forecast.add_job(index, *job.nanoseconds.get_mut());
            }
        }
        now
    }

    /// Runs all but the trunk.
    fn fork<J: Jobs>(&mut self, data: &mut J, pool: &Pool) {
        let (data, trunk) = (Shared(data), self.trunk);
        self.graph.jobs[trunk..].iter_mut().for_each(|job| *job.nanoseconds.get_mut() = 0);
        // A thread goes on with the longest branch itself, and leaves the short ones to those who must first wake.
        self.graph.prefer(|job| self.forecast.time_from(job));
        // SAFETY: the data is borrowed until the run ends. The graph calls both once for a job, in that job's turn, and
        // of any two jobs that conflict it starts the second after the first has ended.
        let (is_wanted, run) =
            unsafe { (|job| job >= trunk && J::is_wanted(data.get(), job), |job| J::run(data.get(), job)) };
        pool.run(&mut self.graph, &Lent { is_wanted: &is_wanted, run: &run });
    }

    /// Whether the last run offered jobs to other threads.
    pub fn has_forked(&self) -> bool {
        self.has_forked
    }

    /// Each job's name and its wall time in the last run, in the order declared. One that was left out took no time.
    pub fn timings(&self) -> impl ExactSizeIterator<Item = (&'static str, Duration)> {
        self.graph.timings()
    }

    /// As [`Graph::to_dot_with`], with each edge named after the fields that it is there for.
    pub fn to_dot_with(&self, times: &[Duration]) -> String {
        self.graph.draw(times, |from, to| Vec::from_iter(self.table[from].conflicts(&self.table[to])).join(", "))
    }
}

fn is_wanted<J: Jobs>(data: &J, job: usize) -> bool {
    // SAFETY: nothing writes what is borrowed here.
    unsafe { J::is_wanted(data, job) }
}
