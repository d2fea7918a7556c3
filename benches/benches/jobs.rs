//! The job system beside rayon, on the same work and the same number of threads. rayon is timed from inside its pool.

#![allow(missing_docs, reason = "criterion generates a public function")]

use std::hint::black_box;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::thread;
use std::time::{Duration, Instant};

use criterion::{Bencher, Criterion, criterion_group, criterion_main};
use rayon::prelude::*;
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};
use storm_jobs::{Graph, GraphBuilder, Pool, Stages};

/// The graph is a square of layers, in which each node waits for two of the layer before.
const WIDTH: usize = 8;
const NODES: usize = WIDTH * WIDTH;
const PREDECESSORS: usize = 2;
const SPAWNED_JOBS: usize = 10_000;
const LOOP_ITEMS: usize = 100_000;
const LOOP_GRAIN: usize = 1024;

fn pools() -> (Pool, ThreadPool) {
    let ours = Pool::new(thread::available_parallelism().map_or(1, usize::from));
    let peer = ThreadPoolBuilder::new().num_threads(ours.workers()).build().unwrap();
    (ours, peer)
}

fn iterate_inside(bencher: &mut Bencher, pool: &ThreadPool, mut work: impl FnMut() + Send) {
    bencher.iter_custom(|iterations| {
        pool.install(|| {
            let start = Instant::now();
            (0..iterations).for_each(|_| work());
            start.elapsed()
        })
    });
}

fn busy(duration: Duration) {
    if !black_box(duration).is_zero() {
        let start = Instant::now();
        while start.elapsed() < duration {}
    }
}

fn successors(node: usize) -> impl Iterator<Item = usize> {
    let next_layer = (node / WIDTH + 1) * WIDTH;
    (0..PREDECESSORS).map(move |step| next_layer + (node + step) % WIDTH).filter(|&next| next < NODES)
}

struct Busy;

impl Stages for Busy {
    type Context<'a> = Duration;
}

fn busy_graph(nodes: usize, edges: impl Iterator<Item = (usize, usize)>) -> Graph<Busy> {
    let mut builder = GraphBuilder::<Busy>::new();
    let ids: Vec<_> = (0..nodes).map(|_| builder.job("busy", |duration, _| busy(*duration))).collect();
    edges.for_each(|(before, after)| builder.order(ids[before], ids[after]));
    builder.build().unwrap()
}

/// Like ours, this keeps its counters between runs, and goes straight on with one of the nodes that it makes ready.
fn run_on_rayon<'a>(scope: &Scope<'a>, waiting_for: &'a [AtomicUsize], node: usize, duration: Duration) {
    busy(duration);
    waiting_for[node].store(PREDECESSORS, Relaxed);
    let mut ready = successors(node).filter(|&next| waiting_for[next].fetch_sub(1, AcqRel) == 1);
    if let Some(next) = ready.next() {
        ready.for_each(|other| scope.spawn(move |scope| run_on_rayon(scope, waiting_for, other, duration)));
        run_on_rayon(scope, waiting_for, next, duration);
    }
}

fn graphs(criterion: &mut Criterion) {
    let (ours, peer) = pools();
    let mut graph = busy_graph(NODES, (0..NODES).flat_map(|node| successors(node).map(move |next| (node, next))));
    let waiting_for = &[const { AtomicUsize::new(PREDECESSORS) }; NODES];
    for (name, duration) in [("graph-empty", Duration::ZERO), ("graph-2us", Duration::from_micros(2))] {
        let mut group = criterion.benchmark_group(name);
        group.bench_function("storm-jobs", |bencher| bencher.iter(|| ours.run(&mut graph, &duration)));
        group.bench_function("rayon", |bencher| {
            iterate_inside(bencher, &peer, || {
                rayon::scope(|scope| {
                    (0..WIDTH)
                        .for_each(|root| scope.spawn(move |scope| run_on_rayon(scope, waiting_for, root, duration)));
                });
            });
        });
    }
}

/// Independent empty jobs. Ours are wired once, as a frame's are; rayon has no such form and makes them each time.
fn spawn(criterion: &mut Criterion) {
    let (ours, peer) = pools();
    let mut graph = busy_graph(SPAWNED_JOBS, std::iter::empty());
    let mut group = criterion.benchmark_group("spawn");
    group.bench_function("storm-jobs", |bencher| bencher.iter(|| ours.run(&mut graph, &Duration::ZERO)));
    group.bench_function("rayon", |bencher| {
        iterate_inside(bencher, &peer, || {
            rayon::scope(|scope| (0..SPAWNED_JOBS).for_each(|_| scope.spawn(|_| busy(Duration::ZERO))));
        });
    });
}

/// Detached jobs, made afresh on both sides. The caller helps until all have run.
fn spawn_background(criterion: &mut Criterion) {
    fn spawn_all(spawn: impl Fn(Arc<AtomicUsize>), help: impl Fn()) {
        let done = Arc::new(AtomicUsize::new(0));
        (0..SPAWNED_JOBS).for_each(|_| spawn(done.clone()));
        while done.load(Acquire) < SPAWNED_JOBS {
            help();
        }
    }
    let (ours, peer) = pools();
    let mut group = criterion.benchmark_group("spawn-background");
    group.bench_function("storm-jobs", |bencher| {
        let spawn = |done: Arc<AtomicUsize>| ours.spawn_background("count", move || _ = done.fetch_add(1, Release));
        bencher.iter(|| spawn_all(spawn, || _ = ours.run_background_job()));
    });
    group.bench_function("rayon", |bencher| {
        let spawn = |done: Arc<AtomicUsize>| rayon::spawn_fifo(move || _ = done.fetch_add(1, Release));
        iterate_inside(bencher, &peer, || spawn_all(spawn, || _ = rayon::yield_now()));
    });
}

fn parallel_for(criterion: &mut Criterion) {
    let (ours, peer) = pools();
    let update = |index: usize, item: &mut f32| *item = (*item + index as i32 as f32).sqrt();
    let on_ours = |items: &mut [f32]| ours.for_each("update", items, LOOP_GRAIN, update);
    let on_rayon = |items: &mut [f32]| {
        items.par_iter_mut().enumerate().with_min_len(LOOP_GRAIN).for_each(|(index, item)| update(index, item));
    };
    let (mut our_items, mut peer_items) = (vec![1.0; LOOP_ITEMS], vec![1.0; LOOP_ITEMS]);
    on_ours(&mut our_items);
    peer.install(|| on_rayon(&mut peer_items));
    assert_eq!(our_items, peer_items);

    let mut group = criterion.benchmark_group("parallel-for");
    group.bench_function("storm-jobs", |bencher| bencher.iter(|| on_ours(&mut our_items)));
    group.bench_function("rayon", |bencher| iterate_inside(bencher, &peer, || on_rayon(&mut peer_items)));
}

criterion_group!(benches, graphs, spawn, spawn_background, parallel_for);
criterion_main!(benches);
