//! Damaged and awkward dat files, under caps on memory and time.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Output;

use serde_json::Value;
use storm_dat::*;
use storm_testkit::{confined, damage};
use tempfile::tempdir;
use ultraviolet::Vec3;

use crate::program::{holtburg, portalstorm, stderr, text};

const STREET: &str = "0xA9B40031 [155.4 18.5 94.005]";
const COMMANDS: [&str; 3] = ["render --size 64x40", "walk --to 155.4,12", "check --size 32x20 --views 3"];

/// `files` is a folder of dats, or else a cache that holds the demo world.
fn run(words: &str, place: &str, files: &Path) -> Output {
    let (mut command, scratch) = (portalstorm(&Vec::from_iter(words.split(' '))), tempdir().unwrap());
    command.args(["--json", "--radius", "1", "--workers", "2", "--at", place]);
    if !words.starts_with("walk") {
        command.args(["-o", text(&scratch.path().join("out.png"))]);
    }
    if words.contains("--demo") {
        command.env("PORTALSTORM_CACHE_DIR", files);
    } else {
        command.args(["--dat-dir", text(files)]);
    }
    confined(&mut command)
}

#[track_caller]
fn report(output: &Output) -> Value {
    assert!(output.status.success(), "{}", stderr(output));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn sound_dats() -> Option<Dats> {
    Some(Dats::open(holtburg()?).unwrap())
}

#[test]
fn unusable_files_give_an_error_that_names_file_and_cause() {
    let (Some(dats), root) = (sound_dats(), tempdir().unwrap()) else { return };
    for (folder, words) in damage::unusable_installations(&dats, root.path()) {
        for output in COMMANDS.map(|command| run(command, STREET, &folder)) {
            let said = stderr(&output);
            assert!(!output.status.success() && output.stdout.is_empty(), "{words:?}");
            assert!(words.iter().all(|word| said.contains(word)) && said.lines().count() == 1, "{words:?}: {said}");
        }
    }
}

/// Splits that every point near the origin is in front of, then a leaf of `polygons`.
fn chain(kind: TreeKind, depth: usize, polygons: &[u16]) -> Tree {
    let (plane, sphere) = (Plane { normal: Vec3::unit_z(), d: 50.0 }, Sphere { radius: 99.0, ..Sphere::default() });
    let mut tree = Tree::new(kind);
    let mut nodes = Vec::from_iter((1..depth).map(|_| tree.add_split(plane, sphere, &[], &[])));
    nodes.push(tree.add_leaf(0, false, sphere, polygons));
    nodes.windows(2).for_each(|pair| tree.link(pair[0], Some(pair[1]), None));
    tree
}

/// The way from the street into the cottage is still drawn and walked, with one warning that has `cause`.
#[track_caller]
fn assert_costs_a_warning(folder: &Path, cause: &str) {
    let [drawn, walked, _] = COMMANDS.map(|command| run(command, STREET, folder));
    assert!(report(&drawn)["triangles"].as_u64().unwrap() > 100 && report(&walked)["cell"] == "0xA9B40171");
    let said = stderr(&drawn);
    let warnings = BTreeSet::from_iter(said.lines().filter(|line| line.contains(cause)));
    // Drawing and collision each read the files.
    assert!(
        warnings.len() == 1 && said.lines().count() <= 3 && stderr(&walked).lines().count() <= 1,
        "{cause}: {said}"
    );
}

#[test]
fn a_bad_record_costs_a_warning_while_the_rest_is_drawn_and_walked() {
    const RAMP: u32 = 0x0100_F002;
    const TABLE: u32 = 0x0200_F001;
    const CELLAR: u32 = 0xA9B4_0174;
    const INFO: u32 = 0xA9B4_FFFE;
    let (Some(dats), temporary) = (sound_dats(), tempdir().unwrap()) else { return };
    let (folder, nowhere) = (temporary.path(), Vec3::broadcast(f32::NAN));

    damage::rewrite(&dats, folder, |_, id, bytes| {
        bytes.iter_mut().skip(8).take(4).filter(|_| id == TABLE).for_each(|it| *it = 0x7F)
    });
    assert_costs_a_warning(folder, "client_portal.dat: record 0x0200F001: a count of 2139062143");
    let too_deep = chain(TreeKind::Physics, 100_000, &[]);
    damage::edit(&dats, folder, RAMP, |ramp: &mut GfxObj| ramp.physics_bsp = Some(too_deep));
    assert_costs_a_warning(folder, "client_portal.dat: record 0x0100F002: a BSP tree is deeper");
    damage::edit(&dats, folder, RAMP, |ramp: &mut GfxObj| ramp.vertex_array.vertices[0].1.origin = nowhere);
    assert_costs_a_warning(folder, "0x0100F002 has corners that are missing or not finite");
    damage::edit(&dats, folder, RAMP, |ramp: &mut GfxObj| ramp.surfaces.fill(0x0800_DEAD));
    assert_costs_a_warning(folder, "client_portal.dat: record 0x0800DEAD: there is no such Surface");
    damage::edit(&dats, folder, TABLE, |table: &mut Setup| table.parts[0] = TABLE);
    assert_costs_a_warning(folder, "client_portal.dat: record 0x0200F001: it is no GfxObj");
    damage::edit(&dats, folder, CELLAR, |cellar: &mut EnvCell| cellar.position.origin = nowhere);
    assert_costs_a_warning(folder, "room 0xA9B40174 is left out");
    damage::edit(&dats, folder, CELLAR, |cellar: &mut EnvCell| cellar.environment_id = 0x0D00_DEAD);
    assert_costs_a_warning(folder, "client_portal.dat: record 0x0D00DEAD: there is no such Environment");
    let lost = Stab { id: TABLE, frame: Frame { origin: nowhere, ..Frame::default() } };
    damage::edit(&dats, folder, INFO, |info: &mut LandBlockInfo| info.objects.extend([lost; 50]));
    assert_costs_a_warning(folder, "its place or scale is not finite");
    let dangling = Stab { id: 0x0200_DEAD, ..Stab::default() };
    damage::edit(&dats, folder, INFO, |info: &mut LandBlockInfo| info.objects.extend([dangling; 50]));
    assert_costs_a_warning(folder, "client_portal.dat: record 0x0200DEAD: there is no such Setup");
}

#[test]
fn a_cell_directory_that_loops_is_not_reported_for_each_landblock() {
    let (Some(dats), folder) = (sound_dats(), tempdir().unwrap()) else { return };
    damage::rewrite(&dats, folder.path(), |_, _, _| {});
    let path = folder.path().join(DatKind::Cell.file_name());
    let (root, mut bytes) = (Dat::open(&path).unwrap().header().root, fs::read(&path).unwrap());
    // No entries, and itself as its only child.
    bytes[root as usize + 4..][..4].copy_from_slice(&root.to_le_bytes());
    bytes[root as usize + 252..][..4].fill(0);
    fs::write(path, bytes).unwrap();
    for said in COMMANDS.map(|command| stderr(&run(command, STREET, folder.path()))) {
        assert!(said.contains("client_cell_1.dat: the directory is damaged") && said.lines().count() <= 4, "{said}");
    }
}

#[test]
fn records_that_multiply_each_other_stop_at_a_limit() {
    let (Some(dats), [first, second]) = (sound_dats(), [(); 2].map(|()| tempdir().unwrap())) else { return };
    // 100 million parts, far under the ground.
    damage::edit(&dats, first.path(), 0x0200_F003, |tree: &mut Setup| {
        *tree = Setup { id: tree.id, parts: vec![0x0100_F002; 1000], ..Setup::default() };
    });
    damage::edit(&Dats::open(first.path()).unwrap(), second.path(), 0xA9B4_FFFE, |info: &mut LandBlockInfo| {
        info.objects.extend(vec![Stab { id: 0x0200_F003, ..Stab::default() }; 100_000]);
    });
    let [drawn, walked] = [COMMANDS[0], COMMANDS[1]].map(|command| run(command, STREET, second.path()));
    for output in [&drawn, &walked] {
        assert!(stderr(output).contains("landblock 0xA9B4 is over the limit of 131072 parts"), "{}", stderr(output));
    }
    assert!(report(&drawn)["viewer_cell"].is_string() && report(&walked)["arrived"] == true);
}

#[test]
fn the_deepest_trees_are_drawn_walked_and_checked() {
    let (Some(dats), folder) = (sound_dats(), tempdir().unwrap()) else { return };
    damage::edit(&dats, folder.path(), 0x0D00_F001, |environment: &mut Environment| {
        for (_, shape) in &mut environment.cells {
            let keys = Vec::from_iter(shape.physics_polygons.iter().map(|polygon| polygon.0));
            let own = std::mem::replace(&mut shape.cell_bsp, chain(TreeKind::Cell, limits::TREE_DEPTH, &[]));
            shape.cell_bsp.nodes.iter_mut().zip(own.nodes).for_each(|(node, own)| node.plane = own.plane);
            shape.drawing_bsp = Some(chain(TreeKind::Drawing, limits::TREE_DEPTH, &[]));
            shape.physics_bsp = chain(TreeKind::Physics, limits::TREE_DEPTH, &keys);
        }
    });
    let [drawn, walked, checked] = COMMANDS.map(|command| report(&run(command, STREET, folder.path())));
    assert!(
        drawn["triangles"].as_u64().unwrap() > 100 && walked["arrived"] == true && checked["views"] == 3,
        "{drawn} {walked}"
    );
}

#[test]
fn real_rooms_full_of_nonsense_never_crash_or_hang() {
    let (Some(dats), folder) = (sound_dats(), tempdir().unwrap()) else { return };
    let places = [STREET, "0xA9B40174 [153.9 5.1 90.006]", "0x01D90108 [20 -42 0.005]"];
    let mut successes = 0;
    for (seed, place) in damage::seeds(6).zip(places.into_iter().cycle()) {
        println!("seed {seed}");
        damage::poison(&dats, folder.path(), seed);
        let commands = [COMMANDS[0], "walk --to 155.4,12 --to 153.9,11.2 --to 153.9,5.1 --to 20,-70", COMMANDS[2]];
        successes += commands.into_iter().filter(|command| run(command, place, folder.path()).status.success()).count();
    }
    assert!(successes >= 9, "{successes}");
}

/// Only the demo world has animations, scripts and particles, and people to use them.
#[test]
fn a_demo_world_full_of_nonsense_never_crashes_or_hangs() {
    let pool = storm_jobs::Pool::new(2);
    let sound = storm_demo::cached(env!("CARGO_TARGET_TMPDIR").as_ref(), storm_demo::Scale::Normal, &pool).unwrap();
    let (dats, cache) = (Dats::open(&sound).unwrap(), tempdir().unwrap());
    let folder = cache.path().join(sound.file_name().unwrap());
    fs::create_dir(&folder).unwrap();
    DatWriter::new(DatKind::HighRes).write(folder.join(DatKind::HighRes.file_name())).unwrap();
    let mut successes = 0;
    for (seed, place) in damage::seeds(6).zip(["town", "inn", "dungeon"].into_iter().cycle()) {
        println!("seed {seed}");
        damage::poison(&dats, &folder, seed);
        // With the right checksums, the program takes them for its own.
        let checksum = |kind: DatKind| {
            let bytes = fs::read(folder.join(kind.file_name())).unwrap();
            format!("{} {:08x}\n", bytes.len(), crc32fast::hash(&bytes))
        };
        fs::write(folder.join("checksums"), [DatKind::Portal, DatKind::Cell, DatKind::HighRes].map(checksum).concat())
            .unwrap();
        assert_eq!(storm_demo::damaged_in_cache(cache.path(), storm_demo::Scale::Normal), None);
        successes += usize::from(run("render --demo --size 64x40", place, cache.path()).status.success());
    }
    assert!(successes >= 4, "{successes}");
}

#[test]
fn read_only_files_of_any_spelling_are_used_and_left_as_they_were() {
    let (Some(source), temporary) = (holtburg(), tempdir().unwrap()) else { return };
    let folder = temporary.path().join("Jeux vidéo/Asheron's Call");
    fs::create_dir_all(&folder).unwrap();
    let files = ["CLIENT_PORTAL.DAT", "Client_Cell_1.dat"].map(|name| {
        fs::copy(source.join(name.to_lowercase()), folder.join(name)).unwrap();
        folder.join(name)
    });
    let writable = fs::metadata(&folder).unwrap().permissions();
    let state = || {
        let contents = files.each_ref().map(|file| fs::read(file).unwrap());
        let times = [&files[0], &files[1], &folder].map(|path| fs::metadata(path).unwrap().modified().unwrap());
        (contents, times)
    };
    for path in [&files[0], &files[1], &folder] {
        let mut permissions = fs::metadata(path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(path, permissions).unwrap();
    }
    let before = state();
    for (command, path) in COMMANDS.into_iter().zip([&folder, &files[0], &files[1]]) {
        let [mut copied, mut original] = [path, &source].map(|files| report(&run(command, STREET, files)));
        assert_ne!(copied["dats"].take(), original["dats"].take());
        assert_eq!(copied, original);
    }
    assert!(state() == before);
    fs::set_permissions(&folder, writable).unwrap();
}
