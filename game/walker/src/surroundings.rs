//! Keeps the landblocks round the player solid.

use std::sync::Arc;

use crossbeam::queue::SegQueue;
use storm_dat::Dats;
use storm_geometry::{CellId, Landblock, Placement};
use storm_jobs::Pool;
use storm_physics::{Shapes, Solids, Space};

/// A landblock is let go only beyond this ring, so that pacing over a border loads nothing.
const KEPT_RINGS: u32 = 2;
/// The player's own landblock first.
const NEAR: [(i32, i32); 9] = [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)];

/// Gives a landblock's generated scenery.
pub type Scenery = Arc<dyn Fn(Landblock) -> Vec<Placement> + Send + Sync>;

/// A [`Space`] with the 3 x 3 landblocks round a cell, or a dungeon's one.
pub struct Surroundings {
    space: Space,
    shapes: Arc<Shapes>,
    scenery: Scenery,
    loading: Vec<Landblock>,
    finished: Arc<SegQueue<Solids>>,
}

impl Surroundings {
    /// With nothing loaded.
    ///
    /// # Errors
    /// If the dats' region is missing or damaged.
    pub fn new(dats: Arc<Dats>, scenery: Scenery) -> Result<Self, storm_dat::Error> {
        let shapes = Arc::new(Shapes::new(dats)?);
        Ok(Self { space: Space::default(), shapes, scenery, loading: Vec::new(), finished: Arc::default() })
    }

    /// What is loaded.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// For adding and moving obstacles.
    pub fn space_mut(&mut self) -> &mut Space {
        &mut self.space
    }

    /// For decoding obstacles' models, on any thread.
    pub fn shapes(&self) -> &Arc<Shapes> {
        &self.shapes
    }

    /// Takes in what has been loaded, and starts background jobs for what `focus` needs. It never waits. A pool of
    /// one worker runs those jobs only in [`Pool::run_background_job`].
    pub fn update(&mut self, focus: CellId, pool: &Pool) {
        while let Some(solids) = self.finished.pop() {
            self.loading.retain(|&landblock| landblock != solids.landblock());
            self.space.insert(solids);
        }
        while let Some(solids) = self.remove_distant(focus) {
            pool.spawn_background("free solids", move || drop(solids));
        }
        while let Some(landblock) = self.missing(focus, &self.loading) {
            self.loading.push(landblock);
            let (shapes, scenery, finished) = (self.shapes.clone(), self.scenery.clone(), self.finished.clone());
            pool.spawn_background("load solids", move || {
                finished.push(Solids::load(&shapes, landblock, &scenery(landblock)));
            });
        }
    }

    /// As [`Self::update`], but loads on this thread and returns when all is there.
    pub fn load_now(&mut self, focus: CellId) {
        while self.remove_distant(focus).is_some() {}
        while let Some(landblock) = self.missing(focus, &[]) {
            self.space.insert(Solids::load(&self.shapes, landblock, &(self.scenery)(landblock)));
        }
    }

    fn remove_distant(&mut self, focus: CellId) -> Option<Solids> {
        let distant = self.space.landblocks().find(|landblock| landblock.rings_from(focus.landblock()) > KEPT_RINGS)?;
        self.space.remove(distant)
    }

    fn missing(&self, focus: CellId, coming: &[Landblock]) -> Option<Landblock> {
        let centre = focus.landblock();
        let wanted = if focus.is_indoor() && !self.space.has_entrance(centre) { &NEAR[..1] } else { &NEAR[..] };
        let mut wanted = wanted.iter().filter_map(|&(east, north)| centre.step(east, north));
        wanted.find(|landblock| !self.space.contains(*landblock) && !coming.contains(landblock))
    }
}
