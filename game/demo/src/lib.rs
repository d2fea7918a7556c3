//! Generates the demo world as real dat files, for those who do not have the game's own and for every test.
//!
//! ```no_run
//! let pool = storm_jobs::Pool::new(2);
//! let folder = storm_demo::cached("cache".as_ref(), storm_demo::Scale::Normal, &pool)?;
//! let (name, start) = storm_demo::places()[0];
//! println!("{} has the {name} at {start}", folder.display());
//! # Ok::<(), std::io::Error>(())
//! ```

mod art;
mod build;
mod cache;
pub mod command;
mod dungeon;
mod green;
mod lair;
mod land;
mod life;
mod map;
mod measures;
mod models;
mod noise;
mod places;
mod records;
mod shape;
mod stress;
mod town;
mod world;

use std::io;
use std::path::{Path, PathBuf};

use storm_jobs::Pool;

pub use lair::Lair;
pub use life::{
    Beast, Body, Bolt, COMBAT_TABLE, Door, EFFECTS, Fixture, Good, Magic, Make, Market, Outfit, Population, Portal,
    Role, Stop, Townsperson, experience, market, population, waymark,
};
pub use places::{place, places, route};
pub use stress::StressScene;

/// How large the files are. The world that can be walked to is the same in both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Only what the world needs.
    Normal,
    /// Padded to the size of the game's files: 800,000 cell records, 15,000 models and 7,000 textures.
    Retail,
}

impl Scale {
    fn name(self) -> &'static str {
        if self == Self::Retail { "retail" } else { "normal" }
    }
}

/// Writes the portal, cell and high-resolution files into `folder`, creating it if need be. The bytes are the same
/// at any worker count.
///
/// # Errors
/// If the files cannot be written.
pub fn generate(folder: impl AsRef<Path>, scale: Scale, pool: &Pool) -> io::Result<()> {
    world::generate(folder.as_ref(), scale, pool)
}

/// The folder under `cache_root` that holds the world, which is generated on first use, and again if any byte of it
/// has changed.
///
/// Several programs may call this at once, and any may be killed. Worlds left by other versions of the generator are
/// never used, and are removed.
///
/// # Errors
/// If the files cannot be written.
pub fn cached(cache_root: &Path, scale: Scale, pool: &Pool) -> io::Result<PathBuf> {
    cache::cached(cache_root, scale.name(), |folder| generate(folder, scale, pool))
}

/// The file, if any, for which [`cached`] would generate a world again that is already there.
pub fn damaged_in_cache(cache_root: &Path, scale: Scale) -> Option<PathBuf> {
    let folder = cache::folder(cache_root, scale.name());
    folder.exists().then(|| cache::damaged_file(&folder)).flatten()
}

/// Writes a separate, small pair of dat files into `folder`, with a scene for each arrangement of cells and portals
/// that is hard to draw. Some are broken on purpose, as the game's own are.
///
/// # Errors
/// If the files cannot be written.
pub fn generate_stress(folder: impl AsRef<Path>, pool: &Pool) -> io::Result<Vec<StressScene>> {
    stress::generate(folder.as_ref(), pool)
}

/// Adds the path to an error's message.
fn naming(path: &Path) -> impl FnOnce(io::Error) -> io::Error {
    move |cause| io::Error::new(cause.kind(), format!("{}: {cause}", path.display()))
}
