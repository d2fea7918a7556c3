//! What the writer writes, as an independent reader and ours see it.

use crate::{all_entries, write_dat};
use asheron_rs::dat::DatDatabase;
use asheron_rs::dat::reader::{SyncDatFileReader, SyncFileRangeReader, dat_block_reader::DatBlockReader};
use std::fs;
use std::io::Cursor;
use storm_dat::{Dat, DatKind, Iteration};
use storm_testkit::heap::capped;
use tempfile::tempdir;

/// Records of every length around the first few block boundaries, with gaps between their ids.
fn records(count: u32) -> impl DoubleEndedIterator<Item = (u32, Vec<u8>)> {
    (1..=count).map(|n| (n * 3, (0..=n % 2100).map(|at| (at * 7 + n) as u8).collect()))
}

/// Checks the B-tree's rules of fill and balance, and returns its depth.
fn depth(file: &[u8], offset: u32, block_size: u32, min_entries: u32) -> usize {
    let node = DatBlockReader::read(&mut Cursor::new(file), offset, 1716, block_size).unwrap();
    let words: Vec<_> = node.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    assert!((min_entries..=61).contains(&words[62]), "a node has {} entries", words[62]);
    if words[0] == 0 {
        return 1;
    }
    let depths: Vec<_> = words[..=words[62] as usize].iter().map(|&child| depth(file, child, block_size, 30)).collect();
    assert!(depths.iter().all(|&depth| depth == depths[0]));
    depths[0] + 1
}

#[test]
fn an_independent_reader_reads_every_record() {
    let folder = tempdir().unwrap();
    // With the iteration record, these counts lie on each side of a change in depth.
    let cases = [(0, 1), (60, 1), (61, 2), (3842, 2), (3843, 3), (8000, 3)];
    for ((count, expected_depth), kind) in cases.into_iter().flat_map(|c| [(c, DatKind::Portal), (c, DatKind::Cell)]) {
        let file = fs::read(write_dat(folder.path(), kind, records(count).rev())).unwrap();
        let peer = DatDatabase::read(&mut Cursor::new(&file)).unwrap();
        assert_eq!(peer.header.file_size as usize, file.len());
        assert_eq!(depth(&file, peer.header.btree, peer.header.block_size, 1), expected_depth);

        let mut entries = peer.list_files(true).unwrap();
        entries.sort_by_key(|entry| entry.object_id);
        let read = entries.iter().map(|entry| {
            let mut reader = SyncDatFileReader::new(entry.file_size as usize, peer.header.block_size as usize).unwrap();
            let bytes = reader.read_file(&mut SyncFileRangeReader::new(Cursor::new(&file)), entry.file_offset);
            (entry.object_id, bytes.unwrap())
        });
        assert!(read.eq(records(count).chain([(Iteration::ID, crate::words(&[1, u32::MAX, 1]))])));
    }
}

#[test]
fn look_ups_and_ranges_find_exactly_what_was_written_and_allocate_nothing() {
    let folder = tempdir().unwrap();
    let dat = Dat::open(write_dat(folder.path(), DatKind::Cell, records(5000))).unwrap();
    for (id, bytes) in records(5000) {
        assert_eq!(dat.bytes(id).unwrap().unwrap(), bytes);
        capped(0, || {
            assert_eq!(dat.entry(id + 1).unwrap(), None);
            for range in [id..=id, id - 1..=id + 200, id + 1..=id + 2, id..=id - 1] {
                let written = range.clone().filter(|id| id % 3 == 0 && *id <= 15000);
                assert!(dat.entries(range).map(|entry| entry.unwrap().id).eq(written));
            }
        });
    }
}

#[test]
fn a_directory_of_four_levels_is_balanced() {
    let folder = tempdir().unwrap();
    let count = 62 * 62 * 62;
    let path = write_dat(folder.path(), DatKind::Cell, (1..count).map(|id| (id, vec![id as u8])));
    let dat = Dat::open(&path).unwrap();
    assert_eq!(depth(&fs::read(path).unwrap(), dat.header().root, 256, 1), 4);
    assert!(all_entries(&dat).iter().map(|entry| entry.id).eq((1..count).chain([Iteration::ID])));
}

#[test]
fn the_last_record_of_an_id_wins_and_each_kind_of_file_is_recognised() {
    let folder = tempdir().unwrap();
    for kind in [DatKind::Portal, DatKind::Cell, DatKind::HighRes, DatKind::Language] {
        let dat = Dat::open(write_dat(folder.path(), kind, [(5, vec![1]), (4, vec![2]), (5, vec![3])])).unwrap();
        assert_eq!((dat.kind(), dat.iteration().unwrap().total), (kind, 1));
        assert_eq!(*dat.bytes(5).unwrap().unwrap(), [3]);
    }
}
