//! Live entities: whatever has a guid, and can move, change or go.

use rustc_hash::FxHashMap;
use storm_jobs::Pool;

use crate::entity::Entity;
use crate::{Spheres, World};

/// Listing one takes up to a microsecond, but most are in a clearing and take a thirtieth of that.
const ENTITIES_PER_JOB: usize = 256;
/// The caches are trimmed after this many entities have gone.
const DEPARTURES_PER_TIDYING: u32 = 32;

/// All live entities of one world.
#[derive(Default)]
pub struct Live {
    entities: Vec<Entity>,
    index_of: FxHashMap<u32, usize>,
    spheres: Spheres,
    are_outdoors: Vec<bool>,
    in_rooms: Vec<u32>,
    departures: u32,
    /// The world's, when they were last listed.
    rooms_revision: u64,
}

impl Live {
    /// Adds an entity, in place of any with the same guid.
    pub fn insert(&mut self, entity: Entity) {
        self.remove(entity.guid());
        self.index_of.insert(entity.guid(), self.entities.len());
        self.entities.push(entity);
    }

    /// Takes one away; the last takes its place.
    pub fn remove(&mut self, guid: u32) -> Option<Entity> {
        let index = self.index_of.remove(&guid)?;
        let entity = self.entities.swap_remove(index);
        if let Some(moved) = self.entities.get(index) {
            self.index_of.insert(moved.guid(), index);
        }
        self.departures += 1;
        Some(entity)
    }

    /// Its place in [`Self::entities`].
    #[inline]
    pub fn index_of(&self, guid: u32) -> Option<usize> {
        self.index_of.get(&guid).copied()
    }

    /// The entity with this guid.
    #[inline]
    pub fn get(&self, guid: u32) -> Option<&Entity> {
        Some(&self.entities[self.index_of(guid)?])
    }

    /// The entity with this guid.
    #[inline]
    pub fn get_mut(&mut self, guid: u32) -> Option<&mut Entity> {
        self.index_of(guid).map(|index| &mut self.entities[index])
    }

    /// All of them.
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    /// All of them, to be changed but not reordered.
    pub fn entities_mut(&mut self) -> &mut [Entity] {
        &mut self.entities
    }

    /// Round each entity, from the corner of the viewer's landblock.
    pub fn spheres(&self) -> &Spheres {
        &self.spheres
    }

    /// [`Entity::is_outdoors`] of each.
    pub fn are_outdoors(&self) -> &[bool] {
        &self.are_outdoors
    }

    /// The indices of those that touch a room, in order.
    pub fn in_rooms(&self) -> &[u32] {
        &self.in_rooms
    }

    /// Brings their cells and bounds up to date; after [`World::stream`] and any change to them.
    pub fn relist(&mut self, world: &World, pool: &Pool) {
        if self.departures >= DEPARTURES_PER_TIDYING {
            self.departures = 0;
            world.trim(pool);
        }
        let rooms_changed = std::mem::replace(&mut self.rooms_revision, world.rooms_revision) != world.rooms_revision;
        let (centre, blocks) = (world.centre(), &world.blocks);
        pool.for_each("list live entities", &mut self.entities, ENTITIES_PER_JOB, |_, entity| {
            if rooms_changed {
                entity.forget_rooms();
            }
            entity.relist(blocks);
        });
        self.spheres.reset(self.entities.len());
        self.are_outdoors.clear();
        self.in_rooms.clear();
        self.in_rooms.reserve(self.entities.len());
        for (index, entity) in self.entities.iter().enumerate() {
            self.are_outdoors.push(entity.is_outdoors());
            if !entity.rooms().is_empty() {
                self.in_rooms.push(index as u32);
            }
            let ((middle, radius), home) = (entity.sphere, entity.position.cell.landblock());
            if !entity.is_hidden && radius >= 0.0 {
                self.spheres.set(index, middle + home.offset_from(centre), radius);
            }
        }
    }
}
