//! Records that are damaged or past a limit.

use crate::{assert_fails, words};
use storm_dat::*;
use storm_testkit::heap::capped;

#[test]
fn huge_counts_are_refused_before_anything_is_allocated() {
    for (kind, fields) in [
        (Kind::Palette, &[1, u32::MAX, 0][..]),
        (Kind::Animation, &[1, 0, 0, u32::MAX]),
        (Kind::Animation, &[1, 0, u32::MAX, 1, 0]),
        (Kind::Setup, &[1, 3, 1 << 30]),
        (Kind::GfxObj, &[1, 0, u32::MAX]),
        (Kind::Environment, &[1, 1 << 24]),
        (Kind::Wave, &[1, 0, u32::MAX]),
        (Kind::RenderSurface, &[1, 0, 1, 1, 21, u32::MAX]),
    ] {
        assert_fails(capped(1000, || AnyRecord::decode(kind, 1, &words(fields))), &["a count of"]);
    }
    assert_fails(capped(1000, || Iteration::decode(1, &words(&[i32::MAX as u32, 1]))), &["ends early"]);
}

#[test]
fn a_record_must_have_its_id_its_length_and_known_types() {
    assert_fails(Palette::decode(1, &words(&[2, 0])), &["another id, 0x00000002"]);
    assert_fails(Palette::decode(1, &words(&[1, 0, 0])), &["ends at byte 8 of 12"]);
    assert_fails(Palette::decode(1, &words(&[1])), &["ends early"]);
    assert_fails(Palette::decode(1, &vec![0; limits::STRUCTURED_RECORD_BYTES + 1]), &["limit"]);
    assert_fails(PhysicsScript::decode(1, &words(&[1, 1, 0, 0, 27, 0])), &["hook type 27"]);
    assert_fails(GfxObj::decode(1, &[&words(&[1, 0])[..], &[0], &words(&[2, 0])].concat()), &["vertex type 2"]);
}

fn model_with_tree(depth: usize) -> GfxObj {
    let mut tree = Tree::new(TreeKind::Drawing);
    for index in 0..depth as u32 {
        tree.add_split(Plane::default(), Sphere::default(), &[], &[]);
        if index > 0 {
            tree.link(index - 1, Some(index), None);
        }
    }
    GfxObj { id: 1, flags: 2, polygons: Some(Vec::new()), drawing_bsp: Some(tree), ..GfxObj::default() }
}

#[test]
fn deep_trees_need_no_stack() {
    let job = || {
        let deepest = model_with_tree(limits::TREE_DEPTH);
        assert!(GfxObj::decode(1, &deepest.encode()).unwrap() == deepest);
        for depth in [limits::TREE_DEPTH + 1, 150_000] {
            let bytes = model_with_tree(depth).encode();
            assert_fails(capped(2 << 20, || GfxObj::decode(1, &bytes)), &["deeper than the limit"]);
        }
        let endless_sounds = [words(&[1]), words(&[0, 0, 1]).repeat(100_000)].concat();
        assert_fails(SoundTable::decode(1, &endless_sounds), &["deeper than the limit"]);
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(job).unwrap().join().unwrap();
}

#[test]
fn a_bad_image_is_refused_before_its_pixels_are_allocated() {
    let palette = Palette { id: 4, colors: vec![0; 3] };
    for (format, width, height, palette, cause) in [
        (RenderSurface::DXT1, 4097, 1, None, "limit"),
        (RenderSurface::A8, i32::MAX, i32::MAX, None, "limit"),
        (RenderSurface::A8, -1, 1, None, "-1 × 1"),
        (RenderSurface::A8, 0, 0, None, "0 × 0"),
        (RenderSurface::A8R8G8B8, 4096, 4096, None, "and has 4"),
        (RenderSurface::P8, 2, 2, None, "needs a palette"),
        (RenderSurface::P8, 2, 2, Some(&palette), "index 3"),
        (RenderSurface::JPEG, 0, 0, None, "JPEG"),
        (22, 1, 1, None, "format 22"),
    ] {
        let image = RenderSurface { format, width, height, source_data: vec![0, 1, 2, 3], ..Default::default() };
        assert_fails(capped(1 << 16, || image.to_rgba(palette, false)), &[cause]);
    }
}

#[test]
fn a_jpeg_that_claims_a_huge_size_is_refused() {
    let mut jpeg = Vec::new();
    image::codecs::jpeg::JpegEncoder::new(&mut jpeg).encode(&[9; 3], 1, 1, image::ExtendedColorType::Rgb8).unwrap();
    let frame_header = jpeg.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap();
    jpeg[frame_header + 5..][..4].copy_from_slice(&[0x30, 0, 0x30, 0]);
    let image = RenderSurface { format: RenderSurface::JPEG, source_data: jpeg, ..Default::default() };
    assert_fails(capped(1 << 20, || image.to_rgba(None, false)), &["12288 × 12288"]);
}

#[test]
fn lists_that_are_dear_to_use_have_limits() {
    let setup = |count| Setup { parts: vec![0; count], ..Setup::default() }.encode();
    let lights = |count| Setup { lights: vec![<_>::default(); count], ..Setup::default() }.encode();
    let spheres = |count| Setup { spheres: vec![<_>::default(); count], ..Setup::default() }.encode();
    let cylinders = |count| Setup { cyl_spheres: vec![<_>::default(); count], ..Setup::default() }.encode();
    let levels = |count| GfxObjDegradeInfo { id: 0, degrades: vec![Degrade::default(); count] }.encode();
    let scene = |count| Scene { id: 0, objects: vec![SceneObject::default(); count] }.encode();
    for (kind, limit, encode) in [
        (Kind::Setup, limits::MODEL_PARTS, setup as fn(usize) -> Vec<u8>),
        (Kind::Setup, limits::MODEL_PARTS, lights),
        (Kind::Setup, limits::MODEL_PARTS, spheres),
        (Kind::Setup, limits::MODEL_PARTS, cylinders),
        (Kind::GfxObjDegradeInfo, limits::DETAIL_LEVELS, levels),
        (Kind::Scene, limits::SCENE_OBJECTS, scene),
    ] {
        assert!(AnyRecord::decode(kind, 0, &encode(limit)).is_ok());
        assert_fails(AnyRecord::decode(kind, 0, &encode(limit + 1)), &["over the limit"]);
    }
}
