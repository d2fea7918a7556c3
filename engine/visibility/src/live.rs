//! What is written anew each frame: live entities, the sky and moving lights.

mod placing;
mod surroundings;

use std::ops::Range;

use bytemuck::Zeroable;
use storm_assets::{Instance, Run};
use storm_geometry::Position;
use storm_jobs::Pool;
use storm_world::{Entity, LivePart, SkyTime, World};

use self::placing::{Placed, Shows, place};
use self::surroundings::{add_lights, add_sky};
use crate::kernels::mark_visible;
use crate::lists::FIRST_LIVE_INSTANCE;
use crate::{Draw, DrawLists, Flood, View};

/// About 5 µs of work.
const PARTS_PER_JOB: usize = 512;
/// A fixed array holds the jobs, because a list of borrowed slices could not be kept from frame to frame.
const MOST_JOBS: usize = 32;

/// Finds the live entities in view and, once they have been posed, draws them.
#[derive(Default)]
pub struct LiveDraws {
    seen: Vec<bool>,
    in_frustum: Vec<bool>,
    in_window: Vec<bool>,
    /// Each view with each entity in it.
    pairs: Vec<(u32, u32)>,
    /// One for each of the lists' first live instances.
    placed: Vec<Placed>,
    /// Where each entity's parts start there, and then where the last one's end.
    starts: Vec<u32>,
}

fn is_in(entity: &Entity, view: &View, world: &World, flood: &Flood) -> bool {
    if view.is_outdoors() {
        return entity.is_outdoors();
    }
    entity.rooms().iter().any(|&(landblock, room)| {
        world.slot(landblock).is_some_and(|slot| flood.has_reached(slot, room, view.layer))
            && world.block(landblock).is_some_and(|block| block.interior.cells[room as usize].zone == view.zone)
    })
}

#[inline]
fn add_solid(view: &mut View, run: &Run, instance: u32) {
    view.batches[0][usize::from(run.batch)].push(Draw::new(run, instance..instance + 1));
}

fn add_level(view: &mut View, LivePart { part, look }: &LivePart, level: u16, instance: u32, distance: f32) {
    let Some(mesh) = &part.shape.levels[usize::from(level)].mesh else { return };
    for run in &mesh.solid {
        if look.opacity == u8::MAX { add_solid(view, run, instance) } else { view.add_blended(run, instance, distance) }
    }
    mesh.blended.iter().for_each(|blended| view.add_blended(&blended.run, instance, distance));
}

impl LiveDraws {
    /// After the flood: which entities are in which views.
    pub fn find(&mut self, world: &World, flood: &Flood, lists: &DrawLists) {
        let (entities, eye) = (world.live.entities(), lists.camera.eye.seen_from(world.centre()));
        self.seen.clear();
        self.seen.resize(entities.len(), false);
        self.in_frustum.resize(entities.len(), false);
        self.in_window.resize(entities.len(), false);
        self.pairs.clear();
        self.pairs.reserve(2 * entities.len());
        for (index, view) in (0..).zip(lists.views()).filter(|_| !entities.is_empty()) {
            mark_visible(world.live.spheres(), &view.frustum(&lists.camera), eye, &mut self.in_frustum);
            if view.is_outdoors() && view.layer > 0 && self.in_frustum.contains(&true) {
                self.in_frustum.fill(false);
                for window in view.window_frusta(&lists.camera) {
                    mark_visible(world.live.spheres(), &window, eye, &mut self.in_window);
                    self.in_frustum.iter_mut().zip(&self.in_window).for_each(|(any, this)| *any |= this);
                }
            }
            for entity in (0..entities.len())
                .filter(|&entity| self.in_frustum[entity] && is_in(&entities[entity], view, world, flood))
            {
                self.seen[entity] = true;
                self.pairs.push((index, entity as u32));
            }
        }
    }

    /// For each live entity, whether [`Self::find`] found it in any view.
    pub fn seen(&self) -> &[bool] {
        &self.seen
    }

    /// Finishes `lists`. `viewer` is where the viewer's light hangs.
    pub fn emit(&mut self, world: &World, time: SkyTime, viewer: Position, lists: &mut DrawLists, pool: &Pool) {
        let entities = world.live.entities();
        self.make_room(entities, lists);
        self.place_parts(entities, lists, pool);
        for &(view, entity) in &self.pairs {
            let (view, entity) = (&mut lists.views_mut()[view as usize], entity as usize);
            let (first, entity, placed) = (self.starts[entity], &entities[entity], &self.placed[self.parts_of(entity)]);
            for (index, &Placed { shows, distance }) in placed.iter().enumerate() {
                let instance = FIRST_LIVE_INSTANCE + first + index as u32;
                match shows {
                    Shows::Nothing => {}
                    Shows::Solid(run) => add_solid(view, &run, instance),
                    Shows::Blended(run) => view.add_blended(&run, instance, distance),
                    Shows::Level(level) => {
                        add_level(view, &entity.parts[usize::from(entity.drawn()[index])], level, instance, distance);
                    }
                }
            }
        }
        add_sky(world, time, lists);
        add_lights(world, viewer, lists);
        lists.views_mut().iter_mut().for_each(View::sort_blended);
    }

    /// The entity, and the index among its parts, that one of [`DrawLists::live`] shows.
    pub(crate) fn part_at<'a>(&self, index: u32, world: &'a World) -> Option<(&'a Entity, u16)> {
        let which = self.starts.partition_point(|&start| start <= index).checked_sub(1)?;
        let entity = world.live.entities().get(which).filter(|_| (index as usize) < self.placed.len())?;
        Some((entity, *entity.drawn().get((index - self.starts[which]) as usize)?))
    }

    fn parts_of(&self, entity: usize) -> Range<usize> {
        self.starts[entity] as usize..self.starts[entity + 1] as usize
    }

    /// Any part may come into view and blend, so the lists grow when entities arrive and not as they move about.
    fn make_room(&mut self, entities: &[Entity], lists: &mut DrawLists) {
        let (mut in_view, mut all) = (0, 0);
        self.starts.clear();
        self.starts.push(0);
        self.starts.extend(entities.iter().zip(&self.seen).map(|(entity, &is_seen)| {
            let count = entity.drawn().len();
            (in_view, all) = (in_view + if is_seen { count } else { 0 }, all + count);
            in_view as u32
        }));
        self.placed.reserve(all.saturating_sub(self.placed.len()));
        self.placed.resize(in_view, Placed::default());
        lists.live.reserve((all + lists.sky.capacity()).saturating_sub(lists.live.len()));
        lists.live.resize(in_view, Instance::zeroed());
        lists.views_mut().iter_mut().for_each(|view| view.expect_blended(all));
    }

    fn place_parts(&mut self, entities: &[Entity], lists: &mut DrawLists, pool: &Pool) {
        let (starts, eye) = (&self.starts, lists.camera.eye);
        let size = self.placed.len().div_ceil(MOST_JOBS).max(PARTS_PER_JOB) as u32;
        let mut jobs: [(Range<usize>, &mut [Placed], &mut [Instance]); MOST_JOBS] = Default::default();
        let (mut placed, mut instances) = (&mut self.placed[..], &mut lists.live[..]);
        let (mut count, mut first) = (0, 0);
        while !placed.is_empty() {
            let end = starts.partition_point(|&start| start < starts[first] + size).min(starts.len() - 1);
            let (job, parts) = (&mut jobs[count], (starts[end] - starts[first]) as usize);
            ((job.1, placed), (job.2, instances)) = (placed.split_at_mut(parts), instances.split_at_mut(parts));
            (job.0, first, count) = (first..end, end, count + 1);
        }
        pool.for_each("place live parts", &mut jobs[..count], 1, |_, (which, placed, instances)| {
            let at = |entity: usize| (starts[entity] - starts[which.start]) as usize;
            for entity in which.clone().filter(|&entity| at(entity) < at(entity + 1)) {
                let parts = at(entity)..at(entity + 1);
                place(&entities[entity], eye, &mut placed[parts.clone()], &mut instances[parts]);
            }
        });
    }
}
