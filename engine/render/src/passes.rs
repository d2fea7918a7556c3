//! The passes of a frame, in order.

mod blending;
mod encoder;
mod layers;

use std::ffi::CStr;
use std::ops::Range;

use ash::vk;
use storm_visibility::{Draw, DrawLists, View};

pub(crate) use self::encoder::Encoder;
use crate::commands::{Transition, Use, transition};
use crate::descriptors::Sets;
use crate::heaps::Heaps;
use crate::memory::ONE_COLOUR_IMAGE;
use crate::pipelines::Pipelines;
use crate::swapchain::WindowImage;
use crate::targets::Targets;

/// An entry here is recorded, timed and labelled, and has its name in `passes_ms`, the trace and the overlay.
pub(crate) const PASSES: &[Pass] = &[
    Pass { name: c"first layer", steps: |_| 0..1, stream_bytes: layers::stream_bytes, record: layers::record },
    Pass {
        name: c"deeper layers",
        steps: |scene| 1..scene.lists.layer_count(),
        stream_bytes: layers::stream_bytes,
        record: layers::record,
    },
    Pass {
        name: c"blending",
        steps: |scene| 0..scene.unwinds().into(),
        stream_bytes: blending::stream_bytes,
        record: blending::record,
    },
];

/// A part of the device's frame that is timed by itself.
pub(crate) struct Pass {
    pub(crate) name: &'static CStr,
    /// The numbers of its steps in this frame, such as layers. With none, it costs the device nothing.
    steps: fn(&Scene<'_>) -> Range<usize>,
    /// The most that a step writes to the encoder's stream.
    stream_bytes: fn(&Scene<'_>, usize) -> usize,
    /// A step begins and ends outside rendering, since the next may go into another command buffer.
    record: fn(&mut Encoder<'_>, usize),
}

/// What every pass of a frame reads.
pub(crate) struct Scene<'a> {
    pub(crate) lists: &'a DrawLists,
    pub(crate) drawing: Drawing,
    pub(crate) heaps: &'a Heaps,
    pub(crate) targets: &'a Targets,
    /// Takes the place of the targets' picture.
    pub(crate) window: Option<&'a WindowImage>,
    pub(crate) pipelines: &'a Pipelines,
    pub(crate) layout: vk::PipelineLayout,
    pub(crate) sets: &'a Sets,
    /// The device's `maxDrawIndirectCount`.
    pub(crate) most_draws: usize,
    pub(crate) tints_layers: bool,
}

/// Turns draws that share all their state into commands.
pub(crate) type Drawing = fn(&mut Encoder<'_>, &[Draw]);

/// However the last frame used an image that is read afterwards.
const LAST_FRAME: Use = Use::COLOUR.or(Use::COPIED_FROM).or(Use::SAMPLED).discarded();

impl Scene<'_> {
    /// Where the finished picture goes, and the barrier that readies it.
    fn picture(&self) -> (vk::ImageView, Transition) {
        match self.window {
            Some(it) => (*it.view, transition(it.image, ONE_COLOUR_IMAGE, Use::COLOUR.discarded(), Use::COLOUR)),
            None => (*self.targets.picture.view, self.targets.picture.goes(LAST_FRAME, Use::COLOUR)),
        }
    }

    /// The same for what the passes draw into.
    fn colour(&self) -> (vk::ImageView, Transition) {
        let unresolved = self.targets.unresolved.as_ref();
        unresolved.map_or_else(|| self.picture(), |it| (*it.view, it.goes(Use::COLOUR.discarded(), Use::COLOUR)))
    }

    /// Whether anything is left to do after the last layer.
    fn unwinds(&self) -> bool {
        let blends = self.lists.views().iter().any(|view| !view.solid_and_blended().1.is_empty());
        blends || self.targets.unresolved.is_some() || self.tints_layers
    }

    /// The most that any step writes to the stream for these views.
    fn stream_bytes(&self, views: &[View], blended: bool) -> usize {
        let of_view = |view: &View| {
            let commands = if blended { view.solid_and_blended().1 } else { view.solid_and_blended().0 };
            // A census draws cut-outs twice, and every pass draws doorways twice.
            let draws = 2 * commands.iter().map(|it| it.draws.len()).sum::<usize>() + self.lists.sky.len();
            draws * size_of::<Draw>() + 2 * size_of_val(&view.doorways[..]) + size_of_val(&view.dead_ends[..])
        };
        views.iter().map(of_view).sum()
    }

    /// Those of every pass, in order.
    pub(crate) fn steps(&self) -> impl Iterator<Item = Step> + Clone {
        PASSES.iter().enumerate().flat_map(|(pass, about)| {
            let numbers = (about.steps)(self);
            numbers.clone().map(move |number| Step { pass, number, is_last: number + 1 == numbers.end })
        })
    }
}

/// The least that is recorded by one thread.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    /// A place in [`PASSES`].
    pub(crate) pass: usize,
    number: usize,
    /// Of its pass.
    pub(crate) is_last: bool,
}

impl Step {
    pub(crate) fn stream_bytes(self, scene: &Scene<'_>) -> usize {
        (PASSES[self.pass].stream_bytes)(scene, self.number)
    }

    pub(crate) fn record(self, encoder: &mut Encoder<'_>) {
        let Pass { name, record, .. } = PASSES[self.pass];
        encoder.to.labelled(name, || record(encoder, self.number));
    }
}
