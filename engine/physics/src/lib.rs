//! Sweeps, placement, the camera's boom and picking, with the behaviour of the original client.
//!
//! [`Solids`] are one landblock's collision data, built anywhere from shared [`Shapes`]. A [`Space`] holds the loaded
//! ones and the live obstacles. A [`Body`] is plain data that a space steps without changing itself or allocating, so
//! any number of bodies can step in parallel, with the same result in any order.

mod body;
mod cells;
mod eye;
mod face;
mod holes;
mod lists;
mod live;
mod object;
mod outline;
mod pick;
mod round;
mod shapes;
mod solids;
mod space;
mod step;
mod sweep;
mod tree;

pub use body::{Body, Role, Stance, Surface};
pub use outline::Outline;
pub use pick::Pick;
pub use shapes::{Model, Shapes};
pub use solids::Solids;
pub use space::Space;
pub use sweep::PlacementError;

/// The original's shortest step of time, in seconds.
pub const TICK: f32 = 1.0 / 30.0;
/// Downwards, in metres a second squared.
pub const GRAVITY: f32 = 9.8;

/// The least upward part of a normal that can be walked on: about 48.4 degrees.
const FLOOR_Z: f32 = f32::from_bits(0x3F2A_0751);
/// The least upward part of a normal that can be landed on: 85 degrees.
const LANDING_Z: f32 = 0.087_155_7;

/// `vector` at unit length, unless it is too short to have a direction.
fn direction_of(vector: ultraviolet::Vec3) -> Option<ultraviolet::Vec3> {
    let length = vector.mag();
    (length >= storm_geometry::EPSILON && length.is_finite()).then(|| vector / length)
}
