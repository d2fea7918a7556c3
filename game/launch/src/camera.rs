//! Where a place is seen from.

use anyhow::{Result, ensure};
use storm_frame::{Director, Engine};
use storm_geometry::Place;
use storm_play::{EYE_HEIGHT, FIXED_STEP, Play};
use storm_render::Picture;
use storm_visibility::Camera;
use ultraviolet::Vec3;

use crate::launch::Launch;

/// The camera that `--at`, `--look` and `--fov` describe, with the world loaded round it.
pub fn aim(engine: &mut Engine, place: &Place, look: Option<Vec3>, fov: f32, size: [u32; 2]) -> Result<Camera> {
    let mut eye = engine.arrive(place)?;
    if look.is_none() || place.on_ground {
        eye.point.z += EYE_HEIGHT;
    }
    let direction = look.map_or(place.pose.rotation * Vec3::unit_y(), |target| target - eye.point);
    ensure!(direction.mag_sq().is_normal(), "--look must differ from the eye");
    let eye = engine.world.locate(eye);
    engine.load_around(eye.cell)?;
    Ok(Camera::new(eye, direction, fov.to_radians(), size))
}

/// What the window shows at its start once all has loaded, with its number of draw commands.
pub fn behind_player(launch: &Launch, engine: &mut Engine, fov: f32, size: [u32; 2]) -> Result<(Picture, u32)> {
    let mut play = Play::new(&mut engine.world, launch.offline(Some(launch.start))?, launch.start, fov)?;
    play.size = size;
    // As a newcomer sees it.
    play.chase.set_wide(launch.provenance.is_demo && !launch.start.cell.is_indoor());
    let feet = engine.arrive(&launch.start)?;
    play.settle(feet, engine)?;
    play.seconds = FIXED_STEP;
    // One step to be placed, one to take off if nobody can stand there, and one to be posed.
    for _ in 0..3 {
        let eye = play.advance(&engine.world, &mut engine.live, &engine.pool).camera.eye;
        play.mirror.finish_loading(eye, engine)?;
    }
    engine.photograph(&mut play)
}
