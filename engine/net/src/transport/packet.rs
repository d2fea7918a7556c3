//! One datagram: header, optional headers, fragments.

use super::keys::hash;
use crate::wire::{Malformed, Parsed, Reader, Writer};

pub(crate) mod flag {
    pub(crate) const RESENT: u32 = 0x1;
    pub(crate) const KEYED: u32 = 0x2;
    pub(crate) const FRAGMENTS: u32 = 0x4;
    pub(crate) const REQUEST: u32 = 0x1000;
    pub(crate) const REJECT: u32 = 0x2000;
    pub(crate) const ACK: u32 = 0x4000;
    pub(crate) const DISCONNECT: u32 = 0x8000;
    pub(crate) const LOGIN: u32 = 0x1_0000;
    pub(crate) const WORLD_LOGIN: u32 = 0x2_0000;
    pub(crate) const CONNECT_REQUEST: u32 = 0x4_0000;
    pub(crate) const CONNECT_RESPONSE: u32 = 0x8_0000;
    pub(crate) const ERROR: u32 = 0x10_0000;
    pub(crate) const ERROR_DISCONNECT: u32 = 0x20_0000;
    pub(crate) const COMMAND: u32 = 0x40_0000;
    pub(crate) const TIME_SYNC: u32 = 0x100_0000;
    pub(crate) const ECHO_REQUEST: u32 = 0x200_0000;
    pub(crate) const ECHO_RESPONSE: u32 = 0x400_0000;
    pub(crate) const FLOW: u32 = 0x800_0000;
    pub(crate) const KNOWN: u32 = 0x0F7F_FF07;
}

pub(crate) const HEADER: usize = 20;
const CHECKSUM: std::ops::Range<usize> = 8..12;
/// Stands in the checksum's place while the header is hashed.
const STAND_IN: u32 = 0xBADD_70DD;
const FRAGMENT_HEADER: usize = 16;
pub(crate) const FRAGMENT_DATA: usize = 448;
/// The most that follows the header.
pub(crate) const PAYLOAD: usize = FRAGMENT_HEADER + FRAGMENT_DATA;

/// The server's answer to a login request.
#[derive(Clone, Copy)]
pub(crate) struct Offer {
    pub(crate) cookie: u64,
    pub(crate) client_id: u16,
    pub(crate) server_seed: u32,
    pub(crate) client_seed: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Fragment<'a> {
    pub(crate) sequence: u32,
    pub(crate) id: u32,
    pub(crate) count: u16,
    pub(crate) index: u16,
    pub(crate) queue: u16,
    pub(crate) data: &'a [u8],
}

impl Fragment<'_> {
    pub(crate) fn encode(&self) -> Vec<u8> {
        self.write(&mut Writer::default()).finish()
    }

    fn write<'w>(&self, w: &'w mut Writer) -> &'w mut Writer {
        let size = (FRAGMENT_HEADER + self.data.len()) as u16;
        w.words(&[self.sequence, self.id]).halves(&[self.count, size, self.index, self.queue]).bytes(self.data)
    }

    /// Makes `w` a plain packet with nothing else in it.
    pub(crate) fn seal_alone(&self, sequence: u32, w: &mut Writer) {
        let size = (FRAGMENT_HEADER + self.data.len()) as u16;
        w.0.clear();
        self.write(w.words(&[sequence, flag::FRAGMENTS, STAND_IN]).halves(&[0, 0, size, 0]));
        let parts = [&w.0[..HEADER], &w.0[HEADER..][..FRAGMENT_HEADER], self.data];
        let checksum = parts.into_iter().map(hash).fold(0, u32::wrapping_add);
        w.patch(CHECKSUM.start, checksum);
    }

    /// Only a message's first fragment has one.
    pub(crate) fn opcode(&self) -> Option<u32> {
        Reader::new(self.data).u32().ok().filter(|_| self.index == 0)
    }
}

#[derive(Default)]
pub(crate) struct Packet<'a> {
    pub(crate) sequence: u32,
    pub(crate) flags: u32,
    /// The key that would make a keyed packet's checksum right. A plain packet has been verified already.
    pub(crate) key: Option<u32>,
    pub(crate) requested: Vec<u32>,
    pub(crate) rejected: Vec<u32>,
    pub(crate) ack: Option<u32>,
    pub(crate) offer: Option<Offer>,
    pub(crate) time: Option<f64>,
    pub(crate) fragments: Vec<Fragment<'a>>,
}

impl<'a> Packet<'a> {
    pub(crate) fn parse(datagram: &'a [u8]) -> Parsed<Self> {
        let mut r = Reader::new(datagram);
        let [sequence, flags, checksum] = r.array(Reader::u32)?;
        let [_id, _time, size, _iteration] = r.array(Reader::u16)?;
        if flags & !flag::KNOWN != 0 {
            return Err(Malformed("it has an unknown flag"));
        }
        let payload = r.take(size.into())?;
        let mut packet = Self { sequence, flags, ..Self::default() };
        let mut r = Reader::new(payload);
        packet.read_options(&mut r)?;
        let mut payload_hash = hash(&payload[..payload.len() - r.left()]);
        while r.left() > 0 {
            payload_hash = payload_hash.wrapping_add(packet.read_fragment(&mut r)?);
        }

        let mut header: [u8; HEADER] = std::array::from_fn(|index| datagram[index]);
        header[CHECKSUM].copy_from_slice(&STAND_IN.to_le_bytes());
        let key = checksum.wrapping_sub(hash(&header)) ^ payload_hash;
        packet.key = packet.has(flag::KEYED).then_some(key);
        if packet.key.is_none() && key != 0 { Err(Malformed("its checksum is wrong")) } else { Ok(packet) }
    }

    pub(crate) fn has(&self, any_of: u32) -> bool {
        self.flags & any_of != 0
    }

    /// Bare acknowledgements and plain requests repeat the sender's last number, and the handshake has none.
    pub(crate) fn is_numbered(&self) -> bool {
        let repeats = self.key.is_none() && (self.flags & !flag::RESENT == flag::ACK || self.has(flag::REQUEST));
        self.sequence != 0 && !repeats
    }

    fn read_options(&mut self, r: &mut Reader) -> Parsed<()> {
        let flags = self.flags;
        // Retail servers hand a client from one to another with these.
        r.skip_flagged(flags, &[(0x100, 8), (0x200, 16), (0x800, 32)])?;
        self.requested = r.when(flags & flag::REQUEST, |r| r.counted(Reader::u32))?.unwrap_or_default();
        self.rejected = r.when(flags & flag::REJECT, |r| r.counted(Reader::u32))?.unwrap_or_default();
        self.ack = r.when(flags & flag::ACK, Reader::u32)?;
        r.skip_flagged(flags, &[(flag::LOGIN, r.left()), (flag::WORLD_LOGIN, 8)])?;
        if self.has(flag::CONNECT_REQUEST) {
            self.time = Some(r.f64()?);
            let cookie = r.u64()?;
            let [client_id, server_seed, client_seed, _] = r.array(Reader::u32)?;
            self.offer = Some(Offer { cookie, client_id: client_id as u16, server_seed, client_seed });
        }
        let unread = [flag::CONNECT_RESPONSE, flag::ERROR, flag::ERROR_DISCONNECT, flag::COMMAND];
        r.skip_flagged(flags, &unread.map(|flag| (flag, 8)))?;
        self.time = r.when(flags & flag::TIME_SYNC, Reader::f64)?.or(self.time).filter(|time| time.is_finite());
        r.skip_flagged(flags, &[(flag::ECHO_REQUEST, 4), (flag::ECHO_RESPONSE, 8), (flag::FLOW, 6)])
    }

    /// Returns the fragment's share of the checksum.
    fn read_fragment(&mut self, r: &mut Reader<'a>) -> Parsed<u32> {
        let header = r.take(FRAGMENT_HEADER)?;
        let mut fields = Reader::new(header);
        let [sequence, id] = fields.array(Reader::u32)?;
        let [count, size, index, queue] = fields.array(Reader::u16)?;
        if !self.has(flag::FRAGMENTS) || !(FRAGMENT_HEADER..=PAYLOAD).contains(&size.into()) || index >= count {
            return Err(Malformed("it has an impossible fragment"));
        }
        let data = r.take(usize::from(size) - FRAGMENT_HEADER)?;
        self.fragments.push(Fragment { sequence, id, count, index, queue, data });
        Ok(hash(header).wrapping_add(hash(data)))
    }
}

/// A packet before it is sealed, which is how it is kept for resending.
#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) sequence: u32,
    pub(crate) flags: u32,
    /// 0 for a plain packet.
    pub(crate) key: u32,
    pub(crate) options: Vec<u8>,
    pub(crate) fragments: Vec<Vec<u8>>,
}

/// The header's fields that say who sent a packet, and when.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stamp {
    pub(crate) id: u16,
    pub(crate) time: u16,
    pub(crate) iteration: u16,
}

impl Draft {
    pub(crate) fn plain(sequence: u32, flags: u32, options: Vec<u8>) -> Self {
        Self { sequence, flags, options, ..Self::default() }
    }

    pub(crate) fn seal(&self, stamp: Stamp) -> Vec<u8> {
        let size = self.options.len() + self.fragments.iter().map(Vec::len).sum::<usize>();
        let mut w = Writer(Vec::with_capacity(HEADER + size));
        w.words(&[self.sequence, self.flags, STAND_IN]).halves(&[stamp.id, stamp.time, size as u16, stamp.iteration]);
        let header_hash = hash(&w.0);
        w.bytes(&self.options);
        let mut payload_hash = hash(&self.options);
        for fragment in &self.fragments {
            let (header, data) = fragment.split_at(FRAGMENT_HEADER);
            payload_hash = payload_hash.wrapping_add(hash(header)).wrapping_add(hash(data));
            w.bytes(fragment);
        }
        w.0[CHECKSUM].copy_from_slice(&header_hash.wrapping_add(payload_hash ^ self.key).to_le_bytes());
        w.0
    }
}
