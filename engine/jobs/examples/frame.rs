//! A small frame over borrowed data, with a background job beside it. Prints its graph for Graphviz:
//!
//! `cargo run -p storm-jobs --example frame | dot -Tsvg > frame.svg`

use std::sync::mpsc;

use storm_jobs::{Pool, Schedule, cores, jobs};

/// Enough items for a few microseconds of work.
const GRAIN: usize = 4096;

struct Frame<'a> {
    pool: &'a Pool,
    seconds: f32,
    heights: &'a mut [f32],
    sparks: &'a mut [f32],
    drawn: &'a mut usize,
}

jobs! {
    impl['a] for Frame<'a> {
        "animate" => animate(&seconds, &mut heights, &pool),
        "particles" => fade(&mut sparks),
        "cull" => cull(&heights, &sparks, &mut drawn),
    }
}

fn animate(seconds: &f32, heights: &mut [f32], pool: &Pool) {
    pool.for_each("bob", heights, GRAIN, |index, height| *height = (seconds + index as f32).sin());
}

fn fade(sparks: &mut [f32]) {
    sparks.iter_mut().for_each(|spark| *spark *= 0.99);
}

fn cull(heights: &[f32], sparks: &[f32], drawn: &mut usize) {
    *drawn = heights.iter().chain(sparks).filter(|&&value| value > 0.0).count();
}

fn main() {
    let (pool, mut schedule) = (&Pool::new(cores()), Schedule::of::<Frame<'_>>());
    let (sender, loaded) = mpsc::channel();
    pool.spawn_background("load", move || drop(sender.send(vec![1.0; 20_000])));

    let (heights, sparks, drawn) = (&mut vec![0.0; 100_000], &mut Vec::new(), &mut 0);
    for tick in 0..100 {
        if pool.workers() == 1 {
            pool.run_background_job();
        }
        pool.check_background();
        sparks.extend(loaded.try_iter().flatten());
        schedule.run(&mut Frame { pool, seconds: tick as f32 / 60.0, heights, sparks, drawn }, pool);
    }
    eprintln!("the last frame drew {drawn} things");
    print!("{}", schedule.to_dot_with(&Vec::from_iter(schedule.timings().map(|(_, time)| time))));
}
