//! From addresses on the device back to things in the world. Addresses depend on the order of loading; these do not.

use std::collections::BTreeMap;

use storm_geometry::{CellId, Landblock, ObjectId};
use storm_world::{Block, Live, World};

use crate::LiveDraws;
use crate::lists::FIRST_LIVE_INSTANCE;

/// What an instance draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    /// The object.
    pub object: ObjectId,
    /// Which of its parts.
    pub part: u16,
    /// The GfxObj of the level drawn; 0 for a room.
    pub model: u32,
}

/// Looks up what the world holds at the moment of making it.
pub struct Identities<'a> {
    live: &'a Live,
    by_instance: BTreeMap<u32, &'a Block>,
    rooms_by_vertex: BTreeMap<u32, CellId>,
    grounds: BTreeMap<u32, Landblock>,
}

impl<'a> Identities<'a> {
    /// Indexes every loaded landblock, so it is for checks and not for frames.
    pub fn new(world: &'a World, live: &'a Live) -> Self {
        let blocks = || world.slots().iter().filter_map(Option::as_deref);
        let cells = blocks().flat_map(|block| &block.interior.cells);
        let vertices = cells.filter_map(|cell| Some((cell.mesh.as_ref()?.vertices().range().next()?, cell.room.id)));
        Self {
            live,
            by_instance: blocks().map(|block| (block.first_instance, block)).collect(),
            rooms_by_vertex: vertices.collect(),
            grounds: blocks()
                .filter_map(|block| Some((block.ground.as_ref()?.words.start(), block.landblock)))
                .collect(),
        }
    }

    /// The landblock that a draw of terrain shows.
    pub fn ground(&self, instance: u32) -> Option<Landblock> {
        self.grounds.get(&instance).copied()
    }

    /// What `instance` is, drawn with the mesh that holds `vertex`. The sky has no identity.
    pub fn of(&self, instance: u32, vertex: u32, draws: &LiveDraws) -> Option<Identity> {
        let (object, part, shape) = if let Some(index) = instance.checked_sub(FIRST_LIVE_INSTANCE) {
            let (entity, part) = draws.part_at(index, self.live)?;
            (ObjectId::Live(entity.guid()), part, &entity.parts[usize::from(part)].part.shape)
        } else {
            let (first, block) = self.by_instance.range(..=instance).next_back()?;
            if instance == block.room_instance() {
                let (_, &room) = self.rooms_by_vertex.range(..=vertex).next_back()?;
                return Some(Identity { object: ObjectId::Room(room), part: 0, model: 0 });
            }
            let index = (instance - first) as usize;
            let &(object, part) = block.parts.owners.get(index)?;
            (object, part, &block.parts.shapes[index])
        };
        let mesh = shape
            .levels
            .iter()
            .filter_map(|level| level.mesh.as_deref())
            .find(|mesh| mesh.vertices().range().contains(&vertex))?;
        Some(Identity { object, part, model: mesh.model })
    }
}
