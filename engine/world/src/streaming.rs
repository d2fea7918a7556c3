//! Landblocks on their way in: being built by a background job, or waiting for their bytes to reach the device.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use storm_assets::Budget;
use storm_geometry::Landblock;
use storm_jobs::Pool;

use crate::Block;
use crate::loading::Loader;

struct Built {
    block: Arc<Block>,
    /// It may be drawn once the store has sent everything up to this.
    ticket: u64,
    is_wanted: Arc<AtomicBool>,
}

pub(crate) struct Streamer {
    pub(crate) loader: Arc<Loader>,
    pub(crate) budget: Budget,
    requests: FxHashMap<Landblock, Arc<AtomicBool>>,
    built: Arc<Mutex<VecDeque<Built>>>,
    /// Dropping a landblock frees thousands of allocations, which is no work for a frame.
    unwanted: Vec<Arc<Block>>,
}

impl Streamer {
    pub(crate) fn new(loader: Loader, budget: Budget) -> Self {
        Self {
            loader: Arc::new(loader),
            budget,
            requests: FxHashMap::default(),
            built: Arc::default(),
            unwanted: Vec::new(),
        }
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.requests.is_empty()
    }

    /// Few are under way at once, so that the order stays nearest first when the viewer moves on.
    pub(crate) fn has_room(&self, pool: &Pool) -> bool {
        self.requests.len() < 24 + 4 * pool.workers()
    }

    pub(crate) fn request(&mut self, landblock: Landblock, with_rooms: bool, pool: &Pool) {
        self.requests.entry(landblock).or_insert_with(|| {
            let flag = Arc::new(AtomicBool::new(true));
            let (loader, built, is_wanted) = (self.loader.clone(), self.built.clone(), flag.clone());
            pool.spawn_background("load landblock", move || {
                if let Some(block) = loader.load(landblock, with_rooms, || is_wanted.load(Ordering::Relaxed)) {
                    let (block, ticket) = (Arc::new(block), loader.assets.store.ticket());
                    built.lock().push_back(Built { block, ticket, is_wanted });
                }
            });
            flag
        });
    }

    /// Cancels each request that `is_wanted` refuses. Its job stops at its next object or room.
    pub(crate) fn retain(&mut self, is_wanted: impl Fn(Landblock) -> bool) {
        for (_, flag) in self.requests.extract_if(|&landblock, _| !is_wanted(landblock)) {
            flag.store(false, Ordering::Relaxed);
        }
    }

    /// The next landblock that is ready to be drawn.
    pub(crate) fn arrival(&mut self) -> Option<Arc<Block>> {
        loop {
            let built = self.built.lock().pop_front_if(|built| self.loader.assets.store.has_sent(built.ticket))?;
            if built.is_wanted.load(Ordering::Relaxed) {
                self.requests.remove(&built.block.landblock);
                return Some(built.block);
            }
            self.unwanted.push(built.block);
        }
    }

    pub(crate) fn discard(&mut self, blocks: impl IntoIterator<Item = Arc<Block>>) {
        self.unwanted.extend(blocks);
    }

    /// Frees what has been discarded.
    pub(crate) fn tidy(&mut self, pool: &Pool) {
        if !self.unwanted.is_empty() {
            let blocks = std::mem::take(&mut self.unwanted);
            self.free(blocks, pool);
        }
    }

    /// Frees `blocks`, and then whatever the caches hold beyond their budget.
    pub(crate) fn free(&self, blocks: Vec<Arc<Block>>, pool: &Pool) {
        let (loader, budget) = (self.loader.clone(), self.budget);
        pool.spawn_background("free landblocks", move || {
            drop(blocks);
            loader.assets.trim(budget);
        });
    }
}

impl Drop for Streamer {
    fn drop(&mut self) {
        self.retain(|_| false);
    }
}
