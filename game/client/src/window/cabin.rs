//! The window's interface and sound, for a bench that has no window.

use anyhow::Result;
use egui::{Pos2, RawInput, Rect, Vec2};
use storm_frame::Engine;
use storm_measure::bench::Fittings;
use storm_play::Play;
use storm_render::Overlay;
use storm_settings::KeyAction;
use storm_ui::{Action, Interface, Switches};

use super::hud::{Desk, Hud, Sheet};
use super::sound::Speakers;
use crate::settings::Settings;

pub(crate) struct Cabin {
    hud: Hud,
    interface: Interface,
    sheet: Sheet,
    settings: Settings,
    switches: Switches,
    actions: Vec<Action>,
    /// Made by the first sound: with no device, their thread keeps looking for one, and that allocates.
    speakers: Option<Speakers>,
    /// In seconds of the scene.
    time: f64,
}

impl Cabin {
    /// With the default settings. The sounds are mixed, and not heard.
    pub(crate) fn new(engine: &Engine) -> Self {
        let (interface, sheet, settings, switches, actions) = Default::default();
        let mut cabin =
            Self { hud: Hud::new(engine), interface, sheet, settings, switches, actions, speakers: None, time: 0.0 };
        cabin.sheet.name_keys(&cabin.settings.keys.over(cabin.settings.input.preset));
        cabin
    }
}

impl Fittings for Cabin {
    fn open_panels(&mut self, play: &Play) {
        // A vendor brings the inventory with it.
        for key in [KeyAction::Skills, KeyAction::Map, KeyAction::Spellbook, KeyAction::Fellowship] {
            self.interface.press(key, &play.mirror.state, &self.sheet.outlook, &mut self.actions);
        }
    }

    fn is_due(&self, play: &Play) -> bool {
        self.hud.is_due(&self.interface, &self.sheet, &play.mirror.state)
    }

    fn record(&mut self, engine: &mut Engine, play: &mut Play, lays_out: bool) -> Result<u32> {
        let Self { hud, interface, sheet, settings, switches, actions, time, .. } = self;
        *time += f64::from(play.seconds);
        let input = lays_out.then(|| {
            let points = Vec2::from(play.size.map(|side| side as f32)) / hud.screen.context().zoom_factor();
            RawInput {
                screen_rect: Some(Rect::from_min_size(Pos2::ZERO, points)),
                time: Some(*time),
                ..RawInput::default()
            }
        });
        hud.record(engine, play, &mut Desk { interface, sheet, settings, switches, actions }, input)
    }

    fn overlay(&mut self) -> &mut Overlay {
        &mut self.hud.overlay
    }

    fn sound(&mut self, engine: &Engine, play: &mut Play) {
        let speakers = self.speakers.get_or_insert_with(|| {
            let mut speakers = Speakers::new(&engine.world);
            speakers.follow(storm_settings::Sound { mute: true, ..Default::default() });
            speakers
        });
        speakers.play(&mut play.mirror.actors, &engine.world, &engine.sight.shot, play.seconds);
    }
}
