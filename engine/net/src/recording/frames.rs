//! From a capture file to UDP datagrams.

use std::io::Read;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use etherparse::{EtherType, LaxNetSlice, LaxSlicedPacket, TransportSlice};
use pcap_parser::traits::PcapReaderIterator;
use pcap_parser::{Block, Linktype, PcapBlockOwned, PcapError};

use super::RecordingError;
use crate::limits::CAPTURE_BLOCK;

const MICROSECONDS: u64 = 1_000_000;
const NANOSECONDS: u64 = 1_000_000_000;

pub(super) struct Datagram<'a> {
    pub(super) from: SocketAddr,
    pub(super) to: SocketAddr,
    pub(super) payload: &'a [u8],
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
    count: u64,
    pub(super) truncated: bool,
}

impl Frames {
    pub(super) fn new(mut source: impl Read + Send + 'static) -> Result<Self, RecordingError> {
        // The parser tells the format from a single read, which a pipe may cut short.
        let mut head = Vec::new();
        source.by_ref().take(1 << 16).read_to_end(&mut head)?;
        let reader = pcap_parser::create_reader(CAPTURE_BLOCK, std::io::Cursor::new(head).chain(source));
        let reader = reader.map_err(|_| RecordingError::NotACapture)?;
        Ok(Self { reader, interfaces: Vec::new(), time: Duration::ZERO, count: 0, truncated: false })
    }

    /// Reads one block, and shows `visit` its datagram, if it has one, with the frame's number and time. Returns false
    /// at the end.
    pub(super) fn step(&mut self, visit: impl FnOnce(u64, Duration, Datagram)) -> Result<bool, RecordingError> {
        let damaged = RecordingError::Damaged { frame: self.count };
        let (size, block) = match self.reader.next() {
            Ok(next) => next,
            Err(PcapError::Eof) => return Ok(false),
            Err(PcapError::UnexpectedEof) => {
                self.truncated = !self.reader.data().is_empty();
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
        if let Some((interface, ticks, data)) = frame_of(&block, &mut self.interfaces) {
            self.count += 1;
            if let Some(interface) = self.interfaces.get(interface as usize) {
                self.time = ticks.map_or(self.time, |ticks| interface.time(ticks));
                if let Some(datagram) = datagram_of(interface.link, data) {
                    visit(self.count, self.time, datagram);
                }
            }
        }
        self.reader.consume_noshift(size);
        Ok(true)
    }
}

impl Interface {
    fn time(&self, ticks: u64) -> Duration {
        let nanoseconds = u128::from(ticks % self.ticks_per_second) * u128::from(NANOSECONDS);
        let seconds = (ticks / self.ticks_per_second).saturating_add_signed(self.offset_seconds);
        Duration::new(seconds, (nanoseconds / u128::from(self.ticks_per_second)) as u32)
    }
}

/// A frame's interface, time and bytes. Other blocks change `interfaces`.
fn frame_of<'a>(block: &PcapBlockOwned<'a>, interfaces: &mut Vec<Interface>) -> Option<(u32, Option<u64>, &'a [u8])> {
    match block {
        PcapBlockOwned::Legacy(frame) => {
            let ticks = u64::from(frame.ts_sec) * interfaces.first()?.ticks_per_second + u64::from(frame.ts_usec);
            return Some((0, Some(ticks), frame.data));
        }
        PcapBlockOwned::NG(Block::EnhancedPacket(frame)) => {
            return Some((frame.if_id, Some(u64::from(frame.ts_high) << 32 | u64::from(frame.ts_low)), frame.data));
        }
        PcapBlockOwned::NG(Block::SimplePacket(frame)) => return Some((0, None, frame.data)),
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
fn datagram_of(link: Linktype, frame: &[u8]) -> Option<Datagram<'_>> {
    let cooked = |type_at: usize, size: usize| {
        let ether_type = EtherType(u16::from_be_bytes(*frame.get(type_at..)?.first_chunk()?));
        Some(LaxSlicedPacket::from_ether_type(ether_type, frame.get(size..)?))
    };
    let packet = match link {
        Linktype::ETHERNET => LaxSlicedPacket::from_ethernet(frame).ok()?,
        Linktype::NULL | Linktype::LOOP => LaxSlicedPacket::from_ip(frame.get(4..)?).ok()?,
        // Some systems write 12 or 14 for raw IP.
        Linktype::RAW | Linktype::IPV4 | Linktype::IPV6 | Linktype(12 | 14) => LaxSlicedPacket::from_ip(frame).ok()?,
        Linktype::LINUX_SLL => cooked(14, 16)?,
        Linktype::LINUX_SLL2 => cooked(0, 20)?,
        _ => return None,
    };
    let (from, to): (IpAddr, IpAddr) = match packet.net? {
        LaxNetSlice::Ipv4(ip) => (ip.header().source_addr().into(), ip.header().destination_addr().into()),
        LaxNetSlice::Ipv6(ip) => (ip.header().source_addr().into(), ip.header().destination_addr().into()),
        _ => return None,
    };
    let TransportSlice::Udp(udp) = packet.transport? else { return None };
    Some(Datagram {
        from: (from, udp.source_port()).into(),
        to: (to, udp.destination_port()).into(),
        payload: udp.payload(),
    })
}
