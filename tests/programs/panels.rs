//! The panels in the window, worked with the mouse.

use std::fs;

use crate::desktop::Desktop;

/// With an interface that is small enough for all of it to fit.
fn open(arguments: &[&str]) -> Desktop {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("settings.toml"), "window.interface_scale = 50").unwrap();
    Desktop::open(folder, &[&["--demo", "--render-scale", "25", "--size", "640x480"], arguments].concat(), &[])
}

impl Desktop {
    /// Its tooltip shows that each step has been taken in.
    fn drag(&self, name: &str, onto: &str) {
        self.at(name, &[]);
        self.until_shown("Burden ");
        self.xdotool(&["mousedown", "1", "mousemove_relative", "0", "8"]);
        self.until_gone("Burden ");
        self.at(onto, &["mouseup", "1"]);
    }
}

#[test]
fn a_step_leaves_the_front_door_and_the_traveller_dresses_and_goes_shopping() {
    let desktop = open(&[]);
    desktop.until_shown("Explore the demo world");
    desktop.xdotool(&["key", "Left"]);
    desktop.click("Inventory");
    desktop.until("the ring's icon", |desktop| {
        let (x, y, _) = desktop.widget("Jade Ring")?;
        desktop.pixels([x as usize - 5, y as usize - 5, 10, 10]).iter().any(|pixel| pixel[1] > 120).then_some(())
    });
    desktop.drag("Round Shield", "Empty Shield");
    desktop.until_shown("Shield: Round Shield");
    desktop.at("Felt Cap", &["click", "3"]);
    desktop.click("Put on");
    desktop.until_shown("Head: Felt Cap");

    desktop.until("the merchant", |desktop| {
        let name = desktop.name_after("Selected: ");
        if name.as_deref() != Some("Mirela the Merchant") {
            desktop.xdotool(&["key", "Tab"]);
            desktop.until("the next", |desktop| (desktop.name_after("Selected: ") != name).then_some(()));
        }
        name.filter(|name| name == "Mirela the Merchant")
    });
    ["Use the selected", "Add Dagger", "Buy for 54"].into_iter().for_each(|name| desktop.click(name));
    desktop.until_shown("1,446 Pyreals");
    desktop.quit();
}

#[test]
fn a_dungeons_plan_grows_as_the_player_looks_round_and_the_map_stays_where_it_is_put() {
    let desktop = open(&["--at", "dungeon"]);
    desktop.click("Map");
    let rooms = |desktop: &Desktop| desktop.name_after("Plan of ")?.split(' ').next()?.parse::<u32>().ok();
    let first = desktop.until("a plan", |desktop| rooms(desktop).filter(|&rooms| rooms > 0));
    desktop.xdotool(&["keydown", "Up", "keydown", "Left"]);
    desktop.until("more rooms", |desktop| rooms(desktop).filter(|&rooms| rooms > first));
    desktop.at("Move map", &["keyup", "Up", "keyup", "Left", "mousedown", "1"]);
    desktop.until("a drag", |desktop| {
        desktop.xdotool(&["mousemove_relative", "--", "-20", "-12"]);
        fs::read_to_string(desktop.folder.path().join("settings.toml"))
            .unwrap()
            .contains("map = [0.0, 0.0")
            .then_some(())
    });
    desktop.xdotool(&["mouseup", "1"]);
    desktop.quit();
}
