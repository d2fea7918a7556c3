//! The live entities of a scene.

use std::path::Path;

use anyhow::{Context, Result};
use storm_frame::Engine;
use storm_geometry::{Place, Position};
use storm_host::Host;
use storm_link::{Offline, Replay};
use storm_net::{Change, ServerMessage, Traffic, WorldMessage};
use storm_play::{FIXED_STEP, Mirror};

use crate::route::Flight;

const FIGURES: usize = 150;
const PARTICLES: usize = 2000;

/// None, a crowd that walks by itself, or a recorded one.
#[derive(Default)]
pub(super) struct Population {
    mirror: Option<Mirror>,
}

/// How many messages of a recording it takes to reach the moment with the most objects about.
fn busiest_moment(path: &Path) -> Result<usize> {
    let (mut about, mut best) = (rustc_hash::FxHashSet::default(), (0, 0));
    for (index, recorded) in storm_link::read(path)?.enumerate() {
        let Traffic::Server(Ok(ServerMessage::World(message))) = recorded?.traffic else { continue };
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

impl Population {
    /// So many times 150 figures and 2,000 particles, round `centre`.
    pub(super) fn crowd(engine: &Engine, times: usize, centre: Position) -> Result<Self> {
        let (mut mirror, land) =
            (Mirror::new(&engine.world, Box::new(Offline::new(Host::default())))?, &engine.world.land);
        let ground = |at: Position| {
            land.terrain(at.cell.landblock()).map_or(0.0, |terrain| terrain.ground(at.point.x, at.point.y).height)
        };
        let events = storm_actors::crowd(&storm_demo::population(), FIGURES * times, PARTICLES * times, centre, ground);
        events.into_iter().for_each(|(guid, event)| mirror.actors.apply(guid, event));
        Ok(Self { mirror: Some(mirror) })
    }

    /// A recording from its busiest moment on, and where its player then is.
    pub(super) fn recorded(engine: &Engine, path: &Path) -> Result<(Self, Place)> {
        let mut mirror = Mirror::new(&engine.world, Box::new(Replay::open(path, busiest_moment(path)?)?))?;
        mirror.listen(0.0, Position::default(), |_| {});
        let place =
            mirror.state.whereabouts.with_context(|| format!("{} shows nobody in the world", path.display()))?;
        Ok((Self { mirror: Some(mirror) }, place))
    }

    /// Gets them under way.
    pub(super) fn settle(&mut self, engine: &mut Engine, eye: Position) -> Result<()> {
        self.mirror.iter_mut().try_for_each(|mirror| mirror.settle(eye, false, engine))
    }

    /// Takes in a frame's messages and waits for all that a frame from `eye` needs. Says whether any was missing.
    pub(super) fn load(&mut self, engine: &mut Engine, eye: Position) -> Result<bool> {
        let Some(mirror) = &mut self.mirror else { return engine.load_around(eye.cell) };
        mirror.listen(FIXED_STEP, eye, |_| {});
        mirror.finish_loading(eye, engine)
    }

    pub(super) fn record(&mut self, engine: &mut Engine, flight: &mut Flight) -> Result<u32> {
        match &mut self.mirror {
            Some(mirror) => engine.record(&mut mirror.before(flight, FIXED_STEP)),
            None => engine.record(flight),
        }
    }
}
