//! Loads a square of landblocks.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use storm_dat::{Dats, EnvCell, Error, LandBlock, LandBlockInfo, Region, Stab};
use storm_geometry::{
    Allowance, CellId, Landblock, ObjectId, Placement, Pose, Room, Terrain, by_key, coarse_triangles,
};
use storm_jobs::Pool;
use ultraviolet::{DVec2, Vec3};

use crate::library::{Library, Model, Usage};
use crate::mesh::{Face, Mesh, Role, add_fan, widen};
use crate::part::{Door, Part, Space, Stance};
use crate::rooms::{Reach, Rooms, holders};
use crate::tree::Tree;

const OWNER_IN_FRONT: u16 = 2;
const OUTDOORS: u16 = 0xFFFF;

/// All that stands still in a square of landblocks, ready for rays.
pub struct Scene<'a> {
    /// Kept for the models of live objects.
    pub(crate) library: Library<'a>,
    pub(crate) centre: Landblock,
    pub(crate) contents: Contents,
    /// Of the landblocks that have any.
    pub(crate) rooms: Vec<Rooms>,
    pub(crate) overlapping: FxHashSet<CellId>,
    cells: FxHashSet<CellId>,
}

/// A part and the spaces that hold it.
pub(crate) type Held = (Part, Vec<Space>);

/// Parts, and for each space a tree of those that it holds.
pub(crate) struct Contents {
    pub(crate) parts: Vec<Part>,
    pub(crate) trees: FxHashMap<Space, Tree>,
}

impl Contents {
    pub(crate) fn new(held: impl IntoIterator<Item = Held>) -> Self {
        let mut members: FxHashMap<Space, Vec<_>> = FxHashMap::default();
        let mut parts = Vec::new();
        for (part, spaces) in held {
            let member = (part.extent(), parts.len() as u32);
            spaces.into_iter().for_each(|space| members.entry(space).or_default().push(member));
            parts.push(part);
        }
        Self { parts, trees: members.into_iter().map(|(space, members)| (space, Tree::new(members))).collect() }
    }
}

impl<'a> Scene<'a> {
    /// Reads the landblocks up to `radius` steps from `centre`. `scenery` gives each one's generated objects, in the
    /// order that [`ObjectId::Scenery`] counts them. A bad or missing record costs only the object that needs it.
    ///
    /// # Errors
    /// If the region, which holds the heights of the ground, cannot be read.
    pub fn load(
        dats: &'a Dats,
        centre: Landblock,
        radius: u32,
        scenery: impl Fn(Landblock) -> Vec<Placement> + Sync,
        pool: &Pool,
    ) -> Result<Self, Error> {
        let region: Region = dats.get(Region::ID)?;
        let library = Library::new(dats);
        let radius = radius.min(255) as i32;
        let column = |east| (-radius..=radius).filter_map(move |north| centre.step(east, north));
        let landblocks: Vec<Landblock> = (-radius..=radius).flat_map(column).collect();
        let blocks = pool.map("load reference", &landblocks, |&landblock| {
            let corner = Stance::at(widen(landblock.offset_from(centre)));
            let mut block =
                Block { library: &library, landblock, corner, held: Vec::new(), allowance: Allowance::new(landblock) };
            block.add_ground(&region.land_defs.land_height_table);
            let rooms = block.add_all(&scenery(landblock));
            (block.held, rooms.overlapping().collect::<Vec<_>>(), rooms)
        });
        let (mut held, mut overlapping, mut rooms) = (Vec::new(), FxHashSet::default(), Vec::new());
        for block in blocks {
            held.extend(block.0);
            overlapping.extend(block.1);
            rooms.extend(Some(block.2).filter(|rooms| rooms.ids().next().is_some()));
        }
        let cells = rooms.iter().flat_map(Rooms::ids).collect();
        Ok(Self { library, centre, contents: Contents::new(held), rooms, overlapping, cells })
    }

    pub(crate) fn has(&self, space: Space) -> bool {
        space.is_none_or(|cell| self.cells.contains(&cell))
    }
}

/// One landblock while it is read.
struct Block<'a> {
    library: &'a Library<'a>,
    landblock: Landblock,
    corner: Stance,
    held: Vec<Held>,
    allowance: Allowance,
}

impl Block<'_> {
    /// The ground is one part with a fine and a coarse level. A triangle's key is the number of its land cell.
    fn add_ground(&mut self, heights: &[f32]) {
        let Ok(record) = self.library.dats.get::<LandBlock>(self.landblock.terrain_id()) else { return };
        let terrain = Terrain::new(self.landblock, &record, heights);
        let mesh = |indices: Vec<[usize; 3]>| {
            let mut triangles = Vec::new();
            for corners in indices.into_iter().map(|triangle| triangle.map(|index| terrain.vertex(index))) {
                let cell = self.landblock.land_cell(corners.into_iter().sum::<Vec3>() / 3.0);
                let corners = corners.map(|corner| (self.corner.apply(widen(corner)), DVec2::zero()));
                add_fan(&mut triangles, &corners, &Face::whole(cell.number(), Role::Opaque), true);
            }
            Mesh::new(triangles)
        };
        let levels = [mesh(terrain.triangles().collect()), mesh(coarse_triangles().collect())];
        self.held.push((Part::in_place(ObjectId::Ground(self.landblock.cell(1)), levels), vec![None]));
    }

    fn add_all(&mut self, scenery: &[Placement]) -> Rooms {
        let (dats, landblock) = (self.library.dats, self.landblock);
        let entries = dats.cell().entries(landblock.room_ids());
        let cells: Vec<EnvCell> = entries.filter_map(|entry| dats.get(entry.ok()?.id).ok()).collect();
        let rooms = Rooms::new(landblock, cells.iter().filter_map(|cell| self.add_room(cell)).collect());
        for cell in &cells {
            let id = CellId(cell.id);
            for (stab, index) in cell.static_objects.iter().flatten().zip(0..).filter(|_| rooms.get(id).is_some()) {
                self.add_static(ObjectId::Furniture(id, index), stab, Some(id), &rooms);
            }
        }
        let info: LandBlockInfo = dats.get(landblock.info_id()).unwrap_or_default();
        for (stab, index) in info.objects.iter().zip(0..) {
            self.add_static(ObjectId::Fixture(landblock, index), stab, None, &rooms);
        }
        for (building, index) in info.buildings.iter().zip(0..) {
            let Some(model) = self.model(building.model_id, Usage::Architecture) else { continue };
            let doors = building.portals.iter().map(|it| door(it.flags, Some(landblock.cell(it.other_cell_id))));
            let parts =
                self.parts(ObjectId::Building(landblock, index), &model, Pose::from_frame(&building.frame), 1.0);
            for mut part in parts {
                part.doors = doors.clone().collect();
                self.held.push((part, vec![None]));
            }
        }
        for (placement, index) in scenery.iter().zip(0..) {
            let Some(model) = self.model(placement.model, Usage::Object) else { continue };
            let parts = self.parts(ObjectId::Scenery(landblock, index), &model, placement.pose, placement.scale);
            self.held.extend(parts.into_iter().map(|part| (part, vec![None])));
        }
        rooms
    }

    fn add_room(&mut self, cell: &EnvCell) -> Option<Room> {
        let environment = self.library.environment(cell.environment_id)?;
        let structure = by_key(&environment.cells, u32::from(cell.cell_structure))?;
        self.allowance.add_room(structure).ok()?;
        let mesh = self.library.room_mesh(cell, structure, self.corner.then(&Pose::from_frame(&cell.position)));
        let mut part = Part::in_place(ObjectId::Room(CellId(cell.id)), [mesh]);
        let space = |number: u16| (number != OUTDOORS).then(|| self.landblock.cell(number));
        part.doors = cell.cell_portals.iter().map(|portal| door(portal.flags, space(portal.other_cell_id))).collect();
        self.held.push((part, vec![Some(CellId(cell.id))]));
        Some(Room::new(cell, structure))
    }

    fn model(&mut self, id: u32, usage: Usage) -> Option<Arc<Model>> {
        self.library.model(id, usage).filter(|model| self.allowance.add_object(model.pieces.len()).is_ok())
    }

    fn add_static(&mut self, object: ObjectId, stab: &Stab, home: Space, rooms: &Rooms) {
        let Some(model) = self.model(stab.id, Usage::Object) else { return };
        let (pose, bounds) = (Pose::from_frame(&stab.frame), model.reach);
        let spaces = holders(home, self.landblock, Reach { pose, bounds }, std::slice::from_ref(rooms));
        let parts = self.parts(object, &model, pose, 1.0);
        self.held.extend(parts.into_iter().map(|part| (part, spaces.clone())));
    }

    fn parts(&self, object: ObjectId, model: &Model, pose: Pose, scale: f32) -> Vec<Part> {
        let whole = self.corner.then(&pose);
        let pieces = model.pieces.iter().zip(0..=u16::MAX).filter(|(piece, _)| !piece.levels.is_empty());
        let parts = pieces.map(|(piece, index)| {
            let stance = whole.then(&Pose { origin: piece.pose.origin * scale, ..piece.pose });
            Part::new(object, index, stance, widen(piece.scale * scale), piece.levels.clone())
        });
        parts.collect()
    }
}

fn door(flags: u16, to: Space) -> Door {
    Door { to, owner_is_in_front: flags & OWNER_IN_FRONT != 0 }
}
