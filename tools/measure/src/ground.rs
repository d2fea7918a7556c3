//! Where the figures of a scene stand.

use storm_geometry::Position;
use storm_world::Land;

/// The height of the land's ground at any position; 0 where it has none.
pub fn ground_of(land: &Land) -> impl Fn(Position) -> f32 {
    |at| land.terrain(at.cell.landblock()).map_or(0.0, |terrain| terrain.ground(at.point.x, at.point.y).height)
}
