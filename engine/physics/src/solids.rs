//! One landblock's collision data.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use storm_dat::{EnvCell, Environment, Frame, LandBlock, LandBlockInfo, Sphere, Stab};
use storm_geometry::{Allowance, Overfull, Room, Terrain, Water, by_key};
use storm_geometry::{BLOCK_SIDE, Bounds, BoxTree, EPSILON, Landblock, ObjectId, Placement, Plane, Polygon, Pose};
use ultraviolet::Vec3;

use crate::Shapes;
use crate::object::Object;
use crate::tree::Tree;

/// How far short of a room a sphere or box may stop and still count as reaching it.
const REACH_MARGIN: f32 = 0.01;
/// An object that reaches more rooms than this is missing from the farthest.
const ROOMS_PER_OBJECT: usize = 256;

/// A room, with what collision needs of it.
#[derive(Debug)]
pub(crate) struct Chamber {
    pub(crate) room: Room,
    pub(crate) pose: Pose,
    pub(crate) tree: Arc<Tree>,
    /// Openings into rooms that do not exist. They stop bodies, which would otherwise fall out of the world.
    pub(crate) seals: Option<Tree>,
    /// The indices of the rooms behind its portals.
    pub(crate) neighbours: Vec<u16>,
    /// The numbers of the cells that the record lists as visible.
    pub(crate) visible: Vec<u16>,
    /// The indices of the static objects that reach it.
    pub(crate) objects: Vec<u32>,
    /// The guid of the house that it belongs to, or 0.
    pub(crate) house: u32,
}

impl Chamber {
    pub(crate) fn exits(&self) -> impl Iterator<Item = &Polygon> {
        self.room.portals.iter().filter(|portal| portal.to.is_none()).map(|portal| &portal.polygon)
    }

    /// As in the original, a room with no way in holds nothing.
    pub(crate) fn holds(&self, point: Vec3) -> bool {
        !self.room.portals.is_empty() && self.room.contains(point)
    }

    pub(crate) fn is_reached_by(&self, sphere: Sphere) -> bool {
        let reach = sphere.radius + REACH_MARGIN;
        self.room.bounds.distance_to(sphere.origin) < reach
            && self.room.planes.iter().all(|plane| plane.distance(sphere.origin) > -reach)
    }

    fn meets(&self, bounds: &Bounds) -> bool {
        let in_front =
            |plane: &Plane| plane.distance(bounds.centre()) + plane.normal.abs().dot(bounds.half_size()) >= -EPSILON;
        self.room.bounds.overlaps(bounds) && self.room.planes.iter().all(in_front)
    }

    fn has_exit_within(&self, bounds: &Bounds) -> bool {
        self.exits().any(|exit| {
            exit.distance(bounds.centre()).abs() <= exit.normal.abs().dot(bounds.half_size())
                && Bounds::around(exit.corners.iter().copied()).overlaps(bounds)
        })
    }
}

#[derive(Debug)]
pub(crate) struct Building {
    pub(crate) shell: Option<Object>,
    /// The indices of the rooms behind its portals.
    pub(crate) entries: Vec<u16>,
    /// Round the shell and those rooms.
    pub(crate) bounds: Bounds,
}

/// The cells that an object is listed in.
#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) rooms: SmallVec<[u16; 32]>,
    pub(crate) outdoors: bool,
}

/// Everything fixed that can be collided with or picked in one landblock. It can be built on any thread.
#[derive(Debug)]
pub struct Solids {
    pub(crate) landblock: Landblock,
    pub(crate) terrain: Option<Terrain>,
    /// Whether it is all water, which stops walkers.
    pub(crate) is_sea: bool,
    /// In order of id.
    pub(crate) chambers: Vec<Chamber>,
    pub(crate) buildings: Vec<Building>,
    pub(crate) objects: Vec<Object>,
    /// The indices of the objects that are wholly or partly outdoors.
    pub(crate) outdoors: Vec<u32>,
    /// Over the solid bounds of `outdoors`.
    pub(crate) outdoor_index: BoxTree,
    /// How far outdoor things stick out of the landblock, up to the width of the next.
    pub(crate) overhang: f32,
    /// The land cells that belong to houses, by their number less one, each with the guid of its house.
    pub(crate) yards: Vec<(usize, u32)>,
}

impl Solids {
    /// Builds `landblock`, with its generated `scenery`. A damaged or missing record is left out; without its terrain
    /// the landblock cannot be walked into.
    pub fn load(shapes: &Shapes, landblock: Landblock, scenery: &[Placement]) -> Self {
        let land: Option<LandBlock> = shapes.optional_record(landblock.terrain_id());
        let terrain = land.map(|land| Terrain::new(landblock, &land, &shapes.height_table));
        let mut solids = Self {
            landblock,
            is_sea: terrain.as_ref().is_some_and(|terrain| terrain.water() == Water::Wholly),
            terrain,
            chambers: Vec::new(),
            buildings: Vec::new(),
            objects: Vec::new(),
            outdoors: Vec::new(),
            outdoor_index: BoxTree::default(),
            overhang: 0.0,
            yards: Vec::new(),
        };
        let (mut allowance, mut furniture) = (Allowance::new(landblock), Vec::new());
        shapes.warnings.once(solids.add_rooms(shapes, &mut allowance, &mut furniture));
        solids.link_rooms();
        shapes.warnings.once(solids.add_statics(shapes, &mut allowance, &furniture, scenery));
        solids.index_outdoors();
        solids
    }

    /// Whose these are.
    pub fn landblock(&self) -> Landblock {
        self.landblock
    }

    /// `furniture` gets each added room's static objects.
    fn add_rooms(
        &mut self,
        shapes: &Shapes,
        allowance: &mut Allowance,
        furniture: &mut Vec<Vec<Stab>>,
    ) -> Result<(), Overfull> {
        let mut environments: FxHashMap<u32, Option<Environment>> = FxHashMap::default();
        let entries = shapes.dats.cell().entries(self.landblock.room_ids());
        let entries = entries.map_while(|entry| shapes.warnings.once(entry));
        for cell in entries.filter_map(|entry| shapes.record::<EnvCell>(entry.id)) {
            let id = cell.environment_id;
            let Some(environment) = environments.entry(id).or_insert_with(|| shapes.record(id)) else { continue };
            let Some(shape) = by_key(&environment.cells, cell.cell_structure.into()) else { continue };
            allowance.add_room(shape)?;
            let Some(tree) = shapes.room_tree(id, cell.cell_structure, shape) else { continue };
            self.chambers.push(Chamber {
                room: Room::new(&cell, shape),
                pose: Pose::from_frame(&cell.position),
                tree,
                seals: None,
                neighbours: Vec::new(),
                visible: cell.visible_cells,
                house: cell.restriction_obj.unwrap_or(0),
                objects: Vec::new(),
            });
            furniture.push(cell.static_objects.unwrap_or_default());
        }
        Ok(())
    }

    fn add_statics(
        &mut self,
        shapes: &Shapes,
        allowance: &mut Allowance,
        furniture: &[Vec<Stab>],
        scenery: &[Placement],
    ) -> Result<(), Overfull> {
        let landblock = self.landblock;
        let mut make = |id: ObjectId, Placement { model, pose, scale }: Placement| {
            let Some(model) = shapes.model(model) else { return Ok(None) };
            allowance.add_object(model.parts.len() + model.cylinders.len() + model.spheres.len())?;
            Ok(Some(Object::new(id, model, pose, scale)))
        };
        let placed = |model: u32, frame: &Frame| Placement { model, pose: Pose::from_frame(frame), scale: 1.0 };
        let info: LandBlockInfo = shapes.optional_record(landblock.info_id()).unwrap_or_default();
        let yards = info.restriction_table.iter().flatten();
        self.yards =
            yards.filter_map(|&(cell, house)| Some((usize::from(cell as u16).checked_sub(1)?, house))).collect();
        for (index, record) in (0..).zip(&info.buildings) {
            self.add_building(
                make(ObjectId::Building(landblock, index), placed(record.model_id, &record.frame))?,
                record,
            );
        }
        for (room, stabs) in (0..).zip(furniture) {
            let cell = self.chamber(room).room.id;
            for (index, stab) in (0..).zip(stabs) {
                self.add_object(make(ObjectId::Furniture(cell, index), placed(stab.id, &stab.frame))?, Some(room));
            }
        }
        for (index, stab) in (0..).zip(&info.objects) {
            self.add_object(make(ObjectId::Fixture(landblock, index), placed(stab.id, &stab.frame))?, None);
        }
        for (index, &plant) in (0..).zip(scenery) {
            self.add_object(make(ObjectId::Scenery(landblock, index), plant)?, None);
        }
        Ok(())
    }

    fn link_rooms(&mut self) {
        for index in 0..self.chambers.len() {
            let (mut neighbours, mut seals) = (Vec::new(), Vec::new());
            for portal in &self.chambers[index].room.portals {
                match portal.to.map(|number| self.room_index(number)) {
                    Some(Some(neighbour)) if !neighbours.contains(&neighbour) => neighbours.push(neighbour),
                    Some(None) => seals.push(portal.polygon.clone()),
                    _ => {}
                }
            }
            self.chambers[index].neighbours = neighbours;
            self.chambers[index].seals = (!seals.is_empty()).then(|| Tree::loose(seals));
        }
    }

    fn add_building(&mut self, shell: Option<Object>, record: &storm_dat::Building) {
        let mut entries: Vec<u16> =
            record.portals.iter().filter_map(|portal| self.room_index(portal.other_cell_id)).collect();
        entries.sort_unstable();
        entries.dedup();
        let around_shell = shell.as_ref().map_or(Bounds::EMPTY, Object::bounds);
        let bounds = entries.iter().fold(around_shell, |all, &entry| all.union(&self.chamber(entry).room.bounds));
        self.buildings.push(Building { shell, entries, bounds });
    }

    fn add_object(&mut self, object: Option<Object>, room: Option<u16>) {
        let Some(object) = object else { return };
        let (index, listing) = (self.objects.len() as u32, self.listing(room, &object.bounds()));
        for room in listing.rooms {
            self.chambers[usize::from(room)].objects.push(index);
        }
        self.outdoors.extend(listing.outdoors.then_some(index));
        self.objects.push(object);
    }

    fn index_outdoors(&mut self) {
        let solid = self.outdoors.iter().map(|&index| self.objects[index as usize].solid_bounds);
        let all = solid.clone().chain(self.buildings.iter().map(|building| building.bounds));
        let all = all.fold(Bounds::EMPTY, |all, bounds| all.union(&bounds));
        let beyond = [-all.min.x, -all.min.y, all.max.x - BLOCK_SIDE, all.max.y - BLOCK_SIDE];
        self.overhang = beyond.into_iter().fold(0.0, f32::max).min(BLOCK_SIDE);
        self.outdoor_index = BoxTree::new(solid);
    }

    pub(crate) fn room_index(&self, number: u16) -> Option<u16> {
        self.chambers.binary_search_by_key(&number, |chamber| chamber.room.id.number()).ok().map(|index| index as u16)
    }

    pub(crate) fn chamber(&self, index: u16) -> &Chamber {
        &self.chambers[usize::from(index)]
    }

    /// The cells that a box reaches, going through portals from its own `room` or the outdoors.
    pub(crate) fn listing(&self, room: Option<u16>, bounds: &Bounds) -> Listing {
        let bounds = bounds.grown(REACH_MARGIN);
        let mut listing = Listing { rooms: room.into_iter().collect(), outdoors: room.is_none() };
        if room.is_none() {
            let near = self.buildings.iter().filter(|building| building.bounds.overlaps(&bounds));
            let entries = near.flat_map(|building| &building.entries);
            listing.rooms.extend(entries.copied().filter(|&entry| self.chamber(entry).has_exit_within(&bounds)));
        }
        let mut next = 0;
        while let Some(&index) = listing.rooms.get(next) {
            listing.outdoors |= self.chamber(index).has_exit_within(&bounds);
            for &neighbour in &self.chamber(index).neighbours {
                let is_new = listing.rooms.len() < ROOMS_PER_OBJECT && !listing.rooms.contains(&neighbour);
                if is_new && self.chamber(neighbour).meets(&bounds) {
                    listing.rooms.push(neighbour);
                }
            }
            next += 1;
        }
        listing
    }
}
