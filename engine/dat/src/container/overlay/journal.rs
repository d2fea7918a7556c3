//! An overlay's file: a header, then items that are only ever added at the end.
//!
//! Every number is a little-endian u32. An item is its body's length, its body's CRC-32, and the body: its type, which
//! dat it is for, an iteration, and then a record's id and bytes, or the ids that the iteration changes. The file ends
//! before the first item that is cut off or fails its check, and the next item is written over that one.

use std::fs::File;
use std::io;

use crate::limits::RECORD_BYTES;

const MAGIC: &[u8; 8] = b"StormPat";
const VERSION: u32 = 1;
pub(super) const FIRST_ITEM: u64 = 12;
const RECORD: u32 = 1;
const ITERATION: u32 = 2;
/// Of a record's item, before its bytes.
pub(super) const OVERHEAD: usize = 24;

/// What an item says.
pub(super) struct Item {
    /// An index into [`DatKind::ALL`](crate::DatKind::ALL).
    pub(super) dat: usize,
    pub(super) iteration: u32,
    pub(super) content: Content,
}

pub(super) enum Content {
    /// It counts only once an iteration names it.
    Record(u32, Vec<u8>),
    Iteration(Vec<u32>),
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes)
}

impl Item {
    pub(super) fn encode(&self) -> Vec<u8> {
        let (kind, ids, bytes) = match &self.content {
            Content::Record(id, bytes) => (RECORD, std::slice::from_ref(id), &bytes[..]),
            Content::Iteration(ids) => (ITERATION, &ids[..], &[][..]),
        };
        let head = [0, 0, kind, self.dat as u32, self.iteration];
        let mut item = Vec::from_iter(head.iter().chain(ids).flat_map(|word| word.to_le_bytes()));
        item.extend_from_slice(bytes);
        let frame = [item.len() as u32 - 8, checksum(&item[8..])].map(u32::to_le_bytes);
        item[..8].copy_from_slice(frame.as_flattened());
        item
    }

    /// The item at `offset` and where the next one starts, if it is whole.
    pub(super) fn read(file: &File, offset: u64) -> io::Result<Option<(Self, u64)>> {
        let Some(frame) = read_at(file, offset, 8)? else { return Ok(None) };
        let frame = Vec::from_iter(words(&frame));
        let length = frame[0] as usize;
        if !(12..=RECORD_BYTES + OVERHEAD).contains(&length) {
            return Ok(None);
        }
        let body = read_at(file, offset + 8, length)?.filter(|body| checksum(body) == frame[1]);
        let Some(mut body) = body else { return Ok(None) };
        let head = Vec::from_iter(words(&body).take(4));
        let content = match head[..] {
            [RECORD, 0..4, _, id] => Content::Record(id, body.split_off(16)),
            [ITERATION, 0..4, ..] => Content::Iteration(words(&body[12..]).collect()),
            _ => return Ok(None),
        };
        Ok(Some((Self { dat: head[1] as usize, iteration: head[2], content }, offset + 8 + length as u64)))
    }
}

/// Whether the file has a header.
///
/// # Errors
/// If that is of another version.
pub(super) fn has_header(file: &File) -> io::Result<bool> {
    let Some(header) = read_at(file, 0, FIRST_ITEM as usize)? else { return Ok(false) };
    match header.strip_prefix(MAGIC).and_then(|rest| words(rest).next()) {
        Some(VERSION) => Ok(true),
        Some(other) => Err(io::Error::other(format!("its format is version {other}, which needs a later release"))),
        None => Ok(false),
    }
}

pub(super) fn write_header(file: &File) -> io::Result<()> {
    write_at(file, 0, &[&MAGIC[..], &VERSION.to_le_bytes()].concat())
}

/// `None` if the file ends first. Threads share the file, so its own position is of no use.
fn read_at(file: &File, offset: u64, length: usize) -> io::Result<Option<Vec<u8>>> {
    let (mut bytes, mut done) = (vec![0; length], 0);
    while done < length {
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(file, &mut bytes[done..], offset + done as u64)?;
        #[cfg(windows)]
        let count = std::os::windows::fs::FileExt::seek_read(file, &mut bytes[done..], offset + done as u64)?;
        if count == 0 {
            return Ok(None);
        }
        done += count;
    }
    Ok(Some(bytes))
}

#[cfg(unix)]
pub(super) fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

#[cfg(windows)]
pub(super) fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    let count = std::os::windows::fs::FileExt::seek_write(file, bytes, offset)?;
    if count == bytes.len() { Ok(()) } else { Err(io::ErrorKind::WriteZero.into()) }
}
