//! The usual design: one thread, a struct for each part, and for each a frustum test, a detail level and a draw call.
//!
//! It has our flood, poses, shaders and passes. It rejects whole landblocks and entities first, queues draws by
//! pipeline and texture array, and keeps static transforms on the device, so a part costs one call and no binding.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use storm_assets::{Instance, Mesh, Run, Shape, Transform};
use storm_jobs::Pool;
use storm_visibility::{
    Camera, Culling, Draw, DrawLists, FIRST_LIVE_INSTANCE, Flood, Frustum, LiveDraws, View, is_ground_coarse,
};
use storm_world::{Block, Entity, SkyTime, World};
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

/// A view's render queues.
struct Queues<'a> {
    view: &'a mut View,
    blended: &'a mut Vec<(f32, Draw)>,
}

impl Queues<'_> {
    fn solid(&mut self, run: &Run, instance: u32, is_clear: bool) {
        self.view.batches[usize::from(is_clear)][usize::from(run.batch)].push(Draw::new(run, instance..instance + 1));
    }

    fn blended(&mut self, run: &Run, instance: u32, distance: f32) {
        self.blended.push((distance, Draw::new(run, instance..instance + 1)));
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
    seen: Vec<bool>,
    /// Each view with each entity in it.
    sightings: Vec<(usize, usize)>,
    posed: Vec<Posed>,
    /// For each entity, its place among those.
    ranges: Vec<Range<usize>>,
    blended: Vec<(f32, Draw)>,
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

    fn draw_outdoors(&self, world: &World, camera: &Camera, focal: f32, frustum: &Frustum, queues: &mut Queues<'_>) {
        let eye = camera.eye.seen_from(self.block.landblock);
        if !frustum.meets_box(self.centre - eye, self.half_size) {
            return;
        }
        let is_clear = queues.view.is_clear_of_entries(camera, self.centre - eye, self.half_size);
        if let Some(ground) = &self.block.ground
            && frustum.meets_box(ground.bounds.centre() - eye, ground.bounds.half_size())
        {
            let run = world.ground().triangles(is_ground_coarse(ground, eye, focal));
            queues.solid(&run, ground.words.start(), is_clear);
        }
        for part in &self.parts[..self.block.outdoor_parts()] {
            if frustum.meets(part.centre - eye, part.radius) {
                queues.part(part, eye, is_clear);
            }
        }
    }

    fn draw_room(&mut self, room: u32, eye: Vec3, frustum: &Frustum, view_number: u32, queues: &mut Queues<'_>) {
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
        let (flood, lists, sky, views_drawn, frusta, seen, sightings, posed, ranges, blended) = Default::default();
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
            blended,
        }
    }

    fn find_entities(&mut self, Stage { world, live, .. }: &Stage, camera: &Camera) {
        let (entities, eye) = (live.entities(), camera.eye.seen_from(world.centre()));
        self.seen.clear();
        self.seen.resize(entities.len(), false);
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
                    self.seen[index] = true;
                    self.sightings.push((number, index));
                }
            }
        }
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
            self.lists
                .live
                .push(Instance { look: live.look, ..Instance::new(transform, landblock, entity.lighting()) });
        }
    }

    fn fill_view(&mut self, number: usize, Stage { world, live, .. }: &Stage, camera: &Camera) {
        let view = &mut self.lists.views_mut()[number];
        let (frustum, rooms, focal) = (view.frustum(camera), self.flood.rooms_of(view), camera.focal_pixels());
        let mut queues = Queues { view, blended: &mut self.blended };
        self.views_drawn += 1;
        if queues.view.is_outdoors() {
            self.landblocks
                .iter()
                .flatten()
                .for_each(|it| it.draw_outdoors(world, camera, focal, &frustum, &mut queues));
        }
        for reached in rooms {
            if let Some(landblock) = &mut self.landblocks[reached.slot as usize] {
                let eye = camera.eye.seen_from(landblock.block.landblock);
                landblock.draw_room(reached.room, eye, &reached.frustum(camera), self.views_drawn, &mut queues);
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
                    runs.for_each(|run| queues.blended(run, posed.instance, posed.distance));
                }
            }
        }
        // Distances are not negative, so their bits are in the same order.
        queues.blended.sort_by_key(|(distance, _)| std::cmp::Reverse(distance.to_bits()));
        queues.view.blended.splice(0..0, queues.blended.drain(..).map(|(_, draw)| draw));
    }
}

impl Design for Usual {
    fn pool(&self) -> &Pool {
        &self.serial
    }

    fn lists(&self) -> &DrawLists {
        &self.lists
    }

    fn record(&mut self, stage: &mut Stage, camera: &Camera) -> Result<u32> {
        self.flood.run(&stage.world, camera, Culling::default(), &mut self.lists);
        (self.lists.atmosphere, self.lists.ground_class) = (stage.atmosphere(), stage.world.ground().class);
        self.lists.details = stage.world.assets.details();
        stage.live.relist(&stage.world, &self.serial);
        self.find_entities(stage, camera);
        stage.pose(&self.seen, &self.serial);
        self.sky.emit(&stage.world, &stage.live, SkyTime::NOON, camera.eye, &mut self.lists, &self.serial);
        self.posed.clear();
        self.ranges.clear();
        for (index, entity) in stage.live.entities().iter().enumerate() {
            let first = self.posed.len();
            if self.seen[index] {
                self.place_parts(entity, camera);
            }
            self.ranges.push(first..self.posed.len());
        }
        (0..self.lists.views().len()).for_each(|number| self.fill_view(number, stage, camera));
        Ok(stage.renderer.record_directly(&self.lists, &self.serial)?)
    }
}
