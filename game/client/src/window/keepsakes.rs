//! Screenshots and clips, each under the next free number in a folder beside the settings.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use storm_config::SettingsFile;
use storm_files::{Draft, cannot_write};
use storm_link::Clip;
use storm_render::Picture;

use crate::pictures;

/// Several clients may be asked at once, so a number is taken by making its file. Says where `write` has put it.
fn numbered(folder: &Path, extension: &str, write: impl FnOnce(&Path) -> Result<()>) -> Result<String> {
    fs::create_dir_all(folder).with_context(|| format!("could not make {}", folder.display()))?;
    let claim = |path: PathBuf| match File::create_new(&path) {
        Err(why) if why.kind() == ErrorKind::AlreadyExists => None,
        made => Some(made.with_context(|| cannot_write(&path)).map(|_| path)),
    };
    let mut paths = (1_u32..).map(|number| folder.join(format!("portalstorm-{number:04}.{extension}")));
    let path = paths.find_map(claim).context("no number is left")??;
    write(&path).inspect_err(|_| _ = fs::remove_file(&path))?;
    Ok(format!("Saved {}", path.display()))
}

pub(super) fn save_screenshot(picture: &Picture, settings: &SettingsFile) -> Result<String> {
    let folder = settings.path().with_file_name("screenshots");
    numbered(&folder, "png", |path| pictures::save_png(path, picture.size, &picture.rgba))
}

pub(super) fn save_clip(clip: &Clip, settings: &SettingsFile) -> Result<String> {
    numbered(&settings.path().with_file_name("replays"), "pcap", |path| {
        let write = |mut draft: Draft| clip.write(&mut draft).and_then(|()| draft.finish());
        Draft::new(path).and_then(write).with_context(|| cannot_write(path))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_taken_before_its_file_is_written_and_is_free_again_after_a_failure() {
        let folder = tempfile::tempdir().unwrap();
        let save = |text: &'static str| numbered(folder.path(), "txt", |path| Ok(fs::write(path, text)?));
        let slow = |path: &Path| save("quick").and_then(|_| Ok(fs::write(path, "slow")?));
        numbered(folder.path(), "txt", slow).unwrap();
        assert!(numbered(folder.path(), "txt", |_| anyhow::bail!("the disk is full")).is_err());
        save("last").unwrap();
        let read = |number| fs::read_to_string(folder.path().join(format!("portalstorm-000{number}.txt"))).unwrap();
        assert_eq!([1, 2, 3].map(read), ["slow", "quick", "last"]);
    }
}
