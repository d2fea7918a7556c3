//! Views of the demo world, fully loaded, for the benches of a frame's stages.

use std::sync::Arc;

use storm_assets::Upload;
use storm_dat::Dats;
use storm_geometry::Place;
use storm_jobs::Pool;
use storm_visibility::{Camera, Culling, DrawLists, Flood};
use storm_world::{Land, World};
use ultraviolet::Vec3;

/// Each place with its radius.
pub(crate) const PLACES: [(&str, u32); 6] =
    [("town", 8), ("inn", 8), ("dungeon", 8), ("big-dungeon", 8), ("forest", 12), ("horizon", 25)];

pub(crate) struct Scene {
    pub(crate) world: World,
    camera: Camera,
    pub(crate) flood: Flood,
    pub(crate) lists: DrawLists,
}

impl Scene {
    /// Loaded, with every upload given to `upload`, and flooded once.
    pub(crate) fn new(name: &str, radius: u32, layers: u32, pool: &Pool, mut upload: impl FnMut(&[Upload])) -> Self {
        let folder = storm_demo::cached(env!("CARGO_TARGET_TMPDIR").as_ref(), storm_demo::Scale::Normal, pool).unwrap();
        let land = Land::open(Arc::new(Dats::open(folder).unwrap())).unwrap();
        let mut world = World::new(Arc::new(land), layers, pool).unwrap();
        let mut place: Place = storm_demo::places().iter().find(|place| place.0 == name).unwrap().1.parse().unwrap();
        place.pose.origin.z += 1.6;
        while !world.is_loaded() {
            let mut uploads = Vec::new();
            world.stream(place.cell, radius, 16 << 20, &mut uploads, pool);
            upload(&uploads);
            while pool.run_background_job() {}
        }
        let camera = Camera::new(place.position(), place.pose.rotation * Vec3::unit_y(), 0.935, [1920, 1080]);
        let mut scene = Self { world, camera, flood: Flood::default(), lists: DrawLists::default() };
        scene.run_flood();
        scene
    }

    pub(crate) fn run_flood(&mut self) {
        self.flood.run(&self.world, &self.camera, Culling::default(), &mut self.lists);
    }
}
