//! The portal flood, culling and partition, down to plain draw lists. Needs no device.
//!
//! Each frame: [`Flood::run`], then [`partition`] for what is static, and [`LiveDraws`] for what moves.

mod camera;
mod fading;
mod flood;
mod frustum;
mod gathering;
mod identity;
mod joining;
mod kernels;
mod lists;
mod live;
mod partition;
mod projection;
mod shadows;
mod skyline;
mod sorting;
mod view;

pub use camera::{Camera, NEAR, Rect};
pub use flood::{Flood, LAYERS, MOST_VISITS, Reached};
pub use frustum::Frustum;
pub use identity::{Identities, Identity};
pub use kernels::{Vectors, mark_visible};
pub use lists::{
    Command, DoorwayCorner, Draw, DrawLists, FIRST_LISTED_INSTANCE, FIRST_LIVE_INSTANCE, MOST_MOVING_LIGHTS, SkyDraw,
};
pub use live::{Contact, Lamp, Lamps, LiveDraws, MOST_CONTACTS, MOST_PIXEL_LAMPS};
pub use partition::{is_ground_coarse, is_lost_in_fog, partition};
pub use shadows::{Cascade, Casters, SHADOW_HANDOVER, SHADOW_METRES, SHADOW_SIDE, Shadows};
pub use view::View;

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
    /// Leaves out what hills and houses hide.
    pub skyline: bool,
    /// Leaves out far objects that the fog hides, but for their outlines against the sky.
    pub fog: bool,
    /// Draws all instances of a mesh together.
    pub instancing: bool,
    /// Trims cut-out cards to what shows of them.
    pub trimming: bool,
    /// Leaves out the layers of the sky that do not show, and draws two at once.
    pub sky: bool,
    /// Moves the near plane out where nothing is close to the eye.
    pub near_plane: bool,
    /// Culls with AVX-512 where there is any.
    pub avx512: bool,
    /// Doorways out of this many layers are painted with fog.
    pub layers: usize,
    /// Outdoor objects are drawn within this many landblocks of the viewer's.
    pub object_radius: u32,
}

impl Culling {
    /// Those that it culls with.
    #[inline]
    pub fn vectors(self) -> Vectors {
        Vectors::widest(self.avx512)
    }

    /// How many of the world's slots lie within [`Self::object_radius`].
    pub fn slots_with_objects(self) -> usize {
        (2 * self.object_radius.min(storm_world::LARGEST_RADIUS) as usize + 1).pow(2)
    }

    /// With no more layers than that.
    pub fn within(self, layers: usize) -> Self {
        Self { layers: self.layers.min(layers), ..self }
    }

    /// The stages that can be switched off, by name.
    pub fn switches(&mut self) -> [(&'static str, &mut bool); 10] {
        let Self { portals, landblocks, parts, skyline, fog, instancing, trimming, sky, near_plane, avx512, .. } = self;
        [
            ("portals", portals),
            ("landblocks", landblocks),
            ("parts", parts),
            ("skyline", skyline),
            ("fog", fog),
            ("instancing", instancing),
            ("trimming", trimming),
            ("sky", sky),
            ("near-plane", near_plane),
            ("avx512", avx512),
        ]
    }
}

impl Default for Culling {
    fn default() -> Self {
        Self {
            portals: true,
            landblocks: true,
            parts: true,
            skyline: true,
            fog: true,
            instancing: true,
            trimming: true,
            sky: true,
            near_plane: true,
            avx512: true,
            layers: LAYERS,
            object_radius: storm_world::LARGEST_RADIUS,
        }
    }
}
