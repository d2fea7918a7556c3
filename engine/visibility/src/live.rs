//! What is written anew each frame: live entities, the sky and moving lights.

use bytemuck::Zeroable;
use storm_assets::{Instance, Lighting, Part, PointLight, Run, Transform};
use storm_geometry::{Pose, Position};
use storm_jobs::Pool;
use storm_world::{Entity, LivePart, SkyTime, World};
use ultraviolet::Vec3;

use crate::kernels::mark_visible;
use crate::lists::FIRST_LIVE_INSTANCE;
use crate::{Draw, DrawLists, Flood, Frustum, MOST_MOVING_LIGHTS, View};

/// About 30 µs of work.
const PARTS_PER_JOB: usize = 2048;
/// Lights farther than this beyond their own range are not considered.
const LIGHT_SEARCH_METRES: f32 = 100.0;

/// A part of an entity that is in view.
#[derive(Clone, Copy, Default)]
pub(crate) struct Posed {
    pub(crate) entity: u32,
    pub(crate) part: u16,
    pub(crate) level: u16,
    distance: f32,
    /// Most parts are one run. Noting it while the mesh is at hand spares the serial step four cache misses.
    only_run: Option<(Run, bool)>,
}

/// Each run of a part's detail level, and whether it is blended.
fn runs(LivePart { part, look }: &LivePart, level: u16) -> impl Iterator<Item = (Run, bool)> {
    let (mesh, is_faded) = (part.shape.levels[usize::from(level)].mesh.as_deref(), look.opacity < u8::MAX);
    mesh.into_iter().flat_map(move |mesh| {
        mesh.solid.iter().map(move |&run| (run, is_faded)).chain(mesh.blended.iter().map(|blended| (blended.run, true)))
    })
}

/// Finds the live entities in view and, once they have been posed, draws them.
#[derive(Default)]
pub struct LiveDraws {
    seen: Vec<bool>,
    in_frustum: Vec<bool>,
    /// Each view with each entity in it.
    pairs: Vec<(u32, u32)>,
    /// One for each of the lists' first live instances.
    pub(crate) posed: Vec<Posed>,
    /// Where each entity's parts start and end there.
    ranges: Vec<(u32, u32)>,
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

impl LiveDraws {
    /// After the flood: which entities are in which views.
    pub fn find(&mut self, world: &World, flood: &Flood, lists: &DrawLists) {
        let (entities, eye) = (world.live.entities(), lists.camera.eye.seen_from(world.centre()));
        self.seen.clear();
        self.seen.resize(entities.len(), false);
        self.in_frustum.resize(entities.len(), false);
        self.pairs.clear();
        for (index, view) in (0..).zip(lists.views()).filter(|_| !entities.is_empty()) {
            mark_visible(world.live.spheres(), &Frustum::new(&lists.camera, view.rect, 0.0), eye, &mut self.in_frustum);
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
        self.place_parts(world, lists, pool);
        let entities = world.live.entities();
        // Any part may blend in any view, so the lists grow when entities arrive and not as particles drift about.
        let all_parts = entities.iter().map(|entity| entity.parts.len()).sum();
        lists.views_mut().iter_mut().for_each(|view| view.expect_blended(all_parts));
        for &(view, entity) in &self.pairs {
            let (view, (first, end)) = (&mut lists.views_mut()[view as usize], self.ranges[entity as usize]);
            let parts = &entities[entity as usize].parts;
            for (instance, posed) in (FIRST_LIVE_INSTANCE + first..).zip(&self.posed[first as usize..end as usize]) {
                let mut add = |(run, is_blended): (Run, bool)| match is_blended {
                    true => view.add_blended(&run, instance, posed.distance),
                    false => view.batches[0][usize::from(run.batch)].push(Draw::new(&run, instance..instance + 1)),
                };
                match posed.only_run {
                    Some(only) => add(only),
                    None => runs(&parts[usize::from(posed.part)], posed.level).for_each(add),
                }
            }
        }
        add_sky(world, time, lists);
        add_lights(world, viewer, lists);
        lists.views_mut().iter_mut().for_each(View::sort_blended);
    }

    fn place_parts(&mut self, world: &World, lists: &mut DrawLists, pool: &Pool) {
        let (entities, eye) = (world.live.entities(), lists.camera.eye);
        self.posed.clear();
        self.ranges.clear();
        for ((index, entity), &is_seen) in (0..).zip(entities).zip(&self.seen) {
            let first = self.posed.len() as u32;
            if is_seen {
                let drawn = (0..=u16::MAX)
                    .zip(&entity.parts)
                    .filter(|(_, live)| live.look.opacity > 0 && !live.part.shape.bounds.is_empty());
                self.posed.extend(drawn.map(|(part, _)| Posed { entity: index, part, ..Default::default() }));
            }
            self.ranges.push((first, self.posed.len() as u32));
        }
        lists.live.resize(self.posed.len(), Instance::zeroed());

        // A fixed array of shares, because a list of borrowed slices could not be kept from frame to frame.
        let mut shares: [(&mut [Posed], &mut [Instance]); 16] = Default::default();
        let size = self.posed.len().div_ceil(shares.len()).max(PARTS_PER_JOB);
        let count = self.posed.len().div_ceil(size);
        shares
            .iter_mut()
            .zip(self.posed.chunks_mut(size).zip(lists.live.chunks_mut(size)))
            .for_each(|(share, chunks)| *share = chunks);
        pool.for_each("place live parts", &mut shares[..count], 1, |_, (posed, instances)| {
            for (posed, instance) in posed.iter_mut().zip(instances.iter_mut()) {
                let entity = &entities[posed.entity as usize];
                let (LivePart { part, look }, landblock) =
                    (&entity.parts[usize::from(posed.part)], entity.position.cell.landblock());
                let (pose, scale) = part.placed(&entity.pose(), entity.scale);
                *instance = Instance {
                    look: *look,
                    ..Instance::new(Transform::new(&pose, scale), landblock, entity.lighting())
                };
                posed.distance = (instance.transform.apply(part.shape.sort_centre) - eye.seen_from(landblock)).mag();
                posed.level = part.shape.level_at(posed.distance / scale.z.abs()) as u16;
                let mut all = runs(&entity.parts[usize::from(posed.part)], posed.level);
                posed.only_run = all.next().filter(|_| all.next().is_none());
            }
        });
    }
}

fn add_sky(world: &World, time: SkyTime, lists: &mut DrawLists) {
    lists.sky.clear();
    let (eye, is_seen) = (lists.camera.eye, lists.views().iter().any(View::is_outdoors));
    for piece in world.sky.pieces(time, eye.point).take_while(|_| is_seen) {
        for part @ Part { shape, .. } in &piece.model.parts {
            let Some(mesh) = shape.mesh_at(0.0) else { continue };
            let (instance, (pose, scale)) =
                (FIRST_LIVE_INSTANCE + lists.live.len() as u32, part.placed(&piece.pose, 1.0));
            lists.live.push(Instance {
                look: piece.look,
                ..Instance::new(Transform::new(&pose, scale), eye.cell.landblock(), Lighting::OUTDOORS)
            });
            for run in mesh.solid.iter().chain(mesh.blended.iter().map(|blended| &blended.run)) {
                if piece.is_in_front {
                    lists
                        .views_mut()
                        .iter_mut()
                        .filter(|view| view.is_outdoors())
                        .for_each(|view| view.add_blended(run, instance, 0.0));
                } else {
                    lists.sky.push((run.class, Draw::new(run, instance..instance + 1)));
                }
            }
        }
    }
}

fn add_lights(world: &World, viewer: Position, lists: &mut DrawLists) {
    let (landblock, eye) = (lists.camera.eye.cell.landblock(), lists.camera.eye.point);
    let lights = &mut lists.moving_lights;
    lights.clear();
    lights.push(PointLight {
        position: viewer.seen_from(landblock),
        colour: Vec3::one(),
        intensity: 2.25,
        falloff: 10.0,
    });
    for entity in
        world.live.entities().iter().filter(|entity| entity.is_lit && !entity.is_hidden && !entity.rooms().is_empty())
    {
        let pose = Pose { origin: entity.position.seen_from(landblock), rotation: entity.rotation };
        let placed = entity
            .model
            .lights
            .iter()
            .map(|light| PointLight { position: pose.apply(light.position * entity.scale), ..*light });
        lights.extend(placed.filter(|light| (light.position - eye).mag() < light.range() + LIGHT_SEARCH_METRES));
    }
    lights[1..].sort_unstable_by(|a, b| (a.position - eye).mag_sq().total_cmp(&(b.position - eye).mag_sq()));
    lights.truncate(MOST_MOVING_LIGHTS);
}
