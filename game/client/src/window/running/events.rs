//! What events and keys do to an open window.

use storm_world::LARGEST_RADIUS;
use winit::event::WindowEvent;

use super::Running;
use crate::settings::{Action, Settings};

const VOLUME_STEP: u32 = 10;

impl Running {
    pub(in crate::window) fn event(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::CloseRequested => self.is_closed = true,
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::Focused(has_focus) => self.is_in_background = !has_focus,
            _ => {}
        }
        if self.hud.takes(&self.window, event, &self.input, &mut self.game, &mut self.preferences.settings) {
            self.input.release_all(&self.window);
            return;
        }
        let was_looking = self.input.is_looking();
        match self.input.event(&self.window, event) {
            // The first press frees the cursor and the selection, and only the next opens the menu.
            Some(Action::Menu) if was_looking || self.game.selection.is_some() || self.game.refusal.is_some() => {
                (self.game.selection, self.game.refusal) = (None, None);
            }
            Some(action) => self.act(action),
            None => {}
        }
        self.hud.menu.is_open &= !self.input.is_looking();
    }

    fn act(&mut self, action: Action) {
        let (engine, game) = (&mut self.engine, &mut self.game);
        let Settings { graphics, sound, .. } = &mut self.preferences.settings;
        match action {
            Action::Quit => self.is_closed = true,
            Action::Screenshot => self.wants_screenshot = true,
            Action::Fly => game.fly_or_land(),
            Action::Use => game.use_selection(),
            Action::FirstPerson => game.chase.first_person = !game.chase.first_person,
            Action::Freeze => engine.freeze_or_thaw(),
            Action::Earlier => engine.time.day_share = (engine.time.day_share - 1.0 / 24.0).rem_euclid(1.0),
            Action::Later => engine.time.day_share = (engine.time.day_share + 1.0 / 24.0).rem_euclid(1.0),
            Action::Weather => {
                engine.time.weather = (engine.time.weather + 1) % engine.world.sky.weathers().len().max(1)
            }
            Action::Mute => sound.mute = !sound.mute,
            Action::Quieter => sound.volume = sound.volume.saturating_sub(VOLUME_STEP),
            Action::Louder => sound.volume = (sound.volume + VOLUME_STEP).min(100),
            Action::Nearer => graphics.land_distance = graphics.land_distance.saturating_sub(1),
            Action::Farther => graphics.land_distance = (graphics.land_distance + 1).min(LARGEST_RADIUS),
            Action::Fullscreen => graphics.fullscreen = !graphics.fullscreen,
            _ => {}
        }
        self.hud.act(action);
    }
}
