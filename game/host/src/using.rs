//! Using things. As on a server, a player who is too far is sent there first.

use storm_net::{ChatKind, ErrorCode, WorldMessage};

use crate::messages::{go_to, moves, said};
use crate::{FIRST_DOOR, FIRST_PERSON, FIRST_PORTAL, Host, PLAYER, Sightings, between};

/// Things can be used from this many metres.
const REACH: f32 = 4.0;
/// Seconds that a door stays open for the player, which is a server's default.
const OPEN_FOR_PLAYER: f32 = 30.0;
/// A use is given up after so many seconds that bring the player no nearer by [`PROGRESS`].
const PATIENCE: f32 = 3.0;
const PROGRESS: f32 = 0.2;

/// A use that is waiting for the player to get there.
#[derive(Clone, Copy)]
pub(crate) struct Approach {
    guid: u32,
    /// The least distance so far, and the seconds since; `None` until the player has been sent.
    nearest: Option<(f32, f32)>,
}

impl Approach {
    pub(crate) fn new(guid: u32) -> Self {
        Self { guid, nearest: None }
    }
}

impl Host {
    pub(crate) fn approach(&mut self, dt: f32, sightings: &Sightings<'_>) {
        let Some(Approach { guid, nearest }) = self.approach.take() else { return };
        let Some(there) = (sightings.of)(guid) else { return self.end_use(ErrorCode::GONE) };
        let distance = between(sightings.viewer, there).mag();
        if distance <= REACH {
            self.use_at_hand(guid);
            return self.end_use(ErrorCode::NONE);
        }
        self.messages.extend(nearest.is_none().then(|| moves(PLAYER, go_to(there, Some(guid)))));
        match nearest.filter(|&(least, _)| distance > least - PROGRESS).unwrap_or((distance, 0.0)) {
            (_, PATIENCE..) => self.end_use(ErrorCode::UNREACHABLE),
            (least, since) => self.approach = Some(Approach { guid, nearest: Some((least, since + dt)) }),
        }
    }

    fn end_use(&mut self, error: ErrorCode) {
        self.messages.push_back(WorldMessage::UseDone(error));
    }

    fn use_at_hand(&mut self, guid: u32) {
        let [door, portal, person] =
            [FIRST_DOOR, FIRST_PORTAL, FIRST_PERSON].map(|first| guid.wrapping_sub(first) as usize);
        if let Some(portal) = self.population.portals.get(portal) {
            self.send_player_to(portal.destination);
        } else if let Some(person) = self.population.townsfolk.get(person) {
            self.messages.push_back(WorldMessage::Chat(said(ChatKind::Tell, &person.name, "Good day to you.")));
        } else if let Some(state) = self.doors.get(door).filter(|door| !door.is_swinging()) {
            if state.is_open() { self.shut(door) } else { self.hold_open(door, OPEN_FOR_PLAYER) }
        }
    }
}
