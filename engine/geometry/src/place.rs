//! Places as people write them.

use std::fmt;
use std::str::FromStr;

use ultraviolet::Vec3;

use crate::position::MAP_CENTRE;
use crate::{CELL_SIDE, CellId, Landblock, Pose, Position};

/// No coordinate of a place may be larger: twice the width of the map.
const FARTHEST: f32 = 100_000.0;

/// A `/loc` line or a pair of map coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// As written, except that a land cell is worked out again from the point.
    pub cell: CellId,
    /// Facing north if no quaternion was given.
    pub pose: Pose,
    /// Set for map coordinates, which give no height.
    pub on_ground: bool,
}

/// Why some text is not a [`Place`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PlaceError {
    /// Neither form was recognised.
    #[error(
        "expected a /loc line such as \"0xA9B40171 [155.4 12 94.005]\" or map coordinates such as \"42.1N, 33.6E\""
    )]
    Unrecognised,
    /// A word in a `/loc` line is no number, or too large.
    #[error("{0:?} is not a number between -100000 and 100000")]
    Number(String),
    /// A `/loc` line has too few or too many numbers.
    #[error(
        "expected x y z and an optional quaternion w x y z after the cell, with points as decimal marks, but found {0} numbers"
    )]
    Count(usize),
    /// The place lies beyond the edge of the map.
    #[error("that is off the map, which spans 101.9S to 102.0N and 101.9W to 102.0E")]
    OffTheMap,
}

impl Place {
    /// Without the facing.
    pub fn position(&self) -> Position {
        Position { cell: self.cell, point: self.pose.origin }
    }

    /// Also gives the landblock that the text counts from. An outdoor point beyond its edge lies in another.
    pub fn parse_with_landblock(text: &str) -> Result<(Self, Landblock), PlaceError> {
        let text = text.to_lowercase().replace('\u{2212}', "-").replace(char::is_whitespace, " ");
        let text = text.replace(['[', ']', '(', ')', '"', '\''], " ");
        let text = ["location is:", "@teleloc", "/teleloc", "@tele", "/tele", "/loc"]
            .iter()
            .find_map(|prefix| text.split_once(prefix))
            .map_or(text.as_str(), |(_, rest)| rest);
        let words: Vec<&str> = text.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let first = words.first().ok_or(PlaceError::Unrecognised)?;
        let digits = first.strip_prefix("0x").or((first.len() >= 7).then_some(first));
        match digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()) {
            Some(id) => Ok((Self::from_loc(CellId(id), &words[1..])?, CellId(id).landblock())),
            None => Self::from_map_coordinates(text).map(|place| (place, place.cell.landblock())),
        }
    }

    fn from_loc(cell: CellId, words: &[&str]) -> Result<Self, PlaceError> {
        let number = |word: &&str| {
            word.parse().ok().filter(|value: &f32| value.abs() <= FARTHEST).ok_or(PlaceError::Number((*word).into()))
        };
        let (point, quaternion) = match words.iter().map(number).collect::<Result<Vec<f32>, _>>()?[..] {
            [x, y, z] => (Vec3::new(x, y, z), [1.0, 0.0, 0.0, 0.0]),
            [x, y, z, qw, qx, qy, qz] => (Vec3::new(x, y, z), [qw, qx, qy, qz]),
            _ => return Err(PlaceError::Count(words.len())),
        };
        let position = if cell.is_indoor() {
            cell.landblock().step(0, 0).map(|_| Position { cell, point })
        } else {
            Position::outdoors(cell.landblock(), point)
        };
        let position = position.ok_or(PlaceError::OffTheMap)?;
        Ok(Self { cell: position.cell, pose: Pose::new(position.point, quaternion), on_ground: false })
    }

    fn from_map_coordinates(text: &str) -> Result<Self, PlaceError> {
        let mut found: [Option<f32>; 2] = [None; 2];
        // The game writes no letter after a coordinate of 0.
        let mut zeros = 0;
        for piece in text.split_inclusive(['n', 's', 'e', 'w', ',']) {
            let piece = piece.trim_matches([' ', ',']);
            let digits = piece.trim_end_matches(['n', 's', 'e', 'w']);
            let value = digits.trim_end_matches([' ', '°']).parse::<f32>();
            match (value, &piece[digits.len()..]) {
                _ if piece.is_empty() => {}
                (Ok(0.0), "") => zeros += 1,
                (Ok(value), side @ ("n" | "s" | "e" | "w")) if value.is_finite() => {
                    let signed = if matches!(side, "s" | "w") { -value } else { value };
                    if found[usize::from(matches!(side, "n" | "s"))].replace(signed).is_some() {
                        return Err(PlaceError::Unrecognised);
                    }
                }
                _ => return Err(PlaceError::Unrecognised),
            }
        }
        if found.iter().flatten().count() + zeros != 2 {
            return Err(PlaceError::Unrecognised);
        }
        let [x, y] = found.map(|units| (units.unwrap_or(0.0) * 10.0 + MAP_CENTRE + 0.5) * CELL_SIDE);
        let position = Position::outdoors(Landblock::default(), Vec3::new(x, y, 0.0)).ok_or(PlaceError::OffTheMap)?;
        Ok(Self { cell: position.cell, pose: Pose::from_heading(position.point, 0.0), on_ground: true })
    }
}

impl FromStr for Place {
    type Err = PlaceError;

    /// Takes either form as people paste it: in any case, with or without its prefix, brackets and `0x`.
    fn from_str(text: &str) -> Result<Self, PlaceError> {
        Self::parse_with_landblock(text).map(|(place, _)| place)
    }
}

impl fmt::Display for Place {
    /// As `/loc` prints it.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Vec3 { x, y, z } = self.pose.origin;
        // Adding zero turns -0 into 0.
        let [qw, qx, qy, qz] = self.pose.quaternion().map(|part| part + 0.0);
        write!(formatter, "{} [{x:.6} {y:.6} {z:.6}] {qw:.6} {qx:.6} {qy:.6} {qz:.6}", self.cell)
    }
}
