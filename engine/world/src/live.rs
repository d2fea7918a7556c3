//! Live entities: whatever has a guid, and can move, change or go.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use storm_assets::{Lighting, Look, Model, Part, Transform};
use storm_geometry::{Bounds, Landblock, Pose, Position};
use storm_jobs::Pool;
use ultraviolet::{Rotor3, Vec3};

use crate::reach::Extent;
use crate::{Block, Spheres};

/// Listing one entity takes about a microsecond in a town, so this many are worth waking a worker for.
const ENTITIES_PER_JOB: usize = 64;
/// The caches are trimmed after this many entities have gone.
const DEPARTURES_PER_TIDYING: u32 = 32;

/// One part of a live entity.
#[derive(Clone)]
pub struct LivePart {
    /// Its shape and its pose in the entity.
    pub part: Part,
    /// Changes to its surfaces; with no opacity it is not drawn.
    pub look: Look,
}

/// Where an entity's cells and bounds come from.
#[derive(Clone, Copy, PartialEq)]
struct Whereabouts {
    position: Position,
    rotation: Rotor3,
    scale: f32,
    reach: Bounds,
}

/// A live entity. Change its fields freely; [`World::list_live`](crate::World::list_live) notices.
pub struct Entity {
    /// What it was made from.
    pub model: Arc<Model>,
    /// Its origin, in its home cell.
    pub position: Position,
    /// Which way it is turned.
    pub rotation: Rotor3,
    /// Uniform.
    pub scale: f32,
    /// At first the model's parts at rest.
    pub parts: Vec<LivePart>,
    /// In its own unscaled frame, round all that it draws in any pose.
    pub reach: Bounds,
    /// Whether it is left out of the picture.
    pub is_hidden: bool,
    /// Whether its model's lights shine.
    pub is_lit: bool,
    guid: u32,
    listed: Option<Whereabouts>,
    rooms: Vec<(Landblock, u32)>,
    scratch: Vec<u32>,
    is_outdoors: bool,
    lighting: Lighting,
}

impl Entity {
    /// At rest.
    pub fn new(guid: u32, model: Arc<Model>, position: Position, rotation: Rotor3) -> Self {
        let mut entity = Self {
            parts: model.parts.iter().map(|part| LivePart { part: part.clone(), look: Look::PLAIN }).collect(),
            reach: model.reach,
            model,
            position,
            rotation,
            scale: 1.0,
            is_hidden: false,
            is_lit: true,
            guid,
            listed: None,
            rooms: Vec::with_capacity(8),
            scratch: Vec::with_capacity(8),
            is_outdoors: false,
            lighting: Lighting::OUTDOORS,
        };
        entity.grow_reach();
        entity
    }

    /// Makes [`Self::reach`] cover the parts as they now are.
    pub fn grow_reach(&mut self) {
        for LivePart { part, .. } in self.parts.iter().filter(|live| !live.part.shape.bounds.is_empty()) {
            let transform = Transform::new(&part.pose, part.scale);
            self.reach =
                self.reach.union(&Bounds::around(part.shape.bounds.corners().map(|corner| transform.apply(corner))));
        }
    }

    /// Its guid.
    pub fn guid(&self) -> u32 {
        self.guid
    }

    /// In its landblock.
    pub fn pose(&self) -> Pose {
        Pose { origin: self.position.point, rotation: self.rotation }
    }

    /// The rooms that it touches, by landblock and index.
    pub fn rooms(&self) -> &[(Landblock, u32)] {
        &self.rooms
    }

    /// Whether any of it is outdoors.
    pub fn is_outdoors(&self) -> bool {
        self.is_outdoors
    }

    /// That of its home cell.
    pub fn lighting(&self) -> Lighting {
        self.lighting
    }

    fn relist(&mut self, blocks: &FxHashMap<Landblock, Arc<Block>>) {
        let now =
            Whereabouts { position: self.position, rotation: self.rotation, scale: self.scale, reach: self.reach };
        if self.listed.replace(now) == Some(now) {
            return;
        }
        let (home, cell) = (self.position.cell.landblock(), self.position.cell);
        let extent = |landblock: Landblock| Extent {
            pose: Pose { origin: now.position.seen_from(landblock), rotation: now.rotation },
            reach: Bounds { min: now.reach.min * now.scale, max: now.reach.max * now.scale },
            drawn: Bounds::EMPTY,
        };
        self.rooms.clear();
        (self.is_outdoors, self.lighting) = (!cell.is_indoor(), Lighting::OUTDOORS);
        // Home comes first, because it decides whether the entity gets outdoors and so into any other.
        for (east, north) in [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let Some(block) = home.step(east, north).and_then(|landblock| blocks.get(&landblock)) else { continue };
            let room = (block.landblock == home).then(|| block.interior.index_of(cell.number())).flatten();
            if room.is_some() || (self.is_outdoors && block.interior.has_exits) {
                self.is_outdoors = extent(block.landblock).list(&block.interior, room, &mut self.scratch);
                self.rooms.extend(self.scratch.iter().map(|&room| (block.landblock, room)));
            }
            if room.is_some() {
                self.lighting = block.interior.lighting(room);
            }
        }
    }

    fn sphere(&self, centre: Landblock) -> (Vec3, f32) {
        if self.is_hidden || self.reach.is_empty() {
            return (Vec3::zero(), f32::NEG_INFINITY);
        }
        let middle = self.position.seen_from(centre) + self.rotation * (self.reach.centre() * self.scale);
        (middle, self.reach.half_size().mag() * self.scale.abs())
    }
}

/// All live entities.
#[derive(Default)]
pub struct Live {
    entities: Vec<Entity>,
    index_of: FxHashMap<u32, usize>,
    spheres: Spheres,
    departures: u32,
    rooms_changed: bool,
}

impl Live {
    /// Adds an entity, in place of any with the same guid.
    pub fn insert(&mut self, entity: Entity) {
        self.remove(entity.guid);
        self.index_of.insert(entity.guid, self.entities.len());
        self.entities.push(entity);
    }

    /// Takes one away; the last takes its place.
    pub fn remove(&mut self, guid: u32) -> Option<Entity> {
        let index = self.index_of.remove(&guid)?;
        let entity = self.entities.swap_remove(index);
        if let Some(moved) = self.entities.get(index) {
            self.index_of.insert(moved.guid, index);
        }
        self.departures += 1;
        Some(entity)
    }

    /// The entity with this guid.
    pub fn get(&self, guid: u32) -> Option<&Entity> {
        Some(&self.entities[*self.index_of.get(&guid)?])
    }

    /// The entity with this guid.
    pub fn get_mut(&mut self, guid: u32) -> Option<&mut Entity> {
        Some(&mut self.entities[*self.index_of.get(&guid)?])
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

    pub(crate) fn forget_rooms(&mut self) {
        self.rooms_changed = true;
    }

    pub(crate) fn take_wants_tidying(&mut self) -> bool {
        self.departures >= DEPARTURES_PER_TIDYING && std::mem::take(&mut self.departures) > 0
    }

    pub(crate) fn relist(&mut self, centre: Landblock, blocks: &FxHashMap<Landblock, Arc<Block>>, pool: &Pool) {
        let rooms_changed = std::mem::take(&mut self.rooms_changed);
        pool.for_each("list live entities", &mut self.entities, ENTITIES_PER_JOB, |_, entity| {
            entity.listed.take_if(|_| rooms_changed);
            entity.relist(blocks);
        });
        self.spheres.reset(self.entities.len());
        for (index, entity) in self.entities.iter().enumerate() {
            let (middle, radius) = entity.sphere(centre);
            self.spheres.set(index, middle, radius);
        }
    }
}
