//! egui's textures on the device. Their changes travel with the frame, so nothing waits for them.

use std::sync::Arc;

use ash::vk;
use egui::epaint::ImageDelta;
use egui::{Color32, ImageData, TextureId};
use rustc_hash::FxHashMap;

use super::Overlay;
use super::sets::Sets;
use crate::commands::{Recording, Use};
use crate::device::Gpu;
use crate::error::Result;
use crate::memory::{FIRST_LAYER, Image, ImageShape, Stream};

pub(super) struct Texture {
    image: Image,
    size: [usize; 2],
    set: vk::DescriptorSet,
}

pub(super) struct Textures {
    pub(super) sets: Sets,
    all: FxHashMap<TextureId, Texture>,
    /// Freed by egui, but kept while the meshes name them: those of one layout are painted for many frames.
    unwanted: Vec<TextureId>,
    gpu: Arc<Gpu>,
}

fn texels(delta: &ImageDelta) -> &[Color32] {
    let ImageData::Color(image) = &delta.image;
    &image.pixels
}

/// Whether `delta` has texels, and they lie within an image of `size`.
fn fits(delta: &ImageDelta, size: [usize; 2]) -> bool {
    let (start, [width, height]) = (delta.pos.unwrap_or_default(), delta.image.size());
    let is_within = |axis: usize| start[axis].saturating_add([width, height][axis]) <= size[axis];
    is_within(0) && is_within(1) && width * height > 0 && texels(delta).len() == width * height
}

impl Textures {
    pub(super) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        Ok(Self { sets: Sets::new(gpu)?, all: FxHashMap::default(), unwanted: Vec::new(), gpu: gpu.clone() })
    }

    pub(super) fn set_of(&self, id: TextureId) -> Option<vk::DescriptorSet> {
        self.all.get(&id).map(|texture| texture.set)
    }

    /// Frees one that no frame uses any more.
    pub(super) fn recycle(&mut self, texture: Texture) {
        self.sets.give_back(texture.set);
    }

    /// Records the overlay's changes. What they replace or free goes to `retired`, since earlier frames may read it.
    pub(super) fn update(
        &mut self,
        to: Recording<'_>,
        overlay: &mut Overlay,
        staging: &mut Stream,
        retired: &mut Vec<Texture>,
    ) -> Result<()> {
        if !overlay.textures.set.is_empty() {
            let changes = std::mem::take(&mut overlay.textures.set);
            self.unwanted.retain(|id| !changes.contains_key(id));
            self.write(to, changes.iter().map(|(id, deltas)| (*id, &deltas[..])).collect(), staging, retired)?;
        }
        self.unwanted.extend(overlay.textures.free.drain());
        let is_unused = |id: &mut TextureId| overlay.meshes().all(|(_, mesh, _)| mesh.texture_id != *id);
        retired.extend(self.unwanted.extract_if(.., is_unused).filter_map(|id| self.all.remove(&id)));
        Ok(())
    }

    fn write(
        &mut self,
        to: Recording<'_>,
        changes: Vec<(TextureId, &[ImageDelta])>,
        staging: &mut Stream,
        retired: &mut Vec<Texture>,
    ) -> Result<()> {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for &(id, deltas) in &changes {
            // egui drops the changes before a whole image, so that can only come first.
            let whole = deltas.first().filter(|delta| delta.is_whole());
            if let Some(whole) = whole {
                retired.extend(self.all.remove(&id));
                self.add(id, whole)?;
            }
            let Some(Texture { image, .. }) = self.all.get(&id) else { continue };
            // A change to a part must start from the true layout: from an undefined one, a driver may lose the rest.
            before.push(
                image.goes(if whole.is_some() { Use::SAMPLED.discarded() } else { Use::SAMPLED }, Use::COPIED_TO),
            );
            after.push(image.goes(Use::COPIED_TO, Use::SAMPLED));
        }
        staging.restart(changes.iter().flat_map(|change| change.1).map(|delta| size_of_val(texels(delta))).sum())?;
        to.barrier(None, &before);
        for (id, deltas) in changes {
            let Some(Texture { image, size, .. }) = self.all.get(&id) else { continue };
            for (index, delta) in deltas.iter().filter(|delta| fits(delta, *size)).enumerate() {
                // One change may overlap the last.
                if index > 0 {
                    to.barrier(Some((Use::COPIED_TO, Use::COPIED_TO)), &[]);
                }
                let ([x, y], [width, height]) = (delta.pos.unwrap_or_default(), delta.image.size());
                let region = [vk::BufferImageCopy::default()
                    .buffer_offset(staging.push(texels(delta)))
                    .image_subresource(FIRST_LAYER)
                    .image_offset(vk::Offset3D { x: x as i32, y: y as i32, z: 0 })
                    .image_extent(vk::Extent3D { width: width as u32, height: height as u32, depth: 1 })];
                let (from, layout) = (*staging.buffer.handle, Use::COPIED_TO.layout());
                // SAFETY: see `Recording`; the region fits the image, and its texels have just been pushed.
                unsafe { to.device.cmd_copy_buffer_to_image(to.buffer, from, *image.handle, layout, &region) };
            }
        }
        to.barrier(None, &after);
        Ok(())
    }

    fn add(&mut self, id: TextureId, whole: &ImageDelta) -> Result<()> {
        let size @ [width, height] = whole.image.size();
        if !fits(whole, [self.gpu.about.limits.max_image_dimension2_d as usize; 2]) {
            tracing::warn!("an image of {width} x {height} is left out of the interface");
            return Ok(());
        }
        let shape = ImageShape {
            extent: vk::Extent2D { width: width as u32, height: height as u32 },
            // egui blends stored values, as the game does.
            format: vk::Format::R8G8B8A8_UNORM,
            usage: vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST,
            samples: vk::SampleCountFlags::TYPE_1,
            array: None,
        };
        let (image, set) = (Image::new(&self.gpu, c"interface", shape)?, self.sets.take()?);
        self.sets.point(set, &image, whole.options);
        self.all.insert(id, Texture { image, size, set });
        Ok(())
    }
}
