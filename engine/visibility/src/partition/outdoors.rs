//! Fills an outdoor view from the landblocks' plans.

use std::ops::Range;

use storm_assets::Run;
use storm_effects::Effects;
use storm_world::{Atmosphere, Block, World};
use ultraviolet::Vec3;

use super::marks::Marks;
use super::plans::{Plans, Stretch, is_lost_in_fog};
use crate::fading::FADE_METRES;
use crate::frustum::InView;
use crate::sorting::Blended;
use crate::{Camera, Culling, Draw, Frustum, View};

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

#[inline(always)]
fn add_all(view: &mut View, stretches: &[Stretch], (block, eye): (&Block, Vec3), is_clear: bool) {
    for &Stretch { ref run, first, count } in stretches {
        match run.cover().is_blended() {
            false => view.solid.add(run, first..first + count, is_clear),
            true => add_blended(&mut view.blended, run, first..first + count, block, eye),
        }
    }
}

#[inline(always)]
fn add_marked(view: &mut View, stretches: &[Stretch], marks: &Marks, (block, eye): (&Block, Vec3), is_clear: bool) {
    for &Stretch { ref run, first, count } in stretches {
        let mut sort = None;
        marks.for_each_run(first..first + count, block.first_instance, |instances| match run.cover().is_blended() {
            false => {
                let sort = *sort.get_or_insert_with(|| view.solid.sort_of(run, is_clear));
                view.solid.add_to(sort, instances);
            }
            true => add_blended(&mut view.blended, run, instances, block, eye),
        });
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
            let View { solid, skyline, water, near_change, .. } = view;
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
                return add_all(view, stretches, (block, eye), is_clear);
            }
            parts.mark(vectors, &block.parts.bounds, block.outdoor_parts(), &for_parts, eye);
            if let Some(slopes) = slopes {
                parts.unmark_hidden(vectors, block, (&view.skyline, slopes), eye);
            }
            add_marked(view, stretches, parts, (block, eye), is_clear);
        };
        slots.mark(vectors, world.slot_spheres(), count, &for_blocks, camera.eye.seen_from(world.centre()));
        slots.for_each_run(0..count as u32, 0, |run| run.for_each(|slot| visit(slot as usize)));
    }
}
