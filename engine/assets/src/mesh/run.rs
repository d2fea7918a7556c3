//! Triangles that are drawn together.

use std::ops::Range;

use crate::Cover;

/// A card's few vertices would leave most of a device's lanes idle. So a tiny mesh also has a *sheaf*: this many
/// copies of itself, each of which takes its own instance from a list.
pub const SHEAF: u32 = 32;

const HAS_SHEAF: u32 = 1 << 11;
const IS_ADDITIVE: u32 = 1 << 12;

/// Triangles that lie together in the index buffer, and share a pipeline and a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    /// Their first index.
    pub first_index: u32,
    /// Three for each.
    pub index_count: u32,
    /// Added to each index.
    pub first_vertex: u32,
    /// The page in bits 0 to 7, the cover in 8 to 10, flags, and in the high half how far on the untrimmed vertices lie.
    traits: u32,
}

impl Run {
    pub(crate) fn new(cover: Cover, page: u8, indices: Range<u32>, first_vertex: u32) -> Self {
        let traits = u32::from(page) | (cover as u32) << 8;
        Self { first_index: indices.start, index_count: indices.len() as u32, first_vertex, traits }
    }

    pub(super) fn with(self, has_sheaf: bool, is_additive: bool, untrimmed: u16) -> Self {
        let flags = u32::from(has_sheaf) * HAS_SHEAF + u32::from(is_additive) * IS_ADDITIVE;
        Self { traits: self.traits | flags | u32::from(untrimmed) << 16, ..self }
    }

    /// Takes in `next` if that follows it and is drawn in the same way.
    pub(super) fn absorbs(&mut self, next: &Self) -> bool {
        let fits = self.traits == next.traits && self.first_index + self.index_count == next.first_index;
        self.index_count += if fits { next.index_count } else { 0 };
        fits
    }

    /// The number of the page that they read.
    #[inline]
    pub fn page(&self) -> u8 {
        self.traits as u8
    }

    /// How they hide what is behind them.
    #[inline]
    pub fn cover(&self) -> Cover {
        use Cover::*;
        [Detailed, Opaque, CutOut, Ground, BlendedCutOut, Blended, Blended, Blended][(self.traits >> 8 & 7) as usize]
    }

    /// Whether they only add light, so that their order among others that do does not matter.
    #[inline]
    pub fn only_adds(&self) -> bool {
        self.traits & IS_ADDITIVE != 0 && self.cover() == Cover::Blended
    }

    /// Where the indices of their [sheaf](SHEAF) start, if they have one.
    #[inline]
    pub fn sheaf(&self) -> Option<u32> {
        (self.traits & HAS_SHEAF != 0).then_some(self.first_index + self.index_count)
    }

    /// The same triangles, with cards that are not trimmed to what shows of them.
    #[inline]
    pub fn untrimmed(&self) -> Self {
        Self { first_vertex: self.first_vertex + (self.traits >> 16), traits: self.traits & 0xFFFF, ..*self }
    }

    /// The same triangles, to be blended with no depth written.
    #[inline]
    pub fn without_depth(&self) -> Self {
        Self { traits: self.traits & !(7 << 8) | (Cover::Blended as u32) << 8, ..*self }
    }
}
