//! What a frame tells the trace and the probes. None of it is worked out unless someone listens.

use storm_render::GpuTimes;
use storm_world::LARGEST_RADIUS;
use tracing::Level;

use super::Engine;
use crate::trace::{COUNTER, GPU, Probe};

pub(super) fn passes(times: &GpuTimes) {
    tracing::info!(
        target: GPU,
        ago = times.start.map_or(0.0, |start| start.elapsed().as_secs_f64() * 1e3),
        "first layer" = times.first_layer,
        "deeper layers" = times.deeper_layers,
        "blending" = times.blending,
    );
}

/// What the last frame drew, and what it waits for.
pub(crate) struct Counts {
    pub(crate) rooms: usize,
    pub(crate) layers: usize,
    pub(crate) flood_steps: u32,
    pub(crate) draw_commands: u32,
    pub(crate) instances: u64,
    pub(crate) triangles: u64,
    pub(crate) live_entities: usize,
    pub(crate) landblocks_queued: usize,
    pub(crate) device_mb: u64,
}

impl Engine {
    pub(crate) fn counts(&self) -> Counts {
        let ((instances, triangles), progress) = (self.sight.lists.totals(), self.world.progress(LARGEST_RADIUS));
        Counts {
            rooms: self.sight.flood.reached().len(),
            layers: self.sight.lists.layer_count(),
            flood_steps: self.sight.flood.steps(),
            draw_commands: self.draw_commands,
            instances,
            triangles,
            live_entities: self.sight.live.seen().iter().filter(|&&is_seen| is_seen).count(),
            landblocks_queued: progress.wanted - progress.loaded,
            device_mb: self.renderer.memory() >> 20,
        }
    }

    pub(super) fn mark_frame(&self) {
        if tracing::enabled!(target: COUNTER, Level::INFO) {
            let counts = self.counts();
            tracing::info!(
                target: COUNTER,
                rooms = counts.rooms,
                layers = counts.layers,
                "flood steps" = counts.flood_steps,
                "draw commands" = counts.draw_commands,
                instances = counts.instances,
                triangles = counts.triangles,
                "live entities" = counts.live_entities,
                "landblocks queued" = counts.landblocks_queued,
                "device MB" = counts.device_mb,
            );
        }
        let eye = self.sight.lists.camera.eye;
        tracing::debug!(target: Probe::Viewer.target(), "viewer: in {} at {:?}", eye.cell, eye.point.as_array());
        if tracing::enabled!(target: Probe::Flood.target(), Level::DEBUG) {
            for (reached, cell) in self.rooms_in_view() {
                let (id, layer, rect) = (cell.room.id, reached.layer, reached.rect);
                tracing::debug!(target: Probe::Flood.target(), "flood: {id} in layer {layer}, {rect:?}");
            }
        }
    }
}
