//! `frame-*`: CPU time from a camera to recorded commands. `submitted-*`: on until the device has drawn them.

mod agreement;
mod stage;
mod usual;

use std::cell::RefCell;
use std::time::Duration;

use anyhow::Result;
use storm_jobs::Pool;
use storm_render::Delivery;
use storm_visibility::{Camera, Culling, DrawLists, Flood, LiveDraws, partition};
use storm_world::SkyTime;

use self::agreement::{Counts, compare_lists, compare_pictures};
pub(crate) use self::stage::Scene;
use self::stage::{Design, Stage};
use self::usual::Usual;
use crate::measure::{Bench, Comparison, timed};

const PEER: &str = "the usual design";
/// How many places along the way are drawn by the device.
const PICTURES: usize = 7;
/// Beginning a frame waits for, and resets the commands of, the one this many before it.
const FRAMES_IN_FLIGHT: usize = 2;

/// The client's jobs from `flood` to `record`, in their order.
struct Ours<'a> {
    pool: &'a Pool,
    flood: Flood,
    live: LiveDraws,
    lists: DrawLists,
}

impl Design for Ours<'_> {
    fn pool(&self) -> &Pool {
        self.pool
    }

    fn lists(&self) -> &DrawLists {
        &self.lists
    }

    fn record(&mut self, stage: &mut Stage, camera: &Camera) -> Result<u32> {
        let Self { pool, flood, live, lists } = self;
        flood.run(&stage.world, camera, Culling::default(), lists);
        stage.world.list_live(pool);
        live.find(&stage.world, flood, lists);
        lists.atmosphere = stage.atmosphere();
        partition(&stage.world, flood, Culling::default(), lists, pool);
        stage.pose(live.seen(), pool);
        live.emit(&stage.world, SkyTime::NOON, camera.eye, lists, pool);
        Ok(stage.renderer.record(lists, pool)?)
    }
}

/// The mean over all the frames. The last few come first too, untimed, to clear away the other side's commands.
fn record_all(stage: &mut Stage, design: &mut dyn Design) -> Result<Duration> {
    let (frames, mut total) = (stage.cameras.len(), Duration::ZERO);
    for frame in frames - FRAMES_IN_FLIGHT..2 * frames {
        let camera = stage.cameras[frame % frames];
        stage.simulate(design.pool())?;
        stage.renderer.begin()?;
        let (time, recorded) = timed(|| design.record(stage, &camera));
        recorded?;
        stage.renderer.deliver(Delivery::Discard)?;
        total += if frame < frames { Duration::ZERO } else { time };
    }
    Ok(total / frames as u32)
}

/// One frame, at the next of the places.
fn submit_one(stage: &mut Stage, design: &mut dyn Design, samples: &mut usize) -> Result<Duration> {
    let camera = stage.cameras[*samples % PICTURES * stage.cameras.len() / PICTURES];
    *samples += 1;
    stage.renderer.begin()?;
    let (time, drawn) = timed(|| -> Result<()> {
        design.record(stage, &camera)?;
        stage.renderer.deliver(Delivery::Offscreen)?;
        (0..FRAMES_IN_FLIGHT).try_for_each(|_| Ok(stage.renderer.begin().map(drop)?))
    });
    drawn.map(|()| time)
}

fn compare(
    bench: &Bench,
    scene: Scene,
    sample: impl Fn(&mut Stage, &mut dyn Design, &mut usize) -> Result<Duration>,
) -> Result<Vec<Comparison>> {
    let mut stage = Stage::new(scene, &bench.pool)?;
    let (flood, live, lists) = Default::default();
    let (mut ours, mut usual) = (Ours { pool: &bench.pool, flood, live, lists }, Usual::new(&stage.world));
    let Counts { draw_commands, instances, triangles } = compare_lists(&mut stage, [&mut ours, &mut usual])?;
    compare_pictures(&mut stage, [&mut ours, &mut usual], if bench.is_quick { 1 } else { PICTURES })?;
    let (stage, [mut our_samples, mut their_samples]) = (RefCell::new(stage), [0; 2]);
    let comparison = bench.compare(
        PEER,
        || sample(&mut stage.borrow_mut(), &mut ours, &mut our_samples),
        || sample(&mut stage.borrow_mut(), &mut usual, &mut their_samples),
    )?;
    let counts = [("draw_commands", draw_commands), ("instances", instances), ("triangles", triangles)];
    Ok(vec![counts.into_iter().fold(comparison, |all, (name, [ours, theirs])| all.with_count(name, ours, theirs))])
}

pub(crate) fn recorded(bench: &Bench, scene: Scene) -> Result<Vec<Comparison>> {
    compare(bench, scene, |stage, design, _| record_all(stage, design))
}

pub(crate) fn submitted(bench: &Bench, scene: Scene) -> Result<Vec<Comparison>> {
    compare(bench, scene, submit_one)
}
