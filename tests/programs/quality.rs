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
