//! Keeps a generated world between runs.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::naming;

/// Of the sources that decide what is generated; see `build.rs`.
const FINGERPRINT: &str = env!("STORM_DEMO_FINGERPRINT");
const PREFIX: &str = "demo-world-";
/// Lists each file's length and CRC-32.
const CHECKSUMS: &str = "checksums";

pub(crate) fn folder(root: &Path, name: &str) -> PathBuf {
    root.join(format!("{PREFIX}{FINGERPRINT}-{name}"))
}

/// The folder for the world called `name`, filled by `generate` if it is not there yet, or damaged.
///
/// A folder gets its final name only once it is whole, so a killed program leaves nothing that would be used. The
/// lock, which the system drops with its holder, lets one program work while the others wait.
pub(crate) fn cached(root: &Path, name: &str, generate: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<PathBuf> {
    let (current, folder) = (format!("{PREFIX}{FINGERPRINT}-"), folder(root, name));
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
            let _ = fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path()));
        }
    }
    let unfinished = root.join(format!("{PREFIX}unfinished"));
    generate(&unfinished)?;
    seal(&unfinished)?;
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

fn checksum(file: &Path) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(1 << 17, File::open(file)?);
    let (mut length, mut hasher) = (0, crc32fast::Hasher::new());
    while let piece @ [_, ..] = reader.fill_buf()? {
        hasher.update(piece);
        let taken = piece.len();
        reader.consume(taken);
        length += taken;
    }
    Ok(format!("{length} {:08x}\n", hasher.finalize()))
}

fn seal(folder: &Path) -> io::Result<()> {
    let sums: io::Result<String> = files(folder).iter().map(|file| checksum(file).map_err(naming(file))).collect();
    fs::write(folder.join(CHECKSUMS), sums?).map_err(naming(folder))
}

/// The first file that is not as it was generated. Programs that clean caches remove files and leave their folders.
pub(crate) fn damaged_file(folder: &Path) -> Option<PathBuf> {
    let Ok(sums) = fs::read_to_string(folder.join(CHECKSUMS)) else { return Some(folder.join(CHECKSUMS)) };
    let mut sums = sums.split_inclusive('\n');
    files(folder).into_iter().find(|file| !checksum(file).is_ok_and(|sum| sums.next() == Some(&sum)))
}

fn is_whole(folder: &Path) -> bool {
    damaged_file(folder).is_none()
}
