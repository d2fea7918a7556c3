//! Reading a frame back: its colours and, from a probing renderer, what each pixel shows.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use storm_geometry::{CellId, Landblock};

use crate::commands::{Recording, Use};
use crate::device::Gpu;
use crate::error::Result;
use crate::memory::{Buffer, FIRST_LAYER, Image};
use crate::targets::Targets;

pub(crate) const SHOWS_NOTHING: u32 = u32::MAX;
const SHOWS_FOG: u32 = u32::MAX - 1;
const SHOWS_GROUND: u32 = u32::MAX - 2;

/// The surface at a pixel: the nearest that writes depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shows {
    /// The sky, or a gap in a room.
    Nothing,
    /// A doorway that is not followed.
    Fog,
    /// The terrain of a land cell.
    Ground(CellId),
    /// A polygon of a mesh.
    Mesh {
        /// The instance's number, as in its draw.
        instance: u32,
        /// The address of one of the polygon's vertices.
        vertex: u32,
        /// The polygon's key.
        polygon: u16,
    },
}

/// What the device drew at a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    /// The surface.
    pub shows: Shows,
    /// Metres along the view axis; infinite where there is none.
    pub depth: f32,
    /// How much of the sun a shadow keeps from it, from 0 to 255.
    pub darkness: u8,
}

impl Probe {
    fn decode([instance, second, third, depth]: [u32; 4], near: f32) -> Self {
        let shows = match instance {
            SHOWS_NOTHING => Shows::Nothing,
            SHOWS_FOG => Shows::Fog,
            SHOWS_GROUND => {
                Shows::Ground(Landblock { x: second as u8, y: (second >> 16) as u8 }.cell(third as u16 + 1))
            }
            _ => Shows::Mesh { instance, vertex: second, polygon: third as u16 },
        };
        Self { shows, depth: near / f32::from_bits(depth), darkness: (third >> 16) as u8 }
    }
}

/// A frame on the host, top row first.
#[derive(Clone, Debug)]
pub struct Picture {
    /// Width and height.
    pub size: [u32; 2],
    /// Four bytes for each pixel.
    pub rgba: Vec<u8>,
    /// One for each pixel; empty unless the renderer probes.
    pub probes: Vec<Probe>,
}

pub(crate) struct Readback {
    buffer: Buffer,
    extent: vk::Extent2D,
    /// Probes come first, because a copy's offset must be a multiple of its texel's size.
    colours_at: usize,
    is_bgra: bool,
}

impl Readback {
    pub(crate) fn record(gpu: &Arc<Gpu>, to: Recording<'_>, targets: &Targets) -> Result<Self> {
        let extent = targets.extent;
        let pixels = extent.width as usize * extent.height as usize;
        let colours_at = if targets.probe.is_some() { 16 * pixels } else { 0 };
        let buffer = Buffer::new(
            gpu,
            c"readback",
            colours_at + 4 * pixels,
            vk::BufferUsageFlags::TRANSFER_DST,
            MemoryLocation::GpuToCpu,
        )?;
        let copy = |image: &Image, offset: usize| {
            let region = vk::BufferImageCopy::default()
                .buffer_offset(offset as u64)
                .image_subresource(FIRST_LAYER)
                .image_extent(extent.into());
            // SAFETY: see `Recording`; the buffer was sized for both images.
            unsafe {
                to.device.cmd_copy_image_to_buffer(
                    to.buffer,
                    *image.handle,
                    Use::COPIED_FROM.layout(),
                    *buffer.handle,
                    &[region],
                )
            }
        };
        if let Some(probe) = &targets.probe {
            to.barrier(None, &[probe.goes(Use::COLOUR, Use::COPIED_FROM)]);
            copy(probe, 0);
        }
        to.barrier(None, &[targets.picture.goes(Use::COLOUR, Use::COPIED_FROM)]);
        copy(&targets.picture, colours_at);
        to.barrier(Some((Use::COPIED_TO, Use::READ_BY_HOST)), &[]);
        Ok(Self { buffer, extent, colours_at, is_bgra: targets.recipe.format == vk::Format::B8G8R8A8_UNORM })
    }

    /// Once the device has finished a frame whose near plane was at `near`.
    pub(crate) fn finish(mut self, near: f32) -> Picture {
        let (probes, colours) = self.buffer.bytes().split_at(self.colours_at);
        let mut rgba = colours.to_vec();
        rgba.as_chunks_mut::<4>().0.iter_mut().filter(|_| self.is_bgra).for_each(|pixel| pixel.swap(0, 2));
        Picture {
            size: [self.extent.width, self.extent.height],
            rgba,
            probes: probes
                .chunks_exact(16)
                .map(|bytes| Probe::decode(bytemuck::pod_read_unaligned(bytes), near))
                .collect(),
        }
    }
}
