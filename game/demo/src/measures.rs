//! What rooms and the things in them must agree on, in metres.

/// From one floor to the next.
pub(crate) const STOREY: f32 = 3.5;
/// Of a dungeon's halls.
pub(crate) const HALL_HEIGHT: f32 = 5.5;

/// A flight of stairs rises one storey towards +y, through a hole this wide that ends where the flight does.
pub(crate) const FLIGHT_WIDTH: f32 = 1.75;
pub(crate) const FLIGHT_RUN: f32 = 6.0;
/// Where the hole must begin to leave head room.
pub(crate) const FLIGHT_OPEN_FROM: f32 = 1.5;
