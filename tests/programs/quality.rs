//! Multisampling and filtering, judged against the same view drawn four times as wide and high.

use crate::program::{json, portalstorm, text};

const SIZE: [usize; 2] = [240, 150];

/// Each pixel is the mean of `scale` by `scale` drawn ones.
fn picture(view: &[&str], scale: usize, options: &[&str]) -> Vec<f64> {
    let folder = tempfile::tempdir().unwrap();
    let (file, size) = (folder.path().join("f.png"), format!("{}x{}", SIZE[0] * scale, SIZE[1] * scale));
    json(
        portalstorm(&["render", "--demo", "--radius", "1", "--size", &size, "-o", text(&file)])
            .args(view)
            .args(options),
    );
    let mut means = vec![0.0; SIZE[0] * SIZE[1] * 3];
    for (x, y, pixel) in image::open(file).unwrap().into_rgb8().enumerate_pixels() {
        let at = 3 * (y as usize / scale * SIZE[0] + x as usize / scale);
        (0..3).for_each(|channel| means[at + channel] += f64::from(pixel[channel]) / (scale * scale) as f64);
    }
    means
}

fn squared_error(picture: &[f64], truth: &[f64]) -> f64 {
    picture.iter().zip(truth).map(|(ours, right)| (ours - right).powi(2)).sum::<f64>() / truth.len() as f64
}

#[test]
fn multisampling_and_anisotropy_each_bring_a_picture_nearer_the_truth_from_both_sides_of_doorways() {
    for view in [["--at", "inn"], ["--at", "town"]] {
        let truth = picture(&view, 4, &[]);
        let [plain, sampled, filtered] = [["--msaa", "1"], ["--msaa", "4"], ["--anisotropy", "8"]]
            .map(|options| squared_error(&picture(&view, 1, &options), &truth));
        assert!(sampled < 0.8 * plain && filtered < plain, "{view:?}: {plain}, {sampled}, {filtered}");
    }
}

#[test]
fn smoothing_brings_edges_nearer_the_truth() {
    let view = ["--at", "lake"];
    let (truth, plain) = (picture(&view, 4, &[]), picture(&view, 1, &[]));
    let (smoothed, sampled) = (picture(&view, 1, &["--effects", "smoothing"]), picture(&view, 1, &["--msaa", "4"]));
    let at_edges = |picture: &[f64]| {
        Vec::from_iter((0..truth.len()).filter(|&at| (plain[at] - sampled[at]).abs() > 8.0).map(|at| picture[at]))
    };
    let [before, after] = [&plain, &smoothed].map(|picture| squared_error(&at_edges(picture), &at_edges(&truth)));
    assert!(after < 0.8 * before, "{before} {after}");
}

#[cfg(target_os = "linux")]
#[test]
fn sharpening_brings_a_window_at_half_scale_nearer_one_at_full_scale() {
    const WALLS: [usize; 4] = [160, 110, 320, 100];
    let walls = |scale: &str, effects: &str| {
        let options =
            ["--demo", "--at", "dungeon", "--fly", "--size", "640x480", "--render-scale", scale, "--effects", effects];
        let desktop = crate::desktop::Desktop::launch(tempfile::tempdir().unwrap(), &options, &[]);
        desktop.until_at("the dungeon", |_| true);
        let is_sandstone =
            |pixels: &Vec<[u8; 3]>| pixels.iter().filter(|&&[red, _, blue]| red / 4 * 3 > blue).count() > 20_000;
        let pixels = desktop.until("the walls", |it| {
            Some(it.pixels(WALLS)).filter(|pixels| is_sandstone(pixels) && *pixels == it.pixels(WALLS))
        });
        desktop.quit();
        Vec::from_iter(pixels.into_iter().flatten().map(f64::from))
    };
    let truth = walls("100", "none");
    let [plain, sharp] = ["none", "sharpening"].map(|effects| walls("50", effects));
    let [errors, contrasts] = [
        |it: &[f64], truth: &[f64]| squared_error(it, truth),
        |it: &[f64], _: &[f64]| squared_error(&it[3..], &it[..it.len() - 3]),
    ]
    .map(|measure| measure(&sharp, &truth) / measure(&plain, &truth));
    assert!(errors < 0.95 && contrasts > 1.2, "{errors} {contrasts}");
}

#[test]
fn no_preset_asks_a_software_device_for_anisotropy() {
    let results = json(&mut portalstorm(&[
        "bench",
        "--scene",
        "dungeon",
        "--frames",
        "1",
        "--size",
        "64x36",
        "--quality",
        "ultra",
    ]));
    assert_eq!(results["settings"]["anisotropy"], if results["is_software"] == true { 1 } else { 16 });
}
