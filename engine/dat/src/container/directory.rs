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
use std::ops::{Range, RangeInclusive};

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

    #[inline]
    fn from_words([flags, id, offset, size, date, iteration]: [u32; ENTRY_WORDS]) -> Self {
        Self { flags: flags as u16, version: (flags >> 16) as u16, id, offset, size, date, iteration }
    }
}

type NodeWords = [[u8; 4]; NODE_SIZE / 4];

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

    #[inline]
    fn word(&self, index: usize) -> u32 {
        let index = index as u32;
        u32::from_le_bytes(
            self.payloads[(index / self.words_per_block) as usize][(index % self.words_per_block) as usize],
        )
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
        Entry::from_words(std::array::from_fn(|word| self.word(start + word)))
    }

    /// Lays the words of the children, the count and the live entries end to end.
    fn copy_to(&self, words: &mut NodeWords) {
        let live = &mut words[..FIRST_ENTRY_WORD + self.count * ENTRY_WORDS];
        for (to, from) in live.chunks_mut(self.words_per_block as usize).zip(self.payloads) {
            to.copy_from_slice(&from[..to.len()]);
        }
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

/// The file's own part of [`Entries`](super::Entries).
pub(super) struct Walk<'a> {
    dat: &'a Dat,
    /// The inner nodes from the root down, each with the index of its next entry.
    path: SmallVec<[(Node<'a>, usize); 4]>,
    /// A subtree to enter before taking that entry.
    subtree: Option<u32>,
    /// Nearly all entries are in leaves, and are quicker to take from a copy that no links interrupt.
    leaf: NodeWords,
    left_in_leaf: Range<usize>,
    ids: RangeInclusive<u32>,
    /// Ids must rise, which also stops a walk that meets a node twice.
    previous: Option<u32>,
    has_ended: bool,
}

impl<'a> Walk<'a> {
    pub(super) fn new(dat: &'a Dat, ids: RangeInclusive<u32>) -> Self {
        let subtree = Some(dat.header.root);
        let (path, leaf) = (SmallVec::new(), [[0; 4]; _]);
        Self { dat, path, subtree, leaf, left_in_leaf: 0..0, ids, previous: None, has_ended: false }
    }

    #[inline]
    fn take_from_leaf(&mut self) -> Option<Entry> {
        let words = self.leaf[FIRST_ENTRY_WORD..].as_chunks().0[self.left_in_leaf.next()?];
        Some(Entry::from_words(words.map(u32::from_le_bytes)))
    }

    /// The entry after the last of a leaf, or after one of an inner node.
    fn take_from_tree(&mut self) -> Result<Option<Entry>, Fault> {
        while let Some(offset) = self.subtree.take() {
            let node = Node::open(self.dat.blocks(), offset, self.path.len())?;
            let index = if self.previous.is_none() { node.lower_bound(*self.ids.start()) } else { 0 };
            self.subtree = node.child(index);
            if self.subtree.is_some() {
                self.path.push((node, index));
            } else {
                node.copy_to(&mut self.leaf);
                self.left_in_leaf = index..node.count;
            }
        }
        if let Some(entry) = self.take_from_leaf() {
            return Ok(Some(entry));
        }
        while let Some((node, index)) = self.path.last_mut() {
            if *index < node.count {
                *index += 1;
                self.subtree = node.child(*index);
                return Ok(Some(node.entry(*index - 1)));
            }
            self.path.pop();
        }
        Ok(None)
    }

    /// Gives an error, once, if the entries may have been incomplete.
    #[cold]
    fn end(&mut self) -> Option<Error> {
        self.path.clear();
        (self.subtree, self.left_in_leaf) = (None, 0..0);
        let had_ended = std::mem::replace(&mut self.has_ended, true);
        self.dat.unless_stale(()).err().filter(|_| !had_ended)
    }

    #[cold]
    fn fail(&mut self, fault: Fault) -> Error {
        self.end();
        self.dat.failure(damaged(fault))
    }
}

impl Iterator for Walk<'_> {
    type Item = Result<Entry, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let entry @ Entry { id, .. } = match self.take_from_leaf() {
                Some(entry) => entry,
                None => match self.take_from_tree() {
                    Ok(Some(entry)) => entry,
                    Ok(None) => return self.end().map(Err),
                    Err(fault) => return Some(Err(self.fail(fault))),
                },
            };
            if id > *self.ids.end() {
                return self.end().map(Err);
            }
            if self.previous.replace(id) >= Some(id) {
                return Some(Err(self.fail(out_of_order(id))));
            }
            if entry.size != 0 {
                return Some(Ok(entry));
            }
        }
    }
}

#[cold]
fn out_of_order(id: u32) -> Fault {
    Fault::new(format_args!("id 0x{id:08X} is repeated or out of order"))
}
