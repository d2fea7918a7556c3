//! Using things. As on ACE, a player who is too far is sent there, and the use waits for its reports.

use std::net::SocketAddr;

use crate::bytes::words;
use crate::describe::{CLOSED, ETHEREAL, OPEN};
use crate::moving::distance;
use crate::talking::told;
use crate::{Kind, Server};

/// A human's. Reach is measured between two bodies' edges, and props are taken to have no width.
const PLAYER_RADIUS: f32 = 0.68;
/// ACE has a player run to what is at least this far.
const CHARGE_METRES: f32 = 7.5;

impl Server {
    pub(crate) fn start_use(&mut self, address: SocketAddr, guid: u32) {
        self.give_up_use(address);
        let Some((kind, there)) = self.thing(guid).and_then(|thing| Some((thing.kind, thing.spot()?))) else {
            return self.event(address, 0x01C7, words(&[0x37]));
        };
        let metres = distance(self.player(address).spot(), there);
        self.player(address).uses = Some(guid);
        self.announce(address, |thing| match kind {
            _ if metres <= PLAYER_RADIUS + use_radius(kind) => thing.face(guid),
            Kind::Portal(_) => thing.go_to(None, there, 0.0, metres >= CHARGE_METRES),
            _ => thing.go_to(Some(guid), there, use_radius(kind), metres >= CHARGE_METRES),
        });
        self.finish_use(address);
    }

    /// ACE gives no reason.
    pub(crate) fn give_up_use(&mut self, address: SocketAddr) {
        if self.player(address).uses.take().is_some() {
            self.event(address, 0x01C7, words(&[0]));
        }
    }

    /// Carries out the use that is waiting, if the player is near enough.
    pub(crate) fn finish_use(&mut self, address: SocketAddr) -> Option<()> {
        let player = self.player(address);
        let (user, here, guid) = (player.thing.guid, player.spot(), player.uses?);
        let thing = self.thing(guid)?;
        thing.spot().filter(|&there| distance(here, there) <= PLAYER_RADIUS + use_radius(thing.kind))?;
        match thing.kind {
            Kind::Door => {
                thing.commands[0] = Some((if thing.state & ETHEREAL == 0 { OPEN } else { CLOSED }, 1.0));
                let swing = [thing.motion(false), thing.set_state(thing.state ^ ETHEREAL)];
                swing.iter().for_each(|message| self.broadcast(message));
            }
            Kind::Portal(destination) => self.teleport(address, destination),
            Kind::Person => {
                let greeting = told(thing, user, "Well met.");
                self.event(address, 0x02BD, greeting);
            }
            Kind::Player | Kind::Item => {}
        }
        self.give_up_use(address);
        Some(())
    }
}

pub(crate) fn use_radius(kind: Kind) -> f32 {
    match kind {
        Kind::Door => 2.0,
        Kind::Portal(_) => 0.1,
        _ => 0.6,
    }
}
