use storm_geometry::CellId;
use storm_walker::{ChaseCamera, Intent, Player, Surroundings, View};
use ultraviolet::Vec3;

use crate::{MAIN_ROOM, MEADOW, RUN, holtburg, spawn};

fn film(
    world: &Surroundings,
    player: &mut Player,
    camera: &mut ChaseCamera,
    intent: Intent,
    fps: u32,
    seconds: f32,
) -> Vec<View> {
    let dt = 1.0 / fps as f32;
    let frame = |_| {
        player.advance(dt, intent, world.space()).unwrap();
        camera.update(dt, player, world.space()).unwrap()
    };
    (0..(seconds * fps as f32) as u32).map(frame).collect()
}

#[test]
fn travel_is_proportional_to_frame_time() {
    let Some(dats) = holtburg() else { return };
    for (fps, first_person) in [60, 144, 1000].into_iter().flat_map(|fps| [(fps, false), (fps, true)]) {
        let ((world, mut player), mut camera) = (spawn(&dats, MEADOW), ChaseCamera::default());
        camera.first_person = first_person;
        film(&world, &mut player, &mut camera, RUN, fps, 0.1);
        for pair in film(&world, &mut player, &mut camera, RUN, fps, 2.0).windows(2) {
            let speed = (pair[1].eye.point - pair[0].eye.point).mag() * fps as f32;
            assert!((speed - 9.5).abs() < 0.05, "{speed} m/s at {fps} fps");
        }
    }
}

#[test]
fn it_starts_where_the_original_does_and_turns_with_no_lag() {
    let Some(dats) = holtburg() else { return };
    let ((world, player), mut camera) = (spawn(&dats, MEADOW), ChaseCamera::default());
    let eye = |camera: &mut ChaseCamera| {
        camera.update(0.001, &player, world.space()).unwrap().eye.point - player.body().pose.origin
    };
    assert!((eye(&mut camera) - Vec3::new(-2.75, 0.0, 2.325)).mag() < 0.001);
    camera.turn(90.0, 0.0);
    assert!((eye(&mut camera) - Vec3::new(0.0, 2.75, 2.325)).mag() < 0.001);
    camera.turn(0.0, 80.0);
    assert!((eye(&mut camera).z - 0.295).abs() < 0.001, "the ground stops it");
}

#[test]
fn it_comes_to_rest_exactly_against_a_wall() {
    let Some(dats) = holtburg() else { return };
    let ((world, mut player), mut camera) = (spawn(&dats, MAIN_ROOM), ChaseCamera::default());
    film(&world, &mut player, &mut camera, Intent { forward: -0.1, turn: 0.7, ..RUN }, 144, 1.0);
    film(&world, &mut player, &mut camera, Intent::default(), 144, 3.0);
    let views = film(&world, &mut player, &mut camera, Intent::default(), 144, 2.0);
    assert!(views[0].distance < 2.5 && views.iter().all(|view| *view == views[0]), "{:?}", views[0]);
}

#[test]
fn it_is_calm_on_a_ramp() {
    let Some(dats) = holtburg() else { return };
    let ((world, mut player), mut camera) =
        (spawn(&dats, "0x01D90108 [20 -42 0.005] 0 0 0 -1"), ChaseCamera::default());
    camera.turn(0.0, 16.0);
    camera.zoom(0.5);
    let views = film(&world, &mut player, &mut camera, Intent { walk: true, ..RUN }, 144, 9.0);
    assert!(player.body().pose.origin.z < -5.9);
    let sinking: Vec<f32> = views.windows(2).map(|pair| (pair[0].eye.point.z - pair[1].eye.point.z) * 144.0).collect();
    // At the brow, the original's step down rests the body on the ramp's plane a moment before it is over the ramp.
    let bob: f32 = sinking.iter().map(|speed| (-speed / 144.0).max(0.0)).sum();
    assert!(bob < 0.03, "it rose by {bob} m");
    let midway: Vec<f32> = views
        .iter()
        .zip(&sinking)
        .filter(|(view, _)| (-3.0..-1.5).contains(&view.eye.point.z))
        .map(|(_, speed)| *speed)
        .collect();
    assert!(midway.len() > 50 && midway.iter().all(|speed| (speed - midway[0]).abs() < 0.02), "{midway:?}");
    let jolt = sinking.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max);
    assert!(jolt < 1.0, "its sinking changed by {jolt} m/s in a frame");
}

#[test]
fn its_cell_never_flips_in_a_doorway() {
    let Some(dats) = holtburg() else { return };
    let front = (0..=12).map(|step| format!("0xA9B40170 [155.43 {} 94.005]", 15.053 + 0.1 * step as f32));
    let inner = [157.829, 157.93, 158.029].map(|x| format!("0xA9B40173 [{x} 8.4 94.005]"));
    for place in front.chain(inner) {
        for first_person in [false, true] {
            let ((world, mut player), mut camera) = (spawn(&dats, &place), ChaseCamera::default());
            camera.first_person = first_person;
            let views = film(&world, &mut player, &mut camera, Intent { turn: 0.3, ..Intent::default() }, 144, 10.0);
            let runs: Vec<(CellId, usize)> =
                views.chunk_by(|a, b| a.eye.cell == b.eye.cell).map(|run| (run[0].eye.cell, run.len())).collect();
            let flip = runs.windows(3).find(|runs| runs[0].0 == runs[2].0 && runs[1].1 < 4);
            assert!(flip.is_none() && runs.len() <= if first_person { 1 } else { 8 }, "{place}: {runs:?}");

            film(&world, &mut player, &mut camera, Intent::default(), 144, 3.0);
            let views = film(&world, &mut player, &mut camera, Intent::default(), 144, 1.0);
            assert!(views.iter().all(|view| *view == views[0]), "{place}");
        }
    }
}
