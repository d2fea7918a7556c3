//! The landblocks round the viewer, nearest first.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use rustc_hash::FxHashMap;
use storm_assets::{AssetError, Assets, Budget, GroundTextures, Limits, Upload};
use storm_geometry::{BLOCK_SIDE, CellId, Landblock, Position};
use storm_jobs::Pool;

use crate::block::Blocks;
use crate::loading::Loader;
use crate::streaming::Streamer;
use crate::{Atmosphere, Block, Cell, Land, Sky, SkyTime, Spheres};

/// The farthest that land is loaded, in landblocks.
pub const LARGEST_RADIUS: u32 = 25;

/// How much of what the viewer needs is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// Landblocks that are loaded.
    pub loaded: usize,
    /// Landblocks that are wanted.
    pub wanted: usize,
}

/// What the set of landblocks depends on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Wish {
    centre: Landblock,
    radius: u32,
    is_indoors: bool,
}

/// Everything that a frame draws from, but for the [`Live`](crate::Live) entities.
pub struct World {
    /// The region and its scenery.
    pub land: Arc<Land>,
    /// Models and textures.
    pub assets: Arc<Assets>,
    /// The sky's keyframes and objects.
    pub sky: Sky,
    streamer: Streamer,
    wish: Option<Wish>,
    /// Every offset from the viewer's landblock, ring by ring. An index into this is a *slot*.
    spiral: Vec<(i8, i8)>,
    slot_of: FxHashMap<(i8, i8), usize>,
    slots: Vec<Option<Arc<Block>>>,
    spheres: Spheres,
    /// The slots that have rooms or doorways, in order.
    roomy_slots: Vec<usize>,
    /// The slots before this one all have their ground.
    first_gap: usize,
    /// The slots before this one are loaded, requested or off the map.
    next_request: usize,
    /// Also holds one ring beyond the radius, so that walking along a border loads nothing twice.
    pub(crate) blocks: Blocks,
    revision: u64,
    slots_revision: u64,
    /// Changes whenever the rooms that an entity touches may have.
    pub(crate) rooms_revision: u64,
}

impl World {
    /// Loads the ground textures and the sky, for a device with those limits.
    pub fn new(land: Arc<Land>, limits: Limits, pool: &Pool) -> Result<Self, AssetError> {
        let textures = &land.region.terrain_info.land_surfaces.tex_merge;
        let assets = Arc::new(Assets::new(land.dats.clone(), limits).with_details(textures));
        let ground = GroundTextures::load(&assets, textures, pool)?;
        let across = -(LARGEST_RADIUS as i8)..=LARGEST_RADIUS as i8;
        let mut spiral: Vec<(i8, i8)> = across.clone().flat_map(|x| across.clone().map(move |y| (x, y))).collect();
        spiral.sort_by_key(|&(x, y)| (x.abs().max(y.abs()), x.abs().min(y.abs())));
        Ok(Self {
            sky: Sky::load(&land.region, &assets, pool),

            streamer: Streamer::new(
                Loader { land: land.clone(), assets: assets.clone(), ground, leaves_out_animated: false.into() },
                limits.into(),
            ),
            land,
            assets,
            wish: None,
            slot_of: spiral.iter().copied().zip(0..).collect(),
            spiral,
            slots: Vec::new(),
            spheres: Spheres::default(),
            roomy_slots: Vec::new(),
            next_request: 0,
            first_gap: 0,
            blocks: FxHashMap::default(),
            revision: 0,
            rooms_revision: 0,
            slots_revision: 0,
        })
    }

    /// Sets how much the caches may keep of what is no longer in use.
    pub fn set_budget(&mut self, budget: Budget) {
        self.streamer.budget = budget;
    }

    /// Landblocks loaded from now on do not draw the statics that have a default animation, because something else
    /// is to make live entities of them.
    pub fn leave_out_animated_statics(&mut self) {
        self.streamer.loader.leaves_out_animated.store(true, Ordering::Relaxed);
    }

    /// Changes whenever the [`Block::lively`] statics in the slots may have.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Changes whenever any of the [`Self::slots`] does.
    pub fn slots_revision(&self) -> u64 {
        self.slots_revision
    }

    /// One frame's streaming round `viewer`. Adds up to `upload_bytes` to `uploads`, which the device must be given
    /// before it draws this frame. Touches no mapped page.
    pub fn stream(&mut self, viewer: CellId, radius: u32, upload_bytes: usize, uploads: &mut Vec<Upload>, pool: &Pool) {
        self.follow(viewer, radius);
        self.assets.store.take(upload_bytes, uploads);
        while let Some(block) = self.streamer.arrival() {
            self.publish(block);
        }
        self.follow(viewer, radius);
        self.request_more(pool);
        self.streamer.tidy(pool);
    }

    /// Has the caches trimmed in the background.
    pub(crate) fn trim(&self, pool: &Pool) {
        self.streamer.free(Vec::new(), pool);
    }

    fn follow(&mut self, viewer: CellId, radius: u32) {
        let centre = viewer.landblock();
        // From a room, the land is wanted only once it is known that there is a way out.
        let sees_land = !viewer.is_indoor() || self.blocks.get(&centre).is_some_and(|block| block.interior.has_exits);
        let wish = Wish {
            centre,
            radius: if sees_land { radius.min(LARGEST_RADIUS) } else { 0 },
            is_indoors: viewer.is_indoor(),
        };
        let old = self.wish.replace(wish);
        if old != Some(wish) {
            self.next_request = 0;
        }
        if old.is_some_and(|old| (old.centre, old.radius) == (centre, wish.radius)) {
            return;
        }
        self.streamer.retain(|landblock| landblock.rings_from(centre) <= wish.radius);
        let far = self.blocks.extract_if(|landblock, _| landblock.rings_from(centre) > wish.radius + 1);
        self.streamer.discard(far.map(|(_, block)| block));
        let count = (2 * wish.radius as usize + 1).pow(2);
        self.revision += 1;
        self.slots_revision += 1;
        self.slots.clear();
        self.slots.resize(count, None);
        self.spheres.reset(count);
        self.roomy_slots.clear();
        self.first_gap = 0;
        for slot in 0..count {
            if let Some(block) = self.landblock_of(slot).and_then(|landblock| self.blocks.get(&landblock)) {
                self.fill(slot, block.clone());
            }
        }
        self.rooms_revision += 1;
    }

    /// The landblock that a slot is for; `None` off the map.
    #[inline]
    pub fn landblock_of(&self, slot: usize) -> Option<Landblock> {
        self.centre().step(self.spiral[slot].0.into(), self.spiral[slot].1.into())
    }

    fn fill(&mut self, slot: usize, block: Arc<Block>) {
        let radius = if block.bounds.is_empty() { f32::NEG_INFINITY } else { block.bounds.half_size().mag() };
        self.spheres.set(slot, block.bounds.centre() + block.landblock.offset_from(self.centre()), radius);
        let is_roomy = !block.interior.cells.is_empty() || !block.buildings.is_empty();
        if is_roomy && let Err(place) = self.roomy_slots.binary_search(&slot) {
            self.roomy_slots.insert(place, slot);
        }
        self.revision += u64::from(!block.lively.is_empty());
        self.slots_revision += 1;
        self.slots[slot] = Some(block);
        let has_ground = |slot: &&Option<Arc<Block>>| slot.as_ref().is_some_and(|block| block.ground.is_some());
        self.first_gap += self.slots[self.first_gap..].iter().take_while(has_ground).count();
    }

    fn publish(&mut self, block: Arc<Block>) {
        if let Some(slot) = self.slot(block.landblock) {
            self.fill(slot, block.clone());
            // The viewer may have gone indoors there while it was loading without its rooms.
            if slot == 0 {
                self.next_request = 0;
            }
        }
        if !block.interior.cells.is_empty() {
            self.rooms_revision += 1;
        }
        self.streamer.discard(self.blocks.insert(block.landblock, block));
    }

    fn needs_rooms(&self, slot: usize) -> bool {
        slot == 0 && self.wish.is_some_and(|wish| wish.is_indoors)
    }

    fn is_filled(&self, slot: usize) -> bool {
        self.slots[slot].as_ref().is_some_and(|block| !self.needs_rooms(slot) || block.has_rooms_loaded)
    }

    fn request_more(&mut self, pool: &Pool) {
        while self.next_request < self.slots.len() && self.streamer.has_room(pool) {
            let slot = self.next_request;
            if let Some(landblock) = self.landblock_of(slot).filter(|_| !self.is_filled(slot)) {
                self.streamer.request(landblock, self.needs_rooms(slot), pool);
            }
            self.next_request += 1;
        }
    }

    /// Whether all that the viewer needs is loaded, and nothing is waiting to be uploaded.
    pub fn is_loaded(&self) -> bool {
        let store = &self.assets.store;
        self.wish.is_some()
            && self.next_request == self.slots.len()
            && self.streamer.is_idle()
            && store.has_sent(store.ticket())
    }

    /// Whether the world is following a viewer in `cell`, and has all that it ever will of that landblock.
    pub fn has_arrived(&self, cell: CellId) -> bool {
        self.wish.is_some_and(|wish| (wish.centre, wish.is_indoors) == (cell.landblock(), cell.is_indoor()))
            && self.is_filled(0)
    }

    /// How much is there of the landblocks within `rings` of the viewer's.
    pub fn progress(&self, rings: u32) -> Progress {
        let slots = (0..self.slots.len().min((2 * rings.min(LARGEST_RADIUS) as usize + 1).pow(2)))
            .filter(|&slot| self.landblock_of(slot).is_some());
        Progress { wanted: slots.clone().count(), loaded: slots.filter(|&slot| self.is_filled(slot)).count() }
    }

    /// The viewer's landblock as of the last [`Self::stream`].
    #[inline]
    pub fn centre(&self) -> Landblock {
        self.wish.unwrap_or_default().centre
    }

    /// The landblocks within the radius, nearest first.
    #[inline]
    pub fn slots(&self) -> &[Option<Arc<Block>>] {
        &self.slots
    }

    /// Round the outdoors of each slot, from the corner of [`Self::centre`].
    pub fn slot_spheres(&self) -> &Spheres {
        &self.spheres
    }

    /// For how many landblocks on each side of the viewer's the ground has no gap.
    pub fn rings_of_ground(&self) -> usize {
        self.first_gap.isqrt().saturating_sub(1) / 2
    }

    /// The slots that have rooms or doorways, nearest first.
    pub fn roomy_slots(&self) -> &[usize] {
        &self.roomy_slots
    }

    /// The slot of a landblock within the radius.
    pub fn slot(&self, landblock: Landblock) -> Option<usize> {
        let step = |to: u8, from: u8| i8::try_from(i16::from(to) - i16::from(from)).ok();
        let offset = (step(landblock.x, self.centre().x)?, step(landblock.y, self.centre().y)?);
        self.slot_of.get(&offset).copied().filter(|&slot| slot < self.slots.len())
    }

    /// A loaded landblock.
    pub fn block(&self, landblock: Landblock) -> Option<&Block> {
        self.blocks.get(&landblock).map(Arc::as_ref)
    }

    /// A loaded room.
    pub fn cell(&self, id: CellId) -> Option<&Cell> {
        let interior = &self.block(id.landblock())?.interior;
        Some(&interior.cells[interior.index_of(id.number())? as usize])
    }

    /// Whether a viewer in `cell` is where no daylight reaches.
    pub fn is_underground(&self, cell: CellId) -> bool {
        cell.is_indoor() && self.cell(cell).is_none_or(|cell| !cell.room.seen_outside)
    }

    /// The light and fog at `eye`, with land loaded to `radius`.
    pub fn atmosphere(&self, time: SkyTime, eye: Position, radius: u32) -> Atmosphere {
        // Where there is no terrain, heights count from the sea.
        let ground = Position::outdoors(eye.cell.landblock(), eye.point).and_then(|Position { cell, point }| {
            Some(self.block(cell.landblock())?.ground.as_ref()?.terrain.ground(point.x, point.y).height)
        });
        let (height, edge) = (eye.point.z - ground.unwrap_or(0.0), (radius as f32).max(0.5) * BLOCK_SIDE);
        let daylight = self.sky.atmosphere(time).seen_from_above(height, edge);
        if self.is_underground(eye.cell) { daylight.underground() } else { daylight }
    }

    /// The region's ground textures.
    pub fn ground(&self) -> &GroundTextures {
        &self.streamer.loader.ground
    }
}
