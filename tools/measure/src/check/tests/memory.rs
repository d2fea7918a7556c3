//! Textures in the game's formats and proportions, all 512 texels wide, on a device with 2 GB.

use storm_dat::{
    DatKind, DatWriter, Palette, Polygon, Region, RenderSurface, SurfaceTexture, Tree, TreeKind, Vertex, VertexArray,
};
use storm_geometry::Landblock;

use super::*;

const SIDE: usize = 512;
/// Of the 7,221 images that the game draws on surfaces. The rest are plain colour.
const SHARES: [(u32, u32); 3] =
    [(RenderSurface::INDEX16, 4182), (RenderSurface::DXT1, 1971), (RenderSurface::DXT5, 127)];
/// Twice the estimate for a busy town.
const TOWN: u32 = 600;
/// More than the budget holds.
const TOO_MANY: u32 = 1280;
const COLUMNS: u32 = 40;
/// Of each card in the picture.
const PIXELS: u32 = 4;
/// Past the filler, which draws nothing.
const FIRST_ID: u32 = 0x1000;
const PALETTE: u32 = 0x0400_0001;

/// Each has its own, which five and six bits hold exactly.
fn colour(index: u32) -> [u8; 3] {
    [index % 16, index / 16 % 16, index / 256].map(|step| (2 * step * 255 + 15) / 31).map(|value| value as u8)
}

fn image(index: u32) -> (u32, Vec<u8>) {
    let (mut place, [red, green, blue]) = (index * 1103 % 7221, colour(index));
    let is_its = |&(_, share): &(u32, u32)| place.checked_sub(share).inspect(|&rest| place = rest).is_none();
    let format = SHARES.into_iter().find(is_its).map_or(RenderSurface::R8G8B8, |it| it.0);
    let packed = (u16::from(red >> 3) << 11 | u16::from(green >> 2) << 5 | u16::from(blue >> 3)).to_le_bytes();
    let block = [packed, [0; 2], [0; 2], [0; 2]].concat();
    let bytes = match format {
        RenderSurface::INDEX16 => (index as u16).to_le_bytes().repeat(SIDE * SIDE),
        RenderSurface::DXT1 => block.repeat(SIDE * SIDE / 16),
        RenderSurface::DXT5 => [&[255, 255, 0, 0, 0, 0, 0, 0], &block[..]].concat().repeat(SIDE * SIDE / 16),
        _ => [blue, green, red].repeat(SIDE * SIDE),
    };
    (format, bytes)
}

/// A luminous card for each image.
fn write(folder: &std::path::Path) {
    let mut portal = DatWriter::new(DatKind::Portal);
    portal.insert(&Region { id: Region::ID, ..Default::default() });
    let colors = (0..2048).map(colour).map(|[red, green, blue]| u32::from_be_bytes([255, red, green, blue])).collect();
    portal.insert(&Palette { id: PALETTE, colors });
    for index in 0..TOO_MANY {
        let (id, (format, source_data), side) =
            (|kind: u32| kind << 24 | (FIRST_ID + index), image(index), SIDE as i32);
        let default_palette_id = (format == RenderSurface::INDEX16).then_some(PALETTE);
        portal.insert(&RenderSurface {
            id: id(6),
            width: side,
            height: side,
            format,
            source_data,
            default_palette_id,
            data_category: 0,
        });
        portal.insert(&SurfaceTexture { id: id(5), textures: vec![id(6)], ..Default::default() });
        let (orig_texture_id, orig_palette_id) = (Some(id(5)), Some(0));
        portal.insert(&Surface {
            id: id(8),
            r#type: Surface::IMAGE,
            orig_texture_id,
            orig_palette_id,
            luminosity: 1.0,
            ..Default::default()
        });
        let corner = |[x, z]: [f32; 2]| Vertex {
            origin: Vec3::new(x, 0.0, z),
            normal: -Vec3::unit_y(),
            uvs: [[x, z]].into_iter().collect(),
        };
        let vertices = (0..).zip([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(corner)).collect();
        let (vertex_ids, pos_uv_indices) = ((0..4).collect(), Some(vec![0; 4].into()));
        portal.insert(&GfxObj {
            id: id(1),
            surfaces: vec![id(8)],
            vertex_array: VertexArray { vertices, ..Default::default() },
            polygons: Some(vec![(0, Polygon { neg_surface: -1, vertex_ids, pos_uv_indices, ..Default::default() })]),
            drawing_bsp: Some(Tree::new(TreeKind::Drawing)),
            ..Default::default()
        });
    }
    portal.write(folder.join(DatKind::Portal.file_name())).unwrap();
    DatWriter::new(DatKind::Cell).write(folder.join(DatKind::Cell.file_name())).unwrap();
}

#[test]
fn a_town_fits_with_room_to_spare_and_more_is_blurred_but_drawn() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path());
    let Studio { mut engine, .. } = Studio::open(folder.path());
    let at = |x: f32, y: f32, z: f32| Position::outdoors(Landblock { x: 9, y: 9 }, Vec3::new(x, y, z)).unwrap();
    let rows = TOO_MANY / COLUMNS;
    let eye = at(COLUMNS as f32 / 2.0, 10.0, rows as f32 / 2.0);
    let camera = Camera::new(eye, Vec3::unit_y(), 2.0 * (rows as f32 / 40.0).atan(), [COLUMNS * PIXELS, rows * PIXELS]);
    let megabytes = [0..TOWN, TOWN..TOO_MANY].map(|indices| {
        for index in indices.clone() {
            let (model, place) = (
                engine.world.assets.model(0x0100_0000 + FIRST_ID + index).unwrap(),
                [index % COLUMNS, index / COLUMNS],
            );
            engine.live.insert(Entity::new(
                index,
                model,
                at(place[0] as f32, 30.0, place[1] as f32),
                Rotor3::identity(),
            ));
            engine.load_around(eye.cell).unwrap();
        }
        engine.photograph(&mut Shot::from(camera)).unwrap();
        (engine.sight.lists.atmosphere.fog_start, engine.sight.lists.atmosphere.fog_end) = (1e3, 2e3);
        engine.begin().unwrap();
        engine.renderer.record(&engine.sight.lists, &engine.pool).unwrap();
        let picture = engine.renderer.read_back().unwrap();
        for index in 0..indices.end {
            let [x, y] = [index % COLUMNS, rows - 1 - index / COLUMNS].map(|card| card * PIXELS + PIXELS / 2);
            let shown = picture.rgba.as_chunks::<4>().0[(y * COLUMNS * PIXELS + x) as usize];
            assert!(colour(index).iter().zip(shown).all(|(a, b)| a.abs_diff(b) <= 4), "{index}: {shown:?}");
        }
        engine.counts().device_mb
    });
    println!("{megabytes:?} MB of {}", engine.renderer.device().memory_mb);
    assert!(megabytes[0] < 1024, "{megabytes:?}");
    assert!(megabytes[1] < engine.renderer.device().memory_mb * 3 / 4, "{megabytes:?}");
    engine.ensure_valid().unwrap();
}
