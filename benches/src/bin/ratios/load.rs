//! `load-town`: decoding and meshing all that the town needs, from nothing, on two workers and on one.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use anyhow::{Result, ensure};
use portalstorm_benches::{demo, scene};
use storm_jobs::Pool;
use storm_world::World;

use crate::measure::{Bench, Comparison, timed};

const RADIUS: u32 = 8;

/// What was loaded, without its addresses on the device, which depend on the order of loading.
#[derive(Default, PartialEq)]
struct Loaded {
    uploaded_bytes: u64,
    parts: u64,
    hash: u64,
}

impl Loaded {
    fn new(world: &World, uploaded_bytes: u64) -> Self {
        let (mut parts, mut hasher) = (0, DefaultHasher::new());
        for block in world.slots().iter().flatten() {
            parts += block.parts.owners.len() as u64;
            block.parts.owners.hash(&mut hasher);
            let spheres = &block.parts.bounds;
            for column in [&spheres.x, &spheres.y, &spheres.z, &spheres.radius] {
                column.iter().for_each(|value| value.to_bits().hash(&mut hasher));
            }
            for cell in &block.interior.cells {
                (cell.room.id, cell.mesh.is_some(), &cell.parts).hash(&mut hasher);
            }
        }
        Self { uploaded_bytes, parts, hash: hasher.finish() }
    }
}

fn load(pool: &Pool, loaded: &mut Loaded) -> Result<Duration> {
    let (land, cell, mut bytes) = (demo::land(pool)?, demo::place("town")?.cell, 0);
    let (time, world) = timed(|| {
        scene::load(land.clone(), cell, RADIUS, Default::default(), pool, |uploads| {
            bytes += uploads.iter().map(|upload| upload.bytes.len() as u64).sum::<u64>();
        })
    });
    *loaded = Loaded::new(&world?, bytes);
    Ok(time)
}

pub(crate) fn compare(bench: &Bench) -> Result<Vec<Comparison>> {
    let (two, one) = (Pool::new(2), Pool::new(1));
    let (mut ours, mut theirs) = (Loaded::default(), Loaded::default());
    let comparison = bench.compare("1 worker", || load(&two, &mut ours), || load(&one, &mut theirs))?;
    ensure!(ours.parts > 0 && ours == theirs, "two workers load a different town from one");
    let comparison = comparison.with_count("uploaded_bytes", ours.uploaded_bytes, theirs.uploaded_bytes);
    Ok(vec![comparison.with_count("parts", ours.parts, theirs.parts)])
}
