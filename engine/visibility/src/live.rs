//! What is written anew each frame: live entities, the sky and moving lights.

mod listing;
mod placing;
mod surroundings;

use std::iter;
use std::ops::Range;

use bytemuck::Zeroable;
use storm_assets::Instance;
use storm_cache::prefetch;
use storm_geometry::Position;
use storm_jobs::Pool;
use storm_world::{Entity, Live, SkyTime, World};

use self::placing::{Placed, place};
use self::surroundings::{add_lights, add_sky};
use crate::kernels::mark_visible;
use crate::{DrawLists, Flood, View};

/// About 10 µs of work.
const PARTS_PER_JOB: u32 = 1024;
/// Fewer are listed sooner than a worker could wake and fetch them.
const PARTS_WORTH_SHARING: usize = 8192;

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

fn is_in_rooms_of(view: &View, entity: &Entity, world: &World, flood: &Flood) -> bool {
    entity.rooms().iter().any(|&(landblock, room)| {
        world.slot(landblock).is_some_and(|slot| flood.has_reached(slot, room, view.layer))
            && world.block(landblock).is_some_and(|block| block.interior.cells[room as usize].zone == view.zone)
    })
}

impl LiveDraws {
    /// After the flood: which entities are in which views.
    pub fn find(&mut self, world: &World, live: &Live, flood: &Flood, lists: &DrawLists) {
        let (entities, eye) = (live.entities(), lists.camera.eye.seen_from(world.centre()));
        self.seen.clear();
        self.seen.resize(entities.len(), false);
        self.in_frustum.resize(entities.len(), false);
        self.in_window.resize(entities.len(), false);
        self.pairs.clear();
        self.pairs.reserve(2 * entities.len());
        for (index, view) in (0..).zip(lists.views()).filter(|_| !entities.is_empty()) {
            if !view.is_outdoors() {
                let frustum = view.frustum(&lists.camera);
                let is_in = |&&entity: &&u32| {
                    let (centre, radius) = live.spheres().get(entity as usize);
                    frustum.meets(centre - eye, radius)
                        && is_in_rooms_of(view, &entities[entity as usize], world, flood)
                };
                self.pairs.extend(live.in_rooms().iter().filter(is_in).map(|&entity| (index, entity)));
                continue;
            }
            mark_visible(live.spheres(), &view.frustum(&lists.camera), eye, &mut self.in_frustum);
            if view.layer > 0 && self.in_frustum.contains(&true) {
                self.in_frustum.fill(false);
                for window in view.window_frusta(&lists.camera) {
                    mark_visible(live.spheres(), &window, eye, &mut self.in_window);
                    self.in_frustum.iter_mut().zip(&self.in_window).for_each(|(any, this)| *any |= this);
                }
            }
            let marks = (0..).zip(self.in_frustum.iter().zip(live.are_outdoors()));
            self.pairs.extend(marks.filter(|(_, both)| both.0 & both.1).map(|(entity, _)| (index, entity)));
        }
        self.pairs.iter().for_each(|&(_, entity)| self.seen[entity as usize] = true);
    }

    /// For each live entity, whether [`Self::find`] found it in any view.
    pub fn seen(&self) -> &[bool] {
        &self.seen
    }

    /// Finishes `lists`. `viewer` is where the viewer's light hangs.
    pub fn emit(
        &mut self,
        world: &World,
        live: &Live,
        time: SkyTime,
        viewer: Position,
        lists: &mut DrawLists,
        pool: &Pool,
    ) {
        let entities = live.entities();
        self.make_room(entities, lists);
        self.place_parts(entities, lists, pool);
        add_sky(world, time, lists);
        add_lights(live, viewer, lists);
        let grain = if self.is_worth_sharing() { 1 } else { usize::MAX };
        pool.for_each("list view", lists.views_mut(), grain, |index, view| {
            let before = |index: usize| self.pairs.partition_point(|pair| (pair.0 as usize) < index);
            self.list_view(entities, &self.pairs[before(index)..before(index + 1)], view, pool);
        });
    }

    fn is_worth_sharing(&self) -> bool {
        self.placed.len() >= PARTS_WORTH_SHARING
    }

    /// The entity, and the index among its parts, that one of [`DrawLists::live`] shows.
    pub(crate) fn part_at<'a>(&self, index: u32, live: &'a Live) -> Option<(&'a Entity, u16)> {
        let which = self.starts.partition_point(|&start| start <= index).checked_sub(1)?;
        let entity = live.entities().get(which).filter(|_| (index as usize) < self.placed.len())?;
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
        lists.views_mut().iter_mut().for_each(|view| view.unsorted.reserve(all));
    }

    fn place_parts(&mut self, entities: &[Entity], lists: &mut DrawLists, pool: &Pool) {
        let (starts, eye) = (&self.starts, lists.camera.eye);
        let size = if self.is_worth_sharing() { PARTS_PER_JOB } else { self.placed.len() as u32 };
        let (mut placed, mut instances, mut first) = (&mut self.placed[..], &mut lists.live[..], 0);
        let jobs = iter::from_fn(|| {
            let end = starts.partition_point(|&start| start < starts[first] + size).min(starts.len() - 1);
            let parts = ..(starts[end] - starts[first]) as usize;
            let which = std::mem::replace(&mut first, end)..end;
            Some((which, placed.split_off_mut(parts)?, instances.split_off_mut(parts)?)).filter(|_| parts.end > 0)
        });
        pool.share("place live parts", jobs, |(which, placed, instances)| {
            let at = |entity: usize| (starts[entity] - starts[which.start]) as usize;
            for entity in which.clone().filter(|&entity| at(entity) < at(entity + 1)) {
                entities.get(entity + 3).inspect(|later| prefetch(*later));
                if let Some(next) = entities.get(entity + 1).filter(|_| self.seen[entity + 1]) {
                    prefetch(next.drawn());
                    prefetch(next.first_levels());
                    prefetch(&next.parts[..]);
                }
                let parts = at(entity)..at(entity + 1);
                place(&entities[entity], eye, &mut placed[parts.clone()], &mut instances[parts]);
            }
        });
    }
}
