//! The engine: a world, a renderer, and the graph of jobs that makes a frame of them.

mod director;
mod graph;
mod marks;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use storm_assets::Upload;
pub use storm_effects::Effects;
use storm_geometry::{CellId, Place, Position};
use storm_jobs::{Pool, Schedule, job_span};
use storm_render::{Delivery, GpuTimes, Picture, Question, Renderer};
use storm_visibility::{Culling, DrawLists, Flood, LiveDraws, Reached};
use storm_world::{Cell, Land, Live, SkyTime, World};

pub use self::director::{Animation, Director, Panels, Shot, Viewpoint};
use self::graph::{Frame, Terms};
pub use self::marks::{COUNTER, Counts, FLOOD_PROBE, GPU, VIEWER_PROBE};

/// What is copied to the device while there is a picture to keep smooth: about a tenth of the frames' time.
const UPLOAD_BYTES_PER_SECOND: f64 = (512 << 20) as f64;
/// What even the shortest frame may copy: about 0.2 ms.
const LEAST_UPLOAD_BYTES: usize = 1 << 20;
/// While a census is wanted, one frame in so many asks one of its two questions.
const FRAMES_PER_QUESTION: u32 = 32;
/// The most that a frame may copy, and what it may while the viewer is waiting for the world.
const LOADING_UPLOAD_BYTES: usize = 16 << 20;

/// What the last frame found.
#[derive(Default)]
pub struct Sight {
    /// Where it was seen from.
    pub shot: Shot,
    /// The rooms and doorways in view.
    pub flood: Flood,
    /// The live entities in view.
    pub live: LiveDraws,
    /// What was drawn.
    pub lists: DrawLists,
}

/// All that makes frames, whoever directs them.
pub struct Engine {
    /// The workers.
    pub pool: Arc<Pool>,
    /// What is loaded.
    pub world: World,
    /// Whatever has a guid.
    pub live: Live,
    /// The device.
    pub renderer: Renderer,
    /// The frame's jobs, and their times.
    pub graph: Schedule,
    /// What the last frame found.
    pub sight: Sight,
    /// How many landblocks are loaded on each side of the viewer's.
    pub radius: u32,
    /// Which stages of culling are on.
    pub culling: Culling,
    /// Which of the renderer's effects are shown. Unlike those, these can change in any frame at no cost.
    pub effects: Effects,
    /// While this is set, all is culled for it, and only drawn from where the director says.
    pub frozen: Option<Shot>,
    /// The time of day, and the weather.
    pub time: SkyTime,
    /// Keeps the renderer's census fresh, as it also is while a trace is written.
    pub takes_census: bool,
    frames: u32,
    last_frame: Instant,
    draw_commands: u32,
    /// What the next frame must copy to the device.
    pub uploads: Vec<Upload>,
    /// While this is set, it gets the device's times for every frame, also those that come in during loading.
    pub gpu_log: Option<Vec<GpuTimes>>,
}

impl Engine {
    /// With nothing loaded.
    pub fn new(pool: Arc<Pool>, land: Arc<Land>, renderer: Renderer, radius: u32) -> Result<Self> {
        Ok(Self {
            world: World::new(land, renderer.limits(), &pool)?,
            live: Live::default(),
            pool,
            renderer,
            graph: Schedule::of::<Frame<'_, Shot>>(),
            sight: Sight::default(),
            radius,
            culling: Culling::default(),
            effects: Effects::ALL,
            frozen: None,
            time: SkyTime::NOON,
            takes_census: false,
            frames: 0,
            last_frame: Instant::now(),
            draw_commands: 0,
            uploads: Vec::new(),
            gpu_log: None,
        })
    }

    /// Waits for the device to be ready for another frame. Input is best read after this.
    pub fn begin(&mut self) -> Result<Option<GpuTimes>> {
        self.pool.check_background();
        let _waiting = job_span("wait for the device");
        let times = self.renderer.begin()?.inspect(marks::passes);
        self.gpu_log.iter_mut().for_each(|log| log.extend(times));
        Ok(times)
    }

    /// Runs the frame's graph, from the director to recorded commands, and gives the number of draw commands.
    pub fn record(&mut self, director: &mut impl Director) -> Result<u32> {
        self.record_with(director, None)
    }

    /// The same, with an interface to be laid out beside the other jobs.
    pub fn record_with<D: Director>(&mut self, director: &mut D, panels: Option<&mut dyn Panels<D>>) -> Result<u32> {
        let (_frame, near) = (job_span("frame"), self.world.progress(1));
        let before = std::mem::replace(&mut self.last_frame, Instant::now());
        let due = ((self.last_frame - before).as_secs_f64() * UPLOAD_BYTES_PER_SECOND) as usize;
        self.frames = self.frames.wrapping_add(1);
        if self.frames % FRAMES_PER_QUESTION == 1 && (self.takes_census || marks::are_counted()) {
            self.renderer.question =
                Some([Question::Fragments, Question::Work][(self.frames / FRAMES_PER_QUESTION) as usize % 2]);
        }
        let terms = Terms {
            radius: self.radius,
            upload_bytes: if near.loaded < near.wanted {
                LOADING_UPLOAD_BYTES
            } else {
                due.clamp(LEAST_UPLOAD_BYTES, LOADING_UPLOAD_BYTES)
            },
            culling: self.culling,
            effects: self.effects.and(self.renderer.effects()),
            frozen: self.frozen,
            time: self.time,
            is_multisampled: self.renderer.samples() > 1,
            most_layers: self.renderer.most_layers(),
        };
        let Self { pool, graph, world, live, uploads, renderer, sight, .. } = self;
        self.draw_commands = {
            let mut frame = Frame {
                pool,
                terms,
                director: Some(director),
                animation: None,
                state: None,
                has_panels: panels.is_some(),
                panels: panels.map(|panels| panels as &mut dyn Panels<D>),
                shot: &mut sight.shot,
                world,
                live,
                has_uploads: false,
                uploads,
                flood: &mut sight.flood,
                live_draws: &mut sight.live,
                lists: &mut sight.lists,
                renderer,
                outcome: Ok(0),
            };
            graph.run(&mut frame, pool);
            frame.outcome?
        };
        self.mark_frame();
        Ok(self.draw_commands)
    }

    /// Sets or clears [`Self::frozen`].
    pub fn freeze_or_thaw(&mut self) {
        self.frozen = self.frozen.xor(Some(self.sight.shot));
    }

    /// What the last flood reached.
    pub fn rooms_in_view(&self) -> impl Iterator<Item = (&Reached, &Cell)> {
        self.sight.flood.reached().iter().filter_map(|reached| {
            let block = self.world.slots().get(reached.slot as usize)?.as_ref()?;
            Some((reached, block.interior.cells.get(reached.room as usize)?))
        })
    }

    /// With one worker nothing loads by itself, so the frame thread gives it `time` between frames.
    pub fn help_loading(&self, time: Duration) {
        let start = Instant::now();
        while self.pool.workers() == 1 && self.pool.run_background_job() && start.elapsed() < time {}
    }

    /// Returns once all is loaded that a viewer in `cell` needs, and says whether anything was missing.
    pub fn load_around(&mut self, cell: CellId) -> Result<bool> {
        let mut was_missing = !self.uploads.is_empty();
        loop {
            self.world.stream(cell, self.radius, LOADING_UPLOAD_BYTES, &mut self.uploads, &self.pool);
            if !self.uploads.is_empty() {
                self.begin()?;
                self.renderer.upload(&self.uploads)?;
                self.renderer.deliver(Delivery::Discard)?;
                self.uploads.clear();
            }
            // A few at a time, so that the other workers do not run out of requests meanwhile.
            let helped = (0..4).take_while(|_| self.pool.run_background_job()).count() > 0;
            if self.world.is_loaded() && !helped {
                return Ok(was_missing);
            }
            was_missing = true;
            if !helped {
                std::thread::sleep(Duration::from_micros(100));
            }
        }
    }

    /// Loads the world round `place`, and gives its point with the height that map coordinates lack.
    pub fn arrive(&mut self, place: &Place) -> Result<Position> {
        let cell = place.cell;
        self.load_around(cell)?;
        ensure!(!cell.is_indoor() || self.world.cell(cell).is_some(), "these files have no usable cell {cell}");
        Ok(self.world.position_of(place))
    }

    /// One frame, read back, with its number of draw commands.
    pub fn photograph(&mut self, director: &mut impl Director) -> Result<(Picture, u32)> {
        self.begin()?;
        let draw_commands = self.record(director)?;
        Ok((self.renderer.read_back()?, draw_commands))
    }

    /// Fails if the validation layer has had anything to say.
    pub fn ensure_valid(&self) -> Result<()> {
        let messages = self.renderer.validation_messages();
        ensure!(messages == 0, "the validation layer gave {messages} messages");
        Ok(())
    }
}
