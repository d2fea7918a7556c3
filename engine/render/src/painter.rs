//! Paints a window's image: the picture, scaled to fit unless it was drawn there, and egui's meshes over it.

mod pipelines;
mod sets;
mod textures;

use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Usage};
use egui::epaint::{Primitive, Vertex};
use egui::{ClippedPrimitive, Color32, Mesh, Rect, TextureOptions, pos2};

use self::pipelines::Pipelines;
use self::textures::{Texture, Textures};
use crate::commands::{Recording, Use, transition};
use crate::device::Gpu;
use crate::error::Result;
use crate::frame::FRAMES_IN_FLIGHT;
use crate::memory::{ONE_COLOUR_IMAGE, Stream};
use crate::targets::Targets;

/// What egui wants drawn over the picture.
#[derive(Default)]
pub struct Overlay {
    /// Tessellated. Paint callbacks are not run.
    pub primitives: Vec<ClippedPrimitive>,
    /// Emptied by the next frame that reaches the window. Textures get no mipmaps.
    pub textures: egui::TexturesDelta,
    /// The interface's scale.
    pub pixels_per_point: f32,
    /// Unless it is 0, a promise that while this stays the same, only the primitives in `changing` change.
    pub edition: u64,
    /// Their indices.
    pub changing: Vec<usize>,
}

impl Overlay {
    /// Each with its clip, and whether it is among those that change.
    fn meshes(&self) -> impl Iterator<Item = (Rect, &Mesh, bool)> {
        self.primitives.iter().enumerate().filter_map(|(index, ClippedPrimitive { clip_rect, primitive })| {
            match primitive {
                Primitive::Mesh(mesh) => Some((*clip_rect, mesh, self.changing.contains(&index))),
                Primitive::Callback(_) => None,
            }
        })
    }
}

impl Drop for Overlay {
    /// egui asserts that no change is dropped unseen, which a window that closes on an error must be free to do.
    fn drop(&mut self) {
        self.textures.clear();
    }
}

/// The image that a frame is for.
pub(crate) struct Canvas {
    pub(crate) image: vk::Image,
    pub(crate) view: vk::ImageView,
    /// What it is left ready for.
    pub(crate) next: Use,
    pub(crate) extent: vk::Extent2D,
    pub(crate) format: vk::Format,
    /// Whether the passes have drawn the picture into it.
    pub(crate) has_picture: bool,
}

/// What the painter keeps for one frame in flight.
struct Sheet {
    vertices: Stream,
    indices: Stream,
    staging: Stream,
    picture: vk::DescriptorSet,
    /// What this frame was the last to be able to use.
    retired: Vec<Texture>,
    /// Of the overlay whose still meshes are in its buffers.
    edition: u64,
}

impl Sheet {
    /// Copies the meshes that it does not have yet: after the `screen` those that are still, then those that change.
    /// Gives the first vertex and index of either kind.
    fn fill(&mut self, screen: &[Vertex], overlay: &Overlay) -> Result<[[usize; 2]; 2]> {
        let mut counts = [[screen.len(), 0], [0; 2]];
        overlay.meshes().for_each(|(_, mesh, changes)| advance(&mut counts[usize::from(changes)], mesh));
        let is_new = self.vertices.restart((counts[0][0] + counts[1][0]) * size_of::<Vertex>())?
            | self.indices.restart((counts[0][1] + counts[1][1]) * size_of::<u32>())?;
        let has_still =
            std::mem::replace(&mut self.edition, overlay.edition) == overlay.edition && overlay.edition != 0 && !is_new;
        self.vertices.push(screen);
        if has_still {
            self.vertices.keep((counts[0][0] - screen.len()) * size_of::<Vertex>());
            self.indices.keep(counts[0][1] * size_of::<u32>());
        }
        for kind in [false, true].into_iter().skip(has_still.into()) {
            for (_, mesh, _) in overlay.meshes().filter(|mesh| mesh.2 == kind) {
                self.vertices.push(&mesh.vertices);
                self.indices.push(&mesh.indices);
            }
        }
        Ok([[screen.len(), 0], counts[0]])
    }
}

fn advance([vertices, indices]: &mut [usize; 2], past: &Mesh) {
    (*vertices, *indices) = (*vertices + past.vertices.len(), *indices + past.indices.len());
}

pub(crate) struct Painter {
    sheets: Vec<Sheet>,
    pipelines: Pipelines,
    textures: Textures,
}

impl Painter {
    pub(crate) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let mut textures = Textures::new(gpu)?;
        let sheet = |_| {
            Ok(Sheet {
                vertices: Stream::new(gpu, c"interface vertices", 512 << 10, Usage::VERTEX_BUFFER)?,
                indices: Stream::new(gpu, c"interface indices", 256 << 10, Usage::INDEX_BUFFER)?,
                staging: Stream::new(gpu, c"interface staging", 256 << 10, Usage::TRANSFER_SRC)?,
                picture: textures.sets.take()?,
                retired: Vec::new(),
                edition: 0,
            })
        };
        let sheets = (0..FRAMES_IN_FLIGHT).map(sheet).collect::<Result<_>>()?;
        Ok(Self { sheets, pipelines: Pipelines::new(gpu, *textures.sets.layout)?, textures })
    }

    /// `frame` is the place among the frames in flight, whose last frame must have retired.
    pub(crate) fn record(
        &mut self,
        to: Recording<'_>,
        frame: usize,
        Canvas { image, view, next, extent, format, has_picture }: Canvas,
        targets: &Targets,
        overlay: &mut Overlay,
    ) -> Result<()> {
        let (sheet, textures) = (&mut self.sheets[frame], &mut self.textures);
        sheet.retired.drain(..).for_each(|texture| textures.recycle(texture));
        textures.update(to, overlay, &mut sheet.staging, &mut sheet.retired)?;
        let handing_on = transition(image, ONE_COLOUR_IMAGE, Use::COLOUR, next);
        if has_picture && overlay.meshes().next().is_none() {
            to.barrier(None, &[handing_on]);
            return Ok(());
        }
        let filter = if extent == targets.extent { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
        textures.sets.point(sheet.picture, &targets.picture, filter);

        let (width, height) = (extent.width as f32, extent.height as f32);
        // One triangle over the whole window, in pixels.
        let screen = [pos2(0.0, 0.0), pos2(2.0, 0.0), pos2(0.0, 2.0)].map(|uv| Vertex {
            pos: pos2(uv.x * width, uv.y * height),
            uv,
            color: Color32::WHITE,
        });
        let mut firsts = sheet.fill(&screen, overlay)?;

        let ([opaque, blended], layout) = (self.pipelines.for_format(format)?, *self.pipelines.layout);
        let colour = [vk::RenderingAttachmentInfo::default()
            .image_view(view)
            .image_layout(Use::COLOUR.layout())
            .load_op(if has_picture { vk::AttachmentLoadOp::LOAD } else { vk::AttachmentLoadOp::DONT_CARE })];
        let rendering =
            vk::RenderingInfo::default().render_area(extent.into()).layer_count(1).color_attachments(&colour);
        let before = [
            targets.picture.goes(Use::COLOUR, Use::SAMPLED),
            transition(image, ONE_COLOUR_IMAGE, Use::COLOUR.discarded(), Use::COLOUR),
        ];
        to.barrier(has_picture.then_some((Use::COLOUR, Use::COLOUR)), if has_picture { &[] } else { &before });
        let (Recording { device, buffer, .. }, graphics) = (to, vk::PipelineBindPoint::GRAPHICS);
        // SAFETY: see `Recording`. Each draw reads what `fill` has put there, and egui's indices stay within their mesh.
        unsafe {
            let start = |pipeline: vk::Pipeline, pixels_per_unit: f32| {
                let scale = [width, height].map(|side| 2.0 * pixels_per_unit / side);
                device.cmd_bind_pipeline(buffer, graphics, pipeline);
                device.cmd_push_constants(buffer, layout, vk::ShaderStageFlags::VERTEX, 0, bytemuck::bytes_of(&scale));
            };
            let bind = |set: vk::DescriptorSet, scissor: vk::Rect2D| {
                device.cmd_bind_descriptor_sets(buffer, graphics, layout, 0, &[set], &[]);
                device.cmd_set_scissor(buffer, 0, &[scissor]);
            };
            device.cmd_begin_rendering(buffer, &rendering);
            device.cmd_set_viewport(buffer, 0, &[vk::Viewport::default().width(width).height(height).max_depth(1.0)]);
            device.cmd_bind_vertex_buffers(buffer, 0, &[*sheet.vertices.buffer.handle], &[0]);
            device.cmd_bind_index_buffer(buffer, *sheet.indices.buffer.handle, 0, vk::IndexType::UINT32);
            if !has_picture {
                start(opaque, 1.0);
                bind(sheet.picture, extent.into());
                device.cmd_draw(buffer, 3, 1, 0, 0);
            }
            start(blended, overlay.pixels_per_point);
            let mut bound = None;
            for (clip, mesh, changes) in overlay.meshes() {
                let [first_vertex, first_index] = firsts[usize::from(changes)];
                advance(&mut firsts[usize::from(changes)], mesh);
                let scissor = scissor(clip * overlay.pixels_per_point, extent);
                let Some((set, scissor)) = textures.set_of(mesh.texture_id).zip(scissor) else { continue };
                if bound.replace(set) == Some(set) {
                    device.cmd_set_scissor(buffer, 0, &[scissor]);
                } else {
                    bind(set, scissor);
                }
                device.cmd_draw_indexed(
                    buffer,
                    mesh.indices.len() as u32,
                    1,
                    first_index as u32,
                    first_vertex as i32,
                    0,
                );
            }
            device.cmd_end_rendering(buffer);
        }
        to.barrier(None, &[handing_on]);
        Ok(())
    }
}

/// The pixels of the window that lie in `clip`, if there are any.
fn scissor(clip: Rect, window: vk::Extent2D) -> Option<vk::Rect2D> {
    let [left, right] = [clip.min.x, clip.max.x].map(|x| (x.round() as u32).min(window.width));
    let [top, bottom] = [clip.min.y, clip.max.y].map(|y| (y.round() as u32).min(window.height));
    (left < right && top < bottom).then(|| vk::Rect2D {
        offset: vk::Offset2D { x: left as i32, y: top as i32 },
        extent: vk::Extent2D { width: right - left, height: bottom - top },
    })
}
