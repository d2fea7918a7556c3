//! The portal flood, culling and partition, down to plain draw lists. Needs no device.
//!
//! Each frame: [`Flood::run`], then [`partition`] for what is static, and [`LiveDraws`] for what moves.

mod camera;
mod flood;
mod frustum;
mod identity;
mod kernels;
mod lists;
mod live;
mod partition;
mod projection;
mod sorting;

pub use camera::{Camera, NEAR, Rect};
pub use flood::{Flood, LAYERS, MOST_VISITS, Reached};
pub use frustum::Frustum;
pub use identity::{Identities, Identity};
pub use kernels::mark_visible;
pub use lists::{DoorwayCorner, Draw, DrawLists, FIRST_LIVE_INSTANCE, MOST_MOVING_LIGHTS, View};
pub use live::LiveDraws;
pub use partition::{is_ground_coarse, partition};

/// What is left out of a frame. Turning a stage off changes the cost, and not the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Culling {
    /// Narrows the view at each portal. Without it, every room behind a portal on the screen is drawn.
    pub portals: bool,
    /// Tests landblocks against the view.
    pub landblocks: bool,
    /// Tests parts against the view.
    pub parts: bool,
    /// Outdoor objects are drawn within this many landblocks of the viewer's.
    pub object_radius: u32,
}

impl Default for Culling {
    fn default() -> Self {
        Self { portals: true, landblocks: true, parts: true, object_radius: storm_world::LARGEST_RADIUS }
    }
}
