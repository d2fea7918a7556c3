//! What becomes of the files that a command is given.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::tempdir;

use crate::program::{portalstorm, stderr};

const RENDER: &str = "render --demo --at dungeon --radius 0 --size 8x8";
const BENCH: &str = "bench --scene dungeon --radius 0 --size 8x8 --frames 2";

fn command(folder: &Path, line: &str) -> Command {
    let mut command = portalstorm(&Vec::from_iter(line.split(' ')));
    command.current_dir(folder).env("PORTALSTORM_CONFIG_DIR", folder);
    command
}

fn run(folder: impl AsRef<Path>, line: &str) -> Output {
    command(folder.as_ref(), line).output().unwrap()
}

pub(crate) fn contents(folder: impl AsRef<Path>) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap_or_default())).collect()
}

#[test]
fn no_output_replaces_an_input_or_another_output_under_any_name() {
    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    ["in", "settings.toml", "cut.dat"].iter().for_each(|name| fs::write(path(name), "# kept").unwrap());
    fs::hard_link(path("in"), path("hard")).unwrap();
    for (target, link) in [
        ("in", "soft"),
        ("new", "dangling"),
        ("cut.dat", "portalstorm-tour.png"),
        ("settings.toml", "settings.json"),
        (env!("CARGO_BIN_EXE_portalstorm"), "self"),
    ] {
        symlink(target, path(link)).unwrap();
    }
    let before = contents(&folder);
    for (line, cause) in [
        ("replay in --headless --trace hard", "same file"),
        ("bench --replay soft --csv in", "same file"),
        ("bench --flight in --csv soft", "same file"),
        ("render -o new --depth dangling", "same file"),
        ("doctor --trace settings.json", "the settings file"),
        ("render -o self", "this program"),
        ("--demo", "dat file"),
        ("--demo --trace portalstorm-tour.png", "dat file"),
    ] {
        let output = run(&folder, line);
        assert!(!output.status.success() && stderr(&output).contains(cause), "{line}: {}", stderr(&output));
        assert!(contents(&folder) == before, "{line}");
    }
}

#[test]
fn a_run_that_fails_leaves_the_old_files_and_no_others() {
    let folder = tempdir().unwrap();
    ["a", "b", "c"].iter().for_each(|name| fs::write(folder.path().join(name), "old").unwrap());
    let before = contents(&folder);
    for (line, cause) in [
        (format!("{BENCH} --csv a --graph new --record-flight b --trace c --gpu abacus"), "abacus"),
        (format!("{BENCH} --csv a --graph /dev/full"), "could not write /dev/full"),
        (format!("{BENCH} --record-flight /dev/full"), "could not write /dev/full"),
        (format!("{RENDER} -o /dev/full"), "could not write /dev/full"),
        (format!("{RENDER} -o a --depth /dev/full"), "could not write /dev/full"),
        (format!("{RENDER} -o a --depth missing/b"), "could not write missing/b"),
        ("completions bash --trace /dev/full".into(), "could not write /dev/full"),
    ] {
        let output = run(&folder, &line);
        assert!(output.status.code() == Some(1) && stderr(&output).contains(cause), "{line}: {}", stderr(&output));
        assert!(contents(&folder) == before, "{line}");
    }

    let screen = tempdir().unwrap();
    let (_server, display) = crate::desktop::display(screen.path());
    for mistake in [["--gpu", "abacus"], ["--at", "0x8080FF00 [1 2 3]"]] {
        let mut window = command(folder.path(), "--demo --json --radius 0 --size 64x40 --record-flight a");
        let output = window.args(mistake).env("DISPLAY", &display).output().unwrap();
        assert!(output.status.code() == Some(1) && contents(&folder) == before, "{}", stderr(&output));
    }
}

#[test]
fn standard_output_takes_a_picture_whether_it_is_a_pipe_or_a_file() {
    let folder = tempdir().unwrap();
    let (line, file) = (format!("{RENDER} -o /dev/stdout"), folder.path().join("out"));
    let piped = run(&folder, &line).stdout;
    assert_eq!(image::load_from_memory(&piped).unwrap().width(), 8);
    assert!(command(folder.path(), &line).stdout(File::create(&file).unwrap()).status().unwrap().success());
    assert!(fs::read(file).unwrap() == piped);
}
