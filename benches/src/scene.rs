//! Views of the demo world, fully loaded, for the benches of a frame's stages.

use std::sync::Arc;

use anyhow::Result;
use storm_assets::{Limits, Upload};
use storm_geometry::{CellId, Place};
use storm_jobs::Pool;
use storm_visibility::{Camera, Culling, DrawLists, Flood};
use storm_world::{Land, SkyTime, World};
use ultraviolet::Vec3;

use crate::demo;

/// Each place with its radius.
pub const PLACES: [(&str, u32); 6] =
    [("town", 8), ("inn", 8), ("dungeon", 8), ("big-dungeon", 8), ("forest", 12), ("horizon", 25)];

/// Loads all that a viewer in `cell` needs, with this thread helping, and gives every upload to `upload`.
pub fn load(
    land: Arc<Land>,
    cell: CellId,
    radius: u32,
    limits: Limits,
    pool: &Pool,
    mut upload: impl FnMut(&[Upload]),
) -> Result<World> {
    let (mut world, mut uploads) = (World::new(land, limits, pool)?, Vec::new());
    while !world.is_loaded() {
        world.stream(cell, radius, 16 << 20, &mut uploads, pool);
        if !uploads.is_empty() {
            upload(&uploads);
            uploads.clear();
        }
        pool.run_background_job();
    }
    Ok(world)
}

/// The camera of one who stands at `place`.
pub fn camera_at(mut place: Place) -> Camera {
    place.pose.origin.z += 1.6;
    Camera::new(place.position(), place.pose.rotation * Vec3::unit_y(), 0.935, [1920, 1080])
}

/// A world and a view of it.
pub struct Scene {
    /// Fully loaded.
    pub world: World,
    /// Where it is seen from.
    pub camera: Camera,
    /// As of the last [`Self::run_flood`].
    pub flood: Flood,
    /// The flood's views.
    pub lists: DrawLists,
}

impl Scene {
    /// Flooded once.
    pub fn new(world: World, camera: Camera) -> Self {
        let mut scene = Self { world, camera, flood: Flood::default(), lists: DrawLists::default() };
        scene.run_flood();
        scene
    }

    /// A named place of the demo world; see [`load`].
    pub fn named(name: &str, radius: u32, limits: Limits, pool: &Pool, upload: impl FnMut(&[Upload])) -> Result<Self> {
        let place = demo::place(name)?;
        Ok(Self::new(load(demo::land(pool)?, place.cell, radius, limits, pool, upload)?, camera_at(place)))
    }

    /// Starts the lists anew.
    pub fn run_flood(&mut self) {
        let air = self.world.atmosphere(SkyTime::NOON, self.camera.eye, self.world.slots().len().isqrt() as u32 / 2);
        self.flood.run(&self.world, &self.camera, air, Culling::default(), &mut self.lists);
    }
}
