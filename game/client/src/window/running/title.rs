//! The window's title, by which a player tells its clients apart.

use std::time::Instant;

use storm_state::Source;

use super::{Game, Running};
use crate::window::hud::SLOW_REFRESH;

#[derive(Default)]
pub(super) struct Title {
    shown: String,
    due: Option<Instant>,
}

impl Running {
    pub(super) fn retitle(&mut self) {
        let now = Instant::now();
        if self.game.title.due.is_some_and(|due| now < due) {
            return;
        }
        self.ask_monitor_rate();
        let Game { play, interface, pace, window, title, doze, .. } = &mut self.game;
        let state = &play.mirror.state;
        let name = match (&interface.lobby.comeback, state.own()) {
            (Some(name), _) => format!("{name} (disconnected) - "),
            (None, Some(own)) if state.source != Source::Offline => format!("{} - ", own.weenie.name),
            _ => String::new(),
        };
        let is_idle = doze.is_some_and(|doze| doze.is_deep(now));
        let rate = if is_idle { "idle".into() } else { format!("{:.0} fps", pace.rates.fps) };
        let place = play.place().map(|place| place.to_string()).unwrap_or_default();
        let loading = if self.engine.world.is_loaded() && !place.is_empty() { "" } else { " - loading" };
        let words = format!("Portalstorm - {name}{rate} - {place}{loading}");
        if words != title.shown {
            window.set_title(&words);
        }
        *title = Title { shown: words, due: Some(now + SLOW_REFRESH) };
    }
}
