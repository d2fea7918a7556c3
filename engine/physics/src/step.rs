//! Time: gravity, friction and bounces round the sweep.

use storm_dat::Sphere;
use storm_geometry::EPSILON;
use ultraviolet::Vec3;

use crate::body::Contact;
use crate::sweep::{self, STALLS_TO_STOP};
use crate::{Body, GRAVITY, Role, Space};

/// Anything faster is slowed to this.
const TOP_SPEED: f32 = 50.0;
/// Anything slower is at rest.
const REST_SPEED: f32 = 0.25;
/// A longer time is cut into pieces.
const LONGEST_QUANTUM: f32 = 0.2;
/// A longer time is dropped.
const LONGEST_STEP: f32 = 2.0;

/// A body that should be falling is wedged if it stays within half a radius for so many seconds.
const LONGEST_HANG: f32 = 1.0;

impl Space {
    /// Moves a body on by `dt` seconds, normally [`TICK`](crate::TICK). `displacement` is where it tries to walk in that
    /// time, along the world's axes, and counts only on the ground. Returns the guid of an obstacle that it touched.
    ///
    /// Nothing happens if `dt` is over 2 or the body's cell is not loaded.
    pub fn step(&self, body: &mut Body, displacement: Vec3, dt: f32) -> Option<u32> {
        if !(dt > 0.0 && dt <= LONGEST_STEP && self.contains(body.cell.landblock())) {
            return None;
        }
        let quanta = (dt / LONGEST_QUANTUM).ceil();
        (0..quanta as u32).fold(None, |touched, _| self.quantum(body, displacement / quanta, dt / quanta).or(touched))
    }

    fn quantum(&self, body: &mut Body, displacement: Vec3, dt: f32) -> Option<u32> {
        let was_on_ground = body.on_ground();
        let offset = coast(body, dt) + if was_on_ground { displacement } else { Vec3::zero() };
        let (left, met) = (body.cell, sweep::sweep(self, body, offset));
        let who = body.guid.unwrap_or_default();
        if left != body.cell {
            tracing::debug!(target: "probe::cell", "cell: body {who:#010X} from {left} into {}", body.cell);
        }
        if let Some(normal) = met.and_then(|met| met.normal) {
            let (cell, at, normal) = (body.cell, body.pose.origin.as_array(), normal.as_array());
            tracing::debug!(target: "probe::collision", "collision: body {who:#010X} in {cell} at {at:?}, normal {normal:?}");
        }
        if let Some(met) = met {
            react(body, met.normal, was_on_ground);
        }
        free_if_hanging(body, dt);
        met?.obstacle
    }
}

/// Changes the velocity for what a sweep came to.
fn react(body: &mut Body, hit: Option<Vec3>, was_on_ground: bool) {
    body.has_struck |= !was_on_ground && (hit.is_some() || body.on_ground());
    if was_on_ground && !body.on_ground() && body.stride != Vec3::zero() {
        body.velocity = body.stride;
    }
    if body.stalls >= STALLS_TO_STOP {
        body.velocity = Vec3::zero();
    } else if let Some(normal) = hit.filter(|_| body.surface.is_sledding || !(was_on_ground && body.on_ground())) {
        body.velocity =
            if body.role == Role::Missile { Vec3::zero() } else { body.surface.bounce(body.velocity, normal) };
    }
}

/// Rocking in a crease between steep faces never counts as a stall, yet there is no walking or jumping out of it.
fn free_if_hanging(body: &mut Body, dt: f32) {
    let foot = Sphere { origin: body.centre().point, ..body.spheres[0] };
    body.hang = match body.hang {
        _ if body.on_ground() || !body.has_gravity => None,
        Some((spot, seconds)) if (foot.origin - spot).mag() < foot.radius / 2.0 => Some((spot, seconds + dt)),
        _ => Some((foot.origin, 0.0)),
    };
    if body.hang.take_if(|(_, seconds)| *seconds > LONGEST_HANG).is_some() {
        (body.contact, body.velocity) = (Some(Contact::level_under(foot)), Vec3::zero());
    }
}

/// Applies friction and gravity, and returns how far the body's velocity carries it.
fn coast(body: &mut Body, dt: f32) -> Vec3 {
    let floor = body.contact.filter(|contact| contact.is_walkable());
    let acceleration = Vec3::unit_z() * if body.has_gravity && floor.is_none() { -GRAVITY } else { 0.0 };
    let (mut offset, speed) = (Vec3::zero(), body.velocity.mag());
    if speed > 0.0 {
        body.velocity *= (TOP_SPEED / speed).min(1.0);
        if let Some(floor) = floor.filter(|floor| body.velocity.dot(floor.normal) < REST_SPEED) {
            body.velocity -= floor.normal * body.velocity.dot(floor.normal);
            body.velocity *= (1.0 - body.surface.friction(speed, floor.normal)).powf(dt);
        }
        if speed * speed < REST_SPEED * REST_SPEED + EPSILON {
            body.velocity = Vec3::zero();
        }
        offset = body.velocity * dt + acceleration * (dt * dt / 2.0);
    }
    if !body.velocity.mag_sq().is_finite() {
        body.velocity = Vec3::zero();
    }
    body.velocity += acceleration * dt;
    offset
}
