//! What goes to the server: numbering, packing and keeping packets until they are acknowledged.

use std::collections::VecDeque;

use super::keys::Keys;
use super::packet::{Draft, FRAGMENT_DATA, Fragment, PAYLOAD, flag};
use crate::limits::{PACKETS_IN_FLIGHT, UNSENT_FRAGMENTS};

/// ACE does not read a fragment's id; this is the one that it sends.
const FRAGMENT_ID: u32 = 0x8000_0000;

pub(super) struct Outbound {
    keys: Keys,
    pub(super) last_packet: u32,
    last_message: u32,
    unsent: VecDeque<Vec<u8>>,
    /// In order, with no gaps.
    unacknowledged: VecDeque<Draft>,
}

impl Outbound {
    pub(super) fn new(seed: u32) -> Self {
        let (unsent, unacknowledged) = Default::default();
        Self { keys: Keys::new(seed), last_packet: 1, last_message: 0, unsent, unacknowledged }
    }

    pub(super) fn push(&mut self, queue: u16, message: &[u8]) {
        self.last_message += 1;
        let (sequence, count) = (self.last_message, message.len().div_ceil(FRAGMENT_DATA) as u16);
        for (index, data) in (0..).zip(message.chunks(FRAGMENT_DATA)) {
            self.unsent.push_back(Fragment { sequence, id: FRAGMENT_ID, count, index, queue, data }.encode());
        }
    }

    pub(super) fn has_unsent(&self) -> bool {
        !self.unsent.is_empty()
    }

    pub(super) fn is_overfull(&self) -> bool {
        self.unsent.len() > UNSENT_FRAGMENTS
    }

    pub(super) fn is_blocked(&self) -> bool {
        self.unacknowledged.len() >= PACKETS_IN_FLIGHT
    }

    /// Whether the server has acknowledged every message.
    pub(super) fn is_delivered(&self) -> bool {
        !self.has_unsent() && self.unacknowledged.iter().all(|packet| packet.fragments.is_empty())
    }

    /// Numbers a new packet with as many fragments as fit, and with `ack` if there is room.
    ///
    /// An acknowledgement never goes bare, under the last number. ACE would file it under that number if it came
    /// early, then spend the real packet's key and drop the packet, which could never be sent again.
    pub(super) fn pack(&mut self, ack: u32) -> &Draft {
        self.last_packet += 1;
        let mut packet = Draft::plain(self.last_packet, flag::KEYED, Vec::new());
        packet.key = self.keys.draw();
        let mut room = PAYLOAD;
        while let Some(fragment) = self.unsent.pop_front_if(|fragment| fragment.len() <= room) {
            room -= fragment.len();
            packet.flags |= flag::FRAGMENTS;
            packet.fragments.push(fragment);
        }
        if room >= size_of_val(&ack) {
            packet.flags |= flag::ACK;
            packet.options.extend(ack.to_le_bytes());
        }
        self.unacknowledged.push_back(packet);
        &self.unacknowledged[self.unacknowledged.len() - 1]
    }

    pub(super) fn acknowledge(&mut self, through: u32) {
        if through <= self.last_packet {
            while self.unacknowledged.pop_front_if(|packet| packet.sequence <= through).is_some() {}
        }
    }

    /// The packets that are still kept and `wanted`, marked as resent.
    pub(super) fn resend(&mut self, wanted: impl Fn(u32) -> bool) -> impl Iterator<Item = &Draft> {
        self.unacknowledged.iter_mut().filter(move |packet| wanted(packet.sequence)).map(|packet| {
            packet.flags |= flag::RESENT;
            &*packet
        })
    }
}
