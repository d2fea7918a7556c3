//! The mouse in the world: looking, clicking and zooming.

use std::time::Instant;

use storm_play::Controls;
use storm_settings::{Input, Preset};
use winit::dpi::PhysicalPosition;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{CursorGrabMode, Window};

use super::motion::Motion;

/// What a touchpad must scroll to count as one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;
/// Spreading two fingers to twice their distance counts as so many.
const NOTCHES_PER_PINCH: f32 = 6.0;
/// Where the crosshair is from behind the player, in shares of the screen: over its head, not on its back.
const OVER_THE_HEAD: [f32; 2] = [0.5, 0.33];

/// A right button that is let go before it has swung the camera this far was a click.
const CLICK_DEGREES: f32 = 1.5;
/// An item is dragged once the pointer is so many pixels from where the left button went down on it.
const DRAG_PIXELS: f64 = 6.0;

#[derive(Default)]
pub(super) struct Mouse {
    /// In pixels.
    pub(super) cursor: Option<[f64; 2]>,
    /// Whether the player's body is in the middle of the picture.
    pub(super) is_behind_player: bool,
    /// The guid of what it points at.
    pub(super) hovered: Option<u32>,
    /// Whether that could be picked up.
    pub(super) is_over_item: bool,
    /// Of the item that it has begun to drag, until someone takes it.
    pub(super) lifted: Option<u32>,
    /// The item that the left button is down on, and where. That is a click only if it is let go there.
    gripped: Option<(u32, [f64; 2])>,
    /// Of what has been right-clicked, until someone takes it.
    pub(super) appraised: Option<u32>,
    /// What it pointed at when the right button went down, and the degrees that it has swung since.
    pressed: (Option<u32>, f32),
    is_looking: bool,
    is_grabbed: bool,
    /// Whether the cursor is over the window.
    is_inside: bool,
    /// Whether the next raw motion is that of our own moving the cursor.
    was_warped: bool,
    motion: Motion,
    /// The game takes one in each frame, so the second of a quick pair waits.
    clicks: [Option<[f32; 2]>; 2],
    zoom: f32,
}

impl Mouse {
    /// Whether it turns the view, and so has no cursor.
    pub(super) fn is_looking(&self) -> bool {
        self.is_looking
    }

    /// Where a click lands while it has no cursor.
    pub(super) fn aim(&self) -> Option<[f32; 2]> {
        self.is_looking.then_some(if self.is_behind_player { OVER_THE_HEAD } else { [0.5; 2] })
    }

    /// Where a click would land in a window of `size`, in shares of that.
    pub(super) fn pointer(&self, size: [u32; 2]) -> Option<[f32; 2]> {
        self.aim().or(self.cursor.map(|cursor| [0, 1].map(|axis| cursor[axis] as f32 / size[axis].max(1) as f32)))
    }

    fn right_button(&mut self, is_pressed: bool, preset: Preset) {
        match preset {
            Preset::Wasd if is_pressed && !self.is_looking && self.hovered.is_some() => self.appraised = self.hovered,
            Preset::Wasd => self.look(self.is_looking != is_pressed),
            Preset::Original => {
                let (object, swung) = std::mem::replace(&mut self.pressed, (self.hovered.filter(|_| is_pressed), 0.0));
                self.appraised = object.filter(|_| !is_pressed && swung < CLICK_DEGREES);
                self.look(is_pressed);
            }
        }
    }

    /// `size` is the window's.
    pub(super) fn event(&mut self, event: &WindowEvent, preset: Preset, size: [u32; 2]) {
        match *event {
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => {
                let grip = self
                    .hovered
                    .zip(self.cursor)
                    .filter(|_| state.is_pressed() && self.is_over_item && !self.is_looking);
                let was_gripping = std::mem::replace(&mut self.gripped, grip).is_some();
                if if state.is_pressed() { grip.is_none() } else { was_gripping } {
                    self.clicks[usize::from(self.clicks[0].is_some())] = self.pointer(size);
                }
            }
            WindowEvent::MouseInput { state, button: MouseButton::Right, .. } => {
                self.right_button(state.is_pressed(), preset)
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, notches), .. } => self.zoom += notches,
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(moved), .. } => {
                self.zoom += moved.y as f32 / PIXELS_PER_NOTCH;
            }
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => {
                self.zoom += delta as f32 * NOTCHES_PER_PINCH
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.is_inside = true;
                let from = self.cursor.replace(position.into()).unwrap_or(position.into());
                self.motion.cursor([position.x - from[0], position.y - from[1]]);
                let is_away =
                    |(_, [x, y]): &mut (u32, [f64; 2])| (position.x - *x).hypot(position.y - *y) > DRAG_PIXELS;
                self.lifted = self.gripped.take_if(is_away).map(|grip| grip.0).or(self.lifted);
            }
            WindowEvent::CursorLeft { .. } => {
                (self.is_inside, self.cursor) = (false, self.cursor.filter(|_| !self.is_looking))
            }
            _ => {}
        }
    }

    /// Before the desktop's acceleration.
    pub(super) fn raw(&mut self, (across, down): (f64, f64)) {
        if !std::mem::take(&mut self.was_warped) {
            self.motion.raw([across, down], Instant::now());
        }
    }

    pub(super) fn look(&mut self, is_looking: bool) {
        if !std::mem::replace(&mut self.is_looking, is_looking) {
            self.motion.take(Instant::now());
        }
    }

    /// Takes the cursor or gives it back, if that is due.
    pub(super) fn hold_cursor(&mut self, window: &Window) {
        let grabs = self.is_looking && !self.motion.needs_cursor();
        if std::mem::replace(&mut self.is_grabbed, grabs) == grabs {
            return;
        }
        // macOS locks the cursor where it is, and a click there would go to another program.
        if cfg!(target_os = "macos") && grabs && !self.is_inside {
            let size = window.inner_size();
            self.was_warped =
                window.set_cursor_position(PhysicalPosition::new(size.width / 2, size.height / 2)).is_ok();
        }
        // Each platform has only one of the two grabs. Without either, looking still works.
        let modes: &[_] =
            if grabs { &[CursorGrabMode::Locked, CursorGrabMode::Confined] } else { &[CursorGrabMode::None] };
        let has_worked = modes.iter().any(|&mode| window.set_cursor_grab(mode).is_ok());
        let is_x11 = window
            .window_handle()
            .is_ok_and(|it| matches!(it.as_raw(), RawWindowHandle::Xlib(_) | RawWindowHandle::Xcb(_)));
        self.motion.expect_echoes(grabs && has_worked && is_x11);
        window.set_cursor_visible(!grabs);
    }

    /// Adds what it has done since the last frame to what the `keys` ask.
    pub(super) fn take(&mut self, keys: Controls, input: &Input) -> Controls {
        let degrees = if self.is_looking { input.sensitivity } else { 0.0 };
        let [across, down] = self.motion.take(Instant::now()).map(|counts| (counts * degrees) as f32);
        self.pressed.1 += across.hypot(down);
        let [click, next] = self.clicks;
        self.clicks = [next, None];
        Controls {
            look: [across, if input.invert_mouse { down } else { -down }],
            orbits: input.preset == Preset::Original && self.is_looking,
            zoom: std::mem::take(&mut self.zoom),
            click,
            ..keys
        }
    }
}

#[cfg(test)]
mod tests {
    use winit::event::{DeviceId, ElementState};

    use super::*;

    /// Presses on an object, moves by so many pixels and lets go. Gives whether each has clicked, and what was lifted.
    fn gesture(is_over_item: bool, pixels: f64) -> ([bool; 3], Option<u32>) {
        let mut mouse = Mouse { cursor: Some([50.0; 2]), hovered: Some(7), is_over_item, ..Mouse::default() };
        let (device_id, position) = (DeviceId::dummy(), (50.0 + pixels, 50.0).into());
        let left = |state| WindowEvent::MouseInput { device_id, state, button: MouseButton::Left };
        let events = [
            left(ElementState::Pressed),
            WindowEvent::CursorMoved { device_id, position },
            left(ElementState::Released),
        ];
        let clicks = events.map(|event| {
            mouse.event(&event, Preset::Wasd, [100; 2]);
            mouse.take(Controls::default(), &Input::default()).click.is_some()
        });
        (clicks, mouse.lifted)
    }

    #[test]
    fn an_item_is_either_clicked_or_dragged_and_anything_else_is_clicked_at_once() {
        assert_eq!(gesture(true, 3.0), ([false, false, true], None));
        assert_eq!(gesture(true, 30.0), ([false; 3], Some(7)));
        assert_eq!(gesture(false, 30.0), ([true, false, false], None));
    }

    #[test]
    fn a_double_click_within_one_frame_is_still_two_clicks() {
        let mut mouse = Mouse { cursor: Some([50.0; 2]), ..Mouse::default() };
        for state in [ElementState::Pressed, ElementState::Released].repeat(2) {
            let event = WindowEvent::MouseInput { device_id: DeviceId::dummy(), state, button: MouseButton::Left };
            mouse.event(&event, Preset::Wasd, [100; 2]);
        }
        let frames = [(); 3].map(|()| mouse.take(Controls::default(), &Input::default()).click);
        assert_eq!(frames, [Some([0.5; 2]), Some([0.5; 2]), None]);
    }
}
