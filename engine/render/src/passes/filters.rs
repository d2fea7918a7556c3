//! The effects that read the whole picture and write it anew. The last of a frame writes it where it is to go.

use super::encoder::{attachment, overwritten};
use super::{Encoder, LAST_FRAME, Scene};
use crate::commands::Use;
use crate::pipelines::Aside;
use crate::targets::Scratch;

/// Those of this frame, in order.
pub(super) fn filters(scene: &Scene<'_>) -> impl Iterator<Item = Aside> + use<> {
    let (effects, targets) = (scene.effects, scene.targets);
    let all = [
        (Aside::Bloom, effects.bloom),
        (Aside::Smoothing, effects.smoothing && targets.unresolved.is_none()),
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
    encoder.to.barrier(None, &[scene.targets.scratch(Scratch::Stage(turn)).goes(Use::COLOUR, Use::SAMPLED), ready]);
    if filter == Aside::Bloom {
        spread_glow(encoder, Scratch::Stage(turn));
    }
    encoder.read(0, scene.sets.scratch(Scratch::Stage(turn)));
    encoder.filter(filter, overwritten(view), extent);
}

/// Leaves it in the place of the second page.
fn spread_glow(encoder: &mut Encoder<'_>, picture: Scratch) {
    let Scene { targets, sets, .. } = *encoder.scene;
    let count = Scratch::glow_count(targets.extent.height);
    for level in 0..count {
        encoder.read(0, sets.scratch(level.checked_sub(1).map_or(picture, Scratch::Glow)));
        encoder.fill(Scratch::Glow(level), if level == 0 { Aside::Glowing } else { Aside::Shrink });
    }
    for level in (0..count - 1).rev() {
        let image = targets.scratch(Scratch::Glow(level));
        encoder.read(0, sets.scratch(Scratch::Glow(level + 1)));
        encoder.to.barrier(None, &[image.goes(Use::SAMPLED, Use::COLOUR)]);
        encoder.filter(Aside::Grow, attachment(*image.view, Use::COLOUR, None), image.extent);
        encoder.to.barrier(None, &[image.goes(Use::COLOUR, Use::SAMPLED)]);
    }
    encoder.read(1, sets.scratch(Scratch::Glow(0)));
}
