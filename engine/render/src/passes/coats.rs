//! The effects that are blended over the layers' solid surfaces: water, fading detail levels, and the edges of foliage.
//!
//! None writes a depth or a layer, so none changes what a pixel is said to show.

use ash::vk;
use storm_assets::Cover;
use storm_visibility::{Command, Draw, View};

use super::encoder::{attachment, whole};
use super::{Encoder, LAST_FRAME, Scene};
use crate::commands::Use;
use crate::descriptors::Group;
use crate::pipelines::{Aside, Kind};
use crate::targets::Scratch;

pub(super) fn has_water(view: &View) -> bool {
    !view.water.is_empty()
}

pub(super) fn has_fades(view: &View) -> bool {
    !view.fades.is_empty()
}

pub(super) fn has_foliage(view: &View) -> bool {
    cut_outs(view).next().is_some()
}

fn cut_outs(view: &View) -> impl Iterator<Item = &Command> {
    view.commands.iter().filter(|command| command.cover == Cover::CutOut)
}

/// The most that any of the three writes.
pub(super) fn stream_bytes(scene: &Scene<'_>, _: usize) -> usize {
    let water: usize = scene.lists.views().iter().map(|view| view.water.len()).sum();
    (scene.lists.draws.len() + water + scene.lists.mirrored_sky.len()) * size_of::<Draw>()
}

/// Has `draw` go over each view that `is_coated`, on the pixels that ended in its layer.
fn coat(encoder: &mut Encoder<'_>, is_coated: fn(&View) -> bool, draw: impl Fn(&mut Encoder<'_>, &View)) {
    let scene @ Scene { lists, targets, .. } = encoder.scene;
    encoder.to.barrier(Use::BETWEEN_DRAWS, &[]);
    let probe = targets.probe.as_ref().map(|probe| attachment(*probe.view, Use::COLOUR, None));
    let (colour, depth) =
        (attachment(scene.colour().0, Use::COLOUR, None), attachment(*targets.depth.view, Use::DEPTH, None));
    encoder.begin_rendering(lists.layer_rect(0), colour, [None, probe], depth);
    for view in lists.views().iter().filter(|view| is_coated(view)) {
        encoder.set_stencil(view.layer as u32, 0);
        encoder.bind_entries_of(view.layer);
        draw(encoder, view);
    }
    encoder.end_rendering();
}

pub(super) fn record_water(encoder: &mut Encoder<'_>, _: usize) {
    mirror_sky(encoder);
    encoder.read(Group::SecondImage, Scratch::MirroredSky);
    coat(encoder, has_water, |encoder, view| {
        encoder.enter(view, view.rect);
        let ground = view.commands.iter().find(|command| command.cover == Cover::Ground);
        encoder.bind_pages(ground.map_or(0, |ground| ground.page), None);
        encoder.bind_pipeline(Kind::Water, false);
        encoder.draw(&view.water);
    });
}

fn mirror_sky(encoder: &mut Encoder<'_>) {
    let (lists, image) = (encoder.scene.lists, encoder.scene.targets.scratch(Scratch::MirroredSky));
    let color = vk::ClearColorValue { float32: lists.atmosphere.fog_colour.into_homogeneous_point().into() };
    encoder.to.barrier(None, &[image.goes(LAST_FRAME, Use::COLOUR)]);
    let cleared = attachment(*image.view, Use::COLOUR, Some(vk::ClearValue { color }));
    encoder.aside(cleared, image.extent, whole(image.extent), |encoder| {
        encoder.bind_aside(Aside::MirroredSky);
        for sky in &lists.mirrored_sky {
            encoder.bind_pages(sky.page, None);
            encoder.draw(&[sky.draw]);
        }
    });
    encoder.to.barrier(None, &[image.goes(Use::COLOUR, Use::SAMPLED)]);
}

pub(super) fn record_fades(encoder: &mut Encoder<'_>, _: usize) {
    coat(encoder, has_fades, |encoder, view| encoder.commands_as(Kind::Fade, view, &view.fades));
}

pub(super) fn record_foliage(encoder: &mut Encoder<'_>, _: usize) {
    coat(encoder, has_foliage, |encoder, view| encoder.commands_as(Kind::Fringe, view, cut_outs(view)));
}
