//! The keyboard and mouse, gathered between frames.

use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, Window};

use crate::game::Controls;
use crate::settings::{Action, Preset, Settings};

/// What a touchpad must scroll to count as one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;

#[derive(Default)]
pub(super) struct Input {
    preset: Preset,
    bindings: Vec<(KeyCode, Action)>,
    /// Degrees for each count, across and down.
    sensitivity: [f32; 2],
    held: Vec<KeyCode>,
    is_autorunning: bool,
    is_looking: bool,
    cursor: [f32; 2],
    gathered: Controls,
}

impl Input {
    pub(super) fn follow(&mut self, Settings { input, keys, .. }: &Settings) {
        let degrees = input.sensitivity as f32;
        self.sensitivity = [degrees, if input.invert_mouse { degrees } else { -degrees }];
        (self.preset, self.bindings) = (input.preset, keys.over(input.preset));
    }

    /// Whether the mouse turns the view, and so has no cursor.
    pub(super) fn is_looking(&self) -> bool {
        self.is_looking
    }

    /// Gives the action of a key or button that has just been pressed.
    pub(super) fn event(&mut self, window: &Window, event: &WindowEvent) -> Option<Action> {
        match *event {
            // On gaining focus, some platforms report the keys that are down, such as the Tab of Alt+Tab.
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat: false, .. },
                is_synthetic: false,
                ..
            } => {
                self.held.retain(|&held| held != key);
                return state.is_pressed().then(|| self.press(window, key)).flatten();
            }
            WindowEvent::MouseInput { state: ElementState::Pressed, button: MouseButton::Left, .. } => {
                let middle = <[f32; 2]>::from(window.inner_size()).map(|side| side / 2.0);
                self.gathered.click = Some(if self.is_looking { middle } else { self.cursor });
            }
            WindowEvent::MouseInput { state, button: MouseButton::Right, .. } => match self.preset {
                Preset::Wasd if state.is_pressed() => self.set_looking(window, !self.is_looking),
                Preset::Wasd => {}
                Preset::Original => self.set_looking(window, state.is_pressed()),
            },
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, notches), .. } => {
                self.gathered.zoom += notches
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(moved), .. } => {
                self.gathered.zoom += moved.y as f32 / PIXELS_PER_NOTCH
            }
            WindowEvent::CursorMoved { position, .. } => self.cursor = position.into(),
            WindowEvent::Focused(false) => self.release_all(window),
            _ => {}
        }
        None
    }

    fn press(&mut self, window: &Window, key: KeyCode) -> Option<Action> {
        let &(_, action) = self.bindings.iter().find(|binding| binding.0 == key)?;
        self.held.push(key);
        match action {
            Action::Autorun => self.is_autorunning = !self.is_autorunning,
            Action::Forward | Action::Back | Action::Stop => self.is_autorunning = false,
            Action::Menu => self.set_looking(window, false),
            Action::Teleport | Action::Chat | Action::Connect => self.release_all(window),
            _ => {}
        }
        // Mouse look is this preset's default, but the cursor is not taken before the user has begun to play.
        let moves = matches!(action, Action::Forward | Action::Back | Action::Left | Action::Right);
        if self.preset == Preset::Wasd && moves && !matches!(key, KeyCode::ArrowUp | KeyCode::ArrowDown) {
            self.set_looking(window, true);
        }
        Some(action)
    }

    fn set_looking(&mut self, window: &Window, is_looking: bool) {
        if std::mem::replace(&mut self.is_looking, is_looking) != is_looking {
            // Each platform has only one of the two grabs. Without either, looking still works.
            let _ = match is_looking {
                true => window
                    .set_cursor_grab(CursorGrabMode::Locked)
                    .or_else(|_| window.set_cursor_grab(CursorGrabMode::Confined)),
                false => window.set_cursor_grab(CursorGrabMode::None),
            };
            window.set_cursor_visible(!is_looking);
        }
    }

    /// The window will not hear of these keys going up.
    pub(super) fn release_all(&mut self, window: &Window) {
        self.held.clear();
        (self.is_autorunning, self.gathered.was_interrupted) = (false, true);
        self.set_looking(window, false);
    }

    /// Raw counts, before the desktop's acceleration.
    pub(super) fn mouse_moved(&mut self, (across, down): (f64, f64)) {
        if self.is_looking {
            self.gathered.look[0] += across as f32 * self.sensitivity[0];
            self.gathered.look[1] += down as f32 * self.sensitivity[1];
        }
    }

    pub(super) fn take(&mut self) -> Controls {
        let is_held =
            |action: Action| self.bindings.iter().any(|binding| binding.1 == action && self.held.contains(&binding.0));
        let axis = |less: Action, more: Action| {
            if is_held(Action::Stop) { 0.0 } else { f32::from(is_held(more)) - f32::from(is_held(less)) }
        };
        Controls {
            forward: if self.is_autorunning { 1.0 } else { axis(Action::Back, Action::Forward) },
            sideways: axis(Action::Left, Action::Right),
            turn: axis(Action::TurnLeft, Action::TurnRight),
            tilt: axis(Action::LookDown, Action::LookUp),
            jump: is_held(Action::Jump),
            sink: is_held(Action::Sink),
            walk: is_held(Action::Walk),
            orbits: self.preset == Preset::Original && self.is_looking,
            ..std::mem::take(&mut self.gathered)
        }
    }
}
