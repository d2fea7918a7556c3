//! One tick of running bodies in the demo town, with few landblocks loaded and with many.

use std::f32::consts::TAU;

use criterion::{BatchSize, Criterion, Throughput};
use portalstorm_benches::{demo, jobs};
use storm_geometry::{Landblock, Place};
use storm_physics::{Body, Shapes, Solids, Space, TICK};
use storm_world::Land;
use ultraviolet::Vec3;

const RUN_SPEED: f32 = 9.5;
/// Ticks run beforehand, so that the crowd is spread over streets, rooms and stairs, and some of it is against walls.
const SPREADING_TICKS: usize = 30;

fn place(name: &str) -> Place {
    demo::place(name).unwrap()
}

fn load(shapes: &Shapes, land: &Land, centre: Landblock, rings: i32) -> Space {
    let mut space = Space::default();
    for landblock in
        (-rings..=rings).flat_map(|east| (-rings..=rings).filter_map(move |north| centre.step(east, north)))
    {
        space.insert(Solids::load(shapes, landblock, &land.scenery(landblock)));
    }
    space
}

fn tick(space: &Space, body: &mut Body) {
    space.step(body, body.stride * TICK, TICK);
}

fn crowd(space: &Space, count: usize) -> Vec<Body> {
    let starts = ["town", "inn", "inn-upstairs", "cottage", "cellar"].map(place);
    let runner = |index: usize| {
        let (mut body, (east, north)) = (Body::human(), (TAU * index as f32 / count as f32).sin_cos());
        space.place(&mut body, starts[index % starts.len()]).unwrap();
        body.stride = Vec3::new(east, north, 0.0) * RUN_SPEED;
        (0..index % SPREADING_TICKS).for_each(|_| tick(space, &mut body));
        body
    };
    (0..count).map(runner).collect()
}

pub(crate) fn run(criterion: &mut Criterion) {
    let land = demo::land(&jobs::pool()).unwrap();
    let shapes = Shapes::new(land.dats.clone()).unwrap();
    let worlds = [1, 12].map(|rings| load(&shapes, &land, place("town").cell.landblock(), rings));
    let mut group = criterion.benchmark_group("physics/tick");
    for count in [1, 500] {
        group.throughput(Throughput::Elements(count as u64));
        for space in &worlds {
            let bodies = crowd(space, count);
            group.bench_function(format!("{count} bodies, {} landblocks", space.landblocks().count()), |bencher| {
                let run = |bodies: &mut Vec<Body>| bodies.iter_mut().for_each(|body| tick(space, body));
                bencher.iter_batched_ref(|| bodies.clone(), run, BatchSize::NumIterations(64));
            });
        }
    }
}
