//! Vertices and polygons, and the two kinds of record that hold them.

use super::{Polygon, Tree, TreeKind};
use crate::Fault;
use crate::error::bail;
use crate::wire::{Reader, Wire, Writer, with_presence};
use smallvec::SmallVec;
use ultraviolet::Vec3;

structs! {
    /// The vertices that a shape's drawing and physics polygons share.
    struct VertexArray {
        /// Always 1.
        vertex_type: u32,
        /// By key. In the game's files a key equals its position.
        vertices: Vec<(u16, Vertex)>,
    }

    /// A corner that polygons share.
    #[derive(Default)]
    struct Vertex {
        origin: Vec3,
        /// Can be zero.
        normal: Vec3,
        /// Can be empty.
        uvs as "UVs": SmallVec<[[f32; 2]; 2]>,
    }

    /// A rigid model. Each set of polygons is present exactly when its tree is.
    #[derive(Default)]
    struct GfxObj {
        id: u32,
        /// 1: has physics; 2: has drawing; 8: has detail levels.
        flags: u32,
        surfaces: Vec<u32>,
        vertex_array: VertexArray,
        physics_polygons: Option<Vec<(u16, Polygon)>>,
        physics_bsp as "PhysicsBSP": Option<Tree>,
        sort_center: Vec3,
        polygons: Option<Vec<(u16, Polygon)>>,
        drawing_bsp as "DrawingBSP": Option<Tree>,
        /// The id of a [`GfxObjDegradeInfo`].
        did_degrade as "DIDDegrade": Option<u32>,
    }

    /// The shape of a cell.
    struct CellStruct {
        vertex_array: VertexArray,
        polygons: Vec<(u16, Polygon)>,
        /// The keys of the polygons that are openings.
        portals: Vec<u16>,
        cell_bsp as "CellBSP": Tree,
        physics_polygons: Vec<(u16, Polygon)>,
        physics_bsp as "PhysicsBSP": Tree,
        /// Without it, no polygon is drawn.
        drawing_bsp as "DrawingBSP": Option<Tree>,
    }
}

sequential_structs! {
    /// A set of cell shapes, by key.
    #[derive(Default)]
    struct Environment { id: u32, cells: Vec<(u32, CellStruct)> }

    /// A model's levels of detail, from near to far.
    #[derive(Default)]
    struct GfxObjDegradeInfo { id: u32, degrades: Vec<Degrade> }

    /// One level of detail. Its distances can be the largest `f32`.
    #[derive(Copy, Default)]
    struct Degrade {
        /// A GfxObj, or 0 to draw nothing.
        id: u32,
        /// 1 is plain; 2 to 5 turn towards the camera.
        degrade_mode: u32,
        min_dist: f32,
        ideal_dist: f32,
        max_dist: f32,
    }
}

const VERTEX_TYPE: u32 = 1;

impl Default for VertexArray {
    fn default() -> Self {
        Self { vertex_type: VERTEX_TYPE, vertices: Vec::new() }
    }
}

impl Wire for VertexArray {
    const MIN_SIZE: usize = 8;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        match r.read()? {
            VERTEX_TYPE => Ok(Self { vertex_type: VERTEX_TYPE, vertices: r.read()? }),
            other => bail!("vertex type {other} is unknown"),
        }
    }

    fn write(&self, w: &mut Writer) {
        w.put(&self.vertex_type).put(&self.vertices);
    }
}

impl Wire for Vertex {
    const MIN_SIZE: usize = 26;

    #[inline]
    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let count: u16 = r.read()?;
        let (origin, normal) = r.read()?;
        let (uvs, _) = r.chunks::<4>(usize::from(count) * 2)?.as_chunks::<2>();
        Ok(Self { origin, normal, uvs: uvs.iter().map(|uv| uv.map(f32::from_le_bytes)).collect() })
    }

    fn write(&self, w: &mut Writer) {
        w.count::<u16>(self.uvs.len()).put(&self.origin).put(&self.normal).many(&self.uvs);
    }
}

const HAS_PHYSICS: u32 = 1;
const HAS_DRAWING: u32 = 2;
const HAS_DEGRADE: u32 = 8;

type Polygons = Vec<(u16, Polygon)>;

fn read_shape(r: &mut Reader, present: bool, kind: TreeKind) -> Result<(Option<Polygons>, Option<Tree>), Fault> {
    Ok(if present { (Some(r.packed_list()?), Some(Tree::read(r, kind)?)) } else { (None, None) })
}

fn write_shape(w: &mut Writer, polygons: &Option<Polygons>, tree: &Option<Tree>, kind: TreeKind) {
    match (polygons, tree) {
        (Some(polygons), Some(tree)) => tree.write(w.packed_list(polygons), kind),
        (None, None) => {}
        _ => panic!("{kind:?} polygons and their tree are stored together"),
    }
}

impl Wire for GfxObj {
    const MIN_SIZE: usize = 29;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let [id, flags]: [u32; 2] = r.read()?;
        let (surfaces, vertex_array) = (r.packed_list()?, r.read()?);
        let (physics_polygons, physics_bsp) = read_shape(r, flags & HAS_PHYSICS != 0, TreeKind::Physics)?;
        let sort_center = r.read()?;
        let (polygons, drawing_bsp) = read_shape(r, flags & HAS_DRAWING != 0, TreeKind::Drawing)?;
        Ok(Self {
            id,
            flags,
            surfaces,
            vertex_array,
            physics_polygons,
            physics_bsp,
            sort_center,
            polygons,
            drawing_bsp,
            did_degrade: r.read_if(flags & HAS_DEGRADE != 0)?,
        })
    }

    fn write(&self, w: &mut Writer) {
        let sections = [
            (HAS_PHYSICS, self.physics_bsp.is_some()),
            (HAS_DRAWING, self.drawing_bsp.is_some()),
            (HAS_DEGRADE, self.did_degrade.is_some()),
        ];
        w.put(&[self.id, with_presence(self.flags, sections)]).packed_list(&self.surfaces).put(&self.vertex_array);
        write_shape(w, &self.physics_polygons, &self.physics_bsp, TreeKind::Physics);
        w.put(&self.sort_center);
        write_shape(w, &self.polygons, &self.drawing_bsp, TreeKind::Drawing);
        w.put_some(&self.did_degrade);
    }
}

impl Default for CellStruct {
    fn default() -> Self {
        Self {
            vertex_array: VertexArray::default(),
            polygons: Vec::new(),
            portals: Vec::new(),
            cell_bsp: Tree::new(TreeKind::Cell),
            physics_polygons: Vec::new(),
            physics_bsp: Tree::new(TreeKind::Physics),
            drawing_bsp: None,
        }
    }
}

impl Wire for CellStruct {
    const MIN_SIZE: usize = 40;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let [polygon_count, physics_count, portal_count]: [u32; 3] = r.read()?;
        let (vertex_array, polygons, portals) = (r.read()?, r.many(polygon_count)?, r.many(portal_count)?);
        r.align()?;
        let cell_bsp = Tree::read(r, TreeKind::Cell)?;
        let physics_polygons = r.many(physics_count)?;
        let physics_bsp = Tree::read(r, TreeKind::Physics)?;
        let drawing_bsp = r.read::<bool>()?.then(|| Tree::read(r, TreeKind::Drawing)).transpose()?;
        r.align()?;
        Ok(Self { vertex_array, polygons, portals, cell_bsp, physics_polygons, physics_bsp, drawing_bsp })
    }

    fn write(&self, w: &mut Writer) {
        w.count::<u32>(self.polygons.len()).count::<u32>(self.physics_polygons.len()).count::<u32>(self.portals.len());
        w.put(&self.vertex_array).many(&self.polygons).many(&self.portals).align();
        self.cell_bsp.write(w, TreeKind::Cell);
        w.many(&self.physics_polygons);
        self.physics_bsp.write(w, TreeKind::Physics);
        w.put(&self.drawing_bsp.is_some());
        if let Some(tree) = &self.drawing_bsp {
            tree.write(w, TreeKind::Drawing);
        }
        w.align();
    }
}

impl GfxObj {
    /// The id of the part that pads a human out to 34. It is never drawn.
    pub const FILLER: u32 = 0x0100_01EC;
}

impl GfxObjDegradeInfo {
    /// Whether the model is only for editors, and so is drawn at no distance.
    pub fn is_editor_marker(&self) -> bool {
        self.degrades.first().is_some_and(|first| first.max_dist == 0.0) && self.degrades.iter().any(|it| it.id == 0)
    }
}
