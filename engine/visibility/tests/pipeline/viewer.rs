//! Drives a world as a frame does, and names what the lists draw.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Once};

use rand::Rng;
use storm_assets::Cover;
use storm_dat::Dats;
use storm_geometry::{CellId, Landblock, ObjectId, Place, Position};
use storm_jobs::Pool;
use storm_visibility::{Camera, Culling, DrawLists, Flood, Identities, LiveDraws, partition};
use storm_world::{Land, Live, SkyTime, World};
use tempfile::TempDir;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use ultraviolet::Vec3;

pub(crate) const NORTHWARD: [f32; 3] = [0., 1., 0.];
pub(crate) const SOUTHWARD: [f32; 3] = [0., -1., 0.];

thread_local! {
    /// With one worker, a test's loading all happens on its own thread.
    pub(crate) static WARNINGS: Cell<u32> = const { Cell::new(0) };
}

struct CountWarnings;

impl<S: tracing::Subscriber> Layer<S> for CountWarnings {
    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, S>) {
        WARNINGS.set(WARNINGS.get() + u32::from(*event.metadata().level() == tracing::Level::WARN));
    }
}

pub(crate) fn place(name: &str) -> Position {
    storm_demo::places().iter().find(|place| place.0 == name).unwrap().1.parse::<Place>().unwrap().position()
}

pub(crate) fn any_direction(random: &mut impl Rng) -> Vec3 {
    Vec3::new(random.random_range(-1.0..1.0), random.random_range(-1.0..1.0), random.random_range(-0.4..0.4))
}

/// A layer, an object, its part and the GfxObj of its level.
pub(crate) type Drawn = (usize, ObjectId, u16, u32);

pub(crate) struct Viewer {
    pub(crate) world: World,
    pub(crate) live: Live,
    pub(crate) pool: Pool,
    pub(crate) flood: Flood,
    pub(crate) lists: DrawLists,
    pub(crate) radius: u32,
    pub(crate) culling: Culling,
    draws: LiveDraws,
    _folder: Option<TempDir>,
}

impl Viewer {
    pub(crate) fn new(dats: Arc<Dats>, workers: usize, folder: Option<TempDir>) -> Self {
        static COUNTING: Once = Once::new();
        let subscriber = || tracing_subscriber::registry().with(CountWarnings);
        COUNTING.call_once(|| tracing::subscriber::set_global_default(subscriber()).unwrap());
        let pool = Pool::new(workers);
        let world = World::new(Arc::new(Land::open(dats).unwrap()), Default::default(), &pool).unwrap();
        let (flood, lists, culling, live, draws) = Default::default();
        Self { world, pool, flood, lists, radius: 1, culling, live, draws, _folder: folder }
    }

    pub(crate) fn open(folder: &Path, workers: usize) -> Self {
        Self::new(Arc::new(Dats::open(folder).unwrap()), workers, None)
    }

    pub(crate) fn demo(workers: usize) -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR"));
        Self::open(&storm_demo::cached(root, storm_demo::Scale::Normal, &Pool::new(2)).unwrap(), workers)
    }

    /// One frame's streaming, then up to `jobs` background jobs. Gives how many ran.
    pub(crate) fn step(&mut self, cell: CellId, jobs: usize) -> usize {
        self.pool.check_background();
        self.world.stream(cell, self.radius, usize::MAX / 2, &mut Vec::new(), &self.pool);
        (0..jobs).take_while(|_| self.pool.run_background_job()).count()
    }

    pub(crate) fn load(&mut self, cell: CellId) {
        let mut idle_steps = 0;
        loop {
            let is_idle = self.step(cell, 64) == 0;
            if is_idle && self.world.is_loaded() {
                return;
            }
            idle_steps += u32::from(is_idle);
            assert!(self.pool.workers() > 1 || idle_steps < 100, "loading round {cell} is stuck");
            std::thread::yield_now();
        }
    }

    /// Loads all round `eye`, and fills the lists.
    pub(crate) fn look(&mut self, eye: Position, direction: impl Into<Vec3>) -> &mut Self {
        self.load(eye.cell);
        let camera = Camera::new(self.world.clear_of_portals(eye), direction.into(), 1.0, [96, 64]);
        self.flood.run(
            &self.world,
            &camera,
            self.world.atmosphere(SkyTime::NOON, eye, self.radius),
            self.culling,
            &mut self.lists,
        );
        self.live.relist(&self.world, &self.pool);
        self.draws.find(&self.world, &self.live, &self.flood, &self.lists);
        partition(&self.world, &self.flood, self.culling, &mut self.lists, &self.pool);
        self.draws.emit(&self.world, &self.live, SkyTime::NOON, eye, &mut self.lists, &self.pool);
        self
    }

    /// In the order in which they were gathered, once for each run. The ground is named by its first land cell.
    pub(crate) fn drawn(&self) -> Vec<Drawn> {
        let (names, mut drawn) = (Identities::new(&self.world, &self.live), Vec::new());
        for view in self.lists.views() {
            for (run, instances) in view.contents() {
                drawn.extend(instances.filter_map(|instance| {
                    if run.cover() == Cover::Ground {
                        return Some((view.layer, ground(names.ground(instance).unwrap()), 0, 0));
                    }
                    let it = names.of(instance, run.first_vertex, &self.draws)?;
                    Some((view.layer, it.object, it.part, it.model))
                }));
            }
        }
        drawn
    }

    /// The layer of each draw of `object`.
    pub(crate) fn layers(&self, object: ObjectId) -> Vec<usize> {
        self.drawn().into_iter().filter(|drawn| drawn.1 == object).map(|drawn| drawn.0).collect()
    }

    /// The rooms that the flood reached, with their layers.
    pub(crate) fn reached(&self) -> BTreeSet<(CellId, u8)> {
        let rooms = |slot: u32| &self.world.slots()[slot as usize].as_ref().unwrap().interior.cells;
        self.flood.reached().iter().map(|it| (rooms(it.slot)[it.room as usize].room.id, it.layer)).collect()
    }
}

pub(crate) fn ground(landblock: Landblock) -> ObjectId {
    ObjectId::Ground(landblock.cell(1))
}
