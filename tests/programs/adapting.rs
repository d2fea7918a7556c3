//! The window suits its graphics to the machine: once at the first start, and all the time to hold a rate.

use std::fs;

use crate::desktop::Desktop;

#[test]
fn the_first_start_chooses_a_preset_and_says_so_but_a_saved_file_keeps_its_meaning() {
    for (file, is_first) in [("dat_dir = ''\n", true), ("version = 1\n[sound]\nvolume = 5\n", false)] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("settings.toml"), file).unwrap();
        let desktop = Desktop::open_with_no_radius(folder, &["--demo", "--size", "640x480"], &[]);
        desktop.until_shown("Explore");
        if is_first {
            desktop.until_shown("Graphics are set to");
        }
        assert_eq!(desktop.stderr().contains("Graphics are set to"), is_first);
        let saved = fs::read_to_string(desktop.quit().path().join("settings.toml")).unwrap();
        assert_eq!(saved.contains("[graphics]"), is_first, "{saved}");
    }
}

#[test]
fn a_rate_that_is_missed_lowers_the_picture_and_not_the_settings() {
    let arguments = ["--demo", "--at", "dungeon", "--size", "640x480", "--hold-rate", "10000"];
    let desktop = Desktop::launch(tempfile::tempdir().unwrap(), &arguments, &[]);
    desktop.xdotool(&["key", "F3"]);
    desktop.until_shown("Input to present");
    desktop.until_shown("Holding 10000 fps: render scale");
    desktop.xdotool(&["key", "F12", "m"]);
    let screenshot = desktop.folder.path().join("screenshots/portalstorm-0001.png");
    assert!(desktop.until("the screenshot", |_| image::open(&screenshot).ok()).width() < 640);
    let saved = desktop.until_saved("mute = true");
    assert!(!saved.contains("graphics"), "{saved}");
    desktop.quit();
}
