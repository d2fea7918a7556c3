//! Images made into layers of square texture arrays, with mipmaps.
//!
//! An oblong or tiny image is tiled to fill its layer, which leaves filtering and repeating exactly as they were.

use std::sync::Arc;

use image::{RgbaImage, imageops};
use storm_dat::Pixels;

use crate::AssetError;
use crate::store::{Heap, LARGEST_UPLOAD, Span, Store, Upload};

/// The side of a texture array's layers. Larger images are scaled down to the largest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TextureClass(u8);

impl TextureClass {
    /// How many there are.
    pub const COUNT: usize = 5;
    /// From 64 texels to 1,024.
    pub const ALL: [Self; Self::COUNT] = [Self(0), Self(1), Self(2), Self(3), Self(4)];

    /// Its place in [`Self::ALL`].
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// In texels.
    pub fn side(self) -> u32 {
        64 << self.0
    }

    /// Mip levels, down to one texel.
    pub fn levels(self) -> u32 {
        self.side().ilog2() + 1
    }

    pub(crate) fn fitting(pixels: &Pixels) -> Self {
        let longest = pixels.width.max(pixels.height);
        Self::ALL.into_iter().find(|class| class.side() >= longest).unwrap_or(Self::ALL[Self::COUNT - 1])
    }
}

/// An image on the device.
pub(crate) struct Texture {
    pub(crate) class: TextureClass,
    pub(crate) layer: Arc<Span>,
    /// How often the image is doubled, across and down, to fill the layer.
    pub(crate) shrink: [u8; 2],
    pub(crate) paletted: bool,
}

/// How an image's transparent texels are treated.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Alpha {
    /// Their colour counts like any other.
    Kept,
    /// They are never seen, so they take their neighbours' colour and leave no dark fringe.
    CutOut,
}

impl Texture {
    /// In the class that fits or, if that is full, the next smaller one with room, or else the next larger.
    pub(crate) fn new(store: &Store, pixels: Pixels, alpha: Alpha, paletted: bool) -> Result<Self, AssetError> {
        let fitting = TextureClass::fitting(&pixels);
        let reserve = |&class: &TextureClass| Some((class, store.reserve(Heap::Textures(class), 1).ok()?));
        let (smaller, larger) = TextureClass::ALL.split_at(fitting.index() + 1);
        let (class, layer) = smaller
            .iter()
            .rev()
            .chain(larger.first())
            .find_map(reserve)
            .ok_or(AssetError::Full(Heap::Textures(fitting)))?;
        Ok(Self { paletted, ..Self::in_layer(store, pixels, alpha, class, layer) })
    }

    /// In a layer of `class`, whatever its size.
    pub(crate) fn tiled(store: &Store, pixels: Pixels, class: TextureClass) -> Result<Self, AssetError> {
        Ok(Self::in_layer(store, pixels, Alpha::Kept, class, store.reserve(Heap::Textures(class), 1)?))
    }

    fn in_layer(store: &Store, pixels: Pixels, alpha: Alpha, class: TextureClass, layer: Arc<Span>) -> Self {
        let size = [pixels.width, pixels.height].map(|side| side.next_power_of_two().min(class.side()));
        fill_layer(store, &layer, class, &resized(pixels, size), alpha);
        Self { class, layer, shrink: size.map(|side| (class.side() / side).ilog2() as u8), paletted: false }
    }

    /// Stretched over a whole layer of `class`.
    pub(crate) fn stretched(store: &Store, pixels: Pixels, class: TextureClass) -> Result<Self, AssetError> {
        let layer = store.reserve(Heap::Textures(class), 1)?;
        fill_layer(store, &layer, class, &resized(pixels, [class.side(); 2]), Alpha::Kept);
        Ok(Self { class, layer, shrink: [0; 2], paletted: false })
    }
}

fn resized(pixels: Pixels, [width, height]: [u32; 2]) -> RgbaImage {
    match RgbaImage::from_raw(pixels.width, pixels.height, pixels.rgba).filter(|image| !image.is_empty()) {
        Some(image) if image.dimensions() == (width, height) => image,
        Some(image) => imageops::resize(&image, width, height, imageops::FilterType::Triangle),
        None => RgbaImage::new(width, height),
    }
}

fn fill_layer(store: &Store, layer: &Arc<Span>, class: TextureClass, image: &RgbaImage, alpha: Alpha) {
    for (level, texels) in (0..).zip(mip_chain(tiled(image, class.side() as usize), alpha)) {
        let rows_at_once = LARGEST_UPLOAD / (4 * (class.side() >> level) as usize);
        let pieces = texels.as_flattened().chunks(LARGEST_UPLOAD);
        for (piece, offset) in pieces.zip((0..).step_by(rows_at_once)) {
            store.push(Upload { span: layer.clone(), offset, level, bytes: piece.to_vec() });
        }
    }
}

fn tiled(image: &RgbaImage, side: usize) -> Vec<[u8; 4]> {
    let width = image.width() as usize;
    let mut texels = Vec::with_capacity(side * side);
    for row in image.as_chunks::<4>().0.chunks(width).cycle().take(side) {
        (0..side / width).for_each(|_| texels.extend_from_slice(row));
    }
    texels
}

fn mip_chain(top: Vec<[u8; 4]>, alpha: Alpha) -> Vec<Vec<[u8; 4]>> {
    let halve = |texels: &Vec<[u8; 4]>| {
        let side = texels.len().isqrt();
        let mut half = Vec::with_capacity(texels.len() / 4);
        for rows in texels.chunks_exact(2 * side) {
            let pairs = rows[..side].as_chunks::<2>().0.iter().zip(rows[side..].as_chunks::<2>().0);
            half.extend(pairs.map(|(&[a, b], &[c, d])| average([a, b, c, d], alpha)));
        }
        (side > 1).then_some(half)
    };
    let mut levels: Vec<_> = std::iter::successors(Some(top), halve).collect();
    if alpha == Alpha::CutOut {
        for level in (1..levels.len()).rev() {
            let (fine, coarse) = levels.split_at_mut(level);
            let side = fine[level - 1].len().isqrt();
            for (index, texel) in fine[level - 1].iter_mut().enumerate().filter(|(_, texel)| texel[3] == 0) {
                texel[..3].copy_from_slice(&coarse[0][index / side / 2 * (side / 2) + index % side / 2][..3]);
            }
        }
    }
    levels
}

fn average(texels: [[u8; 4]; 4], alpha: Alpha) -> [u8; 4] {
    let sum = |channel: usize| texels.iter().map(|texel| u32::from(texel[channel])).sum::<u32>();
    let plain = std::array::from_fn(|channel| ((sum(channel) + 2) / 4) as u8);
    if alpha == Alpha::Kept || sum(3) == 0 || sum(3) == 4 * 255 {
        return plain;
    }
    let weighted = |channel: usize| {
        (texels.iter().map(|texel| u32::from(texel[channel]) * u32::from(texel[3])).sum::<u32>() / sum(3)) as u8
    };
    [weighted(0), weighted(1), weighted(2), plain[3]]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mips_average_and_cut_outs_keep_their_colour() {
        let top = vec![[200, 100, 0, 255], [0; 4], [0; 4], [0; 4]];
        assert_eq!(mip_chain(top.clone(), Alpha::Kept), [top.clone(), vec![[50, 25, 0, 64]]]);
        let cut = mip_chain(top, Alpha::CutOut);
        assert_eq!((cut[0][3], cut[1][0]), ([200, 100, 0, 0], [200, 100, 0, 64]));
    }

    #[test]
    fn an_oblong_image_is_tiled_and_a_full_class_passes_it_down() {
        let store = Store::new(1);
        let pixels = || Pixels { width: 128, height: 32, rgba: vec![9; 128 * 32 * 4] };
        let first = Texture::new(&store, pixels(), Alpha::Kept, false).unwrap();
        let second = Texture::new(&store, pixels(), Alpha::Kept, false).unwrap();
        assert_eq!((first.class.side(), first.shrink), (128, [0, 2]));
        assert_eq!((second.class.side(), second.shrink), (64, [0, 1]));
        let mut batch = Vec::new();
        store.take(usize::MAX, &mut batch);
        assert_eq!(batch.len(), 8 + 7);
        assert!(batch.iter().all(|upload| upload.bytes.iter().all(|&byte| byte == 9)));
    }
}
