//! Upright cylinders and balls, as a moving sphere meets them.

use storm_dat::{CylSphere, Sphere};
use storm_geometry::{Bounds, EPSILON};
use ultraviolet::Vec3;

use crate::direction_of;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Round {
    Cylinder(CylSphere),
    Ball(Sphere),
}

impl Round {
    pub(crate) fn bounds(&self) -> Bounds {
        match *self {
            Self::Cylinder(CylSphere { origin, radius, height }) => {
                Bounds::around([origin - Vec3::new(radius, radius, 0.0), origin + Vec3::new(radius, radius, height)])
            }
            Self::Ball(ball) => Bounds::around([ball.origin]).grown(ball.radius),
        }
    }

    pub(crate) fn overlaps(&self, sphere: Sphere) -> bool {
        let reach = sphere.radius - EPSILON;
        match *self {
            Self::Cylinder(CylSphere { origin, radius, height }) => {
                let away = sphere.origin - origin;
                away.xy().mag_sq() <= (radius + reach).powi(2) && (away.z - height / 2.0).abs() <= height / 2.0 + reach
            }
            Self::Ball(ball) => (sphere.origin - ball.origin).mag_sq() <= (ball.radius + reach).powi(2),
        }
    }

    /// The normal that a sphere meets on its way `from` a clear spot.
    pub(crate) fn normal(&self, from: Vec3, sphere: Sphere) -> Option<Vec3> {
        match *self {
            Self::Cylinder(cylinder) => {
                let away = (from - cylinder.origin).xy();
                if away.mag() > cylinder.radius + sphere.radius - EPSILON {
                    direction_of(away.xyz())
                } else {
                    Some(if sphere.origin.z <= from.z { Vec3::unit_z() } else { -Vec3::unit_z() })
                }
            }
            Self::Ball(ball) => direction_of(from - ball.origin),
        }
    }

    /// How far the sphere must rise to pass over the top.
    pub(crate) fn rise_to_clear(&self, sphere: Sphere) -> f32 {
        self.bounds().max.z + sphere.radius - sphere.origin.z
    }

    /// How many times `back` takes an overlapping sphere out through the top, and the normal there.
    pub(crate) fn way_out(&self, sphere: Sphere, back: Vec3) -> Option<(f32, Vec3)> {
        match *self {
            Self::Cylinder(cylinder) => {
                let times = self.rise_to_clear(sphere) / back.z;
                let away = (sphere.origin + back * times - cylinder.origin).xy().mag();
                (back.z >= EPSILON && away <= cylinder.radius + sphere.radius - EPSILON)
                    .then_some((times, Vec3::unit_z()))
            }
            Self::Ball(ball) => {
                let (away, reach) = (sphere.origin - ball.origin, ball.radius + sphere.radius);
                let (along, length_squared) = (away.dot(back), back.mag_sq());
                let root = (along * along - (away.mag_sq() - reach * reach) * length_squared).sqrt();
                let times = (root - along) / length_squared;
                times.is_finite().then(|| (times, (away + back * times) / reach))
            }
        }
    }
}
