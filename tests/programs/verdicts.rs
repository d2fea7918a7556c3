//! Every result says what it is about, and none is clean when there was nothing to judge.

use std::collections::BTreeSet;
use std::fs;
use std::process::{Command, Output};

use serde_json::Value;
use storm_testkit::outside_data;
use tempfile::tempdir;

use crate::program::{holtburg, json, portalstorm, stderr, text};

/// Each with where its JSON names the files.
const COMMANDS: [(&str, &str); 4] = [
    ("check --views 1 --size 8x8", ""),
    ("bench --scene place --frames 1 --size 8x8", "/settings"),
    ("walk --to 156,23", ""),
    ("render -o f.png --size 8x8", ""),
];

fn command(line: &str) -> Command {
    let mut command = portalstorm(&Vec::from_iter(line.split(' ')));
    command.args(["--radius", "0"]);
    command
}

fn stdout(output: &Output) -> String {
    String::from_utf8_lossy(&output.stdout).into_owned()
}

#[test]
fn each_command_names_its_files_and_a_key_that_was_meant_to_choose_others() {
    let folder = tempdir().unwrap();
    let strays = ["dat-dir = 'x'", "[sound]\ndat_dir = 'x'", "DatDir = 'x'", "[dat]\ndir = 'x'"];
    for ((line, pointer), stray) in COMMANDS.into_iter().zip(strays) {
        fs::write(folder.path().join("settings.toml"), stray).unwrap();
        let output = command(line).current_dir(&folder).env("PORTALSTORM_CONFIG_DIR", folder.path()).output().unwrap();
        let said = stderr(&output);
        assert!(output.status.success() && stdout(&output).contains("the demo world, since"), "{line}: {said}");
        assert!(said.lines().count() == 1 && said.contains("the game's folder is dat_dir"), "{line}: {said}");

        let Some(dats) = holtburg() else { continue };
        let report = json(command(line).current_dir(&folder).arg("--dat-dir").arg(&dats));
        let source = report.pointer(pointer).unwrap();
        assert!(source["is_demo"] == false && source["dats"] == text(&dats.join("client_portal.dat")), "{report}");
    }
}

#[test]
fn a_landblock_that_the_files_lack_is_never_clean() {
    let (Some(dats), folder) = (holtburg(), tempdir().unwrap()) else { return };
    for (line, _) in COMMANDS {
        let output = command(line).current_dir(&folder).args(["--at", "10N, 10E", "--dat-dir", text(&dats)]).output();
        let (output, is_picture) = (output.unwrap(), line.starts_with("render"));
        let said = stderr(&output);
        assert!(said.contains("landblock 0x8B8B") && said.contains(text(&dats)), "{line}: {said}");
        assert_eq!((output.status.success(), output.stdout.is_empty()), (is_picture, !is_picture), "{line}");
    }
}

#[test]
fn a_recording_is_not_timed_in_files_without_its_place_and_each_cause_is_told_once() {
    let (Some(dats), Some(capture)) = (holtburg(), outside_data("captures/ace-login.pcap")) else { return };
    let bench = |files: &[&str]| command("bench --frames 1 --json").arg("--replay").arg(&capture).args(files).output();
    let output = bench(&["--dat-dir", text(&dats)]).unwrap();
    let said = stderr(&output);
    assert!(output.status.code() == Some(1) && said.contains("no usable cell 0x01250107"), "{said}");

    let output = bench(&["--demo"]).unwrap();
    let (said, report) = (stderr(&output), serde_json::from_slice::<Value>(&output.stdout).unwrap());
    assert!(report["warnings"][0].as_str().unwrap().contains("0x01250107"), "{report}");
    assert!(said.contains("0x3400002B") && BTreeSet::from_iter(said.lines()).len() == said.lines().count(), "{said}");
}

#[test]
fn replay_tells_what_it_could_not_read_and_fails_if_that_is_everything() {
    let (Some(capture), folder) = (outside_data("captures/retail-academy.pcap"), tempdir().unwrap()) else { return };
    let (whole, path) = (fs::read(capture).unwrap(), folder.path().join("f.pcap"));
    let foreign = [&whole[..20], &147_u32.to_le_bytes(), &whole[24..]].concat();
    for (bytes, code, warning) in [
        (&whole[..], 0, None),
        (&whole[..whole.len() - 5], 0, Some("ends in the middle of frame 4500")),
        (&foreign, 1, Some("4500 of 4500 frames are left out: they have a link type")),
        (&whole[..24], 1, None),
    ] {
        fs::write(&path, bytes).unwrap();
        let output = portalstorm(&["replay", text(&path), "--headless", "--json"]).output().unwrap();
        let (said, report) = (stderr(&output), serde_json::from_slice::<Value>(&output.stdout).unwrap());
        assert!(output.status.code() == Some(code) && report["file"] == text(&path), "{said}");
        assert_eq!(report["warnings"].as_array().unwrap().len(), warning.iter().len());
        assert!(warning.is_none_or(|it| said.contains(it) && report["warnings"].to_string().contains(it)), "{said}");
        assert_eq!(said.contains("no message from a server"), code == 1, "{said}");
    }
    for words in [&["replay", text(&path), "--json"], &["bench", "--replay", text(&path)]] {
        assert!(stderr(&portalstorm(words).output().unwrap()).contains("no message from a server"), "{words:?}");
    }
}
