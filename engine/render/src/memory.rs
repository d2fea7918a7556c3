//! Buffers and images with their memory.

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};
use storm_jobs::Pool;

use crate::device::{Gpu, Owned, create};
use crate::error::Result;

struct Memory {
    gpu: Arc<Gpu>,
    allocation: Allocation,
}

impl Memory {
    fn new(
        gpu: &Arc<Gpu>,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
        allocation_scheme: AllocationScheme,
    ) -> Result<Self> {
        let description = AllocationCreateDesc { name: "", requirements, location, linear, allocation_scheme };
        Ok(Self { gpu: gpu.clone(), allocation: gpu.allocator.lock().allocate(&description)? })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if !self.gpu.is_stuck()
            && let Err(error) = self.gpu.allocator.lock().free(std::mem::take(&mut self.allocation))
        {
            tracing::warn!("could not free graphics memory: {error}");
        }
    }
}

pub(crate) struct Buffer {
    pub(crate) handle: Owned<vk::Buffer>,
    pub(crate) size: usize,
    memory: Memory,
}

impl Buffer {
    /// Memory that the host can see is also coherent, so nothing is ever flushed.
    pub(crate) fn new(
        gpu: &Arc<Gpu>,
        name: &CStr,
        size: usize,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self> {
        let handle = create!(
            gpu,
            create_buffer,
            destroy_buffer,
            &vk::BufferCreateInfo::default().size(size as u64).usage(usage)
        );
        gpu.name(*handle, name);
        // SAFETY: the buffer is new, and is bound once, to memory that meets its requirements.
        unsafe {
            let needs = gpu.raw.get_buffer_memory_requirements(*handle);
            let memory = Memory::new(gpu, needs, location, true, AllocationScheme::GpuAllocatorManaged)?;
            gpu.raw.bind_buffer_memory(*handle, memory.allocation.memory(), memory.allocation.offset())?;
            Ok(Self { handle, size, memory })
        }
    }

    /// Empty unless the host can see it.
    pub(crate) fn bytes(&mut self) -> &mut [u8] {
        self.memory.allocation.mapped_slice_mut().map_or(&mut [], |bytes| &mut bytes[..self.size])
    }
}

/// Less is copied sooner than a worker could wake.
pub(crate) const BYTES_WORTH_SHARING: usize = 512 << 10;

/// A buffer that the host fills from its start in each frame.
pub(crate) struct Stream {
    pub(crate) buffer: Buffer,
    name: &'static CStr,
    usage: vk::BufferUsageFlags,
    filled: usize,
}

impl Stream {
    pub(crate) fn new(gpu: &Arc<Gpu>, name: &'static CStr, size: usize, usage: vk::BufferUsageFlags) -> Result<Self> {
        Ok(Self { buffer: Buffer::new(gpu, name, size, usage, MemoryLocation::CpuToGpu)?, name, usage, filled: 0 })
    }

    /// Empties it and makes room for `size` bytes. Says whether that took a new buffer.
    pub(crate) fn restart(&mut self, size: usize) -> Result<bool> {
        self.filled = 0;
        let outgrown = size > self.buffer.size;
        if outgrown {
            *self = Self::new(&self.buffer.handle.gpu.clone(), self.name, size.next_power_of_two(), self.usage)?;
        }
        Ok(outgrown)
    }

    /// Appends `items` and gives their offset.
    pub(crate) fn push<T: Pod>(&mut self, items: &[T]) -> u64 {
        let (start, bytes): (usize, &[u8]) = (self.filled, bytemuck::cast_slice(items));
        self.filled += bytes.len();
        self.buffer.bytes()[start..self.filled].copy_from_slice(bytes);
        start as u64
    }

    /// Goes past so many bytes, which stay as they were before the restart.
    pub(crate) fn keep(&mut self, bytes: usize) {
        self.filled += bytes;
    }

    /// Like [`Self::push`], for what may be megabytes.
    pub(crate) fn push_shared<T: Pod>(&mut self, items: &[T], pool: &Pool) {
        const PIECE: usize = BYTES_WORTH_SHARING / 2;
        let (pieces, rest) = bytemuck::cast_slice::<T, u8>(items).as_chunks::<PIECE>();
        let room = &mut self.buffer.bytes()[self.filled..].as_chunks_mut::<PIECE>().0[..pieces.len()];
        pool.for_each("copy to the device", room, 1, |index, to| to.copy_from_slice(&pieces[index]));
        self.filled += size_of_val(pieces);
        self.push(rest);
    }
}

/// What an image is to be.
#[derive(Clone, Copy)]
pub(crate) struct ImageShape {
    pub(crate) extent: vk::Extent2D,
    pub(crate) format: vk::Format,
    pub(crate) usage: vk::ImageUsageFlags,
    pub(crate) samples: vk::SampleCountFlags,
    /// Mip levels and layers, for a texture array.
    pub(crate) array: Option<(u32, u32)>,
}

pub(crate) struct Image {
    pub(crate) view: Owned<vk::ImageView>,
    pub(crate) handle: Owned<vk::Image>,
    pub(crate) whole: vk::ImageSubresourceRange,
    pub(crate) extent: vk::Extent2D,
    format: vk::Format,
    _memory: Memory,
}

impl Image {
    pub(crate) fn new(gpu: &Arc<Gpu>, name: &CStr, shape: ImageShape) -> Result<Self> {
        let (levels, layers) = shape.array.unwrap_or((1, 1));
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(shape.format)
            .extent(shape.extent.into())
            .mip_levels(levels)
            .array_layers(layers)
            .samples(shape.samples)
            .usage(shape.usage);
        let handle = create!(gpu, create_image, destroy_image, &info);
        gpu.name(*handle, name);
        // Some drivers compress an image that is drawn to only if it has its memory to itself.
        let targets = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT;
        let scheme = if shape.usage.intersects(targets) {
            AllocationScheme::DedicatedImage(*handle)
        } else {
            AllocationScheme::GpuAllocatorManaged
        };
        // SAFETY: the image is new, and is bound once, to memory that meets its requirements.
        let memory = unsafe {
            let memory = Memory::new(
                gpu,
                gpu.raw.get_image_memory_requirements(*handle),
                MemoryLocation::GpuOnly,
                false,
                scheme,
            )?;
            gpu.raw.bind_image_memory(*handle, memory.allocation.memory(), memory.allocation.offset())?;
            memory
        };
        let mut whole = ONE_COLOUR_IMAGE.level_count(levels).layer_count(layers);
        if shape.format == vk::Format::D16_UNORM {
            whole.aspect_mask = vk::ImageAspectFlags::DEPTH;
        } else if shape.usage.contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT) {
            whole.aspect_mask = vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL;
        }
        let kind = if shape.array.is_some() { vk::ImageViewType::TYPE_2D_ARRAY } else { vk::ImageViewType::TYPE_2D };
        let info = vk::ImageViewCreateInfo::default()
            .image(*handle)
            .view_type(kind)
            .format(shape.format)
            .subresource_range(whole);
        let view = create!(gpu, create_image_view, destroy_image_view, &info);
        Ok(Self { view, handle, whole, extent: shape.extent, format: shape.format, _memory: memory })
    }

    pub(crate) fn layer(&self, layer: usize) -> vk::ImageSubresourceRange {
        self.whole.base_array_layer(layer as u32).layer_count(1)
    }

    /// Of one layer or aspect. It must be dropped before the image.
    pub(crate) fn view_of(&self, range: vk::ImageSubresourceRange) -> Result<Owned<vk::ImageView>> {
        let (gpu, flat) = (&self.handle.gpu, vk::ImageViewType::TYPE_2D);
        let info = vk::ImageViewCreateInfo::default()
            .image(*self.handle)
            .view_type(flat)
            .format(self.format)
            .subresource_range(range);
        Ok(create!(gpu, create_image_view, destroy_image_view, &info))
    }
}

pub(crate) const ONE_COLOUR_IMAGE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

pub(crate) const FIRST_LAYER: vk::ImageSubresourceLayers = vk::ImageSubresourceLayers {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    mip_level: 0,
    base_array_layer: 0,
    layer_count: 1,
};
