//! One client's packets, handled as ACE handles them.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::bytes::{Out, words};
use crate::cipher::{Isaac, Search};
use crate::packet::{ACK, CHUNK, CONNECT_REQUEST, FRAGMENTS, KEYED, Packet, REJECT, REQUEST, RESENT, Sent, TIME_SYNC};

const ROOM: usize = 464;
/// Where the server's clock starts.
const EPOCH: f64 = 300_000_000.0;

pub(crate) struct Peer {
    pub(crate) id: u16,
    pub(crate) cookie: u64,
    /// Set when the client has got too far ahead.
    pub(crate) broken: bool,
    pub(crate) datagrams: Vec<Vec<u8>>,
    pub(crate) messages: Vec<Vec<u8>>,
    own_keys: Isaac,
    client_keys: Search,
    received: u32,
    held: BTreeMap<u32, Packet>,
    parts: BTreeMap<u32, (u16, BTreeMap<u16, Vec<u8>>)>,
    next_message: u32,
    sent: u32,
    messages_sent: u32,
    unsent: Vec<[Vec<u8>; 2]>,
    kept: BTreeMap<u32, Sent>,
    request_due: Duration,
    ack_due: Duration,
    sync_due: Duration,
}

impl Peer {
    /// Queues the connect request.
    pub(crate) fn new(id: u16, cookie: u64, [own_seed, client_seed]: [u32; 2], now: Duration) -> Self {
        let offer =
            Out::default().raw(&clock(now)).raw(&cookie.to_le_bytes()).u32s(&[id.into(), own_seed, client_seed, 0]);
        let (messages, held, parts, unsent, kept) = Default::default();
        Self {
            id,
            cookie,
            broken: false,
            datagrams: vec![Sent::new(0, CONNECT_REQUEST, offer).seal(0)],
            messages,
            own_keys: Isaac::new(own_seed),
            client_keys: Search::new(client_seed),
            received: 1,
            held,
            parts,
            next_message: 1,
            sent: 1,
            messages_sent: 0,
            unsent,
            kept,
            request_due: now,
            ack_due: now + Duration::from_secs(2),
            sync_due: now,
        }
    }

    /// Returns whether the packet was valid.
    pub(crate) fn receive(&mut self, now: Duration, packet: Packet) -> bool {
        if packet.flags & KEYED != 0 && !self.client_keys.spend(packet.key) {
            return false;
        }
        if packet.flags & (REQUEST | KEYED) == REQUEST {
            self.resend(&packet.requested);
        } else if packet.sequence > self.received + 1 {
            self.hold(now, packet);
        } else if packet.sequence > self.received || packet.sequence == self.received && packet.flags == ACK {
            self.handle(packet);
            while let Some(next) = self.held.remove(&(self.received + 1)) {
                self.handle(next);
            }
        }
        true
    }

    fn resend(&mut self, wanted: &[u32]) {
        let (found, gone): (Vec<u32>, Vec<u32>) = wanted.iter().partition(|number| self.kept.contains_key(number));
        self.datagrams.extend(found.iter().map(|number| self.kept[number].seal(RESENT)));
        if !gone.is_empty() {
            self.number(Sent::new(0, REJECT, words(&[gone.len() as u32]).u32s(&gone)));
        }
    }

    fn hold(&mut self, now: Duration, packet: Packet) {
        let (missing, sequence) = (self.received + 1, packet.sequence);
        self.held.entry(sequence).or_insert(packet);
        self.broken |= sequence - missing > 257;
        if sequence >= missing + 2 && now >= self.request_due {
            self.request_due = now + Duration::from_secs(1);
            let wanted: Vec<_> =
                (missing..sequence).filter(|number| !self.held.contains_key(number)).take(115).collect();
            self.datagrams.push(Sent::new(self.sent, REQUEST, words(&[wanted.len() as u32]).u32s(&wanted)).seal(0));
        }
    }

    fn handle(&mut self, packet: Packet) {
        if packet.flags != ACK {
            self.received = packet.sequence;
        }
        if let Some(ack) = packet.ack {
            self.kept = self.kept.split_off(&ack);
        }
        for (message, count, index, data) in packet.fragments {
            self.parts.entry(message).or_insert((count, BTreeMap::new())).1.insert(index, data);
        }
        while self.parts.get(&self.next_message).is_some_and(|(count, parts)| parts.len() == usize::from(*count)) {
            let (_, parts) = self.parts.remove(&self.next_message).unwrap_or_default();
            self.messages.push(parts.into_values().flatten().collect());
            self.next_message += 1;
        }
    }

    pub(crate) fn send(&mut self, message: &Out) {
        let count = message.0.len().div_ceil(CHUNK) as u16;
        for (index, data) in message.0.chunks(CHUNK).enumerate() {
            let header =
                words(&[self.messages_sent, 0x8000_0000]).u16s(&[count, data.len() as u16 + 16, index as u16, 9]);
            self.unsent.push([header.0, data.to_vec()]);
        }
        self.messages_sent += 1;
    }

    pub(crate) fn flush(&mut self, now: Duration, connected: bool) {
        if connected && now >= self.sync_due {
            self.sync_due = now + Duration::from_secs(20);
            self.number(Sent::new(0, KEYED | TIME_SYNC, Out::default().raw(&clock(now))));
        }
        while !self.unsent.is_empty() {
            // Later fragments fill spare room, so they leave out of order.
            let mut packet = Sent::new(0, KEYED | FRAGMENTS, Out::default());
            self.unsent.retain(|[header, data]| {
                let fits = packet.size() + header.len() + data.len() <= ROOM;
                if fits {
                    packet.pieces.extend([header.clone(), data.clone()]);
                }
                !fits
            });
            self.number(packet);
        }
        if connected && now >= self.ack_due {
            self.ack_due = now + Duration::from_secs(2);
            self.datagrams.push(Sent::new(self.sent, ACK, words(&[self.received])).seal(0));
        }
    }

    fn number(&mut self, mut packet: Sent) {
        self.sent += 1;
        packet.sequence = self.sent;
        if packet.flags & KEYED != 0 {
            packet.key = self.own_keys.key();
        }
        self.datagrams.push(packet.seal(0));
        self.kept.insert(self.sent, packet);
    }
}

fn clock(now: Duration) -> [u8; 8] {
    (EPOCH + now.as_secs_f64()).to_le_bytes()
}
