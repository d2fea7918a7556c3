//! Tiling images, and their mip levels.

use image::{RgbaImage, imageops};
use storm_dat::Pixels;

/// How an image's transparent texels are treated.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Alpha {
    /// Their colour counts like any other.
    Kept,
    /// They are never seen, so they take their neighbours' colour and leave no dark fringe.
    CutOut,
}

pub(super) fn resized(pixels: Pixels, [width, height]: [u32; 2]) -> RgbaImage {
    match RgbaImage::from_raw(pixels.width, pixels.height, pixels.rgba).filter(|image| !image.is_empty()) {
        Some(image) if image.dimensions() == (width, height) => image,
        Some(image) => imageops::resize(&image, width, height, imageops::FilterType::Triangle),
        None => RgbaImage::new(width, height),
    }
}

/// Repeats rows of `width` items until they fill a square.
pub(super) fn tiled<T: Copy>(items: &[T], width: usize, side: usize) -> Vec<T> {
    let mut square = Vec::with_capacity(side * side);
    for row in items.chunks(width).cycle().take(side) {
        (0..side / width).for_each(|_| square.extend_from_slice(row));
    }
    square
}

/// Of a square image, down to one texel.
pub(super) fn mip_chain(top: Vec<[u8; 4]>, alpha: Alpha) -> Vec<Vec<[u8; 4]>> {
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
}
