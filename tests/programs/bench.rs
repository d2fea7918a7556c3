//! The counts that `bench` reports. No test looks at a time.

use serde_json::Value;

use crate::program::{holtburg, json, portalstorm, text};

fn scenes(arguments: &[&str]) -> Vec<Value> {
    json(portalstorm(&["bench", "--size", "320x180"]).args(arguments))["scenes"].as_array().unwrap().clone()
}

#[test]
fn a_steady_frame_allocates_nothing_and_is_the_same_at_any_worker_count() {
    let [one, two] = ["1", "2"].map(|workers| scenes(&["--no-submit", "--frames", "60", "--workers", workers]));
    assert_eq!(one.iter().map(|scene| scene["name"].as_str().unwrap()).collect::<Vec<_>>(), ["town", "inn", "dungeon"]);
    for (one, two) in one.iter().zip(&two) {
        for scene in [one, two] {
            assert!(scene["allocations_per_frame"] == 0.0 && scene["steady_frames"].as_u64().unwrap() > 50, "{scene}");
            assert!(scene["gpu_ms"].is_null() && scene["draw_commands"].as_u64().unwrap() <= 80, "{scene}");
        }
        assert_eq!(one["state_hash"], two["state_hash"]);
    }
    assert_ne!(one[0]["state_hash"], one[1]["state_hash"]);
}

#[test]
fn every_scene_runs() {
    let names = "big-dungeon,crowd,forest,horizon,flight,teleport,trip";
    for (scene, name) in scenes(&["--scene", names, "--frames", "6", "--radius", "3"]).iter().zip(names.split(',')) {
        assert!(scene["name"] == name && scene["radius"] == 3 && scene["gpu_ms"]["max"].is_f64(), "{scene}");
    }
}

#[test]
fn draw_commands_do_not_grow_with_the_objects_in_range() {
    let [near, far] = ["4", "13"]
        .map(|radius| scenes(&["--scene", "forest", "--no-submit", "--frames", "8", "--radius", radius]).remove(0));
    assert!(far["instances"].as_u64().unwrap() > 4 * near["instances"].as_u64().unwrap(), "{near} {far}");
    assert!(far["draw_commands"].as_u64().unwrap() <= near["draw_commands"].as_u64().unwrap() + 2, "{near} {far}");
}

#[test]
fn a_crowd_allocates_nothing_and_adds_no_draw_commands() {
    let run = |scenes_named: &str, workers: &str| {
        scenes(&["--scene", scenes_named, "--no-submit", "--frames", "40", "--radius", "1", "--workers", workers])
    };
    let (both, serial) = (run("crowd,crowd-10x", "2"), run("crowd", "1"));
    let [instances, commands] =
        ["instances", "draw_commands"].map(|key| [0, 1].map(|scene| both[scene][key].as_u64().unwrap()));
    // Half of a figure's 34 parts draw anything. Without its particles, the larger crowd would fall short.
    let least = 150 * 17 + 2000;
    assert!(instances[0] > least && instances[1] > 10 * least && commands[1] <= commands[0] + 10, "{both:?}");
    assert!(both.iter().all(|scene| scene["allocations_per_frame"] == 0.0 && scene["steady_frames"] == 40), "{both:?}");
    assert_eq!(both[0]["state_hash"], serial[0]["state_hash"]);
}

#[test]
fn other_files_are_benched_where_they_start() {
    let Some(dats) = holtburg() else { return };
    let scene = scenes(&["--dat-dir", text(&dats), "--frames", "8"]).remove(0);
    assert!(scene["name"] == "place" && scene["instances"].as_u64().unwrap() > 0, "{scene}");
}
