//! Writes small worlds of boxes and cards as dat files. The ground is flat, at height 0.

use std::sync::Arc;

use storm_dat::*;
use storm_geometry::{CellId, Landblock, ObjectId, Position};
use tempfile::TempDir;

use crate::viewer::Viewer;

pub(crate) const BLOCK: Landblock = Landblock { x: 100, y: 100 };
pub(crate) const OUTDOORS: u16 = 0xFFFF;
pub(crate) const BRICK: u32 = 0x0800_0001;
pub(crate) const BRICK_TEXTURE: u32 = 0x0500_0001;
const FLAT: u32 = 0x0800_0002;

// The sides of a box, which are also the keys of a room's polygons.
pub(crate) const WEST: u16 = 0;
pub(crate) const SOUTH: u16 = 1;
pub(crate) const EAST: u16 = 3;
pub(crate) const NORTH: u16 = 4;

/// The least and greatest corner.
pub(crate) type Extent = [[f32; 3]; 2];
type Quad = [[f32; 3]; 4];

pub(crate) fn cell(number: u16) -> CellId {
    BLOCK.cell(number)
}

pub(crate) fn inside(number: u16, point: [f32; 3]) -> Position {
    Position { cell: cell(number), point: point.into() }
}

pub(crate) fn outside(point: [f32; 3]) -> Position {
    Position::outdoors(BLOCK, point.into()).unwrap()
}

pub(crate) fn at(origin: [f32; 3]) -> Frame {
    Frame { origin: origin.into(), ..Default::default() }
}

/// One side of a box, facing inwards.
fn side([min, max]: Extent, side: u16) -> Quad {
    let (axis, is_high) = (usize::from(side % 3), side >= 3);
    let [u, v] = if is_high { [2, 1] } else { [1, 2] }.map(|step| (axis + step) % 3);
    [(min, min), (max, min), (max, max), (min, max)].map(|(along, up)| {
        let mut corner = if is_high { max } else { min };
        (corner[u], corner[v]) = (along[u], up[v]);
        corner
    })
}

/// Each quad comes with whether it is an opening, and so untextured.
fn shape(quads: &[(Quad, bool)]) -> (VertexArray, Vec<(u16, Polygon)>) {
    let vertex =
        |origin: [f32; 3]| Vertex { origin: origin.into(), normal: [0., 0., 1.].into(), uvs: [[0.; 2]; 2].into() };
    let polygons = quads.iter().zip(0..).map(|(quad, key): (_, i16)| {
        let (vertex_ids, pos_uv_indices) = ((4 * key..4 * key + 4).collect(), Some(vec![0; 4].into()));
        let pos_surface = quad.1.into();
        (key as u16, Polygon { pos_surface, neg_surface: -1, vertex_ids, pos_uv_indices, ..Default::default() })
    });
    let vertices = (0..).zip(quads.iter().flat_map(|quad| quad.0).map(vertex)).collect();
    (VertexArray { vertices, ..Default::default() }, polygons.collect())
}

pub(crate) struct Files {
    pub(crate) portal: DatWriter,
    pub(crate) land: DatWriter,
    pub(crate) highres: Option<DatWriter>,
    pub(crate) region: Region,
    pub(crate) info: LandBlockInfo,
    cells: Vec<EnvCell>,
    shapes: Environment,
    last_id: u32,
}

impl Files {
    /// With ground for two landblocks each way.
    pub(crate) fn new() -> Self {
        let mut files = Self {
            portal: DatWriter::new(DatKind::Portal),
            land: DatWriter::new(DatKind::Cell),
            highres: None,
            region: Region { id: Region::ID, ..Default::default() },
            info: LandBlockInfo { id: BLOCK.info_id(), ..Default::default() },
            cells: Vec::new(),
            shapes: Environment { id: 0x0D00_0001, cells: Vec::new() },
            last_id: 0,
        };
        let texture_id = files.texture(RenderSurface::R8G8B8, 1, vec![30, 20, 10], None);
        files.portal.insert(&Surface { id: BRICK, ..textured(Surface::IMAGE, texture_id) });
        files.portal.insert(&Surface { id: FLAT, r#type: Surface::SOLID, ..Default::default() });
        let terrain_tex = TerrainTex { texture_id, ..Default::default() };
        files.region.terrain_info.land_surfaces.tex_merge.terrain_desc =
            vec![TerrainDesc { terrain_type: 0, terrain_tex }];
        for landblock in (0..25).filter_map(|index| BLOCK.step(index / 5 - 2, index % 5 - 2)) {
            files.land.insert(&LandBlock { id: landblock.terrain_id(), ..Default::default() });
        }
        files.last_id = 0x10;
        files
    }

    /// An unused id of the kind with this top byte.
    pub(crate) fn id(&mut self, kind: u32) -> u32 {
        self.last_id += 1;
        kind << 24 | self.last_id
    }

    /// Adds a square image and a SurfaceTexture for it.
    pub(crate) fn texture(&mut self, format: u32, side: i32, source_data: Vec<u8>, palette: Option<u32>) -> u32 {
        let id = self.id(5);
        let image = RenderSurface { id: id + (1 << 24), format, source_data, ..Default::default() };
        self.portal.insert(&RenderSurface { width: side, height: side, default_palette_id: palette, ..image });
        self.portal.insert(&SurfaceTexture { id, textures: vec![id + (1 << 24)], ..Default::default() });
        id
    }

    fn object(&mut self, quads: &[(Quad, bool)], edit: impl FnOnce(&mut GfxObj)) -> u32 {
        let (id, (vertex_array, polygons)) = (self.id(1), shape(quads));
        let (polygons, drawing_bsp, surfaces) = (Some(polygons), Some(Tree::new(TreeKind::Drawing)), vec![BRICK, FLAT]);
        let mut model = GfxObj { id, surfaces, vertex_array, polygons, drawing_bsp, ..Default::default() };
        edit(&mut model);
        self.portal.insert(&model);
        id
    }

    /// Adds a GfxObj of one quad.
    pub(crate) fn card(&mut self, edit: impl FnOnce(&mut GfxObj)) -> u32 {
        self.object(&[(side([[0.; 3], [1.; 3]], NORTH), false)], edit)
    }

    pub(crate) fn solid(&mut self, extent: Extent) -> u32 {
        self.object(&Vec::from_iter((0..6).map(|key| (side(extent, key), false))), |_| {})
    }

    /// Half a metre wide, standing on its origin.
    pub(crate) fn cube(&mut self) -> u32 {
        self.solid([[-0.25, -0.25, 0.], [0.25, 0.25, 0.5]])
    }

    /// Adds a GfxObj with these levels, each a model and a greatest distance.
    pub(crate) fn with_levels(&mut self, levels: &[(u32, f32)]) -> u32 {
        let id = self.id(0x11);
        let level = |&(id, max_dist): &_| Degrade { id, degrade_mode: 1, max_dist, ..Default::default() };
        self.portal.insert(&GfxObjDegradeInfo { id, degrades: levels.iter().map(level).collect() });
        self.card(|model| model.did_degrade = Some(id))
    }

    /// Adds a Setup of these parts, each with its place.
    pub(crate) fn setup(&mut self, parts: &[(u32, [f32; 3])]) -> u32 {
        let (id, frames) = (self.id(2), parts.iter().map(|part| at(part.1)).collect());
        let placement_frames = vec![(0, AnimFrame { frames, hooks: Vec::new() })];
        let parts = parts.iter().map(|part| part.0).collect();
        self.portal.insert(&Setup { id, parts, placement_frames, ..Default::default() });
        id
    }

    pub(crate) fn fixture(&mut self, id: u32, origin: [f32; 3]) -> ObjectId {
        self.info.objects.push(Stab { id, frame: at(origin) });
        ObjectId::Fixture(BLOCK, self.info.objects.len() as u32 - 1)
    }

    pub(crate) fn furniture(&mut self, number: u16, id: u32, origin: [f32; 3]) -> ObjectId {
        let room = self.cells.iter_mut().find(|room| room.id == cell(number).0).unwrap();
        let statics = room.static_objects.get_or_insert_default();
        statics.push(Stab { id, frame: at(origin) });
        ObjectId::Furniture(cell(number), statics.len() as u32 - 1)
    }

    /// Plants `model` 3 m from each vertex of the ground.
    pub(crate) fn plant(&mut self, object_id: u32) {
        let (id, base_loc) = (self.id(0x12), at([3., 3., 0.]));
        let sized = SceneObject { min_scale: 1., max_scale: 1., max_slope: 1., ..Default::default() };
        self.portal.insert(&Scene { id, objects: vec![SceneObject { object_id, base_loc, frequency: 1., ..sized }] });
        self.region.scene_info = Some(SceneInfo { scene_types: vec![SceneType { stb_index: 0, scenes: vec![id] }] });
        self.region.terrain_info.terrain_types = vec![TerrainType { scene_types: vec![0], ..Default::default() }];
    }

    /// Each opening is a whole side, with the cell behind it.
    pub(crate) fn room(&mut self, number: u16, extent: Extent, openings: &[(u16, u16)]) {
        let quad = |key: u16| (side(extent, key), openings.iter().any(|opening| opening.0 == key));
        let ((vertex_array, polygons), key) = (shape(&Vec::from_iter((0..6).map(quad))), self.cells.len() as u16);
        let drawing_bsp = Some(Tree::new(TreeKind::Drawing));
        self.shapes.cells.push((key.into(), CellStruct { vertex_array, polygons, drawing_bsp, ..Default::default() }));
        let portal =
            |&(polygon_id, other_cell_id): &_| CellPortal { flags: 2, polygon_id, other_cell_id, other_portal_id: 0 };
        self.cells.push(EnvCell {
            id: cell(number).0,
            flags: 1,
            surfaces: vec![BRICK, FLAT],
            environment_id: self.shapes.id,
            cell_structure: key,
            cell_portals: openings.iter().map(portal).collect(),
            ..Default::default()
        });
    }

    /// A room, and a shell round it that is open where the room leads outdoors.
    pub(crate) fn house(&mut self, number: u16, extent: Extent, openings: &[(u16, u16)]) -> ObjectId {
        self.room(number, extent, openings);
        let exits = Vec::from_iter((0..6).filter(|&key| openings.contains(&(key, OUTDOORS))));
        let quads = Vec::from_iter((0..6).map(|key| (side(extent, key), exits.contains(&key))));
        let model_id = self.object(&quads, |shell| {
            let portals = (0..).zip(&exits).map(|(portal_index, &poly_id)| TreePortal { poly_id, portal_index });
            let tree = shell.drawing_bsp.as_mut().unwrap();
            let root = tree.add_split(Plane::default(), Sphere::default(), &[], &Vec::from_iter(portals));
            tree.link(root, None, None);
        });
        let portals = vec![BuildingPortal { other_cell_id: number, ..Default::default() }; exits.len()];
        self.info.buildings.push(Building { model_id, portals, ..Default::default() });
        ObjectId::Building(BLOCK, self.info.buildings.len() as u32 - 1)
    }

    /// The hall 0x100 has its door to the south, at y = 50, and the back room 0x101 to its north, from y = 60.
    pub(crate) fn cottage(&mut self) -> ObjectId {
        self.room(0x101, [[50., 60., 0.], [54., 70., 3.]], &[(SOUTH, 0x100)]);
        self.house(0x100, [[50., 50., 0.], [54., 60., 3.]], &[(SOUTH, OUTDOORS), (NORTH, 0x101)])
    }

    pub(crate) fn write(&mut self) -> (Arc<Dats>, TempDir) {
        self.land.insert(&self.info);
        self.cells.iter().for_each(|cell| self.land.insert(cell));
        self.portal.insert(&self.shapes);
        self.portal.insert(&self.region);
        let folder = tempfile::tempdir().unwrap();
        let path = |kind: DatKind| folder.path().join(kind.file_name());
        self.portal.write(path(DatKind::Portal)).unwrap();
        self.land.write(path(DatKind::Cell)).unwrap();
        self.highres.iter().for_each(|file| file.write(path(DatKind::HighRes)).unwrap());
        (Arc::new(Dats::open(folder.path()).unwrap()), folder)
    }

    pub(crate) fn viewer(&mut self) -> Viewer {
        let (dats, folder) = self.write();
        Viewer::new(dats, 1, Some(folder))
    }
}

pub(crate) fn textured(r#type: u32, texture: u32) -> Surface {
    Surface { r#type, orig_texture_id: Some(texture), ..Default::default() }
}
