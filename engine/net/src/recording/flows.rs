//! From datagrams to whole messages, for someone who only listens.

use std::collections::{HashSet, VecDeque};
use std::net::SocketAddr;

use super::Checks;
use super::frames::Datagram;
use crate::ClientMessage;
use crate::limits::{CAPTURE_GAP, FLOWS, KEY_WINDOW, REMEMBERED_PACKETS};
use crate::transport::join::Joiner;
use crate::transport::keys::KeyWindow;
use crate::transport::packet::{HEADER, Offer, Packet, flag};
use crate::wire::Reader;

/// The queues for the interface and for world objects.
const SERVER_QUEUES: [u16; 2] = [9, 10];
/// So many wrong keys running mean a new connection whose handshake was not recorded.
const FAILURES_IN_A_ROW: u32 = 4;

/// The packets from one address to another.
struct Flow {
    from: SocketAddr,
    to: SocketAddr,
    from_server: Option<bool>,
    /// Known if the handshake was recorded.
    seed: Option<u32>,
    keys: Option<KeyWindow>,
    highest_verified: u32,
    failures: u32,
    /// Sequence and key of each recent packet. The key tells a repeat from a later connection's packet.
    seen: HashSet<(u32, Option<u32>)>,
    seen_order: VecDeque<(u32, Option<u32>)>,
    joiner: Joiner,
}

#[derive(Default)]
pub(super) struct Flows {
    /// Most recently heard last.
    all: Vec<Flow>,
    /// Until a message has been delivered with it.
    server_time: Option<f64>,
}

impl Flows {
    /// Gives `deliver` each message that the datagram completes, whether a server sent it, and any news of its clock.
    pub(super) fn add(
        &mut self,
        datagram: &Datagram,
        checks: &mut Checks,
        mut deliver: impl FnMut(bool, Option<f64>, Vec<u8>),
    ) {
        let Ok(packet) = Packet::parse(datagram.payload) else { return self.count_unreadable(datagram, checks) };
        checks.packets += 1;
        let (from, to) = (datagram.from, datagram.to);
        if let Some(offer) = packet.offer {
            self.connect(from, to, offer);
        }
        let from_server = side_shown_by(&packet).or_else(|| self.side_of(from, to));
        let mut server_time = self.server_time;
        let flow = self.flow(from, to);
        flow.from_server = flow.from_server.or(from_server);
        if !flow.admit(&packet, checks) {
            return;
        }
        // With nothing else to go on, the lower port is the server's.
        let from_server = flow.from_server.unwrap_or(from.port() < to.port());
        server_time = packet.time.filter(|_| from_server).or(server_time);
        for bytes in packet.fragments.iter().filter_map(|part| flow.joiner.add(part)) {
            deliver(from_server, server_time.take(), bytes);
        }
        self.server_time = server_time;
    }

    /// Unless it is other traffic.
    fn count_unreadable(&self, Datagram { from, to, payload, missing }: &Datagram, checks: &mut Checks) {
        let is_between = |flow: &Flow| [(flow.from, flow.to), (flow.to, flow.from)].contains(&(*from, *to));
        let is_known = self.all.iter().any(|flow| flow.from_server.is_some() && is_between(flow));
        let is_cut = match stated_length(payload) {
            Some(length) => length > payload.len() && (is_known || length <= payload.len() + missing),
            None => payload.len() < HEADER && *missing > 0,
        };
        checks.cut_short += u64::from(is_cut);
        checks.damaged += u64::from(is_known && !is_cut);
    }

    /// Starts a connection afresh. The server speaks from either of its ports, and listens on the first.
    fn connect(&mut self, server: SocketAddr, client: SocketAddr, offer: Offer) {
        let second = SocketAddr::new(server.ip(), server.port().wrapping_add(1));
        for (from, to) in [(server, client), (second, client), (client, server)] {
            let seed = if from == client { offer.client_seed } else { offer.server_seed };
            let flow = self.flow(from, to);
            if flow.seed != Some(seed) {
                let keys = Some(KeyWindow::new(seed, 4 * KEY_WINDOW));
                *flow = Flow { from_server: Some(from != client), seed: Some(seed), keys, ..Flow::new(from, to) };
            }
        }
    }

    /// Whether a server sends from `from` to `to`, if either is known as a client.
    fn side_of(&self, from: SocketAddr, to: SocketAddr) -> Option<bool> {
        self.all.iter().rev().find_map(|flow| {
            let client = if flow.from_server? { flow.to } else { flow.from };
            (client == from || client == to).then_some(client == to)
        })
    }

    fn flow(&mut self, from: SocketAddr, to: SocketAddr) -> &mut Flow {
        let index = self.all.iter().rposition(|flow| (flow.from, flow.to) == (from, to)).unwrap_or_else(|| {
            if self.all.len() == FLOWS {
                self.all.remove(0);
            }
            self.all.push(Flow::new(from, to));
            self.all.len() - 1
        });
        self.all[index..].rotate_left(1);
        self.all.last_mut().expect("the flow was just put last")
    }
}

/// The length of the packet that these bytes begin, if they have the header of one.
fn stated_length(bytes: &[u8]) -> Option<usize> {
    let mut r = Reader::new(bytes);
    let ([_, flags, _], [_, _, size, _]) = (r.array(Reader::u32).ok()?, r.array(Reader::u16).ok()?);
    (flags & !flag::KNOWN == 0).then_some(HEADER + usize::from(size))
}

/// Whether a server sent this packet, if its content tells.
fn side_shown_by(packet: &Packet) -> Option<bool> {
    let parts = || packet.fragments.iter();
    if packet.has(flag::LOGIN | flag::WORLD_LOGIN | flag::CONNECT_RESPONSE)
        || parts().any(|part| part.opcode().is_some_and(ClientMessage::is_exclusive))
    {
        Some(false)
    } else if packet.has(flag::CONNECT_REQUEST | flag::ECHO_RESPONSE)
        || parts().any(|part| SERVER_QUEUES.contains(&part.queue))
    {
        Some(true)
    } else {
        packet.has(flag::ECHO_REQUEST).then_some(false)
    }
}

impl Flow {
    fn new(from: SocketAddr, to: SocketAddr) -> Self {
        let (seen, seen_order, joiner) = Default::default();
        Self {
            from,
            to,
            from_server: None,
            seed: None,
            keys: None,
            highest_verified: 0,
            failures: 0,
            seen,
            seen_order,
            joiner,
        }
    }

    /// Verifies a packet where it can, and says whether to read it.
    fn admit(&mut self, packet: &Packet, checks: &mut Checks) -> bool {
        let name = (packet.sequence, packet.key);
        let repeated = packet.is_numbered() && self.seen.contains(&name);
        if let Some(key) = packet.key {
            checks.keyed += 1;
            let gap = packet.sequence.saturating_sub(self.highest_verified);
            if let Some(keys) = self.keys.as_mut().filter(|_| gap <= CAPTURE_GAP) {
                if repeated || keys.accept_within(key, gap as usize + KEY_WINDOW) {
                    checks.verified += 1;
                    (self.highest_verified, self.failures) = (self.highest_verified.max(packet.sequence), 0);
                } else if packet.sequence.abs_diff(self.highest_verified) as usize <= KEY_WINDOW {
                    // One numbered far from the rest is not damaged, but another connection's on the same ports.
                    checks.failed += 1;
                    self.failures += 1;
                    self.keys.take_if(|_| self.failures == FAILURES_IN_A_ROW);
                    return false;
                }
            }
        }
        if packet.is_numbered() && self.seen.insert(name) {
            self.seen_order.push_back(name);
            if self.seen_order.len() > REMEMBERED_PACKETS {
                self.seen_order.pop_front().map(|oldest| self.seen.remove(&oldest));
            }
        }
        !repeated
    }
}
