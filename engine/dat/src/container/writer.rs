//! Writing a whole dat file at once.

use super::blocks::{FREE, LINK_SIZE};
use super::directory::{MAX_CHILDREN, NODE_SIZE};
use super::{DatKind, Entry, Header};
use crate::wire::Writer;
use crate::{Error, Iteration, Record};
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

const FIRST_BLOCK: u32 = 0x400;
/// The journal of a file with no write under way, and where it lies.
const IDLE_JOURNAL: (usize, [u8; 4]) = (0x100, [0x00, 0x50, 0x4C, 0x00]);
const ENTRY_VERSION: u16 = 2;

/// Collects records, then writes them as a dat file. The same records always give the same bytes.
#[derive(Clone, Debug)]
pub struct DatWriter {
    kind: DatKind,
    /// Each with its id and iteration.
    records: Vec<(u32, u32, Vec<u8>)>,
    iteration: u32,
}

impl DatWriter {
    /// A file that holds only an iteration record of one patch.
    pub fn new(kind: DatKind) -> Self {
        let mut writer = Self { kind, records: Vec::new(), iteration: 1 };
        writer.insert(&Iteration { id: Iteration::ID, total: 1, runs: vec![(-1, 1)] });
        writer
    }

    /// Adds a record, replacing any with its id.
    pub fn insert(&mut self, record: &impl Record) {
        self.insert_bytes(record.id(), record.encode());
    }

    /// Adds a record that is already encoded, replacing any with its id.
    pub fn insert_bytes(&mut self, id: u32, bytes: Vec<u8>) {
        self.records.push((id, self.iteration, bytes));
    }

    /// Gives the file one more iteration, which the records from now on belong to.
    pub fn begin_iteration(&mut self) {
        self.iteration += 1;
        let patches = Iteration::none().with(&Vec::from_iter(1..=self.iteration));
        // No patch carries this record: a client keeps its own.
        self.records.push((Iteration::ID, 1, patches.encode()));
    }

    /// Creates or overwrites the file at `path`. To replace a file that may be open, write elsewhere and rename.
    ///
    /// # Errors
    /// If writing fails, or the file would pass the format's limit of 2 GiB.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        File::create(path).and_then(|file| self.write_to(file)).map_err(|cause| Error::in_file(path, cause))
    }

    fn write_to(&self, file: File) -> io::Result<()> {
        let mut records: Vec<_> =
            self.records.iter().rev().map(|(id, iteration, bytes)| (*id, *iteration, bytes)).collect();
        records.sort_by_key(|&(id, ..)| id);
        records.dedup_by_key(|&mut (id, ..)| id);

        let mut header = Header::blank(self.kind);
        let mut out = Output::new(file, header.block_size)?;
        let mut entries = Vec::with_capacity(records.len());
        for (id, iteration, bytes) in records {
            let (offset, size) = (out.chain(bytes, 0)?, bytes.len() as u32);
            entries.push(Entry { flags: 0, version: ENTRY_VERSION, id, offset, size, date: 0, iteration });
        }
        header.root = out.subtree(&entries)?;
        header.free_head = out.chain(&[], FREE)?;
        (header.free_tail, header.free_count) = (header.free_head, 1);
        out.finish(header)
    }
}

/// A file that grows by whole blocks. The header comes last, so that an unfinished file is no dat at all.
struct Output {
    file: BufWriter<File>,
    length: u32,
    blank_payload: Vec<u8>,
}

impl Output {
    fn new(file: File, block_size: u32) -> io::Result<Self> {
        let mut file = BufWriter::with_capacity(1 << 20, file);
        file.write_all(&[0; FIRST_BLOCK as usize])?;
        Ok(Self { file, length: FIRST_BLOCK, blank_payload: vec![0; block_size as usize - LINK_SIZE] })
    }

    /// Appends a chain of at least one block, and returns its offset.
    fn chain(&mut self, mut bytes: &[u8], last_link: u32) -> io::Result<u32> {
        let first = self.length;
        loop {
            let payload;
            (payload, bytes) = bytes.split_at(bytes.len().min(self.blank_payload.len()));
            self.length += (LINK_SIZE + self.blank_payload.len()) as u32;
            if self.length >= FREE {
                return Err(io::Error::other("a dat file cannot be larger than 2 GiB"));
            }
            let link = if bytes.is_empty() { last_link } else { self.length };
            self.file.write_all(&link.to_le_bytes())?;
            self.file.write_all(payload)?;
            self.file.write_all(&self.blank_payload[payload.len()..])?;
            if bytes.is_empty() {
                return Ok(first);
            }
        }
    }

    /// Appends the shallowest B-tree of `entries`, and returns the offset of its root.
    ///
    /// Entries are shared evenly between as few children as can hold them. That leaves each child over half full, so
    /// all leaves come out at the same depth.
    fn subtree(&mut self, entries: &[Entry]) -> io::Result<u32> {
        let mut children = [0; MAX_CHILDREN];
        if entries.len() < MAX_CHILDREN {
            return self.node(&children, entries);
        }
        // Counting the gaps around entries makes the sums even: a full subtree has a power of 62 of them.
        let gaps = entries.len() + 1;
        let child_count = gaps.div_ceil(MAX_CHILDREN.pow(entries.len().ilog(MAX_CHILDREN)));
        let mut separators = Vec::new();
        for (index, child) in children[..child_count].iter_mut().enumerate() {
            let (start, end) = (gaps * index / child_count, gaps * (index + 1) / child_count - 1);
            *child = self.subtree(&entries[start..end])?;
            separators.extend(entries.get(end));
        }
        self.node(&children, &separators)
    }

    fn node(&mut self, children: &[u32; MAX_CHILDREN], entries: &[Entry]) -> io::Result<u32> {
        let mut w = Writer(Vec::with_capacity(NODE_SIZE));
        w.put(children).count::<u32>(entries.len()).many(entries).0.resize(NODE_SIZE, 0);
        self.chain(&w.0, 0)
    }

    fn finish(mut self, header: Header) -> io::Result<()> {
        let mut w = Writer(vec![0; IDLE_JOURNAL.0]);
        w.put(&IDLE_JOURNAL.1).0.resize(Header::START, 0);
        w.put(&Header { file_size: self.length, ..header });
        self.file.rewind()?;
        self.file.write_all(&w.0)?;
        self.file.flush()
    }
}
