//! What a frame tells the trace and the probes. None of it is worked out unless someone listens.

use std::time::Instant;

use storm_render::GpuTimes;
use storm_world::LARGEST_RADIUS;
use tracing::Level;

use super::Engine;

/// The target of an event that gives a pass's `name`, how many milliseconds ago it began, and how many it took.
pub const GPU: &str = "gpu";
/// The target of an event that ends a frame, whose fields are its counts.
pub const COUNTER: &str = "counter";
/// The target of the eye's cell and position.
pub const VIEWER_PROBE: &str = "probe::viewer";
/// The target of each room that the flood reaches.
pub const FLOOD_PROBE: &str = "probe::flood";

pub(super) fn passes(times: &GpuTimes) {
    if tracing::enabled!(target: GPU, Level::INFO) {
        let (start, mut before) = (times.start.unwrap_or_else(Instant::now), 0.0);
        for (name, milliseconds) in times.passes() {
            tracing::info!(target: GPU, name, ago = start.elapsed().as_secs_f64() * 1e3 - before, milliseconds);
            before += milliseconds;
        }
    }
}

pub(super) fn are_counted() -> bool {
    tracing::enabled!(target: COUNTER, Level::INFO)
}

/// What the last frame drew, and what it waits for.
#[expect(missing_docs, reason = "the names are those of the trace")]
pub struct Counts {
    pub rooms: usize,
    pub layers: usize,
    pub flood_steps: u32,
    pub draw_commands: u32,
    pub draws: u64,
    pub written_kb: u64,
    pub instances: u64,
    pub triangles: u64,
    pub live_entities: usize,
    pub landblocks_queued: usize,
    pub device_mb: u64,
}

impl Engine {
    /// As of the last frame.
    pub fn counts(&self) -> Counts {
        let ((instances, triangles), progress) = (self.sight.lists.totals(), self.world.progress(LARGEST_RADIUS));
        Counts {
            rooms: self.sight.flood.reached().len(),
            layers: self.sight.lists.layer_count(),
            flood_steps: self.sight.flood.steps(),
            draw_commands: self.draw_commands,
            draws: self.sight.lists.draw_count(),
            written_kb: self.sight.lists.written_bytes() >> 10,
            instances,
            triangles,
            live_entities: self.sight.live.seen().len(),
            landblocks_queued: progress.wanted - progress.loaded,
            device_mb: self.renderer.memory() >> 20,
        }
    }

    pub(super) fn mark_frame(&self) {
        if are_counted() {
            let (counts, census) = (self.counts(), self.renderer.census());
            let kind_ms = |kind: usize| census.kinds_ms.map(|times| times[kind]);
            tracing::info!(
                target: COUNTER,
                rooms = counts.rooms,
                layers = counts.layers,
                "flood steps" = counts.flood_steps,
                "draw commands" = counts.draw_commands,
                draws = counts.draws,
                "written kB" = counts.written_kb,
                overdraw = census.overdraw(),
                "vertex runs" = census.vertex_runs,
                "opaque ms" = kind_ms(0),
                "cut-out ms" = kind_ms(1),
                "ground ms" = kind_ms(2),
                "sky ms" = kind_ms(3),
                "doorways ms" = kind_ms(4),
                "blended ms" = kind_ms(5),
                instances = counts.instances,
                triangles = counts.triangles,
                "live entities" = counts.live_entities,
                "landblocks queued" = counts.landblocks_queued,
                "device MB" = counts.device_mb,
            );
        }
        let eye = self.sight.lists.camera.eye;
        tracing::debug!(target: VIEWER_PROBE, "viewer: in {} at {:?}", eye.cell, eye.point.as_array());
        if tracing::enabled!(target: FLOOD_PROBE, Level::DEBUG) {
            for (reached, cell) in self.rooms_in_view() {
                let (id, layer, rect) = (cell.room.id, reached.layer, reached.rect);
                tracing::debug!(target: FLOOD_PROBE, "flood: {id} in layer {layer}, {rect:?}");
            }
        }
    }
}
