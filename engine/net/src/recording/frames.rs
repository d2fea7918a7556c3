//! From a capture file to UDP datagrams.

use std::io::Read;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use etherparse::{EtherType, IpNumber, LaxNetSlice, LaxSlicedPacket, TransportSlice};
use pcap_parser::traits::PcapReaderIterator;
use pcap_parser::{Block, Linktype, PcapBlockOwned, PcapError};

use super::{Checks, RecordingError};
use crate::limits::CAPTURE_BLOCK;

const MICROSECONDS: u64 = 1_000_000;
const NANOSECONDS: u64 = 1_000_000_000;

pub(super) struct Datagram<'a> {
    pub(super) from: SocketAddr,
    pub(super) to: SocketAddr,
    pub(super) payload: &'a [u8],
    /// How many bytes at the frame's end were not recorded.
    pub(super) missing: usize,
}

struct Frame<'a> {
    interface: u32,
    ticks: Option<u64>,
    bytes: &'a [u8],
    /// On the wire.
    length: u32,
}

/// Why a frame gives no datagram.
enum Skipped {
    UnknownLink,
    OtherTraffic,
    /// Its headers do not get as far as saying what it is.
    Unreadable,
}

#[derive(Clone, Copy)]
struct Interface {
    link: Linktype,
    ticks_per_second: u64,
    offset_seconds: i64,
}

pub(super) struct Frames {
    reader: Box<dyn PcapReaderIterator + Send>,
    interfaces: Vec<Interface>,
    /// Of the last frame; a pcapng frame may have none of its own.
    time: Duration,
}

impl Frames {
    pub(super) fn new(mut source: impl Read + Send + 'static) -> Result<Self, RecordingError> {
        // The parser tells the format from a single read, which a pipe may cut short.
        let mut head = Vec::new();
        source.by_ref().take(1 << 16).read_to_end(&mut head)?;
        let reader = pcap_parser::create_reader(CAPTURE_BLOCK, std::io::Cursor::new(head).chain(source));
        let reader = reader.map_err(|_| RecordingError::NotACapture)?;
        Ok(Self { reader, interfaces: Vec::new(), time: Duration::ZERO })
    }

    /// Reads one block, and shows `visit` its datagram, if it has one, with the frame's time. Returns false at the end.
    pub(super) fn step(
        &mut self,
        checks: &mut Checks,
        visit: impl FnOnce(&mut Checks, Duration, Datagram),
    ) -> Result<bool, RecordingError> {
        let damaged = RecordingError::Damaged { frame: checks.frames };
        let (size, block) = match self.reader.next() {
            Ok(next) => next,
            Err(PcapError::Eof) => return Ok(false),
            Err(PcapError::UnexpectedEof) => {
                checks.truncated = !self.reader.data().is_empty();
                return Ok(false);
            }
            Err(PcapError::Incomplete(_)) => {
                let before = self.reader.data().len();
                let refilled = self.reader.refill().is_ok();
                let progress = self.reader.data().len() > before || self.reader.reader_exhausted();
                return if refilled && progress { Ok(true) } else { Err(damaged) };
            }
            Err(_) => return Err(damaged),
        };
        if let Some(frame) = frame_of(&block, &mut self.interfaces) {
            checks.frames += 1;
            let interface = self.interfaces.get(frame.interface as usize);
            self.time = interface.zip(frame.ticks).map_or(self.time, |(interface, ticks)| interface.time(ticks));
            match interface.ok_or(Skipped::UnknownLink).and_then(|interface| datagram_of(interface.link, &frame)) {
                Ok(datagram) => visit(checks, self.time, datagram),
                Err(Skipped::UnknownLink) => checks.unknown_link += 1,
                Err(Skipped::Unreadable) => checks.cut_short += u64::from(frame.missing() > 0),
                Err(Skipped::OtherTraffic) => {}
            }
        }
        self.reader.consume_noshift(size);
        Ok(true)
    }
}

impl Frame<'_> {
    fn missing(&self) -> usize {
        (self.length as usize).saturating_sub(self.bytes.len())
    }
}

impl Interface {
    fn time(&self, ticks: u64) -> Duration {
        let nanoseconds = u128::from(ticks % self.ticks_per_second) * u128::from(NANOSECONDS);
        let seconds = (ticks / self.ticks_per_second).saturating_add_signed(self.offset_seconds);
        Duration::new(seconds, (nanoseconds / u128::from(self.ticks_per_second)) as u32)
    }
}

/// The block's frame, if it is one. Other blocks change `interfaces`.
fn frame_of<'a>(block: &PcapBlockOwned<'a>, interfaces: &mut Vec<Interface>) -> Option<Frame<'a>> {
    match block {
        PcapBlockOwned::Legacy(frame) => {
            let ticks = u64::from(frame.ts_sec) * interfaces.first()?.ticks_per_second + u64::from(frame.ts_usec);
            return Some(Frame { interface: 0, ticks: Some(ticks), bytes: frame.data, length: frame.origlen });
        }
        PcapBlockOwned::NG(Block::EnhancedPacket(frame)) => {
            let ticks = Some(u64::from(frame.ts_high) << 32 | u64::from(frame.ts_low));
            let unpadded = frame.data.get(..frame.caplen as usize).unwrap_or(frame.data);
            return Some(Frame { interface: frame.if_id, ticks, bytes: unpadded, length: frame.origlen });
        }
        PcapBlockOwned::NG(Block::SimplePacket(frame)) => {
            return Some(Frame { interface: 0, ticks: None, bytes: frame.data, length: frame.origlen });
        }
        PcapBlockOwned::LegacyHeader(header) => interfaces.push(Interface {
            // The upper bits describe a trailing check sequence.
            link: Linktype(header.network.0 & 0xFFFF),
            ticks_per_second: if header.is_nanosecond_precision() { NANOSECONDS } else { MICROSECONDS },
            offset_seconds: 0,
        }),
        PcapBlockOwned::NG(Block::SectionHeader(_)) => interfaces.clear(),
        PcapBlockOwned::NG(Block::InterfaceDescription(description)) => interfaces.push(Interface {
            link: description.linktype,
            ticks_per_second: description.ts_resolution().unwrap_or(MICROSECONDS),
            offset_seconds: description.ts_offset(),
        }),
        PcapBlockOwned::NG(_) => {}
    }
    None
}

/// Lax about lengths, which loggers that make up their own headers get wrong.
fn datagram_of<'a>(link: Linktype, frame: &Frame<'a>) -> Result<Datagram<'a>, Skipped> {
    let bytes = frame.bytes;
    let cooked = |type_at: usize, size: usize| {
        let ether_type = EtherType(u16::from_be_bytes(*bytes.get(type_at..)?.first_chunk()?));
        Some(LaxSlicedPacket::from_ether_type(ether_type, bytes.get(size..)?))
    };
    let packet = match link {
        Linktype::ETHERNET => LaxSlicedPacket::from_ethernet(bytes).ok(),
        Linktype::NULL | Linktype::LOOP => bytes.get(4..).and_then(|ip| LaxSlicedPacket::from_ip(ip).ok()),
        // Some systems write 12 or 14 for raw IP.
        Linktype::RAW | Linktype::IPV4 | Linktype::IPV6 | Linktype(12 | 14) => LaxSlicedPacket::from_ip(bytes).ok(),
        Linktype::LINUX_SLL => cooked(14, 16),
        Linktype::LINUX_SLL2 => cooked(0, 20),
        _ => return Err(Skipped::UnknownLink),
    };
    let packet = packet.ok_or(Skipped::Unreadable)?;
    let (from, to): (IpAddr, IpAddr) = match &packet.net {
        Some(LaxNetSlice::Ipv4(ip)) => (ip.header().source_addr().into(), ip.header().destination_addr().into()),
        Some(LaxNetSlice::Ipv6(ip)) => (ip.header().source_addr().into(), ip.header().destination_addr().into()),
        None if packet.stop_err.is_some() => return Err(Skipped::Unreadable),
        _ => return Err(Skipped::OtherTraffic),
    };
    let is_udp = packet.ip_payload().is_some_and(|it| it.ip_number == IpNumber::UDP && !it.fragmented);
    let Some(TransportSlice::Udp(udp)) = packet.transport else {
        return Err(if is_udp { Skipped::Unreadable } else { Skipped::OtherTraffic });
    };
    Ok(Datagram {
        from: (from, udp.source_port()).into(),
        to: (to, udp.destination_port()).into(),
        payload: udp.payload(),
        missing: frame.missing(),
    })
}
