//! Who is in the world, and what they are told.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use crate::asking::Open;
use crate::bytes::{In, Out, words};
use crate::describe::{HIDDEN, Thing};
use crate::trading::Side;
use crate::{Kind, Prop, Server, Site, Spot, statistics, view};

pub(crate) struct Player {
    pub(crate) thing: Thing,
    actions: u32,
    pub(crate) events: u32,
    pub(crate) questions: BTreeMap<u32, Open>,
    /// What is out of its view, and when that will be forgotten.
    pub(crate) unseen: BTreeMap<u32, Duration>,
    pub(crate) hidden_since: Option<Duration>,
    pub(crate) grounded_at: Spot,
    pub(crate) jumped: Option<Duration>,
    /// The guid of what it is on its way to use.
    pub(crate) uses: Option<u32>,
    pub(crate) leaves_at: Option<Duration>,
    pub(crate) trade: Option<Side>,
}

impl Player {
    pub(crate) fn has_forgotten(&self, guid: u32, now: Duration) -> bool {
        self.unseen.get(&guid).is_some_and(|&until| now >= until)
    }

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
        let (now, subject) = (self.now, view::subject(message));
        let hears = |player: &Player| subject.is_none_or(|guid| !player.has_forgotten(guid, now));
        let hearers = self.clients.values_mut().filter(|client| client.player.as_ref().is_some_and(hears));
        hearers.for_each(|client| client.peer.send(message));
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

    pub(crate) fn enter_world(&mut self, address: SocketAddr, guid: u32, name: String) {
        let others = self.clients.values().filter_map(|client| Some(&client.player.as_ref()?.thing));
        let surroundings: Vec<_> = others.chain(self.props.values()).map(Thing::create).collect();
        self.logins += 1;
        let start = self.config.start;
        let site = if self.config.is_placeless { Site::In(0) } else { Site::At(start) };
        let mut thing = Thing::new(guid, Prop { name, kind: Kind::Player, model: self.config.player, site });
        thing.counts.instance = self.logins;
        self.client(address).player = Some(Player {
            thing,
            actions: 0,
            events: 0,
            questions: BTreeMap::new(),
            unseen: BTreeMap::new(),
            hidden_since: Some(self.now),
            grounded_at: start,
            jumped: None,
            uses: None,
            leaves_at: None,
            trade: None,
        });
        self.event(address, 0x0013, statistics::description());
        self.client(address).peer.send(&words(&[0xF746, guid]));
        self.announce(address, |thing| thing.create());
        surroundings.iter().for_each(|create| self.client(address).peer.send(create));
        self.notify(address, "Welcome to the loopback world.", 0);
    }

    pub(crate) fn leave_world(&mut self, address: SocketAddr) {
        self.close_trade(address);
        if let Some(Player { thing, .. }) = self.client(address).player.take() {
            self.broadcast(&thing.delete());
        }
    }

    pub(crate) fn act(&mut self, address: SocketAddr, message: &mut In) -> Option<()> {
        let player = self.player(address);
        player.actions += 1;
        let expected = player.actions;
        message.u32().filter(|&sequence| sequence == expected)?;
        match message.u32()? {
            0x00A1 => {
                self.player(address).hidden_since = None;
                self.announce(address, |thing| thing.set_state(thing.state & !HIDDEN));
            }
            0x0063 => self.teleport(address, self.config.start),
            0x0275 => self.take_answer(address, message)?,
            0xF61C => self.change_keys(address, message)?,
            0xF753 => self.step(address, message)?,
            0xF61B => self.jump(address, message)?,
            0x0036 => self.start_use(address, message.u32()?),
            0x01F6 => self.open_trade(address, message.u32()?),
            kind @ (0x01F7 | 0x01F8 | 0x01FA | 0x01FB | 0x0204) => self.trade(address, kind, message)?,
            // Every creature is a little hurt.
            0x01BF => match message.u32()? {
                0 => {}
                guid => self.event(address, 0x01C0, words(&[guid]).f32s(&[0.75])),
            },
            0x00C8 => match message.u32()? {
                0 => {}
                guid => self.event(address, 0x00C9, words(&[guid, 0, 1])),
            },
            // Options and shortcuts get no answer.
            0x0005 => _ = message.u32s(2)?,
            0x019C => _ = message.u32s(3)?,
            0x019D => _ = message.u32()?,
            0x0015 => self.talk(address, &message.text()?),
            0x005D => self.tell(address, &message.text()?, &message.text()?),
            _ => return None,
        }
        Some(())
    }
}
