//! The files that no output may take the place of.

use std::path::Path;

use anyhow::{Result, ensure};
use storm_files::is_same_file;

use crate::{SettingsFile, log_path};

/// Refuses an output that would replace, under any name, a file that every command may use, or pass for a dat file.
pub fn ensure_replaceable(output: &Path) -> Result<()> {
    let has_dat_name = |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("dat"));
    let is_dat =
        has_dat_name(output) || has_dat_name(&storm_files::resolve(output)) || storm_dat::Dat::open(output).is_ok();
    ensure!(!is_dat, "{} names a dat file, and those are never written to", output.display());
    let own = [
        (Some(SettingsFile::usual().path().to_owned()), "the settings file"),
        (Some(log_path()), "the log"),
        (std::env::current_exe().ok(), "this program"),
    ];
    for (path, what) in own {
        let is_own = path.is_some_and(|path| is_same_file(&path, output));
        ensure!(!is_own, "{} names {what}, which no output may replace", output.display());
    }
    Ok(())
}
