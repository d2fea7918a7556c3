//! From the connect screen into a world with another player, judged by what is on the screen.

use std::process::Stdio;

use storm_test_server::{Happening, Site, Spot};

use crate::desktop::{Desktop, Killed};
use crate::network::{PASSWORD, server};
use crate::program::portalstorm;

const WIDTH: usize = 640;
const SCREEN: [usize; 4] = [0, 0, WIDTH, 480];
/// Where the radar is, and the middle of the picture.
const CORNER: [usize; 4] = [500, 0, 140, 140];
const MIDDLE: [usize; 4] = [140, 70, 360, 190];
const TEXT_FIELD: [u8; 3] = [10; 3];
const BOB: u32 = 0x5000_0002;

/// How many rows of pixels cross a text field that is at least so wide.
fn field_rows(desktop: &Desktop, width: usize) -> usize {
    let crosses = |row: &&[[u8; 3]]| row.split(|&pixel| pixel != TEXT_FIELD).any(|run| run.len() >= width);
    desktop.pixels(SCREEN).chunks(WIDTH).filter(crosses).count()
}

/// The middle of the white pixels in `area`, if there are at least so many. Only a player's name and blip are white.
fn white_spot(desktop: &Desktop, area: [usize; 4], least: usize) -> Option<[usize; 2]> {
    let is_white = |(_, pixel): &(usize, [u8; 3])| pixel.iter().all(|&channel| channel > 240);
    let white: Vec<usize> = desktop.pixels(area).into_iter().enumerate().filter(is_white).map(|it| it.0).collect();
    let mean = |along: &dyn Fn(&usize) -> usize| white.iter().map(along).sum::<usize>() / white.len();
    (white.len() >= least).then(|| [area[0] + mean(&|at| at % area[2]), area[1] + mean(&|at| at / area[2])])
}

#[test]
fn a_new_character_enters_from_the_connect_screen_and_sees_anothers_name_and_blip() {
    let server = server(0.0);
    let address = server.address().to_string();
    // With no password, the screen asks for one.
    let desktop = Desktop::start(&["-a", "ann", "-v", "", "-h", &address, "--demo"]);
    desktop.xdotool(&["windowsize", "--sync", &desktop.window, "640", "480"]);
    desktop.until("three fields", |desktop| (field_rows(desktop, 60) > 40).then_some(()));
    desktop.xdotool(&["type", PASSWORD]);
    desktop.xdotool(&["key", "Return"]);

    desktop.until("the wider field for a new name", |desktop| (field_rows(desktop, 250) > 0).then_some(()));
    desktop.xdotool(&["type", "Ann"]);
    desktop.xdotool(&["key", "Return"]);
    desktop.until_at("the server's place", |place| place.pose.origin.y < 71.0);
    let is_alone = |desktop: &Desktop| [CORNER, MIDDLE].iter().all(|&area| white_spot(desktop, area, 1).is_none());
    desktop.until("no name and no blip", |desktop| is_alone(desktop).then_some(()));

    let mut bob = portalstorm(&["connect", &address, "--account", "bob", "--character", "Bobbobbobbob", "--headless"]);
    bob.args(["--seconds", "120"]).env("PORTALSTORM_PASSWORD", PASSWORD).stderr(Stdio::null());
    let bob = Killed(bob.spawn().unwrap());
    desktop.until("a blip", |desktop| white_spot(desktop, CORNER, 4));
    let put_bob = |x: f32| {
        let spot = Spot { cell: 0x8080_0024, point: [x, 82.0, 44.005], rotation: [1.0, 0.0, 0.0, 0.0] };
        server.server().stage(BOB, Happening::Goes(Site::At(spot)));
    };
    let marks = |desktop: &Desktop| white_spot(desktop, MIDDLE, 20).zip(white_spot(desktop, CORNER, 4));
    put_bob(112.0);
    let (_, blip) = desktop.until("a name on the left", |desktop| marks(desktop).filter(|(name, _)| name[0] < 250));
    put_bob(118.0);
    desktop.until("both further right", |desktop| {
        marks(desktop).filter(|(name, moved)| name[0] > 390 && moved[0] > blip[0] + 2)
    });
    drop(bob);
    let folder = desktop.quit();
    let settings = std::fs::read_to_string(folder.path().join("settings.toml")).unwrap();
    assert!(settings.contains(&address) && !settings.contains(PASSWORD), "{settings}");
    assert_eq!(server.server().faults(), [""; 0]);
}
