//! Chains of blocks. A block is the offset of the next one, then payload.

use super::Header;
use crate::error::bail;
use crate::{Fault, limits};
use std::borrow::Cow;

pub(super) const LINK_SIZE: usize = 4;
/// Set in the link of a block that is on the free list.
pub(super) const FREE: u32 = 1 << 31;
/// The processor stops fetching ahead at the end of each page, so a walk along a chain asks for later pages itself.
const PREFETCH_DISTANCE: usize = 8192;

/// A file, seen as blocks.
#[derive(Clone, Copy)]
pub(super) struct Blocks<'a> {
    pub(super) file: &'a [u8],
    pub(super) size: usize,
}

impl<'a> Blocks<'a> {
    #[inline]
    pub(super) fn payload_size(self) -> usize {
        self.size - LINK_SIZE
    }

    /// The link of the block at `offset`, and as much of the `wanted` payload as it holds.
    #[inline]
    pub(super) fn block(self, offset: u32, wanted: usize) -> Result<(u32, &'a [u8]), Fault> {
        let start = offset as usize;
        let block = self.file.get(start..).and_then(|rest| rest.get(..LINK_SIZE + wanted.min(self.payload_size())));
        match block.and_then(<[u8]>::split_first_chunk).map(|(link, payload)| (u32::from_le_bytes(*link), payload)) {
            Some((link, payload)) if start >= Header::END && link & FREE == 0 => Ok((link, payload)),
            Some(_) if offset == 0 => bail!("its chain of blocks ends early"),
            Some(_) if start >= Header::END => bail!("its chain of blocks runs into a free block, at 0x{offset:X}"),
            _ => bail!("its chain of blocks leads to 0x{offset:X}, where the file has no block"),
        }
    }

    #[inline]
    fn check_length(self, length: usize) -> Result<(), Fault> {
        if length > limits::RECORD_BYTES {
            bail!("its {length} bytes are over the limit of {}", limits::RECORD_BYTES);
        }
        if length > self.file.len() {
            bail!("its {length} bytes are more than the whole file has");
        }
        Ok(())
    }

    /// Shows `visitor` the first `length` bytes of the chain that starts at `first`.
    #[inline]
    pub(super) fn visit(self, first: u32, length: usize, mut visitor: impl FnMut(&'a [u8])) -> Result<(), Fault> {
        self.check_length(length)?;
        let (mut offset, mut left) = (first, length);
        loop {
            let (link, payload) = self.block(offset, left)?;
            storm_vectors::prefetch_ahead(payload, PREFETCH_DISTANCE);
            visitor(payload);
            left -= payload.len();
            if left == 0 {
                // A chain that reaches its end mark cannot have looped.
                return if link == 0 { Ok(()) } else { self.check_no_loop(first, offset, length) };
            }
            offset = link;
        }
    }

    /// If any block of a chain came twice, so did the `last`. A chain that is merely longer than needed is accepted.
    #[cold]
    fn check_no_loop(self, first: u32, last: u32, length: usize) -> Result<(), Fault> {
        let mut offset = first;
        for _ in 1..length.div_ceil(self.payload_size()) {
            if offset == last {
                bail!("its chain of blocks loops back to 0x{last:X}");
            }
            offset = self.block(offset, 0)?.0;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn read(self, first: u32, length: usize) -> Result<Cow<'a, [u8]>, Fault> {
        if length <= self.payload_size() {
            return Ok(Cow::Borrowed(self.block(first, length)?.1));
        }
        self.check_length(length)?;
        let mut bytes = Vec::with_capacity(length);
        self.visit(first, length, |payload| bytes.extend_from_slice(payload))?;
        Ok(Cow::Owned(bytes))
    }
}
