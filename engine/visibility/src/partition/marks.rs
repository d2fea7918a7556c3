//! Which of a column of spheres are in view, as a bit for each.

use std::ops::Range;

use storm_world::{Block, Spheres};
use ultraviolet::Vec3;

use crate::kernels::{mark_bits, mark_low};
use crate::skyline::Skyline;
use crate::{Frustum, Vectors};

/// Farther parts are mostly cards, which cost the device less than asking the skyline about each would cost the host.
const ONE_BY_ONE_METRES: f32 = 400.0;

#[derive(Default)]
pub(super) struct Marks {
    /// A bit for each, and then a word to spare.
    bytes: Vec<u8>,
    /// Scratch space.
    low: Vec<[u16; 2]>,
}

impl Marks {
    pub(super) fn mark(&mut self, vectors: Vectors, spheres: &Spheres, count: usize, frustum: &Frustum, eye: Vec3) {
        const ROOM: usize = 4096;
        let length = count.next_multiple_of(Spheres::LANES) / 8;
        if self.bytes.len() < length + 8 {
            self.bytes.resize(length + ROOM, 0);
        }
        mark_bits(vectors, spheres, frustum, eye, self.bytes[..length].as_chunks_mut().0);
    }

    /// Unmarks the outdoor parts of `block` that `skyline` hides.
    pub(super) fn unmark_hidden(
        &mut self,
        vectors: Vectors,
        block: &Block,
        (skyline, slopes): (&Skyline, [f32; 2]),
        eye: Vec3,
    ) {
        let (spheres, cylinders @ [tops, radii], count) =
            (&block.parts.bounds, &block.parts.cylinders, block.outdoor_parts());
        let is_near = block.bounds.distance_to(eye) < ONE_BY_ONE_METRES;
        self.low.reserve((self.bytes.len() / 2).saturating_sub(self.low.len()));
        self.low.resize(count.div_ceil(Spheres::LANES), [0; 2]);
        mark_low(vectors, spheres, cylinders, eye, slopes, &mut self.low);
        for ((first, bytes), &[hidden, doubtful]) in
            (0..).step_by(Spheres::LANES).zip(self.bytes.as_chunks_mut().0).zip(&self.low)
        {
            let mut marks = u16::from_le_bytes(*bytes) & !hidden;
            let mut left = if is_near { marks & doubtful } else { 0 };
            while left != 0 {
                let part = first + left.trailing_zeros() as usize;
                let top = Vec3::new(spheres.x[part], spheres.y[part], tops[part]) - eye;
                marks ^= u16::from(skyline.hides_cylinder(top, radii[part])) << (part - first);
                left &= left - 1;
            }
            *bytes = marks.to_le_bytes();
        }
    }

    /// Calls `visit` with the runs of marks `within` a range, numbering the marks from `first`. It may cut a long run in pieces.
    #[inline(always)]
    pub(super) fn for_each_run(&self, within: Range<u32>, first: u32, mut visit: impl FnMut(Range<u32>)) {
        let mut start = within.start;
        while start < within.end {
            let (mark, count) = (start - first, (within.end - start).min(56));
            let word = self.bytes[mark as usize / 8..].first_chunk().expect("there is a word to spare");
            let mut bits = u64::from_le_bytes(*word) >> (mark % 8) & ((1 << count) - 1);
            while bits != 0 {
                // Adding its lowest bit carries through the lowest run, to just past it.
                let carried = bits + (bits & bits.wrapping_neg());
                visit(start + bits.trailing_zeros()..start + carried.trailing_zeros());
                bits &= carried;
            }
            start += count;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn runs_hold_just_the_spheres_in_view() {
        let (mut random, mut marks) = (rand_pcg::Pcg32::seed_from_u64(1), Marks::default());
        for (count, share) in [(300, 0.5), (128, 1.0), (200, 0.97), (64, 0.05), (1, 1.0)] {
            let (expected, mut spheres) =
                (Vec::from_iter((0..count).map(|_| random.random_bool(share))), Spheres::default());
            expected.iter().for_each(|&is_in| spheres.push(Vec3::zero(), if is_in { 1.0 } else { f32::NEG_INFINITY }));
            spheres.pad();
            marks.mark(Vectors::widest(true), &spheres, count as usize, &Frustum::ALL, Vec3::zero());
            for within in [0..count, count / 3..count - 1, count..count] {
                let mut found = Vec::new();
                marks.for_each_run(within.clone(), 0, |run| found.extend(run));
                assert_eq!(found, Vec::from_iter(within.filter(|&index| expected[index as usize])));
            }
        }
    }
}
