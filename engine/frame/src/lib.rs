//! The engine: a world, a renderer, and the graph of jobs that makes a frame of them.

mod graph;
mod marks;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use parking_lot::{Mutex, RwLock};
use storm_assets::Upload;
use storm_geometry::{CellId, Place, Position};
use storm_jobs::{Graph, Pool, job_span};
use storm_render::{Delivery, GpuTimes, Picture, Renderer};
use storm_visibility::{Camera, Culling, DrawLists, Flood, LiveDraws, Reached};
use storm_world::{Cell, Land, Live, SkyTime, World};

use self::graph::{Frame, Stages};
pub use self::marks::{COUNTER, Counts, FLOOD_PROBE, GPU, VIEWER_PROBE};

/// What a frame may copy to the device while there is a picture to keep smooth: about 0.2 ms.
const UPLOAD_BYTES: usize = 1 << 20;
/// What it may copy while the viewer is waiting for the world.
const LOADING_UPLOAD_BYTES: usize = 16 << 20;

/// Where a frame is seen from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shot {
    /// Also says how large the picture is.
    pub camera: Camera,
    /// Where the viewer's light hangs.
    pub light: Position,
}

/// What moves the camera and the live entities.
pub trait Director: Send {
    /// The first job of a frame.
    fn advance(&mut self, world: &mut World, pool: &Pool) -> Shot;

    /// After the flood: poses the entities for which `seen` is set.
    fn pose(&mut self, _live: &mut Live, _seen: &[bool], _pool: &Pool) {}
}

impl From<Camera> for Shot {
    fn from(camera: Camera) -> Self {
        Self { camera, light: camera.eye }
    }
}

impl Director for Shot {
    fn advance(&mut self, _: &mut World, _: &Pool) -> Shot {
        *self
    }
}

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
    /// The device.
    pub renderer: Renderer,
    /// The frame's jobs, and their times.
    pub graph: Graph<Stages>,
    /// What the last frame found.
    pub sight: Sight,
    /// How many landblocks are loaded on each side of the viewer's.
    pub radius: u32,
    /// Which stages of culling are on.
    pub culling: Culling,
    /// While this is set, all is culled for it, and only drawn from where the director says.
    pub frozen: Option<Shot>,
    /// The time of day, and the weather.
    pub time: SkyTime,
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
            world: World::new(land, renderer.texture_layers(), &pool)?,
            pool,
            renderer,
            graph: graph::build()?,
            sight: Sight::default(),
            radius,
            culling: Culling::default(),
            frozen: None,
            time: SkyTime::NOON,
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
    pub fn record(&mut self, director: &mut dyn Director) -> Result<u32> {
        let (_frame, near) = (job_span("frame"), self.world.progress(1));
        let frame = Frame {
            director: Mutex::new(director),
            world: RwLock::new(&mut self.world),
            sight: Mutex::new(&mut self.sight),
            uploads: Mutex::new(&mut self.uploads),
            renderer: Mutex::new(&mut self.renderer),
            outcome: Mutex::new(Ok(0)),
            radius: self.radius,
            upload_bytes: if near.loaded < near.wanted { LOADING_UPLOAD_BYTES } else { UPLOAD_BYTES },
            culling: self.culling,
            frozen: self.frozen,
            time: self.time,
        };
        self.pool.run(&mut self.graph, &frame);
        self.draw_commands = frame.outcome.into_inner()?;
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
    pub fn photograph(&mut self, director: &mut dyn Director) -> Result<(Picture, u32)> {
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
