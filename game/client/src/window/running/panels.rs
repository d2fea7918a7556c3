//! What the panels are told, and what comes of what they ask.

use std::time::{Duration, Instant};

use anyhow::Result;
use chrono::Timelike;
use clap::ValueEnum;
use egui::RawInput;
use storm_settings::{KeyAction, Presenting};
use storm_state::{Deed, Wish};
use storm_ui::{Action, Device, KeyRow};

use super::switches::shows;
use super::{Game, Running};
use crate::places::PlaceOption;
use crate::settings::{Bindings, Key};
use crate::window::hud::{SLOW_REFRESH, Sheet};
use crate::window::outlines::{self, Pen};

pub(in crate::window) fn key_rows(bindings: &[(Key, KeyAction)]) -> Vec<KeyRow> {
    let row = |&action: &KeyAction| {
        let keys = bindings.iter().filter(|binding| binding.1 == action).map(|binding| binding.0.cap());
        KeyRow { action, keys: keys.collect::<Vec<_>>().join(", ") }
    };
    KeyAction::value_variants().iter().map(row).collect()
}

impl Running {
    /// Before a frame that lays the panels out: all that needs the window or the whole engine.
    pub(super) fn begin_refresh(&mut self) -> RawInput {
        self.take_stock();
        self.bridge.take_input(&self.game.window)
    }

    /// Before every frame: what is drawn with no layout.
    pub(super) fn take_readings(&mut self) {
        let Game { sheet, pace, mouse, interface, play, size, .. } = &mut self.game;
        let (status, rates) = (&mut sheet.status, &pace.rates);
        (status.fps, status.cpu_ms, status.aim) = (rates.fps, rates.cpu_ms, mouse.aim());
        status.gpu_ms = rates.passes.iter().fold(0.0, |sum, pass| sum + pass.1);
        let is_covered = !mouse.is_looking() && mouse.cursor.is_some_and(|pixel| self.hud.screen.covers(pixel));
        sheet.pointer = mouse
            .pointer(*size)
            .filter(|_| !is_covered && !interface.is_welcoming && !interface.lobby.is_open(&play.mirror.state));
        mouse.hovered = sheet.outlook.hovered.map(|ring| ring.guid);
        let state = &play.mirror.state;
        mouse.is_over_item = state.source.is_steered() && mouse.hovered.is_some_and(|guid| state.is_loose(guid));
    }

    /// After that frame.
    pub(super) fn end_refresh(&mut self) {
        self.bridge.finish(&self.game.window, &mut self.hud);
        self.land_pointer();
        if let Some(draft) = self.game.interface.lobby.changed_preview() {
            self.game.play.show_preview(draft.and_then(|draft| draft.figure(&self.engine.world.land.dats)));
        }
        if self.game.show_likeness() {
            self.hud.screen.wake(Duration::ZERO);
        }
        self.draw_outlines();
        if self.game.interface.shows_profiler {
            self.apply_switches();
            self.hud.screen.wake(SLOW_REFRESH);
        }
        // Nobody is left with a frozen view and no sign of how to thaw it.
        self.game.switches.is_frozen &= self.game.interface.shows_profiler;
        if self.game.switches.is_frozen != self.engine.frozen.is_some() {
            self.engine.freeze_or_thaw();
        }
    }

    /// They show what the flood found, which the layout does not wait for.
    fn draw_outlines(&mut self) {
        let Game { play, sheet, switches, .. } = &self.game;
        let mut pen = Pen::new(self.hud.screen.context().viewport_rect(), &self.engine.sight.lists.camera);
        if shows(switches, "portals") {
            outlines::portals(&mut pen, &self.engine);
        }
        if let Some(place) = sheet.outlook.place.filter(|_| shows(switches, "collision")) {
            outlines::collision(&mut pen, play.mirror.surroundings.space(), place.position());
        }
        if shows(switches, "portals") || shows(switches, "collision") {
            self.hud.underlay(pen.lines);
        }
    }

    fn take_stock(&mut self) {
        if self.game.interface.shows_profiler {
            self.game.sheet.figures = self.figures();
            self.read_switches();
        }
        let (engine, Game { sheet: Sheet { status, .. }, interface, .. }) = (&self.engine, &mut self.game);
        status.minute_of_day = (chrono::Local::now().num_seconds_from_midnight() / 60) as u16;
        engine.world.sky.weathers().nth(engine.time.weather).unwrap_or_default().clone_into(&mut status.weather);
        if interface.menu.is_open && status.devices.is_empty() {
            let usable = storm_render::devices().unwrap_or_default().into_iter().filter(|it| it.missing.is_empty());
            status
                .devices
                .extend(usable.map(|it| Device { is_in_use: it.name == engine.renderer.device().name, name: it.name }));
        }
    }

    pub(super) fn retitle(&mut self) {
        let (Game { play, pace, window, title, next_title, doze, monitor_rate, graphics, .. }, now) =
            (&mut self.game, Instant::now());
        if now >= *next_title {
            // Wayland does not say when a window goes to another monitor.
            if self.engine.renderer.needs_pacing() || graphics.hold_rate > 0 && graphics.present == Presenting::Vsync {
                *monitor_rate = super::monitor_rate(window);
            }
            let place = play.place().map(|place| place.to_string()).unwrap_or_default();
            let loading = if self.engine.world.is_loaded() && !place.is_empty() { "" } else { " - loading" };
            let own = play.mirror.state.own().filter(|_| play.mirror.state.source.forgets());
            let name = own.map(|own| format!("{} - ", own.weenie.name)).unwrap_or_default();
            let rate = if doze.is_some_and(|doze| doze.is_deep(now)) {
                "idle".into()
            } else {
                format!("{:.0} fps", pace.rates.fps)
            };
            let new = format!("Portalstorm - {name}{rate} - {place}{loading}");
            if std::mem::replace(title, new) != *title {
                window.set_title(title);
            }
            *next_title = now + SLOW_REFRESH;
        }
    }

    pub(super) fn carry_out_actions(&mut self) -> Result<()> {
        let game = &mut self.game;
        game.watch_picker();
        if game.watch_chores() {
            self.hud.screen.wake(Duration::ZERO);
        }
        if let Some(guid) = game.mouse.appraised.take() {
            game.actions.extend([Wish::Select(Some(guid)).into(), Deed::Appraise(Some(guid)).into()]);
        }
        for action in std::mem::take(&mut game.actions) {
            self.hud.screen.wake(Duration::ZERO);
            match action {
                Action::Play(wish) => game.play.grant(wish),
                Action::Connect { server, account, password } => game.connect(server, account, password),
                Action::GoBackIn => game.go_back_in(),
                Action::ForgetPassword { server, account } => game.chores.keep(server, account, None),
                Action::ListServers { afresh } => game.chores.list_servers(game.common.server_list.clone(), afresh),
                Action::Disconnect => game.disconnect()?,
                Action::Teleport(typed) => game.teleport(typed),
                Action::PickFolder => game.picker.open(),
                Action::OpenFolder(typed) => game.open_folder(storm_config::typed_path(&typed)),
                Action::Unbind(action) => game.preferences.settings.keys.unbind(action),
                Action::ResetKeys => game.preferences.settings.keys = Bindings::default(),
                Action::Quit => game.is_closed = true,
            }
        }
        Ok(())
    }
}

impl Game {
    fn teleport(&mut self, typed: String) {
        let resolve = |asked: PlaceOption| asked.resolve(self.launch.provenance.is_demo).map_err(|why| why.to_string());
        match typed.parse().and_then(resolve) {
            Ok(place) => {
                self.keyboard.stop_autorun();
                self.play.grant(Wish::Teleport(place));
            }
            Err(why) => {
                self.play.refusal = Some(why);
                self.interface.ask_for_place(typed);
            }
        }
    }
}
