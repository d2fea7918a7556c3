//! A window that cannot be seen: the game goes on in a few steps a second, and nothing is drawn or heard.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{LOADING_TIME, Running};
use crate::settings::present_mode;

/// Between steps, while the player stands still and all is loaded.
const IDLE_PERIOD: Duration = Duration::from_millis(250);
/// While it runs, fights or arrives somewhere, and a server waits for its reports.
const BUSY_PERIOD: Duration = Duration::from_millis(50);

impl Running {
    /// When the window next has anything to do, if that is not at once.
    pub(in crate::window) fn next_step(&self) -> Option<Instant> {
        self.game.next_step
    }

    /// Takes a step if the window is hidden and one is due. Says whether it is hidden.
    pub(super) fn doze_if_hidden(&mut self) -> Result<bool> {
        let (game, now) = (&mut self.game, Instant::now());
        let is_covered = game.exposure.is_hidden(&game.window) || game.size.contains(&0);
        let is_due = game.next_step.is_none_or(|due| now >= due);
        if !is_covered && (game.has_image && game.next_step.is_some() || !game.has_image && is_due) {
            let mode = present_mode(game.preferences.settings.graphics.present);
            self.engine.begin()?;
            game.has_image = self.engine.renderer.wait_for_window(game.size, mode)?;
        }
        let is_hidden = is_covered || !game.has_image;
        if is_hidden != game.next_step.is_some() {
            self.speakers.hush(is_hidden);
            game.next_title = now;
        }
        if !is_hidden {
            game.next_step.take().inspect(|_| game.play.mirror.doze(false));
        } else if is_due {
            self.step(now)?;
        }
        Ok(is_hidden)
    }

    fn step(&mut self, now: Instant) -> Result<()> {
        let before = self.game.play.place();
        self.read_input();
        let Self { engine, game, .. } = self;
        engine.pass_unseen(&mut game.play)?;
        engine.help_loading(LOADING_TIME);
        game.play.ensure_started()?;
        game.play.mirror.actors.take_sounds().for_each(drop);
        game.watch_files();
        game.watch_link()?;
        game.watch_recorder(engine.time);
        let is_moving = game.play.place() != before || game.play.mirror.state.attacked().is_some();
        let is_busy = !engine.world.is_loaded() || is_moving && game.play.mirror.state.source.is_steered();
        game.play.mirror.doze(!is_busy);
        game.next_step = Some(now + if is_busy { BUSY_PERIOD } else { IDLE_PERIOD });
        self.retitle();
        Ok(())
    }
}
