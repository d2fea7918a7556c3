//! Images in the game's thirteen formats, turned into RGBA.

use crate::error::bail;
use crate::{Fault, Palette, RenderSurface, limits};
use image::codecs::jpeg::JpegDecoder;
use image::{DynamicImage, ImageDecoder};
use std::io::Cursor;

/// An image of four bytes a pixel, top row first, with straight alpha.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pixels {
    /// At least 1.
    pub width: u32,
    /// At least 1.
    pub height: u32,
    /// Red, green, blue and alpha for each pixel.
    pub rgba: Vec<u8>,
}

/// On a clip map, palette indices below this are holes.
const FIRST_SOLID_INDEX: usize = 8;
const OPAQUE: u8 = 255;
const BLOCK_SIDE: usize = 4;

impl RenderSurface {
    /// Decodes the image. Indexed formats need the `palette`; with `clip_map`, their indices below 8 are transparent
    /// black. Single-channel formats become opaque grey.
    ///
    /// # Errors
    /// For an unknown format, a side over [`limits::IMAGE_SIDE`], too few pixels, or an index outside the palette.
    pub fn to_rgba(&self, palette: Option<&Palette>, clip_map: bool) -> Result<Pixels, Fault> {
        if self.format == Self::JPEG {
            return decode_jpeg(&self.source_data);
        }
        let (width, height) = checked_size(self.width.into(), self.height.into())?;
        let source = Source { data: &self.source_data, width: width as usize, height: height as usize };
        let rgba = match self.format {
            Self::R8G8B8 => source.map(|[b, g, r]| [r, g, b, OPAQUE]),
            Self::A8R8G8B8 => source.map(|[b, g, r, a]| [r, g, b, a]),
            Self::LANDSCAPE_RGB => source.map(|[r, g, b]| [r, g, b, OPAQUE]),
            Self::A8 | Self::LANDSCAPE_ALPHA => source.map(|[grey]| [grey, grey, grey, OPAQUE]),
            Self::R5G6B5 => source.map(|bytes| {
                let bits = u16::from_le_bytes(bytes);
                [widen::<5>(bits >> 11), widen::<6>(bits >> 5), widen::<5>(bits), OPAQUE]
            }),
            Self::A4R4G4B4 => source.map(|bytes| [8, 4, 0, 12].map(|at| widen::<4>(u16::from_le_bytes(bytes) >> at))),
            Self::P8 => source.look_up(palette, clip_map, |[index]| index.into()),
            Self::INDEX16 => source.look_up(palette, clip_map, |bytes| u16::from_le_bytes(bytes).into()),
            Self::DXT1 => Ok(source.blocks::<8>(bcdec_rs::bc1)),
            Self::DXT3 => Ok(source.blocks::<16>(bcdec_rs::bc2)),
            Self::DXT5 => Ok(source.blocks::<16>(bcdec_rs::bc3)),
            other => bail!("pixel format {other} is not supported"),
        }?;
        Ok(Pixels { width, height, rgba })
    }
}

fn checked_size(width: i64, height: i64) -> Result<(u32, u32), Fault> {
    let sides = 1..=i64::from(limits::IMAGE_SIDE);
    if !sides.contains(&width) || !sides.contains(&height) {
        bail!("the image is {width} × {height}; each side must be from 1 to the limit of {}", limits::IMAGE_SIDE);
    }
    Ok((width as u32, height as u32))
}

/// Scales the low `BITS` bits to the nearest byte value.
fn widen<const BITS: u32>(bits: u16) -> u8 {
    let max = (1 << BITS) - 1;
    (((bits & max) * 255 + max / 2) / max) as u8
}

fn decode_jpeg(data: &[u8]) -> Result<Pixels, Fault> {
    let broken = |cause| Fault::new(format_args!("the JPEG does not decode: {cause}"));
    let decoder = JpegDecoder::new(Cursor::new(data)).map_err(broken)?;
    let (width, height) = decoder.dimensions();
    checked_size(width.into(), height.into())?;
    Ok(Pixels { width, height, rgba: DynamicImage::from_decoder(decoder).map_err(broken)?.into_rgba8().into_raw() })
}

/// Stored pixels of a size that is within the limit.
struct Source<'a> {
    data: &'a [u8],
    width: usize,
    height: usize,
}

impl Source<'_> {
    fn pixels<const N: usize>(&self) -> Result<&[[u8; N]], Fault> {
        let Self { data, width, height } = *self;
        let Some(pixels) = data.as_chunks().0.get(..width * height) else {
            bail!("a {width} × {height} image needs {} bytes, and has {}", width * height * N, data.len());
        };
        Ok(pixels)
    }

    fn map<const N: usize>(&self, convert: impl Fn([u8; N]) -> [u8; 4]) -> Result<Vec<u8>, Fault> {
        Ok(self.pixels()?.iter().copied().map(convert).collect::<Vec<_>>().into_flattened())
    }

    fn look_up<const N: usize>(
        &self,
        palette: Option<&Palette>,
        clip_map: bool,
        index_of: impl Fn([u8; N]) -> usize,
    ) -> Result<Vec<u8>, Fault> {
        let Some(Palette { id, colors }) = palette else { bail!("an indexed image needs a palette") };
        let highest = self.pixels()?.iter().copied().map(&index_of).max().unwrap_or(0);
        let Some(used) = colors.get(..=highest) else {
            bail!("index {highest} is outside the {} colours of palette 0x{id:08X}", colors.len());
        };
        let mut table: Vec<_> = used.iter().map(|argb| argb.rotate_left(8).to_be_bytes()).collect();
        if clip_map {
            table.iter_mut().take(FIRST_SOLID_INDEX).for_each(|color| *color = [0; 4]);
        }
        self.map(|bytes| table[index_of(bytes)])
    }

    /// Decodes 4 × 4 blocks of `N` bytes. The game does not round an image's length up to whole blocks, so missing
    /// bytes count as zero.
    fn blocks<const N: usize>(&self, decode: fn(&[u8], &mut [u8], usize)) -> Vec<u8> {
        let (pitch, block_pitch) = (self.width * 4, BLOCK_SIDE * 4);
        let mut rgba = vec![0; pitch * self.height];
        let mut blocks = self.data.chunks(N);
        for band in rgba.chunks_mut(pitch * BLOCK_SIDE) {
            for left in (0..pitch).step_by(block_pitch) {
                let (stored, mut block, mut decoded) = (blocks.next().unwrap_or_default(), [0; N], [0; 64]);
                block[..stored.len()].copy_from_slice(stored);
                decode(&block, &mut decoded, block_pitch);
                let visible = block_pitch.min(pitch - left);
                for (row, source) in band.chunks_exact_mut(pitch).zip(decoded.chunks_exact(block_pitch)) {
                    row[left..left + visible].copy_from_slice(&source[..visible]);
                }
            }
        }
        rgba
    }
}
