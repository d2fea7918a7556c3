//! Reading dat files: the container, records and pixels, on generated data shaped like the game's.

use criterion::{Criterion, Throughput};
use std::hint::black_box;
use storm_dat::*;

/// Together they give a directory as deep as that of the game's cell file.
const LANDBLOCKS: u32 = 2000;
const CELLS_PER_LANDBLOCK: u32 = 130;

/// The id of one of the file's cells. Neighbouring `n` are far apart in the file.
fn cell_id(n: u32) -> u32 {
    let n = n.wrapping_mul(7919) % (LANDBLOCKS * CELLS_PER_LANDBLOCK);
    (n / CELLS_PER_LANDBLOCK) << 16 | (0x100 + n % CELLS_PER_LANDBLOCK)
}

fn cell(id: u32) -> EnvCell {
    EnvCell {
        id,
        surfaces: vec![0x0800_0001; 5],
        cell_portals: vec![CellPortal::default(); 3],
        visible_cells: (0..id as u16 % 64).collect(),
        static_objects: Some(vec![Stab::default(); id as usize % 4]),
        ..EnvCell::default()
    }
}

/// A model of the game's average size.
fn model() -> GfxObj {
    let vertex = Vertex { uvs: vec![[0.5; 2]; 2].into(), ..Vertex::default() };
    let pos_uv_indices = Some(vec![0; 4].into());
    let polygon = Polygon { vertex_ids: (0..4).collect(), pos_uv_indices, ..Polygon::default() };
    let mut tree = Tree::new(TreeKind::Drawing);
    let nodes: Vec<_> = (0..40).map(|key| tree.add_split(Plane::default(), Sphere::default(), &[key], &[])).collect();
    for (index, &node) in nodes.iter().enumerate() {
        tree.link(node, nodes.get(2 * index + 1).copied(), nodes.get(2 * index + 2).copied());
    }
    GfxObj {
        vertex_array: VertexArray { vertices: (0..40).map(|key| (key, vertex.clone())).collect(), vertex_type: 1 },
        polygons: Some((0..40).map(|key| (key, polygon.clone())).collect()),
        drawing_bsp: Some(tree),
        ..GfxObj::default()
    }
}

fn container(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(DatKind::Cell.file_name());
    let mut writer = DatWriter::new(DatKind::Cell);
    (0..LANDBLOCKS * CELLS_PER_LANDBLOCK).for_each(|n| writer.insert(&cell(cell_id(n))));
    writer.write(&path).unwrap();
    let dat = Dat::open(&path).unwrap();
    let mut count = 0_u32;
    let mut next_id = || {
        count = count.wrapping_add(1);
        cell_id(count)
    };

    let mut group = criterion.benchmark_group("decode/container");
    group.bench_function("open and look up", |b| b.iter(|| Dat::open(&path).unwrap().entry(next_id()).unwrap()));
    group.bench_function("look up", |b| b.iter(|| dat.entry(next_id()).unwrap().unwrap()));
    group.bench_function("decode a landblock's cells", |b| {
        b.iter(|| {
            let landblock = next_id() & 0xFFFF_0000;
            let entries = dat.entries(landblock | 0x100..=landblock | 0xFFFD);
            entries.map(|entry| dat.get(entry.unwrap().id).unwrap()).collect::<Vec<EnvCell>>()
        });
    });
    group.throughput(Throughput::Elements((LANDBLOCKS * CELLS_PER_LANDBLOCK).into()));
    group.bench_function("read every record", |b| {
        b.iter(|| dat.entries(0..=u32::MAX).for_each(|entry| drop(black_box(dat.read(&entry.unwrap()).unwrap()))));
    });
    group.finish();
}

fn records(criterion: &mut Criterion) {
    let pose = AnimFrame { frames: vec![Frame::default(); 34], hooks: Vec::new() };
    let animation = Animation { num_parts: 34, part_frames: vec![pose; 30], ..Animation::default() };
    let samples = [
        (Kind::EnvCell, 30, cell(30).encode()),
        (Kind::GfxObj, 0, model().encode()),
        (Kind::Animation, 0, animation.encode()),
    ];
    let mut group = criterion.benchmark_group("decode/records");
    for (kind, id, bytes) in samples {
        group.throughput(Throughput::Bytes(bytes.len() as u64));
        group.bench_function(kind.name(), |b| b.iter(|| AnyRecord::decode(kind, id, black_box(&bytes)).unwrap()));
    }
    group.finish();
}

fn pixels(criterion: &mut Criterion) {
    const SIDE: i32 = 256;
    let palette = Palette { id: 0, colors: (0..2048).collect() };
    let source_data: Vec<_> = (0..SIDE * SIDE * 2).flat_map(|n| ((n * 37 % 2048) as u16).to_le_bytes()).collect();
    let formats =
        [("A8R8G8B8", RenderSurface::A8R8G8B8), ("INDEX16", RenderSurface::INDEX16), ("DXT1", RenderSurface::DXT1)];
    let mut image = RenderSurface { width: SIDE, height: SIDE, source_data, ..RenderSurface::default() };
    let mut group = criterion.benchmark_group("decode/pixels");
    group.throughput(Throughput::Elements((SIDE * SIDE) as u64));
    for (name, format) in formats {
        image.format = format;
        group.bench_function(name, |b| b.iter(|| black_box(&image).to_rgba(Some(&palette), false).unwrap()));
    }
    group.finish();
}

pub(crate) fn run(criterion: &mut Criterion) {
    container(criterion);
    records(criterion);
    pixels(criterion);
}
