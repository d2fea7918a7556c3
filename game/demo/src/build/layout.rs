//! Structures as cell records, and the landblocks that they are placed in.

use std::collections::VecDeque;

use storm_dat::{Building, BuildingPortal, CellPortal, CellStruct, EnvCell, Environment, LandBlockInfo, Stab};
use storm_geometry::{Landblock, Pose};
use ultraviolet::Vec3;

use super::{Enclosure, Portal, Space, Structure};
use crate::art::material::OPENING;
use crate::records::{Records, frame, gfx_obj_id};
use crate::shape::mesh::Face;
use crate::shape::reversed;
use crate::shape::seal::seal;
use crate::shape::store::{cell_struct, gfx_obj};

pub(crate) const FIRST_ROOM: u16 = 0x100;
const SEEN_OUTSIDE: u32 = 1;
const EXACT: u16 = 1;
const OWNER_IN_FRONT: u16 = 2;
const LEADS_OUTDOORS: u16 = 4;
/// A cell lists this many of the nearest as visible, about as many as the game's do.
const VISIBLE_CELLS: usize = 80;
/// Between the vertices that a room's faces get to catch light.
const LIGHT_SPACING: f64 = 2.75;

pub(crate) fn environment_id(number: u16) -> u32 {
    0x0D00_0000 + u32::from(number)
}

impl Portal {
    fn face(&self) -> Face {
        Face::flat(&self.outline, self.filling.pane)
    }

    /// The record of a room's portal, whose polygon has this key.
    pub(super) fn record(&self, key: usize) -> CellPortal {
        let (outdoors, other_cell_id, other_portal_id) = match self.to {
            Space::Outdoors => (LEADS_OUTDOORS, CellPortal::OUTDOORS, CellPortal::OUTDOORS),
            Space::Room(room) => (0, FIRST_ROOM + room as u16, self.back as u16),
        };
        let flags = OWNER_IN_FRONT | outdoors | if self.exact { EXACT } else { 0 };
        CellPortal { flags, polygon_id: key as u16, other_cell_id, other_portal_id }
    }
}

impl Enclosure {
    /// The faces, less the portals that `cuts`.
    fn sealed(&self, cuts: impl Fn(&Portal) -> bool, spacing: Option<f64>) -> Vec<Face> {
        let portals = self.portals.iter().filter(|portal| cuts(portal)).map(|portal| portal.outline.clone());
        seal(&self.faces, &portals.chain(self.joins.iter().cloned()).collect::<Vec<_>>(), spacing)
    }

    fn solid(&self) -> Vec<Face> {
        self.sealed(|portal| !portal.filling.solid, None)
    }

    /// As a room: its shape and its surfaces.
    pub(super) fn shape(&self) -> (CellStruct, Vec<u32>) {
        let walls = self.sealed(|_| true, Some(LIGHT_SPACING));
        let drawn: Vec<_> = self.portals.iter().map(Portal::face).chain(walls).collect();
        cell_struct(&drawn, self.portals.len(), &self.solid())
    }

    pub(super) fn stabs(&self) -> Option<Vec<Stab>> {
        (!self.statics.is_empty())
            .then(|| self.statics.iter().map(|&(id, pose)| Stab { id, frame: frame(pose) }).collect())
    }
}

/// Cells and perhaps a building, as if they stood at the origin and were the first in their landblock.
pub(crate) struct Layout {
    cells: Vec<EnvCell>,
    building: Option<Building>,
}

impl Layout {
    pub(super) fn of_cells(mut cells: Vec<EnvCell>) -> Self {
        let mut last_seen_from = vec![usize::MAX; cells.len()];
        for start in 0..cells.len() {
            let (mut queue, mut visible) = (VecDeque::from([start]), Vec::new());
            last_seen_from[start] = start;
            while let Some(cell) = queue.pop_front().filter(|_| visible.len() < VISIBLE_CELLS) {
                for portal in &cells[cell].cell_portals {
                    let next = usize::from(portal.other_cell_id - FIRST_ROOM);
                    if last_seen_from.get(next).is_some_and(|&from| from != start) {
                        last_seen_from[next] = start;
                        visible.push(portal.other_cell_id);
                        queue.push_back(next);
                    }
                }
            }
            cells[start].visible_cells = visible;
        }
        Self { cells, building: None }
    }

    /// Adds the structure's environment and shell to `records`, under `number`.
    pub(crate) fn of(structure: &Structure, number: u16, records: &mut Records) -> Self {
        let has_shell = !structure.shell.faces.is_empty();
        let mut environment = Environment { id: environment_id(number), cells: Vec::new() };
        let mut cells = Vec::new();
        for (index, room) in structure.rooms.iter().enumerate() {
            let (shape, surfaces) = room.shape();
            environment.cells.push((index as u32, shape));
            cells.push(EnvCell {
                flags: if has_shell { SEEN_OUTSIDE } else { 0 },
                surfaces,
                environment_id: environment.id,
                cell_structure: index as u16,
                position: frame(Pose::default()),
                cell_portals: room.portals.iter().enumerate().map(|(key, portal)| portal.record(key)).collect(),
                static_objects: room.stabs(),
                ..EnvCell::default()
            });
        }
        records.add(&environment);
        Self { building: has_shell.then(|| building(structure, number, records)), ..Self::of_cells(cells) }
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.cells.len()
    }
}

/// An empty portal is the very polygon that its room has, facing in. One with a pane must face out to be seen.
fn building(structure: &Structure, number: u16, records: &mut Records) -> Building {
    let Structure { shell, trim, solid_trim, rooms } = structure;
    let faces_out = |portal: &Portal| portal.filling.pane != OPENING;
    let opening = |portal: &Portal| {
        if faces_out(portal) { portal.face() } else { Face::flat(&reversed(&portal.outline), OPENING) }
    };
    let mut drawn: Vec<_> = shell.portals.iter().map(opening).chain(shell.sealed(|_| true, None)).collect();
    drawn.extend(trim.faces.iter().chain(&solid_trim.faces).cloned());
    let solid = [shell.solid(), solid_trim.faces.clone()].concat();
    let gaps: Vec<_> = shell.portals.iter().filter(|portal| !portal.filling.solid).map(Portal::face).collect();
    let model = gfx_obj(gfx_obj_id(number), &drawn, shell.portals.len(), &solid, &gaps);
    records.add(&model);
    let entrance = |portal: &Portal| BuildingPortal {
        flags: EXACT | if faces_out(portal) { OWNER_IN_FRONT } else { 0 },
        other_cell_id: portal.record(0).other_cell_id,
        other_portal_id: portal.back as u16,
        stab_list: (FIRST_ROOM..).take(rooms.len()).collect(),
    };
    let leaves = model.drawing_bsp.iter().flat_map(|tree| &tree.nodes).filter(|node| node.is_leaf());
    let portals = shell.portals.iter().map(entrance).collect();
    Building { model_id: model.id, frame: frame(Pose::default()), num_leaves: leaves.count() as u32, portals }
}

/// All that is placed in one landblock.
pub(crate) struct Site {
    pub(crate) landblock: Landblock,
    info: LandBlockInfo,
    cells: Records,
}

impl Site {
    pub(crate) fn new(landblock: Landblock) -> Self {
        Self {
            landblock,
            info: LandBlockInfo { id: landblock.info_id(), ..LandBlockInfo::default() },
            cells: Records::default(),
        }
    }

    /// A site that holds only `layout`, unmoved.
    pub(crate) fn of(landblock: Landblock, layout: &Layout) -> Self {
        let mut site = Self::new(landblock);
        site.place(layout, Vec3::zero(), 0.0);
        site
    }

    pub(crate) fn put(&mut self, id: u32, origin: Vec3, heading: f32) {
        self.info.objects.push(Stab { id, frame: frame(Pose::from_heading(origin, heading)) });
    }

    pub(crate) fn place(&mut self, layout: &Layout, origin: Vec3, heading: f32) {
        let (pose, before) = (Pose::from_heading(origin, heading), self.info.num_cells as u16);
        let renumber = |number: &mut u16| *number = number.saturating_add(before);
        let relocate = |inner: &mut storm_dat::Frame| *inner = frame(pose.compose(&Pose::from_frame(inner)));
        for (number, mut cell) in (FIRST_ROOM + before..).zip(layout.cells.iter().cloned()) {
            cell.id = self.landblock.cell(number).0;
            relocate(&mut cell.position);
            cell.static_objects.iter_mut().flatten().for_each(|stab| relocate(&mut stab.frame));
            cell.cell_portals
                .iter_mut()
                .map(|portal| &mut portal.other_cell_id)
                .chain(&mut cell.visible_cells)
                .for_each(renumber);
            self.cells.add(&cell);
        }
        self.info.num_cells += layout.cells.len() as u32;
        if let Some(mut building) = layout.building.clone() {
            relocate(&mut building.frame);
            for portal in &mut building.portals {
                portal.stab_list.iter_mut().chain([&mut portal.other_cell_id]).for_each(renumber);
            }
            self.info.buildings.push(building);
        }
    }

    pub(crate) fn into_records(mut self) -> Records {
        self.cells.add(&self.info);
        self.cells
    }
}
