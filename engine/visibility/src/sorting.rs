//! Sorting by depth.

/// Fewer keys than this are sorted sooner by comparing them.
const FEWEST_FOR_RADIX: usize = 512;
const DIGIT_BITS: usize = 11;

fn digit(key: u64, place: usize) -> usize {
    (key >> (32 + place * DIGIT_BITS)) as usize % (1 << DIGIT_BITS)
}

/// Sorts `keys`, whose low halves are already in rising order. The two lists may change places.
pub(crate) fn sort_by_high_half(keys: &mut Vec<u64>, spare: &mut Vec<u64>) {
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
