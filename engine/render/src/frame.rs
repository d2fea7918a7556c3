//! What each frame in flight owns, recording it in parallel, and submitting it.

use std::sync::Arc;
use std::time::Instant;

use ash::vk::{self, BufferUsageFlags as Usage};
use storm_jobs::Pool;

use crate::census::{Census, Tally};
use crate::commands::CommandBuffer;
use crate::descriptors::{Layouts, Sets};
use crate::device::{Gpu, Owned, create};
use crate::error::{RenderError, Result};
use crate::heaps::Retired;
use crate::looks::LOOKS_BYTES;
use crate::memory::Stream;
use crate::passes::{Encoder, PASSES, Scene, Step};
use crate::stopwatch::{DeviceClock, GpuTimes, Stopwatch, Submitted};
use crate::targets::Targets;
use crate::uniforms::Uniforms;

/// The host records one frame while the device draws another. A third would only add latency.
pub(crate) const FRAMES_IN_FLIGHT: usize = 2;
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
            tally.iter_mut().for_each(|tally| tally.begin(to));
            let mut encoder = Encoder::new(scene, to, &mut self.stream, tally.as_deref_mut());
            stopwatch.filter(|_| job == 0).inspect(|watch| watch.start(to));
            for step in steps {
                step.record(&mut encoder);
                stopwatch.filter(|_| step.is_last).inspect(|watch| watch.end_pass(to, step.pass));
            }
            let draw_commands = encoder.draw_commands;
            tally.inspect(|tally| tally.end(to));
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

/// Whether the device has work of a frame.
#[derive(Clone, Copy)]
pub(crate) enum InFlight {
    Nothing,
    Uploads,
    Picture(Submitted),
}

pub(crate) struct Frame {
    pub(crate) fence: Owned<vk::Fence>,
    pub(crate) in_flight: InFlight,
    pub(crate) uploading: CommandBuffer,
    pub(crate) has_uploads: bool,
    pub(crate) staging: Stream,
    pub(crate) recorders: Vec<Recorder>,
    pub(crate) recorded: Recorded,
    /// Takes the picture to the window or the host.
    pub(crate) delivering: CommandBuffer,
    pub(crate) acquired: Owned<vk::Semaphore>,
    /// The window's image that `acquired` is signalled for, until it is drawn to.
    pub(crate) window_image: Option<u32>,
    /// Whether this frame has waited for one, and need not again.
    pub(crate) has_waited_for_window: bool,
    pub(crate) uniforms: Stream,
    pub(crate) looks: Stream,
    pub(crate) live: Stream,
    pub(crate) listed: Stream,
    pub(crate) sets: Sets,
    /// The renderer's count of replaced buffers and images when the sets were last written.
    pub(crate) sets_generation: Option<u64>,
    pub(crate) stopwatch: Option<Stopwatch>,
    pub(crate) tally: Tally,
    pub(crate) retired: Retired,
}

impl Frame {
    pub(crate) fn new(gpu: &Arc<Gpu>, layouts: &Layouts) -> Result<Self> {
        let recorder = |_| {
            let stream =
                Stream::new(gpu, c"draws and doorways", 256 << 10, Usage::INDIRECT_BUFFER | Usage::VERTEX_BUFFER)?;
            Ok(Recorder { commands: CommandBuffer::new(gpu)?, stream, outcome: Ok(0) })
        };
        Ok(Self {
            fence: create!(gpu, create_fence, destroy_fence, &vk::FenceCreateInfo::default()),
            in_flight: InFlight::Nothing,
            uploading: CommandBuffer::new(gpu)?,
            has_uploads: false,
            staging: Stream::new(gpu, c"staging", 4 << 20, Usage::TRANSFER_SRC)?,
            recorders: (0..MOST_JOBS).map(recorder).collect::<Result<_>>()?,
            recorded: Recorded::default(),
            delivering: CommandBuffer::new(gpu)?,
            acquired: create!(gpu, create_semaphore, destroy_semaphore, &vk::SemaphoreCreateInfo::default()),
            window_image: None,
            has_waited_for_window: false,
            uniforms: Stream::new(gpu, c"frame", size_of::<Uniforms>(), Usage::UNIFORM_BUFFER)?,
            looks: Stream::new(gpu, c"looks", LOOKS_BYTES, Usage::UNIFORM_BUFFER)?,
            live: Stream::new(gpu, c"live instances", 512 << 10, Usage::STORAGE_BUFFER)?,
            listed: Stream::new(gpu, c"listed instances", 1 << 20, Usage::STORAGE_BUFFER)?,
            sets: Sets::new(gpu, layouts)?,
            sets_generation: None,
            stopwatch: (gpu.about.timestamp_bits > 0).then(|| Stopwatch::new(gpu)).transpose()?,
            tally: Tally::new(gpu)?,
            retired: Retired::new(),
        })
    }

    pub(crate) fn ensure_offscreen(&self) -> Result<()> {
        if self.recorded.is_direct {
            Err(RenderError::Other("this frame was recorded for the window".into()))
        } else {
            Ok(())
        }
    }

    /// `drawn` is given when it goes to a window image.
    pub(crate) fn submit(&mut self, targets: &Targets, delivers: bool, drawn: Option<vk::Semaphore>) -> Result<()> {
        let handles = (self.has_uploads.then_some(self.uploading.handle).into_iter())
            .chain(self.recorders[..self.recorded.command_buffers].iter().map(|recorder| recorder.commands.handle))
            .chain(delivers.then_some(self.delivering.handle));
        let (mut buffers, mut count) = ([vk::CommandBufferSubmitInfo::default(); MOST_JOBS + 2], 0);
        for (buffer, handle) in buffers.iter_mut().zip(handles) {
            (buffer.command_buffer, count) = (handle, count + 1);
        }
        if count == 0 {
            return Ok(());
        }
        let at = |semaphore: vk::Semaphore| {
            vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
        };
        let (waits, signals) = (drawn.map(|_| at(*self.acquired)), drawn.map(at));
        // Two batches, so that only what touches the window's image waits for it.
        let early = if self.recorded.is_direct { usize::from(self.has_uploads) } else { count - usize::from(delivers) };
        let batches = [
            vk::SubmitInfo2::default().command_buffer_infos(&buffers[..early]),
            vk::SubmitInfo2::default()
                .command_buffer_infos(&buffers[early..count])
                .wait_semaphore_infos(waits.as_slice())
                .signal_semaphore_infos(signals.as_slice()),
        ];
        let samples = [targets.extent.width, targets.extent.height, targets.recipe.samples.as_raw()]
            .map(f64::from)
            .iter()
            .product();
        let picture = Submitted { at: Instant::now(), recorded: self.recorded, samples };
        // SAFETY: the buffers were recorded for this frame, whose fence is not signalled, and the renderer has the queue.
        unsafe {
            self.fence.gpu.raw.queue_submit2(
                self.fence.gpu.queue,
                &batches[usize::from(early == 0)..1 + usize::from(delivers)],
                *self.fence,
            )
        }?;
        self.in_flight = if self.recorded.command_buffers > 0 { InFlight::Picture(picture) } else { InFlight::Uploads };
        Ok(())
    }

    /// Waits for the device to finish with it, and gives its times if it was a picture.
    pub(crate) fn retire(&mut self, clock: &mut DeviceClock, census: &mut Census) -> Result<Option<GpuTimes>> {
        let was = std::mem::replace(&mut self.in_flight, InFlight::Nothing);
        if matches!(was, InFlight::Nothing) {
            return Ok(None);
        }
        self.fence.gpu.wait_for(*self.fence)?;
        // SAFETY: it has been signalled.
        unsafe { self.fence.gpu.raw.reset_fences(&[*self.fence]) }?;
        self.retired.clear();
        let InFlight::Picture(frame) = was else { return Ok(None) };
        self.tally.read(&self.fence.gpu, frame.samples, census)?;
        self.stopwatch.as_ref().map(|stopwatch| stopwatch.read(frame, clock)).transpose()
    }
}
