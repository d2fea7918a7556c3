//! The region's rules, and what follows from them for any landblock.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use storm_cache::Warnings;
use storm_dat::{Dats, LandBlock, LandBlockInfo, Patches, Region, Scene};
use storm_geometry::{Landblock, Placement, Terrain};

use crate::scenery::{Footprint, Site};

/// The outdoors as the dats define it. Needs no device.
pub struct Land {
    /// The files.
    pub dats: Arc<Dats>,
    /// Heights, textures, scenes and sky.
    pub region: Region,
    // A region names a few hundred of each, so neither is ever emptied.
    scenes: Mutex<FxHashMap<u32, Option<Arc<Scene>>>>,
    footprints: Mutex<FxHashMap<u32, Arc<Footprint>>>,
    warnings: Warnings,
}

impl Land {
    /// Reads the region record.
    pub fn open(dats: Arc<Dats>) -> Result<Self, storm_dat::Error> {
        let (scenes, footprints, warnings) = Default::default();
        Ok(Self { region: dats.get(Region::ID)?, dats, scenes, footprints, warnings })
    }

    /// The same land as a server has it, or with no `patches` as the files do.
    pub fn patched(&self, patches: &Patches) -> Result<Self, storm_dat::Error> {
        Self::open(Arc::new(self.dats.patched(patches)))
    }

    /// A landblock's ground; `None` if it has no record, or a broken one.
    pub fn terrain(&self, landblock: Landblock) -> Option<Terrain> {
        let record: LandBlock = self.warnings.once(self.dats.find(landblock.terrain_id()))??;
        Some(Terrain::new(landblock, &record, &self.region.land_defs.land_height_table))
    }

    /// A landblock's generated trees, rocks and plants, in the original's order.
    pub fn scenery(&self, landblock: Landblock) -> Vec<Placement> {
        self.terrain(landblock).map_or_else(Vec::new, |terrain| self.scenery_on(&terrain, &self.info(landblock)))
    }

    pub(crate) fn info(&self, landblock: Landblock) -> LandBlockInfo {
        self.warnings.once(self.dats.find(landblock.info_id())).flatten().unwrap_or_default()
    }

    pub(crate) fn scenery_on(&self, terrain: &Terrain, info: &LandBlockInfo) -> Vec<Placement> {
        let mut placed = Vec::new();
        Site::new(self, terrain, info).consider_all(|_, _, outcome| placed.extend(outcome));
        placed
    }

    pub(crate) fn scene(&self, id: u32) -> Option<Arc<Scene>> {
        self.scenes.lock().entry(id).or_insert_with(|| self.warnings.once(self.dats.get(id)).map(Arc::new)).clone()
    }

    pub(crate) fn footprint(&self, model: u32) -> Arc<Footprint> {
        self.footprints.lock().entry(model).or_insert_with(|| Arc::new(Footprint::of(&self.dats, model))).clone()
    }
}
