//! The menu and the settings that it saves, in the window.

use std::fs;

use crate::desktop::Desktop;
use crate::program::{holtburg, portalstorm, text};

/// Where things are in a window of 640 by 480.
const GRAPHICS_TAB: [usize; 2] = [123, 69];
const KEYS_TAB: [usize; 2] = [239, 69];
const FILES_TAB: [usize; 2] = [282, 69];
const FOUR_SAMPLES: [usize; 2] = [297, 204];
const FORWARD_KEYS: [usize; 2] = [290, 162];
const FOLDER_FIELD: [usize; 2] = [400, 132];

impl Desktop {
    fn with_menu(settings: &str, arguments: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("settings.toml"), settings).unwrap();
        let desktop = Self::start_in(folder, &[&["--render-scale", "25"], arguments].concat());
        desktop.xdotool(&["windowsize", "--sync", &desktop.window, "640", "480", "key", "Escape"]);
        desktop.until("the menu", |desktop| desktop.is_chosen(GRAPHICS_TAB).then_some(()));
        desktop
    }

    fn is_chosen(&self, [x, y]: [usize; 2]) -> bool {
        self.pixels([x, y, 3, 3]).contains(&[0, 92, 128])
    }

    fn click(&self, [x, y]: [usize; 2]) {
        self.xdotool(&["mousemove", &x.to_string(), &y.to_string(), "click", "1"]);
    }

    fn choose(&self, button: [usize; 2]) {
        self.until("a button", |desktop| {
            desktop.click(button);
            desktop.is_chosen(button).then_some(())
        });
    }

    fn until_saved(&self, line: &str) -> String {
        let read = |desktop: &Self| fs::read_to_string(desktop.folder.path().join("settings.toml")).ok();
        self.until(line, |desktop| read(desktop).filter(|saved| saved.contains(line)))
    }
}

#[test]
fn a_change_applies_at_once_and_is_saved_beside_what_the_player_wrote() {
    let written = "\u{FEFF}# mine\r\n[graphics]\r\nbloom = true\r\n";
    let desktop = Desktop::with_menu(written, &["--demo", "--volume", "5", "--record-flight", "flight.csv"]);
    let start = desktop.until_at("the start", |_| true);
    desktop.choose(FOUR_SAMPLES);
    desktop.until_saved("msaa = 4");

    desktop.choose(KEYS_TAB);
    desktop.click(FORWARD_KEYS);
    let asks_for_a_key = |desktop: &Desktop| desktop.pixels([360, 156, 60, 12]).iter().any(|pixel| pixel[0] > 200);
    desktop.until("the question", |desktop| asks_for_a_key(desktop).then_some(()));
    desktop.xdotool(&["key", "i"]);
    let saved = desktop.until_saved(r#"forward = ["I"]"#);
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
    desktop.choose(FILES_TAB);
    desktop.click(FOLDER_FIELD);
    let has_focus = |desktop: &Desktop| desktop.pixels([300, 120, 1, 26]).contains(&[192, 222, 255]);
    desktop.until("the field", |desktop| has_focus(desktop).then_some(()));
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
