//! What players do. Everyone sees everything.

use std::net::SocketAddr;
use std::time::Duration;

use crate::bytes::{In, Out, words};
use crate::describe::{HIDDEN, Thing, statistics};
use crate::{Kind, Prop, Report, Server, Site, Spot};

/// The run rate at a run skill of 200.
const RUN_RATE: f32 = 2.375;
const LONGEST_STEP: f32 = 50.0;
const HIGHEST_RISE: f32 = 10.0;

pub(crate) struct Player {
    pub(crate) thing: Thing,
    actions: u32,
    events: u32,
    grounded_at: Spot,
    jumped: Option<Duration>,
    /// The guid of what it is on its way to use.
    pub(crate) uses: Option<u32>,
    pub(crate) leaves_at: Option<Duration>,
}

impl Player {
    pub(crate) fn spot(&self) -> Spot {
        self.thing.spot().expect("a player is in the scene")
    }
}

impl Server {
    pub(crate) fn thing(&mut self, guid: u32) -> Option<&mut Thing> {
        let players = self.clients.values_mut().filter_map(|client| Some(&mut client.player.as_mut()?.thing));
        players.chain(self.props.values_mut()).find(|thing| thing.guid == guid)
    }

    pub(crate) fn player(&mut self, address: SocketAddr) -> &mut Player {
        self.client(address).player.as_mut().expect("the client is in the world")
    }

    pub(crate) fn broadcast(&mut self, message: &Out) {
        self.clients.values_mut().filter(|client| client.player.is_some()).for_each(|client| client.peer.send(message));
    }

    /// Changes a player, and tells everyone.
    pub(crate) fn announce(&mut self, address: SocketAddr, change: impl FnOnce(&mut Thing) -> Out) {
        let message = change(&mut self.player(address).thing);
        self.broadcast(&message);
    }

    pub(crate) fn event(&mut self, address: SocketAddr, kind: u32, body: Out) {
        let player = self.player(address);
        player.events += 1;
        let message = words(&[0xF7B0, player.thing.guid, player.events, kind]).raw(&body.0);
        self.client(address).peer.send(&message);
    }

    fn notify(&mut self, address: SocketAddr, text: &str, chat_type: u32) {
        self.client(address).peer.send(&words(&[0xF7E0]).text(text).u32s(&[chat_type]));
    }

    pub(crate) fn enter_world(&mut self, address: SocketAddr, guid: u32, name: String) {
        let others = self.clients.values().filter_map(|client| Some(&client.player.as_ref()?.thing));
        let surroundings: Vec<_> = others.chain(self.props.values()).map(Thing::create).collect();
        self.logins += 1;
        let start = self.config.start;
        let mut thing =
            Thing::new(guid, Prop { name, kind: Kind::Player, model: self.config.player, site: Site::At(start) });
        thing.counts.instance = self.logins;
        self.client(address).player = Some(Player {
            thing,
            actions: 0,
            events: 0,
            grounded_at: start,
            jumped: None,
            uses: None,
            leaves_at: None,
        });
        self.event(address, 0x0013, statistics());
        self.client(address).peer.send(&words(&[0xF746, guid]));
        self.announce(address, |thing| thing.create());
        surroundings.iter().for_each(|create| self.client(address).peer.send(create));
        self.notify(address, "Welcome to the loopback world.", 0);
    }

    pub(crate) fn leave_world(&mut self, address: SocketAddr) {
        if let Some(Player { thing, .. }) = self.client(address).player.take() {
            self.broadcast(&thing.delete());
        }
    }

    pub(crate) fn act(&mut self, address: SocketAddr, message: &mut In) -> Option<()> {
        let (now, player) = (self.now, self.player(address));
        player.actions += 1;
        let expected = player.actions;
        message.u32().filter(|&sequence| sequence == expected)?;
        match message.u32()? {
            0x00A1 => self.announce(address, |thing| thing.set_state(thing.state & !HIDDEN)),
            0xF61C => {
                let commands = read_commands(message)?;
                self.give_up_use(address);
                let spot = self.report(address, message, true)?;
                self.reports.push(Report::Keys(spot));
                self.player(address).thing.commands = commands;
                self.announce(address, |thing| thing.motion(true));
            }
            0xF753 => {
                let spot = self.report(address, message, true)?;
                self.reports.push(Report::Position(spot));
                self.finish_use(address);
            }
            0xF61B => {
                let [power, velocity @ ..] = message.f32s::<4>()?;
                player.jumped = Some(now);
                let spot = self.report(address, message, false)?;
                self.reports.push(Report::Jump(power, velocity));
                self.announce(address, |thing| thing.vector(turned(velocity, spot)));
            }
            0x0036 => self.start_use(address, message.u32()?),
            0x0015 => self.talk(address, &message.text()?),
            0x005D => self.tell(address, &message.text()?, &message.text()?),
            _ => return None,
        }
        Some(())
    }

    /// Reads a position and its counters, and accepts, ignores or corrects it.
    fn report(&mut self, address: SocketAddr, message: &mut In, has_contact: bool) -> Option<Spot> {
        let spot = message.spot()?;
        let [instance, control, teleport, force] = [message.u16()?, message.u16()?, message.u16()?, message.u16()?];
        let on_ground = !has_contact || message.u32()? & 1 != 0;
        let (now, player) = (self.now, self.player(address));
        let own = player.thing.counts;
        if instance != own.instance || control > own.control || teleport > own.teleport || force > own.force {
            self.faults.push("a position with counters that were never given".into());
        } else if (teleport, force) != (own.teleport, own.force) {
            // It left before the client could know.
        } else if player.thing.state & HIDDEN != 0 {
            self.faults.push("a position before login complete".into());
        } else if distance(spot, player.spot()) > LONGEST_STEP {
            self.faults.push(format!("a position far from the last: {spot:?}"));
        } else {
            let jumping = player.jumped.is_some_and(|time| now < time + Duration::from_secs(1));
            let flying = !on_ground && !jumping && spot.point[2] > player.grounded_at.point[2] + HIGHEST_RISE;
            if on_ground {
                player.grounded_at = spot;
            }
            let accepted = if flying { player.grounded_at } else { spot };
            player.thing.counts.force += u16::from(flying);
            self.announce(address, |thing| thing.position(accepted, on_ground || flying));
        }
        Some(spot)
    }

    pub(crate) fn teleport(&mut self, address: SocketAddr, spot: Spot) {
        let player = self.player(address);
        player.grounded_at = spot;
        player.thing.counts.teleport += 1;
        let begin = words(&[0xF751]).u16s(&[player.thing.counts.teleport]).align();
        self.client(address).peer.send(&begin);
        self.announce(address, |thing| thing.position(spot, true));
        self.announce(address, |thing| thing.set_state(thing.state | HIDDEN));
    }

    fn talk(&mut self, address: SocketAddr, text: &str) {
        let now = self.now;
        if let Some(spot) = text.strip_prefix("@teleloc ").and_then(parse_spot) {
            self.teleport(address, spot);
        } else if text == "@boot" {
            self.client(address).dismiss(now, &words(&[0xF7DC]).text(" - asked for it"));
        } else if let Some(command) = text.strip_prefix('@') {
            self.notify(address, &format!("Unknown command: {command}"), 0);
        } else {
            self.announce(address, |thing| words(&[0x02BB]).text(text).text(&thing.name).u32s(&[thing.guid, 2]));
        }
    }

    fn tell(&mut self, address: SocketAddr, text: &str, name: &str) {
        let mut players = self.clients.iter().filter_map(|(&at, client)| Some((at, &client.player.as_ref()?.thing)));
        let Some((listener, guid)) =
            players.find(|(_, it)| it.name.eq_ignore_ascii_case(name)).map(|(at, it)| (at, it.guid))
        else {
            return self.event(address, 0x028A, words(&[0x052B]));
        };
        let speaker = &self.player(address).thing;
        let tell = Out::default().text(text).text(&speaker.name).u32s(&[speaker.guid, guid, 3, 0]);
        self.notify(address, &format!("You tell {name}, \"{text}\""), 4);
        self.event(listener, 0x02BD, tell);
    }
}

/// Held keys as ACE relays them: backward and leftward become negative speeds, and a held run key becomes running.
fn read_commands(message: &mut In) -> Option<[Option<(u16, f32)>; 3]> {
    let word = message.u32()?;
    let fields: Vec<_> = (0..11)
        .map(|bit| if word >> bit & 1 == 0 { Some(None) } else { message.u32().map(Some) })
        .collect::<Option<_>>()?;
    message.take(8 * (word >> 11) as usize)?;
    let relay = |at: usize| {
        let running = fields[at + 1].filter(|&key| key != 0).or(fields[0]) == Some(2);
        Some(match fields[at].unwrap_or(0x4100_0003) {
            0x4100_0003 => None,
            0x4500_0005 if running => Some((0x07, RUN_RATE)),
            0x4500_0006 => Some((0x05, -0.65)),
            forward @ (0x4500_0005 | 0x6500_000D | 0x6500_000F) => Some((forward as u16, 1.0)),
            left @ (0x6500_000E | 0x6500_0010) => Some((left as u16 - 1, -1.0)),
            _ => return None,
        })
    };
    Some([relay(2)?, relay(5)?, relay(8)?])
}

pub(crate) fn distance(a: Spot, b: Spot) -> f32 {
    let along = |spot: Spot, axis: usize| f32::from(spot.cell.to_be_bytes()[axis]) * 192.0 + spot.point[axis];
    (along(a, 0) - along(b, 0)).hypot(along(a, 1) - along(b, 1))
}

/// From the frame of someone upright at `spot` to the world's.
fn turned([x, y, z]: [f32; 3], spot: Spot) -> [f32; 3] {
    let (sin, cos) = (2.0 * spot.rotation[3].atan2(spot.rotation[0])).sin_cos();
    [x * cos - y * sin, x * sin + y * cos, z]
}

/// `0xA9B40019 [84 7 94] 1 0 0 0`, with the brackets and the rotation optional.
fn parse_spot(text: &str) -> Option<Spot> {
    let mut parts = text.split([' ', '[', ']']).filter(|part| !part.is_empty());
    let cell = u32::from_str_radix(parts.next()?.trim_start_matches("0x"), 16).ok()?;
    let numbers: Vec<f32> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let (point, rotation) = numbers.split_first_chunk()?;
    Some(Spot { cell, point: *point, rotation: rotation.try_into().unwrap_or([1.0, 0.0, 0.0, 0.0]) })
}
