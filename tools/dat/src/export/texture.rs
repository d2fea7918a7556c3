//! The pixels of the records that lead to an image.

use anyhow::Result;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use storm_dat::{Dats, Pixels, Surface};

pub(super) fn of_texture(dats: &Dats, id: u32, is_clip_map: bool) -> Result<Pixels> {
    Ok(dats.pixels_of(&dats.image_of(&dats.get(id)?)?, is_clip_map)?)
}

/// A plain colour is one pixel.
pub(super) fn of_surface(dats: &Dats, surface: &Surface) -> Result<Pixels> {
    let [_, red, green, blue] = surface.color_value.unwrap_or_default().to_be_bytes();
    match surface.orig_texture_id {
        Some(id) => of_texture(dats, id, surface.r#type & Surface::CLIP_MAP != 0),
        None => Ok(Pixels { width: 1, height: 1, rgba: vec![red, green, blue, u8::MAX] }),
    }
}

pub(super) fn png(pixels: &Pixels) -> Result<Vec<u8>> {
    let mut png = Vec::new();
    PngEncoder::new(&mut png).write_image(&pixels.rgba, pixels.width, pixels.height, ExtendedColorType::Rgba8)?;
    Ok(png)
}
