//! Playing in the window.

use crate::desktop::Desktop;
use crate::network::server;
use crate::program::{holtburg, text};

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
fn keys_and_mouse_teleport_turn_and_fly_on_x11_although_a_compositor_that_is_gone_is_named() {
    let variables = [("WAYLAND_DISPLAY", "gone"), ("XDG_RUNTIME_DIR", env!("CARGO_TARGET_TMPDIR"))];
    let desktop = Desktop::launch(tempfile::tempdir().unwrap(), &["--demo", "--size", "320x240"], &variables);
    desktop.xdotool(&["key", "t"]);
    desktop.xdotool(&["type", "Inn"]);
    desktop.xdotool(&["key", "Return"]);
    let inn = desktop.until_at("the inn", |place| place.cell.is_indoor());

    // A line of chat shows that the click has been taken in.
    desktop.xdotool(&["mousemove", "160", "100", "click", "3", "key", "F12"]);
    desktop.until_shown("Saved");
    (0..10).for_each(|_| drop(desktop.xdotool(&["mousemove_relative", "30", "0"])));
    desktop.xdotool(&["key", "F1"]);
    desktop.until_shown("left button");
    let turned = |place: &storm_geometry::Place| storm_geometry::turn_between(inn.pose.heading(), place.pose.heading());
    desktop.until_at("a turn of 30 degrees", |place| (turned(place) - 30.0).abs() < 0.01);

    desktop.xdotool(&["key", "f", "keydown", "space"]);
    let aloft = desktop.until_at("the air above the roof", |place| {
        !place.cell.is_indoor() && place.pose.origin.z > inn.pose.origin.z + 15.0
    });
    assert!((turned(&aloft) - 30.0).abs() < 0.01);
    desktop.xdotool(&["keyup", "space", "key", "f"]);
    desktop.until_at("the fall", |place| place.pose.origin.z < inn.pose.origin.z + 14.0);
    desktop.quit();
}

#[test]
fn a_player_on_a_lossy_server_walks_is_seen_and_is_teleported_but_may_not_fly() {
    let server = server(0.1);
    let desktop = Desktop::start(&[
        "connect",
        &server.address().to_string(),
        "--account",
        "ann",
        "--character",
        "Ann",
        "--create",
        "--demo",
    ]);
    let start = desktop.until_at("the server's place", |place| place.pose.origin.y < 71.0);
    desktop.xdotool(&["key", "f", "keydown", "Up"]);
    desktop.until_at("a few steps", |place| place.pose.origin.y > start.pose.origin.y + 1.0);
    desktop.xdotool(&["keyup", "Up"]);

    let reported =
        |_: &Desktop| Some(server.server().spot(0x5000_0001).point).filter(|&[_, y, _]| y > start.pose.origin.y + 1.0);
    assert!((desktop.until("the server's view", reported)[2] - start.pose.origin.z).abs() < 0.1);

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
    desktop.until_shown("which these files lack");
    desktop.until_shown("Health: ");
    desktop.quit();
}

#[test]
fn the_first_start_says_that_it_is_making_the_demo_world_and_then_plays() {
    let (folder, cache) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    // The program waits for this as it would for another that is making the world.
    let lock = std::fs::File::create(cache.path().join("demo-world.lock")).unwrap();
    lock.lock().unwrap();
    let variables = [("PORTALSTORM_CACHE_DIR", crate::program::text(cache.path()))];
    let desktop =
        Desktop::spawn(folder, &["--demo", "--size", "640x480", "--render-scale", "25", "--radius", "1"], &variables);
    let golden =
        |desktop: &Desktop| desktop.pixels([0, 150, 640, 80]).iter().filter(|&&it| it == [250, 208, 112]).count();
    desktop.until("the name", |desktop| (golden(desktop) > 500).then_some(()));
    assert_ne!(desktop.xdotool(&["search", "--name", "making the demo world"]), "");
    let made =
        storm_demo::cached(env!("CARGO_TARGET_TMPDIR").as_ref(), storm_demo::Scale::Normal, &storm_jobs::Pool::new(1))
            .unwrap();
    std::os::unix::fs::symlink(&made, cache.path().join(made.file_name().unwrap())).unwrap();
    drop(lock);
    let desktop = desktop.await_start();
    desktop.until_shown("Explore the demo world");
    desktop.quit();
}
