//! `connect` against the loopback server, and `replay` on real captures.

use std::process::Command;

use storm_test_server::{Config, Loopback, Model, Spot};
use storm_testkit::{floats, outside_data, outside_json};

use crate::program::{json, portalstorm, stderr, text};

pub(crate) const PASSWORD: &str = "open-sesame";

/// Its characters start in the demo town's square, facing a door.
pub(crate) fn config() -> Config {
    let start = Spot { cell: 0x8080_0023, point: [115.0, 70.0, 44.005], rotation: [1.0, 0.0, 0.0, 0.0] };
    let body = storm_demo::population().doors[0].body;
    let door = (
        Model { setup: body.setup, motion_table: body.motion_table },
        Spot { cell: 0x8080_0024, point: [115.0, 76.0, 44.0], ..start },
    );
    Config { start, door: Some(door), ..Default::default() }
}

pub(crate) fn server(loss: f64) -> Loopback {
    Loopback::start(Config { loss, ..config() }).unwrap()
}

/// Plays a character that is named after its account.
pub(crate) fn headless(server: &Loopback, account: &str) -> Command {
    let mut command = portalstorm(&[
        "connect",
        &server.address().to_string(),
        "--account",
        account,
        "--character",
        account,
        "--create",
    ]);
    command.args(["--headless", "--seconds", "1"]).env("PORTALSTORM_PASSWORD", PASSWORD);
    command
}

/// Leaves the account with that character, and free for another login.
#[cfg(target_os = "linux")]
pub(crate) fn play_once(server: &Loopback, account: &str) {
    json(&mut headless(server, account));
    until_idle(server);
}

/// A server holds an account for a while after its client has gone.
#[cfg(target_os = "linux")]
pub(crate) fn until_idle(server: &Loopback) {
    crate::interrupts::until("the last log-off", || server.server().is_idle());
}

#[test]
fn a_new_account_enters_and_logs_off_and_a_wrong_password_is_named_but_never_shown() {
    let (server, folder) = (server(0.0), tempfile::tempdir().unwrap());
    let trace = folder.path().join("trace.json");
    let report = json(headless(&server, "carol").args(["--trace", text(&trace)]));
    assert!(report["server_messages"]["0xF745"] == 2 && report["undecodable"] == 0, "{report}");
    assert!(report["player"]["skills"]["24"]["ranks"] == 100 && report["game_actions"]["0x00A1"] == 1, "{report}");
    assert!(!std::fs::read_to_string(trace).unwrap().contains(PASSWORD));
    while server.server().connections() > 0 {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    assert_eq!(server.server().log_offs(), 1);
    assert_eq!(server.server().faults(), [""; 0]);

    let launcher = ["-a", "carol", "-v", "not-that-one", "-h", &server.address().to_string(), "--headless"];
    let output = portalstorm(&launcher).output().unwrap();
    assert!(output.status.code() == Some(1) && stderr(&output).contains("password is wrong"), "{}", stderr(&output));
    assert!(!stderr(&output).contains("not-that-one"));
    assert!(String::from_utf8_lossy(&portalstorm(&["-h"]).output().unwrap().stdout).contains("Usage"));
}

#[test]
fn both_captures_replay_as_another_decoder_read_them() {
    let Some(expected) = outside_json("captures/expected.json") else { return };
    for name in ["ace-login.pcap", "retail-academy.pcap"] {
        let capture = outside_data(&format!("captures/{name}")).unwrap();
        let (report, expected) = (json(&mut portalstorm(&["replay", text(&capture), "--headless"])), &expected[name]);
        assert_eq!((&report["server_messages"], &report["undecodable"]), (&expected["server_messages"], &0.into()));
        for list in ["created_objects", "position_updates"] {
            let rows = |all: &serde_json::Value| {
                let row = |row: &serde_json::Value| {
                    (
                        row["guid"].clone(),
                        row["cell"].clone(),
                        row["position"].is_array().then(|| floats::<3>(&row["position"])),
                    )
                };
                all[list].as_array().unwrap().iter().map(row).collect::<Vec<_>>()
            };
            assert_eq!(rows(&report), rows(expected), "{name}");
        }
    }
}

#[test]
fn all_three_captures_end_with_the_player_that_another_decoder_found() {
    for name in ["ace-login", "retail-academy", "retail-academy-long"] {
        let Some(expected) = outside_json(&format!("captures/{name}.play.json")) else { return };
        let capture = outside_data(&format!("captures/{name}.pcap")).unwrap();
        let report = json(&mut portalstorm(&["replay", text(&capture), "--headless"]));
        assert_eq!(expected.as_object().unwrap().len(), 6);
        expected
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, theirs)| assert_eq!(&report[key], theirs, "{name}: {key}"));
        assert_eq!(report["undecodable"], 0);
    }
}

#[test]
fn a_recording_can_be_benched() {
    let Some(capture) = outside_data("captures/ace-login.pcap") else { return };
    let report = json(&mut portalstorm(&[
        "bench",
        "--replay",
        text(&capture),
        "--demo",
        "--frames",
        "5",
        "--radius",
        "1",
        "--no-submit",
    ]));
    assert!(report["scenes"][0]["name"] == "replay" && report["scenes"][0]["frames"] == 5, "{report}");
}

#[test]
fn a_mistyped_character_is_refused_and_a_server_that_falls_silent_is_no_success() {
    let server = server(0.0);
    let mut command = portalstorm(&["connect", &server.address().to_string(), "--account", "di", "--character", "Di"]);
    let output = command.arg("--headless").env("PORTALSTORM_PASSWORD", PASSWORD).output().unwrap();
    let said = stderr(&output);
    assert!(
        output.status.code() == Some(1) && said.contains("no character called") && said.contains("--create"),
        "{said}"
    );

    let mut eve =
        portalstorm(&["connect", &server.address().to_string(), "--account", "eve", "--character", "Eve", "--create"]);
    eve.args(["--headless", "--seconds", "4"]).env("PORTALSTORM_PASSWORD", PASSWORD);
    let mut child = eve.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = std::io::BufRead::lines(std::io::BufReader::new(child.stderr.take().unwrap())).map(Result::unwrap);
    assert!(lines.next().unwrap().contains("Welcome"));
    drop(server);
    assert!(lines.next().unwrap().contains("stopped answering") && child.wait().unwrap().code() == Some(1));
}
