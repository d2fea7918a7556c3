//! The bench's own scenes.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use storm_frame::Engine;
use storm_geometry::{BLOCK_SIDE, Place, Position};
use storm_launch::Launch;
use storm_play::{EYE_HEIGHT, FIXED_STEP};
use storm_settings::DEFAULT_RADIUS;
use ultraviolet::Vec3;

use super::battle::Fought;
use super::figures::Streaming;
use super::flyby::{self, Flyby, OTHER_FILES};
use super::laden::{self, Laden};
use super::played::{Fit, Played, Setting};
use super::run::{PACED_FPS, Run, milliseconds};
use super::script::Plan;
use super::{Bench, MOST_FRAMES};
use crate::flight::Flight;
use crate::percentiles::Percentiles;
use crate::route::Route;

const FLIGHT_METRES_PER_SECOND: f32 = 150.0;
/// Above the highest ground on the way.
const FLIGHT_CLEARANCE: f32 = 40.0;
/// How far the player of a played scene looks to each side.
const LOOK_DEGREES: f32 = 30.0;
/// Where `teleport` goes, in turn. Each is out of range of the one before.
const TELEPORTS: [&str; 5] = ["town", "forest", "big-dungeon", "horizon", "dungeon"];
/// How many frames are rehearsed of a scene that cannot be flown twice alike.
const FEWEST_REHEARSED_FRAMES: u32 = 8;

#[derive(Clone)]
enum Kind {
    /// At the demo's place of the same name, along its route if it has one.
    Named,
    /// So many times 150 figures and 2,000 particles.
    Crowd(usize),
    Played(Setting),
    Battle,
    /// `town` with every panel open; if it is set, they are laid out in every frame.
    Laden(bool),
    Overland,
    Teleport,
    Trip,
    Place,
    Replay {
        path: PathBuf,
        needs_picture: bool,
    },
    Recorded(Arc<Flight>),
}

/// Something to measure.
#[derive(Clone)]
pub struct Scene {
    /// As it is typed.
    pub name: &'static str,
    /// A line of help.
    pub about: &'static str,
    radius: u32,
    frames: u32,
    kind: Kind,
}

fn demo_place(name: &str) -> Result<Place> {
    storm_demo::place(name).with_context(|| format!("the demo world has no {name}"))
}

fn eye_above(feet: Position) -> Position {
    Position { point: feet.point + Vec3::unit_z() * EYE_HEIGHT, ..feet }
}

impl Scene {
    fn new(name: &'static str, kind: Kind, about: &'static str) -> Self {
        Self { name, about, radius: DEFAULT_RADIUS, frames: 1000, kind }
    }

    /// Those that need no file.
    pub fn all() -> [Self; 20] {
        let played = |name, place, crowd, weather, about| {
            Self::new(name, Kind::Played(Setting { place, degrees: LOOK_DEGREES, crowd, weather }), about)
        };
        let (new, overland) = (Self::new, "150 m/s for 30 s in real time at 240 fps, streaming");
        let (teleport, trip) = (
            "A jump each second in real time, never waiting for the load",
            "Across 6,000 landblocks, waiting for each load, to watch memory",
        );
        [
            new("town", Kind::Named, "Through the streets"),
            new("town-interface", Kind::Laden(false), "The same, with every panel open over 300 items"),
            new("town-layout", Kind::Laden(true), "The same, with the panels laid out in every frame"),
            new("inn", Kind::Named, "Through the inn's rooms"),
            new("dungeon", Kind::Named, "Through a dungeon of about 400 cells"),
            new("big-dungeon", Kind::Named, "Through a dungeon of 4,200 cells"),
            Self { radius: 12, ..new("forest", Kind::Named, "A turn among trees, at radius 12") },
            Self { radius: 25, ..new("horizon", Kind::Named, "A turn on a summit, at radius 25") },
            new("crowd", Kind::Crowd(1), "150 figures of 34 parts and 2,000 particles"),
            new("crowd-10x", Kind::Crowd(10), "Ten times that"),
            new("battle", Kind::Battle, "Played: 40 players and 110 monsters fight and cast, seen as `crowd` is"),
            played("market", "town", [40, 800], None, "Played: the square, with 50 people and their particles"),
            played("rain", "town", [0; 2], Some("rain"), "Played: the square in the rain"),
            played("cavern", "cavern", [0; 2], None, "Played: a hall with 150 cells in view"),
            played("shallow", "dungeon", [0; 2], None, "Played: standing in the small dungeon"),
            played("deep", "big-dungeon", [0; 2], None, "Played: standing in the big dungeon"),
            Self { frames: 30 * PACED_FPS, ..new("flight", Kind::Overland, overland) },
            Self { frames: 10 * PACED_FPS, ..new("teleport", Kind::Teleport, teleport) },
            // Each frame is a landblock further on, which at the default radius brings in 17 more.
            Self { frames: 360, ..new("trip", Kind::Trip, trip) },
            new("place", Kind::Place, "A turn at --at, in any files"),
        ]
    }

    /// One of [`Self::all`], in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().into_iter().find(|scene| scene.name.eq_ignore_ascii_case(name))
    }

    /// A recording from its busiest moment on. Unless it `needs_picture`, the files may lack its place.
    pub fn replay(path: PathBuf, needs_picture: bool) -> Self {
        Self::new("replay", Kind::Replay { path, needs_picture }, "")
    }

    /// A flight, at its own speed.
    pub fn recorded(flight: Flight) -> Self {
        let frames = ((flight.seconds() / FIXED_STEP).round() as u32).clamp(1, MOST_FRAMES);
        Self { frames, ..Self::new("recorded", Kind::Recorded(Arc::new(flight)), "") }
    }

    /// Whether it needs the demo world.
    pub fn is_in_demo(&self) -> bool {
        !matches!(self.kind, Kind::Place | Kind::Replay { .. } | Kind::Recorded(_))
    }

    /// Whether it runs against the clock, with no wait for what is still loading.
    fn is_paced(&self) -> bool {
        matches!(self.kind, Kind::Overland | Kind::Teleport)
    }

    /// Whether most of its frames have something to load.
    pub fn streams(&self) -> bool {
        self.is_paced() || matches!(self.kind, Kind::Trip)
    }

    /// The seconds that each of its frames stands for.
    pub fn step(&self) -> f32 {
        if self.is_paced() { 1.0 / PACED_FPS as f32 } else { FIXED_STEP }
    }

    /// Adds its figures to the bench's.
    pub fn measure(&self, bench: &mut Bench<'_>, launch: &Launch, fit: Fit<'_>) -> Result<()> {
        let frames = bench.frames(self.frames);
        // A recording plays on through its rehearsal, so a whole one would use up its busiest moment.
        let is_brief = self.streams() || matches!(self.kind, Kind::Replay { .. });
        let rehearsed = if is_brief { frames.min(FEWEST_REHEARSED_FRAMES) } else { frames };
        let plan = Plan { name: self.name, frames, rehearsed, radius: self.radius };
        let town = demo_place(Setting::TOWN.place)?;
        let eye_in_town =
            |engine: &mut Engine| launch.arrive(engine, &town).map(|feet| engine.world.locate(eye_above(feet)));
        match self.kind {
            Kind::Played(setting) => bench.measure(launch, plan, |engine| {
                let place = demo_place(setting.place)?;
                Played::new(launch, engine, launch.offline(Some(place))?, place, setting, fit)
            }),
            Kind::Laden(is_restless) => bench.measure(launch, plan, |engine| {
                let route = Route::named(eye_in_town(engine)?, Some(Setting::TOWN.place));
                let played = Played::new(launch, engine, laden::world(town), town, Setting::TOWN, fit)?;
                Laden::new(played, route, is_restless, engine)
            }),
            Kind::Battle => bench.measure(launch, plan, |engine| {
                let route = over_crowd(eye_in_town(engine)?, 1);
                Fought::new(launch, engine, town, route, fit)
            }),
            _ => self.fly(bench, launch, plan),
        }
    }

    /// Measures one that has no player.
    fn fly(&self, bench: &mut Bench<'_>, launch: &Launch, plan: Plan) -> Result<()> {
        let (frames, mut warning) = (plan.frames, None);
        let open = |engine: &mut Engine| self.open(launch, engine, frames, &mut warning);
        if !self.streams() {
            bench.measure(launch, plan, open)?;
            bench.warnings.extend(warning.filter(|warning| !bench.warnings.contains(warning)));
            return Ok(());
        }
        let (mut run, mut streaming) = (Run::start(bench, launch, plan, open)?, Streaming::default());
        match self.kind {
            Kind::Overland => {
                streaming.still_cpu_ms = run.stand_still(frames.min(4 * PACED_FPS))?;
                run.paced(|_, _, _| {})?;
            }
            Kind::Teleport => streaming.arrival_ms = teleports(&mut run)?,
            _ => streaming.rss_mb_by_quarter = run.loaded().map(|()| Some(run.peaks_by_quarter()))?,
        }
        run.finish(streaming)
    }

    /// Loads its start, and lays out its `frames` frames.
    fn open(&self, launch: &Launch, engine: &mut Engine, frames: u32, warning: &mut Option<String>) -> Result<Flyby> {
        let (mut mirror, place) = match &self.kind {
            Kind::Recorded(flight) => {
                launch.arrive(engine, &flight.start()).context(OTHER_FILES)?;
                let mut flyby = Flyby::new(Route::recorded(flight.clone()), None, engine)?;
                flyby.files = Some(launch.provenance.clone());
                return Ok(flyby);
            }
            Kind::Replay { path, .. } => flyby::replay(engine, path).map(|(mirror, place)| (Some(mirror), place))?,
            Kind::Place => (None, launch.start),
            Kind::Overland | Kind::Trip => (None, demo_place("forest")?),
            Kind::Crowd(_) | Kind::Teleport | Kind::Laden(_) | Kind::Battle => (None, demo_place("town")?),
            Kind::Named | Kind::Played(_) => (None, demo_place(self.name)?),
        };
        let feet = match (launch.arrive(engine, &place), &self.kind) {
            (Err(why), Kind::Replay { needs_picture, .. }) if engine.world.is_loaded() => {
                let why = why.context("the recording's place cannot be drawn");
                ensure!(!needs_picture, "{why:#}. With --demo, its messages alone are timed");
                let said = warning.insert(format!("{why:#}. Only its messages are timed"));
                tracing::warn!("{said}");
                place.position()
            }
            (arrived, _) => arrived?,
        };
        let eye = engine.world.locate(eye_above(feet));
        let route = match self.kind {
            Kind::Named => Route::named(eye, Some(self.name)),
            Kind::Overland => overland(engine, eye, frames as f32 / PACED_FPS as f32 * FLIGHT_METRES_PER_SECOND),
            Kind::Trip => overland(engine, eye, frames as f32 * BLOCK_SIDE),
            Kind::Crowd(times) => {
                mirror = Some(flyby::crowd(engine, times, place.position())?);
                over_crowd(eye, times)
            }
            _ => Route::new(eye, []),
        };
        Flyby::new(route, mirror, engine)
    }
}

/// Gives how long the arrivals took to load.
fn teleports(run: &mut Run<'_, '_, Flyby>) -> Result<Option<Percentiles>> {
    let eye = |name| demo_place(name).map(|place| eye_above(place.position()));
    let eyes: Vec<Position> = TELEPORTS.into_iter().map(eye).collect::<Result<_>>()?;
    let (mut left, mut load_times) = (None::<Instant>, Vec::new());
    run.paced(|frame, flyby, engine| {
        load_times.extend(left.take_if(|_| engine.world.is_loaded()).map(|left| milliseconds(left.elapsed())));
        if frame % PACED_FPS == 0 {
            flyby.route = Route::new(eyes[(frame / PACED_FPS + 1) as usize % eyes.len()], []);
            left = Some(Instant::now());
        }
    })?;
    Ok(Percentiles::of_any(load_times))
}

/// Drifts towards a crowd round `centre`, from where all of it is in view.
fn over_crowd(centre: Position, crowds: usize) -> Route {
    let away = Vec3::new(0.0, -22.0, 24.0) * (crowds as f32).sqrt();
    let eye = Position::outdoors(centre.cell.landblock(), centre.point + away).unwrap_or(centre);
    Route::new(eye, [eye.point - away * 0.02])
}

/// Round a square of the map's middle, clear of the ground.
fn overland(engine: &Engine, mut eye: Position, metres: f32) -> Route {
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
    let mut route = Route::new(eye, points);
    route.rise = -0.15;
    route
}
