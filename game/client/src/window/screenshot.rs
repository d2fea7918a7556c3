//! Where screenshots go.

use std::fs;

use anyhow::{Context, Result};
use storm_config::SettingsFile;
use storm_render::Picture;

use crate::pictures;

/// Under the next free number, in a folder beside the settings. Says where.
pub(super) fn save(picture: &Picture, settings: &SettingsFile) -> Result<String> {
    let folder = settings.path().with_file_name("screenshots");
    fs::create_dir_all(&folder).with_context(|| format!("could not make {}", folder.display()))?;
    let mut paths = (1_u32..).map(|number| folder.join(format!("portalstorm-{number:04}.png")));
    let path = paths.find(|path| !path.exists()).unwrap_or_default();
    pictures::save_png(&path, picture.size, &picture.rgba)?;
    Ok(format!("Saved {}", path.display()))
}
