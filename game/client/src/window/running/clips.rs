//! Instant replay: the recorder's part in a frame, and saving what it has kept.

use std::thread::{self, JoinHandle};

use anyhow::Result;
use storm_link::Recorder;
use storm_net::Sky;
use storm_world::SkyTime;

use super::Game;
use super::chores::outcome;
use crate::window::keepsakes;

/// The clips that are being written.
#[derive(Default)]
pub(super) struct Savings(Vec<JoinHandle<Result<String>>>);

impl Drop for Savings {
    fn drop(&mut self) {
        self.0.drain(..).filter_map(|saving| outcome(saving).err()).for_each(|why| tracing::warn!("{why:#}"));
    }
}

impl Game {
    pub(super) fn record_with(&mut self, mut recorder: Recorder) {
        recorder.opening.is_demo = self.launch.provenance.is_demo;
        self.play.mirror.record_with(recorder);
    }

    pub(super) fn save_clip(&mut self) {
        let (mirror, settings) = (&mut self.play.mirror, self.preferences.file.clone());
        match mirror.recorder.as_mut().and_then(|recorder| recorder.clip()) {
            _ if !mirror.state.source.is_steered() => mirror.state.chat.note("This is a recording already."),
            Some(clip) => self.savings.0.push(thread::spawn(move || keepsakes::save_clip(&clip, &settings))),
            None => mirror.state.chat.note("There is nothing to save yet."),
        }
    }

    /// Shows the recorder the sky, and tells the player how its files have fared.
    pub(super) fn watch_recorder(&mut self, time: SkyTime) {
        let mirror = &mut self.play.mirror;
        for saving in self.savings.0.extract_if(.., |saving| saving.is_finished()) {
            mirror.state.chat.note(outcome(saving).unwrap_or_else(|why| format!("{why:#}")));
        }
        let Some(recorder) = &mut mirror.recorder else { return };
        recorder.see(Sky { day_share: time.day_share, weather: time.weather as u32 });
        if let Some(Err(why)) = recorder.has_failed().then(|| recorder.finish_file()) {
            self.preferences.warnings.push(format!("The recording has stopped: {why:#}"));
        }
    }
}
