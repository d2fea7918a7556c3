//! The device's side of the asset store: buffers and texture arrays that grow, and the copies that fill them.

use std::any::Any;
use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Usage};
use gpu_allocator::MemoryLocation;
use storm_assets::{Heap, Store, TextureClass, Upload};

use crate::commands::{Recording, Use};
use crate::device::Gpu;
use crate::error::Result;
use crate::memory::{Buffer, FIRST_LAYER, Image, ImageShape, Stream};

/// Each heap starts with room for this much, and doubles when it must.
const FIRST_BYTES: usize = 16 << 20;
/// Terrain names a layer in eleven bits.
const MOST_LAYERS: u32 = 2048;

/// What the device may still be using; dropped when its frame has finished.
pub(crate) type Retired = Vec<Box<dyn Any + Send + Sync>>;

struct Array {
    image: Image,
    /// `None` until its first barrier.
    state: Option<Use>,
}

pub(crate) struct Heaps {
    gpu: Arc<Gpu>,
    buffers: Vec<Buffer>,
    arrays: Vec<Array>,
    /// Counts replacements, after which descriptors are stale.
    pub(crate) generation: u64,
}

pub(crate) fn texture_layers(gpu: &Gpu) -> u32 {
    gpu.about.limits.max_image_array_layers.min(MOST_LAYERS)
}

/// The items to make room for, if `heap` must hold `needed`.
fn capacity(gpu: &Gpu, heap: Heap, needed: u32) -> u32 {
    let first = (FIRST_BYTES / heap.item_bytes()) as u32;
    (first * needed.div_ceil(first).next_power_of_two()).min(Store::limit(heap, texture_layers(gpu)))
}

fn new_buffer(gpu: &Arc<Gpu>, heap: Heap, needed: u32) -> Result<Buffer> {
    let (name, usage) = match heap {
        Heap::Vertices => (c"vertices", Usage::VERTEX_BUFFER),
        Heap::Indices => (c"indices", Usage::INDEX_BUFFER),
        Heap::Instances => (c"static instances", Usage::STORAGE_BUFFER),
        Heap::Materials => (c"materials", Usage::STORAGE_BUFFER),
        Heap::Words | Heap::Textures(_) => (c"terrain and lamps", Usage::STORAGE_BUFFER),
    };
    let size = capacity(gpu, heap, needed) as usize * heap.item_bytes();
    Buffer::new(gpu, name, size, usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST, MemoryLocation::GpuOnly)
}

fn new_array(gpu: &Arc<Gpu>, class: TextureClass, needed: u32) -> Result<Array> {
    let shape = ImageShape {
        extent: vk::Extent2D { width: class.side(), height: class.side() },
        format: vk::Format::R8G8B8A8_UNORM,
        usage: vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST,
        samples: vk::SampleCountFlags::TYPE_1,
        array: Some((class.levels(), capacity(gpu, Heap::Textures(class), needed))),
    };
    Ok(Array { image: Image::new(gpu, c"textures", shape)?, state: None })
}

impl Array {
    fn enter(&mut self, recording: Recording<'_>, next: Use) {
        let last = self.state.replace(next).unwrap_or(Use::COPIED_TO.discarded());
        recording.barrier(None, &[self.image.goes(last, next)]);
    }
}

impl Heaps {
    pub(crate) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        Ok(Self {
            gpu: gpu.clone(),
            buffers: Heap::BUFFERS.into_iter().map(|heap| new_buffer(gpu, heap, 1)).collect::<Result<_>>()?,
            arrays: TextureClass::ALL.into_iter().map(|class| new_array(gpu, class, 1)).collect::<Result<_>>()?,
            generation: 0,
        })
    }

    pub(crate) fn buffer(&self, heap: Heap) -> vk::Buffer {
        *self.buffers[heap.index()].handle
    }

    pub(crate) fn array(&self, class: TextureClass) -> vk::ImageView {
        *self.arrays[class.index()].image.view
    }

    /// Whether the arrays have been given the layout that their descriptors claim.
    pub(crate) fn is_ready(&self) -> bool {
        self.arrays.iter().all(|array| array.state.is_some())
    }

    /// Records the copies. They wait for earlier frames, which may still draw from a range that has been freed.
    pub(crate) fn fill(
        &mut self,
        recording: Recording<'_>,
        uploads: &[Upload],
        staging: &mut Stream,
        retired: &mut Retired,
    ) -> Result<()> {
        staging.restart(uploads.iter().map(|upload| upload.bytes.len()).sum())?;
        let mut needed = [0; Heap::COUNT];
        for Upload { span, .. } in uploads {
            needed[span.heap().index()] = needed[span.heap().index()].max(span.range().end);
        }
        recording.barrier(Some((Use::DRAWN_FROM.or(Use::COPIED_TO), Use::COPIED_TO.or(Use::COPIED_FROM))), &[]);
        for heap in Heap::BUFFERS {
            self.grow_buffer(recording, heap, needed[heap.index()], retired)?;
        }
        let touched = TextureClass::ALL.map(|class| {
            let needed = needed[Heap::Textures(class).index()];
            (needed > 0 || self.arrays[class.index()].state.is_none()).then_some((class, needed))
        });
        for (class, needed) in touched.into_iter().flatten() {
            self.grow_array(recording, class, needed, retired)?;
            self.arrays[class.index()].enter(recording, Use::COPIED_TO);
        }
        for upload in uploads {
            let offset = staging.push(&upload.bytes);
            self.copy(recording, upload, *staging.buffer.handle, offset);
        }
        for (class, _) in touched.into_iter().flatten() {
            self.arrays[class.index()].enter(recording, Use::SAMPLED);
        }
        recording.barrier(Some((Use::COPIED_TO, Use::DRAWN_FROM)), &[]);
        Ok(())
    }

    fn copy(&self, Recording { device, buffer, .. }: Recording<'_>, upload: &Upload, source: vk::Buffer, offset: u64) {
        let (heap, size) = (upload.span.heap(), upload.bytes.len() as u64);
        if let Heap::Textures(class) = heap {
            let width = class.side() >> upload.level;
            let region = vk::BufferImageCopy::default()
                .buffer_offset(offset)
                .image_subresource(FIRST_LAYER.mip_level(upload.level).base_array_layer(upload.span.start()))
                .image_offset(vk::Offset3D { x: 0, y: upload.offset as i32, z: 0 })
                .image_extent(vk::Extent3D { width, height: size as u32 / 4 / width, depth: 1 });
            let image = *self.arrays[class.index()].image.handle;
            // SAFETY: the array has grown to hold the layer, and is in the layout for copies.
            unsafe { device.cmd_copy_buffer_to_image(buffer, source, image, Use::COPIED_TO.layout(), &[region]) };
        } else {
            let target = u64::from(upload.span.start()) * heap.item_bytes() as u64 + u64::from(upload.offset);
            let region = vk::BufferCopy { src_offset: offset, dst_offset: target, size };
            // SAFETY: the buffer has grown to hold the span.
            unsafe { device.cmd_copy_buffer(buffer, source, self.buffer(heap), &[region]) };
        }
    }

    fn grow_buffer(&mut self, recording: Recording<'_>, heap: Heap, needed: u32, retired: &mut Retired) -> Result<()> {
        if needed as usize * heap.item_bytes() <= self.buffers[heap.index()].size {
            return Ok(());
        }
        let old = std::mem::replace(&mut self.buffers[heap.index()], new_buffer(&self.gpu, heap, needed)?);
        let region = vk::BufferCopy::default().size(old.size as u64);
        // SAFETY: the new buffer is the larger, and the old one is retired with this frame.
        unsafe { recording.device.cmd_copy_buffer(recording.buffer, *old.handle, self.buffer(heap), &[region]) };
        recording.barrier(Some((Use::COPIED_TO, Use::COPIED_TO)), &[]);
        retired.push(Box::new(old));
        self.generation += 1;
        Ok(())
    }

    fn grow_array(
        &mut self,
        recording: Recording<'_>,
        class: TextureClass,
        needed: u32,
        retired: &mut Retired,
    ) -> Result<()> {
        let array = &mut self.arrays[class.index()];
        if needed <= array.image.whole.layer_count {
            return Ok(());
        }
        let mut old = std::mem::replace(array, new_array(&self.gpu, class, needed)?);
        old.enter(recording, Use::COPIED_FROM);
        array.enter(recording, Use::COPIED_TO);
        for level in 0..class.levels() {
            let layers = FIRST_LAYER.mip_level(level).layer_count(old.image.whole.layer_count);
            let extent = vk::Extent3D { width: class.side() >> level, height: class.side() >> level, depth: 1 };
            let region = [vk::ImageCopy::default().src_subresource(layers).dst_subresource(layers).extent(extent)];
            let (from, to) = (Use::COPIED_FROM.layout(), Use::COPIED_TO.layout());
            // SAFETY: the new array is the larger, and the old one is retired with this frame.
            unsafe {
                recording.device.cmd_copy_image(
                    recording.buffer,
                    *old.image.handle,
                    from,
                    *array.image.handle,
                    to,
                    &region,
                )
            };
        }
        retired.push(Box::new(old.image));
        self.generation += 1;
        Ok(())
    }
}
