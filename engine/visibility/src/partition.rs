//! Fills each view with the static things that it shows: the outdoor sets for the outdoors, the indoor set for rooms.

use std::ops::Range;

use storm_assets::{Batch, Mesh};
use storm_jobs::Pool;
use storm_world::{Block, BlockGround, Group, LARGEST_RADIUS, World};
use ultraviolet::Vec3;

use crate::flood::{SLACK, block_and_eye};
use crate::frustum::InView;
use crate::kernels::{mark_visible, measure};
use crate::{Camera, Culling, Draw, DrawLists, Flood, Frustum, View};

/// Most frames have no more views than this, and fill them sooner than a worker could wake.
const VIEWS_PER_JOB: usize = 6;
/// From this far, a landblock at the edge of the view is drawn whole: that costs less than sorting its parts out.
const WHOLE_BLOCK_METRES: f32 = 1000.0;
/// Coarse ground may be this far from the true ground on the screen, so nothing on it floats or sinks by more.
const COARSE_ERROR_PIXELS: f32 = 1.0;
/// More than any doorway is biased by.
const CLEAR_OF_ENTRY_METRES: f32 = 1.0;

/// Adds terrain, shells, scenery, rooms and their statics to the views that `flood` made.
pub fn partition(world: &World, flood: &Flood, culling: Culling, lists: &mut DrawLists, pool: &Pool) {
    lists.ground_class = world.ground().class;
    let camera = lists.camera;
    pool.for_each("partition view", lists.views_mut(), VIEWS_PER_JOB, |_, view| {
        if view.is_outdoors() {
            fill_outdoors(world, &camera, culling, view)
        } else {
            fill_indoors(world, &camera, flood, culling, view)
        }
    });
}

/// Whether a landblock's ground is drawn with its coarse triangles. `eye` is in its coordinates.
pub fn is_ground_coarse(ground: &BlockGround, eye: Vec3, focal_pixels: f32) -> bool {
    let distance = ground.bounds.distance_to(eye);
    // Light is per vertex, so near ground keeps its vertices even where it is flat.
    distance > WHOLE_BLOCK_METRES && ground.coarse_error * focal_pixels < COARSE_ERROR_PIXELS * distance
}

/// A landblock's parts on their way into a view.
struct Emitter<'a> {
    block: &'a Block,
    eye: Vec3,
    is_clear_of_entries: bool,
}

impl Emitter<'_> {
    #[inline]
    fn emit(&self, mesh: &Mesh, parts: Range<u32>, view: &mut View) {
        let first = self.block.first_instance;
        view.add_solid(mesh, first + parts.start..first + parts.end, self.is_clear_of_entries);
        for blended in &mesh.blended {
            for part in parts.clone() {
                view.add_blended(
                    &blended.run,
                    first + part,
                    (self.block.parts.ranging.get(part as usize).0 - self.eye).mag(),
                );
            }
        }
    }

    /// Emits parts, given in rising order with their meshes, and joins neighbours with the same mesh into one draw.
    fn emit_each<'m>(&self, parts: impl Iterator<Item = (u32, &'m Mesh)>, view: &mut View) {
        let mut run: Option<(&Mesh, Range<u32>)> = None;
        for (part, mesh) in parts {
            match &mut run {
                Some((current, range)) if std::ptr::eq(*current, mesh) && range.end == part => range.end += 1,
                _ => run
                    .replace((mesh, part..part + 1))
                    .into_iter()
                    .for_each(|(mesh, range)| self.emit(mesh, range, view)),
            }
        }
        run.into_iter().for_each(|(mesh, range)| self.emit(mesh, range, view));
    }

    /// Far away, a part's level depends more on its size than on its place, so most are settled in a few runs.
    fn distant_group(&self, group: &Group, (nearest, farthest): (f32, f32), view: &mut View) {
        let (parts, Range { mut start, end }) = (&self.block.parts, group.parts.clone());
        while start < end {
            let inverse_scales = &parts.ranging.radius[start as usize..end as usize];
            let level = &group.shape.levels[group.shape.level_at(nearest * inverse_scales[0])];
            let (mesh, count) = match inverse_scales.partition_point(|&inverse| farthest * inverse < level.until) {
                0 => (group.shape.mesh_at(parts.range_from(start as usize, self.eye)), 1),
                certain => (level.mesh.as_deref(), certain as u32),
            };
            mesh.into_iter().for_each(|mesh| self.emit(mesh, start..start + count, view));
            start += count;
        }
    }

    /// Takes a group whole where it can: when all of it is in view, at one detail level.
    fn outdoor_groups(&self, frustum: &Frustum, is_in_view: bool, view: &mut View) {
        let Self { block, eye, .. } = *self;
        // Widened by more than rounding can move any one part's range.
        let nearest = block.ranging_bounds.distance_to(eye) * 0.9999;
        let farthest = block.ranging_bounds.farthest_from(eye) * 1.0001;
        let is_whole = is_in_view || nearest > WHOLE_BLOCK_METRES;
        let mut columns: Option<(Vec<bool>, Vec<f32>)> = None;
        for group in &block.groups {
            let level = &group.shape.levels[group.shape.level_at(nearest * group.inverse_scales.0)];
            if farthest * group.inverse_scales.1 < level.until && (is_whole || level.mesh.is_none()) {
                level.mesh.iter().for_each(|mesh| self.emit(mesh, group.parts.clone(), view));
                continue;
            }
            if nearest > WHOLE_BLOCK_METRES {
                self.distant_group(group, (nearest, farthest), view);
                continue;
            }
            let (visible, ranges) = &*columns.get_or_insert_with(|| {
                let (mut visible, mut ranges) =
                    (std::mem::take(&mut view.scratch.visible), std::mem::take(&mut view.scratch.ranges));
                visible.resize(block.outdoor_parts(), false);
                ranges.resize(block.outdoor_parts(), 0.0);
                mark_visible(&block.parts.bounds, frustum, eye, &mut visible);
                measure(&block.parts.ranging, eye, &mut ranges);
                (visible, ranges)
            });
            let in_view = group.parts.clone().filter(|&part| visible[part as usize]);
            self.emit_each(in_view.filter_map(|part| Some((part, group.shape.mesh_at(ranges[part as usize])?))), view);
        }
        if let Some(columns) = columns {
            (view.scratch.visible, view.scratch.ranges) = columns;
        }
    }
}

fn fill_outdoors(world: &World, camera: &Camera, culling: Culling, view: &mut View) {
    let frustum = Frustum::new(camera, view.rect, view.entry_depths.0);
    let [for_blocks, for_parts] =
        [culling.landblocks, culling.parts].map(|is_on| if is_on { frustum } else { Frustum::ALL });
    let mut slots = std::mem::take(&mut view.scratch.slots);
    slots.resize(world.slots().len(), false);
    mark_visible(world.slot_spheres(), &for_blocks, camera.eye.seen_from(world.centre()), &mut slots);
    let (focal_pixels, triangles) =
        (camera.focal_pixels(), [false, true].map(|coarse| world.ground().triangles(coarse)));
    let slots_with_objects = (2 * culling.object_radius.min(LARGEST_RADIUS) as usize + 1).pow(2);

    for slot in (0..slots.len()).filter(|&slot| slots[slot]) {
        let Some((block, eye)) = block_and_eye(world, camera, slot) else { continue };
        let in_view = for_blocks.classify(&block.bounds, eye);
        if in_view == InView::None {
            continue;
        }
        let nearest_depth =
            || camera.forward.dot(block.bounds.centre() - eye) - camera.forward.abs().dot(block.bounds.half_size());
        let is_clear_of_entries =
            view.layer > 0 && view.is_alone_in_layer && nearest_depth() > view.entry_depths.1 + CLEAR_OF_ENTRY_METRES;
        if let Some(ground) = &block.ground
            && (in_view == InView::All || for_blocks.classify(&ground.bounds, eye) != InView::None)
        {
            let (run, words) =
                (&triangles[usize::from(is_ground_coarse(ground, eye, focal_pixels))], ground.words.start());
            view.batches[usize::from(is_clear_of_entries)][Batch::Ground.index()]
                .push(Draw::new(run, words..words + 1));
        }
        // The flood opens a shell's doorways at any distance, so a landblock with buildings keeps its objects.
        if slot < slots_with_objects || !block.buildings.is_empty() {
            Emitter { block, eye, is_clear_of_entries }.outdoor_groups(
                &for_parts,
                in_view == InView::All && culling.landblocks,
                view,
            );
        }
    }
    view.scratch.slots = slots;
}

fn fill_indoors(world: &World, camera: &Camera, flood: &Flood, culling: Culling, view: &mut View) {
    let (zone, axes) = (view.zone, camera.pixel_axes());
    let mut parts = std::mem::take(&mut view.scratch.parts);
    parts.clear();
    for reached in flood.reached()[view.cells.clone()].iter().filter(|reached| reached.zone == zone) {
        let Some((block, eye)) = block_and_eye(world, camera, reached.slot as usize) else { continue };
        let (cell, instance) = (&block.interior.cells[reached.room as usize], block.room_instance());
        if let Some(mesh) = &cell.mesh {
            view.add_solid(mesh, instance..instance + 1, false);
            mesh.blended.iter().for_each(|pane| view.add_blended(&pane.run, instance, (pane.centre - eye).mag()));
        }
        if !cell.parts.is_empty() {
            let frustum =
                if culling.parts { Frustum::from_axes(axes, reached.rect, reached.near - SLACK) } else { Frustum::ALL };
            let in_view = cell.parts.iter().filter(|&&part| {
                let (centre, radius) = block.parts.bounds.get(part as usize);
                frustum.meets(centre - eye, radius)
            });
            parts.extend(in_view.map(|&part| (reached.slot, part)));
        }
    }
    // A part that spans rooms is drawn once, or it would blend twice.
    parts.sort_unstable();
    parts.dedup();
    for of_slot in parts.chunk_by(|a, b| a.0 == b.0) {
        let Some((block, eye)) = block_and_eye(world, camera, of_slot[0].0 as usize) else { continue };
        let mesh = |part: usize| block.parts.shapes[part].mesh_at(block.parts.range_from(part, eye));
        let with_meshes = of_slot.iter().filter_map(|&(_, part)| Some((part, mesh(part as usize)?)));
        Emitter { block, eye, is_clear_of_entries: false }.emit_each(with_meshes, view);
    }
    view.scratch.parts = parts;
}
