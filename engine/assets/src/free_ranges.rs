//! Hands out ranges of numbers, and takes them back.

use std::collections::{BTreeMap, BTreeSet};

/// The free ranges of one heap. Takes the smallest that fits, and grows the heap only when none does.
#[derive(Default)]
pub(crate) struct FreeRanges {
    by_start: BTreeMap<u32, u32>,
    by_length: BTreeSet<(u32, u32)>,
    end: u32,
}

impl FreeRanges {
    /// `None` if the heap would have to grow past `limit`.
    pub(crate) fn take(&mut self, length: u32, limit: u32) -> Option<u32> {
        if let Some(&(found, start)) = self.by_length.range((length, 0)..).next() {
            self.remove(start, found);
            self.insert(start + length, found - length);
            return Some(start);
        }
        let start = self.end;
        self.end = start.checked_add(length).filter(|&end| end <= limit)?;
        Some(start)
    }

    pub(crate) fn give_back(&mut self, mut start: u32, mut length: u32) {
        if let Some(&after) = self.by_start.get(&(start + length)) {
            self.remove(start + length, after);
            length += after;
        }
        if let Some((&before, &size)) =
            self.by_start.range(..start).next_back().filter(|&(at, size)| at + size == start)
        {
            self.remove(before, size);
            (start, length) = (before, length + size);
        }
        if start + length == self.end { self.end = start } else { self.insert(start, length) }
    }

    fn insert(&mut self, start: u32, length: u32) {
        if length > 0 {
            self.by_start.insert(start, length);
            self.by_length.insert((length, start));
        }
    }

    fn remove(&mut self, start: u32, length: u32) {
        self.by_start.remove(&start);
        self.by_length.remove(&(length, start));
    }
}
