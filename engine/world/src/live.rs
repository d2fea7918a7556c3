//! Live entities: whatever has a guid, and can move, change or go.

use rustc_hash::FxHashMap;
use storm_geometry::Landblock;
use storm_jobs::Pool;
use ultraviolet::Vec3;

use crate::entity::Entity;
use crate::{Spheres, World};

/// Listing one takes up to a microsecond, but most are in a clearing and take a thirtieth of that.
const ENTITIES_PER_JOB: usize = 256;
/// The caches are trimmed after this many entities have gone.
const DEPARTURES_PER_TIDYING: u32 = 32;

/// When more have changed, all are listed afresh.
const MOST_CHANGED: usize = 64;

/// A landblock's x and y, a room's index there, and an entity that touches it.
type Occupant = ((u8, u8, u32), u32);

/// All live entities of one world. A frame costs nothing for those that have not changed and are not in view.
#[derive(Default)]
pub struct Live {
    entities: Vec<Entity>,
    index_of: FxHashMap<u32, usize>,
    spheres: Spheres,
    are_outdoors: Vec<bool>,
    /// Sorted.
    occupants: Vec<Occupant>,
    /// Sorted: those whose lights shine.
    lamps: Vec<u32>,
    /// How many parts each has drawn.
    part_counts: Vec<u32>,
    /// Their sum.
    part_count: usize,
    /// Those that may have changed since they were listed, until there are too many.
    changed: Vec<u32>,
    /// The viewer's landblock when they were last listed, unless any have come or gone since.
    listed_from: Option<Landblock>,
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
        self.listed_from = None;
    }

    /// Takes one away; the last takes its place.
    pub fn remove(&mut self, guid: u32) -> Option<Entity> {
        let index = self.index_of.remove(&guid)?;
        let entity = self.entities.swap_remove(index);
        if let Some(moved) = self.entities.get(index) {
            self.index_of.insert(moved.guid(), index);
        }
        (self.departures, self.listed_from) = (self.departures + 1, None);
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
        let index = self.index_of(guid)?;
        if self.changed.len() < MOST_CHANGED {
            self.changed.push(index as u32);
        }
        Some(&mut self.entities[index])
    }

    /// All of them.
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    /// All of them, for their parts to be posed. Any other change goes through [`Self::get_mut`].
    pub fn posed_mut(&mut self) -> &mut [Entity] {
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

    /// The indices of those that touch a room, which is given by its landblock and its index there.
    #[inline]
    pub fn in_room(&self, landblock: Landblock, room: u32) -> impl Iterator<Item = u32> {
        let key = (landblock.x, landblock.y, room);
        let from = &self.occupants[self.occupants.partition_point(|it| it.0 < key)..];
        from.iter().take_while(move |it| it.0 == key).map(|it| it.1)
    }

    /// Those whose model's lights shine.
    pub fn lamps(&self) -> impl Iterator<Item = &Entity> {
        self.lamps.iter().map(|&index| &self.entities[index as usize])
    }

    /// How many parts would be drawn if all were in view.
    pub fn part_count(&self) -> usize {
        self.part_count
    }

    /// Brings their cells and bounds up to date; after [`World::stream`] and any change to them.
    pub fn relist(&mut self, world: &World, pool: &Pool) {
        if self.departures >= DEPARTURES_PER_TIDYING {
            self.departures = 0;
            world.trim(pool);
        }
        let rooms_changed = std::mem::replace(&mut self.rooms_revision, world.rooms_revision) != world.rooms_revision;
        let (centre, blocks, mut changed) = (world.centre(), &world.blocks, std::mem::take(&mut self.changed));
        if self.listed_from.replace(centre) == Some(centre) && !rooms_changed && changed.len() < MOST_CHANGED {
            for &index in &changed {
                let entity = &mut self.entities[index as usize];
                for &(landblock, room) in entity.rooms() {
                    _ = self
                        .occupants
                        .binary_search(&((landblock.x, landblock.y, room), index))
                        .map(|at| self.occupants.remove(at));
                }
                _ = self.lamps.binary_search(&index).map(|at| self.lamps.remove(at));
                entity.relist(blocks);
                self.note::<true>(index, centre);
            }
        } else {
            pool.for_each("list live entities", &mut self.entities, ENTITIES_PER_JOB, |_, entity| {
                if rooms_changed {
                    entity.forget_rooms();
                }
                entity.relist(blocks);
            });
            self.note_all(centre);
        }
        changed.clear();
        changed.reserve(MOST_CHANGED);
        self.changed = changed;
    }

    fn note_all(&mut self, centre: Landblock) {
        let count = self.entities.len();
        self.spheres.reset(count);
        self.are_outdoors.resize(count, false);
        self.occupants.clear();
        self.lamps.clear();
        self.part_counts.clear();
        // Room for all to stand in doorways, so that the lists grow when entities arrive and not as they move about.
        self.occupants.reserve(4 * count);
        self.lamps.reserve(count);
        self.part_counts.resize(count, 0);
        self.part_count = 0;
        (0..count as u32).for_each(|index| self.note::<false>(index, centre));
        self.occupants.sort_unstable();
    }

    /// Enters one into the columns and lists. Unless it keeps them `SORTED`, it comes after all that are there.
    #[inline]
    fn note<const SORTED: bool>(&mut self, index: u32, centre: Landblock) {
        let (entity, at) = (&self.entities[index as usize], index as usize);
        self.are_outdoors[at] = entity.is_outdoors();
        let parts = entity.drawn().len();
        self.part_count = self.part_count + parts - std::mem::replace(&mut self.part_counts[at], parts as u32) as usize;
        for &(landblock, room) in entity.rooms() {
            let occupant = ((landblock.x, landblock.y, room), index);
            let place = if SORTED { self.occupants.partition_point(|it| *it < occupant) } else { self.occupants.len() };
            self.occupants.insert(place, occupant);
        }
        if entity.is_lit && !entity.is_hidden && !entity.model.lights.is_empty() {
            self.lamps.insert(self.lamps.partition_point(|&it| it < index), index);
        }
        let ((middle, radius), home) = (entity.sphere, entity.position.cell.landblock());
        match !entity.is_hidden && radius >= 0.0 {
            true => self.spheres.set(at, middle + home.offset_from(centre), radius),
            false => self.spheres.set(at, Vec3::zero(), f32::NEG_INFINITY),
        }
    }
}
