//! One datagram, in either direction.

use std::num::Wrapping;

use crate::bytes::{In, Out, words};
use crate::cipher::hash;

pub(crate) const RESENT: u32 = 0x1;
pub(crate) const KEYED: u32 = 0x2;
pub(crate) const FRAGMENTS: u32 = 0x4;
pub(crate) const REQUEST: u32 = 0x1000;
pub(crate) const REJECT: u32 = 0x2000;
pub(crate) const ACK: u32 = 0x4000;
pub(crate) const DISCONNECT: u32 = 0x8000;
pub(crate) const LOGIN: u32 = 0x1_0000;
pub(crate) const CONNECT_REQUEST: u32 = 0x4_0000;
pub(crate) const CONNECT_RESPONSE: u32 = 0x8_0000;
pub(crate) const TIME_SYNC: u32 = 0x100_0000;
pub(crate) const CHUNK: usize = 448;

/// A client's packet, not yet verified.
#[derive(Default)]
pub(crate) struct Packet {
    pub(crate) sequence: u32,
    pub(crate) flags: u32,
    pub(crate) id: u16,
    pub(crate) key: u32,
    pub(crate) requested: Vec<u32>,
    pub(crate) ack: Option<u32>,
    /// The login request, or the cookie.
    pub(crate) body: Vec<u8>,
    /// Message, count, index and data.
    pub(crate) fragments: Vec<(u32, u16, u16, Vec<u8>)>,
}

fn header_hash(header: &[u8]) -> Wrapping<u32> {
    hash(&[&header[..8], &0xBADD_70DD_u32.to_le_bytes(), &header[12..20]].concat())
}

impl Packet {
    pub(crate) fn parse(datagram: &[u8]) -> Option<Self> {
        let mut header = In(datagram.get(..20).filter(|_| datagram.len() <= 1024)?);
        let (sequence, flags, checksum, id) = (header.u32()?, header.u32()?, header.u32()?, header.u16()?);
        let (_time, size) = (header.u16()?, header.u16()?);
        let payload = datagram.get(20..20 + usize::from(size))?;
        let mut packet = Self { sequence, flags, id, ..Self::default() };
        let mut rest = In(payload);
        for flag in (0..32).map(|bit| 1 << bit).filter(|flag| flags & flag != 0) {
            match flag {
                REQUEST => packet.requested = rest.u32().and_then(|count| rest.u32s(count))?,
                REJECT => _ = rest.u32().and_then(|count| rest.u32s(count))?,
                ACK => packet.ack = Some(rest.u32()?),
                LOGIN => packet.body = rest.take(rest.0.len())?.to_vec(),
                CONNECT_RESPONSE => packet.body = rest.take(8)?.to_vec(),
                0x100 | 0x2_0000 | 0x40_0000 | TIME_SYNC => _ = rest.take(8)?,
                0x200_0000 => _ = rest.take(4)?,
                0x800_0000 => _ = rest.take(6)?,
                _ => {}
            }
        }
        let mut sum = hash(&payload[..payload.len() - rest.0.len()]);
        while flags & FRAGMENTS != 0 && !rest.0.is_empty() {
            let mut fields = In(rest.take(16)?);
            sum += hash(fields.0);
            let (message, _id, count, size) = (fields.u32()?, fields.u32()?, fields.u16()?, fields.u16()?);
            let data = rest.take(usize::from(size).checked_sub(16).filter(|&size| size <= CHUNK)?)?;
            sum += hash(data);
            packet.fragments.push((message, count, fields.u16()?, data.to_vec()));
        }
        packet.key = (Wrapping(checksum) - header_hash(datagram)).0 ^ sum.0;
        (flags & KEYED != 0 || packet.key == 0).then_some(packet)
    }
}

/// A packet of the server's, as it is kept for resending.
pub(crate) struct Sent {
    pub(crate) sequence: u32,
    pub(crate) flags: u32,
    pub(crate) key: u32,
    /// Each is hashed by itself.
    pub(crate) pieces: Vec<Vec<u8>>,
}

impl Sent {
    pub(crate) fn new(sequence: u32, flags: u32, options: Out) -> Self {
        Self { sequence, flags, key: 0, pieces: vec![options.0] }
    }

    pub(crate) fn size(&self) -> usize {
        self.pieces.iter().map(Vec::len).sum()
    }

    pub(crate) fn seal(&self, more_flags: u32) -> Vec<u8> {
        let mut out = words(&[self.sequence, self.flags | more_flags, 0]).u16s(&[0x0B, 0, self.size() as u16, 1]);
        let sum: Wrapping<u32> = self.pieces.iter().map(|piece| hash(piece)).sum();
        let checksum = header_hash(&out.0) + Wrapping(sum.0 ^ self.key);
        out.0[8..12].copy_from_slice(&checksum.0.to_le_bytes());
        out.raw(&self.pieces.concat()).0
    }
}
