//! All that a window keeps for its gamepad.

use storm_ui::Stops;
use winit::event::WindowEvent;

use super::pad::{Mode, Pad, Signals};

#[derive(Default)]
pub(super) struct Gamepad {
    pub(super) pad: Pad,
    /// Once the setting has been on.
    pub(super) signals: Option<Signals>,
    /// In the last frame.
    pub(super) had_focus: bool,
    /// The pad's, as the window last followed it.
    pub(super) mode: Mode,
    /// Where the pad last put it, in pixels.
    pub(super) pointer: Option<[f64; 2]>,
    pub(super) stops: Stops,
    /// Where the desktop last said that the mouse is. Some say so again whenever the cursor's shape changes.
    mouse: Option<[f64; 2]>,
}

impl Gamepad {
    /// Says whether an event of the desktop's is to count. The pad gives way to the keyboard and the mouse.
    pub(super) fn admits(&mut self, event: &WindowEvent) -> bool {
        match *event {
            WindowEvent::CursorMoved { position, .. }
                if self.mouse.replace(position.into()) == Some(position.into()) =>
            {
                return self.mode == Mode::Idle;
            }
            WindowEvent::CursorMoved { .. }
            | WindowEvent::MouseInput { .. }
            | WindowEvent::KeyboardInput { is_synthetic: false, .. } => self.pad.give_way(),
            _ => {}
        }
        true
    }
}
