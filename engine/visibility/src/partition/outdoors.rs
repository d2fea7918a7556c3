//! Fills an outdoor view from the landblocks' plans.

use std::ops::Range;

use storm_assets::Run;
use storm_effects::Effects;
use storm_world::{Atmosphere, Block, Spheres, World};
use ultraviolet::Vec3;

use super::plans::{Plans, Stretch, is_lost_in_fog};
use crate::fading::FADE_METRES;
use crate::frustum::InView;
use crate::kernels::{mark_bits, mark_low};
use crate::skyline::Skyline;
use crate::sorting::Blended;
use crate::{Camera, Culling, Draw, Frustum, Vectors, View};

/// Farther parts are mostly cards, which cost the device less than asking the skyline about each would cost the host.
const ONE_BY_ONE_METRES: f32 = 400.0;

/// Which of some spheres are in view.
#[derive(Default)]
struct Marks {
    /// A bit for each, and then a word to spare.
    bytes: Vec<u8>,
    /// Scratch space.
    low: Vec<[u16; 2]>,
}

impl Marks {
    fn mark(&mut self, vectors: Vectors, spheres: &Spheres, count: usize, frustum: &Frustum, eye: Vec3) {
        const ROOM: usize = 4096;
        let length = count.next_multiple_of(Spheres::LANES) / 8;
        if self.bytes.len() < length + 8 {
            self.bytes.resize(length + ROOM, 0);
        }
        mark_bits(vectors, spheres, frustum, eye, self.bytes[..length].as_chunks_mut().0);
    }

    /// Unmarks the outdoor parts of `block` that `skyline` hides.
    fn unmark_hidden(&mut self, vectors: Vectors, block: &Block, (skyline, slopes): (&Skyline, [f32; 2]), eye: Vec3) {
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
    effects: Effects,
}

#[inline(never)]
fn add_blended(blended: &mut Blended, run: &Run, instances: Range<u32>, block: &Block, eye: Vec3) {
    for instance in instances {
        let (centre, _) = block.parts.ranging.get((instance - block.first_instance) as usize);
        blended.add(run, instance, (centre - eye).mag());
    }
}

/// Adds the parts of a landblock's `ground` that are in `cells`.
fn add_water(water: &mut Vec<Draw>, ground: Draw, mut cells: u64) {
    while cells != 0 {
        let first = cells.trailing_zeros();
        let [start, end] = [first, first + (cells >> first).trailing_ones()].map(|cell| ground.index_count * cell / 64);
        water.push(Draw { first_index: ground.first_index + start, index_count: end - start, ..ground });
        cells &= cells.wrapping_add(1 << first);
    }
}

impl Outdoors {
    /// Before each frame.
    pub(super) fn restart(&mut self, camera: &Camera, effects: Effects) {
        self.effects = effects;
        self.plans.restart(camera.focal_pixels(), if effects.fades { FADE_METRES } else { 0.0 });
    }

    pub(super) fn fill(
        &mut self,
        world: &World,
        (camera, air): (&Camera, &Atmosphere),
        culling: Culling,
        view: &mut View,
    ) {
        let (frustum, Self { plans, slots, parts, effects }) = (view.frustum(camera), self);
        let [for_blocks, for_parts] =
            [culling.landblocks, culling.parts].map(|is_on| if is_on { frustum } else { Frustum::ALL });
        let (vectors, sides, count) = (culling.vectors(), for_blocks.for_boxes(), world.slots().len());
        let slots_with_objects = culling.slots_with_objects();
        let mut visit = |slot: usize| {
            let Some((landblock, block)) = world.landblock_of(slot).zip(world.slots()[slot].as_ref()) else { return };
            let eye = camera.eye.seen_from(landblock);
            let (plan, stretches, changing) = plans.get(world, (landblock, block), eye, slot < slots_with_objects);
            let (centre, half) = (plan.bounds.centre() - eye, plan.bounds.half_size());
            let in_view = sides.classify(centre, half);
            if in_view == InView::None || view.skyline.hides_box(centre, half) {
                return;
            }
            let is_clear = view.is_clear_of_entries(camera, centre, half);
            let View { solid, blended, skyline, water, near_change, .. } = view;
            if let Some((run, instance, bounds)) = &plan.ground {
                let (centre, half) = (bounds.centre() - eye, bounds.half_size());
                if (in_view == InView::All || sides.classify(centre, half) != InView::None)
                    && (plan.is_far || !skyline.hides_box(centre, half))
                {
                    solid.add(run, *instance..instance + 1, is_clear);
                    if effects.water {
                        add_water(water, Draw::new(run, *instance..instance + 1), plan.wet_cells);
                    }
                }
            }
            if stretches.is_empty() && changing.is_empty() || culling.fog && is_lost_in_fog(&plan.bounds, eye, air) {
                return;
            }
            let shows = |&part: &u32| {
                let (centre, radius) = block.parts.bounds.get(part as usize);
                for_parts.meets(centre - eye, radius)
            };
            near_change.extend(changing.iter().copied().filter(shows).map(|part| (slot as u32, part)));
            let slopes = if plan.is_far { None } else { skyline.slopes_over(centre, half) };
            if plan.is_far || in_view == InView::All && culling.landblocks && slopes.is_none() {
                for &Stretch { ref run, first, count } in stretches {
                    match run.cover().is_blended() {
                        false => solid.add(run, first..first + count, is_clear),
                        true => add_blended(blended, run, first..first + count, block, eye),
                    }
                }
                return;
            }
            parts.mark(vectors, &block.parts.bounds, block.outdoor_parts(), &for_parts, eye);
            if let Some(slopes) = slopes {
                parts.unmark_hidden(vectors, block, (skyline, slopes), eye);
            }
            for &Stretch { ref run, first, count } in stretches {
                let mut sort = None;
                parts.for_each_run(first..first + count, block.first_instance, |instances| {
                    match run.cover().is_blended() {
                        false => {
                            let sort = *sort.get_or_insert_with(|| solid.sort_of(run, is_clear));
                            solid.add_to(sort, instances);
                        }
                        true => add_blended(blended, run, instances, block, eye),
                    }
                });
            }
        };
        slots.mark(vectors, world.slot_spheres(), count, &for_blocks, camera.eye.seen_from(world.centre()));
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
            marks.mark(Vectors::widest(true), &spheres, count as usize, &Frustum::ALL, Vec3::zero());
            for within in [0..count, count / 3..count - 1, count..count] {
                let mut found = Vec::new();
                marks.for_each_run(within.clone(), 0, |run| found.extend(run));
                assert_eq!(found, Vec::from_iter(within.filter(|&index| expected[index as usize])));
            }
        }
    }
}
