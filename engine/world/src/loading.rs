//! Builds a [`Block`] from the dats, as a background job. A bad record costs one object and a warning.

mod parts;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashMap;
use storm_assets::{
    Assets, GroundTextures, Heap, Instance, LampSet, Lighting, MOST_LAMPS, Model, PointLight, Transform, wet_cells,
};
use storm_cache::warn_if_failed;
use storm_dat::{CellStruct, EnvCell, Environment, Frame, LandBlockInfo};
use storm_geometry::{Allowance, Bounds, BoxTree, CellId, Landblock, ObjectId, Placement, Pose, Room, Terrain, by_key};

use crate::{Block, BlockGround, Interior, Land, Lively, Parts, Set};

/// All that loading needs, shared by its jobs.
pub(crate) struct Loader {
    pub(crate) land: Arc<Land>,
    pub(crate) assets: Arc<Assets>,
    pub(crate) ground: GroundTextures,
    pub(crate) leaves_out_animated: AtomicBool,
}

/// A static object with its model.
struct Object {
    id: ObjectId,
    model: Arc<Model>,
    pose: Pose,
    scale: f32,
    home: Option<u32>,
}

/// A room's records.
struct Stored {
    cell: EnvCell,
    environment: Arc<Environment>,
}

impl Stored {
    fn structure(&self) -> Option<&CellStruct> {
        by_key(&self.environment.cells, self.cell.cell_structure.into())
    }
}

impl Loader {
    /// `None` if `is_wanted` turns false on the way.
    pub(crate) fn load(&self, landblock: Landblock, with_rooms: bool, is_wanted: impl Fn() -> bool) -> Option<Block> {
        is_wanted().then_some(())?;
        let (terrain, info) = (self.land.terrain(landblock), self.land.info(landblock));
        let has_rooms_loaded = with_rooms || info.buildings.iter().any(|building| !building.portals.is_empty());
        let (stored, rooms) = if has_rooms_loaded { self.read_rooms(landblock) } else { Default::default() };
        let mut interior = Interior::new(rooms);
        terrain.iter().for_each(|terrain| interior.stand_on(terrain));

        let scenery = terrain.as_ref().map_or_else(Vec::new, |terrain| self.land.scenery_on(terrain, &info));
        let mut objects = self.objects(landblock, list_objects(landblock, &info, scenery, &stored), &is_wanted);
        let lamps = [true, false].map(|is_in_room| lamps_of(&objects, is_in_room));
        self.mesh_rooms(&mut interior, &stored, &lamps[0], &is_wanted);
        is_wanted().then_some(())?;

        let lively = self.take_lively(&mut objects, &interior, landblock);
        let mut rows = parts::rows(&objects, &interior, landblock);
        let room_instance = Instance::new(Transform::IDENTITY, landblock, 0, Lighting::BAKED);
        let instances: Vec<Instance> = rows.iter().map(|row| row.instance).chain([room_instance]).collect();
        let instances = self.assets.warnings.once(self.assets.store.add(Heap::Instances, &instances));
        if instances.is_none() {
            (rows, interior) = Default::default();
        }
        let ground = terrain.and_then(|terrain| self.add_ground(terrain));
        let mut block = Block {
            landblock,
            bounds: ground.as_ref().map_or(Bounds::EMPTY, |ground| ground.bounds),
            ground,
            ranging_bounds: Bounds::EMPTY,
            groups: Vec::new(),
            first_instance: instances.as_ref().map_or(0, |span| span.start()),
            parts: Parts::default(),
            buildings: Vec::new(),
            lively,
            interior,
            lamps,
            has_rooms_loaded,
            _instances: instances,
        };
        parts::fill(&mut block, rows, &info);
        Some(block)
    }

    /// Lists the objects that have a script or an animation, and takes out those that are not to be drawn at rest.
    fn take_lively(&self, objects: &mut Vec<Object>, interior: &Interior, landblock: Landblock) -> Vec<Lively> {
        let (mut lively, leaves_out) = (Vec::new(), self.leaves_out_animated.load(Ordering::Relaxed));
        objects.retain(|&Object { id, ref model, pose, scale, home }| {
            let Some(setup) = model.setup.as_deref() else { return true };
            // A shell's parts carry its doorways.
            let is_left_out = leaves_out && setup.default_animation != 0 && Set::of(id) != Some(Set::Shell);
            if is_left_out || setup.default_script != 0 {
                let cell = home.map_or(landblock.land_cell(pose.origin), |room| interior.cells[room as usize].room.id);
                lively.push(Lively { id, cell, placement: Placement { model: setup.id, pose, scale }, is_left_out });
            }
            !is_left_out
        });
        lively
    }

    fn add_ground(&self, terrain: Terrain) -> Option<BlockGround> {
        Some(BlockGround {
            bounds: Bounds::around((0..81).map(|index| terrain.vertex(index))),
            coarse_error: terrain.coarse_error(),
            wet_cells: wet_cells(&terrain),
            words: self.assets.warnings.once(self.ground.add(&self.assets.store, &terrain))?,
            terrain,
        })
    }

    /// From the directory: the stored count of cells is too low in some landblocks.
    fn read_rooms(&self, landblock: Landblock) -> (Vec<Stored>, Vec<Room>) {
        let (dats, warnings) = (&self.assets.dats, &self.assets.warnings);
        let read = |id: u32| {
            let cell = EnvCell { id, ..warnings.once(dats.find(id))?? };
            Some(Stored { environment: self.assets.environment(cell.environment_id)?, cell })
        };
        let (mut all, mut allowance) = ((Vec::new(), Vec::new()), Allowance::new(landblock));
        let entries = dats.cell().entries(landblock.room_ids()).map_while(|entry| warnings.once(entry));
        for stored in entries.filter_map(|entry| read(entry.id)) {
            let id = CellId(stored.cell.id);
            let Some(structure) = stored.structure() else {
                tracing::warn!("{id} names a shape that its environment lacks");
                continue;
            };
            let Some(()) = warn_if_failed(allowance.add_room(structure)) else { break };
            let room = Room::new(&stored.cell, structure);
            if room.bounds.half_size().mag_sq().is_finite() {
                all.extend([(stored, room)]);
            } else {
                tracing::warn!("room {id} is left out: it lies nowhere on the map");
            }
        }
        all
    }

    fn objects(
        &self,
        landblock: Landblock,
        listed: Vec<(ObjectId, Placement, Option<u32>)>,
        is_wanted: impl Fn() -> bool,
    ) -> Vec<Object> {
        // A forest asks for the same few models a hundred times; this spares the shared cache's lock.
        let mut models: FxHashMap<(u32, bool), Option<Arc<Model>>> = FxHashMap::default();
        let (mut allowance, mut nowhere) = (Allowance::new(landblock), None);
        let object = |(id, Placement { model, pose, scale }, home): (ObjectId, Placement, Option<u32>)| {
            let is_shell = Set::of(id) == Some(Set::Shell);
            let load = || if is_shell { self.assets.shell(model) } else { self.assets.model(model) };
            let model = models.entry((model, is_shell)).or_insert_with(load).clone()?;
            let is_placed = (pose.origin.mag_sq() * scale).is_finite();
            nowhere = nowhere.or((!is_placed).then_some(id));
            is_placed.then_some(Object { id, model, pose, scale, home })
        };
        let fits = |Object { model, .. }: &Object| {
            warn_if_failed(allowance.add_object(model.parts.len() + model.lights.len())).is_some()
        };
        let objects = listed.into_iter().take_while(|_| is_wanted()).filter_map(object).take_while(fits).collect();
        nowhere.inspect(|id| tracing::warn!("{id:?}, and any like it, is left out: its place or scale is not finite"));
        objects
    }

    fn mesh_rooms(
        &self,
        interior: &mut Interior,
        stored: &[Stored],
        lamps: &[PointLight],
        is_wanted: impl Fn() -> bool,
    ) {
        let tree = BoxTree::new(lamps.iter().map(|lamp| Bounds::around([lamp.position]).grown(lamp.range())));
        let mut lists = Vec::new();
        for (cell, stored) in interior.cells.iter_mut().zip(stored) {
            let bounds = cell.room.bounds;
            let mut near: Vec<PointLight> = tree.overlapping(bounds).map(|index| lamps[index]).collect();
            near.sort_by(|a, b| {
                (a.position - bounds.centre()).mag_sq().total_cmp(&(b.position - bounds.centre()).mag_sq())
            });
            if let Some(structure) = stored.structure().filter(|_| is_wanted()) {
                cell.mesh = self.assets.room(&stored.cell, structure, &near);
                for (portal, link) in cell.room.portals.iter().zip(&mut cell.links) {
                    let drawn = cell.mesh.as_ref().zip(by_key(&structure.polygons, portal.key));
                    link.is_glazed =
                        drawn.is_some_and(|(_, polygon)| self.assets.glazes(&stored.cell, structure, polygon));
                }
            }
            near.truncate(MOST_LAMPS);
            lists.push(near);
        }
        interior.lamps = self.assets.warnings.once(LampSet::new(&self.assets.store, &lists));
    }
}

fn lamps_of(objects: &[Object], is_in_room: bool) -> Vec<PointLight> {
    let those = objects.iter().filter(|object| object.home.is_some() == is_in_room);
    those.flat_map(|object| object.model.lights_at(object.pose, object.scale)).collect()
}

/// Every static of a landblock, with the index of its room if it has one. This is where the sets are told apart.
fn list_objects(
    landblock: Landblock,
    info: &LandBlockInfo,
    scenery: Vec<Placement>,
    rooms: &[Stored],
) -> Vec<(ObjectId, Placement, Option<u32>)> {
    let placed = |model: u32, frame: &Frame| Placement { model, pose: Pose::from_frame(frame), scale: 1.0 };
    let mut listed = Vec::new();
    for (index, building) in (0..).zip(&info.buildings) {
        listed.push((ObjectId::Building(landblock, index), placed(building.model_id, &building.frame), None));
    }
    for (index, stab) in (0..).zip(&info.objects) {
        listed.push((ObjectId::Fixture(landblock, index), placed(stab.id, &stab.frame), None));
    }
    listed.extend((0..).zip(scenery).map(|(index, plant)| (ObjectId::Scenery(landblock, index), plant, None)));
    for (room, Stored { cell, .. }) in (0..).zip(rooms) {
        for (index, stab) in (0..).zip(cell.static_objects.iter().flatten()) {
            listed.push((ObjectId::Furniture(CellId(cell.id), index), placed(stab.id, &stab.frame), Some(room)));
        }
    }
    listed
}
