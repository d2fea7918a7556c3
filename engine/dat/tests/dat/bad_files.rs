//! Damage to the container.

use crate::{assert_fails, words, write_dat};
use flate2::{Compression, write::ZlibEncoder};
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use storm_dat::{Dat, DatKind, Error, limits};
use storm_testkit::heap::capped;
use tempfile::{TempDir, tempdir};

const ID: u32 = 0x0600_0001;
const NAME: [&str; 2] = ["client_portal.dat", "0x06000001"];
/// The first record's first three blocks.
const BLOCKS: [u32; 3] = [0x400, 0x800, 0xC00];
/// Where a node's first block has its first child, its count, and its first entry's flags, id, offset and size.
const CHILD: u32 = 4;
const COUNT: u32 = 252;
const FLAGS: u32 = 256;
const ENTRY_ID: u32 = 260;
const OFFSET: u32 = 264;
const SIZE: u32 = 268;

/// A sound file to make damaged copies of.
struct Original {
    _folder: TempDir,
    path: PathBuf,
    bytes: Vec<u8>,
    root: u32,
}

impl Original {
    fn new(first: Vec<u8>, more: u32) -> Self {
        let folder = tempdir().unwrap();
        let others = (1..=more).map(|n| (ID + n, vec![1]));
        let path = write_dat(folder.path(), DatKind::Portal, others.chain([(ID, first)]));
        Self { bytes: fs::read(&path).unwrap(), root: Dat::open(&path).unwrap().header().root, path, _folder: folder }
    }

    fn open(&self, bytes: &[u8]) -> Result<Dat, Error> {
        fs::write(&self.path, bytes).unwrap();
        Dat::open(&self.path)
    }

    fn with(&self, changes: &[(u32, u32)]) -> Result<Dat, Error> {
        let mut bytes = self.bytes.clone();
        for &(offset, word) in changes {
            bytes[offset as usize..][..4].copy_from_slice(&word.to_le_bytes());
        }
        self.open(&bytes)
    }

    fn first_record(&self, changes: &[(u32, u32)]) -> Result<Vec<u8>, Error> {
        let dat = self.with(changes).unwrap();
        capped(1 << 20, || Ok(dat.bytes(ID)?.unwrap().into_owned()))
    }

    fn count(&self, changes: &[(u32, u32)]) -> Result<usize, Error> {
        Ok(self.with(changes).unwrap().entries(0..=u32::MAX).collect::<Result<Vec<_>, _>>()?.len())
    }
}

#[test]
fn a_bad_header_is_refused_with_its_cause() {
    let file = Original::new(vec![7; 10], 0);
    assert_fails(file.open(&[]), &[NAME[0], "empty"]);
    assert_fails(file.open(&file.bytes[..0x150]), &[NAME[0], "too few"]);
    assert_fails(file.open(&file.bytes[..file.bytes.len() - 1]), &[NAME[0], "truncated"]);
    assert_fails(file.open(&[b'x'; 5000]), &[NAME[0], "not a dat file"]);
    assert_fails(file.with(&[(0x140, 0), (0x12C, 0x5442)]), &[NAME[0], "before June 2005"]);
    for size in [0, 4, 252, 1023, u32::MAX] {
        assert_fails(file.with(&[(0x144, size)]), &[NAME[0], "block size"]);
    }
    assert_fails(file.with(&[(0x14C, 9)]), &[NAME[0], "data set 9"]);
    assert_fails(Dat::open(file.path.parent().unwrap()), &["not a file"]);
}

#[test]
fn filler_that_real_files_have_is_accepted() {
    let file = Original::new(vec![7; 3000], 0);
    let use_lru = (0x16C, 0xCDCD_CDCD);
    let changes = [use_lru, (0x104, 77), (0x154, 1), (file.root + CHILD, 0xCDCD_CDCD), (BLOCKS[2], file.root)];
    assert_eq!(file.first_record(&changes).unwrap(), [7; 3000]);
    assert_eq!(file.count(&changes).unwrap(), 2);
}

#[test]
fn a_bad_chain_names_file_record_and_cause() {
    let file = Original::new(vec![7; 3000], 0);
    for (change, cause) in [
        ((BLOCKS[0], BLOCKS[0]), "loops"),
        ((BLOCKS[1], BLOCKS[0]), "loops"),
        ((BLOCKS[1], BLOCKS[1]), "loops"),
        ((BLOCKS[1], 0), "ends early"),
        ((BLOCKS[1], 0x10), "no block"),
        ((BLOCKS[1], 0x7FFF_FFFF), "no block"),
        ((BLOCKS[2], 0x8000_0000), "free block"),
        ((file.root + OFFSET, u32::MAX), "no block"),
        ((file.root + SIZE, 4000), "ends early"),
        ((file.root + SIZE, 50 << 20), "whole file"),
        ((file.root + SIZE, u32::MAX), "limit"),
    ] {
        assert_fails(file.first_record(&[change]), &[NAME[0], NAME[1], cause]);
    }
}

#[test]
fn a_bad_directory_ends_look_ups_and_walks() {
    let file = Original::new(vec![7], 200);
    for (change, cause) in [
        ((file.root + CHILD, file.root), "loops"),
        ((file.root + CHILD, 0x7000_0000), "no block"),
        ((file.root + COUNT, 62), "62 entries"),
        ((0x160, 0), "directory is damaged"),
    ] {
        assert_fails(file.first_record(&[change]), &[NAME[0], cause]);
        assert_fails(file.count(&[change]), &[NAME[0], cause]);
    }
    let first_child = u32::from_le_bytes(*file.bytes[(file.root + CHILD) as usize..].first_chunk().unwrap());
    assert_fails(file.count(&[(file.root + CHILD + 4, first_child)]), &["out of order"]);
    assert_fails(file.count(&[(file.root + CHILD + 4, file.root)]), &["out of order"]);
    assert_fails(file.count(&[(file.root + ENTRY_ID, 1)]), &["out of order"]);
}

#[test]
fn inflating_stops_at_the_stated_length_and_the_limit() {
    let compress = |length| {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(&vec![9; length]).unwrap();
        encoder.finish().unwrap()
    };
    let read = |stated: usize, stream: &[u8]| {
        let file = Original::new([&words(&[stated as u32]), stream].concat(), 0);
        file.first_record(&[(file.root + FLAGS, 1)])
    };
    let (small, bomb) = (compress(5000), compress(16 << 20));
    assert_eq!(read(5000, &small).unwrap(), [9; 5000]);
    assert_fails(read(5000, &bomb), &[NAME[1], "5000 bytes"]);
    assert_fails(read(limits::RECORD_BYTES + 1, &bomb), &[NAME[1], "limit"]);
    assert_fails(read(limits::RECORD_BYTES, &small), &[NAME[1], "does not inflate"]);
    assert_fails(read(5000, &small[..small.len() / 2]), &[NAME[1], "does not inflate"]);
    let mut wrong_checksum = small.clone();
    *wrong_checksum.last_mut().unwrap() ^= 1;
    assert_fails(read(5000, &wrong_checksum), &[NAME[1], "does not inflate"]);
}
