//! Portalstorm's own folders, and paths that people give.

use std::env;
use std::path::{Path, PathBuf};

use directories::ProjectDirs;

pub(crate) fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub(crate) fn own_folder(name: &str, usual: fn(&ProjectDirs) -> &Path) -> PathBuf {
    let usual = || Some(usual(&ProjectDirs::from("", "", "portalstorm")?).to_owned());
    variable(name).or_else(usual).unwrap_or_else(|| env::temp_dir().join("portalstorm"))
}

/// Where what can be made again is kept: `$PORTALSTORM_CACHE_DIR`, else the platform's folder for that.
pub fn cache_folder() -> PathBuf {
    own_folder("PORTALSTORM_CACHE_DIR", ProjectDirs::cache_dir)
}

/// The log of the window's warnings and errors.
pub fn log_path() -> PathBuf {
    cache_folder().join("portalstorm.log")
}

/// A path as people type or paste it where no shell helps: perhaps in quotes, or starting with `~`.
pub fn typed_path(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches('"'));
    path.strip_prefix("~").ok().zip(env::home_dir()).map_or(path.to_owned(), |(rest, home)| home.join(rest))
}
