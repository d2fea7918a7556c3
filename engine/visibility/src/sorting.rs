//! Sorting blended draws by depth.

use storm_assets::Run;

use crate::Draw;

/// Fewer keys than this are sorted sooner by comparing them.
const FEWEST_FOR_RADIX: usize = 512;
const DIGIT_BITS: usize = 11;
/// Set in the key of all but clip maps, which so come first, as in the original. A distance has no sign bit.
const WRITES_NO_DEPTH: u64 = 1 << 63;

/// A view's blended draws as they come.
#[derive(Default)]
pub(crate) struct Unsorted {
    draws: Vec<Draw>,
    /// Distance in the high half and a place in `draws` in the low, so that ties keep their order.
    keys: Vec<u64>,
    spare_keys: Vec<u64>,
}

impl Unsorted {
    pub(crate) fn clear(&mut self) {
        self.draws.clear();
        self.keys.clear();
    }

    /// Makes room for `count` more.
    pub(crate) fn reserve(&mut self, count: usize) {
        self.draws.reserve(count);
        self.keys.reserve(count);
        self.spare_keys.reserve_exact(self.keys.capacity().saturating_sub(self.spare_keys.len()));
    }

    #[inline]
    pub(crate) fn add(&mut self, run: &Run, instance: u32, distance: f32) {
        self.add_draw(Draw::new(run, instance..instance + 1), run.is_blended_clip_map, distance);
    }

    #[inline]
    pub(crate) fn add_draw(&mut self, draw: Draw, is_clip_map: bool, distance: f32) {
        let key = u64::from(!distance.abs().to_bits()) << 32 | self.draws.len() as u64;
        self.keys.push(if is_clip_map { key & !WRITES_NO_DEPTH } else { key });
        self.draws.push(draw);
    }

    /// The clip maps and then the rest, each far to near. Gives the number of clip maps.
    pub(crate) fn sort_into(&mut self, sorted: &mut Vec<Draw>) -> usize {
        sort_by_high_half(&mut self.keys, &mut self.spare_keys);
        sorted.clear();
        sorted.reserve(self.draws.capacity());
        sorted.extend(self.keys.iter().map(|&key| self.draws[key as u32 as usize]));
        self.keys.partition_point(|key| key & WRITES_NO_DEPTH == 0)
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
