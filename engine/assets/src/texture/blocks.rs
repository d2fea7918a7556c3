//! Keeping DXT images compressed. The dats hold no mip levels, so those are compressed here.

use storm_dat::RenderSurface;
use texpresso::{Algorithm, Format, Params};

use super::mips::tiled;
use super::{Encoding, TextureClass};

/// The encoding in which `image` can go to the device as it is stored.
pub(crate) fn stored_encoding(image: &RenderSurface) -> Encoding {
    let encoding = match image.format {
        RenderSurface::DXT1 => Encoding::Bc1,
        RenderSurface::DXT3 => Encoding::Bc2,
        RenderSurface::DXT5 => Encoding::Bc3,
        _ => return Encoding::Rgba,
    };
    let [width, height] = [image.width, image.height].map(|side| side as u32);
    let tiles = |side: u32| side.is_power_of_two() && (4..=TextureClass::LARGEST_SIDE).contains(&side);
    let is_whole = || image.source_data.len() >= encoding.row_bytes(width) * height as usize / 4;
    if tiles(width) && tiles(height) && is_whole() { encoding } else { Encoding::Rgba }
}

/// The stored blocks of `image`, repeated to fill a layer of `class`.
pub(super) fn tiled_blocks(image: &RenderSurface, class: TextureClass) -> Vec<u8> {
    let (across, down) = (image.width as usize / 4, image.height as usize / 4);
    let blocks: Vec<&[u8]> = image.source_data.chunks(class.encoding.block().1 as usize).take(across * down).collect();
    tiled(&blocks, across, class.side as usize / 4).concat()
}

/// A square image in `encoding`.
pub(super) fn encoded(texels: Vec<[u8; 4]>, encoding: Encoding) -> Vec<u8> {
    let format = match encoding {
        Encoding::Rgba => return texels.into_flattened(),
        Encoding::Bc1 => Format::Bc1,
        Encoding::Bc2 => Format::Bc2,
        Encoding::Bc3 => Format::Bc3,
    };
    let side = texels.len().isqrt();
    let mut blocks = vec![0; format.compressed_size(side, side)];
    let quickly = Params { algorithm: Algorithm::RangeFit, ..Params::default() };
    format.compress(texels.as_flattened(), side, side, quickly, &mut blocks);
    blocks
}
