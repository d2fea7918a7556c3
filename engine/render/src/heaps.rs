//! The device's side of the asset store: buffers that grow, and the copies that fill them and the pages.

use std::any::Any;
use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Usage};
use gpu_allocator::MemoryLocation;
use storm_assets::{Heap, Limits, Upload};

use crate::commands::{Recording, Use};
use crate::device::Gpu;
use crate::error::Result;
use crate::memory::{Buffer, Stream};
use crate::pages::{self, Pages};

/// Each buffer starts with room for this much, and doubles when it must.
const FIRST_BYTES: usize = 16 << 20;
/// A copy to an image starts at a multiple of its block's size.
const LARGEST_BLOCK: usize = 16;

/// What the device may still be using; dropped when its frame has finished.
pub(crate) type Retired = Vec<Box<dyn Any + Send + Sync>>;

pub(crate) struct Heaps {
    gpu: Arc<Gpu>,
    buffers: Vec<Buffer>,
    pub(crate) pages: Pages,
    /// Counts replacements, after which descriptors are stale.
    pub(crate) generation: u64,
}

/// A software device decodes a block for each texel that it reads, so it gets DXT only if it `is_probed`, to be checked.
pub(crate) fn limits(gpu: &Gpu, is_probed: bool) -> Limits {
    Limits {
        texture_layers: pages::most_layers(gpu),
        has_dxt: gpu.about.features.texture_compression_bc == vk::TRUE && (is_probed || !gpu.about.report.is_software),
        kept_bytes: (gpu.about.memory_bytes() / 8).clamp(64 << 20, 1 << 30) as usize,
    }
}

fn new_buffer(gpu: &Arc<Gpu>, heap: Heap, needed: u32) -> Result<Buffer> {
    let (name, usage) = match heap {
        Heap::Vertices => (c"vertices", Usage::VERTEX_BUFFER),
        Heap::Indices => (c"indices", Usage::INDEX_BUFFER),
        Heap::Instances => (c"static instances", Usage::STORAGE_BUFFER),
        Heap::Materials => (c"materials", Usage::STORAGE_BUFFER),
        Heap::Words | Heap::Textures(_) => (c"terrain and lamps", Usage::STORAGE_BUFFER),
    };
    let first = (FIRST_BYTES / heap.item_bytes()) as u32;
    let size = (first * needed.div_ceil(first).next_power_of_two()).min(heap.limit()) as usize * heap.item_bytes();
    Buffer::new(gpu, name, size, usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST, MemoryLocation::GpuOnly)
}

impl Heaps {
    /// Textures get half of the device's memory.
    pub(crate) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        Ok(Self {
            gpu: gpu.clone(),
            buffers: Heap::BUFFERS.into_iter().map(|heap| new_buffer(gpu, heap, 1)).collect::<Result<_>>()?,
            pages: Pages::new(gpu, gpu.about.memory_bytes() / 2)?,
            generation: 0,
        })
    }

    pub(crate) fn buffer(&self, heap: Heap) -> vk::Buffer {
        *self.buffers[heap.buffer_index()].handle
    }

    /// Records the copies. They wait for earlier frames, which may still draw from a range that has been freed.
    pub(crate) fn fill(
        &mut self,
        to: Recording<'_>,
        uploads: &[Upload],
        staging: &mut Stream,
        retired: &mut Retired,
    ) -> Result<()> {
        staging.restart(uploads.iter().map(|upload| upload.bytes.len().next_multiple_of(LARGEST_BLOCK)).sum())?;
        to.barrier(Some((Use::DRAWN_FROM.or(Use::COPIED_TO), Use::COPIED_TO.or(Use::COPIED_FROM))), &[]);
        for heap in Heap::BUFFERS {
            let ends = uploads.iter().filter(|it| it.span.heap() == heap).map(|it| it.span.range().end);
            self.grow_buffer(to, heap, ends.max().unwrap_or(0), retired)?;
        }
        self.generation += u64::from(self.pages.make_room(to, uploads, retired)?);
        for upload in uploads {
            let (heap, size, offset) = (upload.span.heap(), upload.bytes.len(), staging.push(&upload.bytes));
            staging.push(&[0_u8; LARGEST_BLOCK][..size.next_multiple_of(LARGEST_BLOCK) - size]);
            if let Heap::Textures(page) = heap {
                self.pages.copy(to, page, upload, (*staging.buffer.handle, offset));
                continue;
            }
            let target = u64::from(upload.span.start()) * heap.item_bytes() as u64 + u64::from(upload.offset);
            let region = vk::BufferCopy { src_offset: offset, dst_offset: target, size: size as u64 };
            // SAFETY: the buffer has grown to hold the span.
            unsafe { to.device.cmd_copy_buffer(to.buffer, *staging.buffer.handle, self.buffer(heap), &[region]) };
        }
        self.pages.finish(to);
        to.barrier(Some((Use::COPIED_TO, Use::DRAWN_FROM)), &[]);
        Ok(())
    }

    fn grow_buffer(&mut self, to: Recording<'_>, heap: Heap, needed: u32, retired: &mut Retired) -> Result<()> {
        if needed as usize * heap.item_bytes() <= self.buffers[heap.buffer_index()].size {
            return Ok(());
        }
        let old = std::mem::replace(&mut self.buffers[heap.buffer_index()], new_buffer(&self.gpu, heap, needed)?);
        let region = vk::BufferCopy::default().size(old.size as u64);
        // SAFETY: the new buffer is the larger, and the old one is retired with this frame.
        unsafe { to.device.cmd_copy_buffer(to.buffer, *old.handle, self.buffer(heap), &[region]) };
        to.barrier(Some((Use::COPIED_TO, Use::COPIED_TO)), &[]);
        retired.push(Box::new(old));
        self.generation += 1;
        Ok(())
    }
}
