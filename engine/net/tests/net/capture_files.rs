//! The same traffic, as other tools would have saved it.

use std::io::Cursor;

use storm_net::{Recorded, Recording, RecordingError, Traffic};

use crate::captures::{FILES, capture, read};

#[derive(Clone)]
struct Frame {
    micros: u64,
    /// From the IP header on.
    packet: Vec<u8>,
}

fn frames(file: &[u8]) -> Vec<Frame> {
    let (mut rest, mut frames) = (&file[24..], Vec::new());
    while !rest.is_empty() {
        let [seconds, micros, size] =
            [0, 4, 8].map(|at| u64::from(u32::from_le_bytes(rest[at..at + 4].try_into().unwrap())));
        let frame = rest.split_off(..16 + size as usize).unwrap();
        frames.push(Frame { micros: seconds * 1_000_000 + micros, packet: frame[30..].to_vec() });
    }
    frames
}

/// Big-endian, in nanoseconds: unlike the originals in both.
fn pcap(link: u32, prefix: &[u8], frames: &[Frame]) -> Vec<u8> {
    let mut file = [0xA1B2_3C4D, 0x0002_0004, 0, 0, 65535, link].map(u32::to_be_bytes).concat();
    for Frame { micros, packet } in frames {
        let size = (prefix.len() + packet.len()) as u32;
        file.extend(
            [(micros / 1_000_000) as u32, (micros % 1_000_000) as u32 * 1000, size, size]
                .map(u32::to_be_bytes)
                .concat(),
        );
        file.extend(prefix.iter().chain(packet));
    }
    file
}

/// Raw IP on the second of two interfaces, in nanoseconds.
pub(crate) fn pcapng(original: &[u8]) -> Vec<u8> {
    pcapng_ticking(original, 9, |micros| micros * 1000)
}

/// With ticks of so many decimal `places` of a second.
fn pcapng_ticking(original: &[u8], places: u32, mut ticks: impl FnMut(u64) -> u64) -> Vec<u8> {
    let block = |kind: u32, words: &[u32], data: &[u8]| {
        let size = (12 + 4 * words.len() + data.len().next_multiple_of(4)) as u32;
        let head = [&[kind, size], words].concat().into_iter().flat_map(u32::to_le_bytes);
        let mut bytes: Vec<_> = head.chain(data.iter().copied()).collect();
        bytes.resize(size as usize - 4, 0);
        [bytes, size.to_le_bytes().into()].concat()
    };
    let mut file = block(0x0A0D_0D0A, &[0x1A2B_3C4D, 1, u32::MAX, u32::MAX], &[]);
    file.extend(block(1, &[1, 0], &[]).into_iter().chain(block(1, &[101, 0, 0x0001_0009, places, 0], &[])));
    for Frame { micros, packet } in frames(original) {
        let (time, size) = (ticks(micros), packet.len() as u32);
        file.extend(block(6, &[1, (time >> 32) as u32, time as u32, size, size], &packet));
    }
    file
}

fn content(messages: Vec<Recorded>) -> Vec<(bool, Vec<u8>)> {
    messages.into_iter().map(|message| (matches!(message.traffic, Traffic::Server(_)), message.bytes)).collect()
}

#[test]
fn other_formats_and_link_types() {
    let Some(file) = capture(FILES[1]) else { return };
    let (frames, original) = (frames(&file), read(file.clone()));
    assert!(read(pcapng(&file)) == original);
    let vlan = [&[0; 12][..], &[0x81, 0, 0, 5, 8, 0]].concat();
    let cooked = [&[0, 0, 3, 4, 0, 6][..], &[0; 8], &[8, 0]].concat();
    let cooked_2 = [&[8, 0][..], &[0; 18]].concat();
    for (link, prefix) in
        [(1, &vlan[..]), (0, &[2, 0, 0, 0]), (108, &[0, 0, 0, 2]), (101, &[]), (113, &cooked), (276, &cooked_2)]
    {
        assert!(read(pcap(link, prefix, &frames)) == original, "link type {link}");
    }
}

#[test]
fn other_ports_ipv6_repeats_and_unrelated_traffic() {
    for file in FILES.into_iter().filter_map(capture) {
        let mut changed = Vec::new();
        for Frame { micros, packet } in frames(&file) {
            let mut udp = packet[20..].to_vec();
            let mut header = [&[0x60, 0, 0, 0], &(udp.len() as u16).to_be_bytes()[..], &[17, 64]].concat();
            for port in udp[..4].as_chunks_mut().0 {
                // The client gets the lower port.
                let old = u16::from_be_bytes(*port);
                *port = if old == 12345 { 2000 } else { old + 40_001 }.to_be_bytes();
                header.extend([0x20 + u8::from(old == 12345); 16]);
            }
            let real = Frame { micros, packet: [header, udp].concat() };
            let (mut noise, mut tcp) = (real.clone(), real.clone());
            noise.packet[48..].iter_mut().for_each(|byte| *byte = byte.wrapping_mul(31) ^ 0x5A);
            tcp.packet[6] = 6;
            changed.extend([noise, tcp, real.clone(), real]);
        }
        assert!(content(read(pcap(101, &[], &changed)).0) == content(read(file).0));
    }
}

#[test]
fn late_starts_and_long_gaps_lose_only_what_is_missing() {
    let Some(file) = capture(FILES[1]) else { return };
    let (frames, original) = (frames(&file), read(file).0);
    for missing in [0..447, 0..600, 0..2000, 1400..3400] {
        let kept = [&frames[..missing.start], &frames[missing.end..]].concat();
        let (messages, checks) = read(pcap(101, &[], &kept));
        assert_eq!(checks.failed, 0);
        // A message or a repeat can straddle the edge.
        let after = |messages: &[Recorded], edge: usize| {
            content(messages.iter().filter(|it| it.frame > edge as u64 + 20).cloned().collect())
        };
        assert!(after(&messages, missing.start) == after(&original, missing.end), "{missing:?}");
    }
}

#[test]
fn a_wrong_keyed_checksum_is_caught() {
    let Some(file) = capture(FILES[0]) else { return };
    let (mut frames, (original, _)) = (frames(&file), read(file));
    *frames[39].packet.last_mut().unwrap() ^= 1;
    let (messages, checks) = read(pcap(101, &[], &frames));
    assert_eq!((checks.failed, checks.verified), (1, checks.keyed - 1));
    assert!(messages.len() < original.len());
}

#[test]
fn a_later_connection_on_the_same_ports_is_read_without_its_handshake() {
    let (Some(first), Some(second)) = (capture(FILES[0]), capture(FILES[1])) else { return };
    let mut later = frames(&second).split_off(3700);
    later.retain(|frame| frame.packet[20..22] == 9007_u16.to_be_bytes());
    later.iter_mut().for_each(|frame| frame.packet[20..22].copy_from_slice(&9001_u16.to_be_bytes()));
    let apart = [read(first.clone()).0, read(pcap(101, &[], &later)).0];
    let together = read(pcap(101, &[], &[frames(&first), later].concat())).0;
    assert!(apart[1].len() > 100 && content(together) == content(apart.concat()));
}

#[test]
fn cut_off_and_foreign_files() {
    let Some(file) = capture(FILES[0]) else { return };
    for file in [pcapng(&file), file] {
        let whole = read(file.clone()).0;
        for cut in [1, 7, 30] {
            let (messages, checks) = read(file[..file.len() - cut].to_vec());
            assert!(checks.truncated && checks.packets == 102 && whole.starts_with(&messages));
        }
    }
    assert!(read(pcap(1, &[], &[])).0.is_empty());
    for bytes in [&b""[..], b"\xD4\xC3\xB2\xA1", b"This is a text file, of some length."] {
        assert!(matches!(Recording::new(Cursor::new(bytes)), Err(RecordingError::NotACapture)));
    }
}

/// As `tcpdump -s` would have saved it.
fn snapped(frames: &[Frame], snap: usize) -> Vec<u8> {
    let mut snapped = pcap(101, &[], &[]);
    for Frame { packet, .. } in frames {
        let kept = &packet[..packet.len().min(snap)];
        snapped.extend([0, 0, kept.len() as u32, packet.len() as u32].map(u32::to_be_bytes).concat());
        snapped.extend(kept);
    }
    snapped
}

#[test]
fn every_frame_that_is_not_read_is_counted_with_its_cause() {
    let Some(file) = capture(FILES[1]) else { return };
    let mut frames = frames(&file);
    // Within the IP header, the UDP header, the game's header and its fragments.
    for snap in [10, 24, 40, 60, 256, 600] {
        let (checks, longer) =
            (read(snapped(&frames, snap)).1, frames.iter().filter(|it| it.packet.len() > snap).count());
        assert_eq!((checks.cut_short, checks.packets), (longer as u64, 4500 - longer as u64), "{snap}");
        assert_eq!(checks.losses().len(), usize::from(longer > 0), "{checks:?}");
    }
    let checks = read(pcap(147, &[], &frames)).1;
    assert!(checks.unknown_link == 4500 && checks.losses()[0].contains("link type"), "{checks:?}");

    frames[2000].packet[32] = 0xFF;
    let checks = read(pcap(101, &[], &frames)).1;
    assert!(checks.damaged == 1 && checks.losses()[0].starts_with("1 of 4500 frames"), "{checks:?}");
}

#[test]
fn other_traffic_that_is_cut_short_is_no_loss() {
    let Some(file) = capture(FILES[0]) else { return };
    let mut other = frames(&file);
    for (index, frame) in other.iter_mut().enumerate() {
        frame.packet[28..].fill(0xA5);
        frame.packet[9] = [6, 17][index % 2];
    }
    let checks = read(snapped(&other, 50)).1;
    assert!(checks.frames == 103 && checks.losses().is_empty(), "{checks:?}");
}

#[test]
fn a_clock_that_leaps_to_its_end_leaves_room_to_add_to() {
    let Some(file) = capture(FILES[1]) else { return };
    let mut ticks = std::iter::repeat_n(0, 2000);
    let messages = read(pcapng_ticking(&file, 0, |_| ticks.next().unwrap_or(u64::MAX))).0;
    assert_eq!(messages.last().unwrap().time.as_secs(), u64::from(u32::MAX));
}
