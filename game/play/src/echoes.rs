//! A retail server echoes a player's keys together with the gestures that are still playing. Those play only once.

use storm_net::{Change, Event, Gesture, Motion, Movement};

/// An echo of a gesture from before the last so many plays again.
const REMEMBERED: usize = 32;

#[derive(Default)]
pub(crate) struct Echoes {
    /// Each with who made it, the latest first.
    heard: [Option<(u32, Gesture)>; REMEMBERED],
}

impl Echoes {
    /// Takes those that have been heard of out of an echo.
    pub(crate) fn strip(&mut self, event: &mut Event) {
        let Event::Change(guid, Change::Motion { motion, .. }) = event else { return };
        let Motion { autonomous, movement: Movement::State { gestures, .. }, .. } = motion else { return };
        gestures.retain(|gesture| !(*autonomous && self.heard.contains(&Some((*guid, *gesture)))));
        // A clip gives every lasting pose the counter 0.
        for &gesture in gestures.iter().filter(|it| it.counter != 0) {
            self.heard.rotate_right(1);
            self.heard[0] = Some((*guid, gesture));
        }
    }
}
