//! The input is a whole dat file.

#![no_main]

#[allow(dead_code)]
#[path = "../../engine/dat/tests/dat/exercise.rs"]
mod exercise;

use std::io::Write;

#[global_allocator]
static ALLOCATOR: storm_testkit::heap::Counting = storm_testkit::heap::Counting;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(input).unwrap();
    exercise::container(file.path());
});
