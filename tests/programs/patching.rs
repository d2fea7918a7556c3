//! A server's changes to the dats, in the window and without one.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use storm_dat::{Dats, LandBlock, Record};
use storm_test_server::{Config, Loopback, Patch, Spot};

use crate::desktop::Desktop;
use crate::network::{PASSWORD, config, headless, play_once};
use crate::program::{portalstorm, stderr, text};

/// In the open country. Only the server has a plateau here.
const FIELD: Spot = Spot { cell: 0x8281_001D, point: [84.0, 108.0, 200.005], rotation: [1.0, 0.0, 0.0, 0.0] };

/// The demo's files stand for the player's own.
fn own_files() -> PathBuf {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR"));
    storm_demo::cached(cache, storm_demo::Scale::Normal, &storm_jobs::Pool::new(1)).unwrap()
}

fn server() -> Loopback {
    let dats = Dats::open(own_files()).unwrap();
    let heights = dats.get::<storm_dat::Region>(storm_dat::Region::ID).unwrap().land_defs.land_height_table;
    let height = heights.iter().position(|&it| it == 200.0).unwrap() as u8;
    let plateau = LandBlock { height: [height; 81], ..dats.get(0x8281_FFFF).unwrap() };
    let patch = |file, id, bytes| Patch { file, iteration: 2, records: vec![(id, bytes)], is_compressed: false };
    let patches = vec![patch(0, 0x7800_0001, vec![7; 9]), patch(2, plateau.id, plateau.encode())];
    Loopback::start(Config { start: FIELD, door: None, patches, ..config() }).unwrap()
}

#[test]
fn a_patch_is_told_of_kept_for_its_server_alone_and_stood_on() {
    let (servers, cache) = ([server(), server()], tempfile::tempdir().unwrap());
    let files = [("PORTALSTORM_DAT_DIR", own_files()), ("PORTALSTORM_CACHE_DIR", cache.path().into())];
    let own = Dats::open(own_files()).unwrap();
    for (server, account, is_told) in [(0, "ann", true), (0, "bo", false)] {
        let output = headless(&servers[server], account).envs(files.clone()).output().unwrap();
        assert!(
            output.status.success() && stderr(&output).contains("1 of 1 records") == is_told,
            "{}",
            stderr(&output)
        );
    }
    let mut bot = portalstorm(&["connect", &servers[1].address().to_string(), "--account", "cy", "--character", "Cy"]);
    bot.args(["--create", "--script"]).envs(files).env("PORTALSTORM_PASSWORD", PASSWORD);
    let mut bot = bot.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    bot.stdin.take().unwrap().write_all(br#"{"do": "keys", "seconds": 0.3, "forward": 1}"#).unwrap();
    let events = String::from_utf8(bot.wait_with_output().unwrap().stdout).unwrap();
    assert!(events.contains("\"patching\"") && events.lines().last().unwrap().contains(" 200.00"), "{events}");
    assert_eq!(servers.map(|server| server.server().records_sent().len()), [2, 2]);
    assert_eq!(own.changed_file(), None);
}

#[test]
fn the_window_shows_the_servers_land_and_after_a_loss_while_hidden_the_players_own_again() {
    let (server, own) = (server(), own_files());
    let (address, cache) = (server.address().to_string(), tempfile::tempdir().unwrap());
    play_once(&server, "Ann");
    let login = ["connect", &address, "--account", "ann", "--dat-dir", text(&own)];
    let options =
        [&login[..], &["--at", "0x80800023 [115 70 44.005]", "--render-scale", "25", "--size", "320x240"]].concat();
    let desktop =
        Desktop::launch(tempfile::tempdir().unwrap(), &options, &[("PORTALSTORM_CACHE_DIR", text(cache.path()))]);
    // Only panels that know that they have the keyboard show a character, and these were made after the patch.
    desktop.until_shown("once you have played it");
    desktop.xdotool(&["key", "Return"]);
    desktop.until_at("the plateau", |place| place.cell.0 == FIELD.cell);
    desktop.xdotool(&["key", "q"]);
    desktop.until_at("a walk on the plateau", |place| place.pose.origin.y > 112.0 && place.pose.origin.z > 199.0);
    desktop.xdotool(&["windowunmap", &desktop.window]);
    desktop.until_titled("Ann - idle");
    server.server().boot_all();
    desktop.until_titled("Ann (disconnected) - idle");
    desktop.until_at("the town", |place| place.cell.0 >> 16 == 0x8080);
    desktop.xdotool(&["windowmap", "--sync", &desktop.window]);
    desktop.focus();
    desktop.until_shown("Go back in as Ann?");
    desktop.click("Cancel");
    desktop.until_gone("Go back in");
    assert_eq!(desktop.until_at("the town", |_| true).pose.origin.y, 70.0, "running on has not ended");
    desktop.xdotool(&["key", "t"]);
    desktop.until_shown("Teleport");
    desktop.xdotool(&["type", "0x8281001D [84 108 200.005]"]);
    desktop.xdotool(&["key", "Return"]);
    desktop.until_at("the ground as it was", |place| place.cell.0 == FIELD.cell && place.pose.origin.z < 190.0);
    desktop.quit();
}
