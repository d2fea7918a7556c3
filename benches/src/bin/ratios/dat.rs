//! The container beside asheron-rs, on files of the game's size that are in the page cache. One thread on both sides.

use std::fs::File;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use asheron_rs::dat::reader::{SyncDatFileReader, SyncFileRangeReader};
use asheron_rs::dat::{DatDatabase, DatDirectoryEntry};
use memmap2::Mmap;
use portalstorm_benches::demo;
use storm_dat::{Dat, Dats};
use storm_demo::Scale;

use crate::measure::{Bench, Comparison, timed};

const PEER: &str = "asheron-rs";

fn files(bench: &Bench) -> Result<Dats> {
    demo::dats(if bench.is_quick { Scale::Normal } else { Scale::Retail }, &bench.pool)
}

/// asheron-rs reads from whatever can seek. A map is its fastest source, since it then makes no system calls.
struct Peer {
    map: Mmap,
    block_size: u32,
    entries: Vec<DatDirectoryEntry>,
}

fn peer_error(error: Box<dyn std::error::Error>) -> anyhow::Error {
    anyhow!("{PEER}: {error}")
}

impl Peer {
    /// It has no look-up, only this list.
    fn open(path: &Path) -> Result<Self> {
        // SAFETY: the file is the cached demo world, which nothing writes once it has its name.
        let map = unsafe { Mmap::map(&File::open(path)?) }?;
        let database = DatDatabase::read(&mut Cursor::new(&map[..])).map_err(peer_error)?;
        Ok(Self {
            entries: database.list_files(true).map_err(peer_error)?,
            block_size: database.header.block_size,
            map,
        })
    }

    fn read(&self, entry: &DatDirectoryEntry) -> Result<Vec<u8>> {
        let source = Cursor::new(&self.map[..]);
        let mut reader =
            SyncDatFileReader::new(entry.file_size as usize, self.block_size as usize).map_err(peer_error)?;
        reader.read_file(&mut SyncFileRangeReader::new(source), entry.file_offset).map_err(peer_error)
    }
}

/// Opens the cell file, finds one record and closes the file.
pub(crate) fn open(bench: &Bench) -> Result<Vec<Comparison>> {
    let (dats, id) = (files(bench)?, demo::place("inn")?.cell.0);
    let path = dats.cell().path();
    let (mut ours, mut theirs) = (None, None);
    let comparison = bench.compare(
        PEER,
        || {
            let (time, entry) = timed(|| Dat::open(path)?.entry(id));
            ours = entry?.map(|entry| (entry.offset, entry.size));
            Ok(time)
        },
        || {
            let find = |peer: Peer| peer.entries.iter().find(|entry| entry.object_id == id).copied();
            let (time, entry) = timed(|| Peer::open(path).map(find));
            theirs = entry?.map(|entry| (entry.file_offset, entry.file_size));
            Ok(time)
        },
    )?;
    ensure!(Some(ours.context("the record is not found")?) == theirs, "the two readers find different records");
    Ok(vec![comparison])
}

/// The sum of the little-endian words of `bytes`. A block's payload is whole words, so pieces can be summed apart.
#[inline]
fn checksum(bytes: &[u8]) -> u32 {
    let (words, rest) = bytes.as_chunks::<4>();
    let last = rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    words.iter().fold(last, |sum, &word| sum.wrapping_add(u32::from_le_bytes(word)))
}

/// Of records in any order.
#[derive(Default, PartialEq)]
struct Digest {
    records: u64,
    bytes: u64,
    sum: u64,
}

impl Digest {
    fn add(&mut self, id: u32, length: usize, checksum: u32) {
        self.records += 1;
        self.bytes += length as u64;
        self.sum = self.sum.wrapping_add((2 * u64::from(id) + 1).wrapping_mul(checksum.into()));
    }
}

fn read_with_ours(dats: &[&Dat]) -> Result<Digest> {
    let mut digest = Digest::default();
    for dat in dats {
        for entry in dat.entries(0..=u32::MAX) {
            let (entry, mut length, mut sum) = (entry?, 0, 0_u32);
            dat.visit(&entry, |piece| (length, sum) = (length + piece.len(), sum.wrapping_add(checksum(piece))))?;
            digest.add(entry.id, length, sum);
        }
    }
    Ok(digest)
}

fn read_with_peer(peers: &[Peer]) -> Result<Digest> {
    let mut digest = Digest::default();
    for peer in peers {
        for entry in &peer.entries {
            let bytes = peer.read(entry)?;
            digest.add(entry.object_id, bytes.len(), checksum(&bytes));
        }
    }
    Ok(digest)
}

/// Checksums every byte of every record of the open files. The peer's list of them is made beforehand.
pub(crate) fn read(bench: &Bench) -> Result<Vec<Comparison>> {
    let files = files(bench)?;
    let dats: Vec<&Dat> = [files.portal(), files.cell()].into_iter().chain(files.highres()).collect();
    let peers = dats.iter().map(|dat| Peer::open(dat.path())).collect::<Result<Vec<_>>>()?;
    let (mut ours, mut theirs) = (Digest::default(), Digest::default());
    let comparison = bench.compare(
        PEER,
        || {
            let (time, digest) = timed(|| read_with_ours(&dats));
            ours = digest?;
            Ok(time)
        },
        || {
            let (time, digest) = timed(|| read_with_peer(&peers));
            theirs = digest?;
            Ok(time)
        },
    )?;
    ensure!(ours == theirs, "the two readers give different checksums");
    Ok(vec![comparison.with_count("records", ours.records, theirs.records).with_count(
        "bytes",
        ours.bytes,
        theirs.bytes,
    )])
}
