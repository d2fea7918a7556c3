//! Whom an event is meant for, and what keys do to an open window.

use std::time::Duration;

use storm_settings::{KeyAction, LARGEST_DISTANCE, LARGEST_SIDE, Preset};
use storm_state::Wish;
use winit::dpi::PhysicalSize;
use winit::event::{DeviceId, ElementState, KeyEvent, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use super::{Game, Running};
use crate::settings::{Button, Key, Settings};

const VOLUME_STEP: u32 = 10;

/// Whether it is done from its key even while a box has the keyboard.
fn outranks_typing(button: Button, action: KeyAction) -> bool {
    let is_function_key = matches!(button, Button::Key(key) if (KeyCode::F1..=KeyCode::F35).contains(&key));
    is_function_key
        && matches!(
            action,
            KeyAction::Quit
                | KeyAction::Fullscreen
                | KeyAction::Screenshot
                | KeyAction::SaveReplay
                | KeyAction::Connect
        )
}

/// Any other action begins to play.
fn suits_the_front_door(action: KeyAction) -> bool {
    use KeyAction::*;
    matches!(action, Menu | Options | Help | Connect | Fullscreen | Screenshot | Mute | Quieter | Louder | Walk | Sink)
}

impl Running {
    pub(in crate::window) fn raw_motion(&mut self, counts: (f64, f64)) {
        self.game.mouse.raw(counts);
    }

    pub(in crate::window) fn event(&mut self, event: &WindowEvent) {
        if self.game.gamepad.admits(event) {
            self.route(event);
        }
    }

    pub(super) fn route(&mut self, event: &WindowEvent) {
        let is_for_panels = match *event {
            // On gaining focus, some platforms report the keys that are down, such as the Tab of Alt+Tab.
            WindowEvent::KeyboardInput { is_synthetic: true, .. } => false,
            WindowEvent::KeyboardInput { event: KeyEvent { physical_key, state, repeat, .. }, .. } => {
                match physical_key {
                    // The key that opened a box must not repeat into it.
                    _ if repeat => self.game.was_typing && self.is_typing(),
                    PhysicalKey::Code(key) => self.button(Button::Key(key), state),
                    PhysicalKey::Unidentified(_) => self.is_typing(),
                }
            }
            WindowEvent::MouseInput { button, state, .. } if let Some(button) = Button::of_mouse(button) => {
                self.button(button, state)
            }
            WindowEvent::MouseInput { .. }
            | WindowEvent::MouseWheel { .. }
            | WindowEvent::PinchGesture { .. }
            | WindowEvent::CursorMoved { .. }
            | WindowEvent::CursorLeft { .. } => self.pointer(event),
            _ => self.game.window_event(event),
        };
        if is_for_panels {
            self.bridge.pass_on(&self.game.window, event, &mut self.hud.screen);
        }
        if self.game.mouse.is_looking()
            && (std::mem::take(&mut self.game.interface.menu.is_open) || self.bridge.is_editing())
        {
            self.hud.screen.context().memory_mut(egui::Memory::stop_text_input);
            self.hud.screen.wake(Duration::ZERO);
        }
    }

    pub(super) fn is_typing(&self) -> bool {
        let Game { interface, play, .. } = &self.game;
        interface.is_modal(&play.mirror.state) || self.bridge.is_editing()
    }

    /// Says whether the panels are to hear of it. Each thing that they hear costs a layout, so moves over the world are kept
    /// from them.
    fn pointer(&mut self, event: &WindowEvent) -> bool {
        let (Game { mouse, interface, play, preferences, size, window, .. }, screen) =
            (&mut self.game, &mut self.hud.screen);
        let is_over = |cursor: Option<[f64; 2]>| cursor.is_some_and(|pixel| screen.covers(pixel));
        let was_looking = mouse.is_looking();
        let is_taken =
            !was_looking && (is_over(mouse.cursor) || screen.is_held() || interface.is_modal(&play.mirror.state));
        if !is_taken || matches!(event, WindowEvent::CursorMoved { .. } | WindowEvent::CursorLeft { .. }) {
            mouse.event(event, preferences.settings.input.preset, *size);
        }
        if let Some(item) = mouse.lifted.take() {
            interface.lift(item);
            return true;
        }
        let is_free = !was_looking && !mouse.is_looking();
        match (event, mouse.cursor) {
            // A click on the world closes a menu and leaves a field, and may end a drag.
            (WindowEvent::MouseInput { .. }, Some(pixel)) if is_free => {
                let moved = WindowEvent::CursorMoved { device_id: DeviceId::dummy(), position: pixel.into() };
                self.bridge.pass_on(window, &moved, screen);
                true
            }
            _ => is_free && (is_taken || is_over(mouse.cursor)),
        }
    }

    /// Says whether it is typed into a box. Keys that play the game must not pile up for the next box that opens.
    fn button(&mut self, button: Button, state: ElementState) -> bool {
        let (is_typing, game) = (self.is_typing(), &mut self.game);
        // A modifier that is let go with no other key is bound itself.
        let is_chosen = if button.modifier().is_some() { !state.is_pressed() } else { state.is_pressed() };
        let rebinding = game.interface.menu.rebinding.filter(|_| game.interface.menu.is_open);
        if !state.is_pressed() {
            game.keyboard.release(button);
        }
        match rebinding {
            Some(action) if is_chosen => {
                game.rebind(action, Key(game.keyboard.modifier(), button));
                self.hud.screen.wake(Duration::ZERO);
            }
            _ if !state.is_pressed() => return is_typing,
            Some(_) => game.keyboard.note(button),
            None if is_typing && !game.keyboard.action_of(button).is_some_and(|it| outranks_typing(button, it)) => {
                game.was_typing = true;
                return true;
            }
            None => {
                game.was_typing = false;
                game.keyboard.press(button).into_iter().for_each(|action| self.act(action, Some(button)));
            }
        }
        false
    }

    /// `button` is the key, unless the gamepad asks.
    pub(super) fn act(&mut self, action: KeyAction, button: Option<Button>) {
        let (engine, game) = (&mut self.engine, &mut self.game);
        let (Settings { graphics, sound, window, input, .. }, play) = (&mut game.preferences.settings, &mut game.play);
        let (interface, windows) = (&mut game.interface, game.windows);
        interface.is_welcoming &= suits_the_front_door(action);
        let is_arrow = matches!(button, Some(Button::Key(KeyCode::ArrowUp | KeyCode::ArrowDown)));
        let is_called_off = action == KeyAction::Menu && interface.call_off(&play.mirror.state, &mut game.actions);
        match action {
            _ if is_called_off => {}
            // Mouse look is this preset's default, but the cursor is not taken before the user has begun to play.
            KeyAction::Forward | KeyAction::Back | KeyAction::Left | KeyAction::Right => {
                if input.preset == Preset::Wasd && !is_arrow && windows == 0 {
                    game.mouse.look(true);
                }
            }
            // The first press frees the cursor and the selection and closes the windows. Only the next opens the menu.
            KeyAction::Menu
                if game.mouse.is_looking()
                    || play.mirror.state.selection.is_some()
                    || play.refusal.is_some() && play.mirror.state.source.is_steered() =>
            {
                game.mouse.look(false);
                [Wish::Select(None), Wish::DismissRefusal].into_iter().for_each(|wish| play.grant(wish));
                if windows > 0 {
                    interface.press(action, &play.mirror.state, &game.sheet.outlook, &mut game.actions);
                }
            }
            KeyAction::Quit => game.is_closed = true,
            KeyAction::Screenshot => game.wants_screenshot = true,
            KeyAction::SaveReplay => game.save_clip(),
            KeyAction::Fly => play.grant(Wish::FlyOrLand),
            KeyAction::Use => play.grant(Wish::Use),
            KeyAction::FirstPerson => window.first_person = !window.first_person,
            KeyAction::Names => window.names = !window.names,
            KeyAction::Freeze => game.switches.is_frozen = !game.switches.is_frozen,
            KeyAction::Earlier => engine.time.day_share = (engine.time.day_share - 1.0 / 24.0).rem_euclid(1.0),
            KeyAction::Later => engine.time.day_share = (engine.time.day_share + 1.0 / 24.0).rem_euclid(1.0),
            KeyAction::Weather => {
                engine.time.weather = (engine.time.weather + 1) % engine.world.sky.weathers().len().max(1)
            }
            KeyAction::Mute => sound.mute = !sound.mute,
            KeyAction::Quieter => sound.volume = sound.volume.saturating_sub(VOLUME_STEP),
            KeyAction::Louder => sound.volume = (sound.volume + VOLUME_STEP).min(100),
            KeyAction::Nearer => graphics.land_distance = graphics.land_distance.saturating_sub(1),
            KeyAction::Farther => graphics.land_distance = (graphics.land_distance + 1).min(LARGEST_DISTANCE),
            KeyAction::Fullscreen => graphics.fullscreen = !graphics.fullscreen,
            _ => {
                if interface.press(action, &play.mirror.state, &game.sheet.outlook, &mut game.actions) {
                    self.bridge.reopen(&mut self.hud.screen);
                    game.mouse.look(game.mouse.is_looking() && !interface.menu.is_open);
                }
            }
        }
        self.hud.screen.wake(Duration::ZERO);
        game.yield_to_boxes();
        game.mouse.hold_cursor(&game.window);
    }
}

impl Game {
    /// Lets go of the keys and the cursor while a box has them, whether a key or the server has opened it.
    pub(super) fn yield_to_boxes(&mut self) {
        if self.interface.is_modal(&self.play.mirror.state) {
            self.keyboard.let_go();
            self.mouse.look(false);
        }
        let windows = self.interface.windows(&self.play.mirror.state);
        if std::mem::replace(&mut self.windows, windows) < windows {
            self.mouse.look(false);
        }
    }

    /// Says that the panels are to hear of it too.
    fn window_event(&mut self, event: &WindowEvent) -> bool {
        self.exposure.event(event);
        match *event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.is_closed = true,
            WindowEvent::Resized(size) => self.resize(size),
            WindowEvent::ModifiersChanged(held) if !held.state().super_key() => self.keyboard.release_cmd(),
            WindowEvent::Focused(false) => {
                self.keyboard.let_go();
                self.mouse.look(false);
            }
            _ => {}
        }
        true
    }

    fn resize(&mut self, size: PhysicalSize<u32>) {
        let is_new = std::mem::replace(&mut self.size, size.into()) != <[u32; 2]>::from(size);
        let Settings { window: saved, graphics, .. } = &mut self.preferences.settings;
        if is_new && !self.size.contains(&0) && !graphics.fullscreen && self.window.fullscreen().is_none() {
            saved.maximised = self.window.is_maximized();
            if !saved.maximised {
                let size: [u32; 2] = size.to_logical::<u32>(self.window.scale_factor()).into();
                [saved.width, saved.height] = size.map(|side| side.clamp(1, LARGEST_SIDE));
            }
        }
    }

    fn rebind(&mut self, action: KeyAction, key: Key) {
        self.interface.menu.rebinding = None;
        if key.1 == Button::Key(KeyCode::Escape) {
            return;
        }
        let old = self.keyboard.bindings.iter().find(|&&(bound, old)| bound == key && old != action);
        self.interface.menu.displaced =
            old.map(|(_, old)| format!("{} is no longer the key for: {}", key.cap(), old.description()));
        let Settings { keys, input, .. } = &mut self.preferences.settings;
        keys.bind(action, key, input.preset);
    }
}
