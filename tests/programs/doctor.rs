//! `portalstorm doctor`, on sound machines and broken ones.

use serde_json::Value;

use crate::program::{holtburg, json, portalstorm, stderr, text};

#[test]
fn it_reports_the_device_and_the_files() {
    let report = json(&mut portalstorm(&["doctor"]));
    let device =
        report["devices"].as_array().unwrap().iter().find(|device| device["name"] == report["device"]).unwrap();
    assert!(
        device["missing"] == Value::Array(vec![])
            && device["driver"].as_str().is_some_and(|it| !it.is_empty())
            && report["is_demo"] == true,
        "{report}"
    );

    assert!(device["subpixel_bits"].as_u64().unwrap() >= 4, "{report}");

    let Some(dats) = holtburg() else { return };
    let report = json(&mut portalstorm(&["doctor", "--dat-dir", text(&dats)]));
    let portal = &report["files"][0];
    assert!(portal["db"] == "portal" && report["is_demo"] == false, "{report}");
    assert_eq!(portal["bytes"], std::fs::metadata(portal["path"].as_str().unwrap()).unwrap().len());
}

#[test]
fn it_reports_every_problem_and_not_only_the_first() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("settings.toml"), "\nvolume\n").unwrap();
    let mut command = portalstorm(&["doctor", "--json", "--dat-dir", text(folder.path())]);
    command.env("PORTALSTORM_CONFIG_DIR", folder.path());
    let output = command.env("VK_ICD_FILENAMES", "none.json").env("VK_DRIVER_FILES", "none.json").output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", stderr(&output)));
    assert_eq!(output.status.code(), Some(1));
    for (index, cause) in ["line 2", "no Vulkan driver", "client_portal.dat"].into_iter().enumerate() {
        assert!(report["problems"][index].as_str().unwrap().contains(cause), "{report}");
    }
}

#[test]
fn a_damaged_pipeline_cache_is_made_again() {
    let folder = tempfile::tempdir().unwrap();
    let start = || json(portalstorm(&["doctor"]).env("PORTALSTORM_CACHE_DIR", folder.path()));
    start();
    let cache = std::fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    let mut damaged = std::fs::read(&cache).unwrap();
    damaged.push(0xFF);
    std::fs::write(&cache, &damaged).unwrap();
    start();
    assert_ne!(std::fs::read(&cache).unwrap(), damaged);
}

#[test]
fn a_damaged_demo_world_is_named_and_made_again() {
    let (pool, cache) = (storm_jobs::Pool::new(2), tempfile::tempdir().unwrap());
    let sound = storm_demo::cached(env!("CARGO_TARGET_TMPDIR").as_ref(), storm_demo::Scale::Normal, &pool).unwrap();
    let folder = cache.path().join(sound.file_name().unwrap());
    std::fs::create_dir(&folder).unwrap();
    for file in std::fs::read_dir(&sound).unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
    let warnings = || json(portalstorm(&["doctor"]).env("PORTALSTORM_CACHE_DIR", cache.path()))["warnings"].to_string();
    assert!(!warnings().contains("demo world"));
    std::fs::write(folder.join("client_cell_1.dat"), "cut").unwrap();
    assert!(warnings().contains("client_cell_1.dat was damaged"));
    assert_eq!(storm_demo::damaged_in_cache(cache.path(), storm_demo::Scale::Normal), None);
}
