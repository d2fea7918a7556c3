//! A hash of what frames show, which must not depend on the number of workers or the order of loading.

use std::fmt;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use storm_assets::Batch;
use storm_frame::Engine;
use storm_visibility::{Draw, Identities};

#[derive(Default)]
pub(super) struct StateHash(FxHasher);

impl StateHash {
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
        let mesh = |draw: &Draw| {
            (
                identities.of(draw.first_instance, draw.first_vertex, &engine.sight.live),
                draw.instance_count,
                draw.index_count,
            )
        };
        for view in lists.views() {
            (view.layer, view.zone, view.rect).hash(state);
            for (batch, draws) in view.batches.iter().flat_map(|batches| Batch::ALL.into_iter().zip(batches)) {
                draws.len().hash(state);
                match batch {
                    Batch::Ground => draws
                        .iter()
                        .for_each(|draw| (identities.ground(draw.first_instance), draw.index_count).hash(state)),
                    _ => draws.iter().for_each(|draw| mesh(draw).hash(state)),
                }
            }
            view.blended.iter().for_each(|draw| mesh(draw).hash(state));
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
