//! Writes small worlds as dat files.

use storm_dat::*;
use ultraviolet::Vec3;

use crate::{TOWN, World};

pub(crate) const EVERYWHERE: Sphere = Sphere { origin: Vec3::new(0.0, 0.0, 0.0), radius: 1000.0 };

/// Level, dry land at height 0, and what is put on it.
pub(crate) struct Yard {
    pub(crate) land: LandBlock,
    pub(crate) portal: DatWriter,
    pub(crate) info: LandBlockInfo,
    pub(crate) cell: DatWriter,
}

/// A model of these polygons, all in one leaf.
pub(crate) fn mesh(id: u32, faces: &[Vec<Vec3>]) -> GfxObj {
    let vertices = (0..).zip(faces.iter().flatten().map(|&origin| Vertex { origin, ..Vertex::default() })).collect();
    let mut keys = 0..;
    let polygon = |face: &Vec<Vec3>| Polygon {
        stippling: 4,
        vertex_ids: keys.by_ref().take(face.len()).collect(),
        ..Polygon::default()
    };
    let mut tree = Tree::new(TreeKind::Physics);
    tree.add_leaf(0, false, EVERYWHERE, &(0..faces.len() as u16).collect::<Vec<_>>());
    GfxObj {
        id,
        vertex_array: VertexArray { vertices, ..VertexArray::default() },
        physics_polygons: Some((0..).zip(faces.iter().map(polygon)).collect()),
        physics_bsp: Some(tree),
        ..GfxObj::default()
    }
}

/// The outward faces of a box.
pub(crate) fn block(min: [f32; 3], max: [f32; 3]) -> Vec<Vec<Vec3>> {
    let corner =
        |bits: usize| Vec3::from([0, 1, 2].map(|axis| if bits >> axis & 1 == 0 { min[axis] } else { max[axis] }));
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    faces.iter().map(|face| face.map(corner).to_vec()).collect()
}

impl Yard {
    pub(crate) fn new() -> Self {
        let mut portal = DatWriter::new(DatKind::Portal);
        portal.insert(&Region { id: Region::ID, ..Region::default() });
        let (land, info) = (LandBlock { id: TOWN.terrain_id(), ..LandBlock::default() }, LandBlockInfo::default());
        Self { land, portal, info, cell: DatWriter::new(DatKind::Cell) }
    }

    pub(crate) fn put(mut self, model: &impl Record, origin: [f32; 3]) -> Self {
        self.portal.insert(model);
        self.info.objects.push(Stab { id: model.id(), frame: Frame { origin: origin.into(), ..Frame::default() } });
        self
    }

    pub(crate) fn with(self, faces: &[Vec<Vec3>]) -> Self {
        let id = 0x0100_0001 + self.info.objects.len() as u32;
        self.put(&mesh(id, faces), [0.0; 3])
    }

    pub(crate) fn build(mut self) -> World {
        self.cell.insert(&self.land);
        self.cell.insert(&LandBlockInfo { id: TOWN.info_id(), ..self.info });
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        self.portal.write(folder.path().join(DatKind::Portal.file_name())).unwrap();
        self.cell.write(folder.path().join(DatKind::Cell.file_name())).unwrap();
        World::new(Dats::open(folder.path()).unwrap())
    }
}
