//! Draws the shadow maps that have changed, and the figures into the first.

use ash::vk;
use storm_assets::Cover;
use storm_visibility::{Command, Draw, Rect};

use super::encoder::{attachment, whole};
use super::{Encoder, Scene};
use crate::commands::Use;
use crate::memory::FIRST_LAYER;
use crate::pipelines::Aside;
use crate::shadow_maps::ShadowMaps;

const FARTHEST: vk::ClearValue =
    vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } };

fn stale_maps<'a>(scene: &'a Scene<'_>) -> impl Iterator<Item = usize> + 'a {
    let wanted = &scene.lists.shadows.cascades;
    let held = scene.shadow_maps.into_iter().flat_map(|maps| maps.held.editions).enumerate();
    held.filter(|&(index, edition)| edition != wanted[index].edition).map(|(index, _)| index)
}

pub(super) fn is_due(scene: &Scene<'_>) -> bool {
    let has_figures = |maps: &ShadowMaps| maps.held.figures.or(scene.lists.shadows.figures_rect).is_some();
    scene.shadow_maps.is_some_and(has_figures) || stale_maps(scene).next().is_some()
}

pub(super) fn stream_bytes(scene: &Scene<'_>, _: usize) -> usize {
    let shadows = &scene.lists.shadows;
    let statics: usize = stale_maps(scene).map(|index| shadows.cascades[index].casters.draws.len()).sum();
    (statics + shadows.figures.commands.iter().map(|command| command.draws.len()).sum::<usize>()) * size_of::<Draw>()
}

pub(super) fn record(encoder: &mut Encoder<'_>, _: usize) {
    let scene = encoder.scene;
    let Some(maps) = scene.shadow_maps else { return };
    stale_maps(scene).for_each(|index| draw_statics(encoder, maps, index));

    // The first map is a copy of its statics with the figures on top. Unless those statics are new, only the texels
    // that the last frame's figures covered need copying.
    let (shadows, all) = (&scene.lists.shadows, &maps.all);
    let (mut state, outdated) = match stale_maps(scene).next() {
        Some(0) => (Use::SAMPLED.discarded(), Some(whole(all.extent))),
        _ => (Use::SAMPLED, maps.held.figures),
    };
    let to = encoder.to;
    let mut ready_for = |next: Use| {
        if state != next {
            to.barrier(None, &[all.layer_goes(0, std::mem::replace(&mut state, next), next)]);
        }
    };
    if let Some(rect) = outdated {
        ready_for(Use::COPIED_TO);
        restore(encoder, maps, rect);
    }
    if let Some(rect) = shadows.figures_rect {
        ready_for(Use::DEPTH);
        encoder.aside(attachment(*maps.layers[0], Use::DEPTH, None), all.extent, rect, |encoder| {
            cast(encoder, 0, &shadows.figures.commands, &scene.lists.draws);
        });
    }
    ready_for(Use::SAMPLED);
}

fn draw_statics(encoder: &mut Encoder<'_>, ShadowMaps { all, layers, statics, .. }: &ShadowMaps, index: usize) {
    let (image, layer, view, between_frames) = if index == 0 {
        (statics, 0, *statics.view, Use::COPIED_FROM)
    } else {
        (all, index, *layers[index], Use::SAMPLED)
    };
    let casters = &encoder.scene.lists.shadows.cascades[index].casters;
    encoder.to.barrier(None, &[image.layer_goes(layer, between_frames.discarded(), Use::DEPTH)]);
    encoder.aside(attachment(view, Use::DEPTH, Some(FARTHEST)), all.extent, whole(all.extent), |encoder| {
        cast(encoder, index, &casters.commands, &casters.draws);
    });
    encoder.to.barrier(None, &[image.layer_goes(layer, Use::DEPTH, between_frames)]);
}

/// Copies `rect` of the first map's statics into it.
fn restore(encoder: &Encoder<'_>, maps: &ShadowMaps, Rect { left, top, right, bottom }: Rect) {
    let (depths, offset) =
        (FIRST_LAYER.aspect_mask(vk::ImageAspectFlags::DEPTH), vk::Offset3D { x: left, y: top, z: 0 });
    let region = vk::ImageCopy {
        src_subresource: depths,
        src_offset: offset,
        dst_subresource: depths,
        dst_offset: offset,
        extent: vk::Extent3D { width: (right - left) as u32, height: (bottom - top) as u32, depth: 1 },
    };
    let (to, [from_layout, to_layout]) = (encoder.to, [Use::COPIED_FROM, Use::COPIED_TO].map(Use::layout));
    // SAFETY: see `Recording`; the rectangle lies within both images, which are in those layouts.
    unsafe {
        to.device.cmd_copy_image(to.buffer, *maps.statics.handle, from_layout, *maps.all.handle, to_layout, &[region])
    }
}

fn cast(encoder: &mut Encoder<'_>, map: usize, commands: &[Command], draws: &[Draw]) {
    let aside_of = |command: &Command| match command.cover {
        Cover::Ground => Aside::GroundCaster,
        cover if cover.cuts_out() => Aside::CutCaster,
        _ => Aside::Caster,
    };
    encoder.set_zone(map as u32);
    for alike in commands.chunk_by(|one, next| aside_of(one) == aside_of(next)) {
        encoder.bind_aside(aside_of(&alike[0]));
        // Only cut-outs read their pages.
        for joined in alike.chunk_by(|one, _| !one.cover.cuts_out()) {
            if joined[0].cover.cuts_out() {
                encoder.bind_pages(joined[0].page, None);
            }
            encoder.draw(&draws[joined[0].draws.start as usize..joined[joined.len() - 1].draws.end as usize]);
        }
    }
}
