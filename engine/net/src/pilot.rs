//! Keeps the player's reports from contradicting the server.
//!
//! The game runs behind the network, so it may report a position after the server has already moved the player. Each
//! action therefore comes with the number of placements that the game had seen when it acted.

use crate::{Action, Location, RawMotion};

#[derive(Default)]
pub(crate) struct Pilot {
    /// How often the server has placed the player, and which of those was the last teleport.
    placements: u32,
    last_teleport: u32,
    /// Where the server last put the player; `None` while a destination is awaited.
    placed_at: Option<Location>,
    arrived: bool,
    /// Keys that changed while the player could not move.
    unsent: Option<RawMotion>,
}

impl Pilot {
    /// Forgets the last character, but not the count that the game also keeps.
    pub(crate) fn restart(&mut self) {
        *self = Self { placements: self.placements, ..Self::default() };
    }

    /// Whether the server has yet to say where the player is.
    pub(crate) fn is_adrift(&self) -> bool {
        self.placed_at.is_none()
    }

    pub(crate) fn depart(&mut self) {
        (self.placed_at, self.arrived) = (None, false);
    }

    pub(crate) fn place(&mut self, location: Location, teleported: bool) {
        self.placements += 1;
        self.placed_at = Some(location);
        if teleported {
            self.last_teleport = self.placements;
        }
    }

    /// What to send for `action`.
    pub(crate) fn vet(&mut self, action: Action, placements_seen: u32) -> [Option<Action>; 2] {
        let current = self.arrived && placements_seen == self.placements;
        match action {
            Action::Arrived if self.arrived || self.placed_at.is_none() || placements_seen < self.last_teleport => {
                [None, None]
            }
            Action::Arrived => {
                self.arrived = true;
                [Some(action), self.catch_up()]
            }
            // The position is old, but the server must still learn that a key was let go.
            Action::Move { motion, .. } if !current => {
                self.unsent = Some(motion);
                [self.catch_up(), None]
            }
            Action::Position { .. } | Action::Jump { .. } if !current => [None, None],
            _ => [Some(action), None],
        }
    }

    fn catch_up(&mut self) -> Option<Action> {
        let location = self.placed_at.filter(|_| self.arrived)?;
        Some(Action::Move { motion: self.unsent.take()?, location, on_ground: true, long_jump: false })
    }
}
