//! What the panels are told before a layout, and what follows one.

use std::time::Duration;

use chrono::Timelike;
use egui::RawInput;
use storm_ui::Device;

use super::switches::shows;
use super::{Game, Running};
use crate::window::hud::{SLOW_REFRESH, Sheet};
use crate::window::outlines::{self, Pen};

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
}
