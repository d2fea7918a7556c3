//! The portal flood alone.

use criterion::Criterion;
use portalstorm_benches::scene::{PLACES, Scene};
use storm_jobs::Pool;

pub(crate) fn run(criterion: &mut Criterion) {
    let (mut group, pool) = (criterion.benchmark_group("flood"), Pool::new(2));
    for (name, radius) in PLACES {
        let mut scene = Scene::named(name, radius, Default::default(), &pool, |_| {}).unwrap();
        group.bench_function(name, |b| b.iter(|| scene.run_flood()));
    }
    group.finish();
}
