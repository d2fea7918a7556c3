//! Images made into layers of square texture arrays, with mipmaps.
//!
//! An oblong or tiny image is tiled to fill its layer, which leaves filtering and repeating exactly as they were.

mod blocks;
mod class;
mod mips;
mod outline;

use std::sync::Arc;

use storm_dat::{Pixels, RenderSurface};

pub(crate) use self::blocks::stored_encoding;
use self::blocks::{encoded, tiled_blocks};
pub use self::class::{Encoding, TextureClass};
pub(crate) use self::mips::Alpha;
use self::mips::{mip_chain, resized, tiled};
pub(crate) use self::outline::{Line, Outline};
use crate::store::{LARGEST_UPLOAD, Span, Store, Upload};
use crate::{AssetError, Page};

/// An image on the device.
pub(crate) struct Texture {
    pub(crate) page: Page,
    pub(crate) layer: Arc<Span>,
    /// How often the image is doubled, across and down, to fill the layer.
    pub(crate) shrink: [u8; 2],
}

impl Texture {
    /// `image`, which decodes to `pixels`, in the class that fits or else in any page that has room.
    pub(crate) fn new(store: &Store, image: &RenderSurface, pixels: Pixels, alpha: Alpha) -> Result<Self, AssetError> {
        let stored = if store.limits.has_dxt { stored_encoding(image) } else { Encoding::Rgba };
        // DXT1's holes are black, and its mip levels could not be partly clear.
        let has_holes = || pixels.rgba.as_chunks::<4>().0.iter().any(|texel| texel[3] < u8::MAX);
        let encoding = if stored == Encoding::Bc1 && has_holes() { Encoding::Bc3 } else { stored };
        let fitting = TextureClass::fitting([pixels.width, pixels.height], encoding);
        let (page, layer) = store.reserve_layer(fitting)?;
        let is_as_stored = page.class == fitting && encoding == stored && stored != Encoding::Rgba;
        Ok(Self::fill(store, (page, layer), pixels, alpha, is_as_stored.then(|| tiled_blocks(image, fitting))))
    }

    /// In `layer`, whatever its size.
    pub(crate) fn tiled(store: &Store, layer: (Page, Arc<Span>), pixels: Pixels) -> Self {
        Self::fill(store, layer, pixels, Alpha::Kept, None)
    }

    /// Stretched over the whole of `layer`.
    pub(crate) fn stretched(store: &Store, layer: (Page, Arc<Span>), pixels: Pixels) -> Self {
        let side = layer.0.class.side;
        Self::tiled(store, layer, Pixels { width: side, height: side, rgba: resized(pixels, [side; 2]).into_raw() })
    }

    fn fill(
        store: &Store,
        (page, layer): (Page, Arc<Span>),
        pixels: Pixels,
        alpha: Alpha,
        mut top: Option<Vec<u8>>,
    ) -> Self {
        let TextureClass { side, encoding } = page.class;
        let size = [pixels.width, pixels.height].map(|length| length.next_power_of_two().min(side));
        let texels = tiled(resized(pixels, size).as_chunks::<4>().0, size[0] as usize, side as usize);
        for (level, texels) in (0..).zip(mip_chain(texels, alpha)) {
            let bytes = top.take().unwrap_or_else(|| encoded(texels, encoding));
            let rows_at_once = LARGEST_UPLOAD / encoding.row_bytes(side >> level) * encoding.block().0 as usize;
            for (piece, offset) in bytes.chunks(LARGEST_UPLOAD).zip((0..).step_by(rows_at_once)) {
                store.push(Upload { span: layer.clone(), offset, level, bytes: piece.to_vec() });
            }
        }
        Self { page, layer, shrink: size.map(|length| (side / length).ilog2() as u8) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    fn uploaded(limits: Limits, image: &RenderSurface) -> (Texture, Vec<Upload>) {
        let (store, mut batch) = (Store::new(limits), Vec::new());
        let texture = Texture::new(&store, image, image.to_rgba(None, false).unwrap(), Alpha::CutOut).unwrap();
        store.take(usize::MAX, &mut batch);
        (texture, batch)
    }

    fn oblong(format: u32, source_data: Vec<u8>) -> RenderSurface {
        RenderSurface { width: 128, height: 32, format, source_data, ..Default::default() }
    }

    #[test]
    fn an_oblong_image_is_tiled() {
        let (texture, batch) = uploaded(Limits::default(), &oblong(RenderSurface::A8R8G8B8, vec![9; 128 * 32 * 4]));
        assert_eq!((texture.page.class.side, texture.shrink, batch.len()), (128, [0, 2], 8));
        assert!(batch.iter().all(|upload| upload.bytes.iter().all(|&byte| byte == 9)));
    }

    #[test]
    fn dxt_goes_up_as_it_is_stored_unless_it_has_holes_or_the_device_cannot_read_it() {
        let blocks = Vec::from_iter((0..=255).flat_map(|index| [index, 0xF8, 0, 0, 0, index, 0, 0]));
        let (texture, batch) = uploaded(Limits::default(), &oblong(RenderSurface::DXT1, blocks.clone()));
        assert_eq!((texture.page.class.encoding, &batch[0].bytes), (Encoding::Bc1, &blocks.repeat(4)));
        assert_eq!(Vec::from_iter(batch.iter().map(|it| it.bytes.len())), [8192, 2048, 512, 128, 32, 8, 8, 8]);

        let encoding = |limits, bytes| uploaded(limits, &oblong(RenderSurface::DXT1, bytes)).0.page.class.encoding;
        assert_eq!(encoding(Limits::default(), [0, 0, 0, 0xF8, 0xF0, 0, 0, 0].repeat(256)), Encoding::Bc3);
        assert_eq!(encoding(Limits::default(), blocks[8..].to_vec()), Encoding::Rgba);
        assert_eq!(encoding(Limits { has_dxt: false, ..Limits::default() }, blocks), Encoding::Rgba);
    }
}
