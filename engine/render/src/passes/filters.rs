//! The effects that read the whole picture and write it anew. The last of a frame writes it where it is to go.

use super::encoder::{attachment, overwritten};
use super::{Encoder, LAST_FRAME, Scene};
use crate::commands::Use;
use crate::descriptors::Group;
use crate::pipelines::Aside;
use crate::targets::Scratch;

/// Those of this frame, in order.
pub(super) fn filters(scene: &Scene<'_>) -> impl Iterator<Item = Aside> + use<> {
    let (effects, targets) = (scene.effects, scene.targets);
    let smooths = effects.smoothing && targets.unresolved.is_none();
    let all = [
        (Aside::Bloom, effects.bloom && !smooths),
        (Aside::Smoothing, smooths),
        (Aside::PortalSpace, effects.portal_space && scene.lists.portal_space > 0.0),
        (Aside::Sharpening, scene.window.is_some_and(|(_, extent)| extent != targets.extent)),
    ];
    all.into_iter().filter(|it| it.1).map(|it| it.0)
}

pub(super) fn record(encoder: &mut Encoder<'_>, filter: Aside) {
    let scene = encoder.scene;
    let turn = filters(scene).take_while(|&earlier| earlier != filter).count();
    let ((view, ready), extent) = if turn + 1 == filters(scene).count() {
        (scene.picture(), scene.window.map_or(scene.targets.extent, |(_, extent)| extent))
    } else {
        let next = scene.targets.scratch(Scratch::Stage(turn + 1));
        ((*next.view, next.goes(LAST_FRAME, Use::COLOUR)), next.extent)
    };
    let has_glow = turn == 0 && scene.effects.bloom;
    let source = Scratch::Stage(turn);

    encoder.read(Group::Image, source);
    if has_glow {
        // Spreading the glow has readied the source.
        encoder.to.barrier(None, &[ready]);
        encoder.read(Group::SecondImage, Scratch::Glow(0));
    } else {
        encoder.to.barrier(None, &[ready, scene.targets.scratch(source).goes(Use::COLOUR, Use::SAMPLED)]);
    }
    let aside = if has_glow && filter == Aside::Smoothing { Aside::SmoothingAndBloom } else { filter };
    encoder.filter(aside, overwritten(view), extent);
}

/// Spreads the glow, and lays it over the picture unless smoothing is about to.
pub(super) fn record_bloom(encoder: &mut Encoder<'_>, _: usize) {
    let (targets, picture) = (encoder.scene.targets, Scratch::Stage(0));
    encoder.to.barrier(None, &[targets.scratch(picture).goes(Use::COLOUR, Use::SAMPLED)]);
    let count = Scratch::glow_count(targets.extent.height);
    for level in 0..count {
        encoder.read(Group::Image, level.checked_sub(1).map_or(picture, Scratch::Glow));
        encoder.fill(Scratch::Glow(level), if level == 0 { Aside::Glowing } else { Aside::Shrink });
    }
    for level in (0..count - 1).rev() {
        let image = targets.scratch(Scratch::Glow(level));
        encoder.read(Group::Image, Scratch::Glow(level + 1));
        encoder.to.barrier(None, &[image.goes(Use::SAMPLED, Use::COLOUR)]);
        encoder.filter(Aside::Grow, attachment(*image.view, Use::COLOUR, None), image.extent);
        encoder.to.barrier(None, &[image.goes(Use::COLOUR, Use::SAMPLED)]);
    }
    if filters(encoder.scene).next() == Some(Aside::Bloom) {
        record(encoder, Aside::Bloom);
    }
}
