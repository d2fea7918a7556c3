//! Seeded damage to files, packets and messages.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use storm_net::{Action, Ledger, Scribe};
use storm_test_server::Config;

use crate::capture_files::pcapng;
use crate::captures::{FILES, all_messages, capture, read};
use crate::exercise;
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
    let Some(messages) = all_messages() else { return };
    let (mut random, mut ledger, mut scribe) = (Pcg32::seed_from_u64(1), Ledger::for_watching(), Scribe::new(1 << 16));
    for recorded in messages {
        for _ in 0..50 {
            let mut bytes = recorded.bytes.clone();
            mutate(&mut random, &mut bytes);
            exercise::message(&mut ledger, &mut scribe, recorded.time, &bytes);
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
            assert!(exercise::recording([bytes, tail].concat()) <= whole + 1);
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

#[test]
fn nonsense_with_a_good_checksum_never_panics_or_floods() {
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
            stage.act(0, Action::Use(a));
            exercise::packet(&mut stage, sequence, flags, &payload);
        }
    }
}
