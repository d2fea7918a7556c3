//! Keeps the adventure's progress in a file. No file is ever destroyed: one that is in the way is renamed.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use storm_host::{Host, Progress, Unreadable};

/// The least seconds between two saves while playing.
const PERIOD: f32 = 10.0;

/// The file that progress is saved in. One program has it at a time.
pub struct SaveFile {
    path: PathBuf,
    /// `None` if another program has the file, or its folder cannot be written to.
    lock: Option<File>,
    /// False while the file must stay as it is.
    may_replace: bool,
    /// Seconds until the next save may start.
    wait: f32,
    writing: Option<JoinHandle<io::Result<()>>>,
    has_failed: bool,
    /// What the player has yet to be told.
    trouble: Option<String>,
}

fn lock(path: &Path) -> Result<File, String> {
    let failed = |why: io::Error| format!("Your progress cannot be saved in {}: {why}.", path.display());
    path.parent().map(fs::create_dir_all).transpose().map_err(failed)?;
    let file = File::create(path.with_extension("lock")).map_err(failed)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err("Another window has the adventure open, so what you do in this one is not saved.".into())
        }
        // Some file systems have no locks.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

impl SaveFile {
    /// With the progress that it holds, unless the player is to start `afresh`. Whatever goes wrong, the game can start:
    /// the player is told, and the file is kept.
    pub fn open(path: PathBuf, afresh: bool) -> (Self, Option<Progress>) {
        let (lock, trouble) = lock(&path).map_or_else(|why| (None, Some(why)), |lock| (Some(lock), None));
        let may_replace = lock.is_some();
        let mut it = Self { path, lock, may_replace, wait: PERIOD, writing: None, has_failed: false, trouble };
        if afresh {
            it.set_aside("old");
            return (it, None);
        }
        let name = it.path.display().to_string();
        let why = match fs::read(&it.path).map(|bytes| Progress::from_json(&bytes)) {
            Ok(Ok(progress)) => return (it, Some(progress)),
            Err(why) if why.kind() == io::ErrorKind::NotFound => return (it, None),
            Ok(Err(Unreadable::Damaged(why))) => {
                let kept = it.set_aside("damaged").unwrap_or(it.path.clone());
                it.trouble = Some(format!(
                    "Your saved progress is damaged: {why}. The file is kept as {}, and the adventure starts afresh.",
                    kept.display()
                ));
                return (it, None);
            }
            Ok(Err(Unreadable::Newer(version))) => format!("is from a newer Portalstorm (format {version})"),
            Err(why) => format!("cannot be read: {why}"),
        };
        it.may_replace = false;
        it.trouble = Some(format!(
            "Your saved progress in {name} {why}. The file is left as it is, and what you do now is not saved. Type /restart to \
            put it aside and save a new adventure."
        ));
        (it, None)
    }

    /// Renames the file, if there is one, to the first free name with `label` in it, and gives that.
    pub(crate) fn set_aside(&mut self, label: &str) -> Option<PathBuf> {
        self.finish_writing();
        self.lock.as_ref()?;
        let mut names = (1..).map(|number| self.path.with_extension(format!("{label}-{number}.json")));
        let free = names.find(|name| fs::symlink_metadata(name).is_err())?;
        let outcome = fs::rename(&self.path, &free);
        let failure = outcome.as_ref().err().filter(|why| why.kind() != io::ErrorKind::NotFound);
        self.may_replace = failure.is_none();
        if let Some(why) = failure {
            self.trouble =
                Some(format!("{} cannot be put aside: {why}. What you do now is not saved.", self.path.display()));
        }
        outcome.ok().map(|()| free)
    }

    /// Starts a save if one is due. The frame does not wait for the disk.
    pub(crate) fn advance(&mut self, seconds: f32, host: &mut Host) {
        self.wait -= seconds;
        if self.writing.as_ref().is_some_and(JoinHandle::is_finished) {
            self.finish_writing();
        }
        if self.wait <= 0.0 && self.writing.is_none() && host.take_progressed() {
            self.wait = PERIOD;
            self.start_writing(host);
        }
    }

    /// Returns once the file is written.
    pub(crate) fn save_now(&mut self, host: &Host) {
        self.finish_writing();
        self.start_writing(host);
        self.finish_writing();
    }

    pub(crate) fn take_trouble(&mut self) -> Option<String> {
        self.trouble.take().inspect(|trouble| tracing::warn!("{trouble}"))
    }

    fn start_writing(&mut self, host: &Host) {
        if let Some((progress, path)) = host.progress().filter(|_| self.may_replace).map(|it| (it, self.path.clone())) {
            self.writing = Some(thread::spawn(move || storm_files::write(&path, progress.to_json().as_bytes())));
        }
    }

    /// A failure is told once, until a save succeeds.
    fn finish_writing(&mut self) {
        let Some(Ok(outcome)) = self.writing.take().map(JoinHandle::join) else { return };
        let has_failed_before = std::mem::replace(&mut self.has_failed, outcome.is_err());
        if let Some(why) = outcome.err().filter(|_| !has_failed_before) {
            self.trouble = Some(format!("Your progress could not be saved in {}: {why}.", self.path.display()));
        }
    }
}
