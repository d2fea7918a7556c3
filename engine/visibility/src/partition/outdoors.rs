//! Fills an outdoor view from the landblocks' plans.

use std::ops::Range;

use storm_assets::Batch;
use storm_world::{Block, LARGEST_RADIUS, World};
use ultraviolet::Vec3;

use super::plans::{Plans, Stretch};
use crate::frustum::InView;
use crate::kernels::mark_visible;
use crate::{Camera, Culling, Draw, Frustum, View};

/// Which of some spheres are in view.
#[derive(Default)]
struct Marks {
    bytes: Vec<bool>,
    /// With a spare word of zeros at the end.
    bits: Vec<u64>,
}

impl Marks {
    fn mark(&mut self, spheres: &storm_world::Spheres, count: usize, frustum: &Frustum, eye: Vec3) {
        const ROOM: usize = 4096;
        self.bytes.clear();
        self.bytes.reserve(ROOM);
        self.bytes.resize(count.next_multiple_of(64) + 64, false);
        mark_visible(spheres, frustum, eye, &mut self.bytes[..count]);
        // The product gathers the low bits of eight bytes in its top byte.
        let pack = |eight: &[bool; 8]| {
            (u64::from_le_bytes(eight.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
        };
        let word = |eights: &[[bool; 8]; 8]| u64::from_le_bytes(eights.each_ref().map(pack));
        self.bits.clear();
        self.bits.reserve(ROOM / 64);
        self.bits.extend(self.bytes.as_chunks().0.as_chunks().0.iter().map(word));
    }

    /// Calls `visit` with the runs of marks `within` a range. It may cut a long run in pieces.
    #[inline]
    fn for_each_run(&self, within: Range<u32>, mut visit: impl FnMut(Range<u32>)) {
        let mut start = within.start;
        while start < within.end {
            let (word, count) = (start as usize / 64, (within.end - start).min(63));
            let pair = u128::from(self.bits[word + 1]) << 64 | u128::from(self.bits[word]);
            let mut bits = (pair >> (start % 64)) as u64 & ((1 << count) - 1);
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

/// What the outdoor views of one frame after another have in common.
#[derive(Default)]
pub(crate) struct Outdoors {
    plans: Plans,
    slots: Marks,
    parts: Marks,
}

#[inline]
fn add(view: &mut View, Stretch { draw, batch }: Stretch, is_clear_of_entries: bool, block: &Block, eye: Vec3) {
    match batch {
        Some(batch) => view.batches[usize::from(is_clear_of_entries)][usize::from(batch)].push(draw),
        None => add_blended(view, draw, block, eye),
    }
}

#[inline(never)]
fn add_blended(view: &mut View, draw: Draw, block: &Block, eye: Vec3) {
    for first_instance in draw.first_instance..draw.first_instance + draw.instance_count {
        let (centre, _) = block.parts.ranging.get((first_instance - block.first_instance) as usize);
        view.add_blended_draw(Draw { first_instance, instance_count: 1, ..draw }, (centre - eye).mag());
    }
}

impl Outdoors {
    /// Before each frame.
    pub(super) fn restart(&mut self, camera: &Camera) {
        self.plans.restart(camera.focal_pixels());
    }

    pub(super) fn fill(&mut self, world: &World, camera: &Camera, culling: Culling, view: &mut View) {
        let (frustum, Self { plans, slots, parts }) = (view.frustum(camera), self);
        let [for_blocks, for_parts] =
            [culling.landblocks, culling.parts].map(|is_on| if is_on { frustum } else { Frustum::ALL });
        let (sides, count) = (for_blocks.for_boxes(), world.slots().len());
        let slots_with_objects = (2 * culling.object_radius.min(LARGEST_RADIUS) as usize + 1).pow(2);
        let mut visit = |slot: usize| {
            let Some((landblock, block)) = world.landblock_of(slot).zip(world.slots()[slot].as_ref()) else { return };
            let eye = camera.eye.seen_from(landblock);
            let (plan, stretches) = plans.get(world, (landblock, block), eye, slot < slots_with_objects);
            let (centre, half) = (plan.bounds[0] - eye, plan.bounds[1]);
            let in_view = sides.classify(centre, half);
            if in_view == InView::None {
                return;
            }
            let is_clear = view.is_clear_of_entries(camera, centre, half);
            if let Some((draw, [centre, half])) = plan.ground
                && (in_view == InView::All || sides.classify(centre - eye, half) != InView::None)
            {
                view.batches[usize::from(is_clear)][Batch::Ground.index()].push(draw);
            }
            if plan.is_far || in_view == InView::All && culling.landblocks || stretches.is_empty() {
                return stretches.iter().for_each(|&stretch| add(view, stretch, is_clear, block, eye));
            }
            parts.mark(&block.parts.bounds, block.outdoor_parts(), &for_parts, eye);
            for &Stretch { draw, batch } in stretches {
                let first = draw.first_instance - block.first_instance;
                parts.for_each_run(first..first + draw.instance_count, |run| {
                    let (first_instance, instance_count) = (block.first_instance + run.start, run.end - run.start);
                    let draw = Draw { first_instance, instance_count, ..draw };
                    add(view, Stretch { draw, batch }, is_clear, block, eye);
                });
            }
        };
        slots.mark(world.slot_spheres(), count, &for_blocks, camera.eye.seen_from(world.centre()));
        slots.for_each_run(0..count as u32, |run| run.for_each(|slot| visit(slot as usize)));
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
                (Vec::from_iter((0..count).map(|_| random.random_bool(share))), storm_world::Spheres::default());
            expected.iter().for_each(|&is_in| spheres.push(Vec3::zero(), if is_in { 1.0 } else { f32::NEG_INFINITY }));
            marks.mark(&spheres, count as usize, &Frustum::ALL, Vec3::zero());
            for within in [0..count, count / 3..count - 1, count..count] {
                let mut found = Vec::new();
                marks.for_each_run(within.clone(), |run| found.extend(run));
                assert_eq!(found, Vec::from_iter(within.filter(|&index| expected[index as usize])));
            }
        }
    }
}
