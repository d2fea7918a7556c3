//! The passes of a frame, in order.

mod blending;
mod coats;
mod encoder;
mod filters;
mod layers;
mod occlusion;
mod shadows;

use std::ffi::CStr;
use std::ops::Range;

use ash::vk;
use storm_effects::Effects;
use storm_visibility::{Draw, DrawLists, View};

pub(crate) use self::encoder::Encoder;
use self::filters::filters;
use crate::commands::{Transition, Use, transition};
use crate::descriptors::Sets;
use crate::heaps::Heaps;
use crate::memory::ONE_COLOUR_IMAGE;
use crate::pipelines::{Aside, Dress, Pipelines};
use crate::shadow_maps::ShadowMaps;
use crate::swapchain::WindowImage;
use crate::targets::{Scratch, Targets};

macro_rules! filter {
    ($name:literal, $filter:expr) => {
        Pass {
            name: $name,
            steps: |scene| once_if(filters(scene).any(|it| it == $filter)),
            stream_bytes: |_, _| 0,
            record: |encoder, _| filters::record(encoder, $filter),
        }
    };
}

/// An entry here is recorded, timed and labelled, and has its name in `passes_ms`, the trace and the overlay.
pub(crate) const PASSES: &[Pass] = &[
    Pass {
        name: c"shadows",
        steps: |scene| once_if(shadows::is_due(scene)),
        stream_bytes: shadows::stream_bytes,
        record: shadows::record,
    },
    Pass {
        name: c"lamps",
        steps: |scene| once_if(scene.has_lamps(false) || scene.has_lamps(true)),
        stream_bytes: |_, _| 0,
        record: |encoder, _| encoder.fill(Scratch::LampGrid, Aside::LampGrid),
    },
    Pass { name: c"first layer", steps: |_| 0..1, stream_bytes: layers::stream_bytes, record: layers::record },
    Pass {
        name: c"deeper layers",
        steps: |scene| 1..scene.lists.layer_count(),
        stream_bytes: layers::stream_bytes,
        record: layers::record,
    },
    Pass {
        name: c"occlusion",
        steps: |scene| once_if(scene.effects.occlusion),
        stream_bytes: |_, _| 0,
        record: occlusion::record,
    },
    Pass {
        name: c"water",
        steps: |scene| scene.once_if_any(scene.effects.water, coats::has_water),
        stream_bytes: coats::stream_bytes,
        record: coats::record_water,
    },
    Pass {
        name: c"fades",
        steps: |scene| scene.once_if_any(scene.effects.fades, coats::has_fades),
        stream_bytes: coats::stream_bytes,
        record: coats::record_fades,
    },
    Pass {
        name: c"foliage",
        steps: |scene| scene.once_if_any(scene.effects.foliage, coats::has_foliage),
        stream_bytes: coats::stream_bytes,
        record: coats::record_foliage,
    },
    Pass {
        name: c"blending",
        steps: |scene| once_if(scene.unwinds()),
        stream_bytes: blending::stream_bytes,
        record: blending::record,
    },
    Pass {
        name: c"bloom",
        steps: |scene| once_if(scene.effects.bloom),
        stream_bytes: |_, _| 0,
        record: filters::record_bloom,
    },
    filter!(c"smoothing", Aside::Smoothing),
    filter!(c"portal space", Aside::PortalSpace),
    filter!(c"sharpening", Aside::Sharpening),
];

fn once_if(is_due: bool) -> Range<usize> {
    0..is_due.into()
}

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
    /// Takes the place of the targets' picture. It has another size than they only if it is to be sharpened.
    pub(crate) window: Option<(&'a WindowImage, vk::Extent2D)>,
    /// Those that the lists are for, and the renderer is ready for.
    pub(crate) effects: Effects,
    /// If shadows are cast.
    pub(crate) shadow_maps: Option<&'a ShadowMaps>,
    pub(crate) pipelines: &'a Pipelines,
    pub(crate) layout: vk::PipelineLayout,
    pub(crate) sets: &'a Sets,
    /// The device's `maxDrawIndirectCount`.
    pub(crate) most_draws: usize,
    pub(crate) tints_layers: bool,
}

/// Turns draws that share all their state into commands.
pub(crate) type Drawing = fn(&mut Encoder<'_>, &[Draw]);

/// Every way in which the last frame may have used a colour image, whose contents this frame does not need.
const LAST_FRAME: Use = Use::COLOUR.or(Use::COPIED_FROM).or(Use::SAMPLED).discarded();

impl Scene<'_> {
    /// Where the finished picture goes, and the barrier that readies it.
    fn picture(&self) -> (vk::ImageView, Transition) {
        match self.window {
            Some((it, _)) => (*it.view, transition(it.image, ONE_COLOUR_IMAGE, Use::COLOUR.discarded(), Use::COLOUR)),
            None => (*self.targets.picture.view, self.targets.picture.goes(LAST_FRAME, Use::COLOUR)),
        }
    }

    /// The same for the picture before any filter.
    fn unfiltered(&self) -> (vk::ImageView, Transition) {
        let stage = filters(self).next().map(|_| self.targets.scratch(Scratch::Stage(0)));
        stage.map_or_else(|| self.picture(), |it| (*it.view, it.goes(LAST_FRAME, Use::COLOUR)))
    }

    /// The same for what the passes draw into.
    fn colour(&self) -> (vk::ImageView, Transition) {
        let unresolved = self.targets.unresolved.as_ref();
        unresolved.map_or_else(|| self.unfiltered(), |it| (*it.view, it.goes(Use::COLOUR.discarded(), Use::COLOUR)))
    }

    fn has_lamps(&self, is_outdoors: bool) -> bool {
        self.effects.lamps && !self.lists.lamps[usize::from(is_outdoors)].all.is_empty()
    }

    fn dress(&self, view: &View) -> Dress {
        Dress::with(
            self.shadow_maps.is_some() && view.is_outdoors(),
            self.has_lamps(view.is_outdoors()),
            self.effects.bloom,
        )
    }

    fn once_if_any(&self, is_on: bool, wants_it: fn(&View) -> bool) -> Range<usize> {
        once_if(is_on && self.lists.views().iter().any(wants_it))
    }

    /// Whether anything is left to blend or resolve after the last layer.
    fn unwinds(&self) -> bool {
        self.lists.views().iter().any(blending::blends) || self.targets.unresolved.is_some() || self.tints_layers
    }

    /// The most that any step writes to the stream for these views.
    fn stream_bytes(&self, views: &[View], blended: bool) -> usize {
        let of_view = |view: &View| {
            let commands = if blended { view.solid_and_blended().1 } else { view.solid_and_blended().0 };
            // Each may be drawn twice: a cut-out for a census, what blends for bloom, and a doorway to be punched or sealed.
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
