//! Files that another program changes while they are open.

use crate::{assert_fails, write_dat};
use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use storm_dat::{DatKind, Dats};
use tempfile::{TempDir, tempdir};

const CHANGED: [&str; 2] = ["client_cell_1.dat", "changed on disk"];
const LAST: u32 = 500;

/// Dated long ago, so that any write is later however coarse the clock.
fn cell_file(folder: &Path, records: u32) -> PathBuf {
    let path = write_dat(folder, DatKind::Cell, (1..=records).map(|id| (id, vec![id as u8 | 1; 600])));
    File::options().write(true).open(&path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    path
}

fn opened() -> (TempDir, Dats, File) {
    let folder = tempdir().unwrap();
    write_dat(folder.path(), DatKind::Portal, []);
    let file = File::options().write(true).open(cell_file(folder.path(), LAST)).unwrap();
    let dats = Dats::open(&folder).unwrap();
    assert!(dats.changed_file().is_none() && dats.ensure_intact().is_ok());
    (folder, dats, file)
}

#[track_caller]
fn assert_altered(dats: &Dats) {
    assert_eq!(dats.changed_file(), Some(dats.cell().path()));
    assert_fails(dats.ensure_intact(), &CHANGED);
}

#[cfg(unix)]
#[test]
fn a_shortened_file_gives_errors_on_every_thread_and_never_a_signal_or_an_absence() {
    for length in [0, 0x200, 100_000] {
        let (_folder, dats, file) = opened();
        let entry = dats.cell().entry(LAST).unwrap().unwrap();
        let mut begun = dats.cell().entries(0..=u32::MAX);
        begun.next().unwrap().unwrap();
        file.set_len(length).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| assert_fails(dats.cell().bytes(LAST), &CHANGED));
            scope.spawn(|| assert_fails(dats.cell().read(&entry), &CHANGED));
            scope.spawn(|| assert_fails(dats.cell().entries(7..=9).collect::<Result<Vec<_>, _>>(), &CHANGED));
        });
        assert_fails(begun.last().unwrap(), &CHANGED);
        assert_altered(&dats);
        assert!(dats.portal().iteration().is_ok());
    }
}

#[test]
fn other_records_written_over_the_file_are_not_taken_for_damage_or_absence() {
    for records in [3, 2 * LAST] {
        let ((_folder, dats, mut file), other) = (opened(), tempdir().unwrap());
        file.write_all(&fs::read(cell_file(other.path(), records)).unwrap()).unwrap();
        assert_fails(dats.cell().bytes(LAST), &CHANGED);
        assert_altered(&dats);
    }
}

#[test]
fn a_patch_that_leaves_the_header_alone_is_noticed() {
    let (_folder, dats, mut file) = opened();
    let (first, end) = (dats.cell().entry(7).unwrap().unwrap().offset, dats.cell().header().file_size);
    // The record now goes on in a new block at the end.
    file.seek(SeekFrom::End(0)).and_then(|_| file.write_all(&[0; 256])).unwrap();
    file.seek(SeekFrom::Start(first.into())).and_then(|_| file.write_all(&end.to_le_bytes())).unwrap();
    assert_fails(dats.cell().bytes(7), &CHANGED);
    assert_altered(&dats);
}

#[cfg(unix)]
#[test]
fn a_file_that_is_deleted_or_renamed_over_stays_whole() {
    let ((_folder, dats, _), other) = (opened(), tempdir().unwrap());
    fs::remove_file(dats.cell().path()).unwrap();
    assert_eq!(dats.changed_file(), None, "there is nothing else to open");
    fs::rename(cell_file(other.path(), 3), dats.cell().path()).unwrap();
    assert_eq!(dats.changed_file(), Some(dats.cell().path()));
    assert!(dats.ensure_intact().is_ok() && dats.cell().bytes(LAST).unwrap().unwrap().len() == 600);
}
