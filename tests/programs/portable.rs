//! On a driver with MoltenVK's limits, under the validation layer. It stands in for a Mac as far as Vulkan goes.

use std::fs;

use storm_portable_driver::{NAME, manifest_in};

use crate::desktop::Desktop;
use crate::program::{json, portalstorm, text};

const VARIABLES: [&str; 2] = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"];

#[test]
fn the_driver_is_found_and_no_pixel_is_wrong() {
    let folder = tempfile::tempdir().unwrap();
    let manifest = manifest_in(folder.path());
    let run = |arguments: &[&str]| json(portalstorm(arguments).envs(VARIABLES.map(|name| (name, &manifest))));
    let device = &run(&["doctor"])["devices"][0];
    assert!(device["driver"].as_str().unwrap().starts_with(NAME) && device["is_portable"] == true, "{device}");
    let report = run(&["check", "--demo", "--at", "inn", "--radius", "1", "--views", "8", "-o", text(folder.path())]);
    assert!(report["wrong_pixels"] == 0 && report["pixels"].as_u64().unwrap() > 0, "{report}");
}

#[test]
fn the_window_draws_the_best_quality_and_the_overlay_within_the_subset() {
    let folder = tempfile::tempdir().unwrap();
    let manifest = manifest_in(folder.path());
    fs::write(folder.path().join("settings.toml"), "window.interface_scale = 50").unwrap();
    let arguments = ["--demo", "--at", "inn", "--quality", "ultra", "--size", "320x240", "--render-scale", "50"];
    let desktop = Desktop::launch(folder, &arguments, &VARIABLES.map(|name| (name, text(&manifest))));
    desktop.xdotool(&["key", "F3"]);
    desktop.until_shown("by kind:");
    desktop.quit();
}
