//! A file that is still being written.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::names::{is_stream, resolve};

/// Of the final name, so many characters begin the draft's. Four bytes each stay within any system's limit.
const NAME_CHARACTERS: usize = 48;

/// Written beside its path as `NAME.RANDOM.unfinished`, which is removed if this is dropped. It has no buffer.
pub struct Draft {
    file: File,
    /// Its own name and its final one, unless it already has that.
    names: Option<(TempPath, PathBuf)>,
    is_stream: bool,
}

/// Standard output or error, if that goes to the ordinary file at `path`. Sharing its position keeps what is printed
/// from overwriting what is written.
#[cfg(unix)]
fn standard_stream(path: &Path) -> Option<File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;

    let named = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    let is_named = |file: &File| file.metadata().is_ok_and(|it| (it.dev(), it.ino()) == (named.dev(), named.ino()));
    let both = [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    both.into_iter().flatten().map(File::from).find(is_named)
}

#[cfg(not(unix))]
fn standard_stream(_: &Path) -> Option<File> {
    None
}

impl Draft {
    /// Leaves whatever is at `path` as it is.
    pub fn new(path: &Path) -> io::Result<Self> {
        let stream = |file| Self { file, names: None, is_stream: true };
        if let Some(file) = standard_stream(path) {
            return Ok(stream(file));
        }
        if is_stream(path) {
            return File::options().write(true).append(cfg!(unix)).open(path).map(stream);
        }
        let permissions = match fs::metadata(path) {
            Ok(old) if old.is_dir() => return Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder")),
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
            }
            Ok(old) => Some(old.permissions()),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let target = resolve(path);
        let ends_in_name = !path.to_string_lossy().ends_with(std::path::is_separator);
        let (folder, name) = (target.parent().zip(target.file_name()).filter(|_| ends_in_name))
            .ok_or_else(|| io::Error::new(ErrorKind::InvalidInput, "it has no file name"))?;
        let prefix: String = name.to_string_lossy().chars().take(NAME_CHARACTERS).chain(['.']).collect();
        let (file, own_name) = tempfile::Builder::new()
            .prefix(&prefix)
            .suffix(".unfinished")
            .make_in(folder, |path| File::create_new(path))?
            .into_parts();
        // A file system that refuses has no permissions to keep.
        let _ = permissions.map(|permissions| file.set_permissions(permissions));
        Ok(Self { file, names: Some((own_name, target)), is_stream: false })
    }

    /// Takes its final name now if no file has it, and says whether it has that name. Writing can go on.
    pub fn appear_if_new(&mut self) -> bool {
        if let Some((own_name, target)) = self.names.take() {
            self.names = own_name.persist_noclobber(&target).err().map(|refusal| (refusal.path, target));
        }
        self.names.is_none()
    }

    /// Keeps it without replacing anything. If that is not at its `path`, it warns of where, and gives that place.
    pub fn set_aside(mut self, path: &Path) -> Option<PathBuf> {
        self.appear_if_new();
        let kept = self.names?.0.keep().ok()?;
        tracing::warn!("{} is left as it was; what this run wrote is in {}", path.display(), kept.display());
        Some(kept)
    }

    /// Waits until the disk has taken every byte. Some only then say that they are full.
    pub fn sync(&self) -> io::Result<()> {
        if self.is_stream { Ok(()) } else { self.file.sync_all() }
    }

    /// Replaces the old file.
    pub fn finish(self) -> io::Result<()> {
        self.sync()?;
        self.names.map_or(Ok(()), |(own_name, target)| Ok(own_name.persist(target)?))
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
