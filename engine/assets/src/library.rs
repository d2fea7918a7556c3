//! Loads assets from the dats, each once, from any thread.

mod shapes;
mod sky;
mod surfaces;

use std::sync::Arc;

use storm_cache::{Cache, Warnings};
use storm_dat::{CellStruct, Dats, EnvCell, Environment, Setup, Surface, TexMerge};
use storm_geometry::Pose;

pub(crate) use self::shapes::Form;
use self::surfaces::{PartImages, Slots, TableKey, TextureKey};
use crate::appearance::{Appearance, Finish, PaletteUse};
use crate::detail::{Detail, Details, Usage};
use crate::material::Table;
use crate::mesh::{Facing, Geometry, Mesh, Source, Triangles, check_corners};
use crate::model::{Model, Shape};
use crate::texture::{Outline, Texture};
use crate::{Limits, PointLight, Store};

/// How much the caches may hold before they forget what nothing uses. What is in use is never forgotten.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Bytes of meshes, textures and instances.
    pub device: usize,
    /// Bytes of decoded records.
    pub host: usize,
}

impl From<Limits> for Budget {
    fn from(limits: Limits) -> Self {
        Self { device: limits.kept_bytes, host: 16 << 20 }
    }
}

/// The dats, and all that has been made from them. A getter gives `None`, after one warning, for what cannot be made.
pub struct Assets {
    /// Where it all comes from.
    pub dats: Arc<Dats>,
    /// Where it all goes.
    pub store: Store,
    /// What could not be made.
    pub warnings: Warnings,
    details: Details,
    models: Cache<(u32, bool, Appearance), Model>,
    shapes: Cache<(u32, bool, Finish), Shape>,
    forms: Cache<(u32, Usage, bool), Form>,
    tiny_geometries: Cache<Vec<u8>, Geometry>,
    tables: Cache<TableKey, Table>,
    textures: Cache<TextureKey, Texture>,
    surfaces: Cache<u32, Surface>,
    setups: Cache<u32, Setup>,
    environments: Cache<u32, Environment>,
    /// By SurfaceTexture.
    palettes_used: Cache<u32, PaletteUse>,
    outlines: Cache<u32, Outline>,
    /// By GfxObj, for each that has been recoloured.
    textures_used: Cache<u32, PartImages>,
}

impl Assets {
    /// For a device with those limits.
    pub fn new(dats: Arc<Dats>, limits: Limits) -> Self {
        Self {
            dats,
            store: Store::new(limits),
            warnings: Warnings::default(),
            details: Details::default(),
            models: Cache::default(),
            shapes: Cache::default(),
            forms: Cache::default(),
            tiny_geometries: Cache::default(),
            tables: Cache::default(),
            outlines: Cache::default(),
            textures: Cache::default(),
            surfaces: Cache::default(),
            setups: Cache::default(),
            environments: Cache::default(),
            palettes_used: Cache::default(),
            textures_used: Cache::default(),
        }
    }

    /// With the region's detail textures, if it has any.
    pub fn with_details(self, region: &TexMerge) -> Self {
        Self { details: Details::load(&self, region), ..self }
    }

    /// The detail texture of shells, and that of rooms. No material names one that is missing.
    pub fn details(&self) -> [Detail; 2] {
        self.details.both()
    }

    /// A Setup or GfxObj as stored.
    pub fn model(&self, id: u32) -> Option<Arc<Model>> {
        self.model_with(id, false, &Appearance::default())
    }

    /// A Setup or GfxObj with changes.
    pub fn dressed(&self, id: u32, appearance: &Appearance) -> Option<Arc<Model>> {
        self.model_with(id, false, appearance)
    }

    /// A Setup or GfxObj as a building's shell: with openings, and without its untextured polygons.
    pub fn shell(&self, id: u32) -> Option<Arc<Model>> {
        self.model_with(id, true, &Appearance::default())
    }

    /// The shapes of rooms.
    pub fn environment(&self, id: u32) -> Option<Arc<Environment>> {
        self.environments.get(id, || {
            let environment: Environment = self.warnings.once(self.dats.get(id))?;
            let mut shapes = environment.cells.iter().map(|(_, shape)| (&shape.polygons, &shape.vertex_array));
            self.warnings.once(shapes.try_for_each(|(polygons, vertices)| check_corners(id, polygons, vertices)));
            Some(environment)
        })
    }

    /// A room's polygons, in landblock coordinates and with `lamps` baked in.
    pub fn room(&self, cell: &EnvCell, structure: &CellStruct, lamps: &[PointLight]) -> Option<Mesh> {
        let source = Source {
            vertices: &structure.vertex_array,
            polygons: if structure.drawing_bsp.is_some() { &structure.polygons } else { &[] },
            facing: Facing::Fixed,
            room: Some((Pose::from_frame(&cell.position), lamps)),
        };
        let mut slots = Slots::new(Usage::Room, false);
        let triangles = Triangles::new(&source, &self.coats(&source, &cell.surfaces, &mut slots));
        let table = self.table(&slots, &Finish::default())?;
        let geometry = self.warnings.once(Geometry::new(&self.store, &triangles, Some(table.start())))?;
        Some(Mesh::new(Arc::new(geometry), table, None))
    }

    /// Whether a room draws `polygon`, one of its portals, as glass or a lattice.
    pub fn glazes(&self, cell: &EnvCell, structure: &CellStruct, polygon: &storm_dat::Polygon) -> bool {
        let surface = cell.surfaces.get(polygon.pos_surface as usize);
        structure.drawing_bsp.is_some() && surface.is_some_and(|&id| self.is_drawn_in_rooms(id))
    }

    /// Forgets unused assets, oldest first, until `budget` is met.
    pub fn trim(&self, budget: Budget) {
        // Each cache holds on to the next, so one round can free something in every one.
        while self.store.bytes_in_use() > budget.device
            && (self.models.evict_some()
                | self.shapes.evict_some()
                | self.forms.evict_some()
                | self.tiny_geometries.evict_some()
                | self.tables.evict_some()
                | self.textures.evict_some())
        {}
        while self.host_bytes() > budget.host
            && (self.environments.evict_some()
                | self.setups.evict_some()
                | self.surfaces.evict_some()
                | self.palettes_used.evict_some()
                | self.outlines.evict_some()
                | self.textures_used.evict_some())
        {}
    }

    /// Roughly what the decoded records take.
    pub fn host_bytes(&self) -> usize {
        const PER_ITEM: usize = 200;
        let polygons = |shape: &CellStruct| {
            shape.polygons.len() + shape.physics_polygons.len() + shape.vertex_array.vertices.len()
        };
        let items = self.environments.weigh(|environment| environment.cells.iter().map(|cell| polygons(&cell.1)).sum())
            + self.setups.weigh(|setup| 1 + setup.parts.len())
            + self.surfaces.weigh(|_| 1)
            + self.palettes_used.weigh(|_| 2)
            + self.outlines.weigh(|_| 1)
            + self.textures_used.weigh(|_| 1);
        items * PER_ITEM
    }

    fn model_with(&self, id: u32, is_shell: bool, appearance: &Appearance) -> Option<Arc<Model>> {
        let setup =
            if Setup::is_id(id) { Some(self.setups.get(id, || self.warnings.once(self.dats.get(id)))?) } else { None };
        self.models.get((id, is_shell, appearance.clone()), || {
            let shape = |(index, &stored): (usize, &u32)| {
                let (part, mut finish) = appearance.dress(index, stored);
                finish.recolour = self.recolour_of_part(part, &finish);
                self.shapes.get((part, is_shell, finish.clone()), || self.load_shape(part, is_shell, &finish))
            };
            let parts = setup.as_ref().map_or(std::slice::from_ref(&id), |setup| &setup.parts);
            Some(Model::new(parts.iter().enumerate().map(shape).collect::<Option<_>>()?, setup))
        })
    }
}
