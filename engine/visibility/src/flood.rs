//! The one portal flood: looking out, looking in, and both in turn.
//!
//! It works layer by layer. Within a layer each room keeps one rectangle that only grows; then the doorways of
//! those rooms, and of the outdoors, seed the next layer.

mod entrances;

use std::collections::VecDeque;

use storm_geometry::{Bounds, CellId, Plane};
use storm_world::{Atmosphere, Block, Leads, World, Zone};
use ultraviolet::Vec3;

use self::entrances::Entrances;
pub(crate) use self::entrances::Window;
use crate::projection::{Patch, Projector};
use crate::{Camera, Culling, DoorwayCorner, DrawLists, Frustum, Rect, View};

/// What the stencil's four bits can count. Doorways out of the last layer are painted with fog.
pub const LAYERS: usize = 16;
/// A room's last visit in a layer takes the whole screen, so that it cannot grow again.
pub const MOST_VISITS: u8 = 16;
/// Portals may come in the wrong order by this much, as those of touching buildings do.
const SLACK: f32 = 0.01;
/// The lists start with room for a busy view.
const ROOM: usize = 1024;

/// As in `shaders/doorway.wgsl`.
const IS_GLAZED: u32 = 0x200;

/// A room in one layer.
#[derive(Clone, Copy, Debug)]
pub struct Reached {
    /// Its landblock's slot in the world.
    pub slot: u32,
    /// Its index there.
    pub room: u32,
    /// The doorways crossed to reach it.
    pub layer: u8,
    /// Round the pixels that may show it.
    pub rect: Rect,
    /// No ray enters it nearer than this.
    pub(crate) near: f32,
    pub(crate) zone: Zone,
    visits: u8,
    is_queued: bool,
}

impl Reached {
    /// Round what may be seen of its contents.
    pub fn frustum(&self, camera: &Camera) -> Frustum {
        self.frustum_from(camera.pixel_axes())
    }

    pub(crate) fn frustum_from(&self, pixel_axes: [Vec3; 3]) -> Frustum {
        Frustum::from_axes(pixel_axes, self.rect, self.near - SLACK)
    }
}

/// What the flood knows of a room, in the frame whose number it holds.
#[derive(Clone, Copy, Default)]
struct Mark {
    frame: u32,
    layers: u16,
    /// Its place among the reached, in the latest even and odd layers.
    latest: [u32; 2],
}

/// A portal between zones that is in view.
struct Doorway<'a> {
    corners: &'a [Vec3],
    instance: u32,
    is_glazed: bool,
}

/// Finds the rooms and doorways in view.
#[derive(Default)]
pub struct Flood {
    reached: Vec<Reached>,
    marks: Vec<Vec<Mark>>,
    frame: u32,
    queue: VecDeque<u32>,
    /// The exits by which this layer reaches the outdoors, and those found for the next.
    windows: Vec<Window>,
    next_windows: Vec<Window>,
    entrances: Entrances,
    projector: Projector,
    screen: Rect,
    culling: Culling,
    steps: u32,
}

/// A slot's landblock, and the eye in its coordinates.
pub(crate) fn block_and_eye<'a>(world: &'a World, camera: &Camera, slot: usize) -> Option<(&'a Block, Vec3)> {
    let block = world.slots()[slot].as_deref()?;
    Some((block, camera.eye.seen_from(block.landblock)))
}

impl Flood {
    /// Starts `lists` anew with the views that `camera` has, and their doorways.
    pub fn run(&mut self, world: &World, camera: &Camera, air: Atmosphere, culling: Culling, lists: &mut DrawLists) {
        self.restart(world, camera, culling);
        lists.restart(camera);
        (lists.atmosphere, lists.culling) = (air, culling);
        let everything = Patch { rect: self.screen, near: 0.0, far: 0.0 };
        if !camera.eye.cell.is_indoor() {
            self.next_windows.push(Window {
                patch: everything,
                plane: Plane::default(),
                bounds: Bounds::EMPTY,
                is_above_ground: false,
            });
        } else if let Some((slot, block, room)) = find_room(world, camera.eye.cell) {
            self.enter(slot, block, room, 0, everything);
        } else {
            // The room is not loaded yet, and there is nothing to see.
            lists.view(0, Zone(1), self.screen).cells = 0..0;
            return;
        }

        let mut first = 0;
        for layer in 0..LAYERS {
            std::mem::swap(&mut self.windows, &mut self.next_windows);
            self.next_windows.clear();
            while let Some(index) = self.queue.pop_front() {
                self.visit(world, camera, index as usize);
            }
            let cells = first..self.reached.len();
            if cells.is_empty() && self.windows.is_empty() {
                break;
            }
            let first_view = lists.views().len();
            for index in cells.clone() {
                self.leave(world, camera, self.reached[index], lists);
            }
            self.look_in(world, camera, layer, lists);
            let views = &mut lists.views_mut()[first_view..];
            let is_alone = views.len() == 1;
            views.iter_mut().for_each(|view| (view.cells, view.is_alone_in_layer) = (cells.clone(), is_alone));
            first = cells.end;
        }
    }

    fn restart(&mut self, world: &World, camera: &Camera, culling: Culling) {
        self.frame = self.frame.wrapping_add(1);
        if self.frame == 0 {
            (self.frame, self.marks) = (1, Vec::new());
        }
        if self.marks.len() < world.slots().len() {
            self.marks.resize_with(world.slots().len(), Vec::new);
        }
        // So that they grow when a landblock arrives, and not when it is first looked into.
        for &slot in world.roomy_slots() {
            let rooms = world.slots()[slot].as_ref().map_or(0, |block| block.interior.cells.len());
            if self.marks[slot].len() < rooms {
                self.marks[slot].resize(rooms, Mark::default());
            }
        }
        self.reached.clear();
        self.reached.reserve(ROOM);
        self.queue.clear();
        self.queue.reserve(ROOM);
        self.next_windows.clear();
        // The two lists change places, so each needs the room of the larger.
        self.next_windows.reserve(self.windows.capacity().max(ROOM));
        self.windows.clear();
        self.windows.reserve(self.next_windows.capacity());
        self.entrances.forget();
        self.projector.aim(camera);
        (self.screen, self.culling, self.steps) = (camera.screen(), culling, 0);
    }

    /// Lets a room be seen through `patch`, and queues it if that is more than it had.
    fn enter(&mut self, slot: usize, block: &Block, room: u32, layer: usize, patch: Patch) {
        let mark = &mut self.marks[slot][room as usize];
        if mark.frame != self.frame {
            *mark = Mark { frame: self.frame, ..Default::default() };
        }
        let (rect, near) = if self.culling.portals { (patch.rect, patch.near) } else { (self.screen, 0.0) };
        if mark.layers >> layer & 1 == 0 {
            mark.layers |= 1 << layer;
            mark.latest[layer % 2] = self.reached.len() as u32;
            self.queue.push_back(self.reached.len() as u32);
            let zone = block.interior.cells[room as usize].zone;
            self.reached.push(Reached {
                slot: slot as u32,
                room,
                layer: layer as u8,
                rect,
                near,
                zone,
                visits: 0,
                is_queued: true,
            });
            return;
        }
        let reached = &mut self.reached[mark.latest[layer % 2] as usize];
        let wider = (reached.rect.union(rect), reached.near.min(near));
        if wider != (reached.rect, reached.near) {
            (reached.rect, reached.near) = wider;
            if !std::mem::replace(&mut reached.is_queued, true) {
                self.queue.push_back(mark.latest[layer % 2]);
            }
        }
    }

    /// What of a room's view passes through one of its portals.
    fn through(&mut self, polygon: &storm_geometry::Polygon, eye: Vec3, from: &Reached) -> Option<Patch> {
        if polygon.distance(eye) <= 0.0 {
            return None;
        }
        let patch = self.projector.project(&polygon.corners, eye, from.rect)?;
        (patch.far >= from.near - SLACK).then_some(Patch { near: patch.near.max(from.near), ..patch })
    }

    /// Passes a room's view on to its neighbours of the same zone.
    fn visit(&mut self, world: &World, camera: &Camera, index: usize) {
        let reached = &mut self.reached[index];
        (reached.is_queued, reached.visits, self.steps) = (false, reached.visits + 1, self.steps + 1);
        if reached.visits == MOST_VISITS {
            (reached.rect, reached.near) = (self.screen, 0.0);
        }
        let from = *reached;
        let Some((block, eye)) = block_and_eye(world, camera, from.slot as usize) else { return };
        for (portal, link) in block.interior.cells[from.room as usize].ways() {
            if let Leads::Room(next) = link.leads
                && block.interior.cells[next as usize].zone == from.zone
                && let Some(patch) = self.through(&portal.polygon, eye, &from)
            {
                self.enter(from.slot as usize, block, next, from.layer.into(), patch);
            }
        }
    }

    /// Once a room's rectangle is final: lists its doorways, and seeds the next layer through them.
    fn leave(&mut self, world: &World, camera: &Camera, from: Reached, lists: &mut DrawLists) {
        let view = lists.view(from.layer.into(), from.zone, from.rect);
        let Some((block, eye)) = block_and_eye(world, camera, from.slot as usize) else { return };
        for (portal, link) in block.interior.cells[from.room as usize].ways() {
            if matches!(link.leads, Leads::Room(next) if block.interior.cells[next as usize].zone == from.zone) {
                continue;
            }
            let Some(patch) = self.through(&portal.polygon, eye, &from) else { continue };
            let doorway = Doorway {
                corners: &portal.polygon.corners,
                instance: block.room_instance(),
                is_glazed: link.is_glazed,
            };
            match doorway.list(link.leads, block, view, self.culling) {
                Leads::Room(next) => self.enter(from.slot as usize, block, next, view.layer + 1, patch),
                Leads::Outdoors => {
                    let plane = Plane { normal: portal.polygon.normal, d: portal.polygon.distance(eye) };
                    let bounds = Bounds::around(portal.polygon.corners.iter().map(|&corner| corner - eye));
                    self.next_windows.push(Window { patch, plane, bounds, is_above_ground: link.is_above_ground });
                }
                Leads::Nowhere => {}
            }
        }
    }

    /// The outdoors is visited once in a layer, with all its windows.
    fn look_in(&mut self, world: &World, camera: &Camera, layer: usize, lists: &mut DrawLists) {
        let Some(all) = self.windows.iter().map(|window| window.patch).reduce(Patch::union) else { return };
        let fog = self.culling.fog.then_some(lists.atmosphere);
        let view = lists.view(layer, Zone::OUTDOORS, all.rect);
        view.entry_depths = (all.near - SLACK, all.far);
        view.windows.extend_from_slice(&self.windows);
        self.steps += 1;
        if self.culling.skyline {
            view.skyline.draw(world, camera, all.rect, (layer > 0).then_some(&self.windows));
        }
        let mut entrances = std::mem::take(&mut self.entrances);
        entrances.find(world, camera, fog.as_ref(), &mut self.projector);
        for entrance in entrances.all() {
            let Some(patch) = entrances.seen_through(entrance, &self.windows) else { continue };
            if entrances.is_hidden(entrance, &view.skyline) {
                continue;
            }
            let Some((block, building, opening)) = entrance.resolve(world) else { continue };
            let doorway = Doorway {
                corners: &opening.polygon.corners,
                instance: block.first_instance + building.part,
                is_glazed: opening.is_glazed,
            };
            if let Leads::Room(room) =
                doorway.list(building.portals[usize::from(opening.portal)].0, block, view, self.culling)
            {
                self.enter(entrance.slot, block, room, layer + 1, patch);
            }
        }
        self.entrances = entrances;
    }

    /// Every room in view, once for each layer that it is in, by rising layer.
    pub fn reached(&self) -> &[Reached] {
        &self.reached
    }

    /// The rooms of one of its views.
    pub fn rooms_of(&self, view: &View) -> impl Iterator<Item = &Reached> + use<'_> {
        let zone = view.zone;
        self.reached[view.cells.clone()].iter().filter(move |reached| reached.zone == zone)
    }

    /// The ids of the rooms in view, each once, in order.
    pub fn cells(&self, world: &World) -> Vec<CellId> {
        let id = |reached: &Reached| {
            Some(world.slots()[reached.slot as usize].as_ref()?.interior.cells[reached.room as usize].room.id)
        };
        self.reached.iter().filter_map(id).collect::<std::collections::BTreeSet<CellId>>().into_iter().collect()
    }

    /// How many visits the last run made.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// Those of its last camera.
    pub(crate) fn pixel_axes(&self) -> [Vec3; 3] {
        self.projector.axes
    }
}

fn find_room(world: &World, id: CellId) -> Option<(usize, &Block, u32)> {
    let slot = world.slot(id.landblock())?;
    let block = world.slots()[slot].as_deref()?;
    Some((slot, block, block.interior.index_of(id.number())?))
}

impl Doorway<'_> {
    /// Adds its triangles to `view`, and says where it really leads: out of the last layer, nowhere.
    fn list(&self, leads: Leads, block: &Block, view: &mut View, culling: Culling) -> Leads {
        let leads = if view.layer + 1 >= culling.layers.min(LAYERS) { Leads::Nowhere } else { leads };
        view.has_glazed_doorways |= self.is_glazed && leads != Leads::Nowhere;
        let (list, behind) = match leads {
            Leads::Nowhere => (&mut view.dead_ends, 0),
            Leads::Outdoors => (&mut view.doorways, Zone::OUTDOORS.0.into()),
            Leads::Room(room) => (&mut view.doorways, block.interior.cells[room as usize].zone.0.into()),
        };
        let flags = behind | if self.is_glazed { IS_GLAZED } else { 0 };
        let corner = |position: Vec3| DoorwayCorner { position, instance: self.instance, leads: flags };
        for pair in self.corners[1..].windows(2) {
            list.extend_from_slice(&[corner(self.corners[0]), corner(pair[0]), corner(pair[1])]);
        }
        leads
    }
}

impl Patch {
    fn union(self, other: Self) -> Self {
        Self { rect: self.rect.union(other.rect), near: self.near.min(other.near), far: self.far.max(other.far) }
    }
}
