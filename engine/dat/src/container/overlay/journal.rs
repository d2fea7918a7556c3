//! An overlay's file: a header, then items that are only ever added at the end.
//!
//! Every number is a little-endian u32. An item is its body's length, its body's CRC-32, and the body: its type, which
//! dat it is for, an iteration, and then a record's id and bytes, or the ids that the iteration changes. The file ends
//! before the first item that is cut off or fails its check, and the next item takes the place of all that follows.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::DatKind;
use crate::limits::RECORD_BYTES;

const MAGIC: &[u8; 8] = b"StormPat";
const VERSION: u32 = 1;
pub(super) const FIRST_ITEM: u64 = 12;

/// The bytes of an item's length and checksum.
const FRAME: usize = 8;
/// The bytes of its type, dat and iteration.
const HEAD: usize = 12;
// The types of item.
const RECORD: u32 = 1;
const ITERATION: u32 = 2;

pub(super) struct Item {
    pub(super) dat: DatKind,
    pub(super) iteration: u32,
    pub(super) content: Content,
}

pub(super) enum Content {
    /// An id and its bytes. It counts only once an iteration names it.
    Record(u32, Vec<u8>),
    /// The ids that the iteration changes.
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
        let mut item = vec![0; FRAME];
        item.extend([kind, self.dat as u32, self.iteration].iter().chain(ids).flat_map(|word| word.to_le_bytes()));
        item.extend_from_slice(bytes);
        let (frame, body) = item.split_at_mut(FRAME);
        frame.copy_from_slice([body.len() as u32, checksum(body)].map(u32::to_le_bytes).as_flattened());
        item
    }

    fn decode(body: &[u8]) -> Option<Self> {
        let (mut head, rest) = (words(body), body.get(HEAD..)?);
        let (kind, dat, iteration) = (head.next()?, *DatKind::ALL.get(head.next()? as usize)?, head.next()?);
        let content = match kind {
            RECORD => Content::Record(head.next()?, rest[size_of::<u32>()..].to_vec()),
            ITERATION => Content::Iteration(words(rest).collect()),
            _ => return None,
        };
        Some(Self { dat, iteration, content })
    }
}

/// The open file. Threads take turns, because they share its position.
pub(super) struct Journal(Mutex<File>);

impl Journal {
    pub(super) fn new(file: File) -> Self {
        Self(file.into())
    }

    /// # Errors
    /// If it has the header of another version.
    pub(super) fn has_header(&self) -> io::Result<bool> {
        let Some(header) = self.bytes_at(0, FIRST_ITEM as usize)? else { return Ok(false) };
        match header.strip_prefix(MAGIC).and_then(|rest| words(rest).next()) {
            Some(VERSION) => Ok(true),
            Some(other) => Err(io::Error::other(format!("its format is version {other}, which needs a later release"))),
            None => Ok(false),
        }
    }

    pub(super) fn write_header(&self) -> io::Result<()> {
        self.end_with(0, &[&MAGIC[..], &VERSION.to_le_bytes()].concat())
    }

    /// The item at `offset` and where the next one starts, if it is whole.
    pub(super) fn item_at(&self, offset: u64) -> io::Result<Option<(Item, u64)>> {
        let Some(frame) = self.bytes_at(offset, FRAME)? else { return Ok(None) };
        let frame = Vec::from_iter(words(&frame));
        let (length, sum, start) = (frame[0] as usize, frame[1], offset + FRAME as u64);
        if length > HEAD + size_of::<u32>() + RECORD_BYTES {
            return Ok(None);
        }
        let body = self.bytes_at(start, length)?.filter(|body| checksum(body) == sum);
        Ok(body.and_then(|body| Item::decode(&body)).map(|item| (item, start + length as u64)))
    }

    /// Drops all from `offset` on, and puts `bytes` there. An iteration that was left behind a damaged record could
    /// otherwise come to count again, without that record.
    pub(super) fn end_with(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.file_at(offset)?;
        file.set_len(offset)?;
        file.write_all(bytes)
    }

    /// `None` if the file ends first.
    fn bytes_at(&self, offset: u64, length: usize) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = vec![0; length];
        match self.file_at(offset)?.read_exact(&mut bytes) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(None),
            outcome => outcome.map(|()| Some(bytes)),
        }
    }

    fn file_at(&self, offset: u64) -> io::Result<MutexGuard<'_, File>> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        Ok(file)
    }
}
