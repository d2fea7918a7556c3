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
            self.save_if(|due| due <= Instant::now());
            return None;
        }
        self.saving_due = Some(Instant::now() + SAVING_DELAY);
        Some(std::mem::replace(&mut self.applied, self.settings.clone()))
    }

    /// Where the adventure is saved.
    pub(super) fn progress_path(&self) -> PathBuf {
        self.file.path().with_file_name("adventure.json")
    }

    pub(super) fn save_now(&mut self) {
        self.take_change();
        self.save_if(|_| true);
    }

    fn save_if(&mut self, is_due: impl FnOnce(Instant) -> bool) {
        if self.saving_due.take_if(|due| is_due(*due)).is_some() {
            match self.file.save(&self.saved, &self.settings) {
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
