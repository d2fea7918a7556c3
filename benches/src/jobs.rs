//! Work for a job system: a graph, a swarm of small jobs and a loop, each with our way of running it.

use std::hint::black_box;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use storm_jobs::{Graph, GraphBuilder, Pool, Stages};

/// The graph is a square of layers, in which each node waits for two of the layer before.
pub const WIDTH: usize = 8;
/// In the graph.
pub const NODES: usize = WIDTH * WIDTH;
/// Of each node after the first layer.
pub const PREDECESSORS: usize = 2;
/// The graph's cases, with the time that a node takes.
pub const GRAPHS: [(&str, Duration); 2] = [("graph-empty", Duration::ZERO), ("graph-2us", Duration::from_micros(2))];
/// In the swarm.
pub const SPAWNED_JOBS: usize = 10_000;
/// In the loop.
pub const LOOP_ITEMS: usize = 100_000;
/// The least that a thread takes of the loop.
pub const LOOP_GRAIN: usize = 1024;

/// As many workers as the client has by default.
pub fn pool() -> Pool {
    Pool::new(storm_config::default_workers())
}

/// The nodes that wait for `node`.
#[inline]
pub fn successors(node: usize) -> impl Iterator<Item = usize> {
    let next_layer = (node / WIDTH + 1) * WIDTH;
    (0..PREDECESSORS).map(move |step| next_layer + (node + step) % WIDTH).filter(|&next| next < NODES)
}

/// What each job does.
#[derive(Clone, Copy)]
pub enum Task<'a> {
    /// Keeps its thread busy.
    Spin(Duration),
    /// Adds one to its own tally, and then that to the tallies of its successors in the graph. The result is the
    /// same as that of a serial run only if every job ran once, and in order.
    Tally(&'a [AtomicU64]),
}

impl Task<'_> {
    /// Does the work of the job with this number.
    #[inline]
    pub fn run(&self, job: usize) {
        match *black_box(self) {
            Self::Spin(Duration::ZERO) => {}
            Self::Spin(duration) => {
                let start = Instant::now();
                while start.elapsed() < duration {}
            }
            Self::Tally(tallies) => {
                let own = tallies[job].fetch_add(1, Relaxed) + 1;
                if tallies.len() == NODES {
                    successors(job).for_each(|next| _ = tallies[next].fetch_add(own, Relaxed));
                }
            }
        }
    }
}

/// Jobs that are given a [`Task`].
pub struct Tasks;

impl Stages for Tasks {
    type Context<'a> = Task<'a>;
}

fn wire(jobs: usize, edges: impl Iterator<Item = (usize, usize)>) -> Graph<Tasks> {
    let mut builder = GraphBuilder::<Tasks>::new();
    let ids: Vec<_> = (0..jobs).map(|job| builder.job("task", move |task, _| task.run(job))).collect();
    edges.for_each(|(before, after)| builder.order(ids[before], ids[after]));
    builder.build().expect("every edge leads to a later job")
}

/// The graph, wired once as a frame's is.
pub fn graph() -> Graph<Tasks> {
    wire(NODES, (0..NODES).flat_map(|node| successors(node).map(move |next| (node, next))))
}

/// Makes each job of the swarm afresh, runs them all and frees them.
pub fn spawn(pool: &Pool, task: &Task) {
    pool.run(&mut wire(SPAWNED_JOBS, std::iter::empty()), task);
}

/// The loop's body.
#[inline]
pub fn update(index: usize, item: &mut f32) {
    *item = (*item + index as i32 as f32).sqrt();
}

/// Runs the loop.
pub fn parallel_for(pool: &Pool, items: &mut [f32]) {
    pool.for_each("update", items, LOOP_GRAIN, update);
}
