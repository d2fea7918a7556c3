//! The B-tree from ids to chains, read where it lies in the map.
//!
//! A node is a chain of 32-bit words: 62 child offsets, a count, and 61 entries of six words. Inner nodes hold real
//! entries, and child `i` has the ids between entries `i - 1` and `i`.

use super::Dat;
use super::blocks::{Blocks, LINK_SIZE};
use super::header::BLOCK_SIZES;
use crate::error::bail;
use crate::{Error, Fault, limits};
use smallvec::SmallVec;
use std::ops::RangeInclusive;

pub(super) const MAX_CHILDREN: usize = 62;
const COUNT_WORD: usize = MAX_CHILDREN;
const FIRST_ENTRY_WORD: usize = COUNT_WORD + 1;
const ENTRY_WORDS: usize = 6;
pub(super) const NODE_SIZE: usize = 4 * (FIRST_ENTRY_WORD + (MAX_CHILDREN - 1) * ENTRY_WORDS);
const MAX_NODE_BLOCKS: usize = NODE_SIZE.div_ceil(*BLOCK_SIZES.start() as usize - LINK_SIZE);
/// What some writers leave in the first child of a leaf, in place of 0.
const FILLER: u32 = 0xCDCD_CDCD;

sequential_structs! {
    /// Where a record is stored.
    #[derive(Copy, Default, Eq)]
    struct Entry {
        flags: u16,
        version: u16,
        id: u32,
        /// Of its first block.
        offset: u32,
        /// In bytes as stored, so before inflating.
        size: u32,
        /// In Unix seconds.
        date: u32,
        /// The patch that last changed it.
        iteration: u32,
    }
}

impl Entry {
    /// Whether the stored bytes are a length and a zlib stream.
    pub fn is_compressed(&self) -> bool {
        self.flags & 1 != 0
    }
}

/// The payloads of those blocks of a node that hold its children and live entries.
struct Node<'a> {
    payloads: [&'a [[u8; 4]]; MAX_NODE_BLOCKS],
    words_per_block: u32,
    count: usize,
}

impl<'a> Node<'a> {
    #[inline]
    fn open(blocks: Blocks<'a>, offset: u32, depth: usize) -> Result<Self, Fault> {
        if depth >= limits::DIRECTORY_DEPTH {
            bail!("it loops, or is deeper than the limit of {} levels", limits::DIRECTORY_DEPTH);
        }
        let (mut link, first) = blocks.block(offset, NODE_SIZE)?;
        let words_per_block = (blocks.payload_size() / 4) as u32;
        let mut node = Self { payloads: [first.as_chunks().0; MAX_NODE_BLOCKS], words_per_block, count: 0 };
        node.count = node.word(COUNT_WORD) as usize;
        if node.count >= MAX_CHILDREN {
            bail!("the node at 0x{offset:X} claims {} entries", node.count);
        }
        let mut left = (4 * (FIRST_ENTRY_WORD + node.count * ENTRY_WORDS)).saturating_sub(first.len());
        for slot in &mut node.payloads[1..] {
            if left == 0 {
                break;
            }
            let (next, payload) = blocks.block(link, left)?;
            (link, left, *slot) = (next, left - payload.len(), payload.as_chunks().0);
        }
        Ok(node)
    }

    /// The words from `index` to the end of its block.
    #[inline]
    fn words(&self, index: usize) -> &[[u8; 4]] {
        let index = index as u32;
        &self.payloads[(index / self.words_per_block) as usize][(index % self.words_per_block) as usize..]
    }

    #[inline]
    fn word(&self, index: usize) -> u32 {
        u32::from_le_bytes(self.words(index)[0])
    }

    /// The offset of a child, unless this is a leaf.
    #[inline]
    fn child(&self, index: usize) -> Option<u32> {
        let children = self.payloads[0];
        (!matches!(u32::from_le_bytes(children[0]), 0 | FILLER)).then(|| u32::from_le_bytes(children[index]))
    }

    #[inline]
    fn id(&self, index: usize) -> u32 {
        self.word(FIRST_ENTRY_WORD + index * ENTRY_WORDS + 1)
    }

    #[inline]
    fn entry(&self, index: usize) -> Entry {
        let start = FIRST_ENTRY_WORD + index * ENTRY_WORDS;
        let [flags, id, offset, size, date, iteration] = match self.words(start).first_chunk::<ENTRY_WORDS>() {
            Some(words) => words.map(u32::from_le_bytes),
            // The entry straddles two blocks.
            None => std::array::from_fn(|word| self.word(start + word)),
        };
        Entry { flags: flags as u16, version: (flags >> 16) as u16, id, offset, size, date, iteration }
    }

    /// The index of the first entry whose id is at least `id`.
    #[inline]
    fn lower_bound(&self, id: u32) -> usize {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = (low + high) / 2;
            (low, high) = if self.id(middle) < id { (middle + 1, high) } else { (low, middle) };
        }
        low
    }
}

fn damaged(fault: Fault) -> Fault {
    Fault::new(format_args!("the directory is damaged: {fault}"))
}

pub(super) fn find(blocks: Blocks, root: u32, id: u32) -> Result<Option<Entry>, Fault> {
    let (mut next, mut depth) = (Some(root), 0);
    while let Some(offset) = next {
        let node = Node::open(blocks, offset, depth).map_err(damaged)?;
        let index = node.lower_bound(id);
        if index < node.count && node.id(index) == id {
            return Ok(Some(node.entry(index)).filter(|entry| entry.size != 0));
        }
        (next, depth) = (node.child(index), depth + 1);
    }
    Ok(None)
}

/// The entries of a range of ids, in order, without those of no bytes. It ends after its first error.
pub struct Entries<'a> {
    dat: &'a Dat,
    /// The nodes from the root down, each with the index of its next entry.
    path: SmallVec<[(Node<'a>, usize); 4]>,
    /// A subtree to enter before taking that entry.
    subtree: Option<u32>,
    ids: RangeInclusive<u32>,
    /// Ids must rise, which also stops a walk that meets a node twice.
    previous: Option<u32>,
}

impl<'a> Entries<'a> {
    pub(super) fn new(dat: &'a Dat, ids: RangeInclusive<u32>) -> Self {
        Self { dat, path: SmallVec::new(), subtree: Some(dat.header.root), ids, previous: None }
    }

    fn descend(&mut self) -> Result<(), Fault> {
        while let Some(offset) = self.subtree.take() {
            let node = Node::open(self.dat.blocks(), offset, self.path.len())?;
            let index = if self.previous.is_none() { node.lower_bound(*self.ids.start()) } else { 0 };
            self.subtree = node.child(index);
            self.path.push((node, index));
        }
        Ok(())
    }

    #[inline]
    fn advance(&mut self) -> Result<Option<Entry>, Fault> {
        loop {
            if self.subtree.is_some() {
                self.descend()?;
            }
            let Some((node, index)) = self.path.last_mut() else { return Ok(None) };
            if *index == node.count {
                self.path.pop();
                continue;
            }
            let entry = node.entry(*index);
            if entry.id > *self.ids.end() {
                return Ok(None);
            }
            if self.previous.replace(entry.id) >= Some(entry.id) {
                bail!("id 0x{:08X} is repeated or out of order", entry.id);
            }
            *index += 1;
            self.subtree = node.child(*index);
            if entry.size != 0 {
                return Ok(Some(entry));
            }
        }
    }
}

impl Iterator for Entries<'_> {
    type Item = Result<Entry, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let entry = self.advance().map_err(|fault| {
            self.path.clear();
            Error::in_file(&self.dat.path, damaged(fault))
        });
        entry.transpose()
    }
}
