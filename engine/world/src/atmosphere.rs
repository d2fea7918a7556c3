//! The light and fog of a frame, and how they change with where the viewer is.

use storm_geometry::Bounds;
use ultraviolet::{Lerp, Vec3};

pub(crate) const LEAST_AMBIENT: f32 = 0.2;
/// Where fog starts when the keyframes have none.
pub(crate) const NO_FOG: f32 = 1e9;
/// Up to this far above the ground, which is above roofs and jumps, fog is the original's.
const FOG_HEIGHT: f32 = 40.0;
/// That of the original's map view, which has no fog.
const MAP_VIEW_HEIGHT: f32 = 450.0;

/// The light and fog of a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Atmosphere {
    /// Towards the sun, as long as it is bright.
    pub sun: Vec3,
    /// The sun's colour.
    pub sun_colour: Vec3,
    /// What lights objects and rooms from all sides.
    pub ambient: Vec3,
    /// What lights the terrain from all sides.
    pub ground_ambient: Vec3,
    /// The fog's colour.
    pub fog_colour: Vec3,
    /// Metres from the eye at which fog begins.
    pub fog_start: f32,
    /// Metres from the eye at which it hides everything.
    pub fog_end: f32,
    /// What a metre of height counts for in those distances: 1 near the ground, and less above it.
    pub fog_per_height: f32,
}

impl Atmosphere {
    /// For a viewer whom daylight does not reach.
    pub fn underground(self) -> Self {
        Self {
            ambient: Vec3::broadcast(LEAST_AMBIENT),
            fog_colour: Vec3::zero(),
            fog_start: NO_FOG,
            fog_end: 2.0 * NO_FOG,
            ..self
        }
    }

    /// Whether a box lies wholly where the fog hides everything. `eye` is in its coordinates.
    #[inline]
    pub fn hides(&self, bounds: &Bounds, eye: Vec3) -> bool {
        let gap = (bounds.min - eye).max_by_component(eye - bounds.max).max_by_component(Vec3::zero());
        (gap * Vec3::new(1.0, 1.0, self.fog_per_height)).mag_sq() > self.fog_end * self.fog_end
    }

    /// With fog that is complete by `metres`, to hide where the land ends.
    pub fn closed_at(self, metres: f32) -> Self {
        let fog_end = self.fog_end.min(metres);
        Self { fog_start: self.fog_start.min(0.5 * fog_end), fog_end, ..self }
    }

    /// Closed at `metres`, for an eye `height` above the ground. The original turns fog off for its map view. Here it
    /// thins on the way up, until all that is left is what hides the land's end, and that is measured on the level.
    pub(crate) fn seen_from_above(self, height: f32, metres: f32) -> Self {
        let below = self.closed_at(metres);
        if height > FOG_HEIGHT {
            let share = ((height - FOG_HEIGHT) / (MAP_VIEW_HEIGHT - FOG_HEIGHT)).min(1.0);
            let (fog_start, fog_end) = (below.fog_start.lerp(0.5 * metres, share), below.fog_end.lerp(metres, share));
            Self { fog_start, fog_end, fog_per_height: FOG_HEIGHT / height, ..below }
        } else {
            below
        }
    }
}
