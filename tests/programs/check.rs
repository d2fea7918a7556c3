//! A quick, seeded share of the views that prove the picture.

use serde_json::Value;

use crate::program::{holtburg, json, portalstorm, stderr, text};

fn check(arguments: &[&str]) -> Value {
    let folder = tempfile::tempdir().unwrap();
    json(portalstorm(&["check", "-o", text(folder.path())]).args(arguments))
}

#[test]
fn no_pixel_is_wrong_in_holtburg_or_the_demo_world() {
    let dats = holtburg();
    let mut runs = ["town", "cellar", "dungeon"].map(|place| vec!["--demo", "--at", place, "--views", "40"]).to_vec();
    for place in ["0xA9B40171 [155.4 12 94.005]", "0x01D90100 [20 0 0.005]"] {
        runs.extend(dats.as_ref().map(|dats| vec!["--dat-dir", text(dats), "--at", place, "--views", "40"]));
    }
    let (mut pixels, mut cracks) = (0, 0);
    for report in runs.iter().map(|arguments| check(arguments)) {
        assert!(
            report["wrong_pixels"] == 0 && report["cells_omitted"] == 0 && report["unjudged_pixels"] == 0,
            "{report}"
        );
        (pixels, cracks) =
            (pixels + report["pixels"].as_u64().unwrap(), cracks + report["crack_pixels"].as_u64().unwrap());
    }
    assert!(cracks * 100_000 < pixels, "{cracks} cracks in {pixels} pixels");
}

#[test]
fn every_preset_passes_and_from_high_on_the_shadows_are_judged_too() {
    let dats = holtburg();
    let mut runs =
        ["uncapped", "low", "medium", "high"].map(|it| vec!["--demo", "--quality", it, "--radius", "3"]).to_vec();
    runs.push(vec!["--demo", "--quality", "ultra", "--radius", "3", "--at", "horizon"]);
    let in_holtburg = |dats| vec!["--dat-dir", text(dats), "--quality", "high", "--at", "0xA9B40171 [155.4 12 94.005]"];
    runs.extend(dats.as_deref().map(in_holtburg));
    for (index, run) in runs.iter().enumerate() {
        let report = check(&[run, &["--views", "12", "--size", "200x120", "--time", "08:00"][..]].concat());
        let [judged, shaded] = ["shadow_pixels", "shaded_pixels"].map(|key| report[key].as_u64().unwrap());
        assert!(report["wrong_pixels"] == 0 && (index >= 3) == (judged > 50_000 && shaded > 500), "{report}");
    }
}

#[test]
fn check_fails_without_the_depth_punch_and_says_how_to_see_it() {
    let folder = tempfile::tempdir().unwrap();
    let arguments =
        ["check", "--demo", "--at", "inn", "--radius", "1", "--views", "8", "--json", "-o", text(folder.path())];
    let output = portalstorm(&arguments).arg("--no-depth-punch").output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1), "{}", stderr(&output));
    assert!(report["wrong_pixels"].as_u64().unwrap() > 1000, "{report}");
    let saved = std::fs::read_dir(folder.path()).unwrap().count() as u64;
    assert_eq!(saved, 3 * report["wrong_views"].as_u64().unwrap());

    // The saved command draws the same view: wherever the check saw nothing wrong, the same pixels.
    #[cfg(unix)]
    {
        let command = report["failures"][0].as_str().unwrap();
        let mut shell = std::process::Command::new("sh");
        shell.arg("-c").arg(command.replacen("portalstorm", env!("CARGO_BIN_EXE_portalstorm"), 1));
        assert!(shell.env("PORTALSTORM_CACHE_DIR", env!("CARGO_TARGET_TMPDIR")).output().unwrap().status.success());
        let again = command.rsplit('\'').nth(1).unwrap();
        let [again, first] = [again, &again.replace(".again", "")].map(|path| image::open(path).unwrap().into_rgb8());
        let same = again.pixels().zip(first.pixels()).filter(|(a, b)| a == b).count();
        assert!(0 < same && same < again.pixels().len(), "{same}");
    }
}
