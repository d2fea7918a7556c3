//! The counts that `bench` reports. No test looks at a time.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::program::{holtburg, json, portalstorm, stderr, text};

fn scenes(arguments: &[&str]) -> Vec<Value> {
    json(portalstorm(&["bench", "--size", "320x180"]).args(arguments))["scenes"].as_array().unwrap().clone()
}

fn csv_rows(path: &Path) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

/// The most draw commands, flood steps and draws that any frame of a scene may take in these tests: a fifth over today's.
const CEILINGS: [(&str, [u32; 3]); 19] = [
    ("town", [93, 154, 640]),
    ("town-interface", [151, 160, 755]),
    ("town-layout", [151, 160, 755]),
    ("inn", [93, 54, 310]),
    ("dungeon", [9, 15, 52]),
    ("big-dungeon", [8, 12, 42]),
    ("forest", [8, 1, 41]),
    ("horizon", [5, 1, 12]),
    ("crowd", [98, 115, 650]),
    ("battle", [120, 120, 650]),
    ("crowd-10x", [138, 130, 1540]),
    ("flight", [12, 1, 60]),
    ("teleport", [12, 1, 60]),
    ("trip", [12, 1, 60]),
    ("market", [120, 120, 650]),
    ("rain", [120, 120, 650]),
    ("cavern", [8, 210, 520]),
    ("shallow", [16, 6, 50]),
    ("deep", [10, 15, 70]),
];

/// Runs a bench, and holds each of its frames to [`CEILINGS`].
fn guarded_scenes(arguments: &[&str]) -> Vec<Value> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let scenes = scenes(&[arguments, &["--csv", text(file.path())]].concat());
    let rows = csv_rows(file.path());
    assert_eq!(rows.len() as u64, scenes.iter().map(|scene| scene["frames"].as_u64().unwrap()).sum::<u64>());
    for row in rows {
        let (_, [commands, steps, draws]) = CEILINGS.iter().find(|ceiling| ceiling.0 == row["scene"]).unwrap();
        let count = |column: &str| row[column].parse::<u32>().unwrap();
        assert!(
            count("draw_commands") <= *commands && count("flood_steps") <= *steps && count("draws") <= *draws,
            "{row:?}"
        );
        assert_eq!(row["gpu_ms"].is_empty(), arguments.contains(&"--no-submit"), "{row:?}");
    }
    scenes
}

#[test]
fn a_steady_frame_allocates_nothing_and_is_the_same_at_any_worker_count() {
    let swept = guarded_scenes(&["--no-submit", "--frames", "60", "--sweep", "1,2"]);
    let [one, two] = [1, 2].map(|workers| swept.iter().filter(|scene| scene["workers"] == workers).collect::<Vec<_>>());
    assert_eq!(one.len(), two.len());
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
    for (scene, name) in
        guarded_scenes(&["--scene", names, "--frames", "6", "--radius", "3"]).iter().zip(names.split(','))
    {
        assert!(scene["name"] == name && scene["radius"] == 3 && scene["gpu_ms"]["max"].is_f64(), "{scene}");
        // Those that stream may meet a larger view than any before, and grow a list for it.
        assert!(scene["allocations_per_frame"] == 0.0 || ["flight", "teleport", "trip"].contains(&name), "{scene}");
        assert_eq!(scene["allocations_per_frame"].is_null(), scene["steady_frames"] == 0, "{scene}");
    }
}

#[test]
fn with_every_panel_open_a_frame_in_which_none_changes_allocates_nothing() {
    let scenes = guarded_scenes(&["--scene", "town-interface,town-layout", "--frames", "40", "--radius", "1"]);
    let [still, changing] = &scenes[..] else { panic!("{scenes:?}") };
    assert!(still["allocations_per_frame"] == 0.0 && still["steady_frames"].as_u64() > Some(35), "{still}");
    assert!(
        changing["steady_frames"] == 0 && changing["jobs_ms"]["interface"]["p50"].as_f64() > Some(0.0),
        "{changing}"
    );
    assert!(still["passes_ms"]["interface"]["p50"].as_f64() > Some(0.0), "{still}");
}

#[test]
fn a_battle_allocates_only_for_what_is_new() {
    let scene = &guarded_scenes(&["--scene", "battle", "--no-submit", "--frames", "240", "--radius", "1"])[0];
    assert!(scene["allocations_per_frame"] == 0.0 && scene["steady_frames"].as_u64() > Some(40), "{scene}");
    assert!(scene["instances"].as_u64() > Some(3500), "{scene}");
}

#[test]
fn played_scenes_paint_the_interface_and_count_the_devices_work() {
    for scene in guarded_scenes(&["--scene", "market,rain,cavern,shallow,deep", "--frames", "3", "--radius", "1"]) {
        assert!(
            scene["passes_ms"]["interface"]["max"].as_f64() > Some(0.0) && scene["picture_hash"].is_string(),
            "{scene}"
        );
        assert!(scene["overdraw"].as_f64() >= Some(1.0) && scene["vertex_runs"].as_u64() > Some(500), "{scene}");
        assert!(
            scene["kinds_ms"]["opaque"]["max"].as_f64() > Some(0.0) && scene["device_mb"].as_u64() > Some(0),
            "{scene}"
        );
        assert!(scene["name"] != "cavern" || scene["flood_steps"].as_u64() >= Some(150), "{scene}");
    }
}

#[test]
fn tracing_allocates_nothing_and_marks_the_rehearsal() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("trace.json");
    let scene = &scenes(&["--scene", "dungeon", "--no-submit", "--frames", "200", "--trace", text(&file)])[0];
    // The writer may name a lane meanwhile.
    assert!(scene["allocations_per_frame"].as_f64().is_some_and(|it| it < 0.1), "{scene}");
    assert_eq!(std::fs::read_to_string(file).unwrap().matches("rehearsal").count(), 1);
}

#[test]
fn draw_commands_do_not_grow_with_the_objects_in_range() {
    let [near, far] = ["4", "13"]
        .map(|radius| scenes(&["--scene", "forest", "--no-submit", "--frames", "8", "--radius", radius]).remove(0));
    assert!(far["instances"].as_u64().unwrap() > 4 * near["instances"].as_u64().unwrap(), "{near} {far}");
    assert!(far["draw_commands"].as_u64().unwrap() <= near["draw_commands"].as_u64().unwrap() + 2, "{near} {far}");
}

#[test]
fn no_effect_costs_a_steady_frame_an_allocation() {
    let names = "town,dungeon,forest,crowd";
    for scene in scenes(&[
        "--scene",
        names,
        "--effects",
        "all",
        "--time",
        "23:00",
        "--no-submit",
        "--frames",
        "60",
        "--radius",
        "2",
    ]) {
        assert!(scene["allocations_per_frame"] == 0.0 && scene["steady_frames"].as_u64() > Some(30), "{scene}");
    }
}

#[test]
fn a_crowd_allocates_nothing_and_shares_its_draws() {
    let run = |scenes_named: &str, workers: &str| {
        guarded_scenes(&[
            "--scene",
            scenes_named,
            "--no-submit",
            "--frames",
            "40",
            "--radius",
            "1",
            "--workers",
            workers,
        ])
    };
    let (both, serial) = (run("crowd,crowd-10x", "2"), run("crowd-10x", "1"));
    let [instances, draws] = ["instances", "draws"].map(|key| [0, 1].map(|scene| both[scene][key].as_u64().unwrap()));
    // Half of a figure's 34 parts draw anything. Without its particles, the larger crowd would fall short.
    let least = 150 * 17 + 2000;
    assert!(instances[0] > least && instances[1] > 10 * least && draws[1] < 3 * draws[0], "{both:?}");
    assert!(both.iter().all(|scene| scene["allocations_per_frame"] == 0.0 && scene["steady_frames"] == 40), "{both:?}");
    // Only the larger is worth sharing among workers.
    assert_eq!(both[1]["state_hash"], serial[0]["state_hash"]);
}

#[test]
fn other_files_are_benched_where_they_start_or_at_any_place() {
    let Some(dats) = holtburg() else { return };
    let bench = |more: &[&str]| scenes(&[&["--dat-dir", text(&dats), "--frames", "4"], more].concat()).remove(0);
    let [start, room] = [&[][..], &["--at", "0xA9B40171 [155.4 12 94.005]"]].map(bench);
    for scene in [&start, &room] {
        assert!(scene["name"] == "place" && scene["instances"].as_u64().unwrap() > 0, "{scene}");
    }
    assert_ne!(start["state_hash"], room["state_hash"]);
}

/// On these files, a shader that loops by a uniform alone costs Mesa 22's software driver 0.4 MB in every frame.
#[test]
fn the_drivers_memory_does_not_grow_with_the_frames_drawn() {
    let Some(dats) = holtburg() else { return };
    for effects in ["none", "all"] {
        let peak = |frames: &str| {
            scenes(&["--dat-dir", text(&dats), "--frames", frames, "--effects", effects])[0]["peak_rss_mb"]
                .as_f64()
                .unwrap()
        };
        let (few, many) = (peak("10"), peak("160"));
        assert!(many - few < 30.0, "{few} MB and {many} MB");
    }
}

#[test]
fn the_report_names_the_build_and_the_settings_that_took_effect() {
    let graph = tempfile::NamedTempFile::new().unwrap();
    let bench = |more: &[&str]| {
        json(
            portalstorm(&["bench", "--scene", "forest", "--frames", "2", "--size", "160x120", "--quality", "low"])
                .args(more),
        )
    };
    let low = bench(&["--graph", text(graph.path())]);
    let (settings, scene) = (&low["settings"], &low["scenes"][0]);
    assert!(low["format_version"] == 1 && low["commit"].is_string() && low["driver"].is_string(), "{low}");
    assert!(settings["quality"] == "low" && settings["object_radius"] == 2 && scene["radius"] == 4, "{low}");
    assert_eq!((&settings["picture_size"], &settings["msaa"]), (&[120, 90].into(), &1.into()));
    assert!(scene["overdraw"].as_f64().unwrap() > 1.0, "trees stand before one another: {scene}");
    assert!(
        scene["jobs_ms"]["flood"]["p999"].is_f64() && scene["passes_ms"]["first layer"]["p999"].is_f64(),
        "{scene}"
    );

    let diagram = std::fs::read_to_string(graph.path()).unwrap();
    let is_drawn = |job: &String| diagram.contains(&format!("label=\"{job}\\n"));
    assert!(scene["jobs_ms"].as_object().unwrap().keys().all(is_drawn) && diagram.contains("color=red"), "{diagram}");

    // No device has 5 samples.
    let more = bench(&["--object-radius", "4", "--msaa", "5", "--render-scale", "100"]);
    assert!(more["settings"]["picture_size"][0] == 160 && more["settings"]["msaa"].as_u64().unwrap() <= 4, "{more}");
    assert!(more["scenes"][0]["instances"].as_u64() > scene["instances"].as_u64(), "{more}");
}

#[test]
fn a_recorded_flight_draws_the_same_frames_again() {
    let folder = tempfile::tempdir().unwrap();
    let [flight, csv] = ["inn.flight", "frames.csv"].map(|name| folder.path().join(name));
    let counts = |more: &[&str]| {
        scenes(&[&["--demo", "--no-submit", "--radius", "1", "--csv", text(&csv)], more].concat());
        let of_row = |row: BTreeMap<_, String>| ["flood_steps", "triangles"].map(|column| row[column].clone());
        csv_rows(&csv).into_iter().map(of_row).collect::<Vec<_>>()
    };
    let flown = counts(&["--scene", "inn", "--frames", "40", "--record-flight", text(&flight)]);
    assert!(flown.len() == 40 && flown[0] != flown[20]);
    assert_eq!(counts(&["--flight", text(&flight)]), flown);
}

#[test]
fn what_cannot_be_measured_is_refused_with_its_cause_and_spoils_no_file() {
    let kept = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(kept.path(), "the last run").unwrap();
    let inside_a_file = kept.path().join("frames.csv");
    for (arguments, cause) in [
        (&["--window", "--csv", text(kept.path())][..], "no display"),
        (&["--window", "--scene", "flight"], "its own pace"),
        (&["--flight", text(kept.path())], "does not start with"),
        (&["--csv", text(&inside_a_file)], "could not write"),
        (&["--record-flight", text(kept.path())], "one scene"),
        (&["--sweep", "--workers", "2"], "give one"),
        (&["--scene", "inn", "--at", "town"], "--at applies only"),
    ] {
        let output = portalstorm(&["bench"]).args(arguments).output().unwrap();
        assert!(output.status.code() == Some(1) && stderr(&output).contains(cause), "{}", stderr(&output));
    }
    assert_eq!(std::fs::read_to_string(kept.path()).unwrap(), "the last run");
}

#[cfg(target_os = "linux")]
#[test]
fn a_window_is_timed_from_present_to_present() {
    let folder = tempfile::tempdir().unwrap();
    let (_server, display) = crate::desktop::display(folder.path());
    let mut command =
        portalstorm(&["bench", "--window", "--present", "vsync", "--scene", "dungeon,inn", "--frames", "5"]);
    let report = json(command.args(["--size", "160x120", "--radius", "1"]).env("DISPLAY", display));
    assert!(report["settings"]["present"] == "vsync" && report["settings"]["picture_size"][0] == 160, "{report}");
    for scene in [0, 1].map(|scene| &report["scenes"][scene]) {
        assert!(["cpu", "gpu", "presentation"].contains(&scene["limit"].as_str().unwrap()), "{scene}");
        assert!(scene["frame_ms"]["p999"].is_f64() && scene["gpu_ms"]["p50"].is_f64(), "{scene}");
    }
}
