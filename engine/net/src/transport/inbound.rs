//! What has come from the server: which packets are missing, and whole messages in order.

use std::collections::{BTreeMap, BTreeSet};

use super::join::Joiner;
use super::keys::KeyWindow;
use super::packet::{PAYLOAD, Packet};
use crate::limits::{KEY_WINDOW, PACKETS_AHEAD, WAITING_BYTES};

/// What a waiting message costs beyond its bytes.
const ENTRY_COST: usize = 64;

pub(super) struct Inbound {
    keys: KeyWindow,
    /// Every packet up to this one has come.
    pub(super) complete: u32,
    /// Those that came after a gap.
    early: BTreeSet<u32>,
    /// The highest number that the server is known to have used.
    highest: u32,
    joiner: Joiner,
    next_message: u32,
    waiting: BTreeMap<u32, Vec<u8>>,
    waiting_bytes: usize,
}

impl Inbound {
    pub(super) fn new(seed: u32) -> Self {
        Self {
            keys: KeyWindow::new(seed, KEY_WINDOW),
            complete: 1,
            early: BTreeSet::new(),
            highest: 1,
            joiner: Joiner::default(),
            next_message: 0,
            waiting: BTreeMap::new(),
            waiting_bytes: 0,
        }
    }

    /// Takes a packet in. Returns false for a duplicate or a bad checksum.
    pub(super) fn accept(&mut self, packet: &Packet) -> bool {
        let sequence = packet.sequence;
        let duplicate = packet.is_numbered() && (sequence <= self.complete || self.early.contains(&sequence));
        if duplicate
            || sequence.saturating_sub(self.complete) > PACKETS_AHEAD
            || packet.key.is_some_and(|key| !self.keys.accept(key))
        {
            return false;
        }
        self.highest = self.highest.max(sequence);
        // Waiting for a packet that the server no longer has would stall acknowledgement for good.
        let settled = packet.rejected.iter().copied().chain(packet.is_numbered().then_some(sequence));
        self.early.extend(settled.filter(|&number| number > self.complete && number <= self.highest));
        while self.early.remove(&self.complete.wrapping_add(1)) {
            self.complete += 1;
        }
        for fragment in packet.fragments.iter().filter(|fragment| fragment.sequence >= self.next_message) {
            if !self.waiting.contains_key(&fragment.sequence)
                && let Some(message) = self.joiner.add(fragment)
            {
                self.waiting_bytes += message.len() + ENTRY_COST;
                self.waiting.insert(fragment.sequence, message);
            }
        }
        true
    }

    pub(super) fn next_message(&mut self) -> Option<Vec<u8>> {
        let message = self.waiting.remove(&self.next_message)?;
        self.next_message = self.next_message.wrapping_add(1);
        self.waiting_bytes -= message.len() + ENTRY_COST;
        Some(message)
    }

    /// The message that later ones are waiting for.
    pub(super) fn awaited(&self) -> Option<u32> {
        self.waiting.first_key_value().map(|_| self.next_message)
    }

    pub(super) fn is_overfull(&self) -> bool {
        self.waiting_bytes > WAITING_BYTES
    }

    pub(super) fn has_gap(&self) -> bool {
        self.highest > self.complete
    }

    /// As many missing packets as one request can name.
    pub(super) fn missing(&self) -> Vec<u32> {
        let unseen = (self.complete..=self.highest).skip(1).filter(|number| !self.early.contains(number));
        unseen.take(PAYLOAD / 4 - 1).collect()
    }
}
