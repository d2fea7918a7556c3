//! The interface's part in a frame. It needs no window, so a bench can drive it too.

use std::time::{Duration, Instant};

use anyhow::Result;
use clap::ValueEnum;
use egui::{PlatformOutput, RawInput, Shape};
use storm_frame::{Engine, Panels};
use storm_play::{Artist, Planner, Play, Scene};
use storm_render::Overlay;
use storm_settings::KeyAction;
use storm_state::{Outlook, State};
use storm_ui::{Action, Choices, Figures, Interface, KeyRow, Screen, Status, Switches, View};
use storm_world::{LARGEST_RADIUS, Progress, World};

use crate::settings::{Key, Settings};

/// For figures that would flicker if they were shown as often as they change.
pub(super) const SLOW_REFRESH: Duration = Duration::from_millis(200);

/// What the panels read besides the game's state.
#[derive(Default)]
pub(super) struct Sheet {
    pub(super) outlook: Outlook,
    pub(super) status: Status,
    pub(super) figures: Figures,
    /// Where a click would land in the world, in shares of the screen.
    pub(super) pointer: Option<[f32; 2]>,
    planner: Planner,
}

impl Sheet {
    /// For the hints, the help and the menu.
    pub(super) fn name_keys(&mut self, bindings: &[(Key, KeyAction)]) {
        let row = |&action: &KeyAction| {
            let keys = bindings.iter().filter(|binding| binding.1 == action).map(|binding| binding.0.cap());
            KeyRow { action, keys: keys.collect::<Vec<_>>().join(", ") }
        };
        self.status.keys = KeyAction::value_variants().iter().map(row).collect();
    }

    pub(super) fn view<'a>(&'a self, state: &'a State) -> View<'a> {
        View { state, outlook: &self.outlook, status: &self.status, figures: &self.figures }
    }
}

/// All that outlasts a renderer, and that the panels work on.
pub(super) struct Desk<'a> {
    pub(super) interface: &'a mut Interface,
    pub(super) sheet: &'a mut Sheet,
    pub(super) settings: &'a mut Settings,
    pub(super) switches: &'a mut Switches,
    pub(super) actions: &'a mut Vec<Action>,
}

/// For one engine.
pub(super) struct Hud {
    pub(super) screen: Screen,
    pub(super) overlay: Overlay,
    /// What the last layout asks of the window.
    pub(super) platform: PlatformOutput,
    artist: Artist,
}

/// A layout, lent to the frame's jobs.
struct Refresh<'a, 'b> {
    hud: &'a mut Hud,
    desk: &'a mut Desk<'b>,
    input: RawInput,
}

/// Unless all that is missing is the edge that every step over a border brings in.
pub(super) fn loading(world: &World) -> Option<[usize; 2]> {
    if world.is_loaded() {
        return None;
    }
    let (Progress { loaded, wanted }, near) = (world.progress(LARGEST_RADIUS), world.progress(2));
    (near.loaded < near.wanted || loaded * 10 < wanted * 8).then_some([loaded, wanted])
}

impl Panels<Play> for Refresh<'_, '_> {
    fn survey(&mut self, scene: &mut Scene<'_>, state: &State, _: &World) {
        scene.survey(state, self.desk.sheet.pointer, &mut self.desk.sheet.outlook);
    }

    fn lay_out(&mut self, state: &State) {
        let (Hud { screen, overlay, platform, .. }, Desk { interface, sheet, settings, switches, actions }) =
            (&mut *self.hud, &mut *self.desk);
        let Settings { graphics, sound, input, window, panels: places, server: servers, .. } = settings;
        let choices = &mut Choices { graphics, sound, input, window, places, servers, switches };
        let output = screen.lay_out(
            std::mem::take(&mut self.input),
            interface,
            sheet.view(state),
            choices,
            actions,
            &mut overlay.primitives,
        );
        overlay.textures.append(output.textures);
        (overlay.pixels_per_point, *platform) = (screen.scale(), output.platform);
        self.hud.publish();
    }
}

impl Hud {
    /// For a renderer that has none of its textures yet.
    pub(super) fn new(engine: &Engine) -> Self {
        let (screen, overlay, platform) = Default::default();
        Self { screen, overlay, platform, artist: Artist::new(engine.world.land.clone()) }
    }

    /// Tells the painter that the meshes are new, and which of them will go on changing.
    fn publish(&mut self) {
        self.overlay.edition += 1;
        self.overlay.changing.clear();
        self.overlay.changing.extend(self.screen.followed());
    }

    /// Puts `shapes` beneath the last layout, and has them cleared away by the next.
    pub(super) fn underlay(&mut self, shapes: Vec<Shape>) {
        self.screen.underlay(shapes, &mut self.overlay.primitives);
        self.screen.wake(Duration::ZERO);
        self.publish();
    }

    /// Whether the next frame is to lay the panels out.
    pub(super) fn is_due(&self, interface: &Interface, sheet: &Sheet, state: &State) -> bool {
        self.screen.is_due(interface, sheet.view(state), Instant::now())
    }

    /// Runs the frame's jobs, and brings the overlay up to date. With `input`, the panels are laid out beside those jobs.
    pub(super) fn record(
        &mut self,
        engine: &mut Engine,
        play: &mut Play,
        desk: &mut Desk<'_>,
        input: Option<RawInput>,
    ) -> Result<u32> {
        desk.sheet.status.day_share = engine.time.day_share;
        let draw_commands = match input {
            Some(input) => engine.record_with(play, Some(&mut Refresh { hud: self, desk, input }))?,
            None => {
                let (draw_commands, (mut scene, state)) = (engine.record(play)?, play.split());
                scene.survey(state, desk.sheet.pointer, &mut desk.sheet.outlook);
                draw_commands
            }
        };
        let Desk { interface, sheet, .. } = desk;
        sheet.planner.note(engine, &mut sheet.outlook);
        sheet.status.loading = loading(&engine.world);
        self.screen.follow(sheet.view(&play.mirror.state), &mut self.overlay.primitives);

        interface.art.wanted.drain(..).for_each(|picture| self.artist.order(picture, &engine.pool));
        for (picture, rgba) in self.artist.take_finished() {
            interface.art.receive(picture, &rgba);
            self.screen.wake(Duration::ZERO);
        }
        Ok(draw_commands)
    }
}
