use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;

use storm_jobs::Pool;

use crate::{WORKER_COUNTS, meet, panic_message, pause, wait_until};

#[test]
fn every_item_is_visited_once_with_its_index() {
    for pool in WORKER_COUNTS.map(Pool::new) {
        for length in [0, 1, 2, 63, 64, 65, 1000, 100_003] {
            for grain in [0, 1, 7, 64, usize::MAX] {
                let mut items = vec![0; length];
                pool.for_each("count", &mut items, grain, |index, item| *item += index + 1);
                assert!(items.into_iter().eq(1..=length), "{length} by {grain} on {pool:?}");
            }
        }
    }
}

#[test]
fn every_shared_job_runs_once() {
    for pool in WORKER_COUNTS.map(Pool::new) {
        for length in [0, 1, 63, 64, 65, 128, 1000] {
            let mut items = vec![0; length];
            pool.share("count", items.iter_mut().zip(1..), |(item, number)| *item += number);
            assert!(items.into_iter().eq(1..=length), "{length} on {pool:?}");
        }
    }
}

#[test]
fn joined_jobs_overlap_only_when_that_is_worth_it() {
    let (pool, caller, arrived) = (Pool::new(2), thread::current().id(), AtomicUsize::new(0));
    pool.join("meet", true, || meet(&arrived, 2), || meet(&arrived, 2));
    let (mut first, mut second) = (None, None);
    pool.join("in turn", false, || first = Some(thread::current().id()), || second = Some(thread::current().id()));
    assert_eq!((arrived.into_inner(), first, second), (2, Some(caller), Some(caller)));
}

#[test]
fn map_keeps_the_order() {
    let numbers: Vec<u32> = (0..5000).collect();
    let expected: Vec<String> = numbers.iter().map(u32::to_string).collect();
    for pool in WORKER_COUNTS.map(Pool::new) {
        assert_eq!(pool.map("print", &numbers, u32::to_string), expected);
    }
}

#[test]
fn the_worker_count_is_clamped() {
    assert_eq!([0, 3, usize::MAX].map(|workers| Pool::new(workers).workers()), [1, 3, Pool::MAX_WORKERS]);
}

#[test]
fn a_loop_wakes_the_whole_pool_whose_threads_have_names() {
    for workers in [2, 8, Pool::MAX_WORKERS] {
        let pool = Pool::new(workers);
        for _ in 0..3 {
            pause();
            let arrived = AtomicUsize::new(0);
            let names = pool.map("meet", &vec![(); workers], |()| {
                meet(&arrived, workers);
                thread::current().name().unwrap().to_owned()
            });
            assert!((1..workers).all(|index| names.contains(&format!("worker {index}"))), "{names:?}");
        }
    }
}

#[test]
fn a_slow_item_holds_up_no_other() {
    let pool = Pool::new(2);
    for slow in [0, 1, 50, 51, 99] {
        let done = AtomicUsize::new(0);
        pool.for_each("uneven", &mut [(); 100], 1, |index, ()| {
            wait_until(|| index != slow || done.load(SeqCst) == 99);
            done.fetch_add(1, SeqCst);
        });
    }
}

#[test]
fn loops_nest_deeper_than_the_board_has_slots() {
    fn descend(pool: &Pool, depth: usize) -> usize {
        let below = |&deeper: &bool| if deeper && depth > 0 { descend(pool, depth - 1) } else { 1 };
        pool.map("descend", &[true, false], below).into_iter().sum()
    }
    for pool in WORKER_COUNTS.map(Pool::new) {
        assert_eq!(descend(&pool, 70), 72);
    }
}

#[test]
fn several_threads_nest_loops_across_two_pools() {
    let pools = [Pool::new(3), Pool::new(4)];
    let sum = |pool: usize, each: &(dyn Fn() -> usize + Sync)| -> usize {
        pools[pool].map("sum", &[(); 9], |()| each()).into_iter().sum()
    };
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                for _ in 0..50 {
                    assert_eq!(sum(0, &|| sum(0, &|| sum(1, &|| sum(0, &|| 1)))), 9usize.pow(4));
                }
            });
        }
    });
}

#[test]
fn a_waiting_caller_helps_nested_loops() {
    let (pool, caller) = (Pool::new(2), thread::current().id());
    let (outer, inner) = (AtomicUsize::new(0), AtomicUsize::new(0));
    pool.for_each("outer", &mut [(); 2], 1, |_, ()| {
        meet(&outer, 2);
        if thread::current().id() != caller {
            pause();
            pool.for_each("inner", &mut [(); 2], 1, |_, ()| meet(&inner, 2));
        }
    });
}

/// Such work could want a lock that the caller holds.
#[test]
fn a_waiting_caller_takes_no_unrelated_work() {
    let (pool, caller) = (Pool::new(2), thread::current().id());
    let (arrived, other_done) = (AtomicUsize::new(0), AtomicBool::new(false));
    thread::scope(|scope| {
        let other = scope.spawn(|| {
            wait_until(|| arrived.load(SeqCst) == 2);
            let threads = pool.map("unrelated", &[(); 4], |()| {
                pause();
                thread::current().id()
            });
            other_done.store(true, SeqCst);
            threads
        });
        pool.for_each("own", &mut [(); 2], 1, |_, ()| {
            meet(&arrived, 2);
            wait_until(|| thread::current().id() == caller || other_done.load(SeqCst));
        });
        assert!(!other.join().unwrap().contains(&caller));
    });
}

#[test]
fn a_panic_on_either_thread_arrives_after_the_other_has_finished() {
    let (pool, caller) = (Pool::new(2), thread::current().id());
    for on_caller in [true, false] {
        let (arrived, finished) = (AtomicUsize::new(0), AtomicBool::new(false));
        let body = |_, (): &mut ()| {
            meet(&arrived, 2);
            assert!((thread::current().id() == caller) != on_caller, "bad item");
            pause();
            finished.store(true, SeqCst);
        };
        assert_eq!(panic_message(|| pool.for_each("fail", &mut [(); 2], 1, body)), "bad item");
        assert!(finished.load(SeqCst));
    }
}
