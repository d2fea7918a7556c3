//! The portal flood alone.

mod scene;

use criterion::{Criterion, criterion_group, criterion_main};
use scene::{PLACES, Scene};
use storm_jobs::Pool;

fn flood(criterion: &mut Criterion) {
    let (mut group, pool) = (criterion.benchmark_group("flood"), Pool::new(2));
    for (name, radius) in PLACES {
        let mut scene = Scene::new(name, radius, 2048, &pool, |_| {});
        group.bench_function(name, |b| b.iter(|| scene.run_flood()));
    }
    group.finish();
}

criterion_group!(benches, flood);
criterion_main!(benches);
