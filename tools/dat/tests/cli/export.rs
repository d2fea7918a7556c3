//! `export`, against values that other programs recorded.

use crate::gltf::{Gltf, Triangle, items};
use crate::{assert_fails, dats, parsed, program, run, text};
use serde_json::Value;
use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::process::Output;
use storm_dat::*;
use storm_geometry::Polygon as Face;
use storm_testkit::{floats, outside_data, outside_json};
use ultraviolet::Vec3;

/// How the program ended, and the file if it wrote one. Without a folder, it uses the demo world.
fn attempt(folder: Option<&Path>, subject: &str, extension: &str) -> (Output, Option<Vec<u8>>) {
    let to = tempfile::tempdir().unwrap();
    let (path, mut command) = (to.path().join(format!("modèle 1.{extension}")), program(&format!("export {subject}")));
    match folder {
        Some(folder) => command.arg("--dat-dir").arg(folder),
        None => command.arg("--demo"),
    };
    (command.args(["--json", "-o"]).arg(&path).output().unwrap(), fs::read(path).ok())
}

#[track_caller]
fn export(folder: Option<&Path>, subject: &str, extension: &str) -> Vec<u8> {
    let (output, file) = attempt(folder, subject, extension);
    let (report, file) = (parsed(output), file.unwrap());
    assert!(report["format"] == extension.to_lowercase() && report["bytes"] == file.len());
    file
}

fn subject(record: &Value) -> String {
    format!("{} --db {}", record["id"].as_str().unwrap(), record["db"].as_str().unwrap())
}

fn bytes(hex: &Value) -> Vec<u8> {
    hex::decode(hex.as_str().unwrap()).unwrap()
}

#[test]
fn images_have_the_expected_pixels() {
    let Some(expected) = outside_json("conformance/expected/Pixels.json") else { return };
    for record in expected.as_array().unwrap() {
        let png = export(outside_data("conformance").as_deref(), &subject(record), "png");
        let image = image::load_from_memory(&png).unwrap().into_rgba8();
        assert_eq!([&record["width"], &record["height"]], [image.width(), image.height()]);
        let worst = image.iter().zip(bytes(&record["rgba"])).map(|(ours, theirs)| ours.abs_diff(theirs)).max();
        assert!(u64::from(worst.unwrap()) <= record["tolerance"].as_u64().unwrap(), "{}", record["id"]);
    }
}

#[test]
fn a_surface_cuts_out_what_its_texture_keeps() {
    let folder = dats(|portal| {
        portal.insert(&Palette { id: 0x0400_0001, colors: vec![0xFF01_0203; 9] });
        let (format, source_data, default_palette_id) = (RenderSurface::P8, vec![7, 8], Some(0x0400_0001));
        let image = RenderSurface { width: 2, height: 1, format, source_data, default_palette_id, ..<_>::default() };
        portal.insert(&RenderSurface { id: 0x0600_0002, ..image });
        portal.insert(&SurfaceTexture { id: 0x0500_0001, textures: vec![0x0600_0001, 0x0600_0002], ..<_>::default() });
        let orig_texture_id = Some(0x0500_0001);
        portal.insert(&Surface { id: 0x0800_0001, r#type: Surface::CLIP_MAP, orig_texture_id, ..<_>::default() });
        portal.insert(&Surface { id: 0x0800_0002, color_value: Some(0x0004_0506), ..<_>::default() });
    });
    let pixels = |id| image::load_from_memory(&export(Some(folder.path()), id, "PNG")).unwrap().into_bytes();
    assert_eq!(pixels("05000001"), [1, 2, 3, 255, 1, 2, 3, 255]);
    assert_eq!(pixels("08000001"), [0, 0, 0, 0, 1, 2, 3, 255]);
    assert_eq!(pixels("08000002"), [4, 5, 6, 255]);
}

#[test]
fn waves_keep_their_format_and_samples() {
    let Some(expected) = outside_json("conformance/expected/Wave.json") else { return };
    for record in expected.as_array().unwrap() {
        let wav = export(outside_data("conformance").as_deref(), &subject(record), "wav");
        let [header, data] = ["Header", "Data"].map(|key| bytes(&record["value"][key]));
        assert_eq!(
            [&wav[..4], &wav[8..16], &wav[20..22], &wav[22..28]],
            [b"RIFF", &b"WAVEfmt "[..], &[1, 0], &header[2..8]]
        );
        if header[0] == 1 {
            assert_eq!([&wav[20..36], &wav[44..]], [&header[..16], &data]);
        }
    }
}

/// The file is half a second of 600 Hz at an amplitude of 0.5.
#[test]
fn an_mp3_becomes_plain_samples() {
    let header = [0x55_u16, 1, 22_050, 0, 4000, 0, 1, 0].into_iter().flat_map(u16::to_le_bytes).collect();
    let data = include_bytes!("../../../../engine/audio/src/tests/tone.mp3").to_vec();
    let folder = dats(|portal| portal.insert(&Wave { id: 0x0A00_0001, header, data }));
    let wav = hound::WavReader::new(Cursor::new(export(Some(folder.path()), "0A000001", "wav"))).unwrap();
    assert_eq!((wav.spec().channels, wav.spec().sample_rate), (1, 22_050));
    let fifth: Vec<i16> = wav.into_samples().skip(4000).take(4410).map(Result::unwrap).collect();
    let cycles = fifth.windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count();
    assert!(cycles.abs_diff(120) <= 1 && (14_700..18_000).contains(fifth.iter().max().unwrap()));
}

fn faces(triangles: &[Triangle]) -> Vec<Face> {
    triangles.iter().filter_map(|triangle| Face::new(triangle.corners.to_vec())).collect()
}

/// How many of `faces` have their middle on none of `others` that faces the same way.
fn unmatched(faces: &[Face], others: &[Face]) -> usize {
    let is_matched = |face: &&Face| {
        let middle = face.corners.iter().copied().sum::<Vec3>() / face.corners.len() as f32;
        let holds = |other: &Face| other.distance(middle).abs() < 0.001 && other.covers(middle, 0.001);
        others.iter().any(|other| other.normal.dot(face.normal) > 0.99 && holds(other))
    };
    faces.len() - faces.iter().filter(is_matched).count()
}

#[test]
fn a_building_has_the_polygons_that_another_reader_found() {
    let (Some(folder), Some(scene)) = (outside_data("holtburg/dats"), outside_json("holtburg/dats/scene.json")) else {
        return;
    };
    let expected = |is_wanted: &dyn Fn(&str) -> bool| {
        let spaces = scene["spaces"].as_object().unwrap().iter().filter(|space| is_wanted(space.0));
        let corners = |polygon| items(polygon).iter().map(|corner| floats::<3>(corner).into()).collect();
        Vec::from_iter(spaces.flat_map(|space| items(&space.1["polygons"])).filter_map(|it| Face::new(corners(it))))
    };
    let [first, second] = [0x70..=0x75, 0x76..=0x7C]
        .map(|numbers| expected(&|space| numbers.clone().any(|number| space == format!("0xA9B401{number:02X}"))));
    let exported = |subject, extension| faces(&Gltf::read(&export(Some(&folder), subject, extension)).triangles());
    // The second cottage is turned by 17 degrees.
    for (room, extension, own, other) in [("A9B40174", "glb", &first, &second), ("A9B40176", "gltf", &second, &first)] {
        let building = exported(room, extension);
        assert!(own.len() > 100 && unmatched(&building, own) > 10, "rooms, and a shell round them");
        assert_eq!([unmatched(own, &building), unmatched(other, &building)], [0, other.len()]);
        assert_eq!(unmatched(&building, &expected(&|_| true)), 0);
    }
    let landblock = exported("0xA9B4", "glb");
    assert_eq!([unmatched(&[first, second].concat(), &landblock), unmatched(&landblock, &expected(&|_| true))], [0, 0]);
    assert!(exported("A9B4FFFE", "glb") == landblock);
}

/// Each wall image has red at its top left and blue at its bottom left.
#[test]
fn a_dungeon_has_every_room_and_upright_textures() {
    let Some(folder) = outside_data("holtburg/dats") else { return };
    let gltf = Gltf::read(&export(Some(&folder), "01D90119", "glb"));
    let rooms = items(&gltf.json["nodes"]).iter().filter(|node| node["name"].as_str().unwrap().starts_with("0x01D9"));
    assert!(rooms.count() == 30 && items(&gltf.json["meshes"]).len() < 30);
    let mut walls = gltf.triangles();
    walls.retain(|it| faces(std::slice::from_ref(it))[0].normal.z.abs() < 0.01);
    let mut edges = 0;
    for wall in walls.iter().step_by(7) {
        let Some(image) = gltf.image_of(wall.material) else { continue };
        let row_of = |channel: usize| {
            let purity = |pixel: &image::Rgba<u8>| {
                3 * i32::from(pixel[channel]) - pixel.0[..3].iter().map(|&it| i32::from(it)).sum::<i32>()
            };
            image.enumerate_pixels().max_by_key(|pixel| purity(pixel.2)).unwrap().1
        };
        assert!(row_of(0) < row_of(2));
        for [a, b] in [[0, 1], [1, 2], [2, 0]].into_iter().filter(|&[a, b]| wall.corners[a].z > wall.corners[b].z + 0.1)
        {
            assert!(wall.uvs[a][1] < wall.uvs[b][1]);
            edges += 1;
        }
    }
    assert!(edges > 10);
}

#[test]
fn records_of_random_values_give_sound_files_or_an_error() {
    let Some(folder) = outside_data("conformance") else { return };
    let listed = parsed(run(&folder, "list --json --kind GfxObj,Setup"));
    let mut triangles = 0;
    for record in items(&listed["records"]) {
        match attempt(Some(&folder), &subject(record), "glb") {
            (_, Some(file)) => triangles += Gltf::read(&file).triangles().len(),
            (output, None) => assert_fails(output, 1, "has nothing to draw"),
        }
    }
    assert!(triangles > 50, "{triangles}");
}

/// A square facing up, with zero normals and a UV that is not a number.
fn square(id: u32, sides_type: i32) -> GfxObj {
    let vertex =
        |[x, y]: [f32; 2]| Vertex { origin: Vec3::new(x, y, 0.0), uvs: vec![[x / y; 2]].into(), ..<_>::default() };
    let vertices = (0..).zip([[0., 0.], [1., 0.], [1., 1.], [0., 1.], [f32::NAN, 0.]].map(vertex)).collect();
    let polygon = |ids: &[i16]| Polygon { sides_type, vertex_ids: ids.into(), ..Polygon::default() };
    GfxObj {
        id,
        surfaces: vec![0x0800_0001],
        vertex_array: VertexArray { vertices, ..<_>::default() },
        polygons: Some(vec![(0, polygon(&[0, 1, 2, 3])), (1, polygon(&[0, 1, 4])), (2, polygon(&[0, 1, 9]))]),
        drawing_bsp: Some(Tree::new(TreeKind::Drawing)),
        ..GfxObj::default()
    }
}

#[test]
fn a_setup_rests_with_its_finest_parts_and_a_bad_one_costs_a_warning() {
    let folder = dats(|portal| {
        portal.insert(&square(0x0100_0001, 2));
        portal.insert(&GfxObj { did_degrade: Some(0x1100_0001), ..square(0x0100_0002, 1) });
        let degrades = vec![Degrade { id: 0x0100_0001, max_dist: 9.0, ..<_>::default() }];
        portal.insert(&GfxObjDegradeInfo { id: 0x1100_0001, degrades });
        // A quarter turn about x takes y to z.
        let frames =
            [5.0, 0.0, f32::NAN].map(|x| Frame { origin: Vec3::new(x, 6.0, 7.0), orientation: [1., 1., 0., 0.] });
        let poses = [(0, [Frame::default(); 3]), (0x65, frames)];
        portal.insert(&Setup {
            id: 0x0200_0001,
            parts: vec![0x0100_0002, 0x0100_0003, 0x0100_0001],
            default_scale: Some(vec![Vec3::new(2.0, 3.0, 4.0); 3]),
            placement_frames: poses.map(|(key, it)| (key, AnimFrame { frames: it.into(), hooks: vec![] })).into(),
            ..Setup::default()
        });
    });
    let (output, file) = attempt(Some(folder.path()), "02000001", "gltf");
    for cause in ["0x08000001: there is no such Surface", "0x01000003: there is no such GfxObj", "not finite"] {
        assert_eq!(text(&output.stderr).matches(cause).count(), 1, "{}", text(&output.stderr));
    }
    let ours = faces(&Gltf::read(&file.unwrap()).triangles());
    let front = Face::new([[5., 6., 7.], [7., 6., 7.], [7., 6., 10.], [5., 6., 10.]].map(Vec3::from).into()).unwrap();
    let both = [front.clone(), front.reversed()];
    assert_eq!([ours.len(), unmatched(&ours, &both), unmatched(&both, &ours)], [4, 0, 0]);

    let as_stored = Gltf::read(&export(Some(folder.path()), "01000002", "glb"));
    assert!(as_stored.triangles().len() == 2 && as_stored.json["materials"][0]["doubleSided"] == true);
}

#[test]
fn a_place_of_the_demo_world_gives_its_building() {
    let inn = export(None, "inn", "glb");
    assert!(Gltf::read(&inn).triangles().len() > 1000 && inn == export(None, "inn-upstairs", "glb"));
}

#[test]
fn what_cannot_be_exported_says_why_and_writes_nothing() {
    let folder = dats(|portal| {
        portal.insert(&square(0x0100_0001, 0));
        portal.insert(&Wave { id: 0x0A00_0001, ..Wave::default() });
    });
    for (subject, extension, code, cause) in [
        ("01000001", "png", 1, "end the name in .glb or .gltf"),
        ("01000002", "glb", 1, "no record 0x01000002"),
        ("0400FFFF", "png", 1, "of the kind Palette"),
        ("0A000001", "wav", 1, "client_portal.dat: record 0x0A000001: its header is cut short"),
        ("A9B40171", "glb", 1, "room 0xA9B40171 has nothing to draw"),
        ("0x0101", "glb", 1, "landblock 0x0101 has nothing to draw"),
        ("inn", "glb", 1, "add --demo"),
        ("dragon", "glb", 2, "an id"),
    ] {
        let (output, file) = attempt(Some(folder.path()), subject, extension);
        assert!(file.is_none());
        assert_fails(output, code, cause);
    }
}
