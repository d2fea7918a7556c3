//! Portalstorm's own folders, and paths that people give.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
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

/// A path as people type or paste it where no shell helps: perhaps in quotes, or starting with `~`.
pub fn typed_path(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches('"'));
    path.strip_prefix("~").ok().zip(env::home_dir()).map_or(path.to_owned(), |(rest, home)| home.join(rest))
}

/// Refuses an output that would replace a dat file under any name, or pass for one.
pub fn ensure_not_dat(output: &Path) -> Result<()> {
    let is_dat = output.extension().is_some_and(|it| it.eq_ignore_ascii_case("dat"))
        || (output.is_file() && storm_dat::Dat::open(output).is_ok());
    anyhow::ensure!(!is_dat, "{} names a dat file, and those are never written to", output.display());
    Ok(())
}
