//! Turns the records of the portal file into meshes, each once.

use std::hash::Hash;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use storm_dat::{
    CellStruct, Dats, EnvCell, Environment, GfxObj, GfxObjDegradeInfo, Palette, Pixels, Polygon, Setup, Surface,
    SurfaceTexture, VertexArray,
};
use storm_geometry::{Bounds, Pose, by_key};
use ultraviolet::{DVec2, DVec3, Vec3};

use crate::cutout::Cutout;
use crate::mesh::{Face, Mesh, Role, Triangle, add_fan, widen};
use crate::part::{Level, Stance};

const FILLER: u32 = 0x0100_01EC;
const SETUPS: u32 = 0x02;
const RESTING: u32 = 101;
const LEAST_TRANSLUCENCY: f32 = 0.0002;
const PALETTED_REFERENCE: u8 = 100;
const OTHER_REFERENCE: u8 = 200;

/// Untextured polygons are drawn on an object, and not on a building's shell or a room.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Usage {
    Object,
    Architecture,
}

/// A GfxObj or a Setup at rest.
pub(crate) struct Model {
    pub(crate) pieces: Vec<Piece>,
    /// Round the vertices of the GfxObjs that it names.
    pub(crate) reach: Bounds,
}

pub(crate) struct Piece {
    pub(crate) pose: Pose,
    pub(crate) scale: Vec3,
    /// Empty if it is never drawn.
    pub(crate) levels: Arc<[Level]>,
}

#[derive(Clone)]
struct Material {
    is_textured: bool,
    role: Role,
    cutout: Option<Arc<Cutout>>,
}

impl Material {
    /// Stands in for a surface or image that is missing.
    const OPAQUE: Self = Self { is_textured: true, role: Role::Opaque, cutout: None };
}

struct Memo<K, V>(Mutex<FxHashMap<K, V>>);

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    /// Holds no lock while it makes a value, so two threads may both make it.
    fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let known = self.0.lock().get(&key).cloned();
        known.unwrap_or_else(|| {
            let made = make();
            self.0.lock().entry(key).or_insert(made).clone()
        })
    }
}

pub(crate) struct Library<'a> {
    pub(crate) dats: &'a Dats,
    materials: Memo<u32, Material>,
    meshes: Memo<(u32, Usage), Option<Arc<Mesh>>>,
    models: Memo<(u32, Usage), Option<Arc<Model>>>,
    environments: Memo<u32, Option<Arc<Environment>>>,
}

impl<'a> Library<'a> {
    pub(crate) fn new(dats: &'a Dats) -> Self {
        Self { dats, materials: Memo::new(), meshes: Memo::new(), models: Memo::new(), environments: Memo::new() }
    }

    pub(crate) fn environment(&self, id: u32) -> Option<Arc<Environment>> {
        self.environments.get(id, || self.dats.get(id).ok().map(Arc::new))
    }

    /// `None` if the record or one of its parts cannot be read.
    pub(crate) fn model(&self, id: u32, usage: Usage) -> Option<Arc<Model>> {
        self.models.get((id, usage), || self.assemble(id, usage).map(Arc::new))
    }

    fn assemble(&self, id: u32, usage: Usage) -> Option<Model> {
        let setup =
            if id >> 24 == SETUPS { self.dats.get(id).ok()? } else { Setup { parts: vec![id], ..Setup::default() } };
        let placement = |key: u32| setup.placement_frames.iter().find(|placement| placement.0 == key);
        let frames = placement(RESTING).or(placement(0)).map_or(&[][..], |placement| &placement.1.frames);
        let mut model = Model { pieces: Vec::new(), reach: Bounds::EMPTY };
        for (index, &part) in setup.parts.iter().enumerate() {
            let record: GfxObj = self.dats.get(part).ok()?;
            let pose = frames.get(index).map(Pose::from_frame).unwrap_or_default();
            let scale = setup.default_scale.as_ref().and_then(|scales| scales.get(index)).map_or(Vec3::one(), |&it| it);
            let vertices = record.vertex_array.vertices.iter().map(|vertex| pose.apply(vertex.1.origin * scale));
            model.reach = model.reach.union(&Bounds::around(vertices));
            model.pieces.push(Piece { pose, scale, levels: self.levels(&record, usage).into() });
        }
        Some(model)
    }

    fn levels(&self, record: &GfxObj, usage: Usage) -> Vec<Level> {
        let list = record.did_degrade.and_then(|id| self.dats.get::<GfxObjDegradeInfo>(id).ok());
        let list = list.map(|list| list.degrades).unwrap_or_default();
        let is_marker = list.first().is_some_and(|first| first.max_dist == 0.0) && list.iter().any(|it| it.id == 0);
        match list[..] {
            _ if is_marker || record.id == FILLER => Vec::new(),
            [] => vec![self.level(record.id, Level::FIXED, usage)],
            _ => list.iter().map(|level| self.level(level.id, level.degrade_mode, usage)).collect(),
        }
    }

    pub(crate) fn level(&self, model: u32, mode: u32, usage: Usage) -> Level {
        let read = || self.dats.get(model).ok().map(|record| Arc::new(self.model_mesh(&record, usage)));
        let mesh = if model == FILLER { None } else { self.meshes.get((model, usage), read) };
        Level { model, mode: if usage == Usage::Object { mode } else { Level::FIXED }, mesh }
    }

    fn model_mesh(&self, record: &GfxObj, usage: Usage) -> Mesh {
        let polygons = record.polygons.as_deref().unwrap_or_default();
        let shape = Shape { vertices: &record.vertex_array, polygons, stance: Stance::at(DVec3::zero()) };
        let mut triangles = self.surfaces(&shape, &record.surfaces, usage);
        if let Some(tree) = record.drawing_bsp.as_ref().filter(|_| usage == Usage::Architecture) {
            for portal in tree.nodes.iter().flat_map(|node| tree.portals(node)) {
                shape.add_portal(&mut triangles, portal.poly_id, portal.portal_index);
            }
        }
        Mesh::new(triangles)
    }

    /// The polygons and portals of a room whose structure stands as `stance` says.
    pub(crate) fn room_mesh(&self, cell: &EnvCell, structure: &CellStruct, stance: Stance) -> Mesh {
        let shape = Shape { vertices: &structure.vertex_array, polygons: &structure.polygons, stance };
        let drawn = structure.drawing_bsp.as_ref().map(|_| self.surfaces(&shape, &cell.surfaces, Usage::Architecture));
        let mut triangles = drawn.unwrap_or_default();
        for (portal, index) in cell.cell_portals.iter().zip(0..) {
            shape.add_portal(&mut triangles, portal.polygon_id, index);
        }
        Mesh::new(triangles)
    }

    fn surfaces(&self, shape: &Shape, surfaces: &[u32], usage: Usage) -> Vec<Triangle> {
        let materials: Vec<Material> = surfaces.iter().map(|&id| self.material(id)).collect();
        let repeating = shape.polygons.iter().filter(|(_, polygon)| polygon.stippling != 0);
        let repeating: FxHashSet<i16> = repeating.map(|(_, polygon)| polygon.pos_surface).collect();
        let mut triangles = Vec::new();
        for (key, polygon) in shape.polygons {
            let front = (polygon.pos_surface, polygon.pos_uv_indices.as_deref());
            let back = match polygon.sides_type {
                1 => front,
                2 => (polygon.neg_surface, polygon.neg_uv_indices.as_deref()),
                _ => (-1, None),
            };
            for ((slot, uvs), is_front) in [(front, true), (back, false)] {
                let Ok(index) = usize::try_from(slot) else { continue };
                let Material { is_textured, role, cutout } = materials.get(index).cloned().unwrap_or(Material::OPAQUE);
                if is_textured || usage == Usage::Object {
                    let face = Face { key: *key, role, cutout, repeats: repeating.contains(&slot) };
                    add_fan(&mut triangles, &shape.corners(polygon, uvs), &face, is_front);
                }
            }
        }
        triangles
    }

    fn material(&self, id: u32) -> Material {
        self.materials.get(id, || self.read_material(id).unwrap_or(Material::OPAQUE))
    }

    fn read_material(&self, id: u32) -> Option<Material> {
        let surface: Surface = self.dats.get(id).ok()?;
        let has = |bits: u32| surface.r#type & bits != 0;
        let is_translucent = has(Surface::TRANSLUCENT) || surface.translucency > LEAST_TRANSLUCENCY;
        let is_blended = is_translucent || has(Surface::ALPHA | Surface::INVERSE_ALPHA | Surface::ADDITIVE);
        let is_textured = has(Surface::IMAGE | Surface::CLIP_MAP);
        let mut cutout = None;
        // A plain image needs no reading: it is opaque whether it is there or not.
        if is_textured && (is_blended || has(Surface::CLIP_MAP)) {
            let (image, reference) = self.image(&surface)?;
            cutout = (has(Surface::CLIP_MAP) && !is_translucent).then(|| Arc::new(Cutout::new(&image, reference)));
        }
        // A clip map writes depth even if it blends, so it is what a pixel shows, and hides what blends behind it.
        Some(Material {
            is_textured,
            role: if is_blended && cutout.is_none() { Role::Blended } else { Role::Opaque },
            cutout,
        })
    }

    /// With the reference of its alpha test.
    fn image(&self, surface: &Surface) -> Option<(Pixels, u8)> {
        let texture: SurfaceTexture = self.dats.get(surface.orig_texture_id?).ok()?;
        let image = self.dats.image_of(&texture).ok()?;
        let palette = image.default_palette_id.map(|id| self.dats.get::<Palette>(id)).transpose().ok()?;
        let pixels = image.to_rgba(palette.as_ref(), surface.r#type & Surface::CLIP_MAP != 0).ok()?;
        Some((pixels, if palette.is_some() { PALETTED_REFERENCE } else { OTHER_REFERENCE }))
    }
}

/// The drawing polygons of a record.
struct Shape<'a> {
    vertices: &'a VertexArray,
    polygons: &'a [(u16, Polygon)],
    stance: Stance,
}

impl Shape<'_> {
    /// None at all if a vertex is missing.
    fn corners(&self, polygon: &Polygon, uv_indices: Option<&[u8]>) -> Vec<(DVec3, DVec2)> {
        let corner = |(corner, &key): (usize, &i16)| {
            let vertex = by_key(&self.vertices.vertices, key as u16)?;
            let pick = uv_indices.and_then(|indices| indices.get(corner)).map_or(0, |&index| usize::from(index));
            let [u, v] = vertex.uvs.get(pick).copied().unwrap_or_default();
            Some((self.stance.apply(widen(vertex.origin)), DVec2::new(u.into(), v.into())))
        };
        polygon.vertex_ids.iter().enumerate().map(corner).collect::<Option<_>>().unwrap_or_default()
    }

    /// Adds both sides: the owner's portal record says which one counts.
    fn add_portal(&self, triangles: &mut Vec<Triangle>, key: u16, index: u16) {
        let corners = by_key(self.polygons, key).map(|polygon| self.corners(polygon, None)).unwrap_or_default();
        for is_front in [true, false] {
            add_fan(triangles, &corners, &Face::whole(key, Role::Portal { index, is_front }), is_front);
        }
    }
}
