//! The window's part in holding a frame rate: what it tells the controller.

use anyhow::Result;
use storm_settings::Presenting;

use super::Running;
use crate::window::hold::Limit;
use crate::window::hud::loading;

impl Running {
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

    /// Between frames, since a step may take other targets or pipelines.
    pub(super) fn hold_rate(&mut self) -> Result<()> {
        if self.game.graphics.hold_rate == 0 {
            return Ok(());
        }
        let (limit, game) = (self.limit(), &mut self.game);
        let is_hidden = game.is_occluded || !game.has_image || game.size.contains(&0);
        if is_hidden || game.is_in_background || loading(&self.engine.world).is_some() {
            game.holder.skip();
        } else if game.holder.watch(game.pace.last, &game.preferences.settings.graphics, limit) {
            self.apply_settings()?;
        }
        Ok(())
    }
}
