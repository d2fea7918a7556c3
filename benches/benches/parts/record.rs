//! Recording a frame's commands, which are never submitted. Needs a Vulkan driver.

use criterion::Criterion;
use portalstorm_benches::scene::{PLACES, Scene};
use storm_jobs::Pool;
use storm_render::{Delivery, Options, Renderer};
use storm_visibility::{Culling, LiveDraws, partition};
use storm_world::{Live, SkyTime};

pub(crate) fn run(criterion: &mut Criterion) {
    let (mut group, pool) = (criterion.benchmark_group("record"), Pool::new(2));
    for (name, radius) in PLACES {
        let mut renderer = Renderer::offscreen(&Options::default(), &pool).unwrap();
        let Scene { world, flood, mut lists, .. } = Scene::named(name, radius, renderer.limits(), &pool, |uploads| {
            renderer.begin().unwrap();
            renderer.upload(uploads).unwrap();
            renderer.deliver(Delivery::Discard).unwrap();
        })
        .unwrap();
        partition(&world, &flood, Culling::default(), &mut lists, &pool);
        LiveDraws::default().emit(&world, &Live::default(), SkyTime::NOON, lists.camera.eye, &mut lists, &pool);
        group.bench_function(name, |b| {
            b.iter(|| {
                renderer.begin().unwrap();
                renderer.record(&lists, &pool).unwrap();
                renderer.deliver(Delivery::Discard).unwrap();
            })
        });
    }
    group.finish();
}
