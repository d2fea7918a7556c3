//! `frame-*`: CPU time from a camera to recorded commands. `submitted-*`: on until the device has drawn them.

mod agreement;
mod stage;
mod usual;

use std::cell::RefCell;
use std::time::Duration;

use anyhow::Result;
use storm_jobs::Pool;
use storm_render::Delivery;
use storm_visibility::{Camera, Culling, Draw, DrawLists, Flood, LiveDraws, partition};
use storm_world::SkyTime;

use self::agreement::{Counts, compare_lists, compare_pictures};
pub(crate) use self::stage::Scene;
use self::stage::{Design, Stage};
use self::usual::Usual;
use crate::measure::{Bench, Comparison, timed};

const PEER: &str = "the usual design";
/// How many places along the way are drawn by the device.
const PICTURES: usize = 3;
/// Beginning a frame waits for, and resets the commands of, the one this many before it.
const FRAMES_IN_FLIGHT: usize = 2;

/// The frame's jobs from the camera to recorded commands.
struct Ours<'a> {
    pool: &'a Pool,
    flood: Flood,
    live: LiveDraws,
    lists: DrawLists,
    culling: Culling,
}

impl Design for Ours<'_> {
    fn pool(&self) -> &Pool {
        self.pool
    }

    fn lists(&self) -> &DrawLists {
        &self.lists
    }

    fn record(&mut self, stage: &mut Stage, camera: &Camera) -> Result<u32> {
        let Self { pool, flood, live, lists, culling } = self;
        flood.run(&stage.world, camera, stage.atmosphere(), *culling, lists);
        stage.live.relist(&stage.world, pool);
        partition(&stage.world, flood, *culling, lists, pool);
        live.find(&stage.world, &stage.live, flood, lists);
        stage.pose(live.seen(), pool);
        live.emit(&stage.world, &stage.live, SkyTime::NOON, camera.eye, lists, pool);
        Ok(stage.renderer.record(lists, pool)?)
    }

    fn contents(&self) -> Vec<(usize, Draw)> {
        let views = self.lists.views().iter().enumerate();
        views
            .flat_map(|(number, view)| {
                view.contents().map(move |(run, instances)| (number, Draw::new(&run, instances)))
            })
            .collect()
    }

    fn set_skyline(&mut self, is_on: bool) {
        self.culling.skyline = is_on;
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

/// One frame, until the device has finished it.
fn submit(stage: &mut Stage, design: &mut dyn Design, camera: &Camera) -> Result<Duration> {
    stage.renderer.begin()?;
    let (time, finished) = timed(|| -> Result<_> {
        design.record(stage, camera)?;
        stage.renderer.deliver(Delivery::Offscreen)?;
        Ok((0..FRAMES_IN_FLIGHT).try_for_each(|_| stage.renderer.begin().map(drop))?)
    });
    finished.map(|()| time)
}

fn prepare(bench: &Bench, scene: Scene) -> Result<(Stage, Ours<'_>, Usual)> {
    let (stage, (flood, live, lists)) = (Stage::new(scene, bench.is_quick, &bench.pool)?, Default::default());
    let usual = Usual::new(&stage.world);
    Ok((stage, Ours { pool: &bench.pool, flood, live, lists, culling: Culling::default() }, usual))
}

/// The lists are checked against each other all along the way.
pub(crate) fn recorded(bench: &Bench, scene: Scene) -> Result<Vec<Comparison>> {
    let (mut stage, mut ours, mut usual) = prepare(bench, scene)?;
    let Counts { draw_commands, instances, triangles } = compare_lists(&mut stage, [&mut ours, &mut usual])?;
    let stage = RefCell::new(stage);
    let sample = |design: &mut dyn Design| record_all(&mut stage.borrow_mut(), design);
    let comparison = bench.compare(PEER, || sample(&mut ours), || sample(&mut usual))?;
    let counts = [("draw_commands", draw_commands), ("instances", instances), ("triangles", triangles)];
    Ok(vec![counts.into_iter().fold(comparison, |all, (name, [ours, theirs])| all.with_count(name, ours, theirs))])
}

/// The pictures are checked against each other. A sample is the mean over them.
pub(crate) fn submitted(bench: &Bench, scene: Scene) -> Result<Vec<Comparison>> {
    let (mut stage, mut ours, mut usual) = prepare(bench, scene)?;
    let count = if bench.is_quick { 1 } else { PICTURES };
    let cameras = Vec::from_iter((0..count).map(|index| stage.cameras[index * stage.cameras.len() / count]));
    cameras.iter().try_for_each(|camera| compare_pictures(&mut stage, [&mut ours, &mut usual], camera))?;
    let mut overdraw = |design: &dyn Design| -> Result<_> {
        let census = stage.renderer.take_census(design.lists(), design.pool())?;
        Ok(census.overdraw().map(|overdraw| (100.0 * overdraw).round() as u64))
    };
    let (overdraws, stage) = (overdraw(&ours)?.zip(overdraw(&usual)?), RefCell::new(stage));
    let sample = |design: &mut dyn Design| {
        let times = cameras.iter().map(|camera| submit(&mut stage.borrow_mut(), design, camera));
        Ok(times.sum::<Result<Duration>>()? / count as u32)
    };
    let comparison = bench.compare(PEER, || sample(&mut ours), || sample(&mut usual))?;
    Ok(vec![
        overdraws.into_iter().fold(comparison, |all, (ours, theirs)| all.with_count("overdraw_percent", ours, theirs)),
    ])
}
