//! Command buffers, and barriers named by what comes before and after.

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk::{self, AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};

use crate::device::{Gpu, Owned, create};
use crate::error::Result;
use crate::memory::Image;

/// A way of using memory.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Use(Stage, Access, Layout);

const fn stages(a: Stage, b: Stage) -> Stage {
    Stage::from_raw(a.as_raw() | b.as_raw())
}

const fn accesses(a: Access, b: Access) -> Access {
    Access::from_raw(a.as_raw() | b.as_raw())
}

impl Use {
    pub(crate) const COLOUR: Self = Self(
        Stage::COLOR_ATTACHMENT_OUTPUT,
        accesses(Access::COLOR_ATTACHMENT_READ, Access::COLOR_ATTACHMENT_WRITE),
        Layout::COLOR_ATTACHMENT_OPTIMAL,
    );
    pub(crate) const DEPTH: Self = Self(
        stages(Stage::EARLY_FRAGMENT_TESTS, Stage::LATE_FRAGMENT_TESTS),
        accesses(Access::DEPTH_STENCIL_ATTACHMENT_READ, Access::DEPTH_STENCIL_ATTACHMENT_WRITE),
        Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    );
    pub(crate) const SAMPLED: Self =
        Self(Stage::FRAGMENT_SHADER, Access::SHADER_READ, Layout::SHADER_READ_ONLY_OPTIMAL);
    pub(crate) const DRAWN_FROM: Self = Self(Stage::ALL_GRAPHICS, Access::MEMORY_READ, Layout::UNDEFINED);
    pub(crate) const COPIED_FROM: Self = Self(Stage::ALL_TRANSFER, Access::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL);
    pub(crate) const COPIED_TO: Self = Self(Stage::ALL_TRANSFER, Access::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL);
    pub(crate) const READ_BY_HOST: Self = Self(Stage::HOST, Access::HOST_READ, Layout::UNDEFINED);
    pub(crate) const PRESENTED: Self = Self(Stage::ALL_COMMANDS, Access::NONE, Layout::PRESENT_SRC_KHR);

    /// For [`Recording::barrier`], between two renderings into the same attachments.
    pub(crate) const BETWEEN_DRAWS: Option<(Self, Self)> =
        Some((Self::COLOUR.or(Self::DEPTH), Self::COLOUR.or(Self::DEPTH)));

    /// Either use, in this one's layout.
    pub(crate) const fn or(self, other: Self) -> Self {
        Self(stages(self.0, other.0), accesses(self.1, other.1), self.2)
    }

    /// Waits for this use, and throws the image's contents away.
    pub(crate) const fn discarded(self) -> Self {
        Self(self.0, self.1, Layout::UNDEFINED)
    }

    pub(crate) fn layout(self) -> Layout {
        self.2
    }
}

pub(crate) type Transition = vk::ImageMemoryBarrier2<'static>;

pub(crate) fn transition(image: vk::Image, range: vk::ImageSubresourceRange, from: Use, to: Use) -> Transition {
    Transition::default()
        .image(image)
        .subresource_range(range)
        .src_stage_mask(from.0)
        .src_access_mask(from.1)
        .old_layout(from.2)
        .dst_stage_mask(to.0)
        .dst_access_mask(to.1)
        .new_layout(to.2)
        .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
        .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
}

impl Image {
    pub(crate) fn goes(&self, from: Use, to: Use) -> Transition {
        transition(*self.handle, self.whole, from, to)
    }

    pub(crate) fn layer_goes(&self, layer: usize, from: Use, to: Use) -> Transition {
        transition(*self.handle, self.layer(layer), from, to)
    }
}

/// One command buffer in a pool of its own, so that any thread may record it.
pub(crate) struct CommandBuffer {
    pub(crate) pool: Owned<vk::CommandPool>,
    pub(crate) handle: vk::CommandBuffer,
}

impl CommandBuffer {
    pub(crate) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default()
            .queue_family_index(gpu.about.queue_family)
            .flags(vk::CommandPoolCreateFlags::TRANSIENT);
        let pool = create!(gpu, create_command_pool, destroy_command_pool, &info);
        let info = vk::CommandBufferAllocateInfo::default().command_pool(*pool).command_buffer_count(1);
        // SAFETY: the pool is new and ours alone.
        let handle = unsafe { gpu.raw.allocate_command_buffers(&info) }?[0];
        Ok(Self { pool, handle })
    }

    /// Records it anew. The device must have finished with what it held.
    pub(crate) fn record<T>(&mut self, body: impl FnOnce(Recording<'_>) -> Result<T>) -> Result<T> {
        let gpu = &*self.pool.gpu;
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: `&mut self` gives this thread the pool, and its frame's fence has been waited for.
        unsafe {
            gpu.raw.reset_command_pool(*self.pool, vk::CommandPoolResetFlags::empty())?;
            gpu.raw.begin_command_buffer(self.handle, &info)?;
        }
        let result = body(Recording { gpu, device: &gpu.raw, buffer: self.handle })?;
        // SAFETY: begun above.
        unsafe { gpu.raw.end_command_buffer(self.handle) }?;
        Ok(result)
    }
}

/// A command buffer that is being recorded by this thread. What its commands name lives until their frame retires.
#[derive(Clone, Copy)]
pub(crate) struct Recording<'a> {
    gpu: &'a Gpu,
    pub(crate) device: &'a ash::Device,
    pub(crate) buffer: vk::CommandBuffer,
}

impl Recording<'_> {
    /// Changes the layouts of `images`, and orders all other memory as `memory` says.
    pub(crate) fn barrier(self, memory: Option<(Use, Use)>, images: &[Transition]) {
        let memory = memory.map(|(from, to)| {
            vk::MemoryBarrier2::default()
                .src_stage_mask(from.0)
                .src_access_mask(from.1)
                .dst_stage_mask(to.0)
                .dst_access_mask(to.1)
        });
        let info = vk::DependencyInfo::default().memory_barriers(memory.as_slice()).image_memory_barriers(images);
        // SAFETY: see the type.
        unsafe { self.device.cmd_pipeline_barrier2(self.buffer, &info) }
    }

    /// Groups `body`'s commands under `name` in RenderDoc.
    pub(crate) fn labelled(self, name: &CStr, body: impl FnOnce()) {
        let Some(debug) = &self.gpu.debug else { return body() };
        // SAFETY: see the type.
        unsafe { debug.cmd_begin_debug_utils_label(self.buffer, &vk::DebugUtilsLabelEXT::default().label_name(name)) };
        body();
        // SAFETY: closes the label above.
        unsafe { debug.cmd_end_debug_utils_label(self.buffer) };
    }
}
