//! Tests of the dat reader and writer.

mod bad_files;
mod bad_records;
mod changes;
mod conformance;
mod exercise;
mod folders;
mod icons;
mod memory;
mod mutation;
mod overlay;
mod records;
mod tables;
mod writer;

use std::fmt::{Debug, Display};
use std::fs;
use std::path::{Path, PathBuf};
use storm_dat::{Dat, DatKind, DatWriter, Entry};

/// Little-endian bytes of 32-bit words.
fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn all_entries(dat: &Dat) -> Vec<Entry> {
    dat.entries(0..=u32::MAX).map(Result::unwrap).collect()
}

/// Writes a file under its usual name.
fn write_dat(folder: &Path, kind: DatKind, records: impl IntoIterator<Item = (u32, Vec<u8>)>) -> PathBuf {
    let mut writer = DatWriter::new(kind);
    records.into_iter().for_each(|(id, bytes)| writer.insert_bytes(id, bytes));
    fs::create_dir_all(folder).unwrap();
    let path = folder.join(kind.file_name());
    writer.write(&path).unwrap();
    path
}

#[track_caller]
fn assert_fails<T: Debug, E: Display>(result: Result<T, E>, parts: &[&str]) {
    let message = result.map_err(|error| error.to_string()).unwrap_err();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}
