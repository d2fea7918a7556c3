//! Filling a frame's views with all that is static.

use criterion::Criterion;
use portalstorm_benches::scene::{PLACES, Scene};
use std::time::Instant;
use storm_jobs::Pool;
use storm_visibility::Culling;

pub(crate) fn run(criterion: &mut Criterion) {
    let (mut group, pool) = (criterion.benchmark_group("partition"), Pool::new(2));
    for (name, radius) in PLACES {
        let mut scene = Scene::named(name, radius, Default::default(), &pool, |_| {}).unwrap();
        let (start, mut frames) = (scene.camera.eye.point, 0_u32);
        let mut once = || {
            // To and fro at a run, so that plans are made as well as kept. Rooms have none.
            if !scene.camera.eye.cell.is_indoor() {
                frames += 1;
                scene.camera.eye.point.x = start.x + (frames as f32 / 30.0).sin() * 5.0;
            }
            // The flood empties the lists, and is not timed.
            scene.run_flood();
            let start = Instant::now();
            storm_visibility::partition(&scene.world, &scene.flood, Culling::default(), &mut scene.lists, &pool);
            start.elapsed()
        };
        group.bench_function(name, |b| b.iter_custom(|count| (0..count).map(|_| once()).sum()));
    }
    group.finish();
}
