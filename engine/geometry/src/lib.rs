//! Positions, planes, terrain triangles and the way through portals.
//!
//! Metres throughout; x is east, y north and z up. An object faces its own +y. Points count from the south-west
//! corner of a landblock, indoors too.

mod allowance;
mod bits;
mod bounds;
mod box_tree;
mod ids;
mod keyed;
mod place;
mod polygon;
mod pose;
mod position;
mod room;
mod terrain;

pub use allowance::{Allowance, Overfull};
pub use bits::{behaviour, state};
pub use bounds::Bounds;
pub use box_tree::BoxTree;
pub use ids::{CellId, Landblock, ObjectId};
pub use keyed::by_key;
pub use place::{Place, PlaceError};
pub use polygon::{Plane, Polygon, clip_to_front, corners_of};
pub use pose::{Placement, Pose, finite, heading_of, turn_between};
pub use position::Position;
pub use room::{Portal, Room};
pub use terrain::{Ground, Terrain, Water, coarse_triangles};

/// The original client's tolerance for "on a plane": 0.2 mm.
pub const EPSILON: f32 = 0.0002;
/// The side of a landblock.
pub const BLOCK_SIDE: f32 = 192.0;
/// The side of a land cell.
pub const CELL_SIDE: f32 = 24.0;
