//! Keeps a generated world between runs.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::naming;

/// Of the sources that decide what is generated; see `build.rs`.
const FINGERPRINT: &str = env!("STORM_DEMO_FINGERPRINT");
const PREFIX: &str = "demo-world-";

/// The folder for the world called `name`, filled by `generate` if it is not there yet.
///
/// A folder gets its final name only once it is whole, so a killed program leaves nothing that would be used. The
/// lock, which the system drops with its holder, lets one program work while the others wait.
pub(crate) fn cached(root: &Path, name: &str, generate: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<PathBuf> {
    let current = format!("{PREFIX}{FINGERPRINT}-");
    let folder = root.join(format!("{current}{name}"));
    if is_whole(&folder) {
        return Ok(folder);
    }
    fs::create_dir_all(root).map_err(naming(root))?;
    let lock = root.join("demo-world.lock");
    let _held = File::create(&lock).and_then(|file| file.lock().map(|()| file)).map_err(naming(&lock))?;
    if is_whole(&folder) {
        return Ok(folder);
    }
    for entry in fs::read_dir(root).map_err(naming(root))?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(PREFIX) && !(name.starts_with(&current) && is_whole(&entry.path())) {
            // Windows refuses while an older program has the files open. The next generation tries again.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
    let unfinished = root.join(format!("{PREFIX}unfinished"));
    generate(&unfinished)?;
    for file in files(&unfinished) {
        File::options().write(true).open(&file).and_then(|file| file.sync_all()).map_err(naming(&file))?;
    }
    fs::rename(&unfinished, &folder).map_err(naming(&folder))?;
    Ok(folder)
}

fn files(folder: &Path) -> [PathBuf; 3] {
    [storm_dat::DatKind::Portal, storm_dat::DatKind::Cell, storm_dat::DatKind::HighRes]
        .map(|kind| folder.join(kind.file_name()))
}

/// Programs that clean caches remove files and leave their folders.
fn is_whole(folder: &Path) -> bool {
    files(folder).iter().all(|file| file.is_file())
}
