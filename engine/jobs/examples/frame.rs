//! A small frame graph over borrowed data, with a background job beside it. Prints the graph for Graphviz:
//!
//! `cargo run -p storm-jobs --example frame | dot -Tsvg > frame.svg`

use std::sync::mpsc;

use parking_lot::RwLock;
use storm_jobs::{CycleError, Graph, GraphBuilder, Pool, Stages, cores};

/// Enough items for a few microseconds of work.
const GRAIN: usize = 4096;

/// The graph's order keeps these locks from ever being contended.
struct Frame<'a> {
    seconds: f32,
    heights: RwLock<&'a mut [f32]>,
    sparks: RwLock<&'a mut [f32]>,
    drawn: RwLock<&'a mut usize>,
}

struct FrameStages;

impl Stages for FrameStages {
    type Context<'a> = Frame<'a>;
}

fn frame_graph() -> Result<Graph<FrameStages>, CycleError> {
    let mut builder = GraphBuilder::<FrameStages>::new();
    let animate = builder.job("animate", |frame, pool| {
        let bob = |index, height: &mut f32| *height = (frame.seconds + index as f32).sin();
        pool.for_each("bob", &mut frame.heights.write(), GRAIN, bob);
    });
    let particles = builder.job("particles", |frame, pool| {
        pool.for_each("fade", &mut frame.sparks.write(), GRAIN, |_, spark| *spark *= 0.99);
    });
    let cull = builder.job("cull", |frame, _| {
        let above_ground = |values: &[f32]| values.iter().filter(|&&value| value > 0.0).count();
        **frame.drawn.write() = above_ground(&frame.heights.read()) + above_ground(&frame.sparks.read());
    });
    builder.order(animate, cull);
    builder.order(particles, cull);
    builder.build()
}

fn main() -> Result<(), CycleError> {
    let pool = Pool::new(cores());
    let mut graph = frame_graph()?;
    graph.set_timing(true);

    let (sender, loaded) = mpsc::channel();
    pool.spawn_background("load", move || drop(sender.send(vec![1.0; 20_000])));

    let (mut heights, mut sparks, mut drawn) = (vec![0.0; 100_000], Vec::new(), 0);
    for tick in 0..100 {
        if pool.workers() == 1 {
            pool.run_background_job();
        }
        pool.check_background();
        sparks.extend(loaded.try_iter().flatten());
        let frame = Frame {
            seconds: tick as f32 / 60.0,
            heights: RwLock::new(&mut heights),
            sparks: RwLock::new(&mut sparks),
            drawn: RwLock::new(&mut drawn),
        };
        pool.run(&mut graph, &frame);
    }
    eprintln!("the last frame drew {drawn} things");
    print!("{}", graph.to_dot());
    Ok(())
}
