//! Models decoded for collision and picking, shared between landblocks.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use storm_cache::{Cache, Warnings};
use storm_dat::{
    CellStruct, CylSphere, Dats, Frame, GfxObj, GfxObjDegradeInfo, Kind, PolygonSide, Record, Region, Setup, Sphere,
    Surface, repeats_by_surface,
};
use storm_geometry::{Bounds, Polygon, Pose, corners_of};
use ultraviolet::Vec3;

use crate::holes::{Holes, Mask};
use crate::tree::Tree;

/// The modes of a detail level that turn it towards the eye.
const TURNING: std::ops::RangeInclusive<u32> = 2..=5;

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
    /// So that each is read once. Missing records are not listed: a server can name any number of those.
    damaged: Mutex<FxHashSet<(Kind, u32)>>,
    pub(crate) warnings: Warnings,
}

impl Shapes {
    /// Reads only the region's table of heights.
    ///
    /// # Errors
    /// If the region is missing or damaged.
    pub fn new(dats: Arc<Dats>) -> Result<Self, storm_dat::Error> {
        let height_table = dats.get::<Region>(Region::ID)?.land_defs.land_height_table;
        Ok(Self {
            dats,
            height_table,
            meshes: Cache::while_used(),
            models: Cache::while_used(),
            rooms: Cache::while_used(),
            masks: Cache::while_used(),
            damaged: Mutex::default(),
            warnings: Warnings::default(),
        })
    }

    /// The GfxObj or Setup `id`, unless it or one of its parts is missing or damaged. It may read the dats.
    pub fn model(&self, id: u32) -> Option<Arc<Model>> {
        self.models.get(id, || {
            if Setup::is_id(id) {
                return self.assemble(self.record(id)?);
            }
            let part = Part { mesh: self.mesh(id)?, rest: Pose::default(), scale: Vec3::one() };
            Some(Model { parts: vec![part], ..Model::default() })
        })
    }

    /// A missing or damaged record costs one object, never the landblock.
    pub(crate) fn record<T: Record>(&self, id: u32) -> Option<T> {
        // Only `get` words the warning for one that is missing.
        self.find(id)?.or_else(|| self.warnings.once(self.dats.get(id)))
    }

    /// As [`Self::record`], for one that need not exist.
    pub(crate) fn optional_record<T: Record>(&self, id: u32) -> Option<T> {
        self.find(id)?
    }

    /// `None` for a damaged record, and `Some(None)` for a missing one.
    fn find<T: Record>(&self, id: u32) -> Option<Option<T>> {
        if self.damaged.lock().contains(&(T::KIND, id)) {
            return None;
        }
        self.warnings.once(self.dats.find(id).inspect_err(|_| _ = self.damaged.lock().insert((T::KIND, id))))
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
        let polygons = record.polygons.as_deref().unwrap_or_default();
        let repeats = repeats_by_surface(polygons, surfaces.len());
        let drawn = |stored: PolygonSide| {
            let textured = surfaces.get(stored.surface)?.as_ref().is_some_and(Surface::is_textured);
            let repeats = repeats[stored.surface] == Some(true);
            let holes =
                masks[stored.surface].clone().map(|mask| Holes::new(mask, repeats, stored, &record.vertex_array));
            let side = if stored.is_two_sided {
                0.0
            } else if stored.is_back {
                -1.0
            } else {
                1.0
            };
            let polygon = Polygon::new(corners_of(stored.polygon, &record.vertex_array)?)?;
            Some(Drawn { polygon, side, holes: holes.map(Box::new), textured })
        };
        polygons.iter().flat_map(|(_, polygon)| polygon.sides()).filter_map(drawn).collect()
    }
}
