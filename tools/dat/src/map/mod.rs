//! `map`: a picture of the whole land, or of one landblock's rooms. North is up.

mod land;
mod plan;

use crate::output::Output;
use crate::site::Site;
use anyhow::Result;
use image::Rgb;
use image::codecs::png::PngEncoder;
use std::path::Path;
use storm_config::Files;
use ultraviolet::Vec3;

pub(crate) fn map(files: &Files, site: Option<Site>, path: &Path, out: &mut Output) -> Result<()> {
    let (picture, metres_per_pixel) = match site {
        Some(site) => plan::draw(&files.dats, site.cell_in(files)?.landblock())?,
        None => land::draw(&files.dats)?,
    };
    let mut png = Vec::new();
    picture.write_with_encoder(PngEncoder::new(&mut png))?;
    out.save(path, &png)?;
    let (width, height) = picture.dimensions();
    let report = serde_json::json!({"width": width, "height": height, "metres_per_pixel": metres_per_pixel});
    out.print(&report, |to, source| {
        writeln!(to, "{}: {width} x {height}, {metres_per_pixel:.2} m to a pixel, from {source}", path.display())
    })
}

/// From channels of 0 to 255.
fn pixel(colour: Vec3) -> Rgb<u8> {
    Rgb([colour.x, colour.y, colour.z].map(|channel| channel.round() as u8))
}
