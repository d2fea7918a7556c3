//! The jobs of a frame. The graph's order keeps every lock here uncontended; they only satisfy the borrow checker.

use parking_lot::{Mutex, RwLock};
use storm_assets::Upload;
use storm_jobs::{CycleError, Graph, GraphBuilder, Pool};
use storm_render::{RenderError, Renderer};
use storm_visibility::Culling;
use storm_world::{SkyTime, World};

use super::{Director, Shot, Sight};

pub struct Stages;

impl storm_jobs::Stages for Stages {
    type Context<'a> = Frame<'a>;
}

pub struct Frame<'a> {
    pub(super) director: Mutex<&'a mut dyn Director>,
    pub(super) world: RwLock<&'a mut World>,
    pub(super) sight: Mutex<&'a mut Sight>,
    pub(super) uploads: Mutex<&'a mut Vec<Upload>>,
    pub(super) renderer: Mutex<&'a mut Renderer>,
    /// The number of draw commands.
    pub(super) outcome: Mutex<Result<u32, RenderError>>,
    pub(super) radius: u32,
    pub(super) upload_bytes: usize,
    pub(super) culling: Culling,
    pub(super) frozen: Option<Shot>,
    pub(super) time: SkyTime,
}

pub(super) fn build() -> Result<Graph<Stages>, CycleError> {
    let mut graph = GraphBuilder::<Stages>::new();
    // A chain stays on one thread and wakes none. The jobs that can be large spread their own work over the pool.
    let chain = [
        graph.job("simulate", simulate),
        graph.job("stream", stream),
        graph.job("upload", upload),
        graph.job("flood", flood),
        graph.job("partition", partition),
        graph.job("pose", pose),
        graph.job("list live", list_live),
        graph.job("record", record),
    ];
    chain.windows(2).for_each(|pair| graph.order(pair[0], pair[1]));
    graph.build()
}

fn simulate(frame: &Frame<'_>, pool: &Pool) {
    frame.sight.lock().shot = frame.director.lock().advance(&mut frame.world.write(), pool);
}

fn stream(frame: &Frame<'_>, pool: &Pool) {
    let viewer = frame.frozen.unwrap_or(frame.sight.lock().shot).camera.eye.cell;
    frame.world.write().stream(viewer, frame.radius, frame.upload_bytes, &mut frame.uploads.lock(), pool);
}

fn upload(frame: &Frame<'_>, _: &Pool) {
    let mut uploads = frame.uploads.lock();
    *frame.outcome.lock() = frame.renderer.lock().upload(&uploads).map(|()| 0);
    uploads.clear();
}

fn flood(frame: &Frame<'_>, pool: &Pool) {
    let (mut world, Sight { shot, flood, live, lists }) = (frame.world.write(), &mut **frame.sight.lock());
    let mut camera = frame.frozen.unwrap_or(*shot).camera;
    (camera.eye, camera.is_multisampled) = (world.clear_of_portals(camera.eye), frame.renderer.lock().samples() > 1);
    flood.run(&world, &camera, frame.culling, lists);
    world.list_live(pool);
    live.find(&world, flood, lists);
    lists.atmosphere = world.atmosphere(frame.time, camera.eye, frame.radius);
}

fn partition(frame: &Frame<'_>, pool: &Pool) {
    let Sight { flood, lists, .. } = &mut **frame.sight.lock();
    storm_visibility::partition(&frame.world.read(), flood, frame.culling, lists, pool);
}

fn pose(frame: &Frame<'_>, pool: &Pool) {
    frame.director.lock().pose(&mut frame.world.write().live, frame.sight.lock().live.seen(), pool);
}

fn list_live(frame: &Frame<'_>, pool: &Pool) {
    let Sight { shot, live, lists, .. } = &mut **frame.sight.lock();
    live.emit(&frame.world.read(), frame.time, shot.light, lists, pool);
}

fn record(frame: &Frame<'_>, pool: &Pool) {
    let (mut outcome, Sight { shot, lists, .. }) = (frame.outcome.lock(), &mut **frame.sight.lock());
    if frame.frozen.is_some() {
        lists.see_from(&shot.camera);
    }
    if outcome.is_ok() {
        *outcome = frame.renderer.lock().record(lists, pool);
    }
}
