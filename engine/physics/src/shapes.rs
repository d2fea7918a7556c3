//! Models decoded for collision and picking, shared between landblocks.

use std::hash::Hash;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use storm_dat::{CellStruct, CylSphere, Dats, GfxObj, GfxObjDegradeInfo, Record, Region, Setup, Sphere, Surface};
use storm_geometry::{Bounds, Polygon, Pose, corners_of};
use ultraviolet::Vec3;

use crate::tree::Tree;

/// The top byte of a Setup's id.
const SETUP: u32 = 0x02;
/// The keys of a Setup's pose at rest, in order of preference.
const REST_POSES: [u32; 2] = [0x65, 0];
/// A part that only fills a slot and is never drawn.
const FILLER: u32 = 0x0100_01EC;
/// The bits of a surface's type that give it an image.
const TEXTURED: u32 = 0x6;

/// A polygon that can be seen, and so picked.
#[derive(Debug)]
pub(crate) struct Drawn {
    pub(crate) polygon: Polygon,
    pub(crate) two_sided: bool,
    /// A building draws only these; its other polygons are openings.
    pub(crate) textured: bool,
}

#[derive(Debug)]
pub(crate) struct Mesh {
    pub(crate) tree: Option<Tree>,
    pub(crate) tree_bounds: Bounds,
    pub(crate) drawn: Vec<Drawn>,
    pub(crate) drawn_bounds: Bounds,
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

/// Finds again whatever is still in use.
#[derive(Debug)]
struct Cache<K, T>(Mutex<FxHashMap<K, Weak<T>>>);

impl<K: Eq + Hash, T> Cache<K, T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    /// The lock is not held while decoding, so two threads may both make the same thing.
    fn get_or_make(&self, key: K, make: impl FnOnce() -> Option<T>) -> Option<Arc<T>> {
        if let Some(found) = self.0.lock().get(&key).and_then(Weak::upgrade) {
            return Some(found);
        }
        let made = Arc::new(make()?);
        let mut entries = self.0.lock();
        if entries.len() == entries.capacity() {
            entries.retain(|_, entry| entry.strong_count() > 0);
            let living = entries.len();
            entries.reserve(living);
        }
        entries.insert(key, Arc::downgrade(&made));
        Some(made)
    }
}

/// Decodes shapes from the dats and shares them. A shape is freed when the last thing that uses it is.
#[derive(Debug)]
pub struct Shapes {
    pub(crate) dats: Arc<Dats>,
    pub(crate) height_table: [f32; 256],
    meshes: Cache<u32, Mesh>,
    models: Cache<u32, Model>,
    rooms: Cache<(u32, u16), Tree>,
}

impl Shapes {
    /// Reads only the region's table of heights.
    ///
    /// # Errors
    /// If the region is missing or damaged.
    pub fn new(dats: Arc<Dats>) -> Result<Self, storm_dat::Error> {
        let height_table = dats.get::<Region>(Region::ID)?.land_defs.land_height_table;
        Ok(Self { dats, height_table, meshes: Cache::new(), models: Cache::new(), rooms: Cache::new() })
    }

    /// The GfxObj or Setup `id`, unless it or one of its parts is missing or damaged. It may read the dats.
    pub fn model(&self, id: u32) -> Option<Arc<Model>> {
        self.models.get_or_make(id, || {
            if id >> 24 == SETUP {
                return self.assemble(self.record(id)?);
            }
            let part = Part { mesh: self.mesh(id)?, rest: Pose::default(), scale: Vec3::one() };
            Some(Model { parts: vec![part], ..Model::default() })
        })
    }

    /// A damaged record costs one object, never the landblock.
    pub(crate) fn record<T: Record>(&self, id: u32) -> Option<T> {
        self.dats.find(id).inspect_err(|error| tracing::warn!("left out of collision: {error}")).ok()?
    }

    pub(crate) fn room_tree(&self, environment: u32, key: u16, shape: &CellStruct) -> Option<Arc<Tree>> {
        let make = || Some(Tree::new(&shape.physics_bsp, &shape.physics_polygons, &shape.vertex_array));
        self.rooms.get_or_make((environment, key), make)
    }

    fn assemble(&self, mut setup: Setup) -> Option<Model> {
        let pose = REST_POSES.iter().find_map(|key| setup.placement_frames.iter().find(|pose| pose.0 == *key));
        let part = |(index, &id): (usize, &u32)| {
            let frame = pose.and_then(|pose| pose.1.frames.get(index)).copied().unwrap_or_default();
            let scale = setup.default_scale.as_ref().and_then(|scales| scales.get(index).copied());
            let rest = Pose::new(frame.origin, frame.orientation);
            Some(Part { mesh: self.mesh(id)?, rest, scale: scale.unwrap_or(Vec3::one()) })
        };
        let parts: Vec<Part> = setup.parts.iter().enumerate().map(part).collect::<Option<_>>()?;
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
        self.meshes.get_or_make(id, || {
            let record: GfxObj = self.record(id)?;
            let physics = record.physics_bsp.as_ref().zip(record.physics_polygons.as_ref());
            let tree = physics.map(|(tree, polygons)| Tree::new(tree, polygons, &record.vertex_array));
            let drawn = self.nearest_detail(record).map(|record| self.drawn(&record)).unwrap_or_default();
            Some(Mesh {
                tree_bounds: tree.as_ref().map_or(Bounds::EMPTY, Tree::bounds),
                drawn_bounds: Bounds::around(drawn.iter().flat_map(|face| face.polygon.corners.iter().copied())),
                tree,
                drawn,
            })
        })
    }

    /// What is drawn for a model from close by: nothing, for a filler or an editor's marker.
    fn nearest_detail(&self, record: GfxObj) -> Option<GfxObj> {
        let levels: Option<GfxObjDegradeInfo> = record.did_degrade.and_then(|id| self.record(id));
        match levels.as_ref().map(|levels| &levels.degrades[..]) {
            _ if record.id == FILLER => None,
            Some([first, rest @ ..]) if first.max_dist == 0.0 && rest.iter().any(|level| level.id == 0) => None,
            Some([first, ..]) if first.id != record.id => self.record(first.id),
            _ => Some(record),
        }
    }

    fn drawn(&self, record: &GfxObj) -> Vec<Drawn> {
        let is_textured = |&id: &u32| self.record::<Surface>(id).is_some_and(|surface| surface.r#type & TEXTURED != 0);
        let textured: Vec<bool> = record.surfaces.iter().map(is_textured).collect();
        let face = |(_, stored): &(u16, storm_dat::Polygon)| {
            let polygon = Polygon::new(corners_of(stored, &record.vertex_array)?)?;
            let surface = |index: i16| textured.get(usize::try_from(index).ok()?).copied();
            let back = match stored.sides_type {
                1 => surface(stored.pos_surface),
                2 => surface(stored.neg_surface),
                _ => None,
            };
            Some(match surface(stored.pos_surface) {
                Some(textured) => Drawn { polygon, two_sided: back.is_some(), textured },
                None => Drawn { polygon: polygon.reversed(), two_sided: false, textured: back? },
            })
        };
        record.polygons.iter().flatten().filter_map(face).collect()
    }
}
