//! `cull`: every entity against the frustum, with no grouping to help. One thread on both sides.

use anyhow::{Result, ensure};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use storm_geometry::BLOCK_SIDE;
use storm_visibility::{Camera, Frustum, Vectors, mark_visible};
use storm_world::Spheres;
use ultraviolet::{Rotor3, Vec3};

use crate::measure::{Bench, Comparison, mean_of};

const ENTITIES: usize = 100_000;
const LANDBLOCKS_ACROSS: usize = 25;
const REPEATS: u32 = 8;

/// About the least that an engine keeps for an object: 40 bytes.
#[expect(dead_code, reason = "culling reads only the sphere, but has to step over the rest")]
struct Entity {
    centre: Vec3,
    radius: f32,
    rotation: Rotor3,
    scale: f32,
    model: u32,
}

/// Landblock by landblock, as a loader would list them. That makes the scalar loop's branches easy to predict.
fn entities() -> Vec<Entity> {
    let mut random = Pcg32::seed_from_u64(1);
    let entity = |index: usize| {
        let landblock = index * LANDBLOCKS_ACROSS * LANDBLOCKS_ACROSS / ENTITIES;
        let [x, y] = [landblock / LANDBLOCKS_ACROSS, landblock % LANDBLOCKS_ACROSS]
            .map(|corner| (corner as f32 + random.random::<f32>()) * BLOCK_SIDE);
        let (centre, radius) = (Vec3::new(x, y, random.random_range(0.0..60.0)), random.random_range(0.3..8.0));
        Entity { centre, radius, rotation: Rotor3::identity(), scale: 1.0, model: 0 }
    };
    (0..ENTITIES).map(entity).collect()
}

/// Stops at the first plane that rejects an entity.
fn mark_one_by_one(entities: &[Entity], frustum: &Frustum, eye: Vec3, visible: &mut [bool]) {
    for (entity, visible) in entities.iter().zip(visible) {
        *visible = frustum.meets(entity.centre - eye, entity.radius);
    }
}

pub(crate) fn compare(bench: &Bench) -> Result<Vec<Comparison>> {
    let (entities, mut columns) = (entities(), Spheres::default());
    entities.iter().for_each(|entity| columns.push(entity.centre, entity.radius));
    let middle = LANDBLOCKS_ACROSS as f32 * BLOCK_SIDE / 2.0;
    let eye = Vec3::new(middle, middle, 40.0);
    let camera = Camera::new(Default::default(), Vec3::new(0.4, 1.0, -0.1), 0.935, [1920, 1080]);
    let frustum = Frustum::new(&camera, camera.screen(), 0.0);

    let (mut ours, mut theirs) = (vec![false; ENTITIES], vec![false; ENTITIES]);
    let mut widths = vec![Vectors::widest(true), Vectors::widest(false)];
    widths.dedup();
    let compare = |vectors: Vectors| {
        let mut comparison = bench.compare(
            "scalar loop over structs",
            || Ok(mean_of(REPEATS, || mark_visible(vectors, &columns, &frustum, eye, &mut ours))),
            || Ok(mean_of(REPEATS, || mark_one_by_one(&entities, &frustum, eye, std::hint::black_box(&mut theirs)))),
        )?;
        comparison.vectors = Some(vectors.name());
        ensure!(ours == theirs, "the two sides see different entities");
        let visible = ours.iter().filter(|&&visible| visible).count();
        ensure!((ENTITIES / 5..ENTITIES / 3).contains(&visible), "{visible} entities are in view, not about a quarter");
        Ok(comparison.with_count("visible", visible as u64, visible as u64))
    };
    widths.into_iter().map(compare).collect()
}
