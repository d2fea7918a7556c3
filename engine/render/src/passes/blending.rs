//! Unwinds the layers with their blended surfaces, and resolves the samples.

use ash::vk;
use storm_assets::Cover;
use storm_visibility::View;

use super::encoder::attachment;
use super::{Encoder, Scene};
use crate::commands::Use;
use crate::pipelines::{Kind, LAYER_BITS};

pub(super) fn stream_bytes(scene: &Scene<'_>, _: usize) -> usize {
    scene.stream_bytes(scene.lists.views(), true)
}

pub(super) fn blends(view: &View) -> bool {
    !view.solid_and_blended().1.is_empty()
}

/// From the farthest layer back: each takes over the pixels of those behind it, at their doorways' depth.
pub(super) fn record(encoder: &mut Encoder<'_>, _: usize) {
    let lists = encoder.scene.lists;
    begin(encoder);
    for layer in (1..lists.layer_count()).filter(|_| encoder.scene.tints_layers) {
        encoder.set_stencil(layer as u32, 0);
        encoder.set_zone(layer as u32 - 1);
        encoder.cover(Kind::Tint, lists.layer_rect(layer));
    }
    for layer in (0..lists.layer_count()).rev().filter(|&layer| lists.layer(layer).iter().any(blends)) {
        encoder.set_stencil(layer as u32, LAYER_BITS);
        if layer + 1 < lists.layer_count() {
            encoder.bind_entries_of(layer + 1);
            for view in lists.layer(layer).iter().filter(|view| view.has_glazed_doorways) {
                encoder.doorways(Kind::SealGlazed, view, &view.doorways);
            }
            lists.layer(layer).iter().for_each(|view| encoder.doorways(Kind::Seal, view, &view.doorways));
        }
        encoder.bind_entries_of(layer);
        for view in lists.layer(layer) {
            let blended = view.solid_and_blended().1;
            encoder.commands(view, blended);
            if encoder.scene.effects.bloom {
                encoder.commands_as(Kind::Glow, view, blended.iter().filter(|command| command.cover == Cover::Blended));
            }
        }
    }
    encoder.end_rendering();
}

fn begin(encoder: &mut Encoder<'_>) {
    let scene = encoder.scene;
    let mut colour = attachment(scene.colour().0, Use::COLOUR, None);
    let resolved = scene.targets.unresolved.as_ref().map(|_| {
        let (picture, barrier) = scene.unfiltered();
        colour = (colour.store_op(vk::AttachmentStoreOp::DONT_CARE))
            .resolve_mode(vk::ResolveModeFlags::AVERAGE)
            .resolve_image_view(picture)
            .resolve_image_layout(Use::COLOUR.layout());
        barrier
    });
    encoder.to.barrier(Use::BETWEEN_DRAWS, resolved.as_slice());
    let probe = scene.targets.probe.as_ref().map(|probe| attachment(*probe.view, Use::COLOUR, None));
    let depth = attachment(*scene.targets.depth.view, Use::DEPTH, None).store_op(vk::AttachmentStoreOp::DONT_CARE);
    encoder.begin_rendering(scene.lists.layer_rect(0), colour, [None, probe], depth);
}
