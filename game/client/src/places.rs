//! A PLACE on the command line.

use std::str::FromStr;

use anyhow::{Result, ensure};
use storm_geometry::{Landblock, Place, PlaceError};
use ultraviolet::Vec3;

/// Where the game's own files start: in Holtburg, facing a cottage.
const HOLTBURG: &str = "0xA9B40031 [156.4 23 94.005] 0 0 0 -1";

#[derive(Clone, Copy, Debug)]
pub(crate) struct PlaceOption {
    place: Place,
    /// The landblock that other points on the command line count from.
    landblock: Landblock,
    /// Set for a place of the demo world.
    pub(crate) name: Option<&'static str>,
}

impl FromStr for PlaceOption {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wanted = text.trim().to_lowercase().replace([' ', '_'], "-");
        let named = storm_demo::places().iter().find(|place| place.0 == wanted);
        match Place::parse_with_landblock(named.map_or(text, |place| place.1)) {
            Ok((place, landblock)) => Ok(Self { place, landblock, name: named.map(|place| place.0) }),
            Err(error @ PlaceError::Unrecognised) => {
                let names: Vec<&str> = storm_demo::places().iter().map(|place| place.0).collect();
                Err(format!("{error}, or one of the demo world's names: {}", names.join(", ")))
            }
            Err(error) => Err(error.to_string()),
        }
    }
}

impl PlaceOption {
    /// What to add to a point of the landblock as written, for it to count from the place's own.
    pub(crate) fn shift(self) -> Vec3 {
        self.landblock.offset_from(self.place.cell.landblock())
    }

    /// A name is refused in other files, where it would silently mean some other spot.
    pub(crate) fn resolve(self, is_demo: bool) -> Result<Place> {
        ensure!(
            is_demo || self.name.is_none(),
            "{:?} is a place of the demo world; add --demo",
            self.name.unwrap_or_default()
        );
        Ok(self.place)
    }
}

/// The place that was asked for, or else where these files start.
pub(crate) fn start(asked: Option<PlaceOption>, is_demo: bool) -> Result<Place> {
    match asked {
        Some(asked) => asked.resolve(is_demo),
        None => Ok(if is_demo { storm_demo::places()[0].1 } else { HOLTBURG }.parse()?),
    }
}
