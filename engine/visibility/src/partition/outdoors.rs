//! Fills an outdoor view from the landblocks' plans.

use std::ops::Range;

use storm_assets::Batch;
use storm_world::{Block, LARGEST_RADIUS, Spheres, World};
use ultraviolet::Vec3;

use super::plans::{Plans, Stretch};
use crate::frustum::InView;
use crate::kernels::mark_bits;
use crate::{Camera, Culling, Draw, Frustum, View};

/// Which of some spheres are in view.
#[derive(Default)]
struct Marks {
    /// A bit for each, and then a word to spare.
    bytes: Vec<u8>,
}

impl Marks {
    fn mark(&mut self, spheres: &Spheres, count: usize, frustum: &Frustum, eye: Vec3) {
        const ROOM: usize = 4096;
        let length = count.next_multiple_of(Spheres::LANES) / 8;
        if self.bytes.len() < length + 8 {
            self.bytes.resize(length + ROOM, 0);
        }
        mark_bits(spheres, frustum, eye, self.bytes[..length].as_chunks_mut().0);
    }

    /// Calls `visit` with the runs of marks `within` a range, numbering the marks from `first`. It may cut a long run in pieces.
    #[inline(always)]
    fn for_each_run(&self, within: Range<u32>, first: u32, mut visit: impl FnMut(Range<u32>)) {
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

/// What the outdoor views of one frame after another have in common.
#[derive(Default)]
pub(crate) struct Outdoors {
    plans: Plans,
    slots: Marks,
    parts: Marks,
}

#[inline]
fn instances_of(draw: &Draw) -> Range<u32> {
    draw.first_instance..draw.first_instance + draw.instance_count
}

#[inline(never)]
fn add_blended(view: &mut View, stretch: &Stretch, instances: Range<u32>, block: &Block, eye: Vec3) {
    for first_instance in instances {
        let (centre, _) = block.parts.ranging.get((first_instance - block.first_instance) as usize);
        let draw = Draw { first_instance, instance_count: 1, ..stretch.draw };
        view.unsorted.add_draw(draw, stretch.is_blended_clip_map, (centre - eye).mag());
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
                for stretch @ Stretch { draw, batch, .. } in stretches {
                    match batch {
                        Some(batch) => view.batches[usize::from(is_clear)][usize::from(*batch)].push(*draw),
                        None => add_blended(view, stretch, instances_of(draw), block, eye),
                    }
                }
                return;
            }
            parts.mark(&block.parts.bounds, block.outdoor_parts(), &for_parts, eye);
            for stretch @ Stretch { draw, batch, .. } in stretches {
                let (instances, first) = (instances_of(draw), block.first_instance);
                match batch {
                    Some(batch) => {
                        let draws = &mut view.batches[usize::from(is_clear)][usize::from(*batch)];
                        parts.for_each_run(instances, first, |run| {
                            draws.push(Draw {
                                first_instance: run.start,
                                instance_count: run.end - run.start,
                                ..*draw
                            });
                        });
                    }
                    None => parts.for_each_run(instances, first, |run| add_blended(view, stretch, run, block, eye)),
                }
            }
        };
        slots.mark(world.slot_spheres(), count, &for_blocks, camera.eye.seen_from(world.centre()));
        slots.for_each_run(0..count as u32, 0, |run| run.for_each(|slot| visit(slot as usize)));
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
            marks.mark(&spheres, count as usize, &Frustum::ALL, Vec3::zero());
            for within in [0..count, count / 3..count - 1, count..count] {
                let mut found = Vec::new();
                marks.for_each_run(within.clone(), 0, |run| found.extend(run));
                assert_eq!(found, Vec::from_iter(within.filter(|&index| expected[index as usize])));
            }
        }
    }
}
