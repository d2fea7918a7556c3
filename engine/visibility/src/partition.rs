//! Fills each view with the static things that it shows: the outdoor sets for the outdoors, the indoor set for rooms.

mod marks;
mod outdoors;
mod plans;

use std::ops::Range;

use storm_assets::Mesh;
use storm_jobs::Pool;
use storm_world::{Block, World};
use ultraviolet::Vec3;

pub(crate) use self::outdoors::Outdoors;
pub use self::plans::{is_ground_coarse, is_lost_in_fog};
use crate::flood::block_and_eye;
use crate::shadows::list_statics;
use crate::{Camera, Culling, DrawLists, Flood, Frustum, View};

/// Fewer are filled sooner than a worker could wake.
const ROOMS_WORTH_SHARING: usize = 512;

/// Adds terrain, shells, scenery, rooms and their statics to the views that `flood` made.
pub fn partition(world: &World, flood: &Flood, culling: Culling, lists: &mut DrawLists, pool: &Pool) {
    lists.details = world.assets.details();
    let (camera, air, mut outdoors) = (lists.camera, lists.atmosphere, std::mem::take(&mut lists.outdoors));
    outdoors.restart(&camera, lists.effects);
    for view in lists.views_mut().iter_mut().filter(|view| view.is_outdoors()) {
        outdoors.fill(world, (&camera, &air), culling, view);
    }
    lists.outdoors = outdoors;
    list_statics(world, culling.slots_with_objects(), lists);
    let views_per_job = if flood.reached().len() < ROOMS_WORTH_SHARING { usize::MAX } else { 1 };
    pool.for_each("partition view", lists.views_mut(), views_per_job, |_, view| {
        if !view.is_outdoors() {
            fill_indoors(world, &camera, flood, culling, view);
        }
    });
}

#[inline]
fn emit(block: &Block, eye: Vec3, (mesh, parts): (&Mesh, Range<u32>), view: &mut View) {
    let first = block.first_instance;
    view.add_solid(mesh, first + parts.start..first + parts.end);
    for blended in &mesh.blended {
        for part in parts.clone() {
            view.blended.add(&blended.run, first + part, (block.parts.ranging.get(part as usize).0 - eye).mag());
        }
    }
}

/// Emits parts, given in rising order, and joins neighbours with the same mesh into one draw.
fn emit_each(block: &Block, eye: Vec3, parts: impl Iterator<Item = u32>, view: &mut View) {
    let mut run: Option<(&Mesh, Range<u32>)> = None;
    for part in parts {
        let range = block.parts.range_from(part as usize, eye);
        let Some(mesh) = block.parts.shapes[part as usize].mesh_at(range) else { continue };
        match &mut run {
            Some((current, range)) if std::ptr::eq(*current, mesh) && range.end == part => range.end += 1,
            _ => run.replace((mesh, part..part + 1)).into_iter().for_each(|run| emit(block, eye, run, view)),
        }
    }
    run.into_iter().for_each(|run| emit(block, eye, run, view));
}

fn fill_indoors(world: &World, camera: &Camera, flood: &Flood, culling: Culling, view: &mut View) {
    let axes = flood.pixel_axes();
    let mut parts = std::mem::take(&mut view.parts);
    parts.clear();
    for reached in flood.rooms_of(view) {
        let Some((block, eye)) = block_and_eye(world, camera, reached.slot as usize) else { continue };
        let (cell, instance) = (&block.interior.cells[reached.room as usize], block.room_instance());
        if let Some(mesh) = &cell.mesh {
            view.add_solid(mesh, instance..instance + 1);
            mesh.blended.iter().for_each(|pane| view.blended.add(&pane.run, instance, (pane.centre - eye).mag()));
        }
        if !cell.parts.is_empty() {
            let frustum = if culling.parts { reached.frustum_from(axes) } else { Frustum::ALL };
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
        emit_each(block, eye, of_slot.iter().map(|&(_, part)| part), view);
    }
    view.parts = parts;
}
