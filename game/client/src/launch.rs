//! What every command starts with: workers, files and a place.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use storm_config::Provenance;
use storm_frame::Engine;
use storm_geometry::{Place, Position};
use storm_host::Host;
use storm_jobs::Pool;
use storm_link::{Link, Offline};
use storm_render::{Options, Renderer};
use storm_settings::DEFAULT_RADIUS;
use storm_world::{Land, Sky, SkyTime};

use crate::cli::Common;
use crate::{device, places};

#[derive(Clone)]
pub(crate) struct Launch {
    pub(crate) common: Common,
    pub(crate) pool: Arc<Pool>,
    pub(crate) land: Arc<Land>,
    pub(crate) is_demo: bool,
    pub(crate) source: Provenance,
    pub(crate) start: Place,
}

impl Launch {
    pub(crate) fn open(common: &Common) -> Result<Self> {
        let pool =
            Arc::new(Pool::new(common.workers.map_or_else(storm_config::default_workers, |workers| workers as usize)));
        common.files.warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
        let files = common.files.open(&pool)?;
        let start = places::start(common.at, files.source.is_demo)?;
        Ok(Self {
            common: common.clone(),
            pool,
            land: Arc::new(Land::open(files.dats)?),
            is_demo: files.source.is_demo,
            source: files.source,
            start,
        })
    }

    /// Of the dats.
    pub(crate) fn folder(&self) -> &Path {
        self.land.dats.portal().path().parent().unwrap_or(Path::new("."))
    }

    /// The demo's people or nobody, and perhaps a player.
    pub(crate) fn offline(&self, player: Option<Place>) -> Result<Box<dyn Link>> {
        let mut host = if self.is_demo { Host::new(storm_demo::population()) } else { Host::default() };
        if let Some(start) = player {
            host = host.with_player(start, self.land.dats.portal().entry(storm_host::HUMAN.setup)?.is_some());
        }
        Ok(Box::new(Offline::new(host)))
    }

    /// Fails if a command should stop, since what it has found would be incomplete or wrong.
    pub(crate) fn ensure_undisturbed(&self) -> Result<()> {
        self.common.interrupt.check()?;
        Ok(self.land.dats.ensure_intact()?)
    }

    /// What `work` finds, if nothing has disturbed it. A disturbance is also the true cause of any error.
    pub(crate) fn undisturbed<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let found = work();
        self.ensure_undisturbed().and(found)
    }

    /// As [`Engine::arrive`], for a command that has nothing to judge where the files have no land.
    pub(crate) fn arrive(&self, engine: &mut Engine, place: &Place) -> Result<Position> {
        let position = engine.arrive(place).with_context(|| format!("in {}", self.source))?;
        self.ensure_land(place).map(|()| position)
    }

    /// Fails for a place outdoors whose landblock has no ground.
    pub(crate) fn ensure_land(&self, Place { cell, .. }: &Place) -> Result<()> {
        let has_land = cell.is_indoor() || self.land.terrain(cell.landblock()).is_some();
        ensure!(has_land, "there is no landblock {} in {}", cell.landblock(), self.source);
        Ok(())
    }

    pub(crate) fn render_options(&self) -> Options {
        device::options(&self.common)
    }

    pub(crate) fn engine(&self, renderer: Renderer) -> Result<Engine> {
        let mut engine =
            Engine::new(self.pool.clone(), self.land.clone(), renderer, self.common.radius.unwrap_or(DEFAULT_RADIUS))?;
        engine.culling.object_radius = self.common.object_radius.unwrap_or(engine.culling.object_radius);
        engine.time.day_share = self.common.time.unwrap_or(SkyTime::NOON.day_share);
        engine.time.weather =
            self.common.weather.as_deref().map_or(Ok(0), |name| find_weather(&engine.world.sky, name))?;
        Ok(engine)
    }

    pub(crate) fn offscreen(&self, options: &Options) -> Result<Engine> {
        self.engine(Renderer::offscreen(options, &self.pool)?)
    }
}

fn find_weather(sky: &Sky, wanted: &str) -> Result<usize> {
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
