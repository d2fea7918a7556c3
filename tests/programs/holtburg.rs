//! Real rooms, in dats that another program wrote, against depth images that another program cast.

use std::path::Path;

use storm_testkit::{floats, outside_data, outside_json};

use crate::program::{holtburg, json, portalstorm, text};

fn depths(path: &Path) -> Vec<f32> {
    let bytes = std::fs::read(path).unwrap();
    let values = bytes.strip_prefix(b"Pf\n240 160\n-1.0\n").unwrap();
    values.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect()
}

#[test]
fn every_view_matches_its_reference_depths() {
    let (Some(dats), Some(views)) = (holtburg(), outside_json("holtburg/views/views.json")) else { return };
    let folder = tempfile::tempdir().unwrap();
    let (picture, depth) = (folder.path().join("f.png"), folder.path().join("f.pfm"));
    for view in views.as_array().unwrap() {
        let ([x, y, z], name) = (floats(&view["look"]), view["name"].as_str().unwrap());
        let report = json(
            portalstorm(&[
                "render",
                "--dat-dir",
                text(&dats),
                "--at",
                view["at"].as_str().unwrap(),
                "--size",
                "240x160",
            ])
            .args(["--look", &format!("{x},{y},{z}"), "--fov", &view["fov"].to_string()])
            .args(["-o", text(&picture), "--depth", text(&depth)]),
        );
        assert_eq!(report["viewer_cell"], view["at"].as_str().unwrap()[..10], "{name}");
        let expected = depths(&outside_data(&format!("holtburg/views/{name}.pfm")).unwrap());
        let judged: Vec<(f32, f32)> =
            depths(&depth).into_iter().zip(expected).filter(|pair| !pair.1.is_nan()).collect();
        let right = judged.iter().filter(|(ours, theirs)| (ours - theirs).abs() <= 0.005 + 0.002 * theirs).count();
        assert!(right > 10_000 && judged.len() - right <= 4, "{name}: {right} of {} pixels are right", judged.len());
    }
}

/// Each wall image has red at its top left, green at its top right and blue at its bottom left.
#[test]
fn textures_are_upright_and_the_same_at_any_worker_count() {
    let Some(dats) = holtburg() else { return };
    let folder = tempfile::tempdir().unwrap();
    let [one, three] = ["1", "3"].map(|workers| {
        let file = folder.path().join("wall.png");
        json(
            portalstorm(&[
                "render",
                "--dat-dir",
                text(&dats),
                "--workers",
                workers,
                "-o",
                text(&file),
                "--size",
                "400x400",
            ])
            .args(["--at", "0xA9B40171 [156 9 96]", "--look", "156,0,96", "--fov", "90"]),
        );
        image::open(file).unwrap().into_rgb8()
    });
    assert!(one == three);
    let is = |channel: usize, x: u32, y: u32| {
        one.get_pixel_checked(x, y)
            .is_some_and(|pixel| (0..3).all(|other| other == channel || pixel[other] < pixel[channel] / 3))
    };
    let reds: Vec<(u32, u32)> =
        (100..250).flat_map(|x| (100..250).map(move |y| (x, y))).filter(|&(x, y)| is(0, x, y)).collect();
    assert!(reds.len() > 100);
    // Mirrored either way, the next green or blue would be that of the next tile, across the narrow gap.
    let mean_gap = |channel: usize, (across, down): (i32, i32)| {
        let gap = |&(x, y): &(u32, u32)| {
            (1..100)
                .find(|step| is(channel, x.wrapping_add_signed(step * across), y.wrapping_add_signed(step * down)))
                .unwrap_or(100)
        };
        reds.iter().map(gap).sum::<i32>() / reds.len() as i32
    };
    assert!(mean_gap(1, (1, 0)) > mean_gap(1, (-1, 0)) && mean_gap(2, (0, 1)) > mean_gap(2, (0, -1)));
}
