//! Speech, tells and commands.

use std::net::SocketAddr;

use crate::bytes::{Out, words};
use crate::describe::Thing;
use crate::{Server, Spot};

impl Server {
    pub(crate) fn notify(&mut self, address: SocketAddr, text: &str, chat_type: u32) {
        self.client(address).peer.send(&words(&[0xF7E0]).text(text).u32s(&[chat_type]));
    }

    pub(crate) fn talk(&mut self, address: SocketAddr, text: &str) {
        let now = self.now;
        if let Some(spot) = text.strip_prefix("@teleloc ").and_then(parse_spot) {
            self.teleport(address, spot);
        } else if text == "@acecommands" {
            let list: Vec<String> =
                (1..=40).map(|number| format!("@command{number} - what it does, in about as many words")).collect();
            self.notify(address, &list.join("\n"), 0);
        } else if text == "@boot" {
            self.client(address).dismiss(now, &words(&[0xF7DC]).text(" - asked for it"));
        } else if let Some(command) = text.strip_prefix('@') {
            self.notify(address, &format!("Unknown command: {command}"), 0);
        } else {
            self.announce(address, |thing| words(&[0x02BB]).text(text).text(&thing.name).u32s(&[thing.guid, 2]));
        }
    }

    pub(crate) fn tell(&mut self, address: SocketAddr, text: &str, name: &str) {
        let mut players = self.clients.iter().filter_map(|(&at, client)| Some((at, &client.player.as_ref()?.thing)));
        let Some((listener, guid)) =
            players.find(|(_, it)| it.name.eq_ignore_ascii_case(name)).map(|(at, it)| (at, it.guid))
        else {
            return self.event(address, 0x028A, words(&[0x052B]));
        };
        let tell = told(&self.player(address).thing, guid, text);
        self.notify(address, &format!("You tell {name}, \"{text}\""), 4);
        self.event(listener, 0x02BD, tell);
    }
}

/// The body of event 0x02BD.
pub(crate) fn told(speaker: &Thing, listener: u32, text: &str) -> Out {
    Out::default().text(text).text(&speaker.name).u32s(&[speaker.guid, listener, 3, 0])
}

/// `0xA9B40019 [84 7 94] 1 0 0 0`, with the brackets and the rotation optional.
fn parse_spot(text: &str) -> Option<Spot> {
    let mut parts = text.split([' ', '[', ']']).filter(|part| !part.is_empty());
    let cell = u32::from_str_radix(parts.next()?.trim_start_matches("0x"), 16).ok()?;
    let numbers: Vec<f32> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let (point, rotation) = numbers.split_first_chunk()?;
    Some(Spot { cell, point: *point, rotation: rotation.try_into().unwrap_or([1.0, 0.0, 0.0, 0.0]) })
}
