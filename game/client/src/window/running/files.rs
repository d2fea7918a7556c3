//! Choosing the game's files, and opening them again when another program has changed them.

use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use storm_config::FileOptions;
use storm_ui::Folders;

use super::{Game, Running};
use crate::common::Common;

const FILE_CHECK_PERIOD: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct FileWatch {
    /// The desktop's dialog for a folder. It blocks its thread, and the window must go on drawing.
    picker: Option<JoinHandle<Option<PathBuf>>>,
    next_check: Option<Instant>,
    /// Whether the player has been told that the files have changed, and they have not opened since.
    is_awaited: bool,
}

impl FileWatch {
    pub(super) fn open_picker(&mut self) {
        let dialog = || rfd::FileDialog::new().set_title("The folder with Asheron's Call's files").pick_folder();
        self.picker = Some(std::thread::spawn(dialog));
    }
}

impl Running {
    pub(super) fn describe_files(&mut self) {
        let Game { launch, preferences, sheet, .. } = &mut self.game;
        sheet.status.folders = Folders {
            game: (!launch.provenance.is_demo).then(|| launch.folder().display().to_string()),
            settings: preferences.file.path().with_file_name("").display().to_string(),
            log: storm_config::log_path().display().to_string(),
            is_picking: false,
        };
    }
}

impl Game {
    /// Files that are half copied do not open, so it goes on trying.
    pub(super) fn watch_files(&mut self) {
        let now = Instant::now();
        if self.files.next_check.is_some_and(|due| now < due) {
            return;
        }
        self.files.next_check = Some(now + FILE_CHECK_PERIOD);
        let Some(path) = self.launch.land.dats.changed_file() else { return };
        if !std::mem::replace(&mut self.files.is_awaited, true) {
            self.preferences
                .warnings
                .push(format!("{} has changed on disk, and is read again as soon as it is whole", path.display()));
        }
        self.next_launch = self.common.launch().ok().or(self.next_launch.take());
        self.files.is_awaited = self.next_launch.is_none();
    }

    pub(super) fn watch_picker(&mut self) {
        let finished = self.files.picker.take_if(|picker| picker.is_finished());
        self.sheet.status.folders.is_picking = self.files.picker.is_some();
        match finished.map(|picker| picker.join().ok().flatten().filter(|_| self.play.mirror.state.source.lets_roam()))
        {
            Some(Some(folder)) => self.open_folder(folder),
            // A desktop without a dialog looks just like one that was cancelled.
            Some(None) => {
                self.interface.menu.complaint = Some("No folder was chosen. Its path can be pasted too.".into())
            }
            None => {}
        }
    }

    pub(super) fn open_folder(&mut self, folder: PathBuf) {
        let (folder, menu) = (std::path::absolute(&folder).unwrap_or(folder), &mut self.interface.menu);
        let common = Common { files: FileOptions::at(folder.clone()), at: None, weather: None, ..self.common.clone() };
        match common.launch() {
            Ok(launch) => {
                self.common = common;
                (self.preferences.settings.dat_dir, self.next_launch) = (Some(folder), Some(launch));
                (menu.is_open, menu.complaint) = (false, None);
            }
            Err(why) => menu.complaint = Some(format!("{why:#}")),
        }
    }
}
