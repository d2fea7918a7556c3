//! Seeded damage to files, packets and messages.

use std::io::Cursor;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use storm_net::{Action, ClientMessage, Ledger, Port, Recording, Rules, ServerMessage};
use storm_test_server::Config;

use crate::allocation::allocations;
use crate::capture_files::pcapng;
use crate::captures::{FILES, capture, read};
use crate::stage::{Stage, Table, login};

pub(crate) fn mutate(random: &mut Pcg32, bytes: &mut Vec<u8>) {
    for _ in 0..random.random_range(1..4) {
        let at = random.random_range(0..=bytes.len());
        match random.random_range(0..8) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, random.random()),
            2 | 3 => bytes.iter_mut().skip(at).take(4).for_each(|byte| *byte = 0xFF),
            _ => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 1 << random.random_range(0..8)),
        }
    }
}

#[test]
fn damaged_messages_take_little_memory_and_never_panic() {
    let (mut random, mut ledger) = (Pcg32::seed_from_u64(1), Ledger::new(Rules::default()));
    for recorded in FILES.into_iter().filter_map(capture).flat_map(|file| read(file).0) {
        for _ in 0..50 {
            let (mut bytes, mut message) = (recorded.bytes.clone(), None);
            mutate(&mut random, &mut bytes);
            let used = allocations(|| message = Some((ServerMessage::decode(&bytes), ClientMessage::decode(&bytes))));
            assert!(used <= 1024 + 32 * bytes.len(), "{used} bytes for {bytes:02X?}");
            if let Some((Ok(ServerMessage::World(message)), _)) = message {
                ledger.accept(recorded.time, message);
                while ledger.poll().is_some() {}
            }
        }
    }
}

#[test]
fn damaged_files_end_and_give_no_more_than_they_hold() {
    let Some(file) = capture(FILES[0]) else { return };
    let (mut random, whole) = (Pcg32::seed_from_u64(2), read(file.clone()).0.len());
    for file in [pcapng(&file), file] {
        for round in 0..1000 {
            let mut bytes = file.clone();
            // Every other round aims at the file's and the first frames' headers.
            let tail = bytes.split_off(if round % 2 == 0 { 200 } else { bytes.len() });
            mutate(&mut random, &mut bytes);
            if let Ok(recording) = Recording::new(Cursor::new([bytes, tail].concat())) {
                assert!(recording.count() <= whole + 1);
            }
        }
    }
}

#[test]
fn damaged_packets_are_only_losses() {
    for seed in 0..50 {
        let (mut stage, mut random) = (Stage::new(Config { seed, ..Config::default() }), Pcg32::seed_from_u64(seed));
        // One flipped bit: the checksum is a sum, so two can cancel.
        stage.meddle = Box::new(move |datagram| {
            if random.random_bool(0.2) {
                let at = random.random_range(0..datagram.bytes.len());
                datagram.bytes[at] ^= 1 << random.random_range(0..8);
            }
            true
        });
        crate::play::two_players(&mut stage);
    }
}

/// Plain packets need no key, so these pass the checksum whatever they hold.
#[test]
fn nonsense_with_a_good_checksum_never_panics_or_floods() {
    let hash = |bytes: &[u8]| {
        let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        words.fold((bytes.len() as u32) << 16, u32::wrapping_add)
    };
    let mut random = Pcg32::seed_from_u64(3);
    for _ in 0..50 {
        let mut stage = Stage::new(Config::default());
        stage.join(login("one", "secret", "Ada"));
        stage.arrive(0);
        for _ in 0..500 {
            let mut number =
                || [random.random_range(0..40), random.random(), u32::MAX, 65_000][random.random_range(0..4)];
            let (sequence, a, b, c) = (number(), number(), number(), number());
            let (flags, payload) = match random.random_range(0..4) {
                0 => (0x1000, vec![2, a, b]),
                1 => (0x2000, vec![2, a, b]),
                2 => (0x4000, vec![a]),
                _ => (0x4, vec![a, 0, 24 << 16 | (c % 3 + 1), c % 2, 0xF745 + b % 16, b]),
            };
            let payload: Vec<_> = payload.into_iter().flat_map(u32::to_le_bytes).collect();
            let header = |checksum| [sequence, flags, checksum, 0, payload.len() as u32].map(u32::to_le_bytes).concat();
            let datagram = [header(hash(&header(0xBADD_70DD)).wrapping_add(hash(&payload))), payload.clone()].concat();
            stage.sessions[0].receive(stage.now, Port::Second, &datagram);
            stage.act(0, Action::Use(a));
            assert!(allocations(|| stage.step()) < 1 << 20);
        }
    }
}
