//! The settings of a running window, saved soon after each change.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use storm_config::SettingsFile;

use super::Options;
use crate::common::Common;
use crate::settings::Settings;

/// So that dragging a slider writes the file once.
const SAVING_DELAY: Duration = Duration::from_millis(300);

pub(super) struct Preferences {
    /// What keys and the menu change.
    pub(super) settings: Settings,
    pub(super) file: SettingsFile,
    /// About the file, until they have been shown.
    pub(super) warnings: Vec<String>,
    /// Whether neither the file nor an option has chosen the graphics.
    pub(super) is_first_start: bool,
    applied: Settings,
    /// It starts with the command line's options in it, which therefore never count as changes.
    saved: Settings,
    saving_due: Option<Instant>,
}

/// What to save as a change, to a file that `now` holds the changes of other clients too. Their servers are one list.
fn merged(now: Settings, before: &Settings, after: &Settings) -> [Settings; 2] {
    let mut both = [before.clone(), after.clone()];
    if before.server != after.server {
        both.iter_mut().for_each(|it| it.server.clone_from(&now.server));
        both[1].server.merge(&before.server, &after.server);
    }
    both
}

impl Preferences {
    pub(super) fn load(common: &Common, options: &Options) -> Result<Self> {
        let file = SettingsFile::usual();
        let (mut settings, warnings) = file.load::<Settings>()?;
        options.override_in(common, &mut settings);
        // Every save writes the version. A file that has it and no graphics was saved by someone who kept the defaults.
        let is_first_start = !file.has_any(&["version", "graphics"]) && !options.choose_quality(common);
        Ok(Self {
            is_first_start,
            applied: settings.clone(),
            saved: settings.clone(),
            settings,
            file,
            warnings,
            saving_due: None,
        })
    }

    /// If the settings have changed since the last call, gives what they were.
    pub(super) fn take_change(&mut self) -> Option<Settings> {
        if self.settings == self.applied {
            if self.saving_due.is_some_and(|due| due <= Instant::now()) {
                self.save_now();
            }
            return None;
        }
        self.saving_due = Some(Instant::now() + SAVING_DELAY);
        Some(std::mem::replace(&mut self.applied, self.settings.clone()))
    }

    /// Where the adventure is saved.
    pub(super) fn progress_path(&self) -> PathBuf {
        self.file.path().with_file_name("adventure.json")
    }

    /// Also what an earlier save has failed to write.
    pub(super) fn save_now(&mut self) {
        self.saving_due = None;
        if self.settings != self.saved {
            match self.file.save(|now| merged(now, &self.saved, &self.settings)) {
                Ok(()) => self.saved = self.settings.clone(),
                Err(error) => self.warnings.push(format!("{error:#}")),
            }
        }
    }

    /// Also passes them to standard error and the log.
    pub(super) fn take_warnings(&mut self) -> impl Iterator<Item = String> {
        self.warnings.drain(..).inspect(|warning| tracing::warn!("{warning}"))
    }
}
