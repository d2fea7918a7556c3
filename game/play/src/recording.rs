//! What a recorder is told of the scene.

use storm_actors::Actors;
use storm_link::Stride;
use storm_net::{Command, Location, Motion, Movement};
use storm_physics::Body;
use storm_state::Glimpse;

pub(crate) fn glimpse(actors: &Actors, guid: u32) -> Option<Glimpse> {
    let place = actors.figure(guid)?.place;
    Some(Glimpse { location: Location::new(place.cell, &place.pose), is_on_errand: actors.is_on_errand(guid) })
}

/// The player's `body`, with what it is `playing`, as a server would tell others of it.
pub(crate) fn stride(body: &Body, playing: storm_actors::Motion) -> Stride {
    let commands = [playing.forward, playing.side, playing.turn];
    let movement = Movement::of(commands.map(|it| it.map(|it| Command { command: it.id, speed: it.speed })));
    Stride {
        location: Location::new(body.cell, &body.pose),
        velocity: (!body.on_ground()).then_some(body.velocity),
        motion: Motion { stance: playing.style, autonomous: true, long_jump: false, movement },
    }
}
