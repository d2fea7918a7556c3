//! Writes small worlds of boxes and cards as dat files. The ground is flat, at height 0.

use storm_dat::*;
use storm_geometry::{CellId, Landblock, ObjectId, Placement};
use storm_jobs::Pool;
use storm_reference::{Details, LiveObject, Scene, Shown, Verdict, View};
use ultraviolet::Vec3;

use crate::Finest;

pub(crate) const BLOCK: Landblock = Landblock { x: 100, y: 100 };
pub(crate) const OUTDOORS: u16 = 0xFFFF;
/// A land cell.
pub(crate) const STREET: u16 = 1;

// Slots of the surface list that every model and room has.
pub(crate) const BRICK: i16 = 0;
pub(crate) const FLAT: i16 = 1;
pub(crate) const GLASS: i16 = 2;
/// A clip map whose right half is a hole.
pub(crate) const LEAVES: i16 = 3;
pub(crate) const MISSING: i16 = 4;

// The sides of a box, which are also the keys of a room's polygons.
pub(crate) const WEST: u16 = 0;
pub(crate) const SOUTH: u16 = 1;
pub(crate) const EAST: u16 = 3;
pub(crate) const NORTH: u16 = 4;
pub(crate) const TOP: u16 = 5;

pub(crate) type Quad = [[f32; 3]; 4];
pub(crate) type Block = [[f32; 3]; 2];

/// One side of a box, facing inwards.
pub(crate) fn side([min, max]: Block, side: u16) -> Quad {
    let (axis, is_high) = (usize::from(side % 3), side >= 3);
    let (u, v) = if is_high { ((axis + 2) % 3, (axis + 1) % 3) } else { ((axis + 1) % 3, (axis + 2) % 3) };
    [(min, min), (max, min), (max, max), (min, max)].map(|(along, up)| {
        let mut corner = if is_high { max } else { min };
        (corner[u], corner[v]) = (along[u], up[v]);
        corner
    })
}

/// Upright and facing south.
pub(crate) fn card([west, east]: [f32; 2], y: f32, [low, high]: [f32; 2]) -> Quad {
    [[west, y, low], [east, y, low], [east, y, high], [west, y, high]]
}

pub(crate) fn at(origin: [f32; 3]) -> Frame {
    Frame { origin: origin.into(), ..Frame::default() }
}

pub(crate) fn cell(number: u16) -> CellId {
    BLOCK.cell(number)
}

pub(crate) fn room(number: u16, polygon: u16) -> Shown {
    Shown::Surface { object: ObjectId::Room(cell(number)), part: 0, model: 0, polygon }
}

pub(crate) fn object_of(shown: Shown) -> Option<ObjectId> {
    if let Shown::Surface { object, .. } = shown { Some(object) } else { None }
}

fn surfaces() -> Vec<u32> {
    (0x0800_0001..=0x0800_0005).collect()
}

fn shape(quads: &[(Quad, i16)]) -> (VertexArray, Vec<(u16, Polygon)>) {
    let corners = quads.iter().flat_map(|quad| quad.0.into_iter().zip([[0., 1.], [1., 1.], [1., 0.], [0., 0.]]));
    let vertex =
        |(origin, uv): ([f32; 3], _)| Vertex { origin: origin.into(), uvs: vec![uv].into(), ..Vertex::default() };
    let polygons = quads.iter().zip(0..).map(|(quad, key): (_, i16)| {
        let (vertex_ids, pos_uv_indices) = ((4 * key..4 * key + 4).collect(), Some(vec![0; 4].into()));
        (key as u16, Polygon { pos_surface: quad.1, neg_surface: -1, vertex_ids, pos_uv_indices, ..Polygon::default() })
    });
    (VertexArray { vertices: (0..).zip(corners.map(vertex)).collect(), ..VertexArray::default() }, polygons.collect())
}

pub(crate) struct World {
    pub(crate) portal: DatWriter,
    pub(crate) land: DatWriter,
    pub(crate) info: LandBlockInfo,
    pub(crate) cells: Vec<EnvCell>,
    pub(crate) shapes: Environment,
    pub(crate) scenery: Vec<Placement>,
    models: u32,
}

impl World {
    pub(crate) fn new() -> Self {
        let (mut portal, mut land) = (DatWriter::new(DatKind::Portal), DatWriter::new(DatKind::Cell));
        portal.insert(&Region { id: 0x1300_0000, ..Region::default() });
        let source_data = (0..64 * 64).flat_map(|texel| [0, 0, 0, if texel % 64 < 32 { 255 } else { 0 }]).collect();
        let image = RenderSurface { id: 0x0600_0001, width: 64, height: 64, source_data, ..RenderSurface::default() };
        portal.insert(&RenderSurface { format: RenderSurface::A8R8G8B8, ..image });
        portal.insert(&SurfaceTexture { id: 0x0500_0001, textures: vec![0x0600_0001], ..SurfaceTexture::default() });
        let kinds = [Surface::IMAGE, Surface::SOLID, Surface::IMAGE | Surface::ALPHA, Surface::CLIP_MAP];
        for (id, r#type) in surfaces().into_iter().zip(kinds) {
            let orig_texture_id = (r#type != Surface::SOLID).then_some(0x0500_0001);
            portal.insert(&Surface { id, r#type, orig_texture_id, ..Surface::default() });
        }
        land.insert(&LandBlock { id: BLOCK.terrain_id(), ..LandBlock::default() });
        let info = LandBlockInfo { id: BLOCK.info_id(), ..LandBlockInfo::default() };
        let shapes = Environment { id: 0x0D00_0001, cells: Vec::new() };
        Self { portal, land, info, cells: Vec::new(), shapes, scenery: Vec::new(), models: 0 }
    }

    /// Adds a GfxObj, after `edit` has had its way with it.
    pub(crate) fn model_with(&mut self, quads: &[(Quad, i16)], edit: impl FnOnce(&mut GfxObj)) -> u32 {
        self.models += 1;
        let (id, (vertex_array, polygons)) = (0x0100_0000 + self.models, shape(quads));
        let (polygons, drawing_bsp) = (Some(polygons), Some(Tree::new(TreeKind::Drawing)));
        let mut model = GfxObj { id, surfaces: surfaces(), vertex_array, polygons, drawing_bsp, ..GfxObj::default() };
        edit(&mut model);
        self.portal.insert(&model);
        id
    }

    pub(crate) fn model(&mut self, quads: &[(Quad, i16)]) -> u32 {
        self.model_with(quads, |_| {})
    }

    /// Adds a GfxObj that only names these levels, each a model, a mode and a greatest distance.
    pub(crate) fn with_levels(&mut self, levels: &[(u32, u32, f32)]) -> u32 {
        let id = 0x1100_0001 + self.models;
        let level = |&(id, degrade_mode, max_dist): &_| Degrade { id, degrade_mode, max_dist, ..Degrade::default() };
        self.portal.insert(&GfxObjDegradeInfo { id, degrades: levels.iter().map(level).collect() });
        self.model_with(&[], |model| model.did_degrade = Some(id))
    }

    /// Adds a landblock object whose one polygon is given in place.
    pub(crate) fn fixture(&mut self, quad: Quad, surface: i16) -> ObjectId {
        let id = self.model(&[(quad, surface)]);
        self.place(id, [0.0; 3])
    }

    pub(crate) fn place(&mut self, id: u32, origin: [f32; 3]) -> ObjectId {
        self.info.objects.push(Stab { id, frame: at(origin) });
        ObjectId::Fixture(BLOCK, self.info.objects.len() as u32 - 1)
    }

    /// Adds a room of brick. Each opening is a whole side, the cell behind it and its surface.
    pub(crate) fn room(&mut self, number: u16, block: Block, openings: &[(u16, u16, i16)]) {
        let surface = |key: u16| openings.iter().find(|opening| opening.0 == key).map_or(BRICK, |opening| opening.2);
        let (vertex_array, polygons) = shape(&Vec::from_iter((0..6).map(|key| (side(block, key), surface(key)))));
        let (key, drawing_bsp) = (self.cells.len() as u16, Some(Tree::new(TreeKind::Drawing)));
        self.shapes
            .cells
            .push((key.into(), CellStruct { vertex_array, polygons, drawing_bsp, ..CellStruct::default() }));
        let portal = |&(polygon_id, other_cell_id, _): &_| CellPortal {
            flags: 2,
            polygon_id,
            other_cell_id,
            other_portal_id: 0,
        };
        self.cells.push(EnvCell {
            id: cell(number).0,
            surfaces: surfaces(),
            environment_id: self.shapes.id,
            cell_structure: key,
            cell_portals: openings.iter().map(portal).collect(),
            ..EnvCell::default()
        });
    }

    /// Adds a room with these sides open, and a building whose shell is just those ways in.
    pub(crate) fn house(&mut self, number: u16, block: Block, exits: &[u16]) {
        self.room(number, block, &Vec::from_iter(exits.iter().map(|&exit| (exit, OUTDOORS, FLAT))));
        let model_id = self.model_with(&Vec::from_iter(exits.iter().map(|&exit| (side(block, exit), FLAT))), |shell| {
            let portals =
                Vec::from_iter((0..exits.len() as u16).map(|key| TreePortal { poly_id: key, portal_index: key }));
            let tree = shell.drawing_bsp.as_mut().unwrap();
            let root = tree.add_split(Plane::default(), Sphere::default(), &[], &portals);
            tree.link(root, None, None);
        });
        let portals = vec![BuildingPortal { other_cell_id: number, ..BuildingPortal::default() }; exits.len()];
        self.info.buildings.push(Building { model_id, portals, ..Building::default() });
    }

    /// Writes the files, and runs `test` on the scene that they give.
    pub(crate) fn test<T>(&mut self, test: impl FnOnce(Eyes) -> T) -> T {
        self.land.insert(&self.info);
        self.cells.iter().for_each(|cell| self.land.insert(cell));
        self.portal.insert(&self.shapes);
        let folder = tempfile::tempdir().unwrap();
        self.portal.write(folder.path().join(DatKind::Portal.file_name())).unwrap();
        self.land.write(folder.path().join(DatKind::Cell.file_name())).unwrap();
        let (dats, pool) = (Dats::open(folder.path()).unwrap(), Pool::new(2));
        let scenery = |landblock| if landblock == BLOCK { self.scenery.clone() } else { Vec::new() };
        test(Eyes { scene: &Scene::load(&dats, BLOCK, 1, scenery, &pool).unwrap(), details: &Finest, pool: &pool })
    }
}

/// Choices that are the same for every object.
#[derive(Default)]
pub(crate) struct Chosen {
    pub(crate) level: usize,
    pub(crate) is_coarse: bool,
    pub(crate) live: Vec<LiveObject>,
}

impl Details for Chosen {
    fn level(&self, _: ObjectId, _: u16) -> usize {
        self.level
    }

    fn ground_is_coarse(&self, _: Landblock) -> bool {
        self.is_coarse
    }

    fn live(&self) -> &[LiveObject] {
        &self.live
    }
}

/// A picture of one pixel, 1 cm wide at 10 m.
pub(crate) fn ray(number: u16, eye: [f32; 3], direction: [f32; 3]) -> View {
    let view = crate::view(cell(number), [0.0; 3], direction, 0.001_f32.to_degrees(), [1, 1]);
    View { eye: storm_geometry::Position { point: Vec3::from(eye), ..view.eye }, ..view }
}

pub(crate) fn northward(number: u16, eye: [f32; 3]) -> View {
    ray(number, eye, [0., 1., 0.])
}

#[derive(Clone, Copy)]
pub(crate) struct Eyes<'a> {
    pub(crate) scene: &'a Scene<'a>,
    pub(crate) details: &'a dyn Details,
    pub(crate) pool: &'a Pool,
}

impl Eyes<'_> {
    pub(crate) fn cast(&self, view: &View) -> Vec<(Shown, f32)> {
        self.scene.cast(view, self.details, self.pool)
    }

    pub(crate) fn shown(&self, view: &View) -> Shown {
        self.cast(view)[0].0
    }

    pub(crate) fn object(&self, view: &View) -> Option<ObjectId> {
        object_of(self.shown(view))
    }

    pub(crate) fn verdict(&self, view: &View, drawn: (Shown, f32)) -> Verdict {
        self.scene.judge(view, self.details, &[drawn], self.pool).verdicts[0]
    }

    pub(crate) fn wrong(&self, view: &View, drawn: &[(Shown, f32)]) -> usize {
        self.scene.judge(view, self.details, drawn, self.pool).count(Verdict::Wrong)
    }
}
