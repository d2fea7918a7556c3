//! Recording a frame's passes, on more than one thread if it has many.

use std::sync::Arc;

use ash::vk::BufferUsageFlags as Usage;
use storm_jobs::Pool;

use crate::census::Tally;
use crate::commands::CommandBuffer;
use crate::device::Gpu;
use crate::error::Result;
use crate::memory::Stream;
use crate::passes::{Encoder, PASSES, Scene, Step};
use crate::stopwatch::Stopwatch;

/// A layer records in about two microseconds, so fewer than this are not worth a command buffer and a waking worker.
const LAYERS_WORTH_SHARING: usize = 12;
pub(crate) const MOST_JOBS: usize = 2;

/// One recording job's share of a frame.
pub(crate) struct Recorder {
    pub(crate) commands: CommandBuffer,
    stream: Stream,
    /// Its count of draw commands.
    outcome: Result<u32>,
}

impl Recorder {
    pub(crate) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let stream = Stream::new(gpu, c"draws and doorways", 256 << 10, Usage::INDIRECT_BUFFER | Usage::VERTEX_BUFFER)?;
        Ok(Self { commands: CommandBuffer::new(gpu)?, stream, outcome: Ok(0) })
    }

    fn record(
        &mut self,
        job: usize,
        steps: impl Iterator<Item = Step> + Clone,
        scene: &Scene<'_>,
        stopwatch: Option<&Stopwatch>,
        mut tally: Option<&mut Tally>,
    ) -> Result<u32> {
        self.stream.restart(steps.clone().map(|step| step.stream_bytes(scene)).sum())?;
        self.commands.record(|to| {
            if let Some(tally) = &mut tally {
                tally.begin(to);
            }
            let mut encoder = Encoder::new(scene, to, &mut self.stream, tally.as_deref_mut());
            if let (Some(watch), 0) = (stopwatch, job) {
                watch.start(to);
            }
            for step in steps {
                step.record(&mut encoder);
                if let (Some(watch), true) = (stopwatch, step.is_last) {
                    watch.end_pass(to, step.pass);
                }
            }
            let draw_commands = encoder.draw_commands;
            if let Some(tally) = tally {
                tally.end(to);
            }
            Ok(draw_commands)
        })
    }
}

/// What a frame's recorders hold.
#[derive(Clone, Copy, Default)]
pub(crate) struct Recorded {
    pub(crate) command_buffers: usize,
    /// How many steps each pass has.
    pub(crate) steps: [usize; PASSES.len()],
    /// Whether they draw into the window's image, and not the renderer's own.
    pub(crate) is_direct: bool,
    /// Whether the painter follows them.
    pub(crate) is_painted: bool,
}

/// Records `scene` with as many of `recorders` as it is worth. Also gives the count of draw commands.
pub(crate) fn record_all(
    recorders: &mut [Recorder],
    scene: &Scene<'_>,
    stopwatch: Option<&Stopwatch>,
    tally: &mut Tally,
    pool: &Pool,
) -> Result<(Recorded, u32)> {
    let mut steps = [0; PASSES.len()];
    scene.steps().for_each(|step| steps[step.pass] += 1);
    let count: usize = steps.iter().sum();
    let is_shared = tally.question.is_none() && scene.lists.layer_count() >= LAYERS_WORTH_SHARING;
    let per_job = if is_shared { count.div_ceil(MOST_JOBS) } else { count };
    let recorders = &mut recorders[..count.div_ceil(per_job)];
    if tally.question.is_some() {
        recorders[0].outcome = recorders[0].record(0, scene.steps(), scene, stopwatch, Some(tally));
    } else {
        pool.for_each("record passes", recorders, 1, |job, recorder| {
            recorder.outcome =
                recorder.record(job, scene.steps().skip(job * per_job).take(per_job), scene, stopwatch, None)
        });
    }
    let draw_commands =
        recorders.iter_mut().map(|recorder| std::mem::replace(&mut recorder.outcome, Ok(0))).sum::<Result<u32>>()?;
    Ok((
        Recorded { command_buffers: recorders.len(), steps, is_direct: scene.window.is_some(), is_painted: false },
        draw_commands,
    ))
}
