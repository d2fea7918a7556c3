//! The demo world, from the same cache as the client's.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use storm_dat::Dats;
use storm_demo::Scale;
use storm_geometry::Place;
use storm_jobs::Pool;
use storm_world::Land;

/// The files, which are generated on first use.
pub fn dats(scale: Scale, pool: &Pool) -> Result<Dats> {
    Ok(Dats::open(storm_demo::cached(&storm_config::cache_folder(), scale, pool)?)?)
}

/// The land of the files of normal scale.
pub fn land(pool: &Pool) -> Result<Arc<Land>> {
    Ok(Arc::new(Land::open(Arc::new(dats(Scale::Normal, pool)?))?))
}

/// Where feet stand at a named place.
pub fn place(name: &str) -> Result<Place> {
    storm_demo::place(name).with_context(|| format!("the demo world has no {name}"))
}

/// Writes the stress scenes into `folder`, and gives their land and the place of the one called `name`.
pub fn stress_scene(name: &str, folder: &Path, pool: &Pool) -> Result<(Arc<Land>, Place)> {
    let found = storm_demo::generate_stress(folder, pool)?.into_iter().find(|scene| scene.name == name);
    let place = found.with_context(|| format!("there is no stress scene {name}"))?.place.parse()?;
    Ok((Arc::new(Land::open(Arc::new(Dats::open(folder)?))?), place))
}
