//! The game's side of a server or a recording.

use std::time::Duration;

use storm_geometry::{Place, Position};
use storm_net::Action;
use storm_world::World;
use ultraviolet::Vec3;

use super::flyer::Flyer;
use super::{Game, Motion};
use crate::engine::Shot;
use crate::net::chat::Typed;
use crate::net::online::Online;
use crate::net::playback::Playback;

/// The player's guid until a server gives one. Any other could be somebody else's.
const NOBODY: u32 = 0;

/// The original's chase camera, which a recording is watched through.
const PIVOT_HEIGHT: f32 = 1.5;
const BOOM_METRES: f32 = 2.87;
const BOOM_RISE: f32 = -0.3;

/// Where live entities come from.
pub(crate) enum Link {
    /// From the demo world, if from anywhere.
    None,
    Server(Box<Online>),
    Recording(Box<Playback>),
}

impl Motion {
    pub(super) fn watching() -> Self {
        Self::Watching(Flyer::new(Position::default(), Vec3::new(0.0, 1.0, BOOM_RISE).normalized()))
    }
}

impl Game {
    /// Sends the demo's people away, and takes the world from `link` from now on.
    pub(crate) fn join(&mut self, link: Link, world: &World) {
        self.living.restart(world);
        self.motion = match link {
            Link::Recording(_) => Motion::watching(),
            _ => Motion::Walking,
        };
        (self.link, self.selection, self.refusal, self.guid) = (link, None, None, NOBODY);
    }

    pub(crate) fn online(&mut self) -> Option<&mut Online> {
        match &mut self.link {
            Link::Server(online) => Some(online),
            _ => None,
        }
    }

    /// Says so if a server rules out what the user has asked for.
    pub(super) fn is_refused_online(&mut self, what: &str) -> bool {
        let is_online = self.online().is_some();
        if is_online {
            self.chat.add(format_args!("There is no {what} on a server."));
        }
        is_online
    }

    /// Acts on a line typed into the chat window.
    pub(crate) fn say(&mut self, line: &str) {
        let answer = match Typed::parse(line) {
            Typed::Location => self.place().map(|place| format!("Your location is: {place}")),
            Typed::Mistake(advice) => Some(advice.into()),
            Typed::ForServer(action) => self
                .online()
                .map_or(Some("Nobody hears you: F2 connects to a server.".into()), |online| online.request(action)),
        };
        answer.into_iter().for_each(|answer| self.chat.add(answer));
    }

    pub(super) fn use_object(&mut self, guid: u32, place: Place) {
        match (&mut self.link, &mut self.living.offline) {
            (Link::Server(online), _) => drop(online.request(Action::Use(guid))),
            (_, Some(offline)) => _ = offline.use_object(guid, place.position()),
            _ => {}
        }
    }

    /// Takes in what has happened since the last frame.
    pub(super) fn listen(&mut self, world: &World) {
        let time = Duration::try_from_secs_f32(self.seconds).unwrap_or_default();
        match &mut self.link {
            Link::None => {}
            Link::Server(online) => {
                if let Some(place) =
                    online.receive(time, &mut self.living.life, &mut self.player.skills, &mut self.chat)
                {
                    (self.destination, self.refusal, self.selection) = (place, None, None);
                    self.player.teleport(place);
                }
                self.guid = online.player().unwrap_or(NOBODY);
            }
            Link::Recording(playback) => {
                playback.play(time, &mut self.living.life, &mut self.chat);
                self.guid = playback.player().unwrap_or(NOBODY);
                if let (Some(place), Motion::Watching(_)) = (playback.place(&world.live), &self.motion) {
                    self.destination = place;
                }
            }
        }
    }

    /// From behind the recorded player; the mouse swings the camera round it.
    pub(super) fn watch(&mut self) -> Option<Shot> {
        let Motion::Watching(offset) = &mut self.motion else { return None };
        offset.turn(&self.controls, self.seconds);
        let (feet, direction) = (self.destination.position(), self.destination.pose.rotation * offset.direction());
        let space = self.living.surroundings.space();
        let pivot = space.follow(feet, Vec3::unit_z() * PIVOT_HEIGHT);
        Some(Shot { camera: self.camera(space.sweep_eye(pivot, direction * -BOOM_METRES), direction), light: pivot })
    }
}
