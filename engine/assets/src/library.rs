//! Loads assets from the dats, each once, from any thread.

use std::sync::Arc;

use storm_dat::{CellStruct, Dats, EnvCell, Environment, GfxObj, GfxObjDegradeInfo, Palette, Pixels, Setup, Surface};
use storm_geometry::{Bounds, Polygon, Pose, by_key, corners_of};

use crate::appearance::{Appearance, Finish, PaletteUse, Recolour};
use crate::cache::Cache;
use crate::material::Material;
use crate::mesh::{Facing, Mesh, Opening, Source, check_corners};
use crate::model::{Level, Model, Shape};
use crate::texture::{Alpha, Texture};
use crate::{AssetError, PointLight, Store, Warnings};

/// How much the caches may hold before they forget what nothing uses. What is in use is never forgotten.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Bytes of meshes, textures and instances.
    pub device: usize,
    /// Bytes of decoded records.
    pub host: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { device: 192 << 20, host: 16 << 20 }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct TextureKey {
    id: u32,
    is_clip_map: bool,
    recolour: Option<Arc<Recolour>>,
}

/// The dats, and all that has been made from them. A getter gives `None`, after one warning, for what cannot be made.
pub struct Assets {
    /// Where it all comes from.
    pub dats: Arc<Dats>,
    /// Where it all goes.
    pub store: Store,
    /// What could not be made.
    pub warnings: Warnings,
    models: Cache<(u32, bool, Appearance), Model>,
    shapes: Cache<(u32, bool, Finish), Shape>,
    materials: Cache<(u32, bool, Option<TextureKey>), Material>,
    textures: Cache<TextureKey, Texture>,
    surfaces: Cache<u32, Surface>,
    setups: Cache<u32, Setup>,
    environments: Cache<u32, Environment>,
    /// By SurfaceTexture.
    palettes_used: Cache<u32, PaletteUse>,
    /// The SurfaceTextures of each GfxObj that has been recoloured.
    textures_used: Cache<u32, Vec<u32>>,
}

impl Assets {
    /// For a device whose texture arrays hold `texture_layers` layers.
    pub fn new(dats: Arc<Dats>, texture_layers: u32) -> Self {
        Self {
            dats,
            store: Store::new(texture_layers),
            warnings: Warnings::default(),
            models: Cache::default(),
            shapes: Cache::default(),
            materials: Cache::default(),
            textures: Cache::default(),
            surfaces: Cache::default(),
            setups: Cache::default(),
            environments: Cache::default(),
            palettes_used: Cache::default(),
            textures_used: Cache::default(),
        }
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
    pub fn room(&self, cell: &EnvCell, structure: &CellStruct, lamps: &[PointLight]) -> Result<Mesh, AssetError> {
        let source = Source {
            model: 0,
            vertices: &structure.vertex_array,
            polygons: if structure.drawing_bsp.is_some() { &structure.polygons } else { &[] },
            facing: Facing::Fixed,
            is_architecture: true,
            room: Some((Pose::from_frame(&cell.position), lamps)),
            sort_centre: Default::default(),
        };
        self.mesh(&source, &cell.surfaces, &Finish::default())
    }

    /// Forgets unused assets, oldest first, until `budget` is met.
    pub fn trim(&self, budget: Budget) {
        // Each cache holds on to the next, so one round can free something in every one.
        while self.store.bytes_in_use() > budget.device
            && (self.models.evict_some()
                | self.shapes.evict_some()
                | self.materials.evict_some()
                | self.textures.evict_some())
        {}
        while self.host_bytes() > budget.host
            && (self.environments.evict_some()
                | self.setups.evict_some()
                | self.surfaces.evict_some()
                | self.palettes_used.evict_some()
                | self.textures_used.evict_some())
        {}
    }

    /// Roughly what the decoded records take.
    #[doc(hidden)]
    pub fn host_bytes(&self) -> usize {
        const PER_ITEM: usize = 200;
        let polygons = |shape: &CellStruct| {
            shape.polygons.len() + shape.physics_polygons.len() + shape.vertex_array.vertices.len()
        };
        let items = self.environments.weigh(|environment| environment.cells.iter().map(|cell| polygons(&cell.1)).sum())
            + self.setups.weigh(|setup| 1 + setup.parts.len())
            + self.surfaces.weigh(|_| 1)
            + self.palettes_used.weigh(|_| 2)
            + self.textures_used.weigh(|_| 1);
        items * PER_ITEM
    }

    fn model_with(&self, id: u32, is_shell: bool, appearance: &Appearance) -> Option<Arc<Model>> {
        let setup =
            if id >> 24 == 2 { Some(self.setups.get(id, || self.warnings.once(self.dats.get(id)))?) } else { None };
        self.models.get((id, is_shell, appearance.clone()), || {
            let shape = |(index, &stored): (usize, &u32)| {
                let (part, mut finish) = appearance.dress(index, stored);
                finish.recolour =
                    finish.recolour.take().and_then(|recolour| recolour.as_shown_by(&self.palette_uses(part, &finish)));
                self.shapes.get((part, is_shell, finish.clone()), || {
                    self.warnings.once(self.load_shape(part, is_shell, &finish))
                })
            };
            let parts = setup.as_ref().map_or(std::slice::from_ref(&id), |setup| &setup.parts);
            Some(Model::new(parts.iter().enumerate().map(shape).collect::<Option<_>>()?, setup))
        })
    }

    fn palette_use(&self, texture: u32) -> Option<Arc<PaletteUse>> {
        self.palettes_used.get(texture, || {
            let image = self.dats.get(texture).and_then(|texture| self.dats.image_of(&texture));
            Some(PaletteUse::of(&self.warnings.once(image)?))
        })
    }

    /// Of every image of every detail level of a GfxObj. What cannot be read is reported when it is meshed.
    fn palette_uses(&self, id: u32, finish: &Finish) -> Vec<Arc<PaletteUse>> {
        let textures = self.textures_used.get(id, || {
            let degrade = self
                .dats
                .get::<GfxObj>(id)
                .ok()
                .and_then(|named| self.dats.get::<GfxObjDegradeInfo>(named.did_degrade?).ok());
            let levels = degrade.iter().flat_map(|record| &record.degrades).map(|level| level.id).chain([id]);
            let surfaces =
                levels.filter_map(|level| self.dats.get::<GfxObj>(level).ok()).flat_map(|object| object.surfaces);
            Some(surfaces.filter_map(|surface| self.dats.get::<Surface>(surface).ok()?.orig_texture_id).collect())
        });
        textures
            .iter()
            .flat_map(|ids| ids.iter())
            .filter_map(|&stored| self.palette_use(finish.texture_for(stored)))
            .collect()
    }

    fn load_shape(&self, id: u32, is_shell: bool, finish: &Finish) -> Result<Shape, AssetError> {
        if id == GfxObj::FILLER {
            return Ok(Shape::new(Vec::new(), Default::default(), Bounds::EMPTY));
        }
        let named: GfxObj = self.dats.get(id)?;
        let degrade = named
            .did_degrade
            .filter(|&id| id != 0)
            .and_then(|id| self.warnings.once(self.dats.get::<GfxObjDegradeInfo>(id)));
        let is_editor_marker = degrade.as_ref().is_some_and(GfxObjDegradeInfo::is_editor_marker);
        let degrades = degrade.map(|record| record.degrades).unwrap_or_default();
        let level = |degrade: &storm_dat::Degrade| {
            let facing = if is_shell { Facing::Fixed } else { Facing::from_mode(degrade.degrade_mode) };
            let object =
                (degrade.id != 0 && !is_editor_marker).then(|| self.warnings.once(self.dats.get::<GfxObj>(degrade.id)));
            let mesh = object.flatten().map(|object| self.object_mesh(&object, facing, is_shell, finish));
            Ok(Level::new(degrade.max_dist, mesh.transpose()?))
        };
        let mut levels = degrades.iter().map(level).collect::<Result<Vec<Level>, AssetError>>()?;
        if levels.is_empty() {
            levels.push(Level::new(f32::INFINITY, Some(self.object_mesh(&named, Facing::Fixed, is_shell, finish)?)));
        }
        Ok(Shape::new(
            levels,
            named.sort_center,
            Bounds::around(named.vertex_array.vertices.iter().map(|vertex| vertex.1.origin)),
        ))
    }

    fn object_mesh(
        &self,
        object: &GfxObj,
        facing: Facing,
        is_shell: bool,
        finish: &Finish,
    ) -> Result<Arc<Mesh>, AssetError> {
        let (vertices, polygons) = (&object.vertex_array, object.polygons.as_deref().unwrap_or_default());
        self.warnings.once(check_corners(object.id, polygons, vertices));
        let sort_centre = object.sort_center;
        let source =
            Source { model: object.id, vertices, polygons, facing, is_architecture: is_shell, room: None, sort_centre };
        let mut mesh = self.mesh(&source, &object.surfaces, finish)?;
        if let Some(tree) = object.drawing_bsp.as_ref().filter(|_| is_shell) {
            // A polygon that straddles a splitting plane can be listed on both sides of it.
            let pairs = tree
                .nodes
                .iter()
                .flat_map(|node| tree.portals(node))
                .map(|portal| (portal.portal_index, portal.poly_id));
            let opening = |(portal, key): (u16, u16)| {
                let stored = by_key(polygons, key)?;
                Some(Opening {
                    portal,
                    polygon: Polygon::new(corners_of(stored, vertices)?)?,
                    is_glazed: mesh.glazes(stored),
                })
            };
            mesh.openings = std::collections::BTreeSet::from_iter(pairs).into_iter().filter_map(opening).collect();
        }
        Ok(Arc::new(mesh))
    }

    fn mesh(&self, source: &Source<'_>, surfaces: &[u32], finish: &Finish) -> Result<Mesh, AssetError> {
        let slots = surfaces.iter().zip(source.addressing(surfaces.len()));
        Mesh::new(&self.store, source, slots.map(|(&id, clamped)| self.material(id, clamped?, finish)).collect())
    }

    fn material(&self, id: u32, clamped: bool, finish: &Finish) -> Option<Arc<Material>> {
        let stand_in = || Arc::new(Surface { r#type: Surface::IMAGE, ..Default::default() });
        let surface = self.surfaces.get(id, || self.warnings.once(self.dats.get(id))).unwrap_or_else(stand_in);
        let key = surface.orig_texture_id.map(|stored| {
            let id = finish.texture_for(stored);
            let recolour =
                finish.recolour.as_ref().and_then(|recolour| recolour.as_shown_by(self.palette_use(id).as_slice()));
            TextureKey { id, is_clip_map: surface.r#type & Surface::CLIP_MAP != 0, recolour }
        });
        self.materials.get((id, clamped, key.clone()), || {
            self.warnings.once(Material::new(&self.store, &surface, key.and_then(|key| self.texture(key)), clamped))
        })
    }

    fn texture(&self, key: TextureKey) -> Option<Arc<Texture>> {
        self.textures.get(key.clone(), || {
            let (pixels, paletted) =
                self.warnings.once(self.pixels(key.id, key.is_clip_map, key.recolour.as_deref()))?;
            let alpha = if key.is_clip_map { Alpha::CutOut } else { Alpha::Kept };
            self.warnings.once(Texture::new(&self.store, pixels, alpha, paletted))
        })
    }

    /// The image of a SurfaceTexture, and whether it has a palette.
    pub(crate) fn pixels(
        &self,
        id: u32,
        is_clip_map: bool,
        recolour: Option<&Recolour>,
    ) -> Result<(Pixels, bool), AssetError> {
        let image = self.dats.image_of(&self.dats.get(id)?)?;
        let mut palette = image.default_palette_id.map(|id| self.dats.get::<Palette>(id)).transpose()?;
        if let Some((palette, recolour)) = palette.as_mut().zip(recolour) {
            self.warnings.once(recolour.apply(palette, &self.dats));
        }
        let pixels = image.to_rgba(palette.as_ref(), is_clip_map);
        Ok((
            pixels.map_err(|fault| AssetError::Unusable(image.id, format!("is no image: {fault}")))?,
            palette.is_some(),
        ))
    }
}
