//! Models decoded for collision and picking, shared between landblocks.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use storm_cache::Cache;
use storm_dat::{
    CellStruct, CylSphere, Dats, Frame, GfxObj, GfxObjDegradeInfo, Kind, Record, Region, Setup, Sphere, Surface,
};
use storm_geometry::{Bounds, Polygon, Pose, corners_of};
use ultraviolet::Vec3;

use crate::holes::{Holes, Mask};
use crate::tree::Tree;

/// The top byte of a Setup's id.
const SETUP: u32 = 0x02;
/// The modes of a detail level that turn it towards the eye.
const TURNING: std::ops::RangeInclusive<u32> = 2..=5;
/// The bits of a surface's type that give it an image.
const TEXTURED: u32 = Surface::IMAGE | Surface::CLIP_MAP;

/// One side of a polygon that can be seen, and so picked.
#[derive(Debug)]
pub(crate) struct Drawn {
    pub(crate) polygon: Polygon,
    /// 1 for the front, -1 for the back, 0 for both.
    pub(crate) side: f32,
    pub(crate) holes: Option<Box<Holes>>,
    /// A building draws only these; its other polygons are openings.
    pub(crate) textured: bool,
}

#[derive(Debug)]
pub(crate) struct Mesh {
    pub(crate) tree: Option<Tree>,
    pub(crate) tree_bounds: Bounds,
    pub(crate) drawn: Vec<Drawn>,
    /// However it is turned.
    pub(crate) drawn_bounds: Bounds,
    /// How it turns towards the eye: a detail level's mode.
    pub(crate) facing: u32,
}

#[derive(Debug)]
pub(crate) struct Part {
    pub(crate) mesh: Arc<Mesh>,
    pub(crate) rest: Pose,
    pub(crate) scale: Vec3,
}

/// A GfxObj or Setup, ready to be collided with and picked.
#[derive(Debug, Default)]
pub struct Model {
    pub(crate) parts: Vec<Part>,
    /// Only one kind of shape collides: the parts' trees, else cylinders, else spheres. The later kinds are left empty.
    pub(crate) cylinders: Vec<CylSphere>,
    pub(crate) spheres: Vec<Sphere>,
}

/// Decodes shapes from the dats and shares them. A shape is freed when the last thing that uses it is.
#[derive(Debug)]
pub struct Shapes {
    pub(crate) dats: Arc<Dats>,
    pub(crate) height_table: [f32; 256],
    meshes: Cache<u32, Mesh>,
    models: Cache<u32, Model>,
    rooms: Cache<(u32, u16), Tree>,
    masks: Cache<u32, Mask>,
    /// The records that are missing or damaged, so that each is read once.
    failed: Mutex<FxHashSet<(Kind, u32)>>,
    /// A damaged directory fails many records with one message.
    warnings: Mutex<FxHashSet<String>>,
}

impl Shapes {
    /// Reads only the region's table of heights.
    ///
    /// # Errors
    /// If the region is missing or damaged.
    pub fn new(dats: Arc<Dats>) -> Result<Self, storm_dat::Error> {
        let height_table = dats.get::<Region>(Region::ID)?.land_defs.land_height_table;
        let (meshes, models, rooms, (failed, warnings)) =
            (Cache::while_used(), Cache::while_used(), Cache::while_used(), Default::default());
        Ok(Self { dats, height_table, meshes, models, rooms, masks: Cache::while_used(), failed, warnings })
    }

    /// The GfxObj or Setup `id`, unless it or one of its parts is missing or damaged. It may read the dats.
    pub fn model(&self, id: u32) -> Option<Arc<Model>> {
        self.models.get(id, || {
            if id >> 24 == SETUP {
                return self.assemble(self.record(id)?);
            }
            let part = Part { mesh: self.mesh(id)?, rest: Pose::default(), scale: Vec3::one() };
            Some(Model { parts: vec![part], ..Model::default() })
        })
    }

    /// A missing or damaged record costs one object, never the landblock.
    pub(crate) fn record<T: Record>(&self, id: u32) -> Option<T> {
        self.read(id, || self.dats.get(id).map(Some))
    }

    /// As [`Self::record`], for one that need not exist.
    pub(crate) fn optional_record<T: Record>(&self, id: u32) -> Option<T> {
        self.read(id, || self.dats.find(id))
    }

    fn read<T: Record>(&self, id: u32, read: impl FnOnce() -> Result<Option<T>, storm_dat::Error>) -> Option<T> {
        if self.failed.lock().contains(&(T::KIND, id)) {
            return None;
        }
        let record = read().inspect_err(|_| _ = self.failed.lock().insert((T::KIND, id)));
        self.or_warn(record)?
    }

    /// Silent about a fault that it has already named.
    pub(crate) fn or_warn<T>(&self, result: Result<T, impl ToString>) -> Option<T> {
        let warn = |message: String| {
            if self.warnings.lock().insert(message.clone()) {
                tracing::warn!("{message}");
            }
        };
        result.map_err(|error| warn(error.to_string())).ok()
    }

    pub(crate) fn room_tree(&self, environment: u32, key: u16, shape: &CellStruct) -> Option<Arc<Tree>> {
        let make = || Some(Tree::new(&shape.physics_bsp, &shape.physics_polygons, &shape.vertex_array));
        self.rooms.get((environment, key), make)
    }

    fn assemble(&self, mut setup: Setup) -> Option<Model> {
        let part = |(id, frame, scale): (u32, Frame, Vec3)| {
            Some(Part { mesh: self.mesh(id)?, rest: Pose::new(frame.origin, frame.orientation), scale })
        };
        let parts: Vec<Part> = setup.parts_at_rest().map(part).collect::<Option<_>>()?;
        let has_trees = parts.iter().any(|part| part.mesh.tree.is_some());
        if has_trees || !setup.cyl_spheres.is_empty() {
            setup.spheres.clear();
        }
        if has_trees {
            setup.cyl_spheres.clear();
        }
        Some(Model { parts, cylinders: setup.cyl_spheres, spheres: setup.spheres })
    }

    fn mesh(&self, id: u32) -> Option<Arc<Mesh>> {
        self.meshes.get(id, || {
            let record: GfxObj = self.record(id)?;
            let physics = record.physics_bsp.as_ref().zip(record.physics_polygons.as_ref());
            let tree = physics.map(|(tree, polygons)| Tree::new(tree, polygons, &record.vertex_array));
            // It only matters to picking, and whoever draws it reports what is wrong.
            let levels = record.did_degrade.and_then(|id| self.dats.get::<GfxObjDegradeInfo>(id).ok());
            let facing = levels.and_then(|levels| Some(levels.degrades.first()?.degrade_mode)).unwrap_or(0);
            let nearest = self.dats.nearest_detail(record).ok().flatten();
            let drawn = nearest.map(|record| self.drawn(&record)).unwrap_or_default();
            let mut drawn_bounds = Bounds::around(drawn.iter().flat_map(|face| face.polygon.corners.iter().copied()));
            if TURNING.contains(&facing) && !drawn_bounds.is_empty() {
                drawn_bounds = Bounds::around([Vec3::zero()]).grown(drawn_bounds.farthest_from(Vec3::zero()));
            }
            Some(Mesh {
                tree_bounds: tree.as_ref().map_or(Bounds::EMPTY, Tree::bounds),
                drawn_bounds,
                facing,
                tree,
                drawn,
            })
        })
    }

    fn drawn(&self, record: &GfxObj) -> Vec<Drawn> {
        let surfaces: Vec<Option<Surface>> = record.surfaces.iter().map(|&id| self.dats.get(id).ok()).collect();
        let mask = |(&id, surface): (&u32, &Option<Surface>)| {
            let surface = surface.as_ref().filter(|surface| Mask::is_wanted(surface))?;
            self.masks.get(id, || Mask::read(&self.dats, surface))
        };
        let masks: Vec<Option<Arc<Mask>>> = record.surfaces.iter().zip(&surfaces).map(mask).collect();
        let polygons = || record.polygons.iter().flatten().map(|(_, stored)| stored);
        let mut repeats = vec![false; surfaces.len()];
        for stored in polygons().filter(|stored| stored.stippling != 0) {
            repeats.get_mut(stored.pos_surface as usize).into_iter().for_each(|repeats| *repeats = true);
        }
        let side = |stored: &storm_dat::Polygon, side: f32| {
            let (slot, uvs) = if side < 0.0 {
                (stored.neg_surface, &stored.neg_uv_indices)
            } else {
                (stored.pos_surface, &stored.pos_uv_indices)
            };
            let (slot, uvs) = (usize::try_from(slot).ok()?, uvs.as_deref().unwrap_or_default());
            let textured = surfaces.get(slot)?.as_ref().is_some_and(|surface| surface.r#type & TEXTURED != 0);
            let holes = |mask| Box::new(Holes::new(mask, repeats[slot], &stored.vertex_ids, uvs, &record.vertex_array));
            let polygon = Polygon::new(corners_of(stored, &record.vertex_array)?)?;
            Some(Drawn { polygon, side, holes: masks[slot].clone().map(holes), textured })
        };
        let sides = |stored: &storm_dat::Polygon| match stored.sides_type {
            1 => [side(stored, 0.0), None],
            2 => [side(stored, 1.0), side(stored, -1.0)],
            _ => [side(stored, 1.0), None],
        };
        polygons().flat_map(sides).flatten().collect()
    }
}
