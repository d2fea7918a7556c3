//! A frame that is drawn, and what it shares with a hidden window's step.

use std::time::{Duration, Instant};

use anyhow::Result;
use storm_measure::FlightRecorder;
use storm_render::Delivery;
use storm_world::SkyTime;

use super::{Game, Running};
use crate::settings::present_mode;
use crate::trace;
use crate::window::hud::Desk;
use crate::window::keepsakes;

/// With one worker, loading gets this long after each frame.
const LOADING_TIME: Duration = Duration::from_millis(3);

impl Running {
    /// Draws a frame, then does all the waiting for the next, so that its input is as fresh as can be.
    pub(in crate::window) fn frame(&mut self, flight: Option<&mut FlightRecorder>) -> Result<()> {
        self.follow_settings()?;
        self.show_overdraw_if_asked()?;
        if self.doze_if_hidden()? {
            return Ok(());
        }
        let (size, mode) = (self.game.size, present_mode(self.game.preferences.settings.graphics.present));
        self.read_input();
        self.record()?;
        let Self { engine, game, hud, speakers, .. } = self;
        if let Some(flight) = flight.filter(|_| game.play.place().is_some()) {
            flight.add(&engine.sight.shot, game.play.seconds);
        }
        game.exposure.present(&game.window);
        {
            let _presenting = trace::job("submit and present");
            engine.renderer.deliver(Delivery::Window { size, mode, overlay: &mut hud.overlay })?;
        }
        game.pace.presented();
        speakers.play(&mut game.play.mirror.actors, &engine.world, &engine.sight.shot, game.play.seconds);
        if std::mem::take(&mut game.wants_screenshot) {
            let (picture, _) = engine.photograph(&mut engine.sight.shot.clone())?;
            let saved = keepsakes::save_screenshot(&picture, &game.preferences.file);
            game.play.mirror.state.chat.note(saved.unwrap_or_else(|why| format!("{why:#}")));
        }
        self.keep_up()?;

        let Self { engine, game, .. } = self;
        let paced = engine.renderer.needs_pacing().then_some(game.monitor_rate);
        let cap = game.preferences.settings.graphics.cap(game.exposure.is_in_background());
        game.pace.keep_to(cap.into_iter().chain(paced).min());
        game.pace.add_gpu(engine.begin()?);
        let _waiting = trace::job("wait for the window");
        game.has_image = engine.renderer.wait_for_window(size, mode)?;
        Ok(())
    }

    /// Tells the game what to do, and over how long.
    pub(super) fn read_input(&mut self) {
        self.read_gamepad();
        let (engine, Game { play, pace, keyboard, mouse, gamepad, preferences, graphics, size, window, .. }) =
            (&mut self.engine, &mut self.game);
        let settings = &preferences.settings;
        mouse.hold_cursor(window);
        mouse.is_behind_player = !play.is_flying() && !play.chase.first_person;
        play.controls = mouse.take(keyboard.take(), &settings.input);
        (play.seconds, play.size) = (pace.tick(), graphics.scaled(*size));
        play.controls = gamepad.pad.steer(play.controls, play.seconds, &settings.input, play.is_flying());
        engine.time = match play.mirror.state.clock.take() {
            Some(seconds) => engine.world.sky.time_at(seconds),
            None => engine.world.sky.later(engine.time, play.mirror.scaled(play.seconds)),
        };
        if let Some(sky) = play.mirror.state.sky.take() {
            let weather = sky.weather as usize % engine.world.sky.weathers().len().max(1);
            engine.time = SkyTime { day_share: sky.day_share, weather, ..engine.time };
        }
    }

    /// Runs the frame's jobs, among them the panels' if those are due.
    fn record(&mut self) -> Result<()> {
        let refreshes = self.hud.is_due(&self.game.interface, &self.game.sheet, &self.game.play.mirror.state);
        let input = refreshes.then(|| self.begin_refresh());
        self.take_readings();
        let Game { play, pace, preferences, interface, sheet, switches, actions, .. } = &mut self.game;
        let desk = &mut Desk { interface, sheet, settings: &mut preferences.settings, switches, actions };
        let start = Instant::now();
        // A character's colours are shown by daylight, whatever the server's time.
        let time = self.engine.time;
        self.engine.time = if desk.interface.lobby.is_choosing() { SkyTime::NOON } else { time };
        self.hud.record(&mut self.engine, play, desk, input)?;
        self.engine.time = time;
        pace.add_cpu(start.elapsed(), self.engine.graph.timings());

        if refreshes {
            self.end_refresh();
        }
        let Game { play, sheet, window, .. } = &self.game;
        self.bridge.show_cursor(window, self.hud.screen.cursor(sheet.view(&play.mirror.state)));
        play.ensure_started()
    }

    /// After the game has moved on, whether or not that was drawn.
    pub(super) fn keep_up(&mut self) -> Result<()> {
        self.carry_out_actions()?;
        let Self { engine, game, hud, .. } = self;
        if game.watch_chores() {
            hud.screen.wake(Duration::ZERO);
        }
        if std::mem::replace(&mut game.teleports, game.play.teleports) != game.teleports {
            game.keyboard.stop_autorun();
        }
        game.watch_picker();
        game.watch_files();
        game.watch_link()?;
        game.watch_recorder(engine.time);
        game.yield_to_boxes();
        game.keep_likeness();
        game.preferences.take_warnings().for_each(|warning| game.play.mirror.state.chat.note(warning));
        engine.help_loading(LOADING_TIME);
        self.retitle();
        Ok(())
    }
}
