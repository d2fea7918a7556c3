//! The menu and the settings that it saves, in the window.

use std::fs;

use crate::desktop::Desktop;
use crate::program::{holtburg, portalstorm, text};

impl Desktop {
    fn with_menu(settings: &str, arguments: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("settings.toml"), settings).unwrap();
        let desktop = Self::launch(folder, &[&["--render-scale", "25", "--size", "640x480"], arguments].concat(), &[]);
        desktop.xdotool(&["key", "Escape"]);
        desktop.until_shown("Samples");
        desktop
    }
}

#[test]
fn a_change_applies_at_once_and_is_saved_beside_what_the_player_wrote() {
    let written = "\u{FEFF}# mine\r\n[graphics]\r\nbloom = true\r\n";
    let desktop = Desktop::with_menu(written, &["--demo", "--volume", "5", "--record-flight", "flight.csv"]);
    let start = desktop.until_at("the start", |_| true);
    desktop.click("4");
    desktop.until_saved("msaa = 4");

    desktop.click("Keys");
    desktop.click("W, Up");
    desktop.until_shown("press a key");
    desktop.xdotool(&["key", "i"]);
    let saved = desktop.until_saved(r#"forward = ["I", "Up"]"#);
    desktop.until_shown("I is no longer the key for: inventory");
    assert!(saved.contains("# mine") && saved.contains("bloom = true"), "{saved}");
    assert!(!saved.contains("volume") && !saved.contains("render_scale"), "options were saved: {saved}");

    desktop.xdotool(&["key", "Escape", "keydown", "i"]);
    desktop.until_at("a few steps", |place| (place.pose.origin - start.pose.origin).mag() > 1.0);
    desktop.xdotool(&["keyup", "i", "key", "F12"]);
    let screenshot = desktop.folder.path().join("screenshots/portalstorm-0001.png");
    let picture = desktop.until("the screenshot", |_| image::open(&screenshot).ok());
    assert_eq!((picture.width(), picture.height()), (160, 120));

    let folder = desktop.quit();
    let flight = fs::read_to_string(folder.path().join("flight.csv")).unwrap();
    assert!(flight.lines().filter(|row| row.contains(",0x8080")).count() > 2, "{flight}");
}

#[test]
fn a_pasted_folder_is_opened_at_holtburg_and_remembered() {
    let Some(dats) = holtburg().map(|dats| dats.canonicalize().unwrap()) else { return };
    let desktop = Desktop::with_menu("", &[]);
    desktop.click("Files");
    desktop.click("paste its path");
    desktop.until("the field", |desktop| desktop.widget("paste its path").filter(|&(.., has_focus)| has_focus));
    desktop.xdotool(&["type", &format!("\"{}\"", text(&dats))]);
    desktop.xdotool(&["key", "Return"]);
    desktop.until_at("Holtburg", |place| place.cell.0 >> 16 == 0xA9B4);
    desktop.until_saved(text(&dats));
    desktop.quit();
}

#[test]
fn a_fatal_error_is_logged_for_a_player_with_no_terminal() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("settings.toml"), "[sound]\nvolume = 101").unwrap();
    let mut command = portalstorm(&[]);
    command.env("PORTALSTORM_CONFIG_DIR", folder.path()).env("PORTALSTORM_CACHE_DIR", folder.path());
    assert_eq!(command.output().unwrap().status.code(), Some(1));
    assert!(fs::read_to_string(folder.path().join("portalstorm.log")).unwrap().contains("line 2"));
}

#[test]
fn the_windows_size_first_person_and_names_are_as_they_were_left() {
    let desktop = Desktop::start(&["--demo", "--render-scale", "25"]);
    desktop.until_shown("Radar");
    desktop.xdotool(&["windowsize", "--sync", &desktop.window, "500", "300", "key", "v", "F4"]);
    desktop.until_gone("Radar");
    let desktop = Desktop::launch(desktop.quit(), &["--demo", "--render-scale", "25"], &[]);
    assert!(desktop.xdotool(&["getwindowgeometry", &desktop.window]).contains("500x300"));
    desktop.until_shown("Menu");
    assert_eq!(desktop.widget("Radar"), None);
    desktop.until_saved("first_person = true");
    desktop.xdotool(&["key", "v"]);
    desktop.until_saved("first_person = false");
    desktop.quit();
}
