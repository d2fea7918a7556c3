//! The offline world's rules behind the wire. Each player has a world to itself.
//!
//! The host speaks in the client's types, but all that turns them into bytes and back is this server's own.

mod actions;
mod news;
mod objects;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use storm_geometry::Position;
use storm_host::{Host, PLAYER, Sightings};
use storm_net::{Action, Change, Location, Movement, WorldMessage};

use self::objects::Known;
use crate::bytes::{In, Out, words};
use crate::view::REMEMBERED;
use crate::{Config, Server, Spot};

/// Of the townsfolk, in metres a second.
const WALKING_SPEED: f32 = 2.54;

/// With this, a walk is waited for as long as ACE does.
const LAG: f32 = 12.0;

pub(crate) struct Hosted {
    host: Host,
    /// All that the player has been told of, and its own.
    known: BTreeMap<u32, Known>,
    /// When it was last moved on.
    updated: Duration,
    actions: u32,
    events: u32,
    /// Of the updates, by opcode and key.
    counters: BTreeMap<[u32; 2], u8>,
}

fn spot_of(Location { position, rotation }: Location) -> Spot {
    Spot { cell: position.cell.0, point: position.point.into(), rotation }
}

impl Hosted {
    pub(crate) fn new(start: Spot, now: Duration) -> Self {
        let host =
            Host::new(storm_demo::population()).with_traveller(actions::location(start).place(), 0).with_lag(LAG);
        Self { host, known: BTreeMap::new(), updated: now, actions: 0, events: 0, counters: BTreeMap::new() }
    }

    /// `None` if the message is too short, unknown or out of sequence.
    fn hear(&mut self, message: &mut In) -> Option<()> {
        self.actions += 1;
        message.u32().filter(|&sequence| sequence == self.actions)?;
        let (action, teleport) = actions::read(message)?;
        if let Action::Move { location, .. } | Action::Position { location, .. } | Action::Jump { location, .. } =
            action
        {
            // A report from before a teleport is of a place that the player has left.
            let player = self.known.get_mut(&PLAYER).filter(|it| Some(it.teleports()) == teleport);
            player.into_iter().for_each(|it| it.object.physics.location = Some(location));
        }
        self.host.act(action);
        Some(())
    }

    fn position(known: &BTreeMap<u32, Known>, guid: u32) -> Option<Position> {
        Some(known.get(&guid)?.object.physics.location?.position)
    }

    /// Gives what to send, and adds what cannot be said to `faults`.
    fn advance(&mut self, now: Duration, config: &Config, faults: &mut Vec<String>) -> Vec<Out> {
        let mut sent = Vec::new();
        // What the host has said since must come first: a teleport changes where the player is.
        self.pass_on(now, &mut sent, faults);
        for it in self.known.values_mut() {
            if let Some(((_, goal), location)) =
                it.walk.take_if(|walk| walk.0 <= now).zip(it.object.physics.location.as_mut())
            {
                location.position = goal;
            }
        }
        let dt = (now - std::mem::replace(&mut self.updated, now)).as_secs_f32();
        if let Some(viewer) = Self::position(&self.known, PLAYER).filter(|_| dt > 0.0) {
            self.host.update(dt, &Sightings { viewer, of: &|guid| Self::position(&self.known, guid) });
        }
        self.pass_on(now, &mut sent, faults);
        self.remind(now, config, &mut sent);
        sent
    }

    fn pass_on(&mut self, now: Duration, sent: &mut Vec<Out>, faults: &mut Vec<String>) {
        while let Some(message) = self.host.poll() {
            if self.encode(&message, now, sent).is_none() {
                faults.push(format!("the host said what this server cannot: {message:?}"));
            }
        }
    }

    /// A client forgets what has long been out of its view, so that is described again when it comes back.
    fn remind(&mut self, now: Duration, config: &Config, sent: &mut Vec<Out>) {
        let Some(from) = self.known.get(&PLAYER).and_then(|it| it.object.physics.location).map(spot_of) else { return };
        let mut returned = Vec::new();
        for (&guid, it) in &mut self.known {
            let is_seen = it.object.physics.location.is_none_or(|there| config.is_in_view(from, spot_of(there)));
            let since = if is_seen { it.unseen_since.take() } else { Some(*it.unseen_since.get_or_insert(now)) };
            // The client's clock for this starts a little before ours.
            returned.extend(since.filter(|&since| is_seen && now >= since + REMEMBERED / 2).map(|_| guid));
        }
        let has_returned =
            |it: &&Known| returned.contains(&it.object.physics.parent.map_or(it.object.guid, |hold| hold.guid));
        sent.extend(self.known.values().filter(has_returned).map(Known::creation));
    }

    fn encode(&mut self, message: &WorldMessage, now: Duration, sent: &mut Vec<Out>) -> Option<()> {
        let out = match message {
            WorldMessage::Player(guid) => words(&[0xF746, *guid]),
            WorldMessage::Create(object) => {
                let it = Known::new((**object).clone(), self.known.get(&object.guid));
                self.known.entry(object.guid).insert_entry(it).get().creation()
            }
            // What was in a container that the player never opened is not known.
            WorldMessage::Change { guid, change: Change::Delete, .. } => {
                sent.extend(self.known.remove(guid).map(|it| it.deletion()));
                return Some(());
            }
            WorldMessage::Change { guid, change, .. } => {
                let it = self.known.get_mut(guid)?;
                match change {
                    Change::Position(update) if *guid == PLAYER => {
                        sent.push(words(&[0xF751]).u16s(&[update.teleport]).align())
                    }
                    // With no physics, a walk in the open is taken to end on time.
                    Change::Motion { motion, .. }
                        if let Movement::GoTo(order) = motion.movement
                            && order.flags == storm_net::GoTo::MAY_WALK =>
                    {
                        let metres = (order.position.point - it.object.physics.location?.position.point).mag();
                        it.walk = Some((now + Duration::from_secs_f32(metres / WALKING_SPEED + 0.5), order.position));
                    }
                    _ => {}
                }
                it.change(change)?
            }
            WorldMessage::Update { update, .. } => {
                let (head, body) = news::update(update)?;
                let counter = self.counters.entry(head).or_insert(u8::MAX);
                *counter = counter.wrapping_add(1);
                words(&head[..1]).raw(&[*counter]).u32s(&head[1..]).raw(&body.0)
            }
            WorldMessage::Chat(chat) if let Some(out) = news::speech(chat) => out,
            _ => {
                let event = news::event(message)?;
                self.events += 1;
                words(&[0xF7B0, PLAYER, self.events]).raw(&event.0)
            }
        };
        sent.push(out);
        Some(())
    }
}

impl Server {
    pub(crate) fn hear_adventurer(&mut self, address: SocketAddr, message: &mut In) -> Option<()> {
        match message.u32()? {
            0xF7B1 => self.client(address).hosted.as_mut()?.hear(message)?,
            0xF653 => {
                self.client(address).hosted = None;
                self.log_offs += 1;
                self.finish_log_off(address);
            }
            // The end of the data check, and a line for a chat room.
            0xF7EA | 0xF7DE => {}
            _ => return None,
        }
        Some(())
    }

    pub(crate) fn advance_adventures(&mut self) {
        for client in self.clients.values_mut() {
            let messages = client.hosted.as_mut().map(|it| it.advance(self.now, &self.config, &mut self.faults));
            messages.iter().flatten().for_each(|message| client.peer.send(message));
        }
    }
}
