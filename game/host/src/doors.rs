//! Doors, which swing, stay open for a while, and shut themselves.

use storm_geometry::state;
use storm_net::Change;

use crate::messages::{change, door_motion, moves};
use crate::{FIRST_DOOR, Host};

/// Seconds that a door is given to swing. As on a server, it cannot be used meanwhile.
const SWING: f32 = 1.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Door {
    /// Seconds until it shuts; `None` while it is shut.
    open_for: Option<f32>,
    /// Seconds until it has swung.
    swinging_for: f32,
}

impl Door {
    pub(crate) fn is_open(&self) -> bool {
        self.open_for.is_some()
    }

    pub(crate) fn is_swinging(&self) -> bool {
        self.swinging_for > 0.0
    }
}

impl Host {
    /// Like a server, it makes a door ethereal as it starts to open, and solid only once it has shut.
    pub(crate) fn hold_open(&mut self, index: usize, seconds: f32) {
        let (door, guid) = (&mut self.doors[index], FIRST_DOOR + index as u32);
        if !door.is_open() {
            door.swinging_for = SWING;
            self.messages.extend([moves(guid, door_motion(true)), change(guid, Change::State(state::ETHEREAL))]);
        }
        door.open_for = Some(door.open_for.unwrap_or(0.0).max(seconds));
    }

    pub(crate) fn shut(&mut self, index: usize) {
        self.doors[index] = Door { open_for: None, swinging_for: SWING };
        self.messages.push_back(moves(FIRST_DOOR + index as u32, door_motion(false)));
    }

    pub(crate) fn swing(&mut self, index: usize, dt: f32) {
        let door = &mut self.doors[index];
        let was_swinging = door.is_swinging();
        (door.swinging_for, door.open_for) = (door.swinging_for - dt, door.open_for.map(|seconds| seconds - dt));
        match door.open_for {
            Some(..=0.0) => self.shut(index),
            None if was_swinging && !door.is_swinging() => {
                self.messages.push_back(change(FIRST_DOOR + index as u32, Change::State(0)));
            }
            _ => {}
        }
    }
}
