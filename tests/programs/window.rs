//! Playing in the window.

use crate::desktop::Desktop;
use crate::network::{headless, server};
use crate::program::{holtburg, json, text};

#[test]
fn the_cottage_is_seen_from_outside_and_inside_at_any_size() {
    let Some(dats) = holtburg() else { return };
    let desktop = Desktop::start(&["--dat-dir", text(&dats), "--at", "0xA9B40031 [155.4 22 94.005] 0 0 0 -1"]);
    desktop.until_textured([0, 60, 320, 120]);

    desktop.xdotool(&["keydown", "Up"]);
    desktop.until_at("the main room", |place| place.cell.number() == 0x171);
    desktop.xdotool(&["keyup", "Up"]);
    desktop.until_textured([0, 60, 320, 120]);

    desktop.xdotool(&["windowsize", "--sync", &desktop.window, "1", "1"]);
    desktop.xdotool(&["windowunmap", "--sync", &desktop.window, "windowmap", "--sync", &desktop.window]);
    desktop.xdotool(&["windowsize", "--sync", &desktop.window, "600", "440"]);
    desktop.focus();
    desktop.until_textured([330, 0, 270, 440]);
    desktop.quit();
}

#[test]
fn keys_and_mouse_teleport_turn_select_and_fly() {
    let desktop = Desktop::start(&["--demo"]);
    desktop.xdotool(&["key", "t"]);
    desktop.xdotool(&["type", "Inn"]);
    desktop.xdotool(&["key", "Return"]);
    let inn = desktop.until_at("the inn", |place| place.cell.is_indoor());

    let is_gold = |pixel: &[u8; 3]| pixel.iter().zip([255, 200, 40]).all(|(ours, gold)| ours.abs_diff(gold) <= 2);
    desktop.xdotool(&["mousemove", "160", "170", "click", "1"]);
    desktop.until("the selection's mark", |desktop| desktop.pixels([0, 0, 320, 240]).iter().any(is_gold).then_some(()));

    desktop.xdotool(&["click", "3"]);
    desktop.until("a turn", |desktop| {
        desktop.xdotool(&["mousemove_relative", "30", "0"]);
        desktop
            .place()
            .filter(|place| (5.0..180.0).contains(&(place.pose.heading() - inn.pose.heading()).rem_euclid(360.0)))
    });

    desktop.xdotool(&["key", "f", "keydown", "space"]);
    desktop.until_at("the air above the roof", |place| {
        !place.cell.is_indoor() && place.pose.origin.z > inn.pose.origin.z + 15.0
    });
    desktop.xdotool(&["keyup", "space", "key", "f"]);
    desktop.until_at("the fall", |place| place.pose.origin.z < inn.pose.origin.z + 14.0);
    desktop.quit();
}

#[test]
fn a_player_on_a_lossy_server_walks_is_seen_and_is_teleported_but_may_not_fly() {
    let server = server(0.1);
    let desktop =
        Desktop::start(&["connect", &server.address().to_string(), "--account", "ann", "--character", "Ann", "--demo"]);
    let start = desktop.until_at("the server's place", |place| place.pose.origin.y < 71.0);
    desktop.xdotool(&["key", "f", "keydown", "Up"]);
    desktop.until_at("a few steps", |place| place.pose.origin.y > start.pose.origin.y + 1.0);
    desktop.xdotool(&["keyup", "Up"]);

    // Another client is told where the walk ended, which is on the ground. Lost packets can keep that from arriving
    // within its second, or keep its account logged in afterwards, so each try has an account of its own.
    let mut account = String::from("bo");
    desktop.until("the other client's view", |_| {
        account.push('b');
        let report = json(&mut headless(&server, &account));
        let ann = report["created_objects"].as_array().unwrap().iter().find(|object| object["name"] == "Ann")?;
        let [_, y, z] = storm_testkit::floats(&ann["position"]);
        assert!((z - start.pose.origin.z).abs() < 0.1, "{ann}");
        (y > start.pose.origin.y + 1.0).then_some(())
    });

    desktop.xdotool(&["key", "Return"]);
    desktop.xdotool(&["type", "@teleloc 0x80800100 [82.75 102.7 44.005] 1 0 0 0"]);
    desktop.xdotool(&["key", "Return"]);
    desktop.until_at("the inn", |place| place.cell.0 == 0x8080_0100);
    desktop.quit();
    assert_eq!(server.server().faults(), [""; 0]);
}

#[test]
fn a_recording_plays_in_the_window_although_its_models_are_missing() {
    let Some(capture) = storm_testkit::outside_data("captures/ace-login.pcap") else { return };
    let desktop = Desktop::start(&["replay", text(&capture), "--demo"]);
    desktop.until_at("the recorded player", |place| place.cell.0 >> 16 != 0x8080);
    desktop.quit();
}
