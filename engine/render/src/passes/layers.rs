//! Draws one layer's solid surfaces, and moves the pixels of its doorways on to the next.

use ash::vk;
use storm_assets::Batch;
use storm_visibility::{DoorwayCorner, Draw, View};

use super::encoder::{LAST_FRAME, attachment};
use super::{Encoder, Scene};
use crate::commands::{Transition, Use};
use crate::pipelines::{Kind, MARK_BIT};
use crate::readback::SHOWS_NOTHING;

pub(super) fn stream_bytes(scene: &Scene<'_>, layer: usize) -> usize {
    let of_view = |view: &View| {
        let draws = view.batches.iter().flatten().map(Vec::len).sum::<usize>() + scene.lists.sky.len();
        draws * size_of::<Draw>() + (view.doorways.len() + view.dead_ends.len()) * size_of::<DoorwayCorner>()
    };
    scene.lists.layer(layer).iter().map(of_view).sum()
}

pub(super) fn record(encoder: &mut Encoder<'_>, layer: usize) {
    let Scene { lists, sets, .. } = *encoder.scene;
    begin(encoder, layer);
    if layer > 0 {
        encoder.bind_set(2, sets.entries_from(layer - 1));
    }
    encoder.set_stencil(layer as u32, 0);
    for view in lists.layer(layer) {
        encoder.enter(view);
        solids(encoder, view);
    }
    for view in lists.layer(layer).iter().filter(|view| !view.dead_ends.is_empty()) {
        encoder.doorways(Kind::Doorway, view, &view.dead_ends);
    }
    if layer + 1 < lists.layer_count() {
        encoder.set_stencil(MARK_BIT | layer as u32, MARK_BIT);
        for view in lists.layer(layer).iter().filter(|view| !view.doorways.is_empty()) {
            encoder.doorways(Kind::Doorway, view, &view.doorways);
        }
        encoder.set_stencil(MARK_BIT | layer as u32, MARK_BIT | (layer ^ (layer + 1)) as u32);
        encoder.cover(Kind::Punch, lists.layer_rect(layer + 1));
    }
    encoder.end_rendering();
}

fn begin(encoder: &mut Encoder<'_>, layer: usize) {
    let Scene { lists, targets, .. } = *encoder.scene;
    let entries = &targets.entries[layer];
    let mut images = [Transition::default(); 4];
    images[0] = entries.goes(Use::SAMPLED.or(Use::COLOUR).discarded(), Use::COLOUR);
    if layer == 0 {
        images[1] = targets.colour().goes(LAST_FRAME, Use::COLOUR);
        images[2] = targets.depth.goes(Use::DEPTH.discarded(), Use::DEPTH);
        images[3] = targets.probe.as_ref().map(|probe| probe.goes(LAST_FRAME, Use::COLOUR)).unwrap_or_default();
        encoder.to.barrier(None, &images[..3 + usize::from(targets.probe.is_some())]);
    } else {
        images[1] = targets.entries[layer - 1].goes(Use::COLOUR, Use::SAMPLED);
        encoder.to.barrier(Some((Use::COLOUR.or(Use::DEPTH), Use::COLOUR.or(Use::DEPTH))), &images[..2]);
    }

    let clear = |color: vk::ClearColorValue| (layer == 0).then_some(vk::ClearValue { color });
    let background = if lists.camera.eye.cell.is_indoor() { Default::default() } else { lists.atmosphere.fog_colour };
    let nothing = clear(vk::ClearColorValue { uint32: [SHOWS_NOTHING, 0, 0, 0] });
    let colours = [
        attachment(
            targets.colour(),
            Use::COLOUR,
            clear(vk::ClearColorValue { float32: background.into_homogeneous_point().into() }),
        ),
        // Read only where a doorway has written it.
        attachment(entries, Use::COLOUR, None).load_op(vk::AttachmentLoadOp::DONT_CARE),
        targets.probe.as_ref().map(|probe| attachment(probe, Use::COLOUR, nothing)).unwrap_or_default(),
    ];
    encoder.begin_rendering(lists.layer_rect(layer), &colours[..2 + usize::from(targets.probe.is_some())], layer == 0);
}

/// Near things first, and the sky last, so that the depth test saves most.
fn solids(encoder: &mut Encoder<'_>, view: &View) {
    let Scene { lists, .. } = *encoder.scene;
    for (batches, tests_entry) in view.batches.iter().zip([view.layer > 0, false]) {
        for (batch, draws) in Batch::ALL.into_iter().zip(batches).filter(|(_, draws)| !draws.is_empty()) {
            let (kind, class) = match batch {
                Batch::Opaque(class) => (Kind::Opaque, class),
                Batch::CutOut(class) => (Kind::CutOut, class),
                Batch::Ground => (Kind::Ground, lists.ground_class),
            };
            encoder.bind_pipeline(kind, tests_entry);
            encoder.bind_class(class);
            encoder.draw(draws);
        }
    }
    for (class, draw) in lists.sky.iter().filter(|_| view.is_outdoors()) {
        encoder.bind_pipeline(Kind::Sky, view.layer > 0);
        encoder.bind_class(*class);
        encoder.draw(&[*draw]);
    }
}
