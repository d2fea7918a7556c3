//! The window's interface and sound, for a bench that has no window.

use std::time::Instant;

use anyhow::Result;
use egui::{Pos2, Rect, vec2};
use storm_frame::Engine;
use storm_measure::bench::Fittings;
use storm_play::Play;
use storm_render::Overlay;
use storm_ui::{Action, Interface, Switches};

use super::hud::{Layout, Sheet};
use super::running::Refresh;
use super::sound::Speakers;
use crate::settings::Settings;

pub(crate) struct Cabin {
    layout: Layout,
    interface: Interface,
    sheet: Sheet,
    settings: Settings,
    switches: Switches,
    actions: Vec<Action>,
    speakers: Speakers,
    next_refresh: Instant,
}

impl Cabin {
    /// With the default settings. The sounds are mixed, and not heard.
    pub(crate) fn new(engine: &Engine) -> Self {
        let mut speakers = Speakers::new(&engine.world);
        speakers.follow(storm_settings::Sound { mute: true, ..Default::default() });
        let (layout, interface, sheet, settings, switches, actions) = Default::default();
        Self { layout, interface, sheet, settings, switches, actions, speakers, next_refresh: Instant::now() }
    }
}

impl Fittings for Cabin {
    fn record(&mut self, engine: &mut Engine, play: &mut Play) -> Result<u32> {
        let Self { layout, interface, sheet, settings, switches, actions, next_refresh, .. } = self;
        if Instant::now() < *next_refresh {
            return engine.record(play);
        }
        layout.input.screen_rect =
            Some(Rect::from_min_size(Pos2::ZERO, vec2(play.size[0] as f32, play.size[1] as f32)));
        let commands =
            engine.record_with(play, Some(&mut Refresh { layout, interface, sheet, settings, switches, actions }));
        *next_refresh = Instant::now() + layout.period();
        commands
    }

    fn overlay(&mut self) -> &mut Overlay {
        &mut self.layout.overlay
    }

    fn sound(&mut self, engine: &Engine, play: &mut Play) {
        self.speakers.play(&mut play.mirror.actors, &engine.world, &engine.sight.shot, play.seconds);
    }
}
