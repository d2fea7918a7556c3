//! `map`: a picture of the whole land, or of one landblock's rooms. North is up.

mod land;
mod plan;

use crate::output::Output;
use anyhow::{Context, Result, ensure};
use image::{ImageFormat, Rgb};
use std::path::Path;
use std::str::FromStr;
use storm_geometry::{CellId, Landblock, Place, PlaceError};
use storm_setup::Files;
use ultraviolet::Vec3;

/// The landblock that a place or an id names.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    landblock: Landblock,
    is_demo: bool,
}

impl FromStr for Site {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_lowercase().replace([' ', '_'], "-");
        let named = storm_demo::places().iter().find(|place| place.0 == name);
        let digits = name.strip_prefix("0x").unwrap_or(&name);
        let cell = match u32::from_str_radix(digits, 16) {
            Ok(id) => CellId(if digits.len() <= 4 { id << 16 } else { id }),
            Err(_) => match named.map_or(text, |place| place.1).parse::<Place>() {
                Ok(place) => place.cell,
                Err(error @ PlaceError::Unrecognised) => {
                    return Err(format!("{error}, a landblock such as 0x01D9, or a name from the demo world"));
                }
                Err(error) => return Err(error.to_string()),
            },
        };
        Ok(Self { landblock: cell.landblock(), is_demo: named.is_some() })
    }
}

pub(crate) fn map(files: &Files, site: Option<Site>, path: &Path, out: &mut Output) -> Result<()> {
    ensure!(files.is_demo || !site.is_some_and(|site| site.is_demo), "that is a place of the demo world; add --demo");
    let (picture, metres_per_pixel) = match site {
        Some(site) => plan::draw(&files.dats, site.landblock)?,
        None => land::draw(&files.dats)?,
    };
    picture.save_with_format(path, ImageFormat::Png).with_context(|| format!("could not write {}", path.display()))?;
    let (width, height) = picture.dimensions();
    let report = serde_json::json!({"width": width, "height": height, "metres_per_pixel": metres_per_pixel});
    Ok(out.print(&report, |to| {
        writeln!(to, "{}: {width} x {height}, {metres_per_pixel:.2} m to a pixel", path.display())
    })?)
}

/// A damaged record is left out of the picture.
fn or_warn<T>(result: Result<T, storm_dat::Error>) -> Option<T> {
    result.inspect_err(|error| crate::output::note(format_args!("warning: {error}"))).ok()
}

/// From channels of 0 to 255.
fn pixel(colour: Vec3) -> Rgb<u8> {
    Rgb([colour.x, colour.y, colour.z].map(|channel| channel.round() as u8))
}
