use std::hint::black_box;
use std::sync::atomic::AtomicUsize;

use storm_jobs::{Forks, GraphBuilder, Pool, Schedule};
use storm_testkit::heap;

use crate::schedules::Sums;
use crate::{Borrowing, WORKER_COUNTS, meet, pause};

#[global_allocator]
static ALLOCATOR: heap::Counting = heap::Counting;

/// The allocations so far on all the pool's threads and this one.
fn allocations(pool: &Pool) -> usize {
    let (arrived, counts) = (AtomicUsize::new(0), &mut [0; Pool::MAX_WORKERS][..pool.workers()]);
    pool.for_each("count", counts, 1, |_, count| {
        meet(&arrived, pool.workers());
        *count = heap::so_far().allocations;
    });
    counts.iter().sum()
}

#[test]
fn frames_allocate_nothing_on_any_thread_after_the_first() {
    let mut builder = GraphBuilder::<Borrowing<bool>>::new();
    let fork = builder.job("fork", |_, _| ());
    let join = builder.job("join", |_, pool| {
        pool.for_each("rows", &mut [[0; 100]; 100], 1, |_, row| pool.for_each("cells", row, 8, |at, cell| *cell = at));
    });
    // Far more than a deque starts with room for. A slow one sends the other threads to sleep.
    for index in 0..500 {
        let branch = builder.job("branch", move |&&slow, _| _ = (slow && index == 250).then(pause));
        builder.order(fork, branch);
        builder.order(branch, join);
    }
    let mut graph = builder.build().unwrap();
    graph.set_timing(true);
    for pool in WORKER_COUNTS.map(Pool::new) {
        pool.run(&mut graph, &&false);
        let before = allocations(&pool);
        for frame in 0..500 {
            pool.run(&mut graph, &&(frame % 50 == 0));
            black_box(graph.timings().last());
        }
        assert_eq!(allocations(&pool), before, "{pool:?}");
        pool.for_each("allocate", &mut [(); 10], 1, |_, ()| drop(black_box(Box::new(1))));
        assert_eq!(allocations(&pool), before + 10);
    }
}

#[test]
fn a_schedule_allocates_nothing_after_its_first_run_even_when_it_first_forks() {
    for pool in WORKER_COUNTS.map(Pool::new) {
        let (mut schedule, mut sums) = (Schedule::of::<Sums>(), Sums::default());
        schedule.run(&mut sums, &pool);
        let before = allocations(&pool);
        for forks in [Forks::WhenTheyPay, Forks::Always].into_iter().cycle().take(100) {
            schedule.forks = forks;
            schedule.run(&mut sums, &pool);
        }
        assert_eq!(allocations(&pool), before, "{pool:?}");
    }
}
