//! The script of the bench's own scenes: a camera on a route, and perhaps live entities before it.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use storm_frame::Engine;
use storm_geometry::{Place, Position};
use storm_host::Host;
use storm_launch::Provenance;
use storm_link::{Offline, Replay};
use storm_net::{Change, Note, ServerMessage, Traffic, WorldMessage};
use storm_play::{FIXED_STEP, Mirror};

use super::script::Script;
use crate::route::Route;

pub(super) const OTHER_FILES: &str = "the flight was recorded in other files";

const FIGURES: usize = 150;
const PARTICLES: usize = 2000;

/// So many times 150 figures and 2,000 particles, round `centre`.
pub(super) fn crowd(engine: &Engine, times: usize, centre: Position) -> Result<Mirror> {
    let mut mirror = Mirror::new(&engine.world, Box::new(Offline::new(Host::default())))?;
    add_crowd(&mut mirror, engine, [FIGURES * times, PARTICLES * times], centre);
    Ok(mirror)
}

pub(super) fn add_crowd(mirror: &mut Mirror, engine: &Engine, [figures, particles]: [usize; 2], centre: Position) {
    let events = crate::crowd(figures, particles, centre, crate::ground_of(&engine.world.land));
    events.into_iter().for_each(|(guid, event)| mirror.actors.apply(guid, event));
}

/// How many messages of a recording it takes to reach the moment with the most objects about.
fn busiest_moment(path: &Path) -> Result<usize> {
    let (mut about, mut best) = (rustc_hash::FxHashSet::default(), (0, 0));
    for (index, recorded) in storm_link::read(path)?.enumerate() {
        let traffic = recorded?.traffic;
        if let Traffic::Server(Ok(ServerMessage::Note(Note::Opening(_)))) = traffic {
            about.clear();
        }
        let Traffic::Server(Ok(ServerMessage::World(message))) = traffic else { continue };
        match message {
            WorldMessage::Create(object) => about.extend(object.physics.location.map(|_| object.guid)),
            WorldMessage::Change { guid, change: Change::Delete, .. } => _ = about.remove(&guid),
            WorldMessage::Teleport(_) => about.clear(),
            _ => {}
        }
        best = if about.len() > best.0 { (about.len(), index + 1) } else { best };
    }
    Ok(best.1)
}

/// A recording from its busiest moment on, and where its player then is.
pub(super) fn replay(engine: &Engine, path: &Path) -> Result<(Mirror, Place)> {
    let mut mirror = Mirror::new(&engine.world, Box::new(Replay::open(path, busiest_moment(path)?)?))?;
    mirror.listen(0.0, Position::default(), |_| {});
    let place = mirror.state.whereabouts.with_context(|| format!("{} shows nobody in the world", path.display()))?;
    Ok((mirror, place))
}

pub(super) struct Flyby {
    pub(super) route: Route,
    /// Goes the same way first, to find what must be loaded.
    scout: Route,
    start: Route,
    mirror: Option<Mirror>,
    /// Set for a recorded flight, which may go through cells that these files lack.
    pub(super) files: Option<Provenance>,
}

impl Flyby {
    /// Gets the live entities under way.
    pub(super) fn new(route: Route, mut mirror: Option<Mirror>, engine: &mut Engine) -> Result<Self> {
        mirror.iter_mut().try_for_each(|mirror| mirror.settle(route.eye, false, engine))?;
        Ok(Self { scout: route.clone(), start: route.clone(), route, mirror, files: None })
    }
}

impl Script for Flyby {
    fn rewind(&mut self) {
        (self.route, self.scout) = (self.start.clone(), self.start.clone());
    }

    fn load(&mut self, engine: &mut Engine, progress: f32) -> Result<bool> {
        self.scout.progress = progress;
        self.scout.travel(&engine.world);
        let eye = self.scout.eye;
        let was_missing = match &mut self.mirror {
            Some(mirror) => {
                mirror.listen(FIXED_STEP, eye, |_| {});
                mirror.finish_loading(eye, engine)?
            }
            None => engine.load_around(eye.cell)?,
        };
        if let Some(files) = &self.files {
            let is_there = !eye.cell.is_indoor() || engine.world.cell(eye.cell).is_some();
            ensure!(is_there, "{OTHER_FILES}: there is no cell {} in {files}", eye.cell);
        }
        Ok(was_missing)
    }

    fn record(&mut self, engine: &mut Engine, progress: f32, size: [u32; 2]) -> Result<u32> {
        (self.route.progress, self.route.size) = (progress, size);
        match &mut self.mirror {
            Some(mirror) => engine.record(&mut mirror.before(&mut self.route, FIXED_STEP)),
            None => engine.record(&mut self.route),
        }
    }
}
