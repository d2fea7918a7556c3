//! Real rooms, in dat files that another library wrote.

use storm_dat::Dats;
use storm_geometry::{Landblock, Place, Placement, Pose};
use storm_jobs::Pool;
use storm_reference::{Scene, Verdict, View};
use storm_testkit::{floats, outside_data, outside_json};
use ultraviolet::Vec3;

use crate::Finest;
use crate::view;

const HOLTBURG: Landblock = Landblock { x: 0xA9, y: 0xB4 };

/// The depths of a little-endian PFM file, top row first.
fn read_depths(name: &str, [width, height]: [u32; 2]) -> Vec<f32> {
    let bytes = std::fs::read(outside_data(&format!("holtburg/views/{name}.pfm")).unwrap()).unwrap();
    let (values, _) = bytes[bytes.len() - 4 * (width * height) as usize..].as_chunks::<4>();
    values.chunks(width as usize).rev().flatten().map(|&value| f32::from_le_bytes(value)).collect()
}

#[test]
fn every_view_matches_its_depth_image() {
    let Some(views) = outside_json("holtburg/views/views.json") else { return };
    let (dats, pool) = (Dats::open(outside_data("holtburg/dats").unwrap()).unwrap(), Pool::new(2));
    let scene = Scene::load(&dats, HOLTBURG, 1, |_| Vec::new(), &pool).unwrap();
    assert!(!views.as_array().unwrap().is_empty());
    for entry in views.as_array().unwrap() {
        let (name, size) = (entry["name"].as_str().unwrap(), floats(&entry["size"]).map(|side| side as u32));
        let cell = entry["at"].as_str().unwrap().parse::<Place>().unwrap().cell;
        let view =
            view(cell, floats(&entry["eye"]), floats(&entry["look"]), entry["fov"].as_f64().unwrap() as f32, size);
        let cast = scene.cast(&view, &Finest, &pool);
        let judged: Vec<_> = cast.iter().zip(read_depths(name, size)).filter(|pair| !pair.1.is_nan()).collect();
        let differ = judged.iter().filter(|(cast, depth)| (cast.1 - depth).abs() > 0.005 + 0.002 * depth).count();
        let judgement = scene.judge(&view, &Finest, &cast, &pool);
        let right = judgement.count(Verdict::Right);
        println!("{name}: {differ} of {} differ; {right} right", judged.len());
        assert!(judged.len() > cast.len() / 4, "{name}");
        assert_eq!((differ, judgement.count(Verdict::Wrong)), (0, 0), "{name}");
        assert!(right + 4 >= cast.len(), "{name}");
    }
}

/// Snapping corners to a rasteriser's grid moves edges by a sliver of a pixel, and so does this turn of the camera.
#[test]
fn a_picture_that_is_out_by_a_hundredth_of_a_pixel_has_no_wrong_pixel() {
    let Some(folder) = outside_data("holtburg/dats") else { return };
    let (dats, pool) = (Dats::open(folder).unwrap(), Pool::new(2));
    let tree = |step: u8| Pose::from_heading(Vec3::new(120.0 + 5.0 * f32::from(step), 70.0, 94.0), step.into());
    let trees = |_| Vec::from_iter((0..12).map(|step| Placement { model: 0x0200_F003, pose: tree(step), scale: 1.0 }));
    let scene = Scene::load(&dats, HOLTBURG, 1, trees, &pool).unwrap();
    let eyes = [
        (0x31, [156.4, 23., 95.7]),
        (0x171, [155.4, 12., 95.6]),
        (0x174, [153.9, 5.1, 91.5]),
        (0x178, [158.6, 33.9, 95.]),
    ];
    let (mut cracks, mut pixels) = (0, 0);
    for ((number, eye), turn) in eyes.into_iter().flat_map(|eye| (0..8_u8).map(move |turn| (eye, turn))) {
        let (sin, cos) = (f32::from(turn) * 0.8).sin_cos();
        let view = view(HOLTBURG.cell(number), eye, [eye[0] + sin, eye[1] + cos, eye[2] - 0.1], 60.0, [240, 160]);
        let turned = View { forward: view.forward + (view.right + view.up) * 0.000_05, ..view };
        let judgement = scene.judge(&view, &Finest, &scene.cast(&turned, &Finest, &pool), &pool);
        assert_eq!(judgement.count(Verdict::Wrong) + judgement.count(Verdict::Unjudged), 0, "{view:?}");
        (cracks, pixels) = (cracks + judgement.count(Verdict::Crack), pixels + judgement.verdicts.len());
    }
    println!("{cracks} cracks in {pixels} pixels");
    assert!(cracks * 10_000 < pixels);
}
