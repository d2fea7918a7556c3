use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::thread::{self, ThreadId};

use parking_lot::Mutex;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use storm_jobs::{GraphBuilder, Pool};

use crate::{Borrowing, WORKER_COUNTS, meet, panic_message, pause};

type Counters = Borrowing<Vec<AtomicUsize>>;

/// Each job checks that its predecessors are one run ahead of it, then counts its own run.
fn random_graph(random: &mut Pcg32, jobs: usize) -> GraphBuilder<Counters> {
    let mut ranks: Vec<usize> = (0..jobs).collect();
    ranks.shuffle(random);
    let edges: Vec<(usize, usize)> = (0..random.random_range(0..=3 * jobs))
        .map(|_| (random.random_range(0..jobs), random.random_range(0..jobs)))
        .filter(|&(before, after)| ranks[before] < ranks[after])
        .collect();
    let mut builder = GraphBuilder::<Counters>::new();
    let mut ids = Vec::new();
    for job in 0..jobs {
        let predecessors: Vec<usize> = edges.iter().filter(|edge| edge.1 == job).map(|edge| edge.0).collect();
        let nested_items = random.random_range(0..200);
        ids.push(builder.job("check", move |runs, pool| {
            let run = runs[job].load(Relaxed) + 1;
            pool.for_each("nested", &mut vec![(); nested_items], 50, |_, ()| {
                assert!(predecessors.iter().all(|&before| runs[before].load(Relaxed) == run));
            });
            runs[job].fetch_add(1, Relaxed);
        }));
    }
    edges.into_iter().for_each(|(before, after)| builder.order(ids[before], ids[after]));
    builder
}

#[test]
fn random_graphs_run_each_job_once_and_in_order() {
    let (pools, mut random) = (WORKER_COUNTS.map(Pool::new), Pcg32::seed_from_u64(1));
    for jobs in 0..100 {
        let mut graph = random_graph(&mut random, jobs).build().unwrap();
        let runs: Vec<AtomicUsize> = (0..jobs).map(|_| 0.into()).collect();
        for (run, pool) in pools.iter().cycle().take(20).enumerate() {
            pool.run(&mut graph, &&runs);
            assert!(runs.iter().all(|count| count.load(Relaxed) == run + 1));
        }
    }
}

#[test]
fn a_fork_wakes_the_whole_pool() {
    const WORKERS: usize = 8;
    let mut builder = GraphBuilder::<Borrowing<AtomicUsize>>::new();
    let fork = builder.job("fork", |_, _| pause());
    for _ in 0..WORKERS {
        let branch = builder.job("branch", |arrived, _| meet(arrived, WORKERS));
        builder.order(fork, branch);
    }
    let (pool, mut graph) = (Pool::new(WORKERS), builder.build().unwrap());
    for _ in 0..5 {
        let arrived = AtomicUsize::new(0);
        pool.run(&mut graph, &&arrived);
        assert_eq!(arrived.load(SeqCst), WORKERS);
    }
}

/// Alone, a chain is never offered to the pool. Beside another job it is, and each link must keep the next for itself.
#[test]
fn a_chain_stays_on_one_thread() {
    for is_alone in [true, false] {
        let mut builder = GraphBuilder::<Borrowing<Mutex<Vec<ThreadId>>>>::new();
        let ids = [(); 500].map(|()| builder.job("link", |threads, _| threads.lock().push(thread::current().id())));
        ids.windows(2).for_each(|pair| builder.order(pair[0], pair[1]));
        if !is_alone {
            builder.job("beside", |_, _| ());
        }
        let threads = Mutex::new(Vec::new());
        Pool::new(4).run(&mut builder.build().unwrap(), &&threads);
        let threads = threads.into_inner();
        assert_eq!(threads, [threads[0]; 500]);
    }
}

#[test]
fn a_panic_skips_what_depends_on_it_and_the_graph_runs_again() {
    let mut builder = GraphBuilder::<Borrowing<(bool, AtomicUsize)>>::new();
    let fragile = builder.job("fragile", |(fail, _), pool| {
        pool.for_each("nested", &mut [(); 9], 1, |index, ()| assert!(!fail || index != 5, "bad job"));
    });
    let sound = builder.job("sound", |_, _| ());
    for _ in 0..3 {
        let after = builder.job("after", |(_, ran), _| _ = ran.fetch_add(1, SeqCst));
        builder.order(fragile, after);
        builder.order(sound, after);
    }
    let mut graph = builder.build().unwrap();
    for pool in WORKER_COUNTS.map(Pool::new) {
        let (failing, passing) = ((true, 0.into()), (false, 0.into()));
        assert_eq!(panic_message(|| pool.run(&mut graph, &&failing)), "bad job");
        pool.run(&mut graph, &&passing);
        assert_eq!((failing.1.into_inner(), passing.1.into_inner()), (0, 3));
    }
}

fn wire(names: &[&'static str], edges: &[(usize, usize)]) -> GraphBuilder<Borrowing<()>> {
    let mut builder = GraphBuilder::new();
    let ids: Vec<_> = names.iter().map(|name| builder.job(name, |_, _| ())).collect();
    edges.iter().for_each(|&(before, after)| builder.order(ids[before], ids[after]));
    builder
}

#[test]
fn a_cycle_is_named_without_the_jobs_around_it() {
    let names = ["input", "flood", "record", "cull", "submit"];
    let error = wire(&names, &[(0, 1), (1, 3), (3, 2), (2, 1), (2, 4)]).build().unwrap_err();
    assert_eq!(error.to_string(), "jobs wait for each other in a cycle: flood -> cull -> record -> flood");
    let error = wire(&names, &[(3, 3), (3, 4)]).build().unwrap_err();
    assert_eq!(error.to_string(), "jobs wait for each other in a cycle: cull -> cull");
}

#[test]
fn the_diagram_marks_the_longest_chain() {
    let graph = wire(&["a", "say \"b\"", "c"], &[(0, 2), (0, 1), (1, 2)]).build().unwrap();
    let expected = r#"digraph jobs {
  rankdir=LR;
  node [shape=box];
  label="critical path in red";
  0 [label="a", color=red, penwidth=2];
  0 -> 1 [color=red, penwidth=2];
  0 -> 2;
  1 [label="say \"b\"", color=red, penwidth=2];
  1 -> 2 [color=red, penwidth=2];
  2 [label="c", color=red, penwidth=2];
}
"#;
    assert_eq!(graph.to_dot(), expected);
}

#[test]
fn timings_are_switchable_and_choose_the_critical_path() {
    let mut builder = wire(&["first", "second"], &[(0, 1)]);
    builder.job("slow", |_, _| pause());
    let mut graph = builder.build().unwrap();
    for pool in [1, 2].map(Pool::new) {
        pool.run(&mut graph, &&());
        assert!(graph.timings().all(|(_, time)| time.is_zero()));
        graph.set_timing(true);
        pool.run(&mut graph, &&());
        let (names, times): (Vec<_>, Vec<_>) = graph.timings().unzip();
        assert_eq!(names, ["first", "second", "slow"]);
        assert!(!times[2].is_zero());
        let dot = graph.to_dot();
        let slow = dot.lines().find(|line| line.contains("slow")).unwrap();
        assert!(slow.contains("µs"));
        assert_eq!(slow.contains("red"), times[2] > times[0] + times[1]);
        graph.set_timing(false);
    }
}
