//! Unwinds the layers with their blended surfaces, and resolves the samples.

use ash::vk;

use super::encoder::{LAST_FRAME, attachment};
use super::{Encoder, Scene};
use crate::commands::Use;
use crate::pipelines::{Kind, LAYER_BITS};

pub(super) fn stream_bytes(scene: &Scene<'_>, _: usize) -> usize {
    scene.lists.views().iter().map(|view| size_of_val(&view.blended[..]) + size_of_val(&view.doorways[..])).sum()
}

/// From the farthest layer back: each takes over the pixels of those behind it, at their doorways' depth.
pub(super) fn record(encoder: &mut Encoder<'_>, _: usize) {
    let Scene { lists, targets, sets, .. } = *encoder.scene;
    let blends = |layer: &usize| lists.layer(*layer).iter().any(|view| !view.blended.is_empty());
    let mut layers = (0..lists.layer_count()).rev().filter(blends).peekable();
    if layers.peek().is_none() && targets.unresolved.is_none() && !encoder.scene.tints_layers {
        return;
    }
    let mut colour = attachment(targets.colour(), Use::COLOUR, None);
    let resolved = targets.unresolved.as_ref().map(|_| {
        colour = colour
            .resolve_mode(vk::ResolveModeFlags::AVERAGE)
            .resolve_image_view(*targets.picture.view)
            .resolve_image_layout(Use::COLOUR.layout());
        targets.picture.goes(LAST_FRAME, Use::COLOUR)
    });
    encoder.to.barrier(Some((Use::COLOUR.or(Use::DEPTH), Use::COLOUR.or(Use::DEPTH))), resolved.as_slice());
    let probe = targets.probe.as_ref().map(|probe| attachment(probe, Use::COLOUR, None));
    let colours = [colour, probe.unwrap_or_default()];
    encoder.begin_rendering(lists.layer_rect(0), &colours[..1 + usize::from(probe.is_some())], false);
    for layer in (1..lists.layer_count()).filter(|_| encoder.scene.tints_layers) {
        encoder.set_stencil(layer as u32, 0);
        encoder.set_zone(layer as u32 - 1);
        encoder.cover(Kind::Tint, lists.layer_rect(layer));
    }
    for layer in layers {
        encoder.set_stencil(layer as u32, LAYER_BITS);
        if layer + 1 < lists.layer_count() {
            encoder.bind_set(2, sets.entries_from(layer));
            for view in lists.layer(layer).iter().filter(|view| view.has_glazed_doorways) {
                encoder.doorways(Kind::SealGlazed, view, &view.doorways);
            }
            encoder.cover(Kind::Seal, lists.layer_rect(layer + 1));
        }
        if layer > 0 {
            encoder.bind_set(2, sets.entries_from(layer - 1));
        }
        for view in lists.layer(layer).iter().filter(|view| !view.blended.is_empty()) {
            encoder.enter(view);
            let (clip_maps, rest) = view.blended.split_at(view.blended_clip_maps);
            let parts = [(Kind::BlendedCutOut, clip_maps), (Kind::Blended, rest)];
            for (kind, draws) in parts.into_iter().filter(|(_, draws)| !draws.is_empty()) {
                encoder.bind_pipeline(kind, layer > 0);
                encoder.draw(draws);
            }
        }
    }
    encoder.end_rendering();
}
