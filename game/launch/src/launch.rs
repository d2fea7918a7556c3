//! Workers, files and a place, and the engines that are made of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use storm_config::Provenance;
use storm_frame::Engine;
use storm_geometry::{Place, Position};
use storm_host::Host;
use storm_jobs::Pool;
use storm_link::{Link, Offline, SaveFile};
use storm_render::{Options, Renderer};
use storm_settings::DEFAULT_RADIUS;
use storm_world::{Land, Sky, SkyTime};

use crate::interrupt::Interrupt;

/// Opened files, and how engines for them are set up.
#[derive(Clone)]
pub struct Launch {
    /// The workers.
    pub pool: Arc<Pool>,
    /// The files.
    pub land: Arc<Land>,
    /// Whose they are.
    pub provenance: Provenance,
    /// The place that was asked for, or else where these files start.
    pub start: Place,
    /// How many landblocks are loaded on each side of the viewer's, if that was asked for.
    pub radius: Option<u32>,
    /// How many away outdoor objects are drawn, if not as far as the land.
    pub object_radius: Option<u32>,
    /// The time of day, from 0 to 1, if not noon.
    pub day_share: Option<f32>,
    /// A day group's number or part of its name, if not the first.
    pub weather: Option<String>,
    /// For the device.
    pub rendering: Options,
    /// Stops long work.
    pub interrupt: Interrupt,
}

impl Launch {
    /// Of the dats.
    pub fn folder(&self) -> &Path {
        self.land.dats.portal().path().parent().unwrap_or(Path::new("."))
    }

    /// The demo's people or nobody, and perhaps a player.
    pub fn offline(&self, player: Option<Place>) -> Result<Box<dyn Link>> {
        let host = if self.provenance.is_demo { Host::new(storm_demo::population()) } else { Host::default() };
        Ok(Box::new(Offline::new(match player {
            Some(start) if self.provenance.is_demo => host.with_traveller(start, 0),
            Some(start) => host.with_player(start, self.land.dats.portal().entry(storm_host::HUMAN.setup)?.is_some()),
            None => host,
        })))
    }

    /// The offline world for someone to play in, and where the player starts. In the demo it is the adventure that is saved in
    /// `file`, unless it is to start `afresh`. The player goes on from where it was, unless a `place` is given.
    pub fn adventure(&self, file: PathBuf, afresh: bool, place: Option<Place>) -> Result<(Box<dyn Link>, Place)> {
        let exists = |it: &Place| {
            self.ensure_land(it).is_ok()
                && (!it.cell.is_indoor() || self.land.dats.cell().entry(it.cell.0).is_ok_and(|it| it.is_some()))
        };
        // A mistyped place must not replace the one that was saved.
        if !self.provenance.is_demo || place.is_some_and(|it| !exists(&it)) {
            let start = place.unwrap_or(self.start);
            return Ok((self.offline(Some(start))?, start));
        }
        let (host, (file, saved)) = (Host::new(storm_demo::population()), SaveFile::open(file, afresh));
        let start = place.or(saved.as_ref().and_then(|it| it.place()).filter(exists)).unwrap_or(self.start);
        let host = match saved {
            Some(saved) => host.with_progress(start, saved),
            None => host.with_traveller(start, 0),
        };
        Ok((Box::new(Offline::saved_in(host, file)), start))
    }

    /// Fails if a command should stop, since what it has found would be incomplete or wrong.
    pub fn ensure_undisturbed(&self) -> Result<()> {
        self.interrupt.check()?;
        Ok(self.land.dats.ensure_intact()?)
    }

    /// What `work` finds, if nothing has disturbed it. A disturbance is also the true cause of any error.
    pub fn undisturbed<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let found = work();
        self.ensure_undisturbed().and(found)
    }

    /// As [`Engine::arrive`], for a command that has nothing to judge where the files have no land.
    pub fn arrive(&self, engine: &mut Engine, place: &Place) -> Result<Position> {
        let position = engine.arrive(place).with_context(|| format!("in {}", self.provenance))?;
        self.ensure_land(place).map(|()| position)
    }

    /// Fails for a place outdoors whose landblock has no ground.
    pub fn ensure_land(&self, Place { cell, .. }: &Place) -> Result<()> {
        let has_land = cell.is_indoor() || self.land.terrain(cell.landblock()).is_some();
        ensure!(has_land, "there is no landblock {} in {}", cell.landblock(), self.provenance);
        Ok(())
    }

    /// With nothing loaded.
    pub fn engine(&self, renderer: Renderer) -> Result<Engine> {
        let mut engine =
            Engine::new(self.pool.clone(), self.land.clone(), renderer, self.radius.unwrap_or(DEFAULT_RADIUS))?;
        engine.culling.object_radius = self.object_radius.unwrap_or(engine.culling.object_radius);
        engine.time.day_share = self.day_share.unwrap_or(SkyTime::NOON.day_share);
        engine.time.weather = self.weather.as_deref().map_or(Ok(0), |name| find_weather(&engine.world.sky, name))?;
        Ok(engine)
    }

    /// An engine with no window.
    pub fn offscreen(&self, options: &Options) -> Result<Engine> {
        self.engine(Renderer::offscreen(options, &self.pool)?)
    }
}

/// The day group with that number, or with that in its name.
pub fn find_weather(sky: &Sky, wanted: &str) -> Result<usize> {
    let wanted = wanted.trim().to_lowercase();
    let by_name = || sky.weathers().position(|name| name.to_lowercase().contains(&wanted));
    let found = wanted.parse().ok().or_else(by_name).filter(|&index| index < sky.weathers().len());
    found.with_context(|| {
        format!(
            "there is no weather {wanted:?}; from 0 on, these files have: {}",
            sky.weathers().collect::<Vec<_>>().join(", ")
        )
    })
}
