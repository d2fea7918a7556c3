//! What the panels are told, and what comes of what they ask.

use std::time::Instant;

use anyhow::Result;
use clap::ValueEnum;
use storm_frame::Panels;
use storm_play::{Play, Scene};
use storm_settings::KeyAction;
use storm_state::{State, Wish};
use storm_ui::{Action, Choices, Device, Interface, KeyRow, Switches, View};
use storm_world::{LARGEST_RADIUS, Progress, World};

use super::switches::shows;
use super::{Game, Running};
use crate::places::PlaceOption;
use crate::settings::{Bindings, Key, Settings};
use crate::window::hud::{Layout, SLOW_REFRESH, Sheet};
use crate::window::outlines::{self, Pen};

pub(super) fn key_rows(bindings: &[(Key, KeyAction)]) -> Vec<KeyRow> {
    let row = |&action: &KeyAction| {
        let keys = bindings.iter().filter(|binding| binding.1 == action).map(|binding| binding.0.cap());
        KeyRow { action, keys: keys.collect::<Vec<_>>().join(", ") }
    };
    KeyAction::value_variants().iter().map(row).collect()
}

/// Unless all that is missing is the edge that every step over a border brings in.
fn loading(world: &World) -> Option<[usize; 2]> {
    let (Progress { loaded, wanted }, near) = (world.progress(LARGEST_RADIUS), world.progress(2));
    (near.loaded < near.wanted || loaded * 10 < wanted * 8).then_some([loaded, wanted])
}

/// All that laying the panels out takes, lent to the frame's jobs.
pub(in crate::window) struct Refresh<'a> {
    pub(in crate::window) layout: &'a mut Layout,
    pub(in crate::window) interface: &'a mut Interface,
    pub(in crate::window) sheet: &'a mut Sheet,
    pub(in crate::window) settings: &'a mut Settings,
    pub(in crate::window) switches: &'a mut Switches,
    pub(in crate::window) actions: &'a mut Vec<Action>,
}

impl Panels<Play> for Refresh<'_> {
    fn survey(&mut self, scene: &mut Scene<'_>, state: &State, world: &World) {
        scene.survey(state, &mut self.sheet.outlook);
        self.sheet.status.loading = loading(world);
    }

    fn lay_out(&mut self, state: &State) {
        let (Sheet { outlook, status, figures }, Settings { graphics, sound, input, window, .. }) =
            (&*self.sheet, &mut *self.settings);
        let view = View { state, outlook, status, figures };
        let mut choices = Choices { graphics, sound, input, window, switches: self.switches };
        self.layout.run(|context| {
            self.interface.show(context, view, &mut choices, self.actions)
                || ["portals", "collision"].into_iter().any(|view| shows(choices.switches, view))
        });
    }
}

impl Running {
    /// Before a frame that lays the panels out: all that needs the window or the whole engine.
    pub(super) fn begin_refresh(&mut self) {
        self.take_stock();
        self.hud.begin_refresh(&self.game.window);
    }

    /// After that frame.
    pub(super) fn end_refresh(&mut self) {
        self.hud.end_refresh(&self.game.window);
        self.draw_outlines();
        if self.game.interface.shows_profiler {
            self.apply_switches();
        }
        // Nobody is left with a frozen view and no sign of how to thaw it.
        self.game.switches.is_frozen &= self.game.interface.shows_profiler;
        if self.game.switches.is_frozen != self.engine.frozen.is_some() {
            self.engine.freeze_or_thaw();
        }
    }

    /// They show what the flood found, which the layout does not wait for.
    fn draw_outlines(&mut self) {
        let (Game { play, sheet, switches, .. }, layout) = (&self.game, &mut self.hud.layout);
        let mut pen = Pen::new(layout.screen(), &self.engine.sight.lists.camera);
        if shows(switches, "portals") {
            outlines::portals(&mut pen, &self.engine);
        }
        if let Some(place) = sheet.outlook.place.filter(|_| shows(switches, "collision")) {
            outlines::collision(&mut pen, play.mirror.surroundings.space(), place.position());
        }
        if !pen.lines.is_empty() {
            layout.underlay(pen.lines);
        }
    }

    fn take_stock(&mut self) {
        if self.game.interface.shows_profiler {
            self.game.sheet.figures = self.figures();
            self.read_switches();
        }
        let (engine, Game { sheet: Sheet { status, .. }, pace, mouse, interface, .. }) = (&self.engine, &mut self.game);
        (status.fps, status.cpu_ms) = (pace.rates.fps, pace.rates.cpu_ms);
        status.gpu_ms = pace.rates.passes.iter().fold(0.0, |sum, pass| sum + pass.1);
        (status.day_share, status.aim) = (engine.time.day_share, mouse.aim());
        engine.world.sky.weathers().nth(engine.time.weather).unwrap_or_default().clone_into(&mut status.weather);
        if interface.menu.is_open && status.devices.is_empty() {
            let usable = storm_render::devices().unwrap_or_default().into_iter().filter(|it| it.missing.is_empty());
            status
                .devices
                .extend(usable.map(|it| Device { is_in_use: it.name == engine.renderer.device().name, name: it.name }));
        }
    }

    pub(super) fn retitle(&mut self) {
        let (Game { play, pace, window, next_title, monitor_rate, .. }, now) = (&mut self.game, Instant::now());
        if now >= *next_title {
            // Wayland does not say when a window goes to another monitor.
            if self.engine.renderer.needs_pacing() {
                *monitor_rate = super::monitor_rate(window);
            }
            let place = play.place().map(|place| place.to_string()).unwrap_or_default();
            let loading = if self.engine.world.is_loaded() && !place.is_empty() { "" } else { " - loading" };
            let own = play.mirror.state.own().filter(|_| play.mirror.state.source.forgets());
            let name = own.map(|own| format!("{} - ", own.weenie.name)).unwrap_or_default();
            window.set_title(&format!("Portalstorm - {name}{:.0} fps - {place}{loading}", pace.rates.fps));
            *next_title = now + SLOW_REFRESH;
        }
    }

    pub(super) fn carry_out_actions(&mut self) -> Result<()> {
        let game = &mut self.game;
        game.watch_picker();
        for action in std::mem::take(&mut game.actions) {
            self.hud.hurry();
            match action {
                Action::Play(wish) => game.play.grant(wish),
                Action::Connect { server, account, password } => {
                    if let Err(why) = game.connect(server, account, password) {
                        (game.interface.lobby.is_asked_for, game.interface.lobby.failure) =
                            (true, Some(why.to_string()));
                    }
                }
                Action::Disconnect => game.disconnect()?,
                Action::Teleport(typed) => game.teleport(typed),
                Action::PickFolder => game.picker.open(),
                Action::OpenFolder(typed) => game.open_folder(storm_config::typed_path(&typed)),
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
