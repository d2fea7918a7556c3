//! What a frame asks of the device, by kind of draw. Asking costs time, so only some frames do.

use std::sync::Arc;

use ash::vk;

use crate::commands::{Recording, Use};
use crate::device::{Gpu, Owned, create};
use crate::error::Result;
use crate::pipelines::Kind;
use crate::stopwatch::ticks_between;

/// The names of the kinds in a [`Census`].
pub const KINDS_OF_DRAW: [&str; 6] = ["opaque", "cut-out", "ground", "sky", "doorways", "blended"];
/// A frame with more gives no answer. They take one timestamp more than this, and Metal holds 4,096 in a pool.
const MOST_STRETCHES: u32 = 4095;

/// What one frame can find out. Counting fragments takes extra draws, which would spoil the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// [`Census::overdraw`].
    Fragments,
    /// [`Census::vertex_runs`] and [`Census::kinds_ms`].
    Work,
}

/// The latest answers. What the device cannot count is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Census {
    /// For each kind, the fragments that pass the depth and stencil tests, for each pixel. Cut-outs are counted before
    /// their alpha test, and as if the instances of one draw did not hide each other.
    pub overdraw_by_kind: Option<[f64; KINDS_OF_DRAW.len()]>,
    /// How often a vertex shader ran.
    pub vertex_runs: Option<u64>,
    /// The device's time for each kind. It finishes one before it starts the next, so they add up to more than a frame.
    pub kinds_ms: Option<[f64; KINDS_OF_DRAW.len()]>,
}

impl Census {
    /// All kinds together.
    pub fn overdraw(&self) -> Option<f64> {
        self.overdraw_by_kind.map(|kinds| kinds.iter().sum())
    }
}

fn place_of(kind: Kind) -> usize {
    match kind {
        Kind::Detailed | Kind::Opaque => 0,
        Kind::CutOut | Kind::Ghost | Kind::BlendedCutOut | Kind::Fringe => 1,
        Kind::Ground | Kind::Water => 2,
        Kind::Sky | Kind::Veiled => 3,
        Kind::DeadEnd | Kind::Doorway | Kind::Punch | Kind::Seal | Kind::SealGlazed => 4,
        Kind::Blended | Kind::Tint | Kind::Fade | Kind::Glow => 5,
    }
}

/// The queries of one frame in flight. A *stretch* is the draws that one query covers.
pub(crate) struct Tally {
    fragments: Option<Owned<vk::QueryPool>>,
    vertices: Option<Owned<vk::QueryPool>>,
    /// At the start, and after each stretch.
    stamps: Option<Owned<vk::QueryPool>>,
    pub(crate) question: Option<Question>,
    /// The kind of each, as a place in [`KINDS_OF_DRAW`]; `None` for one that counts towards no kind.
    stretches: Vec<Option<usize>>,
    is_in_stretch: bool,
}

struct Pools {
    fragments: Option<vk::QueryPool>,
    vertices: Option<vk::QueryPool>,
    stamps: Option<vk::QueryPool>,
}

impl Tally {
    pub(crate) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let pool = |is_offered: bool, kind: vk::QueryType, count: u32| {
            let mut info = vk::QueryPoolCreateInfo::default().query_type(kind).query_count(count);
            if kind == vk::QueryType::PIPELINE_STATISTICS {
                info.pipeline_statistics = vk::QueryPipelineStatisticFlags::VERTEX_SHADER_INVOCATIONS;
            }
            is_offered
                .then(|| -> Result<_> { Ok(create!(gpu, create_query_pool, destroy_query_pool, &info)) })
                .transpose()
        };
        let features = &gpu.about.features;
        Ok(Self {
            fragments: pool(features.occlusion_query_precise == vk::TRUE, vk::QueryType::OCCLUSION, MOST_STRETCHES)?,
            vertices: pool(features.pipeline_statistics_query == vk::TRUE, vk::QueryType::PIPELINE_STATISTICS, 1)?,
            stamps: pool(gpu.about.timestamp_bits > 0, vk::QueryType::TIMESTAMP, MOST_STRETCHES + 1)?,
            question: None,
            stretches: Vec::with_capacity(MOST_STRETCHES as usize),
            is_in_stretch: false,
        })
    }

    /// Only those that this frame's question uses.
    fn pools(&self) -> Pools {
        let of = |pool: &Option<Owned<_>>, answers| pool.as_deref().copied().filter(|_| self.question == Some(answers));
        Pools {
            fragments: of(&self.fragments, Question::Fragments),
            vertices: of(&self.vertices, Question::Work),
            stamps: of(&self.stamps, Question::Work),
        }
    }

    pub(crate) fn counts_fragments(&self) -> bool {
        self.pools().fragments.is_some()
    }

    /// Whether a change to `kind` ends a stretch that is being timed. A device may work on a whole rendering at once, so
    /// that must be broken off.
    pub(crate) fn must_pause_before(&self, kind: Option<Kind>) -> bool {
        self.pools().stamps.is_some() && self.is_in_stretch && self.stretches.last() != Some(&kind.map(place_of))
    }

    /// Before anything is bound: Mesa 22's software driver crashes if a query begins with descriptors bound and no
    /// pipeline.
    pub(crate) fn begin(&mut self, to: Recording<'_>) {
        self.stretches.clear();
        let Pools { fragments, vertices, stamps } = self.pools();
        for (pool, count) in [(fragments, MOST_STRETCHES), (vertices, 1), (stamps, MOST_STRETCHES + 1)] {
            if let Some(pool) = pool {
                // SAFETY: outside rendering, and the frame that last used them has been read.
                unsafe { to.device.cmd_reset_query_pool(to.buffer, pool, 0, count) };
            }
        }
        if let Some(pool) = vertices {
            // SAFETY: it has just been reset.
            unsafe { to.device.cmd_begin_query(to.buffer, pool, 0, Default::default()) };
        }
        self.stamp(to);
    }

    /// Outside rendering, after an effect has drawn beside the layers. That time would else count towards the next kind.
    pub(crate) fn leave_out(&mut self, to: Recording<'_>) {
        if self.pools().stamps.is_some() && self.stretches.len() < MOST_STRETCHES as usize {
            self.stretches.push(None);
            self.stamp(to);
        }
    }

    /// Outside rendering. The barriers keep all other work away from it.
    fn stamp(&self, to: Recording<'_>) {
        let Some(pool) = self.pools().stamps else { return };
        let query = self.stretches.len() as u32;
        to.barrier(Use::BETWEEN_DRAWS, &[]);
        // SAFETY: `begin` has reset the queries, and each is used once.
        unsafe { to.device.cmd_write_timestamp2(to.buffer, vk::PipelineStageFlags2::ALL_COMMANDS, pool, query) };
        to.barrier(Use::BETWEEN_DRAWS, &[]);
    }

    pub(crate) fn end(&self, to: Recording<'_>) {
        if let Some(pool) = self.pools().vertices {
            // SAFETY: begun in this command buffer, also outside rendering.
            unsafe { to.device.cmd_end_query(to.buffer, pool, 0) };
        }
    }

    /// Ends any stretch, and starts one of `kind`. One that counts lies within one rendering, and one that
    /// is timed ends outside it.
    pub(crate) fn switch(&mut self, to: Recording<'_>, kind: Option<Kind>) {
        let (Pools { fragments, stamps, .. }, next) = (self.pools(), self.stretches.len() as u32);
        if stamps.is_some() && self.is_in_stretch && !self.must_pause_before(kind) {
            return;
        }
        // Their ghosts have been counted.
        let is_counted = |kind: &Kind| !(fragments.is_some() && matches!(kind, Kind::CutOut | Kind::BlendedCutOut));
        let kind = kind.filter(is_counted).filter(|_| next < MOST_STRETCHES);
        let was_in_stretch = std::mem::replace(&mut self.is_in_stretch, kind.is_some());
        if was_in_stretch {
            self.stamp(to);
        }
        if let Some(pool) = fragments {
            // SAFETY: `begin` has reset the queries, and each is used once.
            unsafe {
                if was_in_stretch {
                    to.device.cmd_end_query(to.buffer, pool, next - 1);
                }
                if kind.is_some() {
                    to.device.cmd_begin_query(to.buffer, pool, next, vk::QueryControlFlags::PRECISE);
                }
            }
        }
        self.stretches.extend(kind.map(|kind| Some(place_of(kind))));
    }

    /// Once the fence of a frame of so many `samples` in all has been signalled.
    pub(crate) fn read(&self, gpu: &Gpu, samples: f64, census: &mut Census) -> Result<()> {
        let fetch = |pool: vk::QueryPool, query: u32| {
            let (mut value, flags) = ([0_u64], vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT);
            // SAFETY: the frame has finished, and wrote the queries that are asked for.
            unsafe { gpu.raw.get_query_pool_results(pool, query, &mut value, flags) }.map(|()| value[0])
        };
        let by_kind = |of_stretch: &dyn Fn(u32) -> Result<f64>| -> Result<_> {
            let mut sums = [0.0; KINDS_OF_DRAW.len()];
            for (stretch, &place) in (0..).zip(&self.stretches) {
                if let Some(place) = place {
                    sums[place] += of_stretch(stretch)?;
                }
            }
            Ok((self.stretches.len() < MOST_STRETCHES as usize).then_some(sums))
        };
        let Pools { fragments, vertices, stamps } = self.pools();
        if let Some(pool) = fragments {
            census.overdraw_by_kind = by_kind(&|stretch| Ok(fetch(pool, stretch)? as f64 / samples))?;
        }
        if let Some(pool) = vertices {
            census.vertex_runs = Some(fetch(pool, 0)?);
        }
        if let Some(pool) = stamps {
            let time = |stretch: u32| Ok(ticks_between(gpu, fetch(pool, stretch)?, fetch(pool, stretch + 1)?));
            census.kinds_ms = by_kind(&|stretch| time(stretch).map(|time| time.as_secs_f64() * 1e3))?;
        }
        Ok(())
    }
}
