//! Each landblock's outdoor draws, kept for as long as the eye stays where no detail level can have changed.
//!
//! A plan that is kept equals the one that would be made anew, so a frame does not depend on those before it.

use std::ops::Range;
use std::sync::{Arc, Weak};

use storm_assets::Run;
use storm_geometry::{Bounds, Landblock};
use storm_world::{Atmosphere, Block, BlockGround, Group, LARGEST_RADIUS, World};
use ultraviolet::Vec3;

use crate::fading::level_round;

/// From this far, a landblock at the edge of the view is drawn whole: that costs less than sorting its parts out.
const WHOLE_BLOCK_METRES: f32 = 1000.0;
/// Coarse ground may be this far from the true ground on the screen, so nothing on it floats or sinks by more.
const COARSE_ERROR_PIXELS: f32 = 1.0;
/// No plan is kept for a longer way. Parts that keep their level for as long are settled without being measured.
const MOST_LEEWAY: f32 = 24.0;
/// More than rounding can move any distance.
const ROUNDING_METRES: f32 = 0.02;
/// Plans lie in a square that wraps round, and is wide enough for all that is loaded.
const SIDE: usize = (2 * LARGEST_RADIUS as usize + 1).next_power_of_two();
/// 3 MiB, of which only what is used is touched.
const FIRST_CAPACITY: usize = 1 << 17;

#[inline]
fn coarse_beyond(ground: &BlockGround, focal_pixels: f32) -> f32 {
    // Light is per vertex, so near ground keeps its vertices even where it is flat.
    (ground.coarse_error * focal_pixels / COARSE_ERROR_PIXELS).max(WHOLE_BLOCK_METRES)
}

/// Whether a landblock's ground is drawn with its coarse triangles. `eye` is in its coordinates.
#[inline]
pub fn is_ground_coarse(ground: &BlockGround, eye: Vec3, focal_pixels: f32) -> bool {
    ground.bounds.distance_to(eye) > coarse_beyond(ground, focal_pixels)
}

/// Whether the objects of a landblock with these bounds are left out. `eye` is in its coordinates. Fog leaves their
/// outlines against the sky, so only those go that are also far, and small.
#[inline]
pub fn is_lost_in_fog(bounds: &Bounds, eye: Vec3, air: &Atmosphere) -> bool {
    air.hides(bounds, eye) && bounds.distance_to(eye) > WHOLE_BLOCK_METRES
}

/// One run of the mesh that some neighbouring parts all show.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub(super) run: Run,
    pub(super) first: u32,
    pub(super) count: u32,
}

/// All that a frame needs of a landblock that is wholly in view, so that it need not touch the landblock itself.
#[derive(Default)]
pub(super) struct Plan {
    /// It also keeps any other landblock from having that address.
    block: Weak<Block>,
    eye: Vec3,
    /// How far from there it holds.
    leeway: f32,
    /// Whether it was made for a landblock within the objects' radius.
    is_within_radius: bool,
    pub(super) is_far: bool,
    /// The landblock's.
    pub(super) bounds: Bounds,
    /// With its instance and bounds.
    pub(super) ground: Option<(Run, u32, Bounds)>,
    /// Which of the ground's cells have water. Coarse ground has all of them or none.
    pub(super) wet_cells: u64,
    stretches: Shelf,
    /// The parts that may come near enough to a change of detail to fade.
    changing: Shelf,
}

/// One plan's share of a list that all have in common.
#[derive(Clone, Copy, Default)]
struct Shelf {
    start: u32,
    end: u32,
    /// Where its room ends.
    limit: u32,
}

impl Shelf {
    fn of<T>(self, list: &[T]) -> &[T] {
        &list[self.start as usize..self.end as usize]
    }

    /// Moves to the list's end if it must, for more room.
    fn fill<T: Copy>(&mut self, fresh: &[T], list: &mut Vec<T>) {
        let count = fresh.len() as u32;
        if self.start + count > self.limit {
            self.start = list.len() as u32;
            self.limit = self.start + count.next_power_of_two();
            list.resize(self.limit as usize, fresh[0]);
        }
        self.end = self.start + count;
        list[self.start as usize..][..fresh.len()].copy_from_slice(fresh);
    }
}

#[derive(Default)]
pub(crate) struct Plans {
    plans: Vec<Plan>,
    stretches: Vec<Stretch>,
    changing: Vec<u32>,
    /// How many of either this frame has used.
    used: usize,
    focal_pixels: f32,
    planner: Planner,
}

impl Plans {
    /// Before each frame.
    pub(super) fn restart(&mut self, focal_pixels: f32, fade_metres: f32) {
        // Outgrown room is only won back by starting again. The list is kept large enough for that to be rare.
        let is_full = self.stretches.len().max(self.changing.len()) >= self.stretches.capacity() / 4 * 3;
        if is_full || focal_pixels != self.focal_pixels || fade_metres != self.planner.fade_metres {
            self.plans.clear();
            self.plans.resize_with(SIDE * SIDE, Plan::default);
            self.stretches.clear();
            self.stretches.reserve(FIRST_CAPACITY.max(16 * self.used));
            self.changing.clear();
            self.changing.reserve(self.stretches.capacity());
            self.planner.stretches.reserve(FIRST_CAPACITY / 16);
            self.planner.changing.reserve(FIRST_CAPACITY / 16);
            self.planner.fade_metres = fade_metres;
        }
        (self.used, self.focal_pixels) = (0, focal_pixels);
    }

    /// The plan of `block`, which is `landblock`, for an `eye` in its coordinates.
    #[inline]
    pub(super) fn get(
        &mut self,
        world: &World,
        (landblock, block): (Landblock, &Arc<Block>),
        eye: Vec3,
        is_within_radius: bool,
    ) -> (&Plan, &[Stretch], &[u32]) {
        let index = usize::from(landblock.x) % SIDE * SIDE + usize::from(landblock.y) % SIDE;
        let plan = &self.plans[index];
        let holds = plan.block.as_ptr() == Arc::as_ptr(block)
            && (eye - plan.eye).mag_sq() <= plan.leeway * plan.leeway
            && plan.is_within_radius == is_within_radius;
        if !holds {
            self.make(index, world, block, eye, is_within_radius);
        }
        let plan = &self.plans[index];
        let (stretches, changing) = (plan.stretches.of(&self.stretches), plan.changing.of(&self.changing));
        self.used += stretches.len().max(changing.len());
        (plan, stretches, changing)
    }

    #[inline(never)]
    fn make(&mut self, index: usize, world: &World, block: &Arc<Block>, eye: Vec3, is_within_radius: bool) {
        let (planner, plan) = (&mut self.planner, &mut self.plans[index]);
        let (nearest, farthest) = (block.ranging_bounds.distance_to(eye), block.ranging_bounds.farthest_from(eye));
        planner.stretches.clear();
        planner.changing.clear();
        let spare = MOST_LEEWAY + planner.fade_metres;
        planner.leeway = (nearest - WHOLE_BLOCK_METRES).abs().min(MOST_LEEWAY);
        // The flood opens a shell's doorways at any distance, so a landblock with buildings keeps its objects.
        for group in block.groups.iter().take_while(|_| is_within_radius || !block.buildings.is_empty()) {
            planner.add_group(block, group, eye, (nearest - spare, farthest + spare));
        }
        plan.wet_cells = 0;
        plan.ground = block.ground.as_ref().map(|ground| {
            let beyond = ground.bounds.distance_to(eye) - coarse_beyond(ground, self.focal_pixels);
            planner.leeway = planner.leeway.min(beyond.abs());
            plan.wet_cells = if beyond > 0.0 && ground.wet_cells != 0 { u64::MAX } else { ground.wet_cells };
            (world.ground().triangles(beyond > 0.0), ground.words.start(), ground.bounds)
        });
        if plan.block.as_ptr() != Arc::as_ptr(block) {
            (plan.block, plan.bounds) = (Arc::downgrade(block), block.bounds);
        }
        (plan.eye, plan.leeway) = (eye, (planner.leeway - ROUNDING_METRES).max(0.0));
        (plan.is_within_radius, plan.is_far) = (is_within_radius, nearest > WHOLE_BLOCK_METRES);

        plan.stretches.fill(&planner.stretches, &mut self.stretches);
        plan.changing.fill(&planner.changing, &mut self.changing);
    }
}

/// A plan in the making.
#[derive(Default)]
struct Planner {
    stretches: Vec<Stretch>,
    changing: Vec<u32>,
    fade_metres: f32,
    leeway: f32,
}

impl Planner {
    /// Every part lies between `nearest` and `farthest`. Far away, a part's level depends more on its size than on
    /// its place, so most are settled in a few runs.
    fn add_group(&mut self, block: &Block, group: &Group, eye: Vec3, (nearest, farthest): (f32, f32)) {
        let (parts, shape, Range { start: mut next, end }) = (&block.parts, &*group.shape, group.parts.clone());
        let (mut first, mut current) = (next, 0);
        let Self { stretches, changing, fade_metres, leeway } = self;
        let mut add = |level: usize, parts: Range<u32>| {
            let (first, count) = (block.first_instance + parts.start, parts.len() as u32);
            if let Some(mesh) = shape.levels[level].mesh.as_deref().filter(|_| count > 0) {
                stretches.extend(mesh.runs().map(|run| Stretch { run, first, count }));
            }
        };
        let (level, _, until) = level_round(&shape.levels, nearest * group.inverse_scales.0);
        if farthest * group.inverse_scales.1 < until {
            return add(level, first..end);
        }
        while next < end {
            let inverse_scales = &parts.ranging.radius[next as usize..end as usize];
            let (range, inverse_scale) = (parts.range_from(next as usize, eye), inverse_scales[0]);
            let (level, from, until) = level_round(&shape.levels, range);
            if level != current {
                add(current, first..next);
                (first, current) = (next, level);
            }
            if nearest * inverse_scale >= from && farthest * inverse_scale < until {
                next += 1 + inverse_scales[1..].partition_point(|&inverse| farthest * inverse < until) as u32;
            } else {
                let margin = if range - from < until - range { range - from } else { until - range } / inverse_scale;
                // One that is not listed as changing must stay clear of its fade for as long as the plan holds.
                let is_changing = margin < 2.0 * *fade_metres;
                changing.extend(is_changing.then_some(next));
                let margin = if is_changing { margin } else { margin - *fade_metres };
                (*leeway, next) = (if margin < *leeway { margin } else { *leeway }, next + 1);
            }
        }
        add(current, first..end);
    }
}
