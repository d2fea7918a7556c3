//! The job system beside rayon and bevy_tasks, each with as many threads at work as ours.

use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;

use anyhow::{Result, ensure};
use portalstorm_benches::jobs::{self, GRAPHS, LOOP_GRAIN, LOOP_ITEMS, NODES, PREDECESSORS, SPAWNED_JOBS, Task, WIDTH};
use rayon::prelude::*;

use crate::measure::{Bench, Comparison, mean_of};

/// rayon is timed from inside its pool, which spares it the hand-over from another thread.
fn rayon_pool(bench: &Bench) -> Result<rayon::ThreadPool> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(bench.pool.workers()).build()?)
}

/// The thread that opens a scope works too.
fn bevy_pool(bench: &Bench) -> bevy_tasks::TaskPool {
    bevy_tasks::TaskPoolBuilder::new().num_threads(bench.pool.workers() - 1).build()
}

/// The graph for a pool that has none. Like ours, it keeps its counters between runs, and a thread goes straight on
/// with one of the nodes that it makes ready.
struct Counters([AtomicUsize; NODES]);

impl Counters {
    fn new() -> Self {
        Self([const { AtomicUsize::new(PREDECESSORS) }; NODES])
    }

    #[inline]
    fn run_chain(&self, first: usize, task: &Task, spawn: impl Fn(usize)) {
        let mut next = Some(first);
        while let Some(node) = next {
            task.run(node);
            self.0[node].store(PREDECESSORS, Relaxed);
            let mut ready = jobs::successors(node).filter(|&next| self.0[next].fetch_sub(1, AcqRel) == 1);
            next = ready.next();
            ready.for_each(&spawn);
        }
    }

    fn spawn_on_rayon<'a>(&'a self, scope: &rayon::Scope<'a>, node: usize, task: &'a Task) {
        scope.spawn(move |scope| self.run_chain(node, task, |other| self.spawn_on_rayon(scope, other, task)));
    }

    fn spawn_on_bevy<'a>(&'a self, scope: &'a bevy_tasks::Scope<'a, '_, ()>, node: usize, task: &'a Task) {
        scope.spawn(async move { self.run_chain(node, task, |other| self.spawn_on_bevy(scope, other, task)) });
    }
}

/// Jobs that are checked once, and then timed.
struct Swarm {
    jobs: usize,
    duration: Duration,
    repeats: u32,
}

impl Swarm {
    fn check(&self, side: &str, run: impl FnOnce(&Task)) -> Result<()> {
        let [serial, found] = [(); 2].map(|()| (0..self.jobs).map(|_| AtomicU64::new(0)).collect::<Vec<_>>());
        (0..self.jobs).for_each(|job| Task::Tally(&serial).run(job));
        run(&Task::Tally(&found));
        let agree = serial.into_iter().map(AtomicU64::into_inner).eq(found.into_iter().map(AtomicU64::into_inner));
        ensure!(agree, "{side} did not run every job once and in order");
        Ok(())
    }

    fn sample(&self, mut run: impl FnMut(&Task)) -> Duration {
        mean_of(self.repeats, || run(&Task::Spin(self.duration)))
    }

    fn beside_rayon(
        &self,
        bench: &Bench,
        mut ours: impl FnMut(&Task),
        theirs: impl Fn(&Task) + Sync,
    ) -> Result<Comparison> {
        let pool = rayon_pool(bench)?;
        self.check("storm-jobs", &mut ours)?;
        pool.install(|| self.check("rayon", &theirs))?;
        bench.compare("rayon", || Ok(self.sample(&mut ours)), || Ok(pool.install(|| self.sample(&theirs))))
    }

    fn beside_bevy(
        &self,
        bench: &Bench,
        mut ours: impl FnMut(&Task),
        theirs: impl Fn(&bevy_tasks::TaskPool, &Task),
    ) -> Result<Comparison> {
        let pool = bevy_pool(bench);
        let theirs = |task: &Task| theirs(&pool, task);
        self.check("bevy_tasks", theirs)?;
        bench.compare("bevy_tasks", || Ok(self.sample(&mut ours)), || Ok(self.sample(theirs)))
    }
}

fn graph_on_rayon(counters: &Counters, task: &Task) {
    rayon::scope(|scope| (0..WIDTH).for_each(|root| counters.spawn_on_rayon(scope, root, task)));
}

fn graph_on_bevy(pool: &bevy_tasks::TaskPool, counters: &Counters, task: &Task) {
    pool.scope(|scope| (0..WIDTH).for_each(|root| counters.spawn_on_bevy(scope, root, task)));
}

pub(crate) fn graph_empty(bench: &Bench) -> Result<Vec<Comparison>> {
    let (mut graph, counters) = (jobs::graph(), Counters::new());
    let swarm = Swarm { jobs: NODES, duration: GRAPHS[0].1, repeats: 1000 };
    let mut ours = |task: &Task| bench.pool.run(&mut graph, task);
    Ok(vec![
        swarm.beside_rayon(bench, &mut ours, |task| graph_on_rayon(&counters, task))?,
        swarm.beside_bevy(bench, &mut ours, |pool, task| graph_on_bevy(pool, &counters, task))?,
    ])
}

pub(crate) fn graph_2us(bench: &Bench) -> Result<Vec<Comparison>> {
    let (mut graph, counters) = (jobs::graph(), Counters::new());
    let swarm = Swarm { jobs: NODES, duration: GRAPHS[1].1, repeats: 20 };
    let ours = |task: &Task| bench.pool.run(&mut graph, task);
    Ok(vec![swarm.beside_rayon(bench, ours, |task| graph_on_rayon(&counters, task))?])
}

/// Every side makes each job as a closure of its own on the heap, waits for them all and frees them, all timed.
pub(crate) fn spawn(bench: &Bench) -> Result<Vec<Comparison>> {
    let swarm = Swarm { jobs: SPAWNED_JOBS, duration: Duration::ZERO, repeats: 4 };
    let ours = |task: &Task| jobs::spawn(&bench.pool, task);
    Ok(vec![
        swarm.beside_rayon(bench, ours, |task| {
            rayon::scope(|scope| (0..SPAWNED_JOBS).for_each(|job| scope.spawn(move |_| task.run(job))));
        })?,
        swarm.beside_bevy(bench, ours, |pool, task| {
            pool.scope(|scope| (0..SPAWNED_JOBS).for_each(|job| scope.spawn(async move { task.run(job) })));
        })?,
    ])
}

pub(crate) fn parallel_for(bench: &Bench) -> Result<Vec<Comparison>> {
    const REPEATS: u32 = 50;
    let (pool, mut ours, mut theirs) = (rayon_pool(bench)?, vec![1.0; LOOP_ITEMS], vec![1.0; LOOP_ITEMS]);
    let on_rayon = |items: &mut [f32]| {
        items.par_iter_mut().enumerate().with_min_len(LOOP_GRAIN).for_each(|(index, item)| jobs::update(index, item));
    };
    // Checked after one run, as many would take the items to the same limit even if some were missed.
    jobs::parallel_for(&bench.pool, &mut ours);
    pool.install(|| on_rayon(&mut theirs));
    ensure!(ours == theirs, "the two loops give different items");
    Ok(vec![bench.compare(
        "rayon",
        || Ok(mean_of(REPEATS, || jobs::parallel_for(&bench.pool, &mut ours))),
        || Ok(pool.install(|| mean_of(REPEATS, || on_rayon(&mut theirs)))),
    )?])
}
