//! The input is an index into `Kind::ALL`, then a record.

#![no_main]

#[allow(dead_code)]
#[path = "../../engine/dat/tests/dat/exercise.rs"]
mod exercise;

use storm_dat::Kind;

#[global_allocator]
static ALLOCATOR: storm_testkit::heap::Counting = storm_testkit::heap::Counting;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&kind, record)) = input.split_first() else { return };
    let id = record.first_chunk().copied().map_or(0, u32::from_le_bytes);
    exercise::record(Kind::ALL[usize::from(kind) % Kind::ALL.len()], id, record);
});
