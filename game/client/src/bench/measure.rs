//! Runs one scene and keeps its figures.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use storm_geometry::Position;
use storm_render::Delivery;
use ultraviolet::Vec3;

use super::Options;
use super::cast::Cast;
use super::hash::StateHash;
use super::report::{SceneReport, Spread, Streaming};
use super::scenes::{self, PACED_FPS, Scene, TELEPORTS};
use crate::engine::Engine;
use crate::render::EYE_HEIGHT;
use crate::route::Flight;
use crate::session::Session;
use crate::{CountingAllocator, output};

/// A landblock this near the viewer's is late if it is not there.
const LATE_RINGS: u32 = 4;
/// The jobs that streaming costs a frame.
const STREAMING_JOBS: [&str; 2] = ["stream", "upload"];
/// How many frames of a scene that streams are hashed, fully loaded, before it is timed.
const HASHED_STREAMING_FRAMES: u32 = 8;

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

#[derive(Default)]
struct Samples {
    cpu: Vec<f64>,
    gpu: Vec<f64>,
    passes: BTreeMap<&'static str, Vec<f64>>,
    jobs: BTreeMap<&'static str, Vec<f64>>,
    streaming: Vec<f64>,
    /// Draw commands, instances, triangles and flood steps.
    counts: [Vec<f64>; 4],
    steady_frames: u32,
    steady_allocations: u64,
    late_landblocks: usize,
    resident_mb: Vec<f64>,
}

struct Run<'a> {
    engine: &'a mut Engine,
    cast: Cast,
    allocator: &'a CountingAllocator,
    submits: bool,
    samples: Samples,
}

impl Run<'_> {
    /// `is_steady` says that nothing was loading before it.
    fn frame(&mut self, flight: &mut Flight, is_steady: bool) -> Result<()> {
        let (engine, samples) = (&mut *self.engine, &mut self.samples);
        let (timed, allocations) = self.allocator.count_during(|| -> Result<_> {
            let gpu = engine.begin()?;
            let start = Instant::now();
            let draw_commands = self.cast.record(engine, flight)?;
            let cpu = start.elapsed();
            engine.renderer.deliver(if self.submits { Delivery::Offscreen } else { Delivery::Discard })?;
            Ok((gpu, cpu, draw_commands))
        });
        let (gpu, cpu, draw_commands) = timed?;
        samples.cpu.push(milliseconds(cpu));
        gpu.inspect(|&gpu| samples.add_gpu(gpu));
        engine.graph.timings().for_each(|(name, time)| samples.jobs.entry(name).or_default().push(milliseconds(time)));
        samples.streaming.push(
            engine.graph.timings().filter(|job| STREAMING_JOBS.contains(&job.0)).map(|job| milliseconds(job.1)).sum(),
        );
        let (instances, triangles) = engine.sight.lists.totals();
        let counts = [draw_commands.into(), instances, triangles, engine.sight.flood.steps().into()];
        samples.counts.iter_mut().zip(counts).for_each(|(all, count)| all.push(count as f64));
        if is_steady && engine.world.is_loaded() {
            (samples.steady_frames, samples.steady_allocations) =
                (samples.steady_frames + 1, samples.steady_allocations + allocations);
        }
        let near = engine.world.progress(LATE_RINGS);
        samples.late_landblocks += near.wanted - near.loaded;
        if samples.cpu.len() % 8 == 1 {
            samples
                .resident_mb
                .extend(memory_stats::memory_stats().map(|memory| memory.physical_mem as f64 / f64::from(1 << 20)));
        }
        Ok(())
    }

    /// Each frame waits for its world.
    fn loaded(&mut self, mut flight: Flight, frames: u32, name: &str) -> Result<()> {
        let (mut scout, bar) = (flight.clone(), output::progress(name, frames.into()));
        for frame in 0..frames {
            (flight.progress, scout.progress) = (frame as f32 / frames as f32, frame as f32 / frames as f32);
            scout.travel(&self.engine.world);
            let has_loaded = self.cast.load(self.engine, scout.eye)?;
            self.frame(&mut flight, !has_loaded)?;
            bar.inc(1);
        }
        Ok(())
    }

    /// Each frame starts on the clock. `steer` is given its number.
    fn paced(
        &mut self,
        mut flight: Flight,
        frames: u32,
        mut steer: impl FnMut(u32, &mut Flight, &Engine),
    ) -> Result<()> {
        let (period, start) = (Duration::from_secs(1) / PACED_FPS, Instant::now());
        for frame in 0..frames {
            let due = start + period * frame;
            self.engine.help_loading(due.saturating_duration_since(Instant::now()));
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let is_steady = self.engine.world.is_loaded();
            steer(frame, &mut flight, self.engine);
            self.frame(&mut flight, is_steady)?;
        }
        Ok(())
    }

    fn take_samples(&mut self) -> Result<Samples> {
        // The last frames' times are still with the device.
        for gpu in [self.engine.begin()?, self.engine.begin()?].into_iter().flatten() {
            self.samples.add_gpu(gpu);
        }
        Ok(std::mem::take(&mut self.samples))
    }
}

impl Samples {
    fn add_gpu(&mut self, gpu: storm_render::GpuTimes) {
        self.gpu.push(gpu.total());
        for (name, time) in
            [("first layer", gpu.first_layer), ("deeper layers", gpu.deeper_layers), ("blending", gpu.blending)]
        {
            self.passes.entry(name).or_default().push(time);
        }
    }
}

/// Flies the scene untimed and fully loaded. That gives its hash, and lets every list reach its full capacity.
fn rehearse(engine: &mut Engine, mut flight: Flight, cast: &mut Cast, frames: u32, hashed: u32) -> Result<String> {
    let mut hash = StateHash::default();
    for frame in 0..hashed {
        flight.progress = frame as f32 / frames as f32;
        flight.travel(&engine.world);
        cast.load(engine, flight.eye)?;
        engine.begin()?;
        cast.record(engine, &mut flight)?;
        engine.renderer.deliver(Delivery::Discard)?;
        hash.add(engine);
    }
    Ok(hash.to_string())
}

fn teleports(run: &mut Run<'_>, flight: Flight, frames: u32, size: [u32; 2]) -> Result<Vec<f64>> {
    let eye = |name: &str| {
        Ok(scenes::named(name)?.position())
            .map(|feet: Position| Position { point: feet.point + Vec3::unit_z() * EYE_HEIGHT, ..feet })
    };
    let eyes: Vec<Position> = TELEPORTS.into_iter().map(eye).collect::<Result<_>>()?;
    let (mut left, mut load_times) = (None::<Instant>, Vec::new());
    run.paced(flight, frames, |frame, flight, engine| {
        load_times.extend(left.take_if(|_| engine.world.is_loaded()).map(|left| milliseconds(left.elapsed())));
        if frame % PACED_FPS == 0 {
            *flight = Flight::new(eyes[(frame / PACED_FPS + 1) as usize % eyes.len()], [], size);
            left = Some(Instant::now());
        }
        flight.progress = frame as f32 / frames as f32;
    })?;
    Ok(load_times)
}

pub(super) fn scene(
    session: &Session,
    engine: &mut Engine,
    scene: Scene,
    options: &Options,
    allocator: &CountingAllocator,
) -> Result<SceneReport> {
    let (frames, start) = (options.frames.unwrap_or(scene.frames()), Instant::now());
    engine.radius = session.common.radius.unwrap_or(scene.radius());
    let (flight, mut cast) = scene.flight(session, engine, frames, options)?;
    let (load_ms, objects) = (
        milliseconds(start.elapsed()),
        engine.world.slots().iter().flatten().map(|block| block.parts.shapes.len()).sum(),
    );
    let streams = scene.is_paced() || scene == Scene::Trip;
    let state_hash = rehearse(
        engine,
        flight.clone(),
        &mut cast,
        frames,
        if streams { frames.min(HASHED_STREAMING_FRAMES) } else { frames },
    )?;
    engine.load_around(flight.eye.cell)?;
    engine.graph.set_timing(true);

    let mut run = Run { engine, cast, allocator, submits: !options.no_submit, samples: Samples::default() };
    let mut streaming = Streaming::default();
    match scene {
        Scene::Flight => {
            run.paced(flight.clone(), frames.min(4 * PACED_FPS), |_, _, _| {})?;
            streaming.still_cpu_ms = Some(Spread::of(run.take_samples()?.cpu));
            run.paced(flight, frames, |frame, flight, _| flight.progress = frame as f32 / frames as f32)?;
        }
        Scene::Teleport => streaming.arrival_ms = Spread::of_any(teleports(&mut run, flight, frames, options.size)?),
        _ => run.loaded(flight, frames, &scene.name())?,
    }

    let samples = run.take_samples()?;
    let [draw_commands, instances, triangles, flood_steps] = samples.counts.map(|counts| Spread::of(counts).p50 as u64);
    let spreads = |all: BTreeMap<&'static str, Vec<f64>>| {
        all.into_iter().map(|(name, times)| (name, Spread::of(times))).collect()
    };
    let peak = |sizes: &[f64]| sizes.iter().copied().fold(0.0, f64::max).round();
    let quarters = samples.resident_mb.chunks(samples.resident_mb.len().div_ceil(4).max(1)).map(peak).collect();
    Ok(SceneReport {
        name: scene.name(),
        frames,
        radius: engine.radius,
        cpu_ms: Spread::of(samples.cpu),
        gpu_ms: Spread::of_any(samples.gpu),
        allocations_per_frame: samples.steady_allocations as f64 / f64::from(samples.steady_frames.max(1)),
        steady_frames: samples.steady_frames,
        draw_commands,
        instances,
        triangles,
        flood_steps,
        parts_in_range: objects,
        peak_rss_mb: peak(&samples.resident_mb),
        state_hash,
        load_ms,
        late_landblocks: samples.late_landblocks,
        streaming_ms: Spread::of(samples.streaming),
        streaming: Streaming { rss_mb_by_quarter: (scene == Scene::Trip).then_some(quarters), ..streaming },
        jobs_ms: spreads(samples.jobs),
        passes_ms: spreads(samples.passes),
    })
}
