use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, mpsc};
use std::{panic, thread};

use storm_jobs::Pool;

use crate::{PATIENCE, meet, panic_message, pause, wait_until};

/// Background jobs that keep their threads until released.
#[derive(Default)]
struct Blockers {
    started: AtomicUsize,
    released: AtomicBool,
}

impl Blockers {
    fn block(&self) {
        self.started.fetch_add(1, SeqCst);
        wait_until(|| self.released.load(SeqCst));
    }

    fn spawn(pool: &Pool, jobs: usize) -> Arc<Self> {
        let blockers = Arc::new(Self::default());
        for blockers in vec![blockers.clone(); jobs] {
            pool.spawn_background("block", move || blockers.block());
        }
        blockers
    }

    fn expect_started(&self, jobs: usize) {
        wait_until(|| self.started.load(SeqCst) >= jobs);
        pause();
        assert_eq!(self.started.load(SeqCst), jobs);
    }
}

#[test]
fn jobs_run_in_order_on_a_worker_or_when_the_caller_asks() {
    for pool in [1, 2].map(Pool::new) {
        let (sender, receiver) = mpsc::channel();
        for (number, sender) in vec![sender; 200].into_iter().enumerate() {
            pool.spawn_background("send", move || sender.send(number).unwrap());
        }
        while pool.workers() == 1 && pool.run_background_job() {}
        assert!(receiver.iter().eq(0..200));
        assert!(!pool.run_background_job());
    }
}

#[test]
fn a_frame_neither_waits_for_background_jobs_nor_runs_them() {
    let pool = Pool::new(2);
    let blockers = Blockers::spawn(&pool, 3);
    blockers.expect_started(1);
    assert_eq!(pool.map("double", &[1, 2, 3], |number| number * 2), [2, 4, 6]);
    blockers.expect_started(1);
    blockers.released.store(true, SeqCst);
    blockers.expect_started(3);
}

#[test]
fn one_thread_is_kept_from_background_jobs_and_their_loops() {
    for in_a_loop in [false, true] {
        let pool = Arc::new(Pool::new(5));
        let blockers = Blockers::spawn(&pool, if in_a_loop { 0 } else { 10 });
        if in_a_loop {
            let (inner, blockers) = (pool.clone(), blockers.clone());
            pool.spawn_background("load", move || inner.for_each("part", &mut [(); 10], 1, |_, ()| blockers.block()));
        }
        blockers.expect_started(3);
        let arrived = AtomicUsize::new(0);
        pool.for_each("frame", &mut [(); 2], 1, |_, ()| meet(&arrived, 2));
        blockers.expect_started(3);
        blockers.released.store(true, SeqCst);
        blockers.expect_started(10);
    }
}

#[test]
fn frame_work_goes_ahead_of_queued_jobs() {
    let pool = Pool::new(2);
    let (running, queued) = (Blockers::spawn(&pool, 1), Blockers::spawn(&pool, 1));
    running.expect_started(1);
    let arrived = AtomicUsize::new(0);
    pool.for_each("frame", &mut [(); 2], 1, |_, ()| {
        running.released.store(true, SeqCst);
        meet(&arrived, 2);
        queued.released.store(true, SeqCst);
    });
    queued.expect_started(1);
}

#[test]
fn a_panic_is_raised_once_by_the_next_check() {
    let pool = Pool::new(2);
    let checks: [fn(&Pool); 2] = [Pool::check_background, |pool| _ = pool.run_background_job()];
    for check in checks {
        let (sender, receiver) = mpsc::channel();
        pool.spawn_background("fail", || panic::panic_any("bad load"));
        pool.spawn_background("next", move || sender.send(()).unwrap());
        receiver.recv_timeout(PATIENCE).unwrap();
        assert_eq!(panic_message(|| check(&pool)), "bad load");
        check(&pool);
    }
}

#[test]
fn dropping_the_pool_finishes_running_jobs_and_drops_queued_ones() {
    let (pool, finished) = (Pool::new(2), Arc::new(AtomicUsize::new(0)));
    let ((started, has_started), (held, was_dropped)) = (mpsc::channel(), mpsc::channel());
    let count = finished.clone();
    pool.spawn_background("running", move || {
        started.send(()).unwrap();
        assert_eq!(was_dropped.recv_timeout(PATIENCE), Err(mpsc::RecvTimeoutError::Disconnected));
        pause();
        count.fetch_add(1, SeqCst);
    });
    pool.spawn_background("queued", move || held.send(()).unwrap());
    has_started.recv().unwrap();
    drop(pool);
    assert_eq!(finished.load(SeqCst), 1);
}

#[test]
fn a_job_may_drop_the_last_reference_to_its_pool() {
    let (pool, (sender, receiver)) = (Arc::new(Pool::new(3)), mpsc::channel());
    let last = pool.clone();
    pool.spawn_background("drop", move || {
        wait_until(|| Arc::strong_count(&last) == 1);
        drop(last);
        sender.send(thread::current().id()).unwrap();
    });
    drop(pool);
    assert_ne!(receiver.recv_timeout(PATIENCE).unwrap(), thread::current().id());
}
