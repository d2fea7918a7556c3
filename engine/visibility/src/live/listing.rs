//! Turns the placed parts in a view into its draws.

use storm_assets::{Cover, Run};
use storm_jobs::Pool;
use storm_vectors::prefetch;
use storm_world::{Entity, Live};
use ultraviolet::Vec3;

use super::{LiveDraws, Placed};
use crate::lists::FIRST_LIVE_INSTANCE;
use crate::{DrawLists, View};

/// With fewer entities, a view's solid draws are listed sooner than a worker could take them over.
const ENTITIES_WORTH_SHARING: usize = 384;

impl Placed {
    fn is_fading(&self) -> bool {
        (1..u8::MAX).contains(&self.opacity)
    }
}

impl LiveDraws {
    /// Adds the entities of `pairs` to `view`, and sorts its blended draws. The two kinds of draw share nothing, so a
    /// crowd's are listed side by side.
    pub(super) fn list_view(&self, entities: &[Entity], pairs: &[(u32, u32)], view: &mut View, pool: &Pool) {
        let View { solid, blended, .. } = view;
        let list_blended = || {
            self.each_run::<true>(entities, pairs, |run, instance, placed| {
                blended.add(&if placed.is_fading() { run.without_depth() } else { *run }, instance, placed.distance)
            });
            blended.sort();
        };
        let list_solid = || {
            self.each_run::<false>(entities, pairs, |run, instance, _| {
                solid.add(run, instance..instance + 1, false);
            });
        };
        pool.join("list solid and blended", pairs.len() >= ENTITIES_WORTH_SHARING, list_blended, list_solid);
    }

    /// Adds the figures that the sun sees to its nearest map. `eye` is measured as their spheres are.
    pub(super) fn list_casters(&self, live: &Live, eye: Vec3, lists: &mut DrawLists) {
        let pairs = &self.pairs[self.pairs.partition_point(|pair| (pair.0 as usize) < lists.views().len())..];
        for &(_, entity) in pairs {
            let (centre, radius) = live.spheres().get(entity as usize);
            lists.shadows.make_room_for(&lists.camera, centre - eye, radius);
        }
        let mut add = |run: &Run, instance: u32, placed: &Placed| {
            if run.cover() != Cover::Blended && !placed.is_fading() {
                lists.shadows.figures.solid.add(run, instance..instance + 1, false);
            }
        };
        self.each_run::<false>(live.entities(), pairs, &mut add);
        self.each_run::<true>(live.entities(), pairs, add);
    }

    /// Those that are drawn `BLENDED`, or else those that are drawn solid.
    #[inline]
    fn each_run<const BLENDED: bool>(
        &self,
        entities: &[Entity],
        pairs: &[(u32, u32)],
        mut add: impl FnMut(&Run, u32, &Placed),
    ) {
        for (place, &(_, which)) in pairs.iter().enumerate() {
            let ahead = |by: usize| pairs.get(place + by).map(|pair| &entities[pair.1 as usize]);
            ahead(4).inspect(|later| prefetch(*later));
            ahead(2).filter(|next| next.has_runs(BLENDED)).inspect(|next| prefetch(next.first_runs()));
            let (entity, parts) = (&entities[which as usize], &self.placed[self.parts_of(which as usize)]);
            if !(entity.has_runs(BLENDED) || (BLENDED && parts.iter().any(Placed::is_fading))) {
                continue;
            }
            let (first, mut later_runs) =
                (FIRST_LIVE_INSTANCE + self.parts_of(which as usize).start as u32, entity.first_runs());
            for (index, placed) in parts.iter().enumerate() {
                let runs;
                (runs, later_runs) = later_runs.split_at(placed.first_runs.into());
                let mut offer = |run: &Run| {
                    if (run.cover().is_blended() || placed.is_fading()) == BLENDED {
                        add(run, first + index as u32, placed);
                    }
                };
                match placed.level {
                    _ if placed.opacity == 0 => {}
                    0 => runs.iter().for_each(offer),
                    level => {
                        let shape = &entity.parts[usize::from(entity.drawn()[index])].part.shape;
                        let runs = shape.levels[usize::from(level)].mesh.iter().flat_map(|mesh| mesh.runs());
                        runs.for_each(|run| offer(&run));
                    }
                }
            }
        }
    }
}
