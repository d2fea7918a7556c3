//! What the program says when it cannot do as it is told, or has no display.

use crate::program::{holtburg, json, portalstorm, stderr, text};

#[test]
fn with_no_display_it_flies_a_tour_and_saves_a_picture() {
    let folder = tempfile::tempdir().unwrap();
    let output = portalstorm(&["--radius", "1"]).current_dir(&folder).output().unwrap();
    assert!(output.status.success() && stderr(&output).contains("no display"), "{}", stderr(&output));
    assert!(String::from_utf8_lossy(&output.stdout).contains("CPU for a frame"));
    let picture = image::open(folder.path().join("portalstorm-tour.png")).unwrap().into_rgb8();
    let [red, _, blue] = picture.get_pixel(20, 20).0;
    assert!(blue > 180 && blue >= red, "the sky is missing");
}

#[test]
fn mistakes_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let cases: [(&[&str], i32, &str); 11] = [
        (&["--trace", "Client_Portal.DAT"], 2, "never written to"),
        (&["--depth", "client_cell_1.dat"], 2, "never written to"),
        (&["--at", "nowhere"], 2, "big-dungeon"),
        (&["--at", "0xA9B40171 [1 2]"], 2, "found 2 numbers"),
        (&["--radius", "26"], 2, "25"),
        (&["--size", "0x10"], 2, "1280x720"),
        (&["--time", "25:00"], 2, "23:59"),
        (&["--dat-dir", text(folder.path())], 1, "client_portal.dat"),
        (&["--at", "0x8080FF00 [1 2 3]"], 1, "0x8080FF00"),
        (&["--weather", "frogs"], 1, "frogs"),
        (&["--gpu", "abacus"], 1, "abacus"),
    ];
    for (arguments, code, cause) in cases {
        let output =
            portalstorm(&["render", "-o", "f.png", "--json"]).args(arguments).current_dir(&folder).output().unwrap();
        assert!(
            output.status.code() == Some(code) && stderr(&output).contains(cause),
            "{arguments:?}: {}",
            stderr(&output)
        );
        assert!(output.stdout.is_empty());
    }
    let mut command = portalstorm(&["render", "-o", "f.png"]);
    let output = command.env("VK_ICD_FILENAMES", "none.json").env("VK_DRIVER_FILES", "none.json").output().unwrap();
    assert!(output.status.code() == Some(1) && stderr(&output).contains("no Vulkan driver"), "{}", stderr(&output));
}

#[test]
fn any_place_on_the_map_ends_in_a_picture() {
    let folder = tempfile::tempdir().unwrap();
    let render = |place: &str| {
        let mut command = portalstorm(&["render", "--at", place, "--radius", "2", "--size", "64x40", "-o", "f.png"]);
        command.current_dir(&folder);
        command
    };
    for (place, cell) in
        [("101.9s 101.9w", "0x00000001"), ("102.0N, 102.0E", "0xFEFE0040"), ("0x80800001 [-5 -5 80]", "0x7F7F0040")]
    {
        let report = json(render(place).args(["--look", "-50,-50,0"]));
        assert!(report["viewer_cell"] == cell && report["triangles"].as_u64().unwrap() > 0, "{report}");
    }
    // These files have no record for that landblock or any near it.
    let Some(dats) = holtburg() else { return };
    assert_eq!(json(render("10N, 10E").args(["--dat-dir", text(&dats)]))["layers"], 1);
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "PowerShell"] {
        let output = portalstorm(&["completions", shell]).output().unwrap();
        let script = String::from_utf8(output.stdout).unwrap();
        assert!(["doctor", "dat-dir", "no-submit"].iter().all(|word| script.contains(word)), "{shell}");
    }
}
