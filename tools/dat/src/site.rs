//! A place on the command line.

use crate::id::Typed;
use anyhow::{Result, ensure};
use std::str::FromStr;
use storm_config::Files;
use storm_geometry::{CellId, Place, PlaceError};

/// The cell that a place or an id names. A landblock's id gives its cell 0.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    cell: CellId,
    is_demo: bool,
}

impl Site {
    /// A name is refused in other files, where it would silently mean some other spot.
    pub(crate) fn cell_in(self, files: &Files) -> Result<CellId> {
        ensure!(files.provenance.is_demo || !self.is_demo, "that is a place of the demo world; add --demo");
        Ok(self.cell)
    }
}

impl FromStr for Site {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_lowercase().replace([' ', '_'], "-");
        let named = storm_demo::places().iter().find(|place| place.0 == name);
        let cell = match Typed::parse(text) {
            Some(Typed { value, is_short }) => CellId(if is_short { value << 16 } else { value }),
            None => match named.map_or(text, |place| place.1).parse::<Place>() {
                Ok(place) => place.cell,
                Err(error @ PlaceError::Unrecognised) => {
                    return Err(format!("{error}, an id, a landblock such as 0x01D9, or a name from the demo world"));
                }
                Err(error) => return Err(error.to_string()),
            },
        };
        Ok(Self { cell, is_demo: named.is_some() })
    }
}
