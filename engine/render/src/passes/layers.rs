//! Draws one layer's solid surfaces, and moves the pixels of its doorways on to the next.

use ash::vk;
use storm_effects::Effects;
use storm_visibility::View;
use ultraviolet::Vec3;

use super::encoder::attachment;
use super::{Encoder, LAST_FRAME, Scene};
use crate::commands::{Transition, Use};
use crate::pipelines::{Kind, MARK_BIT};
use crate::readback::SHOWS_NOTHING;

pub(super) fn stream_bytes(scene: &Scene<'_>, layer: usize) -> usize {
    scene.stream_bytes(scene.lists.layer(layer), false)
}

pub(super) fn record(encoder: &mut Encoder<'_>, layer: usize) {
    let lists = encoder.scene.lists;
    let views = lists.layer(layer);
    begin(encoder, layer);
    encoder.bind_entries_of(layer);
    encoder.set_stencil(layer as u32, 0);
    for view in views {
        encoder.commands(view, view.solid_and_blended().0);
        sky(encoder, view);
    }
    views.iter().for_each(|view| encoder.doorways(Kind::DeadEnd, view, &view.dead_ends));
    if layer + 1 < lists.layer_count() {
        encoder.set_stencil(MARK_BIT | layer as u32, MARK_BIT);
        views.iter().for_each(|view| encoder.doorways(Kind::Doorway, view, &view.doorways));
        encoder.set_stencil(MARK_BIT | layer as u32, MARK_BIT | (layer ^ (layer + 1)) as u32);
        // The same triangles cover the same samples, and this range of depth puts them at infinity.
        encoder.set_nearest_depth(0.0);
        views.iter().for_each(|view| encoder.doorways(Kind::Punch, view, &view.doorways));
        encoder.set_nearest_depth(1.0);
    }
    encoder.end_rendering();
}

fn begin(encoder: &mut Encoder<'_>, layer: usize) {
    let scene @ Scene { lists, targets, .. } = encoder.scene;
    let entries = targets.entries.get(layer).filter(|_| layer + 1 < lists.layer_count());
    let wanted = [
        entries.map(|entries| entries.goes(Use::SAMPLED.or(Use::COLOUR).discarded(), Use::COLOUR)),
        Some(layer.checked_sub(1).map_or(scene.colour().1, |it| targets.entries[it].goes(Use::COLOUR, Use::SAMPLED))),
        (layer == 0).then(|| targets.depth.goes(Use::DEPTH.discarded(), Use::DEPTH)),
        targets.probe.as_ref().filter(|_| layer == 0).map(|probe| probe.goes(LAST_FRAME, Use::COLOUR)),
    ];
    let mut images = [Transition::default(); 4];
    let count = images.iter_mut().zip(wanted.into_iter().flatten()).map(|(place, image)| *place = image).count();
    encoder.to.barrier(Use::BETWEEN_DRAWS.filter(|_| layer > 0), &images[..count]);

    let clear = |color: vk::ClearColorValue| (layer == 0).then_some(vk::ClearValue { color });
    let background = match lists.camera.eye.cell.is_indoor() {
        _ if scene.pipelines.shows_overdraw => Vec3::one(),
        true => Vec3::zero(),
        false => lists.atmosphere.fog_colour,
    };
    let background = clear(vk::ClearColorValue { float32: background.into_homogeneous_point().into() });
    let nothing = clear(vk::ClearColorValue { uint32: [SHOWS_NOTHING, 0, 0, 0] });
    let others = [
        // Read only where a doorway has written it.
        entries.map(|it| attachment(*it.view, Use::COLOUR, None).load_op(vk::AttachmentLoadOp::DONT_CARE)),
        targets.probe.as_ref().map(|probe| attachment(*probe.view, Use::COLOUR, nothing)),
    ];
    let mut depth = attachment(*targets.depth.view, Use::DEPTH, (layer == 0).then(vk::ClearValue::default));
    // Unless anything follows that tests or reads them.
    if entries.is_none() && !scene.unwinds() && scene.effects == Effects::NONE {
        depth.store_op = vk::AttachmentStoreOp::DONT_CARE;
    }
    encoder.begin_rendering(
        lists.layer_rect(layer),
        attachment(scene.colour().0, Use::COLOUR, background),
        others,
        depth,
    );
}

/// After the solids, so that the depth test saves most of it.
fn sky(encoder: &mut Encoder<'_>, view: &View) {
    for (sky, rect) in encoder.scene.lists.sky_of(view) {
        encoder.enter(view, rect);
        encoder.bind_pipeline(if sky.upper_page.is_some() { Kind::Veiled } else { Kind::Sky }, view.layer > 0);
        encoder.bind_pages(sky.page, sky.upper_page);
        encoder.draw(&[sky.draw]);
    }
}
