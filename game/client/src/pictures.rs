//! What was drawn, as files.

use std::path::Path;

use anyhow::Result;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use storm_render::Picture;

use crate::output;

pub(crate) fn png([width, height]: [u32; 2], rgba: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    PngEncoder::new(&mut bytes).write_image(rgba, width, height, ExtendedColorType::Rgba8)?;
    Ok(bytes)
}

pub(crate) fn save_png(path: &Path, size: [u32; 2], rgba: &[u8]) -> Result<()> {
    output::save([(path, png(size, rgba)?)])
}

/// One channel, little-endian, rows from the bottom.
pub(crate) fn depth(picture: &Picture) -> Vec<u8> {
    let [width, height] = picture.size;
    let mut bytes = format!("Pf\n{width} {height}\n-1.0\n").into_bytes();
    bytes.extend(picture.probes.chunks(width as usize).rev().flatten().flat_map(|probe| probe.depth.to_le_bytes()));
    bytes
}
