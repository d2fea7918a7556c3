//! Instant replay and `--record`, and a client among several.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use crate::desktop::{Desktop, Killed};
use crate::network::{PASSWORD, server};
use crate::program::{json, portalstorm, text};

fn holds(file: &Path, words: &str) -> bool {
    std::fs::read(file).is_ok_and(|bytes| bytes.windows(words.len()).any(|it| it == words.as_bytes()))
}

#[test]
fn a_session_that_is_killed_leaves_a_recording_with_no_login_in_it() {
    let (server, folder) = (server(0.0), tempfile::tempdir().unwrap());
    let (address, file) = (server.address().to_string(), folder.path().join("session.pcap"));
    let mut command = portalstorm(&["connect", &address, "--account", "my-account", "--character", "Ada", "--create"]);
    command.args(["--headless", "--seconds", "60", "--record", text(&file)]).env("PORTALSTORM_PASSWORD", PASSWORD);
    let mut client = Killed(command.stderr(Stdio::null()).spawn().unwrap());
    while !holds(&file, "Door") {
        assert!(client.0.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(50));
    }
    drop(client);
    assert!(!holds(&file, "my-account") && !holds(&file, PASSWORD));
    let report = json(&mut portalstorm(&["replay", text(&file), "--headless"]));
    assert!(
        report["player"]["skills"]["24"]["ranks"] == 100 && report["created_objects"][0]["name"] == "Ada",
        "{report}"
    );
    let bench = ["bench", "--replay", text(&file), "--demo", "--frames", "3", "--radius", "1", "--no-submit"];
    assert_eq!(json(&mut portalstorm(&bench))["warnings"], serde_json::json!([]));
}

#[test]
fn a_hidden_window_stays_connected_and_its_clip_can_be_watched() {
    let server = server(0.0);
    let address = server.address().to_string();
    let desktop = Desktop::start(&["connect", &address, "--account", "ada", "--character", "Ada", "--create"]);

    desktop.until_titled("Portalstorm - Ada - ");
    let start = desktop.until_at("the start", |_| true);
    desktop.xdotool(&["key", "q", "windowunmap", &desktop.window]);
    desktop.until_titled("Ada - idle - ");
    desktop.until_at("running on unseen", |it| it.pose.origin.y > start.pose.origin.y + 5.0);
    desktop.xdotool(&["windowmap", "--sync", &desktop.window]);
    desktop.until_titled(" fps - ");
    desktop.focus();
    desktop.xdotool(&["key", "F9"]);
    desktop.until_shown("portalstorm-0001.pcap");
    let folder = desktop.quit();
    crate::network::until_idle(&server);
    assert!(server.server().log_offs() == 1 && server.server().faults().is_empty());

    let clip = folder.path().join("replays/portalstorm-0001.pcap");
    let desktop = Desktop::start(&["replay", text(&clip)]);
    desktop.fill_screen();
    desktop.xdotool(&["key", "alt+Up"]);
    desktop.until_shown("Speed: 2×");
    desktop.until_shown("Play");
    desktop.until_at("the end of the run", |it| it.pose.origin.y > start.pose.origin.y + 4.0);
    // It plays for only a moment, so the latest list of widgets would not do.
    let pauses = |desktop: &Desktop| desktop.said().matches("\"Pause\"").count();
    let before = pauses(&desktop);
    desktop.click("Timeline");
    desktop.until("playing again", |desktop| (pauses(desktop) > before).then_some(()));
    desktop.click("Free camera");
    desktop.until_shown("Flying");
    desktop.quit();
}
