//! Damaged dat files and a disturbed cache, under caps on memory and time.

use crate::gltf::Gltf;
use crate::{parsed, program, text};
use std::path::Path;
use std::process::{Output, Stdio};
use std::time::Duration;
use std::{fs, thread};
use storm_dat::{Dats, LandBlockInfo, Setup, Stab};
use storm_testkit::{confined, damage, outside_data};
use tempfile::tempdir;

/// With the file that it wrote, if it did.
fn run(words: &str, folder: &Path) -> (Output, Option<Vec<u8>>) {
    let (mut command, scratch) = (program(words), tempdir().unwrap());
    let file = scratch.path().join("out");
    if words.ends_with("-o") {
        command.arg(&file);
    }
    (confined(command.arg("--dat-dir").arg(folder)), fs::read(file).ok())
}

fn holtburg() -> Option<Dats> {
    Some(Dats::open(outside_data("holtburg/dats")?).unwrap())
}

#[test]
fn unusable_files_give_an_error_that_names_file_and_cause() {
    let (Some(dats), root) = (holtburg(), tempdir().unwrap()) else { return };
    for (folder, words) in damage::unusable_installations(&dats, root.path()) {
        for command in ["verify --workers 2", "show 13000000", "export 13000000 -o", "map -o"] {
            let (output, file) = run(command, &folder);
            assert!(!output.status.success() && file.is_none(), "{command} {words:?}");
            assert!(words.iter().all(|word| text(&output.stderr).contains(word)), "{}", text(&output.stderr));
        }
    }
}

#[test]
fn records_full_of_nonsense_are_shown_mapped_and_exported() {
    let (Some(dats), folder) = (holtburg(), tempdir().unwrap()) else { return };
    let mut triangles = 0;
    for seed in damage::seeds(12) {
        println!("seed {seed}");
        damage::poison(&dats, folder.path(), seed);
        for command in ["verify --workers 2", "show 0D00F001", "show 13000000"] {
            assert!(run(command, folder.path()).0.status.success());
        }
        run(["map -o", "map A9B4 -o", "map 01D9 -o"][seed as usize % 3], folder.path());
        let exported = ["export A9B4 -o", "export 01D90100 -o"].map(|command| run(command, folder.path()).1);
        triangles += exported.iter().flatten().map(|file| Gltf::read(file).triangles().len()).sum::<usize>();
    }
    assert!(triangles > 5000, "{triangles}");
}

#[test]
fn an_export_of_a_hundred_million_parts_stops_at_the_limit() {
    let (Some(dats), [first, second]) = (holtburg(), [(); 2].map(|()| tempdir().unwrap())) else { return };
    damage::edit(&dats, first.path(), 0x0200_F003, |tree: &mut Setup| {
        *tree = Setup { id: tree.id, parts: vec![0x0100_F002; 1000], ..Setup::default() };
    });
    damage::edit(&Dats::open(first.path()).unwrap(), second.path(), 0xA9B4_FFFE, |info: &mut LandBlockInfo| {
        info.objects = vec![Stab { id: 0x0200_F003, ..Stab::default() }; 100_000];
    });
    let (output, file) = run("export A9B4 -o", second.path());
    assert!(file.is_none() && text(&output.stderr).contains("over the limit"), "{}", text(&output.stderr));
}

#[test]
fn a_killed_program_and_two_at_once_leave_a_sound_demo_world() {
    let cache = tempdir().unwrap();
    let start = || {
        let mut command = program("verify --demo --json");
        command.env("PORTALSTORM_CACHE_DIR", cache.path()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.spawn().unwrap()
    };
    let folders = || {
        let paths = fs::read_dir(cache.path()).unwrap().map(|entry| entry.unwrap().path());
        Vec::from_iter(paths.filter(|path| path.is_dir()))
    };
    let mut killed = start();
    while !folders().iter().any(|folder| folder.join("client_portal.dat").exists()) {
        assert!(killed.try_wait().unwrap().is_none_or(|status| status.success()));
        thread::sleep(Duration::from_millis(1));
    }
    killed.kill().unwrap();
    killed.wait().unwrap();
    let usual = parsed(program("verify --demo --json").output().unwrap());
    for both in [start(), start()] {
        assert_eq!(parsed(both.wait_with_output().unwrap()), usual);
    }
    assert_eq!(folders().len(), 1);
}
