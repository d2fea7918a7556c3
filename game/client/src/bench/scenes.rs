//! What each scene flies.

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use storm_frame::Engine;
use storm_geometry::{BLOCK_SIDE, Place, Position};
use storm_play::EYE_HEIGHT;
use storm_play::FIXED_STEP;
use storm_settings::DEFAULT_RADIUS;
use storm_settings::name_of;
use ultraviolet::Vec3;

use super::Options;
use super::population::Population;
use crate::launch::Launch;
use crate::places::PlaceOption;
use crate::route::Flight;

/// The frame rate of the scenes that run in real time.
pub(super) const PACED_FPS: u32 = 240;
const FLIGHT_METRES_PER_SECOND: f32 = 150.0;
/// Above the highest ground on the way.
const FLIGHT_CLEARANCE: f32 = 40.0;
/// Where `teleport` goes, in turn. Each is out of range of the one before.
const TELEPORTS: [&str; 5] = ["town", "forest", "big-dungeon", "horizon", "dungeon"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Scene {
    /// Through the streets
    Town,
    /// Through the inn's rooms
    Inn,
    /// Through a dungeon of about 400 cells
    Dungeon,
    /// Through a dungeon of 4,200 cells
    BigDungeon,
    /// A turn among trees, at radius 12
    Forest,
    /// A turn on a summit, at radius 25
    Horizon,
    /// 150 figures of 34 parts and 2,000 particles
    Crowd,
    /// Ten times that
    #[value(name = "crowd-10x")]
    Crowd10x,
    /// 150 m/s for 30 s in real time at 240 fps, streaming
    Flight,
    /// A jump each second in real time, never waiting for the load
    Teleport,
    /// Across 6,000 landblocks, waiting for each load, to watch memory
    Trip,
    /// A turn at --at, in any files
    Place,
    /// What --replay chooses
    #[value(hide = true)]
    Replay,
    /// What --flight chooses
    #[value(hide = true)]
    Recorded,
}

fn named(name: &str) -> Result<Place> {
    name.parse::<PlaceOption>().map_err(|error| anyhow!(error))?.resolve(true)
}

/// The eyes that `teleport` goes through.
pub(super) fn teleport_eyes() -> Result<Vec<Position>> {
    let above = |feet: Position| Position { point: feet.point + Vec3::unit_z() * EYE_HEIGHT, ..feet };
    TELEPORTS.into_iter().map(|name| Ok(above(named(name)?.position()))).collect()
}

impl Scene {
    pub(super) fn name(self) -> String {
        name_of(&self)
    }

    pub(super) fn radius(self) -> u32 {
        match self {
            Self::Forest => 12,
            Self::Horizon => 25,
            _ => DEFAULT_RADIUS,
        }
    }

    pub(super) fn frames(self) -> u32 {
        match self {
            Self::Flight => 30 * PACED_FPS,
            Self::Teleport => 10 * PACED_FPS,
            // Each frame is a landblock further on, which at the default radius brings in 17 more.
            Self::Trip => 360,
            _ => 1000,
        }
    }

    /// How many times 150 figures and 2,000 particles it has.
    fn crowds(self) -> usize {
        match self {
            Self::Crowd => 1,
            Self::Crowd10x => 10,
            _ => 0,
        }
    }

    /// Whether it runs against the clock, with no wait for what is still loading.
    fn is_paced(self) -> bool {
        matches!(self, Self::Flight | Self::Teleport)
    }

    /// Whether most of its frames have something to load.
    pub(super) fn streams(self) -> bool {
        self.is_paced() || self == Self::Trip
    }

    /// The seconds that each of its frames stands for.
    pub(super) fn step(self) -> f32 {
        if self.is_paced() { 1.0 / PACED_FPS as f32 } else { FIXED_STEP }
    }

    /// Loads its start, and lays out its `frames` frames.
    pub(super) fn flight(
        self,
        launch: &Launch,
        engine: &mut Engine,
        frames: u32,
        options: &Options,
        warnings: &mut Vec<String>,
    ) -> Result<(Flight, Population)> {
        let (mut population, size) = (Population::default(), options.size);
        let place = match self {
            Self::Replay => {
                let place;
                (population, place) = Population::recorded(
                    engine,
                    options.replay.as_deref().context("that scene needs --replay F.pcap")?,
                )?;
                place
            }
            Self::Place => launch.start,
            Self::Flight | Self::Trip => named("forest")?,
            Self::Crowd | Self::Crowd10x => named("town")?,
            Self::Teleport => named(TELEPORTS[0])?,
            _ => named(&self.name())?,
        };
        let mut eye = match launch.arrive(engine, &place) {
            Err(why) if self == Self::Replay && engine.world.is_loaded() => {
                let why = why.context("the recording's place cannot be drawn");
                // No server's place is in the demo world, so whoever asks for that is not after the picture.
                ensure!(launch.common.files.wants_demo(), "{why:#}. With --demo, its messages alone are timed");
                let warning = format!("{why:#}. Only its messages are timed");
                tracing::warn!("{warning}");
                warnings.extend((!warnings.contains(&warning)).then_some(warning));
                place.position()
            }
            arrived => arrived?,
        };
        eye.point.z += EYE_HEIGHT;
        let eye = engine.world.locate(eye);
        if self.crowds() > 0 {
            population = Population::crowd(engine, self.crowds(), place.position())?;
        }
        let flight = match self {
            Self::Flight => overland(engine, eye, frames as f32 / PACED_FPS as f32 * FLIGHT_METRES_PER_SECOND, size),
            Self::Trip => overland(engine, eye, frames as f32 * BLOCK_SIDE, size),
            Self::Crowd | Self::Crowd10x => over_crowd(eye, self.crowds(), size),
            Self::Teleport | Self::Place | Self::Replay => Flight::new(eye, [], size),
            _ => Flight::along_route(eye, Some(&self.name()), size),
        };
        population.settle(engine, flight.eye)?;
        Ok((flight, population))
    }
}

/// Drifts towards a crowd round `centre`, from where all of it is in view.
fn over_crowd(centre: Position, crowds: usize, size: [u32; 2]) -> Flight {
    let away = Vec3::new(0.0, -22.0, 24.0) * (crowds as f32).sqrt();
    let eye = Position::outdoors(centre.cell.landblock(), centre.point + away).unwrap_or(centre);
    Flight::new(eye, [eye.point - away * 0.02], size)
}

/// Round a square of the map's middle, clear of the ground.
fn overland(engine: &Engine, mut eye: Position, metres: f32, size: [u32; 2]) -> Flight {
    const SIDE: usize = 90;
    let home = eye.cell.landblock();
    let (east, north) = (if home.x < 128 { 1 } else { -1 }, if home.y < 128 { 1 } else { -1 });
    let steps = [(east, 0), (0, north), (-east, 0), (0, -north)].into_iter().flat_map(|step| [step; SIDE]).cycle();
    let above = |(x, y): (i32, i32)| {
        let terrain = home.step(x, y).and_then(|landblock| engine.world.land.terrain(landblock));
        let highest = terrain.map_or(0.0, |terrain| (0..81).map(|index| terrain.vertex(index).z).fold(0.0, f32::max));
        Vec3::new(eye.point.x + x as f32 * BLOCK_SIDE, eye.point.y + y as f32 * BLOCK_SIDE, highest + FLIGHT_CLEARANCE)
    };
    let blocks = steps.scan((0, 0), |at, step| Some(std::mem::replace(at, (at.0 + step.0, at.1 + step.1))));
    let mut points: Vec<Vec3> = blocks.take((metres / BLOCK_SIDE) as usize + 2).map(above).collect();
    let last = points.len() - 1;
    points[last] = points[last - 1] + (points[last] - points[last - 1]) * (metres / BLOCK_SIDE).fract();
    eye.point = points.remove(0);
    let mut flight = Flight::new(eye, points, size);
    flight.rise = -0.15;
    flight
}
