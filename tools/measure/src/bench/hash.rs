//! A hash of what frames show, which must not depend on the number of workers or the order of loading.

use std::fmt;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use storm_assets::Cover;
use storm_frame::Engine;
use storm_render::Picture;
use storm_visibility::Identities;

#[derive(Default)]
pub(super) struct StateHash(FxHasher);

impl StateHash {
    pub(super) fn of_picture(picture: &Picture) -> Self {
        let mut hash = Self::default();
        hash.0.write(&picture.rgba);
        hash
    }

    /// Adds the last frame: its poses, and its draws with each address replaced by what lies there.
    pub(super) fn add(&mut self, engine: &Engine) {
        let (state, lists, identities) =
            (&mut self.0, &engine.sight.lists, Identities::new(&engine.world, &engine.live));
        let camera = &lists.camera;
        (camera.eye.cell, [camera.eye.point, camera.forward].map(|vector| vector.as_array().map(f32::to_bits)))
            .hash(state);
        for instance in &lists.live {
            (instance.transform.0.map(|row| row.map(f32::to_bits)), instance.landblock, instance.look.opacity)
                .hash(state);
        }
        for view in lists.views() {
            (view.layer, view.zone, view.rect).hash(state);
            for (run, instances) in view.contents() {
                (run.cover() as u8, run.index_count, instances.len()).hash(state);
                match run.cover() {
                    Cover::Ground => identities.ground(instances.start).hash(state),
                    _ => identities.of(instances.start, run.first_vertex, &engine.sight.live).hash(state),
                }
            }
            for corner in view.doorways.iter().chain(&view.dead_ends) {
                (corner.position.as_array().map(f32::to_bits), corner.leads).hash(state);
            }
        }
    }
}

impl fmt::Display for StateHash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "0x{:016X}", self.0.finish())
    }
}
