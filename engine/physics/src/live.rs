//! Obstacles that come, move and go: doors, creatures, anything with a guid.

use std::sync::Arc;

use smallvec::SmallVec;
use storm_geometry::state::{EMITTER, ETHEREAL, HIDDEN, IGNORES_COLLISIONS, NOT_DRAWN, STATIC};
use storm_geometry::{CellId, Landblock, ObjectId, Pose};

use crate::cells::Scope;
use crate::lists::Listed;
use crate::object::Object;
use crate::space::LAND_CELLS;
use crate::{Body, Model, Role, Space};

/// Room is kept for every obstacle to stand where so many cells meet.
const LISTS_EACH: usize = 4;

#[derive(Debug)]
pub(crate) struct Obstacle {
    pub(crate) guid: u32,
    pub(crate) object: Object,
    pub(crate) cell: CellId,
    pub(crate) role: Role,
    state: u32,
    is_selectable: bool,
    /// The lists that name it.
    lists: SmallVec<[(Landblock, u32); 16]>,
}

impl Obstacle {
    fn listed(&self) -> Listed {
        Listed { is_creature: self.role.is_creature(), guid: self.guid }
    }

    pub(crate) fn is_ethereal(&self) -> bool {
        self.state & ETHEREAL != 0
    }

    /// Whether `body` touches it without being stopped.
    pub(crate) fn is_ethereal_to(&self, body: &Body) -> bool {
        self.is_ethereal() || (body.is_ethereal && self.state & STATIC == 0)
    }

    /// Whether not even a touch is reported.
    pub(crate) fn is_intangible(&self) -> bool {
        self.state & (HIDDEN | EMITTER) != 0
            || self.state & (ETHEREAL | IGNORES_COLLISIONS) == ETHEREAL | IGNORES_COLLISIONS
    }

    pub(crate) fn is_drawn(&self) -> bool {
        self.state & (NOT_DRAWN | HIDDEN) == 0
    }

    pub(crate) fn is_selectable(&self) -> bool {
        self.is_selectable && self.is_drawn()
    }
}

/// A guid that is not there is ignored. An obstacle outlives its landblock, and is met again when that returns.
impl Space {
    /// Adds a solid obstacle, or replaces the one with this guid. `pose` counts from the landblock of `cell`.
    pub fn insert_obstacle(&mut self, guid: u32, model: Arc<Model>, role: Role, cell: CellId, pose: Pose, scale: f32) {
        self.remove_obstacle(guid);
        let object = Object::new(ObjectId::Live(guid), model, pose, scale);
        self.obstacles
            .insert(guid, Obstacle { guid, object, cell, role, state: 0, is_selectable: true, lists: SmallVec::new() });
        self.relist(guid);
        self.make_room_around(cell.landblock());
    }

    /// Forgets an obstacle.
    pub fn remove_obstacle(&mut self, guid: u32) {
        self.unlist(guid);
        self.obstacles.remove(&guid);
    }

    /// Puts an obstacle elsewhere, with no test of the way there.
    pub fn move_obstacle(&mut self, guid: u32, cell: CellId, pose: Pose) {
        let Some(obstacle) = self.obstacles.get_mut(&guid) else { return };
        obstacle.cell = cell;
        obstacle.object.move_to(pose);
        self.relist(guid);
    }

    /// Poses an obstacle's parts, each relative to the object and unscaled, as an animation's frame does. Parts beyond
    /// those given keep their last pose.
    pub fn pose_obstacle(&mut self, guid: u32, parts: &[Pose]) {
        let Some(Obstacle { object, .. }) = self.obstacles.get_mut(&guid) else { return };
        if object.posed.is_empty() {
            object.posed.extend(object.model.parts.iter().map(|part| part.rest));
        }
        object.posed.iter_mut().zip(parts).for_each(|(posed, part)| *posed = *part);
        object.measure();
        self.relist(guid);
    }

    /// Takes a server's [physics state](storm_geometry::state). An ethereal obstacle, such as an open door, can still be
    /// touched and picked.
    pub fn set_obstacle_state(&mut self, guid: u32, state: u32) {
        if let Some(obstacle) = self.obstacles.get_mut(&guid) {
            obstacle.state = state;
        }
    }

    /// Whether [`Self::select`] may give it, as it may a new obstacle.
    pub fn set_obstacle_selectable(&mut self, guid: u32, is_selectable: bool) {
        self.obstacles.entry(guid).and_modify(|obstacle| obstacle.is_selectable = is_selectable);
    }

    pub(crate) fn relist_around(&mut self, landblock: Landblock) {
        let near = self.obstacles.values().filter(|obstacle| obstacle.cell.landblock().rings_from(landblock) <= 1);
        let near: Vec<u32> = near.map(|obstacle| obstacle.guid).collect();
        if !near.is_empty() {
            self.make_room_around(landblock);
        }
        for guid in near {
            self.unlist(guid);
            self.relist(guid);
        }
    }

    /// Any of them may walk anywhere near, so the lists grow when one arrives and not as they move about.
    fn make_room_around(&mut self, landblock: Landblock) {
        let entries = LISTS_EACH * self.obstacles.len();
        for near in landblock.and_neighbours() {
            self.blocks.get_mut(&near).into_iter().for_each(|block| block.live.make_room(entries));
        }
    }

    fn unlist(&mut self, guid: u32) {
        let Some(obstacle) = self.obstacles.get_mut(&guid) else { return };
        let listed = obstacle.listed();
        for (landblock, list) in obstacle.lists.drain(..) {
            self.blocks.get_mut(&landblock).into_iter().for_each(|block| block.live.remove(list as usize, listed));
        }
    }

    fn relist(&mut self, guid: u32) {
        let Some(obstacle) = self.obstacles.get(&guid) else { return };
        let (lists, listed) = (self.lists_reached(obstacle).unwrap_or_default(), obstacle.listed());
        if lists == obstacle.lists {
            return;
        }
        self.unlist(guid);
        for &(landblock, list) in &lists {
            self.blocks.get_mut(&landblock).into_iter().for_each(|block| block.live.insert(list as usize, listed));
        }
        self.obstacles.entry(guid).and_modify(|obstacle| obstacle.lists = lists);
    }

    fn lists_reached(&self, obstacle: &Obstacle) -> Option<SmallVec<[(Landblock, u32); 16]>> {
        let (home, bounds) = (obstacle.cell.landblock(), obstacle.object.bounds());
        let bounds = if bounds.is_empty() { obstacle.object.stand_in() } else { bounds };
        let solids = &self.blocks.get(&home)?.solids;
        let room = if obstacle.cell.is_indoor() { Some(solids.room_index(obstacle.cell.number())?) } else { None };
        let listing = solids.listing(room, &bounds);
        let rooms = listing.rooms.iter().map(|&room| (home, LAND_CELLS as u32 + u32::from(room)));
        let land = Scope { space: self, home }.land_cells(bounds).take_while(|_| listing.outdoors);
        Some(rooms.chain(land.map(|(block, cell)| (block.solids.landblock, cell as u32))).collect())
    }
}
