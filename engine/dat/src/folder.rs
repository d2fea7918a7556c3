//! Finding an installation's folder, and the files in it.

use crate::{Dat, DatKind, Dats, Error};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const ON_A_DRIVE: [&str; 3] =
    ["Turbine/Asheron's Call", "Program Files (x86)/Turbine/Asheron's Call", "Program Files/Turbine/Asheron's Call"];
const IN_A_HOME: [&str; 2] = ["Documents/Asheron's Call", "OneDrive/Documents/Asheron's Call"];
/// Where Lutris, winetricks, Bottles, PlayOnLinux, PlayOnMac and CrossOver keep their Wine prefixes, under the home folder.
const PREFIX_COLLECTIONS: [&str; 6] = [
    "Games",
    ".local/share/wineprefixes",
    ".local/share/bottles/bottles",
    ".PlayOnLinux/wineprefix",
    "Library/PlayOnMac/wineprefix",
    "Library/Application Support/CrossOver/Bottles",
];

impl Dats {
    /// Opens the files in a folder, whatever the letter case of their names. If `path` is a file, that file is used
    /// and the others are taken from beside it.
    ///
    /// # Errors
    /// If the portal or cell file is missing, or any file is unreadable or not of the kind that its name says.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let mut named = path.is_file().then(|| Dat::open(path)).transpose()?;
        let folder = match path.parent().filter(|_| named.is_some()) {
            Some(parent) if parent.as_os_str().is_empty() => Path::new("."),
            Some(parent) => parent,
            None => path,
        };
        let files = list(folder).map_err(|cause| Error::in_file(folder, cause))?;
        let mut open = |kind| match named.take_if(|dat| dat.kind() == kind) {
            Some(dat) => Ok(Some(dat)),
            None => file_of(&files, kind).map(|path| open_as(path, kind)).transpose(),
        };
        Ok(Self {
            portal: open(DatKind::Portal)?.ok_or_else(|| missing(folder, &files, DatKind::Portal))?,
            cell: open(DatKind::Cell)?.ok_or_else(|| missing(folder, &files, DatKind::Cell))?,
            highres: open(DatKind::HighRes)?,
            language: open(DatKind::Language)?,
        })
    }

    /// Those of the game's usual installation folders that hold a portal file, likeliest first. Wine prefixes count.
    pub fn usual_folders() -> Vec<PathBuf> {
        let home = env::home_dir();
        let mut prefixes: Vec<_> = env::var_os("WINEPREFIX").map(PathBuf::from).into_iter().collect();
        if let Some(home) = &home {
            prefixes.push(home.join(".wine"));
            prefixes.extend(PREFIX_COLLECTIONS.iter().flat_map(|name| list(&home.join(name))).flatten());
        }
        let system = cfg!(windows).then(|| PathBuf::from(r"C:\"));
        let drives: Vec<_> = system.into_iter().chain(prefixes.iter().map(|prefix| prefix.join("drive_c"))).collect();
        let wine_homes = prefixes.iter().flat_map(|prefix| list(&prefix.join("drive_c/users"))).flatten();

        let on_drives = drives.iter().flat_map(|drive| ON_A_DRIVE.iter().filter_map(|name| resolve(drive, name)));
        let in_homes = (home.into_iter().chain(wine_homes))
            .flat_map(|home| IN_A_HOME.iter().filter_map(move |name| resolve(&home, name)));
        let mut folders = Vec::new();
        for folder in on_drives.chain(in_homes) {
            if !folders.contains(&folder) && resolve(&folder, DatKind::Portal.file_name()).is_some() {
                folders.push(folder);
            }
        }
        folders
    }
}

/// What a folder holds, sorted so that choices between its files do not depend on the file system.
fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// The path with this name: in exactly this letter case if there is one, else in any.
fn by_name<'a>(paths: &'a [PathBuf], name: &str) -> Option<&'a PathBuf> {
    let matches = paths.iter().filter(|path| path.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name)));
    matches.min_by_key(|path| !path.ends_with(name))
}

/// Follows a relative path in any letter case.
fn resolve(base: &Path, relative: &str) -> Option<PathBuf> {
    relative.split('/').try_fold(base.to_owned(), |folder, name| by_name(&list(&folder).ok()?, name).cloned())
}

fn file_of(files: &[PathBuf], kind: DatKind) -> Option<&PathBuf> {
    let is_language = |path: &&PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        name.starts_with("client_local_") && name.ends_with(".dat")
    };
    by_name(files, kind.file_name()).or_else(|| files.iter().find(is_language).filter(|_| kind == DatKind::Language))
}

fn open_as(path: &Path, kind: DatKind) -> Result<Dat, Error> {
    let dat = Dat::open(path)?;
    if dat.kind() != kind {
        let (found, wanted) = (dat.kind().name(), kind.name());
        return Err(Error::in_file(path, format_args!("it is a {found} file under the name of the {wanted} file")));
    }
    Ok(dat)
}

/// Says that a folder lacks a file, or why the one under its name from before June 2005 is of no use.
fn missing(folder: &Path, files: &[PathBuf], kind: DatKind) -> Error {
    let old = by_name(files, &format!("{}.dat", kind.name())).and_then(|path| Dat::open(path).err());
    old.unwrap_or_else(|| Error::in_file(folder, format_args!("there is no {} in this folder", kind.file_name())))
}
