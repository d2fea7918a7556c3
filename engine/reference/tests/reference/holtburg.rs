//! Real rooms, in dat files that another library wrote.

use storm_dat::Dats;
use storm_geometry::{Landblock, Place};
use storm_jobs::Pool;
use storm_reference::{Finest, Scene, Verdict};
use storm_testkit::{floats, outside_data, outside_json};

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
