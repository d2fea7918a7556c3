//! The input's first byte says what the rest is: a message, a capture file, or packets for a client in the world.
//! No socket is opened: the server is a value in memory.

#![no_main]

#[path = "../../engine/net/tests/net/exercise.rs"]
mod exercise;
#[allow(dead_code)]
#[path = "../../engine/net/tests/net/stage.rs"]
mod stage;

use std::time::Duration;

use storm_net::{Ledger, Scribe};

#[global_allocator]
static ALLOCATOR: storm_testkit::heap::Counting = storm_testkit::heap::Counting;

libfuzzer_sys::fuzz_target!(|input: &[u8]| match input {
    [b'M', message @ ..] =>
        exercise::message(&mut Ledger::for_watching(), &mut Scribe::new(0), Duration::ZERO, message),
    [b'C', file @ ..] => _ = exercise::recording(file.to_vec()),
    [b'P', packets @ ..] => play(packets),
    _ => {}
});

/// Each packet is its sequence number, its flags, a count of words, and those words.
fn play(packets: &[u8]) {
    let words = Vec::from_iter(packets.as_chunks().0.iter().copied().map(u32::from_le_bytes));
    let ((mut stage, _), mut left) = (stage::Stage::entered(), &words[..]);
    while let [sequence, flags, count, rest @ ..] = left {
        let payload;
        (payload, left) = rest.split_at(rest.len().min(*count as usize % 128));
        exercise::packet(&mut stage, *sequence, *flags, payload);
    }
    stage.run(1);
}
