//! A window that cannot be seen: the game goes on in a few steps a second, and nothing is drawn or heard.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::Running;
use crate::settings::present_mode;

/// Between steps, while the player stands still and all is loaded.
const IDLE_PERIOD: Duration = Duration::from_millis(250);
/// While it runs, fights or arrives somewhere, and a server waits for its reports.
const BUSY_PERIOD: Duration = Duration::from_millis(50);
/// A window that has no image for a shorter time may only be waiting for a busy device.
const DROWSING: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub(super) struct Doze {
    since: Instant,
    next_step: Instant,
}

impl Doze {
    pub(super) fn is_deep(self, now: Instant) -> bool {
        now >= self.since + DROWSING
    }
}

impl Running {
    /// When the window next has anything to do, if that is not at once.
    pub(in crate::window) fn next_step(&self) -> Option<Instant> {
        self.game.doze.map(|doze| doze.next_step)
    }

    /// Takes a step if the window is hidden and one is due. Says whether it is hidden.
    pub(super) fn doze_if_hidden(&mut self) -> Result<bool> {
        let (game, now) = (&mut self.game, Instant::now());
        let is_covered = game.exposure.is_hidden(&game.window) || game.size.contains(&0);
        let is_due = game.doze.is_none_or(|doze| now >= doze.next_step);
        if !is_covered && game.doze.is_some() && (game.has_image || is_due) {
            let mode = present_mode(game.preferences.settings.graphics.present);
            self.engine.begin()?;
            game.has_image = self.engine.renderer.wait_for_window(game.size, mode)?;
        }
        let is_hidden = is_covered || !game.has_image;
        if is_hidden && is_due {
            self.step(now)?;
        } else if !is_hidden && game.doze.take().is_some() {
            game.play.mirror.doze(false);
            self.speakers.hush(false);
        }
        Ok(is_hidden)
    }

    fn step(&mut self, now: Instant) -> Result<()> {
        let before = self.game.play.place();
        self.read_input();
        self.engine.pass_unseen(&mut self.game.play)?;
        self.game.play.ensure_started()?;
        self.game.play.mirror.actors.take_sounds().for_each(drop);
        self.keep_up()?;
        let Self { engine, game, speakers, .. } = self;
        let (state, doze) = (&game.play.mirror.state, game.doze.get_or_insert(Doze { since: now, next_step: now }));
        let is_active = state.source.is_steered() && (game.play.place() != before || state.attacked().is_some());
        let is_idle = doze.is_deep(now) && engine.world.is_loaded() && !is_active;
        doze.next_step = now + if is_idle { IDLE_PERIOD } else { BUSY_PERIOD };
        speakers.hush(doze.is_deep(now));
        game.play.mirror.doze(is_idle);
        Ok(())
    }
}
