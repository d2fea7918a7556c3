//! All reading of the dats, as background jobs.
//!
//! Jobs start only at the end of a frame's advance, so what a frame sees does not depend on how fast they are, once
//! the caller waits for them between frames.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::task::Poll;

use rustc_hash::FxHashMap;
use storm_animation::{Animation, Library, MotionTable, Script, ScriptTable, Source};
use storm_assets::{Assets, Model};
use storm_dat::Setup;
use storm_jobs::Pool;
use storm_physics::Shapes;

use crate::Creation;

/// A script or emitter is forgotten between one and two of these spans after it was last started.
const KEEP_SECONDS: f64 = 60.0;

/// The records of one object. Whatever is missing costs only what it was for.
#[derive(Default)]
pub(crate) struct Records {
    pub(crate) model: Option<Arc<Model>>,
    pub(crate) solid: Option<Arc<storm_physics::Model>>,
    pub(crate) motions: Option<Arc<MotionTable>>,
    pub(crate) default_animation: Option<Arc<Animation>>,
    pub(crate) scripts: Option<Arc<ScriptTable>>,
    pub(crate) sound_table: u32,
}

impl Records {
    pub(crate) fn setup(&self) -> Option<&Setup> {
        self.model.as_ref()?.setup.as_deref()
    }
}

/// An emitter's record and the model of its particles, which has a part.
pub(crate) type Spray = (Arc<Source>, Arc<Model>);

struct Stores {
    assets: Arc<Assets>,
    shapes: Arc<Shapes>,
    library: Library,
    unfinished: AtomicUsize,
}

/// What a job will deliver, with the store's ticket for its uploads. Dropping it cancels a job that has not begun.
pub(crate) struct Pending<T>(Arc<OnceLock<(T, u64)>>);

struct Stocked<T> {
    pending: Pending<Option<T>>,
    is_used: bool,
}

#[derive(Default)]
struct Stock {
    scripts: FxHashMap<u32, Stocked<Arc<Script>>>,
    sprays: FxHashMap<u32, Stocked<Spray>>,
}

struct Jobs {
    stores: Arc<Stores>,
    waiting: Vec<Box<dyn FnOnce() + Send>>,
}

impl Jobs {
    fn request<T: Send + Sync + 'static>(&mut self, load: impl FnOnce(&Stores) -> T + Send + 'static) -> Pending<T> {
        let (pending, stores) = (Pending(Arc::default()), self.stores.clone());
        let wanted = Arc::downgrade(&pending.0);
        self.waiting.push(Box::new(move || {
            if let Some(slot) = wanted.upgrade() {
                slot.get_or_init(|| (load(&stores), stores.assets.store.ticket()));
            }
            stores.unfinished.fetch_sub(1, Ordering::Release);
        }));
        pending
    }

    fn poll<T: Clone>(&self, pending: &Pending<T>) -> Poll<T> {
        let ready = pending.0.get().filter(|(_, ticket)| self.stores.assets.store.has_sent(*ticket));
        ready.map_or(Poll::Pending, |(value, _)| Poll::Ready(value.clone()))
    }

    fn fetch<T: Clone + Send + Sync + 'static>(
        &mut self,
        shelf: &mut FxHashMap<u32, Stocked<T>>,
        id: u32,
        load: fn(&Stores, u32) -> Option<T>,
    ) -> Poll<Option<T>> {
        let order = || Stocked { pending: self.request(move |stores| load(stores, id)), is_used: true };
        let stocked = shelf.entry(id).or_insert_with(order);
        stocked.is_used = true;
        self.poll(&stocked.pending)
    }
}

pub(crate) struct Loader {
    jobs: Jobs,
    stock: Stock,
    next_sweep: f64,
    /// The last user of a motion table frees hundreds of animations, which is no work for a frame.
    unwanted: Vec<Arc<Records>>,
}

impl Loader {
    pub(crate) fn new(assets: Arc<Assets>, shapes: Arc<Shapes>) -> Self {
        let stores = Stores { library: Library::new(assets.dats.clone()), assets, shapes, unfinished: 0.into() };
        let jobs = Jobs { stores: Arc::new(stores), waiting: Vec::new() };
        Self { jobs, stock: Stock::default(), next_sweep: KEEP_SECONDS, unwanted: Vec::new() }
    }

    /// A static is already solid, and takes no commands.
    pub(crate) fn request_records(&mut self, of: &Creation, is_static: bool) -> Pending<Arc<Records>> {
        let (id, appearance, tables) =
            (of.setup, of.appearance.clone(), [of.motion_table, of.script_table, of.sound_table]);
        self.jobs.request(move |Stores { assets, shapes, library, .. }| {
            let (model, bare) = ((id != 0).then(|| assets.dressed(id, &appearance)).flatten(), Setup::default());
            let setup = model.as_ref().and_then(|model| model.setup.as_deref()).unwrap_or(&bare);
            let own = [setup.default_motion_table, setup.default_script_table, setup.default_sound_table];
            let [motions, scripts, sounds] = [0, 1, 2].map(|at| if tables[at] == 0 { own[at] } else { tables[at] });
            Arc::new(Records {
                solid: (!is_static && model.is_some()).then(|| shapes.model(id)).flatten(),
                motions: (!is_static).then(|| library.motion_table(motions)).flatten(),
                default_animation: library.animation(setup.default_animation),
                scripts: library.script_table(scripts),
                sound_table: sounds,
                model,
            })
        })
    }

    pub(crate) fn records(&self, pending: &Pending<Arc<Records>>) -> Poll<Arc<Records>> {
        self.jobs.poll(pending)
    }

    pub(crate) fn script(&mut self, id: u32) -> Poll<Option<Arc<Script>>> {
        self.jobs.fetch(&mut self.stock.scripts, id, |stores, id| stores.library.script(id))
    }

    pub(crate) fn spray(&mut self, id: u32) -> Poll<Option<Spray>> {
        self.jobs.fetch(&mut self.stock.sprays, id, |stores, id| {
            let source = stores.library.source(id).filter(|source| source.model() != 0 && source.capacity() > 0)?;
            let model = stores.assets.model(source.model())?;
            model.parts.first().is_some_and(|part| !part.shape.bounds.is_empty()).then_some((source, model))
        })
    }

    pub(crate) fn discard(&mut self, records: Option<Arc<Records>>) {
        self.unwanted.extend(records);
    }

    /// Starts the jobs that this frame asked for, and says whether there were any.
    pub(crate) fn start_jobs(&mut self, now: f64, pool: &Pool) -> bool {
        if now >= self.next_sweep {
            self.next_sweep = now + KEEP_SECONDS;
            self.stock.scripts.retain(|_, stocked| std::mem::take(&mut stocked.is_used));
            self.stock.sprays.retain(|_, stocked| std::mem::take(&mut stocked.is_used));
        }
        if !self.unwanted.is_empty() {
            let records = std::mem::take(&mut self.unwanted);
            pool.spawn_background("free entities", move || drop(records));
        }
        let count = self.jobs.waiting.len();
        self.jobs.stores.unfinished.fetch_add(count, Ordering::Relaxed);
        self.jobs.waiting.drain(..).for_each(|job| pool.spawn_background("load entity", job));
        count > 0
    }

    /// Helps with background work until every job that was started has finished.
    pub(crate) fn wait(&self, pool: &Pool) {
        while self.jobs.stores.unfinished.load(Ordering::Acquire) > 0 {
            if !pool.run_background_job() {
                std::thread::yield_now();
            }
        }
    }
}
