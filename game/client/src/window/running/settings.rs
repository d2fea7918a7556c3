//! Putting the settings into force, less whatever is lowered to hold a frame rate.

use std::time::Duration;

use anyhow::Result;
use storm_settings::Presenting;

use super::Running;
use crate::device;
use crate::settings::Settings;
use crate::window::hold::{Holder, Limit};
use crate::window::hud::loading;
use crate::window::{fullscreen, pad};

pub(super) const USUAL_MONITOR_RATE: u32 = 60;

impl Running {
    /// Between frames, since a change may take other targets or pipelines.
    pub(super) fn follow_settings(&mut self) -> Result<()> {
        if let Some(before) = self.game.preferences.take_change() {
            // The player is to see what was just chosen.
            if before.graphics != self.game.preferences.settings.graphics {
                self.game.holder = Holder::default();
            }
            self.apply_settings()?;
        }
        self.hold_rate()
    }

    /// What is dear to change is changed only if it differs from what is in force.
    pub(super) fn apply_settings(&mut self) -> Result<()> {
        let Self { engine, game, .. } = self;
        let Settings { graphics: own, sound, input, keys, window, .. } = &game.preferences.settings;
        let old = std::mem::replace(&mut game.graphics, game.holder.lowered(own));
        let graphics = &game.graphics;
        (engine.radius, engine.culling.object_radius) = (graphics.land_distance, graphics.object_distance);
        (game.play.fov, game.play.chase.first_person) = (graphics.fov as f32, window.first_person);
        game.play.chase.set_wide(window.wide_camera);
        game.play.has_portal_space = graphics.effects.portal_space;
        self.hud.screen.wake(Duration::ZERO);
        game.keyboard.bindings = keys.over(input.preset);
        game.sheet.name_keys(&game.keyboard.bindings);
        game.sheet.status.gamepad = pad::described();
        self.speakers.follow(*sound);
        // The held rate only hides effects, which builds nothing anew.
        engine.effects = graphics.effects;
        if (old.msaa, old.anisotropy, engine.renderer.effects()) != (own.msaa, own.anisotropy, own.effects) {
            engine.renderer.change_quality(&device::options_from(own, &game.common), &game.launch.pool)?;
        }
        if old.fullscreen != graphics.fullscreen {
            game.window.set_fullscreen(fullscreen(graphics.fullscreen));
        }
        if old.gpu != graphics.gpu {
            game.next_launch = Some(game.launch.clone());
        }
        Ok(())
    }

    /// Only where the rate depends on it. Wayland does not say when a window goes to another monitor.
    pub(super) fn ask_monitor_rate(&mut self) {
        let game = &mut self.game;
        let holds_to_vsync = game.graphics.hold_rate > 0 && game.graphics.present == Presenting::Vsync;
        if holds_to_vsync || self.engine.renderer.needs_pacing() {
            let millihertz = game.window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
            game.monitor_rate = millihertz.filter(|&it| it > 0).map_or(USUAL_MONITOR_RATE, |it| it.div_ceil(1000));
        }
    }

    pub(super) fn limit(&self) -> Limit {
        let graphics = &self.game.graphics;
        let cap = graphics.cap(false);
        match graphics.present {
            Presenting::Vsync => {
                let fps = cap.into_iter().fold(self.game.monitor_rate, u32::min);
                if self.engine.renderer.needs_pacing() { Limit::Cap(fps) } else { Limit::Vsync(fps) }
            }
            _ => cap.map_or(Limit::None, Limit::Cap),
        }
    }

    fn hold_rate(&mut self) -> Result<()> {
        if self.game.graphics.hold_rate == 0 {
            return Ok(());
        }
        let (limit, game) = (self.limit(), &mut self.game);
        if game.doze.is_some() || game.exposure.is_in_background() || loading(&self.engine.world).is_some() {
            game.holder.skip();
        } else if game.holder.watch(game.pace.last, &game.preferences.settings.graphics, limit) {
            self.apply_settings()?;
        }
        Ok(())
    }
}
