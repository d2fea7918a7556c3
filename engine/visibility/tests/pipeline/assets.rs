//! What records become on the device, read from the uploads.

use std::sync::Arc;

use storm_assets::{Appearance, Assets, Cover, Heap, Limits, Mesh, SubPalette, Upload};
use storm_dat::{
    DatKind, DatWriter, GfxObj, Palette, RenderSurface, Surface, SurfaceTexture, TerrainDesc, TerrainTex, TexMerge,
};

use crate::files::*;

// The flags of `shaders/materials.wgsl`, from bit 20.
const CLAMPED: u32 = 1;
const UNTEXTURED: u32 = 2;
const ADDITIVE: u32 = 4;
const IGNORES_ALPHA: u32 = 8;
const INVERTS_ALPHA: u32 = 16;

struct Made {
    meshes: Vec<Arc<Mesh>>,
    uploads: Vec<Upload>,
}

impl Made {
    fn new(files: &mut Files, model: u32, appearance: &Appearance) -> Self {
        let (dats, _folder) = files.write();
        let (assets, mut uploads) = (Assets::new(dats, Limits { has_dxt: false, ..Limits::default() }), Vec::new());
        let model = assets.dressed(model, appearance).unwrap();
        assets.store.take(usize::MAX, &mut uploads);
        Self { meshes: model.parts.iter().filter_map(|part| part.shape.levels[0].mesh.clone()).collect(), uploads }
    }

    fn card(files: &mut Files, surface: Surface, edit: impl FnOnce(&mut GfxObj)) -> Self {
        let model = card(files, surface, edit);
        Self::new(files, model, &Appearance::default())
    }

    fn bytes(&self, heap: Heap) -> &[u8] {
        // A hidden surface has no material.
        self.uploads.iter().find(|upload| upload.span.heap() == heap).map_or(&[0; 16], |upload| &upload.bytes)
    }

    fn flags(&self) -> u32 {
        bytemuck::pod_read_unaligned::<u32>(&self.bytes(Heap::Materials)[..4]) >> 20
    }

    fn images(&self) -> impl Iterator<Item = &Upload> {
        self.uploads.iter().filter(|upload| matches!(upload.span.heap(), Heap::Textures(_)))
    }

    /// The first texel of each image.
    fn colours(&self) -> Vec<&[u8]> {
        self.images().filter(|upload| upload.level == 0).map(|upload| &upload.bytes[..4]).collect()
    }
}

fn card(files: &mut Files, surface: Surface, edit: impl FnOnce(&mut GfxObj)) -> u32 {
    let id = files.id(8);
    files.portal.insert(&Surface { id, ..surface });
    files.card(|model| {
        model.surfaces = vec![id, BRICK];
        edit(model);
    })
}

fn polygon(model: &mut GfxObj) -> &mut storm_dat::Polygon {
    &mut model.polygons.as_mut().unwrap()[0].1
}

fn palette(files: &mut Files, colour: u32) -> u32 {
    let id = files.id(4);
    files.portal.insert(&Palette { id, colors: vec![colour; 2048] });
    id
}

#[test]
fn each_kind_of_surface_has_its_cover_and_flags() {
    let (image, clip) = (Surface::IMAGE, Surface::CLIP_MAP);
    for (kind, translucency, cover, flags, opacity, reference) in [
        (Surface::SOLID, 0., "opaque", UNTEXTURED | IGNORES_ALPHA, 255, 0),
        (image, 0., "opaque", IGNORES_ALPHA, 255, 0),
        (image, 0.0001, "opaque", IGNORES_ALPHA, 255, 0),
        (clip, 0., "cut out", IGNORES_ALPHA, 255, 200),
        (clip, 0.25, "blended", 0, 191, 0),
        (clip | Surface::ALPHA, 0., "blended with depth", 0, 255, 200),
        (clip | Surface::ADDITIVE, 0., "blended with depth", ADDITIVE | IGNORES_ALPHA, 255, 200),
        (image | Surface::TRANSLUCENT, 0., "blended", 0, 255, 0),
        (image | Surface::ALPHA, 0., "blended", 0, 255, 0),
        (image | Surface::ADDITIVE, 0., "blended", ADDITIVE | IGNORES_ALPHA, 255, 0),
        (image | Surface::ADDITIVE | Surface::ALPHA, 0., "blended", ADDITIVE, 255, 0),
        (image | Surface::INVERSE_ALPHA, 0., "blended", INVERTS_ALPHA, 255, 0),
        (image, 1., "hidden", 0, 0, 0),
    ] {
        let orig_texture_id = (kind != Surface::SOLID).then_some(BRICK_TEXTURE);
        let surface = Surface { r#type: kind, orig_texture_id, translucency, ..Default::default() };
        let made = Made::card(&mut Files::new(), surface, |model| polygon(model).stippling = 1);
        let found = match (&made.meshes[0].solid[..], made.meshes[0].blended.len()) {
            ([run], 0) if run.cover() == Cover::CutOut => "cut out",
            ([_], 0) => "opaque",
            ([], 1) if made.meshes[0].blended[0].run.cover() == Cover::BlendedCutOut => "blended with depth",
            ([], 1) => "blended",
            _ => "hidden",
        };
        let record = made.bytes(Heap::Materials);
        assert_eq!((found, made.flags(), record[7], record[10]), (cover, flags, opacity, reference), "{kind:X}");
    }
}

#[test]
fn a_surface_is_clamped_unless_a_polygon_repeats_it() {
    for (stipplings, flags) in [([0, 0], CLAMPED), ([0, 1], 0), ([1, 0], 0)] {
        let made = Made::card(&mut Files::new(), textured(Surface::IMAGE, BRICK_TEXTURE), |model| {
            let copy = |stippling: u8| (stippling.into(), storm_dat::Polygon { stippling, ..polygon(model).clone() });
            model.polygons = Some(stipplings.map(copy).into());
        });
        assert_eq!(made.flags() & CLAMPED, flags);
    }
}

#[test]
fn a_back_is_wound_and_lit_the_other_way() {
    for (sides, backs, materials) in [(0, 0, 1), (1, 2, 1), (2, 2, 2)] {
        let made = Made::card(&mut Files::new(), textured(Surface::IMAGE, BRICK_TEXTURE), |model| {
            let it = polygon(model);
            (it.sides_type, it.neg_surface, it.neg_uv_indices) = (sides, 1, (sides == 2).then(|| vec![1; 4].into()));
        });
        let vertices = made.bytes(Heap::Vertices).chunks(size_of::<storm_assets::Vertex>());
        let vertices: Vec<storm_assets::Vertex> = vertices.map(bytemuck::pod_read_unaligned).collect();
        let facings = made
            .bytes(Heap::Indices)
            .chunks(12)
            .take(made.meshes[0].runs().map(|run| run.index_count as usize / 3).sum())
            .map(|bytes| {
                let [a, b, c] = bytemuck::pod_read_unaligned::<[u32; 3]>(bytes).map(|index| vertices[index as usize]);
                ((b.position - a.position).cross(c.position - a.position).y, a.normal[2])
            });
        assert_eq!(Vec::from_iter(facings), [vec![(-1., 127); 2], vec![(1., -127); backs]].concat());
        assert_eq!(usize::from(vertices.last().unwrap().material - vertices[0].material) + 1, materials);
    }
}

#[test]
fn every_pixel_format_arrives_with_a_whole_mip_chain() {
    type Image = RenderSurface;
    let (red, red_block, mut jpeg) = ([255, 0, 0, 255], [0, 0xF8, 0, 0, 0, 0, 0, 0], Vec::new());
    image::codecs::jpeg::JpegEncoder::new(&mut jpeg).encode(&[128; 64], 8, 8, image::ExtendedColorType::L8).unwrap();
    for (format, texel, expected) in [
        (Image::R8G8B8, vec![3, 2, 1], [1, 2, 3, 255]),
        (Image::A8R8G8B8, vec![3, 2, 1, 4], [1, 2, 3, 4]),
        (Image::LANDSCAPE_RGB, vec![1, 2, 3], [1, 2, 3, 255]),
        (Image::R5G6B5, vec![0, 0xF8], red),
        (Image::A4R4G4B4, vec![0x23, 0x41], [17, 34, 51, 68]),
        (Image::A8, vec![9], [9, 9, 9, 255]),
        (Image::LANDSCAPE_ALPHA, vec![9], [9, 9, 9, 255]),
        (Image::P8, vec![9], red),
        (Image::INDEX16, vec![9, 1], red),
        (Image::DXT1, red_block.into(), red),
        (Image::DXT3, [[0x44; 8], red_block].concat(), [255, 0, 0, 68]),
        (Image::DXT5, [[7, 0, 0, 0, 0, 0, 0, 0], red_block].concat(), [255, 0, 0, 7]),
        (Image::JPEG, jpeg, [128, 128, 128, 255]),
    ] {
        let mut files = Files::new();
        let palette = [Image::P8, Image::INDEX16].contains(&format).then(|| palette(&mut files, 0xFFFF_0000));
        let texture = files.texture(format, 8, texel.repeat(if format == Image::JPEG { 1 } else { 64 }), palette);
        let made = Made::card(&mut files, textured(Surface::IMAGE, texture), |_| {});
        let levels = Vec::from_iter(made.images().map(|upload| (upload.level, upload.bytes.clone())));
        assert!(
            levels == Vec::from_iter((0..7).map(|level| (level, expected.repeat(4096 >> (2 * level))))),
            "{format}"
        );
    }
}

#[test]
fn sub_palettes_recolour_their_range_of_the_base_palette_only() {
    let mut files = Files::new();
    let [base, other, dye] = [0xFF01_0000, 0xFF02_0000, 0xFF03_0000].map(|colour| palette(&mut files, colour));
    let parts = [(15, base), (16, base), (23, base), (24, base), (16, other)].map(|(index, palette)| {
        let texture = files.texture(RenderSurface::INDEX16, 1, vec![index, 0], Some(palette));
        (card(&mut files, textured(Surface::IMAGE, texture), |_| {}), [0.; 3])
    });
    let setup = files.setup(&parts);
    for (offset, length, reds) in [(2, 1, [1, 3, 3, 1, 2]), (0, 0, [3, 3, 3, 3, 2])] {
        let sub_palettes = vec![SubPalette { palette: dye, offset, length }];
        let made = Made::new(&mut files, setup, &Appearance { base_palette: base, sub_palettes, ..Default::default() });
        assert_eq!(Vec::from_iter(made.colours().iter().map(|texel| texel[0])), reds);
    }
}

#[test]
fn a_part_is_recoloured_as_a_whole_if_its_first_stored_palette_is_the_base() {
    let mut files = Files::new();
    let [base, other, dye] = [0xFF01_0000, 0xFF02_0000, 0xFF03_0000].map(|colour| palette(&mut files, colour));
    let mut image = |index: u8, palette: u32| files.texture(RenderSurface::INDEX16, 1, vec![index, 0], Some(palette));
    // The dye covers index 16, and not 99.
    let (own, foreign, undyed) = (image(16, base), image(16, other), image(99, other));
    for (images, swaps, reds) in [
        (&[BRICK_TEXTURE, own, foreign, undyed][..], vec![], &[10, 3, 3, 1][..]),
        (&[foreign, own], vec![], &[2, 1]),
        (&[own], vec![(0, own, undyed)], &[1]),
        (&[foreign], vec![(0, foreign, own)], &[1]),
    ] {
        let surfaces = Vec::from_iter(images.iter().map(|&image| {
            let id = files.id(8);
            files.portal.insert(&Surface { id, ..textured(Surface::IMAGE, image) });
            id
        }));
        let model = files.card(|model| {
            let copy = |slot: u16| (slot, storm_dat::Polygon { pos_surface: slot as i16, ..polygon(model).clone() });
            model.polygons = Some((0..images.len() as u16).map(copy).collect());
            model.surfaces = surfaces;
        });
        let sub_palettes = vec![SubPalette { palette: dye, offset: 2, length: 1 }];
        let made = Made::new(
            &mut files,
            model,
            &Appearance { base_palette: base, sub_palettes, textures: swaps, parts: vec![] },
        );
        assert_eq!(Vec::from_iter(made.colours().iter().map(|texel| texel[0])), reds);
    }
}

#[test]
fn a_detail_texture_repeats_as_often_as_the_region_says_whatever_its_size() {
    let mut files = Files::new();
    let [small, large] =
        [64, 512].map(|side| files.texture(RenderSurface::A8, side, vec![7; (side * side) as usize], None));
    let (dats, _folder) = files.write();
    let scales = |entries: &[(u32, u32)]| {
        let entry = |&(detail_texture_id, detail_tex_tiling): &(u32, u32)| TerrainDesc {
            terrain_type: 0,
            terrain_tex: TerrainTex { detail_texture_id, detail_tex_tiling, ..Default::default() },
        };
        let region = TexMerge { terrain_desc: entries.iter().map(entry).collect(), ..Default::default() };
        Assets::new(dats.clone(), Default::default()).with_details(&region).details().map(|detail| detail.scale[0])
    };
    // Four copies of the small one lie side by side in its layer.
    assert_eq!(scales(&[(large, 9), (small, 6), (large, 4)]), [1.5, 4.0]);
    assert_eq!(scales(&[(large, 9), (small, 0), (0x0500_7777, 4)]), [0.0; 2]);
    assert_eq!(scales(&[(large, 9), (0, 4)]), [0.0; 2]);
}

#[test]
fn swaps_change_only_the_part_that_they_name() {
    let mut files = Files::new();
    let (stored, other, blue) =
        (files.cube(), files.cube(), files.texture(RenderSurface::R8G8B8, 1, vec![9, 0, 0], None));
    let setup = files.setup(&[(stored, [0.; 3]); 3]);
    let swaps = Appearance { textures: vec![(1, BRICK_TEXTURE, blue)], parts: vec![(2, other)], ..Default::default() };
    let made = Made::new(&mut files, setup, &swaps);
    assert_eq!(Vec::from_iter(made.meshes.iter().map(|mesh| mesh.model)), [stored, stored, other]);
    assert_eq!(made.colours(), [[10, 20, 30, 255], [0, 0, 9, 255]]);
}

#[test]
fn the_sharper_image_is_used_only_with_the_high_resolution_file() {
    let mut files = Files::new();
    let (id, sharp) = (files.id(5), files.id(6));
    files.portal.insert(&SurfaceTexture { id, textures: vec![sharp, BRICK_TEXTURE + (1 << 24)], ..Default::default() });
    assert_eq!(Made::card(&mut files, textured(Surface::IMAGE, id), |_| {}).colours(), [[10, 20, 30, 255]]);
    let image = RenderSurface { id: sharp, width: 1, height: 1, format: RenderSurface::A8, ..Default::default() };
    files.highres.insert(DatWriter::new(DatKind::HighRes)).insert(&RenderSurface { source_data: vec![7], ..image });
    assert_eq!(Made::card(&mut files, textured(Surface::IMAGE, id), |_| {}).colours(), [[7, 7, 7, 255]]);
}
