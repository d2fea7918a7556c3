//! What `portalstorm` does with no display: a short flight offscreen, and a picture.

use std::fmt;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;
use storm_render::{Delivery, Picture};
use storm_settings::DEFAULT_FOV;
use storm_setup::Source;

use crate::camera::{aim, behind_player};
use crate::route::Flight;
use crate::session::Session;
use crate::spread::Spread;
use crate::{output, pictures};

const FRAMES: u16 = 60;
const FLIGHT_SIZE: [u32; 2] = [640, 360];
const PICTURE_SIZE: [u32; 2] = [1280, 720];
const PICTURE: &str = "portalstorm-tour.png";

#[derive(Serialize)]
struct Report {
    device: String,
    frames: u16,
    cpu_ms: Spread,
    frame_ms: Spread,
    picture: &'static str,
    #[serde(flatten)]
    source: Source,
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = FLIGHT_SIZE;
        writeln!(formatter, "{} frames of {width}x{height} on {}, in {}", self.frames, self.device, self.source)?;
        writeln!(formatter, "CPU for a frame: {}\nwhole frame:     {}", self.cpu_ms, self.frame_ms)?;
        write!(formatter, "saved {}", self.picture)
    }
}

pub(crate) fn run(session: &Session, why: impl fmt::Display) -> Result<()> {
    output::note(format_args!("There is no display, so here is a short tour offscreen ({why})."));
    output::ensure_free(Path::new(PICTURE), session.common.trace.as_deref())?;
    output::ensure_writable(Path::new(PICTURE))?;
    let (picture, report) = session.undisturbed(|| fly(session))?;
    pictures::save_png(Path::new(PICTURE), picture.size, &picture.rgba)?;
    output::report(session.common.json, &report)
}

fn fly(session: &Session) -> Result<(Picture, Report)> {
    let mut engine = session.offscreen(&session.render_options())?;
    session.arrive(&mut engine, &session.start)?;
    let (picture, _) = behind_player(session, &mut engine, DEFAULT_FOV, PICTURE_SIZE)?;

    let camera = aim(&mut engine, &session.start, None, DEFAULT_FOV, FLIGHT_SIZE)?;
    let name = session.common.at.map_or(session.is_demo.then_some("town"), |at| at.name);
    let mut flight = Flight::along_route(camera.eye, name, FLIGHT_SIZE);
    let (mut cpu, mut whole) = (Vec::new(), Vec::new());
    for frame in 0..FRAMES {
        session.common.interrupt.check()?;
        let begun = Instant::now();
        engine.begin()?;
        flight.progress = f32::from(frame) / f32::from(FRAMES);
        let recording = Instant::now();
        engine.record(&mut flight)?;
        cpu.push(recording.elapsed().as_secs_f64() * 1e3);
        engine.renderer.deliver(Delivery::Offscreen)?;
        whole.push(begun.elapsed().as_secs_f64() * 1e3);
        engine.load_around(flight.eye.cell)?;
    }
    engine.ensure_valid()?;
    let (device, source) = (engine.renderer.device().name.clone(), session.source.clone());
    let (cpu_ms, frame_ms) = (Spread::of(cpu), Spread::of(whole));
    Ok((picture, Report { device, frames: FRAMES, cpu_ms, frame_ms, picture: PICTURE, source }))
}
