//! The device's side of the texture pages: arrays that open, grow, give up detail and close.

use std::sync::Arc;

use ash::vk;
use storm_assets::{Encoding, Heap, Page, TextureClass, Upload};

use crate::commands::{Recording, Use};
use crate::device::Gpu;
use crate::error::Result;
use crate::heaps::Retired;
use crate::memory::{FIRST_LAYER, Image, ImageShape};

/// A page starts with room for this much, and doubles when it must.
const FIRST_BYTES: usize = 4 << 20;
/// Terrain names a layer in eleven bits.
const MOST_LAYERS: u32 = 2048;
/// No page sheds detail below this.
const SMALLEST_SIDE: u32 = 16;

pub(crate) fn most_layers(gpu: &Gpu) -> u32 {
    gpu.about.limits.max_image_array_layers.min(MOST_LAYERS)
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Size {
    /// As the loaders know it.
    class: TextureClass,
    layers: u32,
    /// How many of the finest mip levels are left out.
    shed: u32,
}

impl Size {
    fn held(self) -> TextureClass {
        TextureClass { side: self.class.side >> self.shed, ..self.class }
    }

    fn bytes(self) -> u64 {
        self.held().layer_bytes() as u64 * u64::from(self.layers)
    }

    /// With room for `needed` layers of `page`.
    fn holding(old: Option<Self>, page: Page, needed: u32, most_layers: u32) -> Self {
        let first = (FIRST_BYTES / page.class.layer_bytes()) as u32;
        let layers = needed.next_power_of_two().max(first).min(page.layers(most_layers)).max(needed);
        match old {
            Some(old) if old.layers >= needed => old,
            _ => Self { class: page.class, layers, shed: old.map_or(0, |old| old.shed) },
        }
    }
}

/// Halves the sharpest pages until all fit `budget`, or none can be halved.
fn shed_to(budget: u64, sizes: &mut [Option<Size>]) {
    while sizes.iter().flatten().map(|size| size.bytes()).sum::<u64>() > budget {
        let sheddable = sizes.iter_mut().flatten().filter(|size| size.held().side > SMALLEST_SIDE);
        let Some(sharpest) = sheddable.max_by_key(|size| (size.held().side, size.bytes())) else { return };
        sharpest.shed += 1;
    }
}

struct Array {
    size: Size,
    image: Image,
    /// `None` until its first barrier.
    state: Option<Use>,
}

impl Array {
    fn new(gpu: &Arc<Gpu>, size: Size) -> Result<Self> {
        let class = size.held();
        let shape = ImageShape {
            extent: vk::Extent2D { width: class.side, height: class.side },
            format: match class.encoding {
                Encoding::Rgba => vk::Format::R8G8B8A8_UNORM,
                Encoding::Bc1 => vk::Format::BC1_RGBA_UNORM_BLOCK,
                Encoding::Bc2 => vk::Format::BC2_UNORM_BLOCK,
                Encoding::Bc3 => vk::Format::BC3_UNORM_BLOCK,
            },
            usage: vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST,
            samples: vk::SampleCountFlags::TYPE_1,
            array: Some((class.levels(), size.layers)),
        };
        Ok(Self { size, image: Image::new(gpu, c"texture page", shape)?, state: None })
    }

    fn enter(&mut self, to: Recording<'_>, next: Use) {
        let last = self.state.replace(next).unwrap_or(Use::COPIED_TO.discarded());
        to.barrier(None, &[self.image.goes(last, next)]);
    }

    fn is_being_filled(&self) -> bool {
        self.state == Some(Use::COPIED_TO)
    }

    /// Takes over the levels of `old` that it still has.
    fn inherit(&mut self, to: Recording<'_>, old: &mut Self) {
        old.enter(to, Use::COPIED_FROM);
        self.enter(to, Use::COPIED_TO);
        let (class, layers) = (self.size.held(), FIRST_LAYER.layer_count(old.size.layers));
        for level in 0..class.levels() {
            let region = [vk::ImageCopy::default()
                .src_subresource(layers.mip_level(level + self.size.shed - old.size.shed))
                .dst_subresource(layers.mip_level(level))
                .extent(vk::Extent3D { width: class.side >> level, height: class.side >> level, depth: 1 })];
            let (from, into) = (Use::COPIED_FROM.layout(), Use::COPIED_TO.layout());
            // SAFETY: it has at least as many layers, and the old one is retired with this frame.
            unsafe { to.device.cmd_copy_image(to.buffer, *old.image.handle, from, *self.image.handle, into, &region) };
        }
        self.enter(to, Use::COPIED_TO);
    }
}

pub(crate) struct Pages {
    gpu: Arc<Gpu>,
    by_number: Vec<Option<Array>>,
    /// Is bound for a page that is not open. Only flat colours are drawn with it, and they ignore it.
    blank: Array,
    budget: u64,
    has_shed: bool,
}

impl Pages {
    pub(crate) fn new(gpu: &Arc<Gpu>, budget: u64) -> Result<Self> {
        let class = TextureClass { side: 1, encoding: Encoding::Rgba };
        Ok(Self {
            gpu: gpu.clone(),
            by_number: (0..Page::COUNT).map(|_| None).collect(),
            blank: Array::new(gpu, Size { class, layers: 1, shed: 0 })?,
            budget,
            has_shed: false,
        })
    }

    pub(crate) fn views(&self) -> impl Iterator<Item = vk::ImageView> {
        self.by_number.iter().map(|array| *array.as_ref().unwrap_or(&self.blank).image.view)
    }

    /// Whether every array has the layout that its descriptor claims.
    pub(crate) fn is_ready(&self) -> bool {
        self.blank.state.is_some()
    }

    /// Closes, opens and grows pages for `uploads`. Says whether any array was replaced.
    pub(crate) fn make_room(&mut self, to: Recording<'_>, uploads: &[Upload], retired: &mut Retired) -> Result<bool> {
        let retired_before = retired.len();
        let mut sizes: [Option<Size>; Page::COUNT] =
            std::array::from_fn(|number| self.by_number[number].as_ref().map(|array| array.size));
        for Upload { span, bytes, .. } in uploads {
            let Heap::Textures(page) = span.heap() else { continue };
            let (number, needed) = (usize::from(page.number), span.range().end);
            if bytes.is_empty() {
                retired.extend(self.by_number[number].take().map(|closed| Box::new(closed.image) as _));
            }
            sizes[number] =
                (!bytes.is_empty()).then(|| Size::holding(sizes[number], page, needed, most_layers(&self.gpu)));
        }
        shed_to(self.budget, &mut sizes);
        if sizes.iter().flatten().any(|size| size.shed > 0) && !std::mem::replace(&mut self.has_shed, true) {
            tracing::warn!("textures need more than {} MB of graphics memory, so some are blurred", self.budget >> 20);
        }
        let mut has_opened = false;
        for (place, size) in self.by_number.iter_mut().zip(sizes) {
            let Some(size) = size.filter(|&size| place.as_ref().is_none_or(|old| old.size != size)) else { continue };
            let mut array = Array::new(&self.gpu, size)?;
            match place.take() {
                Some(mut old) => {
                    array.inherit(to, &mut old);
                    retired.push(Box::new(old.image));
                }
                None => array.enter(to, Use::COPIED_TO),
            }
            (*place, has_opened) = (Some(array), true);
        }
        Ok(has_opened || retired.len() > retired_before)
    }

    /// `source` is the buffer and the offset at which the upload's bytes lie.
    pub(crate) fn copy(&mut self, to: Recording<'_>, page: Page, upload: &Upload, source: (vk::Buffer, u64)) {
        let Some(array) = self.by_number[usize::from(page.number)].as_mut() else { return };
        let Some(level) = upload.level.checked_sub(array.size.shed).filter(|_| !upload.bytes.is_empty()) else {
            return;
        };
        if !array.is_being_filled() {
            array.enter(to, Use::COPIED_TO);
        }
        let (width, encoding) = (page.class.side >> upload.level, page.class.encoding);
        let rows = (upload.bytes.len() / encoding.row_bytes(width)) as u32 * encoding.block().0;
        let region = [vk::BufferImageCopy::default()
            .buffer_offset(source.1)
            .image_subresource(FIRST_LAYER.mip_level(level).base_array_layer(upload.span.start()))
            .image_offset(vk::Offset3D { x: 0, y: upload.offset as i32, z: 0 })
            .image_extent(vk::Extent3D { width, height: rows.min(width), depth: 1 })];
        let (image, layout) = (*array.image.handle, Use::COPIED_TO.layout());
        // SAFETY: the array has grown to hold the layer, and is in the layout for copies.
        unsafe { to.device.cmd_copy_buffer_to_image(to.buffer, source.0, image, layout, &region) };
    }

    /// After the last copy.
    pub(crate) fn finish(&mut self, to: Recording<'_>) {
        let all = self.by_number.iter_mut().flatten().chain([&mut self.blank]);
        all.filter(|array| array.state != Some(Use::SAMPLED)).for_each(|array| array.enter(to, Use::SAMPLED));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(side: u32, encoding: Encoding) -> Page {
        Page { number: 0, class: TextureClass { side, encoding } }
    }

    #[test]
    fn a_page_doubles_up_to_its_bound_and_keeps_what_it_has_shed() {
        let (page, mut size) = (page(512, Encoding::Rgba), None);
        let layers = [1, 3, 4, 33, 2].map(|needed| size.insert(Size::holding(size, page, needed, 2048)).layers);
        assert_eq!(layers, [3, 3, 4, 48, 48]);
        assert_eq!(Size::holding(Some(Size { class: page.class, layers: 3, shed: 1 }), page, 4, 2048).shed, 1);
    }

    #[test]
    fn the_sharpest_pages_shed_first_and_only_as_far_as_they_must() {
        let pages = [page(1024, Encoding::Bc1), page(512, Encoding::Rgba), page(64, Encoding::Rgba)];
        let shed = |megabytes: u64| {
            let mut sizes = pages.map(|page| Some(Size { class: page.class, layers: 48, shed: 0 }));
            shed_to(megabytes << 20, &mut sizes);
            sizes.map(|size| size.unwrap().shed)
        };
        assert_eq!([98, 80, 30, 0].map(shed), [[0, 0, 0], [1, 0, 0], [1, 1, 0], [6, 5, 2]]);
    }
}
