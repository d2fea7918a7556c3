//! Which obstacles reach each cell of a landblock.

use std::ops::{Index, Range};

/// An obstacle in a cell's list. Creatures sort last, so that what passes through them need not look at a crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Listed {
    pub(crate) is_creature: bool,
    pub(crate) guid: u32,
}

/// The lists lie end to end and share their room, so a crowd may gather in any cell and allocate nothing. Each is
/// kept in order, so that what a body meets first does not depend on what moved last.
#[derive(Debug)]
pub(crate) struct Lists {
    entries: Vec<Listed>,
    /// Where each list starts, and then where the last one ends.
    starts: Vec<u32>,
}

impl Lists {
    pub(crate) fn new(count: usize) -> Self {
        Self { entries: Vec::new(), starts: vec![0; count + 1] }
    }

    pub(crate) fn make_room(&mut self, entries: usize) {
        self.entries.reserve(entries.saturating_sub(self.entries.len()));
    }

    #[inline]
    fn range(&self, list: usize) -> Range<usize> {
        self.starts[list] as usize..self.starts[list + 1] as usize
    }

    pub(crate) fn insert(&mut self, list: usize, listed: Listed) {
        let place = self.range(list).start + self[list].partition_point(|&other| other < listed);
        self.entries.insert(place, listed);
        self.starts[list + 1..].iter_mut().for_each(|start| *start += 1);
    }

    /// Neither need be there: the landblock may have been replaced since.
    pub(crate) fn remove(&mut self, list: usize, listed: Listed) {
        if list + 1 < self.starts.len()
            && let Ok(place) = self[list].binary_search(&listed)
        {
            self.entries.remove(self.range(list).start + place);
            self.starts[list + 1..].iter_mut().for_each(|start| *start -= 1);
        }
    }
}

impl Index<usize> for Lists {
    type Output = [Listed];

    #[inline]
    fn index(&self, list: usize) -> &[Listed] {
        &self.entries[self.range(list)]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn they_agree_with_sets_and_stay_in_their_room() {
        let (mut lists, mut sets) = (Lists::new(5), vec![BTreeSet::new(); 5]);
        lists.make_room(100);
        let (room, mut random) = (lists.entries.capacity(), rand_pcg::Pcg32::seed_from_u64(1));
        for _ in 0..2000 {
            let (list, guid) = (random.random_range(0..5), random.random_range(0..20));
            let listed = Listed { is_creature: guid % 3 == 0, guid };
            lists.remove(list, listed);
            lists.remove(5, listed);
            if !sets[list].remove(&listed) {
                sets[list].insert(listed);
                lists.insert(list, listed);
            }
            assert!(sets.iter().enumerate().all(|(list, set)| set.iter().eq(&lists[list])));
        }
        assert_eq!(lists.entries.capacity(), room);
    }
}
