//! What each player is taken to know of. As on ACE, an object that has been out of view for 25 s is forgotten with no
//! word to the client, is left out of all news, and is described again when it comes back into view.

use std::time::Duration;

use crate::bytes::{In, Out};
use crate::{Config, Server, Spot};

pub(crate) const REMEMBERED: Duration = Duration::from_secs(25);

/// What the dats say of a room.
#[derive(Clone, Debug, Default)]
pub struct Room {
    /// Whether it is part of a building.
    pub seen_outside: bool,
    /// The numbers of the rooms that can be seen from it.
    pub visible: Vec<u16>,
}

/// The guid of the object that a message is about, if it is about one.
pub(crate) fn subject(message: &Out) -> Option<u32> {
    let mut message = In(&message.0);
    message.u32().filter(|opcode| (0xF745..=0xF755).contains(opcode) || [0xF625, 0xF7DB, 0x02CE].contains(opcode))?;
    message.u32()
}

impl Config {
    pub(crate) fn is_in_view(&self, from: Spot, there: Spot) -> bool {
        let room = |spot: Spot| self.rooms.get(&spot.cell);
        let is_open = |spot: Spot| (spot.cell as u16) < 0x100 || room(spot).is_some_and(|room| room.seen_outside);
        let [a, b] = [from, there].map(|spot| spot.cell.to_be_bytes());
        let is_listed = a[..2] == b[..2] && room(from).is_some_and(|room| room.visible.contains(&(there.cell as u16)));
        let is_near = a[0].abs_diff(b[0]) <= 1 && a[1].abs_diff(b[1]) <= 1;
        from.cell == there.cell || is_listed || (is_open(from) && is_open(there) && is_near)
    }
}

impl Server {
    pub(crate) fn look_around(&mut self) {
        let players = self.clients.iter().filter_map(|(&address, client)| Some((address, client.player.as_ref()?)));
        let things: Vec<_> = players.clone().map(|(_, player)| &player.thing).chain(self.props.values()).collect();
        let mut sights = Vec::new();
        for (address, player) in players {
            for thing in &things {
                let is_seen =
                    player.thing.spot().zip(thing.spot()).is_none_or(|(from, it)| self.config.is_in_view(from, it));
                let again = (is_seen && player.has_forgotten(thing.guid, self.now)).then(|| thing.create());
                sights.push((address, thing.guid, is_seen, again));
            }
        }
        for (address, guid, is_seen, again) in sights {
            let until = self.now + REMEMBERED;
            let unseen = &mut self.player(address).unseen;
            _ = if is_seen { unseen.remove(&guid) } else { Some(*unseen.entry(guid).or_insert(until)) };
            again.inspect(|create| self.client(address).peer.send(create));
        }
    }
}
