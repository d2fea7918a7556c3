//! Finding, placing, sorting and joining the parts of a crowd.

use std::time::Instant;

use criterion::Criterion;
use portalstorm_benches::crowd::Crowd;
use portalstorm_benches::scene::Scene;
use storm_jobs::Pool;
use storm_visibility::LiveDraws;
use storm_world::{Live, SkyTime};

pub(crate) fn run(criterion: &mut Criterion) {
    let (mut group, pool) = (criterion.benchmark_group("live"), Pool::new(1));
    let mut scene = Scene::named("town", 1, Default::default(), &pool, |_| {}).unwrap();
    let (eye, mut live, mut draws) = (scene.camera.eye, Live::default(), LiveDraws::default());
    let mut centre = eye;
    centre.point += scene.camera.forward * 20.0;
    let mut crowd = Crowd::gather(&scene.world, centre).unwrap();
    (0..Crowd::SETTLING_FRAMES).for_each(|_| drop(crowd.advance(&scene.world, &mut live, eye, &pool)));
    let mut once = || {
        crowd.advance(&scene.world, &mut live, eye, &pool);
        scene.run_flood();
        let start = Instant::now();
        live.relist(&scene.world, &pool);
        draws.find(&scene.world, &live, &scene.flood, &scene.lists);
        crowd.actors.pose(&mut live, draws.seen(), &pool);
        draws.emit(&scene.world, &live, SkyTime::NOON, eye, &mut scene.lists, &pool);
        start.elapsed()
    };
    group.bench_function("crowd", |b| b.iter_custom(|count| (0..count).map(|_| once()).sum()));
    group.finish();
}
