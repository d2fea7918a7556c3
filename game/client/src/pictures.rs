//! Saving what was drawn.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use image::{ExtendedColorType, ImageFormat};
use storm_render::Picture;

use crate::output::cannot_write;

pub(crate) fn save_png(path: &Path, [width, height]: [u32; 2], rgba: &[u8]) -> Result<()> {
    image::save_buffer_with_format(path, rgba, width, height, ExtendedColorType::Rgba8, ImageFormat::Png)
        .with_context(|| cannot_write(path))
}

/// One channel, little-endian, rows from the bottom.
pub(crate) fn save_depth(path: &Path, picture: &Picture) -> Result<()> {
    let [width, height] = picture.size;
    let mut bytes = format!("Pf\n{width} {height}\n-1.0\n").into_bytes();
    bytes.extend(picture.probes.chunks(width as usize).rev().flatten().flat_map(|probe| probe.depth.to_le_bytes()));
    fs::write(path, bytes).with_context(|| cannot_write(path))
}
