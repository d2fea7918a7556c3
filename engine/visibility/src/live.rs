//! What is written anew each frame: live entities, the sky and moving lights.

mod contacts;
mod fades;
mod lamps;
mod lights;
mod listing;
mod placing;
mod sky;

use std::iter;
use std::ops::Range;

use bytemuck::Zeroable;
use storm_assets::{Instance, Page};
use storm_geometry::Position;
use storm_jobs::Pool;
use storm_vectors::prefetch;
use storm_world::{Entity, Live, SkyTime, World};
use ultraviolet::Vec3;

pub use self::contacts::{Contact, MOST_CONTACTS};
use self::lamps::add_lamps;
pub use self::lamps::{Lamp, Lamps, MOST_PIXEL_LAMPS};
use self::lights::add_lights;
use self::placing::{Placed, place};
use self::sky::add_sky;
use crate::camera::USUAL_NEAR;
use crate::fading::MOST_FADING;
use crate::kernels::mark_visible;
use crate::{Camera, DrawLists, Flood, Frustum, Rect, View};

/// About 10 µs of work.
const PARTS_PER_JOB: u32 = 1024;
/// Fewer are listed sooner than a worker could wake and fetch them.
const PARTS_WORTH_SHARING: usize = 8192;

/// Finds the live entities in view and, once they have been posed, draws them.
#[derive(Default)]
pub struct LiveDraws {
    /// The indices of the entities in any view, rising.
    seen: Vec<u32>,
    /// For each of those, its place there.
    ranks: Vec<u32>,
    in_frustum: Vec<bool>,
    in_window: Vec<bool>,
    /// Each view with each entity in it. The sun's comes after the lists' own.
    pairs: Vec<(u32, u32)>,
    /// One for each of the lists' first live instances.
    placed: Vec<Placed>,
    /// Where each seen entity's parts start there, and then where the last one's end.
    starts: Vec<u32>,
}

impl LiveDraws {
    /// After the flood: which entities are in which views.
    pub fn find(&mut self, world: &World, live: &Live, flood: &Flood, lists: &DrawLists) {
        let (entities, eye) = (live.entities(), lists.camera.eye.seen_from(world.centre()));
        self.ranks.resize(entities.len(), 0);
        self.in_frustum.resize(entities.len(), false);
        self.in_window.resize(entities.len(), false);
        self.pairs.clear();
        self.pairs.reserve(4 * entities.len());
        for (index, view) in (0..).zip(lists.views()).filter(|_| !entities.is_empty()) {
            if view.is_outdoors() {
                self.find_outdoors(live, eye, (index, view), lists);
                continue;
            }
            let (frustum, first) = (view.frustum(&lists.camera), self.pairs.len());
            let meets = |&entity: &u32| {
                let (centre, radius) = live.spheres().get(entity as usize);
                frustum.meets(centre - eye, radius)
            };
            for reached in flood.rooms_of(view) {
                let Some(landblock) = world.landblock_of(reached.slot as usize) else { continue };
                self.pairs.extend(live.in_room(landblock, reached.room).filter(meets).map(|entity| (index, entity)));
            }
            self.pairs[first..].sort_unstable();
        }
        self.find_casters(live, eye, lists);
        // One that touches several rooms has been found in each.
        self.pairs.dedup();
        self.seen.clear();
        self.seen.reserve(self.pairs.capacity());
        self.seen.extend(self.pairs.iter().map(|pair| pair.1));
        self.seen.sort_unstable();
        self.seen.dedup();
        (0..).zip(&self.seen).for_each(|(rank, &entity)| self.ranks[entity as usize] = rank);
    }

    /// `eye` is measured as the entities' spheres are.
    fn find_outdoors(&mut self, live: &Live, eye: Vec3, (index, view): (u32, &View), lists: &DrawLists) {
        let vectors = lists.culling.vectors();
        mark_visible(vectors, live.spheres(), &view.frustum(&lists.camera), eye, &mut self.in_frustum);
        if view.layer > 0 && self.in_frustum.contains(&true) {
            self.in_frustum.fill(false);
            for window in view.window_frusta(&lists.camera) {
                mark_visible(vectors, live.spheres(), &window, eye, &mut self.in_window);
                self.in_frustum.iter_mut().zip(&self.in_window).for_each(|(any, this)| *any |= this);
            }
        }
        let marks = (0..).zip(self.in_frustum.iter().zip(live.are_outdoors()));
        let shows = |&entity: &u32| {
            let (centre, radius) = live.spheres().get(entity as usize);
            !view.skyline.hides_cylinder(centre - eye + Vec3::unit_z() * radius, radius)
        };
        let in_frustum = marks.filter(|(_, both)| both.0 & both.1).map(|(entity, _)| entity);
        self.pairs.extend(in_frustum.filter(shows).map(|entity| (index, entity)));
    }

    /// A figure may be out of view, and its shadow in.
    fn find_casters(&mut self, live: &Live, eye: Vec3, lists: &DrawLists) {
        let rects = lists.views().iter().filter(|view| view.is_outdoors()).map(|view| view.rect);
        let Some(rect) = rects.reduce(Rect::union).filter(|_| lists.shadows.are_cast) else { return };
        let frustum = Frustum::new(&lists.camera, rect, 0.0);
        let casts = |&entity: &usize| {
            let (centre, radius) = live.spheres().get(entity);
            live.are_outdoors()[entity] && radius > 0.0 && lists.shadows.may_shade(&frustum, centre - eye, radius)
        };
        let sun = lists.views().len() as u32;
        self.pairs.extend((0..live.entities().len()).filter(casts).map(|entity| (sun, entity as u32)));
    }

    /// The rising indices of the live entities that [`Self::find`] found in any view.
    pub fn seen(&self) -> &[u32] {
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
        let (entities, culling) = (live.entities(), lists.culling);
        self.make_room(live, lists);
        self.place_parts(entities, lists, pool);
        add_sky(world, time, culling.sky, lists);
        add_lights(live, viewer, lists);
        add_lamps(world, live, viewer, lists);
        self.add_contacts(entities, lists);
        if lists.effects.fades {
            self.add_fades(world, entities, lists);
        }
        self.list_casters(live, lists.camera.eye.seen_from(world.centre()), lists);
        lists.seconds = time.seconds;
        let grain = if self.is_worth_sharing() { 1 } else { usize::MAX };
        pool.for_each("list view", lists.views_mut(), grain, |index, view| {
            let before = |index: usize| self.pairs.partition_point(|pair| (pair.0 as usize) < index);
            self.list_view(entities, &self.pairs[before(index)..before(index + 1)], view, pool);
        });
        lists.join(culling);
        if culling.near_plane && self.is_eye_clear(world, live, &lists.camera) {
            lists.near = USUAL_NEAR;
        }
    }

    /// Whether a near plane at [`USUAL_NEAR`] would cut nothing.
    fn is_eye_clear(&self, world: &World, live: &Live, camera: &Camera) -> bool {
        let reach = camera.reach_of(USUAL_NEAR);
        let is_near = |&entity: &u32| {
            let (centre, radius) = live.spheres().get(entity as usize);
            (centre - camera.eye.seen_from(world.centre())).mag_sq() < (radius + reach).powi(2)
        };
        !self.seen.iter().any(is_near) && world.is_clear_round(camera.eye, reach)
    }

    fn is_worth_sharing(&self) -> bool {
        self.placed.len() >= PARTS_WORTH_SHARING
    }

    /// The entity, and the index among its parts, that one of [`DrawLists::live`] shows.
    pub(crate) fn part_at<'a>(&self, index: u32, live: &'a Live) -> Option<(&'a Entity, u16)> {
        let which = self.starts.partition_point(|&start| start <= index).checked_sub(1)?;
        let entity = live.entities().get(*self.seen.get(which)? as usize)?;
        Some((entity, *entity.drawn().get((index - self.starts[which]) as usize)?))
    }

    fn parts_of(&self, entity: usize) -> Range<usize> {
        let rank = self.ranks[entity] as usize;
        self.starts[rank] as usize..self.starts[rank + 1] as usize
    }

    /// Any part may come into view and blend, so the lists grow when entities arrive and not as they move about.
    fn make_room(&mut self, live: &Live, lists: &mut DrawLists) {
        let (mut in_view, all) = (0, live.part_count());
        self.starts.clear();
        self.starts.reserve(live.entities().len() + 1);
        self.starts.push(0);
        self.starts.extend(self.seen.iter().map(|&entity| {
            in_view += live.entities()[entity as usize].drawn().len();
            in_view as u32
        }));
        self.placed.reserve(all.saturating_sub(self.placed.len()));
        self.placed.resize(in_view, Placed::default());
        // A veiled draw of the sky has two instances.
        let others =
            2 * lists.sky.capacity() + lists.mirrored_sky.capacity() + usize::from(lists.effects.fades) * MOST_FADING;
        lists.live.reserve((all + others).saturating_sub(lists.live.len()));
        if lists.effects.shadows {
            lists.shadows.figures.solid.reserve(all);
            lists.shadows.figures.commands.reserve(Page::COUNT);
        }
        lists.live.resize(in_view, Instance::zeroed());
        lists.views_mut().iter_mut().for_each(|view| {
            view.solid.reserve(all);
            view.blended.reserve(all)
        });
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
            let at = |rank: usize| (starts[rank] - starts[which.start]) as usize;
            let entity = |rank: usize| self.seen.get(rank).map(|&entity| &entities[entity as usize]);
            for rank in which.clone().filter(|&rank| at(rank) < at(rank + 1)) {
                entity(rank + 3).inspect(|later| prefetch(*later));
                if let Some(next) = entity(rank + 1) {
                    prefetch(next.drawn());
                    prefetch(next.first_levels());
                    prefetch(&next.parts[..]);
                }
                let parts = at(rank)..at(rank + 1);
                place(&entities[self.seen[rank] as usize], eye, &mut placed[parts.clone()], &mut instances[parts]);
            }
        });
    }
}
