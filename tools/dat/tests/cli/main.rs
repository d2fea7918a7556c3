//! The built program, run as a user would run it.

mod bad_files;
mod export;
mod gltf;
mod map;

use serde_json::{Value, json};
use std::path::Path;
use std::process::{Command, Output};
use std::{fs, io};
use storm_dat::*;
use storm_testkit::outside_data;
use tempfile::{TempDir, tempdir};

const PALETTE: u32 = 0x0400_FFFF;

fn write_dats(folder: &Path, change: impl FnOnce(&mut DatWriter)) {
    fs::create_dir_all(folder).unwrap();
    let mut portal = DatWriter::new(DatKind::Portal);
    portal.insert(&Palette { id: PALETTE, colors: vec![7] });
    portal.insert_bytes(0x0E00_001E, b"spells\n".to_vec());
    change(&mut portal);
    portal.write(folder.join("client_portal.dat")).unwrap();
    let mut cell = DatWriter::new(DatKind::Cell);
    cell.insert(&LandBlock { id: PALETTE, ..Default::default() });
    cell.insert(&EnvCell { id: 0xA9B4_0171, ..Default::default() });
    cell.write(folder.join("client_cell_1.dat")).unwrap();
}

fn dats(change: impl FnOnce(&mut DatWriter)) -> TempDir {
    let folder = tempdir().unwrap();
    write_dats(folder.path(), change);
    folder
}

fn program(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_portalstorm-dat"));
    command.args(arguments.split(' ')).env_remove("PORTALSTORM_DAT_DIR").env_remove("WINEPREFIX");
    command.env("PORTALSTORM_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
    command
}

fn run(folder: impl AsRef<Path>, arguments: &str) -> Output {
    program(arguments).arg("--dat-dir").arg(folder.as_ref()).output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

/// Less the keys that name the files, which every result must have.
#[track_caller]
fn parsed(output: Output) -> Value {
    assert!(output.status.success(), "{}", text(&output.stderr));
    let mut report: serde_json::Map<_, _> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report.remove("dats").unwrap().is_null(), report.remove("is_demo").unwrap());
    report.into()
}

#[track_caller]
fn assert_fails(output: Output, code: i32, cause: &str) {
    assert_eq!((output.status.code(), text(&output.stdout)), (Some(code), ""));
    assert!(text(&output.stderr).contains(cause), "{}", text(&output.stderr));
}

#[test]
fn it_reads_files_that_another_writer_made() {
    let Some(folder) = outside_data("conformance") else { return };
    let expected = json!({"records": 4191, "decoded": 4191, "unknown": 0, "failed": 0, "failures": []});
    assert_eq!(parsed(run(&folder, "verify --json")), expected);
    let portal = &parsed(run(&folder, "info --json"))["files"][0];
    assert_eq!([&portal["records"], &portal["iteration"], &portal["kinds"]["GfxObj"]], [2024, 2669, 19]);

    let index = fs::read_to_string(folder.join("index.tsv")).unwrap();
    let compressed = index.lines().find(|line| line.starts_with("highres\t06006A88")).unwrap();
    let inflated = run(&folder, "cat 06006A88 --db highres").stdout;
    assert_eq!(inflated.len().to_string(), compressed.split('\t').nth(3).unwrap());
    assert!(inflated.starts_with(&0x0600_6A88_u32.to_le_bytes()));
}

#[test]
fn info_and_list_describe_the_files() {
    let folder = dats(|_| {});
    assert!(text(&run(&folder, "info").stdout).contains("blocks of 256, 3 records\n         1 EnvCell\n"));
    assert_eq!(text(&run(&folder, "list").stdout).lines().count(), 6);
    let cell = json!({"db": "cell", "id": "0xA9B40171", "kind": "EnvCell", "size": 48});
    assert_eq!(parsed(run(&folder, "--json list --kind envcell,Wave")), json!({"records": [cell]}));
    assert_eq!(parsed(run(&folder, "list --json --db portal"))["records"][1]["kind"], "unknown");
}

#[test]
fn ids_are_taken_as_people_type_them() {
    let folder = dats(|_| {});
    for id in ["0x0E00001E", "0X0e00001e", "0E00001E", "e00001e"] {
        assert_eq!(run(&folder, &format!("cat {id}")).stdout, b"spells\n");
    }
    for id in ["0x", "holtburg", "1A9B40171"] {
        assert_fails(run(&folder, &format!("cat {id}")), 2, "hexadecimal");
    }
}

#[test]
fn an_id_in_two_files_is_pointed_out() {
    let folder = dats(|_| {});
    let first = run(&folder, "show 0400FFFF");
    assert!(text(&first.stderr).contains("--db cell"));
    let value = json!({"Id": PALETTE, "Colors": [7]});
    assert_eq!(parsed(first), json!({"db": "portal", "id": "0x0400FFFF", "kind": "Palette", "value": value}));
    assert_eq!(parsed(run(&folder, "show 0400FFFF --db cell --json"))["kind"], "LandBlock");
    assert_eq!(parsed(run(&folder, "cat 0400FFFF --json"))["value"], json!([255, 255, 0, 4, 1, 0, 0, 0, 7, 0, 0, 0]));
}

#[test]
fn errors_name_their_cause() {
    let folder = dats(|_| {});
    assert_fails(run(&folder, "show 1 --json"), 1, "no record 0x00000001");
    assert_fails(run(&folder, "show 0E00001E"), 1, "unknown kind");
    assert_fails(run(&folder, "list --db highres"), 1, "no client_highres.dat");
    assert_fails(run(&folder, "list --kind dragon"), 2, "GfxObj");
    assert_fails(run(folder.path().join("nowhere"), "info"), 1, "nowhere");
    fs::write(folder.path().join("client_cell_1.dat"), []).unwrap();
    assert_fails(run(&folder, "verify --json"), 1, "client_cell_1.dat: the file is empty");
}

#[test]
fn verify_counts_every_failure_and_describes_the_first() {
    let folder = dats(|portal| (0..600).for_each(|n| portal.insert_bytes(0x0100_0000 + n, vec![1])));
    let [serial, parallel] = [1, 3].map(|workers| run(&folder, &format!("verify --json --workers {workers}")));
    assert_eq!(serial, parallel);
    assert_eq!(serial.status.code(), Some(1));
    assert!(text(&serial.stderr).contains("client_portal.dat: record 0x01000000: it ends early"));
    let tally: Value = serde_json::from_slice(&serial.stdout).unwrap();
    assert_eq!(["records", "decoded", "unknown", "failed"].map(|key| &tally[key]), [606, 5, 1, 600]);
    assert_eq!(tally["failures"].as_array().unwrap().len(), 100);
}

#[test]
fn the_deepest_tree_can_be_shown() {
    let mut tree = Tree::new(TreeKind::Drawing);
    let nodes: Vec<_> =
        (0..limits::TREE_DEPTH).map(|_| tree.add_split(<_>::default(), <_>::default(), &[], &[])).collect();
    nodes.windows(2).for_each(|pair| tree.link(pair[0], Some(pair[1]), None));
    let model = GfxObj { id: 0x0100_0001, polygons: Some(vec![]), drawing_bsp: Some(tree), ..Default::default() };
    let output = run(dats(|portal| portal.insert(&model)), "show 01000001 --json");
    assert_eq!(text(&output.stdout).matches("SplittingPlane").count(), limits::TREE_DEPTH);
}

#[test]
fn a_closed_pipe_is_no_error_and_hides_none() {
    let folder = dats(|portal| portal.insert_bytes(0x0100_0000, vec![1]));
    let sound = ["list", "info --json", "show 0400FFFF", "cat 0E00001E", "completions zsh"].map(|it| (it, 0));
    for (arguments, code) in sound.into_iter().chain([("verify", 1)]) {
        let (_, pipe) = io::pipe().unwrap();
        let mut command = program(arguments);
        command.env("PORTALSTORM_DAT_DIR", folder.path()).stdout(pipe.try_clone().unwrap()).stderr(pipe);
        assert_eq!(command.status().unwrap().code(), Some(code), "{arguments}");
    }
}

#[test]
#[cfg(unix)]
fn the_folder_comes_from_the_option_the_environment_or_the_usual_places() {
    let home = tempdir().unwrap();
    let info = || {
        let mut command = program("info --json");
        command.env("HOME", home.path()).env("PORTALSTORM_CONFIG_DIR", home.path()).env("PORTALSTORM_DAT_DIR", "");
        command
    };
    let found = |command: &mut Command| parsed(command.output().unwrap())["files"][0]["path"].clone();
    assert!(found(&mut info()).as_str().unwrap().contains("demo-world"));
    // Each is likelier than those before it.
    for place in [
        ".wine/drive_c/users/zoë/Documents/Asheron's Call",
        "documents/ASHERON'S CALL",
        "Games/ac/drive_c/Turbine/Asheron's Call",
        ".wine/drive_c/turbine/Asheron's Call",
    ] {
        write_dats(&home.path().join(place), |_| {});
        assert_eq!(found(&mut info()), json!(home.path().join(place).join("client_portal.dat")));
    }
    let other = dats(|_| {});
    assert_eq!(found(info().env("PORTALSTORM_DAT_DIR", other.path())), json!(other.path().join("client_portal.dat")));
    assert_fails(info().env("PORTALSTORM_DAT_DIR", home.path()).output().unwrap(), 1, "no client_portal.dat");
    let mut relative = info();
    relative.env("PORTALSTORM_DAT_DIR", home.path()).current_dir(&other).args(["--dat-dir", "client_cell_1.dat"]);
    assert_eq!(found(&mut relative), "./client_portal.dat");
}

#[test]
fn completions_need_no_files() {
    for shell in ["bash", "elvish", "fish", "PowerShell", "zsh"] {
        let output = run("nowhere", &format!("completions {shell}"));
        assert!(output.status.success() && ["export", "dat-dir"].iter().all(|it| text(&output.stdout).contains(it)));
    }
}

#[test]
fn no_output_replaces_a_dat_file() {
    let folder = dats(|portal| portal.insert(&Surface { id: 0x0800_0001, color_value: Some(0), ..Default::default() }));
    let [portal, link] = ["client_portal.dat", "link.png"].map(|name| folder.path().join(name));
    fs::hard_link(&portal, &link).unwrap();
    let before = fs::read(&portal).unwrap();
    for (arguments, path) in
        [("export 08000001", &link), ("map dungeon --demo", &link), ("map dungeon --demo", &portal)]
    {
        let mut command = program(arguments);
        command.env("PORTALSTORM_DAT_DIR", folder.path()).arg("-o").arg(path);
        assert_fails(command.output().unwrap(), 1, "never written");
    }
    assert!(fs::read(&portal).unwrap() == before);
}

#[test]
fn every_command_says_when_the_demo_world_stands_in_and_which_key_was_ignored() {
    let (home, own) = (tempdir().unwrap(), dats(|_| {}));
    fs::write(home.path().join("settings.toml"), format!("game = '{}'", own.path().display())).unwrap();
    for (arguments, is_prose) in [
        ("verify --db highres", true),
        ("info", true),
        ("map dungeon -o f.png", true),
        ("export inn -o f.glb", true),
        ("list --kind Region", false),
        ("show 13000000", false),
        ("cat 13000000", false),
    ] {
        let mut command = program(arguments);
        let output = command.env("HOME", home.path()).env("PORTALSTORM_CONFIG_DIR", home.path()).current_dir(&home);
        let output = output.output().unwrap();
        let said = text(&output.stderr);
        assert!(output.status.success() && said.contains("the demo world") && said.contains("\"game\""), "{said}");
        assert!(!is_prose || text(&output.stdout).contains("the demo world"), "{arguments}");
    }
    assert!(text(&run(&own, "verify").stdout).ends_with(&format!("in the files in {}\n", own.path().display())));
}

#[test]
fn a_file_with_no_records_does_not_pass() {
    let folder = dats(|_| {});
    DatWriter::new(DatKind::Cell).write(folder.path().join("client_cell_1.dat")).unwrap();
    let output = run(&folder, "verify");
    assert!(output.status.code() == Some(1) && text(&output.stderr).contains("client_cell_1.dat holds no records"));
}
