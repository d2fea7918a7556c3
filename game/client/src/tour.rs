//! What `portalstorm` does with no display: a short flight offscreen, and a picture.

use std::fmt;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;
use storm_config::Provenance;
use storm_launch::{Launch, aim, behind_player};
use storm_measure::{Percentiles, Route};
use storm_render::{Delivery, Picture};
use storm_settings::DEFAULT_FOV;

use crate::common::Common;
use crate::{output, pictures};

const FRAMES: u16 = 60;
const FLIGHT_SIZE: [u32; 2] = [640, 360];
const PICTURE_SIZE: [u32; 2] = [1280, 720];
const PICTURE: &str = "portalstorm-tour.png";

#[derive(Serialize)]
struct Report {
    device: String,
    frames: u16,
    cpu_ms: Percentiles,
    frame_ms: Percentiles,
    picture: &'static str,
    #[serde(flatten)]
    provenance: Provenance,
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = FLIGHT_SIZE;
        writeln!(formatter, "{} frames of {width}x{height} on {}, in {}", self.frames, self.device, self.provenance)?;
        writeln!(formatter, "CPU for a frame: {}\nwhole frame:     {}", self.cpu_ms, self.frame_ms)?;
        write!(formatter, "saved {}", self.picture)
    }
}

pub(crate) fn run(common: &Common, launch: &Launch, why: impl fmt::Display) -> Result<()> {
    output::note(format_args!("There is no display, so here is a short tour offscreen ({why})."));
    output::ensure_free(Path::new(PICTURE), common.trace.as_deref())?;
    output::ensure_writable(Path::new(PICTURE))?;
    let (picture, report) = launch.undisturbed(|| fly(common, launch))?;
    pictures::save_png(Path::new(PICTURE), picture.size, &picture.rgba)?;
    output::report(common.json, &report)
}

fn fly(common: &Common, launch: &Launch) -> Result<(Picture, Report)> {
    let mut engine = launch.offscreen(&launch.rendering)?;
    launch.arrive(&mut engine, &launch.start)?;
    let (picture, _) = behind_player(launch, &mut engine, DEFAULT_FOV, PICTURE_SIZE)?;

    let camera = aim(&mut engine, &launch.start, None, DEFAULT_FOV, FLIGHT_SIZE)?;
    let name = common.at.map_or(launch.provenance.is_demo.then_some("town"), |at| at.name);
    let mut route = Route::named(camera.eye, name);
    route.size = FLIGHT_SIZE;
    let (mut cpu, mut whole) = (Vec::new(), Vec::new());
    for frame in 0..FRAMES {
        common.interrupt.check()?;
        let begun = Instant::now();
        engine.begin()?;
        route.progress = f32::from(frame) / f32::from(FRAMES);
        let recording = Instant::now();
        engine.record(&mut route)?;
        cpu.push(recording.elapsed().as_secs_f64() * 1e3);
        engine.renderer.deliver(Delivery::Offscreen)?;
        whole.push(begun.elapsed().as_secs_f64() * 1e3);
        engine.load_around(route.eye.cell)?;
    }
    engine.ensure_valid()?;
    let (device, provenance) = (engine.renderer.device().name.clone(), launch.provenance.clone());
    let (cpu_ms, frame_ms) = (Percentiles::of(cpu), Percentiles::of(whole));
    Ok((picture, Report { device, frames: FRAMES, cpu_ms, frame_ms, picture: PICTURE, provenance }))
}
