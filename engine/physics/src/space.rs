//! The loaded part of the world.

use rustc_hash::{FxHashMap, FxHashSet};
use storm_geometry::{CellId, Landblock};

use crate::Solids;
use crate::lists::Lists;
use crate::live::Obstacle;

/// The land cells of a landblock, whose lists come before those of its rooms.
pub(crate) const LAND_CELLS: usize = 64;

#[derive(Debug)]
pub(crate) struct Block {
    pub(crate) solids: Solids,
    /// For each land cell and then each room, the obstacles that reach it.
    pub(crate) live: Lists,
}

/// The loaded landblocks and the live obstacles. Steps, sweeps and picks only read it.
#[derive(Debug, Default)]
pub struct Space {
    pub(crate) blocks: FxHashMap<Landblock, Box<Block>>,
    pub(crate) obstacles: FxHashMap<u32, Obstacle>,
    /// The greatest of the landblocks'.
    pub(crate) overhang: f32,
    /// The guids of the houses that are closed to the player.
    pub(crate) barred: FxHashSet<u32>,
}

impl Space {
    /// Adds a landblock, or replaces it. Obstacles that were waiting for it become solid.
    pub fn insert(&mut self, solids: Solids) {
        let landblock = solids.landblock;
        self.overhang = self.overhang.max(solids.overhang);
        let live = Lists::new(LAND_CELLS + solids.chambers.len());
        self.blocks.insert(landblock, Box::new(Block { solids, live }));
        self.relist_around(landblock);
    }

    /// Takes a landblock out, so that the caller can choose the thread that frees it. Bodies in it stay where they are.
    pub fn remove(&mut self, landblock: Landblock) -> Option<Solids> {
        let block = self.blocks.remove(&landblock)?;
        self.overhang = self.blocks.values().map(|block| block.solids.overhang).fold(0.0, f32::max);
        Some(block.solids)
    }

    /// Closes or opens the cells that the dats give to the house with this guid, for bodies that heed barriers.
    pub fn bar(&mut self, house: u32, is_barred: bool) {
        // The dats give 0 to cells that are nobody's.
        _ = if is_barred && house != 0 { self.barred.insert(house) } else { self.barred.remove(&house) };
    }

    /// Whether a landblock is loaded.
    pub fn contains(&self, landblock: Landblock) -> bool {
        self.blocks.contains_key(&landblock)
    }

    /// Whether a loaded room is part of a building, and the numbers of the rooms that its record lists as visible.
    pub fn view_from(&self, room: CellId) -> Option<(bool, &[u16])> {
        let solids = &self.blocks.get(&room.landblock())?.solids;
        let chamber = solids.chamber(solids.room_index(room.number())?);
        Some((chamber.room.seen_outside, &chamber.visible))
    }

    /// The loaded landblocks, in no particular order.
    pub fn landblocks(&self) -> impl Iterator<Item = Landblock> {
        self.blocks.keys().copied()
    }

    /// Whether a landblock is loaded and has a way between its rooms and the outdoors. A dungeon has none.
    pub fn has_entrance(&self, landblock: Landblock) -> bool {
        let block = self.blocks.get(&landblock);
        block.is_some_and(|block| block.solids.buildings.iter().any(|building| !building.entries.is_empty()))
    }
}
