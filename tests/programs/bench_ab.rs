//! `bench ab`, mostly on stand-in builds that print made-up times.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::program::{json, portalstorm, stderr, text};

/// Writes a script that runs in `folder`.
pub(crate) fn script(folder: &Path, name: &str, body: &str) -> PathBuf {
    let path = folder.join(name);
    std::fs::write(&path, format!("#!/bin/sh\ncd '{}'\n{body}\n", folder.display())).unwrap();
    std::fs::set_permissions(&path, Permissions::from_mode(0o755)).unwrap();
    path
}

/// Takes two turns, and logs them and its arguments. Its `flood` takes `flood` ms, and a little more in each round.
fn stand_in(folder: &Path, name: &str, flood: &str) -> PathBuf {
    let results = format!(
        r#"{{"format_version":1,"commit":"{name}","device":"none","scenes":[{{"name":"town","state_hash":"0x1",
        "cpu_ms":{{"p50":5}},"jobs_ms":{{"flood":{{"p50":{flood}'"$round"'}},"idle":{{"p50":0}}}},"passes_ms":{{}}}}]}}"#
    );
    let body = format!(
        r#"echo "$*" >>{name}.arguments; round=$(grep -c . {name}.arguments)
        for turn in 1 2; do echo waiting; read -r go; printf '{name}%s ' $turn >>turns; done; echo '{results}'"#
    );
    script(folder, name, &body)
}

fn verdicts(report: &Value) -> Vec<[&str; 2]> {
    let stages = report["scenes"][0]["stages"].as_array().unwrap();
    stages.iter().map(|stage| ["name", "verdict"].map(|key| stage[key].as_str().unwrap())).collect()
}

#[test]
fn builds_take_turns_with_the_same_options_and_only_the_slowed_stage_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = [("a", "1.00"), ("b", "1.10")].map(|(name, flood)| stand_in(folder.path(), name, flood));
    let mut command = portalstorm(&["--radius", "3", "bench", "ab", text(&old), text(&new), "--rounds", "8"]);
    let report = json(command.args(["--scene", "town,place", "--no-submit", "--at", "42.1N, 33.6E", "--sweep"]));
    assert_eq!(verdicts(&report), [["cpu", "equal"], ["job: flood", "slower"]]);
    let change = report["scenes"][0]["stages"][1]["change_percent"].as_f64().unwrap();
    assert!((9.9..10.0).contains(&change) && report["new"]["commit"] == "b", "{report}");

    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(read("turns"), "a1 b1 a2 b2 b1 a1 b2 a2 ".repeat(4));
    let line = "bench --json --scene=town --scene=place --no-submit --sweep --at=42.1N, 33.6E --radius=3 --validate\n";
    assert_eq!([read("a.arguments"), read("b.arguments")], [line.repeat(8), line.repeat(8)]);
}

#[test]
fn a_build_that_cannot_be_compared_is_named_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let good = stand_in(folder.path(), "good", "1.0");
    for (other, cause) in [
        (folder.path().join("missing"), "missing: No such file"),
        (script(folder.path(), "fails", "echo waiting; echo no device >&2; exit 1"), "no device"),
        (script(folder.path(), "foreign", "echo hello"), "foreign: it did not print a bench's results"),
        (script(folder.path(), "later", r#"echo '{"format_version":2}'"#), "format 2"),
        (good.clone(), "at least --rounds 7"),
    ] {
        let output = portalstorm(&["bench", "ab", text(&good), text(&other), "--rounds", "6"]).output().unwrap();
        assert!(output.status.code() == Some(1) && stderr(&output).contains(cause), "{}", stderr(&output));
    }
}

#[test]
fn a_real_build_takes_its_turns_and_its_stages_are_understood() {
    let folder = tempfile::tempdir().unwrap();
    // It runs once, and what it printed stands in for the other rounds.
    let once =
        format!(r#"[ -e said ] && exec tail -n 1 said; '{}' "$@" | tee said"#, env!("CARGO_BIN_EXE_portalstorm"));
    let first = script(folder.path(), "first", &once);
    let second =
        script(folder.path(), "second", r#"for turn in 1 2; do echo waiting; read -r go; done; tail -n 1 said"#);
    let mut command = portalstorm(&["bench", "ab", text(&first), text(&second), "--rounds", "12", "--frames", "51"]);
    let report = json(command.args(["--scene", "dungeon", "--size", "32x32", "--radius", "0"]));
    assert!(std::fs::read_to_string(folder.path().join("said")).unwrap().starts_with("waiting\nwaiting\n{"));
    for stage in ["cpu", "job: record", "gpu", "pass: first layer"] {
        assert!(verdicts(&report).contains(&[stage, "equal"]), "{report}");
    }
}
