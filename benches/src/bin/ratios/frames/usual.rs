//! The usual design: one thread, a struct for each part, and for each a frustum test, a detail level and a draw call.
//!
//! It has our flood, meshes, sky, poses, shaders and passes. It rejects whole landblocks and entities first, queues draws by
//! pipeline and texture array, and keeps static transforms on the device, so a part costs one call and no binding.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use storm_assets::{Cover, Instance, Mesh, Page, Run, Shape, Transform};
use storm_jobs::Pool;
use storm_visibility::{
    Camera, Command, Culling, Draw, DrawLists, FIRST_LIVE_INSTANCE, Flood, Frustum, LiveDraws, View, is_ground_coarse,
    is_lost_in_fog,
};
use storm_world::{Atmosphere, Block, Entity, SkyTime, World};
use ultraviolet::Vec3;

use super::stage::{Design, Stage};

struct Part {
    shape: Arc<Shape>,
    centre: Vec3,
    radius: f32,
    sort_centre: Vec3,
    inverse_scale: f32,
    instance: u32,
    /// The last view that drew it, because a part may be in several rooms.
    drawn_in: u32,
}

struct Landblock {
    block: Arc<Block>,
    centre: Vec3,
    half_size: Vec3,
    parts: Vec<Part>,
}

/// A part of a live entity, in this frame.
struct Posed {
    part: u16,
    level: u16,
    centre_from_eye: Vec3,
    radius: f32,
    distance: f32,
    instance: u32,
}

/// The solid kinds of cover.
const COVERS: [Cover; 4] = [Cover::Detailed, Cover::Opaque, Cover::CutOut, Cover::Ground];

/// A view's render queues.
#[derive(Default)]
struct Queues {
    /// By whether they are clear of the entries, then by cover, then by page.
    solids: Vec<Vec<Draw>>,
    /// Those that are not empty.
    in_use: Vec<usize>,
    blended: Vec<(f32, Run, u32)>,
    is_backwards: bool,
}

impl Queues {
    fn solid(&mut self, run: &Run, instance: u32, is_clear: bool) {
        let queue =
            (usize::from(is_clear) * COVERS.len() + run.cover() as usize) * Page::COUNT + usize::from(run.page());
        if self.solids[queue].is_empty() {
            self.in_use.push(queue);
        }
        self.solids[queue].push(Draw::new(run, instance..instance + 1));
    }

    fn blended(&mut self, run: &Run, instance: u32, distance: f32) {
        self.blended.push((distance, *run, instance));
    }

    /// Empties them into the draws and commands of a view.
    fn flush(&mut self, lists: &mut DrawLists, view: usize) {
        let (mut draws, view) = (std::mem::take(&mut lists.draws), &mut lists.views_mut()[view]);
        let mut add = |cover: Cover, page: u8, is_clear: bool, more: &[Draw]| {
            let (tests_entry, first) = (view.layer > 0 && !is_clear, draws.len() as u32);
            draws.extend_from_slice(more);
            match view
                .commands
                .last_mut()
                .filter(|it| (it.cover, it.page, it.tests_entry) == (cover, page, tests_entry))
            {
                Some(last) => last.draws.end = draws.len() as u32,
                None => view.commands.push(Command { cover, page, tests_entry, draws: first..draws.len() as u32 }),
            }
        };
        self.in_use.sort_unstable();
        if self.is_backwards {
            self.in_use.reverse();
            self.solids.iter_mut().for_each(|queue| queue.reverse());
        }
        for queue in self.in_use.drain(..) {
            let (kind, page) = (queue / Page::COUNT, (queue % Page::COUNT) as u8);
            add(COVERS[kind % COVERS.len()], page, kind >= COVERS.len(), &self.solids[queue]);
            self.solids[queue].clear();
        }
        // Distances are not negative, so their bits are in the same order.
        self.blended.sort_by_key(|(distance, run, _)| (run.cover(), std::cmp::Reverse(distance.to_bits())));
        for (_, run, instance) in self.blended.drain(..) {
            add(run.cover(), run.page(), false, &[Draw::new(&run, instance..instance + 1)]);
        }
        lists.draws = draws;
    }

    fn mesh(&mut self, mesh: &Mesh, instance: u32, distance: f32, is_clear: bool) {
        mesh.solid.iter().for_each(|run| self.solid(run, instance, is_clear));
        mesh.blended.iter().for_each(|blended| self.blended(&blended.run, instance, distance));
    }

    fn part(&mut self, part: &Part, eye: Vec3, is_clear: bool) {
        let distance = (part.sort_centre - eye).mag();
        if let Some(mesh) = part.shape.mesh_at(distance * part.inverse_scale) {
            self.mesh(mesh, part.instance, distance, is_clear);
        }
    }
}

pub(super) struct Usual {
    serial: Pool,
    /// By the world's slots.
    landblocks: Vec<Option<Landblock>>,
    flood: Flood,
    lists: DrawLists,
    /// It is shown no entities, and so adds only the sky and the lights.
    sky: LiveDraws,
    views_drawn: u32,
    /// Of the windows into one view.
    frusta: Vec<Frustum>,
    seen: Vec<u32>,
    /// Each view with each entity in it.
    sightings: Vec<(usize, usize)>,
    posed: Vec<Posed>,
    /// For each entity, its place among those.
    ranges: Vec<Range<usize>>,
    queues: Queues,
}

impl Landblock {
    fn new(block: &Arc<Block>) -> Self {
        let part = |(index, shape): (usize, &Arc<Shape>)| {
            let ((centre, radius), (sort_centre, inverse_scale)) =
                (block.parts.bounds.get(index), block.parts.ranging.get(index));
            let instance = block.first_instance + index as u32;
            Part { shape: shape.clone(), centre, radius, sort_centre, inverse_scale, instance, drawn_in: 0 }
        };
        let parts = block.parts.shapes.iter().enumerate().map(part).collect();
        Self { block: block.clone(), centre: block.bounds.centre(), half_size: block.bounds.half_size(), parts }
    }

    fn draw_outdoors(
        &self,
        world: &World,
        (camera, air, view): (&Camera, &Atmosphere, &View),
        focal: f32,
        frustum: &Frustum,
        queues: &mut Queues,
    ) {
        let eye = camera.eye.seen_from(self.block.landblock);
        if !frustum.meets_box(self.centre - eye, self.half_size) {
            return;
        }
        let is_clear = view.is_clear_of_entries(camera, self.centre - eye, self.half_size);
        if let Some(ground) = &self.block.ground
            && frustum.meets_box(ground.bounds.centre() - eye, ground.bounds.half_size())
        {
            let run = world.ground().triangles(is_ground_coarse(ground, eye, focal));
            queues.solid(&run, ground.words.start(), is_clear);
        }
        if is_lost_in_fog(&self.block.bounds, eye, air) {
            return;
        }
        for part in &self.parts[..self.block.outdoor_parts()] {
            if frustum.meets(part.centre - eye, part.radius) {
                queues.part(part, eye, is_clear);
            }
        }
    }

    fn draw_room(&mut self, room: u32, eye: Vec3, frustum: &Frustum, view_number: u32, queues: &mut Queues) {
        let (cell, instance) = (&self.block.interior.cells[room as usize], self.block.room_instance());
        if let Some(mesh) = &cell.mesh {
            mesh.solid.iter().for_each(|run| queues.solid(run, instance, false));
            mesh.blended.iter().for_each(|pane| queues.blended(&pane.run, instance, (pane.centre - eye).mag()));
        }
        for &index in &cell.parts {
            let part = &mut self.parts[index as usize];
            if part.drawn_in != view_number && frustum.meets(part.centre - eye, part.radius) {
                part.drawn_in = view_number;
                queues.part(part, eye, false);
            }
        }
    }
}

fn is_in(entity: &Entity, view: &View, world: &World, flood: &Flood) -> bool {
    if view.is_outdoors() {
        return entity.is_outdoors();
    }
    entity.rooms().iter().any(|&(landblock, room)| {
        flood.rooms_of(view).any(|it| it.room == room && world.landblock_of(it.slot as usize) == Some(landblock))
    })
}

impl Usual {
    pub(super) fn new(world: &World) -> Self {
        let landblocks = world.slots().iter().map(|slot| slot.as_ref().map(Landblock::new)).collect();
        let (flood, lists, sky, views_drawn, frusta, seen, sightings, posed, ranges) = Default::default();
        let queues = Queues { solids: vec![Vec::new(); 2 * COVERS.len() * Page::COUNT], ..Queues::default() };
        Self {
            serial: Pool::new(1),
            landblocks,
            flood,
            lists,
            sky,
            views_drawn,
            frusta,
            seen,
            sightings,
            posed,
            ranges,
            queues,
        }
    }

    fn find_entities(&mut self, Stage { world, live, .. }: &Stage, camera: &Camera) {
        let (entities, eye) = (live.entities(), camera.eye.seen_from(world.centre()));
        self.seen.clear();
        self.sightings.clear();
        for (number, view) in self.lists.views().iter().enumerate().filter(|_| !entities.is_empty()) {
            self.frusta.clear();
            self.frusta.extend(view.window_frusta(camera));
            let frustum = view.frustum(camera);
            for (index, entity) in entities.iter().enumerate() {
                let (centre, radius) = live.spheres().get(index);
                let meets = |frustum: &Frustum| frustum.meets(centre - eye, radius);
                let is_in_view = meets(&frustum) && (self.frusta.is_empty() || self.frusta.iter().any(meets));
                if is_in_view && is_in(entity, view, world, &self.flood) {
                    self.seen.push(index as u32);
                    self.sightings.push((number, index));
                }
            }
        }
        self.seen.sort_unstable();
        self.seen.dedup();
    }

    fn place_parts(&mut self, entity: &Entity, camera: &Camera) {
        let (landblock, object) = (entity.position.cell.landblock(), entity.pose());
        let eye = camera.eye.seen_from(landblock);
        for &index in entity.drawn() {
            let live = &entity.parts[usize::from(index)];
            if live.look.opacity == 0 {
                continue;
            }
            let ((pose, scale), shape) = (live.part.placed(&object, entity.scale), &live.part.shape);
            let transform = Transform::new(&pose, scale);
            let ((centre, radius), distance) =
                (shape.sphere(&transform, scale), (transform.apply(shape.sort_centre) - eye).mag());
            self.posed.push(Posed {
                part: index,
                level: shape.level_at(distance / scale.z.abs()) as u16,
                centre_from_eye: centre - eye,
                radius,
                distance,
                instance: FIRST_LIVE_INSTANCE + self.lists.live.len() as u32,
            });
            self.lists.live.push(Instance {
                look: live.look,
                ..Instance::new(transform, landblock, shape.materials, entity.lighting())
            });
        }
    }

    fn fill_view(&mut self, number: usize, Stage { world, live, .. }: &Stage, camera: &Camera) {
        let (view, air, queues) = (&self.lists.views()[number], &self.lists.atmosphere, &mut self.queues);
        let (frustum, rooms, focal) = (view.frustum(camera), self.flood.rooms_of(view), camera.focal_pixels());

        self.views_drawn += 1;
        if view.is_outdoors() {
            self.landblocks
                .iter()
                .flatten()
                .for_each(|it| it.draw_outdoors(world, (camera, air, view), focal, &frustum, queues));
        }
        for reached in rooms {
            if let Some(landblock) = &mut self.landblocks[reached.slot as usize] {
                let eye = camera.eye.seen_from(landblock.block.landblock);
                landblock.draw_room(reached.room, eye, &reached.frustum(camera), self.views_drawn, queues);
            }
        }
        for &(_, index) in self.sightings.iter().filter(|sighting| sighting.0 == number) {
            let (entity, posed) = (&live.entities()[index], &self.posed[self.ranges[index].clone()]);
            for posed in posed.iter().filter(|posed| frustum.meets(posed.centre_from_eye, posed.radius)) {
                let live = &entity.parts[usize::from(posed.part)];
                let Some(mesh) = &live.part.shape.levels[usize::from(posed.level)].mesh else { continue };
                if live.look.opacity == u8::MAX {
                    queues.mesh(mesh, posed.instance, posed.distance, false);
                } else {
                    let runs = mesh.solid.iter().chain(mesh.blended.iter().map(|blended| &blended.run));
                    runs.for_each(|run| queues.blended(&run.without_depth(), posed.instance, posed.distance));
                }
            }
        }
        queues.flush(&mut self.lists, number);
    }
}

impl Design for Usual {
    fn pool(&self) -> &Pool {
        &self.serial
    }

    fn lists(&self) -> &DrawLists {
        &self.lists
    }

    fn set_backwards(&mut self, is_on: bool) {
        self.queues.is_backwards = is_on;
    }

    fn contents(&self) -> Vec<(usize, Draw)> {
        let views = self.lists.views().iter().enumerate();
        views
            .flat_map(|(number, view)| {
                view.commands.iter().flat_map(|it| self.lists.draws_of(it)).map(move |draw| (number, *draw))
            })
            .collect()
    }

    fn record(&mut self, stage: &mut Stage, camera: &Camera) -> Result<u32> {
        let mut culling = Culling::default();
        culling.skyline = false;
        self.flood.run(&stage.world, camera, stage.atmosphere(), culling, &mut self.lists);
        self.lists.details = stage.world.assets.details();
        stage.live.relist(&stage.world, &self.serial);
        self.find_entities(stage, camera);
        stage.pose(&self.seen, &self.serial);
        self.sky.emit(&stage.world, &stage.live, SkyTime::NOON, camera.eye, &mut self.lists, &self.serial);
        self.posed.clear();
        self.ranges.resize(stage.live.entities().len(), 0..0);
        for rank in 0..self.seen.len() {
            let (index, first) = (self.seen[rank] as usize, self.posed.len());
            self.place_parts(&stage.live.entities()[index], camera);
            self.ranges[index] = first..self.posed.len();
        }
        (0..self.lists.views().len()).for_each(|number| self.fill_view(number, stage, camera));
        Ok(stage.renderer.record_directly(&self.lists, &self.serial)?)
    }
}
