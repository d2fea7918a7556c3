//! Rigid placements and headings.

use storm_dat::Frame;
use ultraviolet::{Rotor3, Vec3};

use crate::EPSILON;

/// A rotation followed by a translation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Where the local origin goes.
    pub origin: Vec3,
    /// Of unit length.
    pub rotation: Rotor3,
}

impl Pose {
    /// The frame of a static, building, cell or light. As in the original, a damaged quaternion acts as no rotation.
    pub fn from_frame(frame: &Frame) -> Self {
        let length_squared: f32 = frame.orientation.iter().map(|part| part * part).sum();
        if (length_squared - 1.0).abs() <= 0.001 {
            Self::new(frame.origin, frame.orientation)
        } else {
            Self { origin: frame.origin, rotation: Rotor3::identity() }
        }
    }

    /// From a quaternion in the game's order (w, x, y, z), which is normalised; if it cannot be, there is no rotation.
    pub fn new(origin: Vec3, [w, x, y, z]: [f32; 4]) -> Self {
        let rotation = Rotor3::from_quaternion_array([x, y, z, w]);
        Self {
            origin,
            rotation: if rotation.mag_sq().is_normal() { rotation.normalized() } else { Rotor3::identity() },
        }
    }

    /// Upright, facing `degrees` clockwise from north.
    pub fn from_heading(origin: Vec3, degrees: f32) -> Self {
        let (sin, cos) = (degrees.to_radians() / 2.0).sin_cos();
        Self::new(origin, [cos, 0.0, 0.0, -sin])
    }

    /// The rotation as w, x, y, z.
    pub fn quaternion(&self) -> [f32; 4] {
        let [x, y, z, w] = self.rotation.into_quaternion_array();
        [w, x, y, z]
    }

    /// Degrees clockwise from north that the pose faces.
    pub fn heading(&self) -> f32 {
        heading_of(self.rotation * Vec3::unit_y())
    }

    /// Takes a local point out.
    #[inline]
    pub fn apply(&self, point: Vec3) -> Vec3 {
        self.origin + self.rotation * point
    }

    /// Takes an outer point in.
    #[inline]
    pub fn undo(&self, point: Vec3) -> Vec3 {
        self.rotation.reversed() * (point - self.origin)
    }

    /// Where `inner`, given relative to this pose, ends up.
    #[inline]
    pub fn compose(&self, inner: &Self) -> Self {
        Self { origin: self.apply(inner.origin), rotation: self.rotation * inner.rotation }
    }
}

/// Degrees clockwise from north, from 0 to 360; 0 for a vector that is all but vertical.
pub fn heading_of(direction: Vec3) -> f32 {
    if direction.xy().mag() < EPSILON { 0.0 } else { direction.x.atan2(direction.y).to_degrees().rem_euclid(360.0) }
}

/// Zero in place of a vector that would spread NaN.
#[inline]
pub fn finite(vector: Vec3) -> Vec3 {
    if vector.mag_sq().is_finite() { vector } else { Vec3::zero() }
}

/// A model standing somewhere in a landblock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// The id of a GfxObj or a Setup.
    pub model: u32,
    /// Relative to the landblock.
    pub pose: Pose,
    /// Uniform.
    pub scale: f32,
}

/// From one heading to another the short way, in degrees clockwise.
pub fn turn_between(from: f32, to: f32) -> f32 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}
