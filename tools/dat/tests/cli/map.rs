//! `map`: the whole land, and floor plans.

use crate::{assert_fails, dats, parsed, program, run, text};
use std::fs;
use std::path::Path;
use storm_dat::*;
use tempfile::tempdir;
use ultraviolet::Vec3;

fn demo_map(arguments: &str) -> image::RgbImage {
    let folder = tempdir().unwrap();
    let path = folder.path().join("map.png");
    let report = parsed(program(arguments).args(["--demo", "--json", "-o"]).arg(&path).output().unwrap());
    let picture = image::open(path).unwrap().into_rgb8();
    assert_eq!([&report["width"], &report["height"]], [picture.width(), picture.height()]);
    picture
}

#[test]
fn the_map_has_the_town_where_its_landblock_is() {
    let map = demo_map("map");
    let town = Vec::from_iter((0..64).map(|cell| map[(0x80 * 8 + cell / 8, 2039 - 0x80 * 8 - cell % 8)].0));
    assert!(town.contains(&[220, 30, 30]) && town.contains(&[236, 216, 168]), "buildings and roads");
    assert_eq!((map.dimensions(), map[(0, 0)].0), ((2040, 2040), [44, 96, 160]));
}

#[test]
fn a_floor_plan_is_the_same_however_its_landblock_is_named() {
    let plan = demo_map("map --at dungeon");
    for colour in [[255; 3], [60, 200, 120], [40, 70, 150], [200, 150, 70]] {
        assert!(plan.pixels().any(|pixel| pixel.0 == colour), "{colour:?}");
    }
    assert!(["map 0x0280", "map --at 02800105"].into_iter().all(|arguments| demo_map(arguments) == plan));
    let folder = dats(|_| {});
    assert_fails(run(&folder, "map 0x0101 -o unwritten.png"), 1, "0x0101 has no rooms");
    assert_fails(run(&folder, "map --at inn -o unwritten.png"), 1, "add --demo");
    assert_fails(run(&folder, "map --at nowhere -o unwritten.png"), 2, "a landblock such as");
}

/// The lines of standard error from a run that succeeds.
fn warnings(folder: &Path, arguments: &str) -> Vec<String> {
    let output = program(arguments).current_dir(folder).args(["--dat-dir", ".", "-o", "map.png"]).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    text(&output.stderr).lines().map(String::from).collect()
}

#[test]
fn a_floor_plan_warns_of_the_rooms_that_it_leaves_out() {
    const ENVIRONMENT: u32 = 0x0D00_0001;
    let vertex_array = VertexArray { vertices: vec![(0, Vertex::default())], ..<_>::default() };
    let cells = vec![(0, CellStruct { vertex_array, ..<_>::default() })];
    let folder = dats(|portal| portal.insert(&Environment { id: ENVIRONMENT, cells }));
    let mut rooms = DatWriter::new(DatKind::Cell);
    for (id, (cell_structure, x)) in (0x0101_0100..).zip([(0, 0.0), (7, 0.0), (7, 0.0), (0, f32::NAN), (0, 1e9)]) {
        let position = Frame { origin: Vec3::new(x, 0.0, 0.0), ..Frame::default() };
        rooms.insert(&EnvCell { id, environment_id: ENVIRONMENT, cell_structure, position, ..<_>::default() });
    }
    rooms.write(folder.path().join("client_cell_1.dat")).unwrap();
    let lines = warnings(folder.path(), "map 0x0101");
    let causes = ["0x0D000001 has no structure 7", "0x01010103 is left out", "0x01010104 is left out"];
    assert!(lines.len() == 3 && lines.iter().zip(causes).all(|(line, cause)| line.contains(cause)), "{lines:?}");
}

#[test]
fn a_directory_that_hides_all_land_gives_one_warning_and_no_map() {
    const ROOT_OFFSET: usize = 0x160;
    let folder = dats(|portal| portal.insert(&Region { id: Region::ID, ..<_>::default() }));
    let path = folder.path().join("client_cell_1.dat");
    let mut bytes = fs::read(&path).unwrap();
    bytes[ROOT_OFFSET..][..4].fill(0);
    fs::write(path, bytes).unwrap();
    let output = program("map --dat-dir . -o map.png").current_dir(&folder).output().unwrap();
    let lines = Vec::from_iter(text(&output.stderr).lines());
    assert!(lines.len() == 2 && lines[0].contains("client_cell_1.dat: the directory is damaged"), "{lines:?}");
    assert!(!output.status.success() && lines[1].contains("no landblock") && !folder.path().join("map.png").exists());
}
