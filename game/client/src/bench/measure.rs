//! Runs one scene and keeps its figures.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use storm_frame::{Engine, Shot};
use storm_play::FIXED_STEP;
use storm_render::{Delivery, PresentMode, Renderer};
use storm_settings::Graphics;

use super::Options;
use super::hash::StateHash;
use super::options::MOST_FRAMES;
use super::population::Population;
use super::report::{Figures, Rig, SceneReport, Streaming, WindowReport};
use super::samples::{Sample, Shown};
use super::scenes::{self, PACED_FPS, Scene};
use super::screen::Screen;
use super::turns::Turns;
use crate::flight::Track;
use crate::launch::Launch;
use crate::percentiles::Percentiles;
use crate::route::Flight;
use crate::{CountingAllocator, output};

/// A landblock this near the viewer's is late if it is not there.
const LATE_RINGS: u32 = 4;
/// How many frames are rehearsed of a scene that cannot be flown twice alike.
const FEWEST_REHEARSED_FRAMES: u32 = 8;
/// Reading the process's size takes a system call.
const FRAMES_BETWEEN_SIZES: usize = 8;

const OTHER_FILES: &str = "the flight was recorded in other files";

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// What all the scenes of a run share.
pub(super) struct Bench<'a> {
    pub(super) options: &'a Options,
    pub(super) graphics: Graphics,
    pub(super) track: Option<Arc<Track>>,
    pub(super) allocator: &'a CountingAllocator,
    pub(super) screen: Option<Screen>,
    pub(super) turns: Turns,
    pub(super) keeps_shots: bool,
    /// Why the figures may not be what was asked for.
    pub(super) warnings: Vec<String>,
}

pub(super) struct Outcome {
    pub(super) scene: SceneReport,
    pub(super) rig: Rig,
    pub(super) samples: Vec<Sample>,
    /// The job graph, in DOT.
    pub(super) diagram: String,
    pub(super) shots: Vec<Shot>,
}

#[derive(Default)]
struct Takings {
    samples: Vec<Sample>,
    resident_mb: Vec<f64>,
    shots: Vec<Shot>,
}

struct Run<'a, 'b> {
    bench: &'a mut Bench<'b>,
    launch: &'a Launch,
    engine: Engine,
    population: Population,
    takings: Takings,
    last_delivery: Instant,
}

impl Run<'_, '_> {
    /// The size of the window or of what stands for it. Every frame begins here, so here a run stops.
    fn size_up(&mut self, flight: &mut Flight) -> Result<[u32; 2]> {
        self.launch.common.interrupt.check()?;
        let size = self.bench.screen.as_mut().map_or(Ok(self.bench.options.size), Screen::poll)?;
        flight.size = self.bench.graphics.scaled(size);
        Ok(size)
    }

    /// Flies the scene untimed and fully loaded. That gives its hash, and lets every list reach its full capacity.
    fn rehearse(&mut self, mut flight: Flight, frames: u32, rehearsed: u32) -> Result<String> {
        let mut hash = StateHash::default();
        for frame in 0..rehearsed {
            self.size_up(&mut flight)?;
            flight.progress = frame as f32 / frames as f32;
            flight.travel(&self.engine.world);
            self.population.load(&mut self.engine, flight.eye)?;
            let cell = flight.eye.cell;
            let is_lost = self.bench.track.is_some() && cell.is_indoor() && self.engine.world.cell(cell).is_none();
            ensure!(!is_lost, "{OTHER_FILES}: there is no cell {cell} in {}", self.launch.source);
            self.engine.begin()?;
            self.population.record(&mut self.engine, &mut flight)?;
            self.engine.renderer.deliver(Delivery::Discard)?;
            hash.add(&self.engine);
        }
        Ok(hash.to_string())
    }

    /// One frame that is not kept, in which the driver does its lazy work and the window gets its images.
    fn warm_up(&mut self, mut flight: Flight, frames: u32) -> Result<()> {
        self.population.load(&mut self.engine, flight.eye)?;
        self.engine.gpu_log = Some(Vec::with_capacity(frames as usize));
        self.frame(&mut flight, false)?;
        self.take().map(drop)
    }

    /// `is_steady` says that nothing was loading before it.
    fn frame(&mut self, flight: &mut Flight, is_steady: bool) -> Result<()> {
        let (size, mode) = (self.size_up(flight)?, crate::settings::present_mode(self.bench.graphics.present));
        let (engine, Bench { allocator, screen, options, keeps_shots, .. }) = (&mut self.engine, &mut *self.bench);
        let (timed, allocations) = allocator.count_during(|| -> Result<_> {
            let asked = Instant::now();
            engine.begin()?;
            let device_ready = Instant::now();
            engine.renderer.wait_for_window(size, mode)?;
            let start = Instant::now();
            let draw_commands = self.population.record(engine, flight)?;
            let cpu = start.elapsed();
            let unseen = if options.no_submit { Delivery::Discard } else { Delivery::Offscreen };
            engine.renderer.deliver(screen.as_mut().map_or(unseen, |screen| screen.delivery(mode)))?;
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
        shots.extend(keeps_shots.then_some(engine.sight.shot));
        samples.push(Sample {
            cpu_ms: milliseconds(cpu),
            jobs_ms: engine.graph.timings().map(|(name, time)| (name, milliseconds(time))).collect(),
            gpu: None,
            shown,
            draw_commands,
            instances,
            triangles,
            flood_steps: engine.sight.flood.steps(),
            allocations,
            is_steady: is_steady && engine.world.is_loaded(),
            late_landblocks: near.wanted - near.loaded,
        });
        Ok(())
    }

    /// Each frame waits for its world.
    fn loaded(&mut self, mut flight: Flight, frames: u32, name: &str) -> Result<()> {
        let (mut scout, bar) = (flight.clone(), output::progress(name, frames.into()));
        for frame in 0..frames {
            // Two windows would cover each other, so those take a whole run as their turn.
            if self.bench.turns.starts_at(frame) && self.bench.screen.is_none() {
                self.wait_for_device()?;
                self.bench.turns.wait()?;
            }
            (flight.progress, scout.progress) = (frame as f32 / frames as f32, frame as f32 / frames as f32);
            scout.travel(&self.engine.world);
            let has_loaded = self.population.load(&mut self.engine, scout.eye)?;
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
            steer(frame, &mut flight, &self.engine);
            self.frame(&mut flight, is_steady)?;
        }
        Ok(())
    }

    /// Gives the milliseconds that each arrival took to load.
    fn teleports(&mut self, flight: Flight, frames: u32) -> Result<Vec<f64>> {
        let eyes = scenes::teleport_eyes()?;
        let (mut left, mut load_times) = (None::<Instant>, Vec::new());
        self.paced(flight, frames, |frame, flight, engine| {
            load_times.extend(left.take_if(|_| engine.world.is_loaded()).map(|left| milliseconds(left.elapsed())));
            if frame % PACED_FPS == 0 {
                *flight = Flight::new(eyes[(frame / PACED_FPS + 1) as usize % eyes.len()], [], flight.size);
                left = Some(Instant::now());
            }
            flight.progress = frame as f32 / frames as f32;
        })?;
        Ok(load_times)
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

    /// The timed frames.
    fn fly(&mut self, scene: Scene, flight: Flight, frames: u32) -> Result<Streaming> {
        let mut streaming = Streaming::default();
        self.last_delivery = Instant::now();
        match scene {
            Scene::Flight => {
                self.paced(flight.clone(), frames.min(4 * PACED_FPS), |_, _, _| {})?;
                streaming.still_cpu_ms = Percentiles::of_any(self.take()?.samples.iter().map(|it| it.cpu_ms).collect());
                self.paced(flight, frames, |frame, flight, _| flight.progress = frame as f32 / frames as f32)?;
            }
            Scene::Teleport => streaming.arrival_ms = Percentiles::of_any(self.teleports(flight, frames)?),
            _ => self.loaded(flight, frames, &scene.name())?,
        }
        Ok(streaming)
    }
}

impl Bench<'_> {
    /// Each scene has an engine of its own, so that one's caches and buffers flatter no other.
    fn engine(&self, launch: &Launch) -> Result<Engine> {
        let options = launch.render_options();
        match &self.screen {
            Some(screen) => launch.engine(Renderer::for_window(screen.window.clone(), &options, &launch.pool)?),
            None => launch.offscreen(&options),
        }
    }

    /// Loads the start of the recorded flight.
    fn take_off(&self, launch: &Launch, engine: &mut Engine) -> Result<Flight> {
        let track = self.track.clone().context("that scene needs --flight FILE")?;
        launch.arrive(engine, &track.start()).context(OTHER_FILES)?;
        Ok(Flight::recorded(track, self.options.size))
    }

    pub(super) fn measure(&mut self, launch: &Launch, scene: Scene) -> Result<Outcome> {
        let own_frames =
            self.track.as_ref().map(|track| ((track.seconds() / FIXED_STEP).round() as u32).clamp(1, MOST_FRAMES));
        let frames = self.options.frames.or(own_frames).unwrap_or(scene.frames());
        let (mut engine, start) = (self.engine(launch)?, Instant::now());
        engine.radius = launch.common.radius.unwrap_or(scene.radius());
        let (flight, population) = match scene {
            Scene::Recorded => (self.take_off(launch, &mut engine)?, Population::default()),
            _ => scene.flight(launch, &mut engine, frames, self.options, &mut self.warnings)?,
        };
        let load_ms = milliseconds(start.elapsed());
        let parts_in_range = engine.world.slots().iter().flatten().map(|block| block.parts.shapes.len()).sum();

        let mut run =
            Run { bench: self, launch, engine, population, takings: Takings::default(), last_delivery: start };
        // A recording plays on through its rehearsal, so a whole one would use up its busiest moment.
        let is_brief = scene.streams() || scene == Scene::Replay;
        let state_hash =
            run.rehearse(flight.clone(), frames, if is_brief { frames.min(FEWEST_REHEARSED_FRAMES) } else { frames })?;
        run.warm_up(flight.clone(), frames)?;
        let mut streaming = run.fly(scene, flight, frames)?;
        let (Takings { samples, resident_mb, shots }, engine) = (run.take()?, run.engine);
        engine.ensure_valid()?;

        let peak = |sizes: &[f64]| sizes.iter().copied().fold(0.0, f64::max).round();
        streaming.rss_mb_by_quarter = (scene == Scene::Trip)
            .then(|| resident_mb.chunks(resident_mb.len().div_ceil(4).max(1)).map(peak).collect());
        let is_synced = matches!(engine.renderer.last_present(), Some((PresentMode::Vsync, _)));
        let refresh_ms = self.screen.as_ref().filter(|_| is_synced).and_then(Screen::refresh_ms);
        let figures = Figures::of(&samples);
        let medians: Vec<_> = figures.jobs_ms.0.iter().map(|job| Duration::from_secs_f64(job.1.p50 / 1e3)).collect();
        let scene = SceneReport {
            name: scene.name(),
            workers: launch.pool.workers(),
            frames,
            radius: engine.radius,
            parts_in_range,
            peak_rss_mb: peak(&resident_mb),
            state_hash,
            load_ms,
            figures,
            window: WindowReport::of(&samples, refresh_ms),
            streaming,
        };
        Ok(Outcome { scene, rig: Rig::of(&engine), diagram: engine.graph.to_dot_with(&medians), samples, shots })
    }
}
