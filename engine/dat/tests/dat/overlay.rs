//! A server's changes over the player's files.

use std::fs;
use std::io::Write;
use std::path::Path;

use storm_dat::DatKind::{Cell, Portal};
use storm_dat::{Dat, Dats, Iteration, Overlay, Patches, limits};
use tempfile::{TempDir, tempdir};

use crate::{all_entries, assert_fails, write_dat};

/// Written by hand from the format's description. It must open in every release.
const FIRST_FORMAT: &[u8] = include_bytes!("overlay-1.patch");

fn own() -> (Dats, TempDir) {
    let folder = tempdir().unwrap();
    write_dat(folder.path(), Portal, [10, 20, 30, 40].map(|id| (id, b"own".to_vec())));
    write_dat(folder.path(), Cell, [(8, b"own".to_vec())]);
    (Dats::open(folder.path()).unwrap(), folder)
}

/// The iterations, and each record by way of both the listing and a look-up.
fn contents(dat: &Dat) -> String {
    let entries = all_entries(dat).into_iter().filter(|entry| entry.id != Iteration::ID);
    let records = Vec::from_iter(entries.map(|entry| {
        assert_eq!(dat.entry(entry.id).unwrap(), Some(entry));
        format!("{}={}", entry.id, String::from_utf8_lossy(&dat.read(&entry).unwrap()))
    }));
    format!("{:?} {}", dat.iteration().unwrap().runs, records.join(" "))
}

fn with(dats: &Dats, path: &Path) -> Dats {
    dats.patched(&Overlay::open(path).unwrap().patches())
}

/// Adds what the fixture has.
fn patch(overlay: &mut Overlay) {
    for (revision, records, ids) in [
        ((Portal, 2), &[(20, "second"), (25, "new")][..], vec![20, 25, 30]),
        ((Cell, 2), &[], vec![7, 8]),
        ((Cell, 2), &[(7, "room")], vec![7, 8]),
        ((Portal, 3), &[(20, "third")], vec![20]),
    ] {
        records.iter().for_each(|&(id, text)| overlay.add_record(revision, id, text.into(), false).unwrap());
        overlay.add_iteration(revision, ids).unwrap();
    }
    overlay.add_record((Portal, 4), 10, "unfinished".into(), false).unwrap();
}

#[test]
fn the_first_format_replaces_adds_and_removes_records_and_can_be_taken_off_again() {
    let (dats, folder) = own();
    let path = folder.path().join("overlay");
    fs::write(&path, FIRST_FORMAT).unwrap();
    let patched = with(&dats, &path);
    assert_eq!(contents(patched.portal()), "[(-3, 1)] 10=own 20=third 25=new 40=own");
    assert_eq!(contents(patched.cell()), "[(-2, 1)] 7=room");
    assert_eq!(patched.portal().bytes(30).unwrap(), None);
    assert_eq!(Vec::from_iter(patched.portal().entries(21..=30).map(|entry| entry.unwrap().id)), [25]);
    assert_eq!(Vec::from_iter(Overlay::open(&path).unwrap().awaited(Cell, 0..=9)), [8]);
    assert_eq!(contents(patched.patched(&Patches::default()).portal()), "[(-1, 1)] 10=own 20=own 30=own 40=own");
    assert_eq!(dats.changed_file(), None);
}

#[test]
fn cut_off_or_damaged_anywhere_it_has_whole_iterations_and_resumes() {
    let (dats, folder) = own();
    let (path, mut seen) = (folder.path().join("overlay"), Vec::new());
    for length in 0..=FIRST_FORMAT.len() {
        let mut damaged = FIRST_FORMAT.to_vec();
        damaged.get_mut(length).filter(|_| !(8..12).contains(&length)).into_iter().for_each(|byte| *byte ^= 0x10);
        for bytes in [&damaged, &FIRST_FORMAT[..length]] {
            fs::write(&path, bytes).unwrap();
            seen.push(contents(with(&dats, &path).portal()));
            patch(&mut Overlay::open(&path).unwrap());
            assert_eq!(fs::read(&path).unwrap(), FIRST_FORMAT, "{length}");
        }
    }
    seen.sort();
    seen.dedup();
    let whole = [
        "[(-1, 1)] 10=own 20=own 30=own 40=own",
        "[(-2, 1)] 10=own 20=second 25=new 40=own",
        "[(-3, 1)] 10=own 20=third 25=new 40=own",
    ];
    assert_eq!(seen, whole);
}

#[test]
fn iterations_behind_a_damaged_record_stay_dropped_when_another_takes_its_place() {
    let (dats, folder) = own();
    let (path, mut damaged) = (folder.path().join("overlay"), FIRST_FORMAT.to_vec());
    damaged[FIRST_FORMAT.windows(6).position(|bytes| bytes == b"second").unwrap()] = 0;
    fs::write(&path, damaged).unwrap();
    Overlay::open(&path).unwrap().add_record((Portal, 2), 21, "as big".into(), false).unwrap();
    assert_eq!(contents(with(&dats, &path).portal()), "[(-1, 1)] 10=own 20=own 30=own 40=own");
}

#[test]
fn several_writers_keep_each_record_once() {
    let (dats, folder) = own();
    let path = folder.path().join("new folder/overlay");
    let write = |writer: u32| {
        let mut overlay = Overlay::open(&path).unwrap();
        for id in (0..200).map(|index| 100 + (index + 50 * writer) % 200) {
            overlay.add_record((Portal, 2), id, vec![id as u8; 1000], false).unwrap();
        }
        overlay.add_iteration((Portal, 2), (100..300).collect()).unwrap();
        let patched = dats.patched(&overlay.patches());
        assert!((100..300).all(|id| *patched.portal().bytes(id).unwrap().unwrap() == [id as u8; 1000]));
    };
    std::thread::scope(|scope| (0..4).for_each(|writer| _ = scope.spawn(move || write(writer))));
    assert_eq!(fs::metadata(&path).unwrap().len(), 12 + 200 * 1024 + 20 + 200 * 4);
}

#[test]
fn sizes_are_bounded_whatever_a_record_says_of_itself() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("overlay");
    let mut stream = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    stream.write_all(&[0; 40_000]).unwrap();
    let stream = stream.finish().unwrap();
    let stating = |length: usize| [&(length as u32).to_le_bytes()[..], &stream].concat();
    let mut overlay = Overlay::open(&path).unwrap().at_most(100_000);
    assert_fails(overlay.add_record((Portal, 2), 1, stating(100), true), &["0x00000001", "100 bytes that it states"]);
    assert_fails(overlay.add_record((Portal, 2), 1, stating(limits::RECORD_BYTES + 1), true), &["over the limit"]);
    assert!(!path.exists());
    (1..=2).for_each(|id| overlay.add_record((Portal, 2), id, stating(40_000), true).unwrap());
    assert_fails(overlay.add_record((Portal, 2), 3, stating(40_000), true), &["limit of 100000 bytes"]);
    assert!(!path.exists());
    let mut overlay = Overlay::open(&path).unwrap();
    assert_fails(overlay.add_iteration((Cell, 2), vec![1; limits::OVERLAY_IDS]), &["over the limit"]);
}

#[test]
fn a_later_format_is_left_alone_and_a_change_under_a_reader_is_named() {
    let (dats, folder) = own();
    let path = folder.path().join("overlay");
    fs::write(&path, FIRST_FORMAT).unwrap();
    let patched = with(&dats, &path);
    fs::write(&path, b"StormPat\x02\0\0\0").unwrap();
    assert_fails(Overlay::open(&path).map(drop), &["overlay", "version 2", "later release"]);
    assert_fails(patched.portal().bytes(25), &["overlay", "changed on disk"]);
}

#[test]
fn runs_of_iterations_join_where_they_meet() {
    let own = Iteration { runs: vec![(-2072, 1), (-1, 2080)], ..Iteration::none() };
    let joined = own.with(&[5, 2073, 2075, 2079]);
    assert_eq!((joined.total, joined.runs), (2076, vec![(-2073, 1), (-1, 2075), (-2, 2079)]));
}
