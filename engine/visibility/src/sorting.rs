//! Sorting blended draws by depth.

use storm_assets::{Cover, Run};

use crate::gathering::{Gathering, Piece};

/// Fewer keys than this are sorted sooner by comparing them.
const FEWEST_FOR_RADIX: usize = 512;
const DIGIT_BITS: usize = 11;
/// Set in the key of all but clip maps, which so come first, as in the original. A distance has no sign bit.
const WRITES_NO_DEPTH: u64 = 1 << 63;

/// A view's blended instances.
#[derive(Default)]
pub(crate) struct Blended {
    /// Once sorted: the clip maps and then the rest, each far to near.
    pub(crate) gathering: Gathering,
    /// Distance in the high half and a place among the pieces in the low, so that ties keep their order.
    keys: Vec<u64>,
    spare_keys: Vec<u64>,
    spare_pieces: Vec<Piece>,
}

impl Blended {
    pub(crate) fn clear(&mut self) {
        self.gathering.clear();
        self.keys.clear();
    }

    /// Makes room for `count` more.
    pub(crate) fn reserve(&mut self, count: usize) {
        self.gathering.reserve(count);
        self.keys.reserve(count);
        self.spare_keys.reserve_exact(self.keys.capacity().saturating_sub(self.spare_keys.len()));
        self.spare_pieces.clear();
        self.spare_pieces.reserve_exact(self.gathering.pieces.capacity());
    }

    #[inline]
    pub(crate) fn add(&mut self, run: &Run, instance: u32, distance: f32) {
        let key = u64::from(!distance.abs().to_bits()) << 32 | self.keys.len() as u64;
        self.keys.push(if run.cover() == Cover::BlendedCutOut { key & !WRITES_NO_DEPTH } else { key });
        self.gathering.add(run, instance..instance + 1, false);
    }

    pub(crate) fn sort(&mut self) {
        sort_by_high_half(&mut self.keys, &mut self.spare_keys);
        self.reserve(0);
        self.spare_pieces.extend(self.keys.drain(..).map(|key| self.gathering.pieces[key as u32 as usize]));
        std::mem::swap(&mut self.gathering.pieces, &mut self.spare_pieces);
    }
}

fn digit(key: u64, place: usize) -> usize {
    (key >> (32 + place * DIGIT_BITS)) as usize % (1 << DIGIT_BITS)
}

/// Sorts `keys`, whose low halves are already in rising order. The two lists may change places.
fn sort_by_high_half(keys: &mut Vec<u64>, spare: &mut Vec<u64>) {
    // Each needs the room of the larger.
    spare.reserve_exact(keys.capacity().saturating_sub(spare.len()));
    keys.reserve_exact(spare.capacity() - keys.len());
    if keys.len() < FEWEST_FOR_RADIX {
        return keys.sort_unstable();
    }
    let mut counts = [[0_u32; 1 << DIGIT_BITS]; 3];
    for &key in keys.iter() {
        (0..3).for_each(|place| counts[place][digit(key, place)] += 1);
    }
    spare.resize(keys.len(), 0);
    for (place, counts) in counts.iter_mut().enumerate() {
        counts.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        for &key in keys.iter() {
            let next = &mut counts[digit(key, place)];
            spare[*next as usize] = key;
            *next += 1;
        }
        std::mem::swap(keys, spare);
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn it_agrees_with_a_comparison_sort() {
        let (mut random, mut spare) = (rand_pcg::Pcg32::seed_from_u64(1), Vec::new());
        for (count, mask) in [(3000, u32::MAX), (3000, 0x8010_0401), (FEWEST_FOR_RADIX as u64, 0), (9, u32::MAX)] {
            let mut keys: Vec<u64> =
                (0..count).map(|low| u64::from(random.random::<u32>() & mask) << 32 | low).collect();
            let mut expected = keys.clone();
            expected.sort();
            sort_by_high_half(&mut keys, &mut spare);
            assert_eq!(keys, expected);
        }
    }
}
