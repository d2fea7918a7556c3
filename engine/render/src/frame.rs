//! What each frame in flight owns, and its way to the device and back.

use std::sync::Arc;
use std::time::Instant;

use ash::vk::{self, BufferUsageFlags as Usage};

use crate::census::{Census, Tally};
use crate::commands::CommandBuffer;
use crate::descriptors::{Layouts, Sets};
use crate::device::{Gpu, Owned, create};
use crate::error::{RenderError, Result};
use crate::heaps::Retired;
use crate::looks::LOOKS_BYTES;
use crate::memory::Stream;
use crate::recorder::{MOST_JOBS, Recorded, Recorder};
use crate::stopwatch::{DeviceClock, GpuTimes, Stopwatch, Submitted};
use crate::targets::Targets;
use crate::uniforms::Uniforms;

/// The host records one frame while the device draws another. A third would only add latency.
pub(crate) const FRAMES_IN_FLIGHT: usize = 2;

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
        Ok(Self {
            fence: create!(gpu, create_fence, destroy_fence, &vk::FenceCreateInfo::default()),
            in_flight: InFlight::Nothing,
            uploading: CommandBuffer::new(gpu)?,
            has_uploads: false,
            staging: Stream::new(gpu, c"staging", 4 << 20, Usage::TRANSFER_SRC)?,
            recorders: (0..MOST_JOBS).map(|_| Recorder::new(gpu)).collect::<Result<_>>()?,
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
