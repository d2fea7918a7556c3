//! From the connect screen into a world with another player, and back.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use storm_test_server::{Happening, Site, Spot};

use crate::desktop::{Desktop, Killed};
use crate::network::{PASSWORD, play_once, server};
use crate::program::{json, portalstorm, text};

const BOB: u32 = 0x5000_0002;

#[test]
fn a_new_character_enters_from_the_connect_screen_sees_another_and_answers_a_question() {
    let server = server(0.0);
    let address = server.address().to_string();
    // With no password, the screen asks for one.
    let desktop = Desktop::start(&["-a", "ann", "-v", "", "-h", &address, "--demo", "--render-scale", "25"]);
    desktop.fill_screen();
    desktop.until_shown("Password");
    desktop.xdotool(&["type", PASSWORD]);
    desktop.xdotool(&["key", "Return"]);
    desktop.until("a field for a name", |desktop| desktop.widget("its name").filter(|&(.., has_focus)| has_focus));
    desktop.xdotool(&["type", "Ann"]);
    desktop.xdotool(&["key", "Return"]);
    desktop.until_at("the server's place", |place| place.pose.origin.y < 71.0);
    desktop.until_shown("Welcome to the loopback world.");
    assert!(server.server().ask(7, "Will you?"));
    desktop.click("Yes");
    desktop.until("the answer", |_| (server.server().answers() == [(7, true)]).then_some(()));

    let mut bob =
        portalstorm(&["connect", &address, "--account", "bob", "--character", "Bob", "--create", "--headless"]);
    bob.args(["--seconds", "120"]).env("PORTALSTORM_PASSWORD", PASSWORD).stderr(Stdio::null());
    let bob = Killed(bob.spawn().unwrap());
    desktop.until_shown("Radar: 1 near");
    let far = Spot { cell: 0x8080_0008, point: [9.0, 180.0, 44.005], rotation: [1.0, 0.0, 0.0, 0.0] };
    server.server().stage(BOB, Happening::Goes(Site::At(far)));
    desktop.until_shown("Radar: 0 near");
    drop(bob);
    let settings = fs::read_to_string(desktop.quit().path().join("settings.toml")).unwrap();
    assert!(settings.contains(&address) && !settings.contains(PASSWORD), "{settings}");
    assert_eq!(server.server().faults(), [""; 0]);
}

#[test]
fn after_a_wrong_password_the_box_closes_over_a_living_world() {
    let server = server(0.0);
    play_once(&server, "ann");
    let desktop = Desktop::start(&["-a", "ann", "-v", "wrong", "-h", &server.address().to_string(), "--demo"]);
    desktop.until_shown("the password is wrong");
    desktop.until_shown("Radar");
    desktop.xdotool(&["key", "Escape"]);
    desktop.until_gone("Password");
    let start = desktop.until_at("the town", |_| true);
    desktop.xdotool(&["keydown", "Up"]);
    desktop.until_at("a few steps", |place| (place.pose.origin - start.pose.origin).mag() > 1.0);
    desktop.quit();
}

#[test]
fn a_listed_character_is_a_stand_in_until_it_has_been_played_here() {
    let server = server(0.0);
    play_once(&server, "ann");
    let address = server.address().to_string();
    // An earlier run may have had the same port.
    _ = fs::remove_file(format!(
        "{}/characters/127-0-0-1-{}-50000001.json",
        env!("CARGO_TARGET_TMPDIR"),
        server.address().port()
    ));
    let desktop = Desktop::start(&["connect", &address, "--account", "ann", "--demo", "--render-scale", "25"]);
    desktop.fill_screen();
    desktop.until_shown("once you have played it");
    desktop.xdotool(&["key", "Return"]);
    desktop.until_shown("Welcome to the loopback world.");
    desktop.xdotool(&["key", "F2"]);
    desktop.click("Log off");
    desktop.until_shown("Choose a character");
    desktop.until_gone("once you have played it");
    desktop.quit();
}

#[test]
fn closing_after_a_lost_connection_finishes_the_recording_and_the_settings_and_opens_no_dialog() {
    let (server, folder) = (server(0.0), tempfile::tempdir().unwrap());
    let [recording, settings, dialog] = ["all.pcap", "settings.toml", "zenity"].map(|name| folder.path().join(name));
    fs::write(&recording, "an older one").unwrap();
    fs::write(&dialog, "#!/bin/sh\n: >\"$0.shown\"\n").unwrap();
    fs::set_permissions(&dialog, fs::Permissions::from_mode(0o755)).unwrap();
    let (address, path) = (server.address().to_string(), text(folder.path()).to_owned());
    let login = ["connect", &address, "--account", "ann", "--character", "Ann", "--create", "--demo"];
    let options = [&login[..], &["--record", text(&recording), "--size", "320x240"]].concat();
    let desktop = Desktop::launch(folder, &options, &[("PATH", &path)]);
    desktop.until_titled("Ann - ");
    let whole = desktop.until_saved(&address);
    fs::write(&settings, "half edited").unwrap();
    desktop.xdotool(&["key", "m"]);
    desktop.until_shown("the settings were not saved");
    fs::write(&settings, whole).unwrap();
    server.server().boot_all();
    desktop.until_shown("Go back in as Ann?");
    desktop.xdotool(&["key", "F10"]);
    let _folder = desktop.ended_with(1);
    assert!(fs::read_to_string(settings).unwrap().contains("mute = true") && !dialog.with_extension("shown").exists());
    assert_eq!(json(&mut portalstorm(&["replay", text(&recording), "--headless"]))["undecodable"], 0);
}
