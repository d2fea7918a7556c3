//! Draws the shadow maps that have changed, and the figures into the first.

use ash::vk;
use storm_assets::Cover;
use storm_visibility::{Command, Draw, Rect};

use super::encoder::{attachment, whole};
use super::{Encoder, Scene};
use crate::commands::{Use, transition};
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
    let Some(maps @ ShadowMaps { all, statics, .. }) = scene.shadow_maps else { return };
    let (shadows, mut restored) = (&scene.lists.shadows, maps.held.figures);
    let goes = |layer: usize, from: Use, to: Use| transition(*all.handle, all.layer(layer), from, to);
    let mut first = Use::SAMPLED;
    for index in stale_maps(scene) {
        let (view, before, after) = if index == 0 {
            (first, restored) = (Use::SAMPLED.discarded(), Some(whole(all.extent)));
            let before = statics.goes(Use::COPIED_FROM.discarded(), Use::DEPTH);
            (*statics.view, before, statics.goes(Use::DEPTH, Use::COPIED_FROM))
        } else {
            let before = goes(index, Use::SAMPLED.discarded(), Use::DEPTH);
            (*maps.layers[index], before, goes(index, Use::DEPTH, Use::SAMPLED))
        };
        let casters = &shadows.cascades[index].casters;
        encoder.to.barrier(None, &[before]);
        encoder.aside(attachment(view, Use::DEPTH, Some(FARTHEST)), all.extent, whole(all.extent), |encoder| {
            cast(encoder, index, &casters.commands, &casters.draws);
        });
        encoder.to.barrier(None, &[after]);
    }
    // Only the texels that the last frame's figures covered are put back.
    if let Some(rect) = restored {
        encoder.to.barrier(None, &[goes(0, std::mem::replace(&mut first, Use::COPIED_TO), Use::COPIED_TO)]);
        restore(encoder, maps, rect);
    }
    if let Some(rect) = shadows.figures_rect {
        encoder.to.barrier(None, &[goes(0, std::mem::replace(&mut first, Use::DEPTH), Use::DEPTH)]);
        encoder.aside(attachment(*maps.layers[0], Use::DEPTH, None), all.extent, rect, |encoder| {
            cast(encoder, 0, &shadows.figures.commands, &scene.lists.draws);
        });
    }
    if first != Use::SAMPLED {
        encoder.to.barrier(None, &[goes(0, first, Use::SAMPLED)]);
    }
}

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
