//! Runs one scene and keeps its figures.

use std::time::{Duration, Instant};

use anyhow::Result;
use storm_frame::{Engine, Shot};
use storm_jobs::job_span;
use storm_launch::Launch;
use storm_render::{Census, Delivery, PresentMode};

use super::Bench;
use super::figures::{Figures, Outcome, Rig, SceneReport, Streaming, WindowReport};
use super::hash::StateHash;
use super::samples::{Sample, Shown};
use super::script::{Plan, Script};
use crate::percentiles::Percentiles;
use crate::{progress, turns};

/// The frame rate of the scenes that run in real time.
pub(super) const PACED_FPS: u32 = 240;
/// A landblock this near the viewer's is late if it is not there.
const LATE_RINGS: u32 = 4;
/// Of a scene's frames, so many have a census taken. Each is drawn twice for it.
const CENSUSES: u32 = 10;
/// Reading the process's size takes a system call.
const FRAMES_BETWEEN_SIZES: usize = 8;

pub(super) fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn peak(sizes: &[f64]) -> f64 {
    sizes.iter().copied().fold(0.0, f64::max).round()
}

#[derive(Default)]
struct Takings {
    samples: Vec<Sample>,
    resident_mb: Vec<f64>,
    shots: Vec<Shot>,
}

pub(super) struct Run<'a, 'b, S> {
    bench: &'a mut Bench<'b>,
    launch: &'a Launch,
    plan: Plan,
    engine: Engine,
    script: S,
    load_ms: f64,
    parts_in_range: usize,
    hash: StateHash,
    /// With the numbers of their frames.
    censuses: Vec<(u32, Census)>,
    picture_hash: Option<StateHash>,
    takings: Takings,
    last_delivery: Instant,
}

impl<'a, 'b, S: Script> Run<'a, 'b, S> {
    /// Does all that comes before the timed frames.
    pub(super) fn start(
        bench: &'a mut Bench<'b>,
        launch: &'a Launch,
        plan: Plan,
        open: impl FnOnce(&mut Engine) -> Result<S>,
    ) -> Result<Self> {
        // Each scene has an engine of its own, so that one's caches and buffers flatter no other.
        let mut engine = match &bench.screen {
            Some(screen) => launch.engine(screen.renderer(launch)?)?,
            None => launch.offscreen(&launch.rendering)?,
        };
        engine.radius = launch.radius.unwrap_or(plan.radius);
        engine.renderer.is_dry_run = !bench.options.submits;
        for (name, is_on) in engine.culling.switches() {
            *is_on &= !bench.options.without.iter().any(|it| it == name);
        }
        let last_delivery = Instant::now();
        let (script, load_ms) = (open(&mut engine)?, milliseconds(last_delivery.elapsed()));
        let parts_in_range = engine.world.slots().iter().flatten().map(|block| block.parts.shapes.len()).sum();
        let (hash, censuses, picture_hash, takings) = Default::default();
        let mut run = Self {
            bench,
            launch,
            plan,
            engine,
            script,
            load_ms,
            parts_in_range,
            hash,
            censuses,
            picture_hash,
            takings,
            last_delivery,
        };
        run.rehearse()?;
        run.warm_up()?;
        run.script.rewind();
        run.last_delivery = Instant::now();
        Ok(run)
    }

    fn progress(&self, frame: u32) -> f32 {
        frame as f32 / self.plan.frames as f32
    }

    /// The size of the window or of what stands for it. Every frame begins here, so here a run stops.
    fn size(&mut self) -> Result<[u32; 2]> {
        self.launch.interrupt.check()?;
        self.bench.screen.as_mut().map_or(Ok(self.bench.options.size), |screen| screen.poll())
    }

    fn rehearse(&mut self) -> Result<()> {
        let (_rehearsal, stride) = (job_span("rehearsal"), self.plan.rehearsed.div_ceil(CENSUSES));
        self.script.rewind();
        for frame in 0..self.plan.rehearsed {
            let (size, progress, engine) = (self.size()?, self.progress(frame), &mut self.engine);
            self.script.load(engine, progress)?;
            engine.begin()?;
            self.script.record(engine, progress, self.bench.options.graphics.scaled(size))?;
            self.script.deliver(engine, Delivery::Discard)?;
            self.hash.add(engine);
            if self.bench.options.submits && frame % stride == stride / 2 {
                let Engine { renderer, sight, pool, .. } = engine;
                self.censuses.push((frame, renderer.take_census(&sight.lists, pool)?));
                if self.picture_hash.is_none() {
                    renderer.begin()?;
                    renderer.record(&sight.lists, pool)?;
                    self.picture_hash = Some(StateHash::of_picture(&renderer.read_back()?));
                }
            }
        }
        Ok(())
    }

    /// One frame that is not kept, in which the driver does its lazy work and the window gets its images.
    fn warm_up(&mut self) -> Result<()> {
        let _warming_up = job_span("warm-up");
        self.script.rewind();
        self.script.load(&mut self.engine, 0.0)?;
        self.engine.gpu_log = Some(Vec::with_capacity(self.plan.frames as usize));
        self.frame(0.0, false)?;
        self.take().map(drop)
    }

    /// `is_steady` says that nothing was loading before it.
    fn frame(&mut self, progress: f32, is_steady: bool) -> Result<()> {
        let size = self.size()?;
        let (engine, Bench { allocator, screen, options, .. }) = (&mut self.engine, &mut *self.bench);
        let (timed, allocations) = allocator.count_during(|| -> Result<_> {
            let asked = Instant::now();
            engine.begin()?;
            let device_ready = Instant::now();
            if let Some(screen) = screen {
                engine.renderer.wait_for_window(size, screen.mode())?;
            }
            let start = Instant::now();
            let draw_commands = self.script.record(engine, progress, options.graphics.scaled(size))?;
            let recorded = start.elapsed();
            let unseen = if options.submits { Delivery::Offscreen } else { Delivery::Discard };
            self.script.deliver(engine, screen.as_mut().map_or(unseen, |screen| screen.delivery()))?;
            let presenting = engine.renderer.last_present().map_or(Duration::ZERO, |(_, time)| time);
            let cpu = if S::TIMES_DELIVERY { start.elapsed().saturating_sub(presenting) } else { recorded };
            Ok((device_ready - asked, start - device_ready, cpu, draw_commands))
        });
        let (device_wait, image_wait, cpu, draw_commands) = timed?;
        let last_delivery = std::mem::replace(&mut self.last_delivery, Instant::now());
        let shown = engine.renderer.last_present().filter(|_| is_steady).map(|(_, presenting)| Shown {
            frame: milliseconds(self.last_delivery - last_delivery),
            device_wait: milliseconds(device_wait),
            present_wait: milliseconds(image_wait + presenting),
        });

        let ((instances, triangles), near) = (engine.sight.lists.totals(), engine.world.progress(LATE_RINGS));
        let Takings { samples, resident_mb, shots } = &mut self.takings;
        if samples.len().is_multiple_of(FRAMES_BETWEEN_SIZES) {
            resident_mb.extend(memory_stats::memory_stats().map(|size| size.physical_mem as f64 / f64::from(1 << 20)));
        }
        shots.extend(options.keeps_shots.then_some(engine.sight.shot));
        samples.push(Sample {
            cpu_ms: milliseconds(cpu),
            jobs_ms: engine.graph.timings().map(|(name, time)| (name, milliseconds(time))).collect(),
            gpu: None,
            shown,
            draw_commands,
            draws: engine.sight.lists.draw_count(),
            written_kb: engine.sight.lists.written_bytes() >> 10,
            census: Census::default(),
            instances,
            triangles,
            flood_steps: engine.sight.flood.steps(),
            allocations,
            is_steady: is_steady && engine.world.is_loaded() && self.script.was_steady(),
            late_landblocks: near.wanted - near.loaded,
        });
        Ok(())
    }

    /// Each frame waits for its world.
    pub(super) fn loaded(&mut self) -> Result<()> {
        let bar = progress::bar(self.plan.name, self.plan.frames.into());
        // Two windows would cover each other, so those take a whole run as their turn.
        let takes_turns = turns::are_taken() && self.bench.screen.is_none();
        for frame in 0..self.plan.frames {
            if takes_turns && frame.is_multiple_of(turns::FRAMES) {
                self.wait_for_device()?;
                turns::wait()?;
            }
            let progress = self.progress(frame);
            let was_missing = self.script.load(&mut self.engine, progress)?;
            self.frame(progress, !was_missing)?;
            bar.inc(1);
        }
        Ok(())
    }

    /// Returns when a paced frame is due.
    fn wait_for(&self, frame: u32, start: Instant) {
        let due = start + Duration::from_secs(1) / PACED_FPS * frame;
        self.engine.help_loading(due.saturating_duration_since(Instant::now()));
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }

    /// Each frame starts on the clock, and waits for nothing. `steer` is given its number first.
    pub(super) fn paced(&mut self, mut steer: impl FnMut(u32, &mut S, &Engine)) -> Result<()> {
        let start = Instant::now();
        (0..self.plan.frames).try_for_each(|frame| {
            self.wait_for(frame, start);
            steer(frame, &mut self.script, &self.engine);
            self.frame(self.progress(frame), self.engine.world.is_loaded())
        })
    }

    /// Gives the CPU time of so many paced frames at the start, and keeps nothing else of them.
    pub(super) fn stand_still(&mut self, frames: u32) -> Result<Option<Percentiles>> {
        let start = Instant::now();
        for frame in 0..frames {
            self.wait_for(frame, start);
            self.frame(0.0, true)?;
        }
        Ok(Percentiles::of_any(self.take()?.samples.iter().map(|sample| sample.cpu_ms).collect()))
    }

    /// The process's largest size in each quarter of the frames so far.
    pub(super) fn peaks_by_quarter(&self) -> Vec<f64> {
        let sizes = &self.takings.resident_mb;
        sizes.chunks(sizes.len().div_ceil(4).max(1)).map(peak).collect()
    }

    /// For both frames in flight.
    fn wait_for_device(&mut self) -> Result<()> {
        self.engine.begin().and_then(|_| self.engine.begin()).map(drop)
    }

    /// The frames so far. The device gives its times later than the host, but in the same order.
    fn take(&mut self) -> Result<Takings> {
        self.wait_for_device()?;
        let times = self.engine.gpu_log.iter_mut().flat_map(|log| log.drain(..));
        self.takings.samples.iter_mut().zip(times).for_each(|(sample, times)| sample.gpu = Some(times));
        Ok(std::mem::take(&mut self.takings))
    }

    /// Adds the figures to the bench's.
    pub(super) fn finish(mut self, streaming: Streaming) -> Result<()> {
        let (Takings { mut samples, resident_mb, shots }, engine) = (self.take()?, &self.engine);
        self.censuses.iter().for_each(|&(frame, census)| samples[frame as usize].census = census);
        engine.ensure_valid()?;
        let is_synced = matches!(engine.renderer.last_present(), Some((PresentMode::Vsync, _)));
        let refresh_ms = self.bench.screen.as_ref().filter(|_| is_synced).and_then(|screen| screen.refresh_ms());
        let figures = Figures::of(&samples);
        let medians: Vec<_> = figures.jobs_ms.0.iter().map(|job| Duration::from_secs_f64(job.1.p50 / 1e3)).collect();
        let scene = SceneReport {
            name: self.plan.name,
            workers: engine.pool.workers(),
            frames: self.plan.frames,
            radius: engine.radius,
            parts_in_range: self.parts_in_range,
            peak_rss_mb: peak(&resident_mb),
            device_mb: engine.counts().device_mb,
            state_hash: self.hash.to_string(),
            picture_hash: self.picture_hash.as_ref().map(StateHash::to_string),
            load_ms: self.load_ms,
            figures,
            window: WindowReport::of(&samples, refresh_ms),
            streaming,
        };
        let diagram = engine.graph.to_dot_with(&medians);
        self.bench.outcomes.push(Outcome { scene, rig: Rig::of(engine), diagram, samples, shots });
        Ok(())
    }
}
