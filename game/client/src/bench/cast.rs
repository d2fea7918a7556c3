//! The live entities of a scene.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use storm_geometry::{Place, Position};
use storm_net::{Change, ServerMessage, Traffic, WorldMessage};

use crate::engine::Engine;
use crate::living::{FIXED_STEP, Living};
use crate::net::chat::Log;
use crate::net::playback::{self, Playback};
use crate::route::Flight;

const FIGURES: usize = 150;
const PARTICLES: usize = 2000;

/// None, a crowd that walks by itself, or a recorded one.
#[derive(Default)]
pub(super) struct Cast {
    living: Option<Living>,
    playback: Option<Playback>,
}

/// How many messages of a recording it takes to reach the moment with the most objects about.
fn busiest_moment(path: &Path) -> Result<usize> {
    let (mut about, mut best) = (rustc_hash::FxHashSet::default(), (0, 0));
    for (index, recorded) in playback::read(path)?.enumerate() {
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

impl Cast {
    /// So many times 150 figures and 2,000 particles, round `centre`.
    pub(super) fn crowd(engine: &Engine, times: usize, centre: Position) -> Result<Self> {
        let (mut living, land) = (Living::new(&engine.world, false)?, &engine.world.land);
        let ground = |at: Position| {
            land.terrain(at.cell.landblock()).map_or(0.0, |terrain| terrain.ground(at.point.x, at.point.y).height)
        };
        let events = storm_life::crowd(&storm_demo::population(), FIGURES * times, PARTICLES * times, centre, ground);
        events.into_iter().for_each(|(guid, event)| living.life.apply(guid, event));
        Ok(Self { living: Some(living), playback: None })
    }

    /// A recording from its busiest moment on, and where its player then is.
    pub(super) fn recorded(engine: &Engine, path: &Path) -> Result<(Self, Place)> {
        let (mut living, mut playback) = (Living::new(&engine.world, false)?, Playback::open(path)?);
        playback.skip(busiest_moment(path)?, &mut living.life)?;
        let place = playback
            .place(&engine.world.live)
            .with_context(|| format!("{} shows nobody in the world", path.display()))?;
        Ok((Self { living: Some(living), playback: Some(playback) }, place))
    }

    /// Gets them under way.
    pub(super) fn settle(&mut self, engine: &mut Engine, eye: Position) -> Result<()> {
        self.living.iter_mut().try_for_each(|living| living.settle(eye, engine))
    }

    /// Takes in a frame's messages and waits for all that a frame from `eye` needs. Says whether any was missing.
    pub(super) fn load(&mut self, engine: &mut Engine, eye: Position) -> Result<bool> {
        let Some(living) = &mut self.living else { return engine.load_around(eye.cell) };
        let step = Duration::from_secs_f32(FIXED_STEP);
        self.playback.iter_mut().for_each(|playback| playback.play(step, &mut living.life, &mut Log::default()));
        living.finish_loading(eye, engine)
    }

    pub(super) fn record(&mut self, engine: &mut Engine, flight: &mut Flight) -> Result<u32> {
        match &mut self.living {
            Some(living) => engine.record(&mut living.before(flight, FIXED_STEP)),
            None => engine.record(flight),
        }
    }
}
