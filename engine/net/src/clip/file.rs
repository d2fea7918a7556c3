//! From a scribe's messages to a pcap file.

use std::time::Duration;

use etherparse::PacketBuilder;

use super::scribe::messages;
use crate::message::{ACTION, GAME_EVENT};
use crate::transport::packet::{FRAGMENT_DATA, Fragment};
use crate::wire::{Reader, Writer};

const PCAP: u32 = 0xA1B2_C3D4;
const ETHERNET: u32 = 1;
const SNAP_LENGTH: u32 = 65_535;
const LOOPBACK: [u8; 4] = [127, 0, 0, 1];
const SERVER_PORT: u16 = 9000;
const CLIENT_PORT: u16 = 12_345;

/// How many of each have been sent one way.
#[derive(Default)]
struct Counts {
    packets: u32,
    messages: u32,
    /// Game events, or actions.
    numbered: u32,
}

/// Makes the bytes of a capture: classic pcap, with plain packets between two ports of the loopback address. Its clock
/// starts at 0.
#[derive(Default)]
pub struct CaptureWriter {
    start: Option<Duration>,
    of_server: Counts,
    of_client: Counts,
    // Kept for their room.
    message: Writer,
    packet: Writer,
    file: Writer,
}

impl CaptureWriter {
    /// The next part of the file, for what a [`Scribe`](crate::Scribe) has written. The file can end after any part.
    pub fn frames(&mut self, written: &[u8]) -> &[u8] {
        self.file.0.clear();
        for (time, message) in messages(written) {
            if self.start.is_none() {
                self.file.words(&[PCAP]).halves(&[2, 4]).words(&[0, 0, SNAP_LENGTH, ETHERNET]);
            }
            let start = *self.start.get_or_insert(time);
            self.add(time.saturating_sub(start), message);
        }
        &self.file.0
    }

    fn add(&mut self, time: Duration, message: &[u8]) {
        let opcode = Reader::new(message).u32().unwrap_or(0);
        let (counts, from, to) = match opcode {
            ACTION => (&mut self.of_client, CLIENT_PORT, SERVER_PORT),
            _ => (&mut self.of_server, SERVER_PORT, CLIENT_PORT),
        };
        // The queues of actions, of the world's objects, and of the interface.
        let (queue, number_at) = match opcode {
            ACTION => (3, Some(4)),
            0xF625 | 0xF745..=0xF755 | 0xF7DB => (10, None),
            _ => (9, (opcode == GAME_EVENT).then_some(8)),
        };
        self.message.0.clear();
        self.message.bytes(message);
        if let Some(at) = number_at {
            counts.numbered += 1;
            self.message.patch(at, counts.numbered);
        }
        counts.messages += 1;
        let count = message.len().div_ceil(FRAGMENT_DATA) as u16;
        for (index, data) in (0..count).zip(self.message.0.chunks(FRAGMENT_DATA)) {
            counts.packets += 1;
            let fragment = Fragment { sequence: counts.messages, id: 0x8000_0000, count, index, queue, data };
            fragment.seal_alone(counts.packets, &mut self.packet);
            let frame = PacketBuilder::ethernet2([0; 6], [0; 6]).ipv4(LOOPBACK, LOOPBACK, 64).udp(from, to);
            let length = frame.size(self.packet.0.len()) as u32;
            self.file.words(&[time.as_secs() as u32, time.subsec_micros(), length, length]);
            frame.write(&mut self.file.0, &self.packet.0).expect("a packet fits a datagram, and memory takes it");
        }
    }
}
