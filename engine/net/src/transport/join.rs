//! Joining fragments into messages.

use std::collections::{BTreeMap, HashMap};

use super::packet::Fragment;
use crate::limits::{FRAGMENTS_PER_MESSAGE, LOOSE_FRAGMENTS};

/// A message's sequence, id and number of fragments. Retail servers need the id to tell messages apart.
type Name = (u32, u32, u16);

#[derive(Default)]
pub(crate) struct Joiner {
    unfinished: HashMap<Name, Unfinished>,
    by_age: BTreeMap<u64, Name>,
    begun: u64,
    loose: usize,
}

struct Unfinished {
    age: u64,
    parts: BTreeMap<u16, Vec<u8>>,
}

impl Joiner {
    /// Returns the message that this fragment completes, if any.
    pub(crate) fn add(&mut self, fragment: &Fragment) -> Option<Vec<u8>> {
        if fragment.count == 1 {
            return Some(fragment.data.to_vec());
        }
        if fragment.count > FRAGMENTS_PER_MESSAGE {
            return None;
        }
        if self.loose == LOOSE_FRAGMENTS {
            self.remove(*self.by_age.first_key_value()?.1);
        }
        let name = (fragment.sequence, fragment.id, fragment.count);
        let message = self.unfinished.entry(name).or_insert_with(|| {
            self.begun += 1;
            self.by_age.insert(self.begun, name);
            Unfinished { age: self.begun, parts: BTreeMap::new() }
        });
        self.loose += usize::from(message.parts.insert(fragment.index, fragment.data.to_vec()).is_none());
        if message.parts.len() < fragment.count.into() {
            return None;
        }
        Some(self.remove(name)?.parts.into_values().flatten().collect())
    }

    fn remove(&mut self, name: Name) -> Option<Unfinished> {
        let message = self.unfinished.remove(&name)?;
        self.by_age.remove(&message.age);
        self.loose -= message.parts.len();
        Some(message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_unfinished_messages_make_room() {
        let half = |sequence, index| Fragment { sequence, id: 0, count: 2, index, queue: 9, data: &[7] };
        let mut joiner = Joiner::default();
        let last = 2 * LOOSE_FRAGMENTS as u32;
        assert!((0..=last).all(|sequence| joiner.add(&half(sequence, 1)).is_none()));
        assert_eq!(joiner.unfinished.len(), LOOSE_FRAGMENTS);
        assert_eq!(joiner.add(&half(last, 0)), Some(vec![7, 7]));
        assert_eq!(joiner.add(&half(0, 0)), None);
    }
}
