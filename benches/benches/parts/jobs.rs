//! The job system alone. The `ratios` program sets the same work beside rayon and bevy_tasks.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::time::Duration;

use criterion::Criterion;
use portalstorm_benches::jobs::{self, GRAPHS, LOOP_ITEMS, SPAWNED_JOBS, Task};
use storm_jobs::Pool;

/// The caller helps until all have run.
fn spawn_background(pool: &Pool) {
    let done = Arc::new(AtomicUsize::new(0));
    for done in std::iter::repeat_n(done.clone(), SPAWNED_JOBS) {
        pool.spawn_background("count", move || _ = done.fetch_add(1, Release));
    }
    while done.load(Acquire) < SPAWNED_JOBS {
        pool.run_background_job();
    }
}

pub(crate) fn run(criterion: &mut Criterion) {
    let (pool, mut graph, mut items) = (jobs::pool(), jobs::graph(), vec![1.0; LOOP_ITEMS]);
    let mut group = criterion.benchmark_group("jobs");
    for (name, duration) in GRAPHS {
        group.bench_function(name, |b| b.iter(|| pool.run(&mut graph, &Task::Spin(duration))));
    }
    group.bench_function("spawn", |b| b.iter(|| jobs::spawn(&pool, &Task::Spin(Duration::ZERO))));
    group.bench_function("spawn-background", |b| b.iter(|| spawn_background(&pool)));
    group.bench_function("parallel-for", |b| b.iter(|| jobs::parallel_for(&pool, &mut items)));
    group.finish();
}
