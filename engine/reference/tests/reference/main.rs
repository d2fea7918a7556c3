//! The reference against depth images that another program cast, and against small worlds with known answers.

mod holtburg;
mod judge;
mod objects;
mod portals;
mod world;

use storm_geometry::{CellId, Position};
use storm_reference::View;
use ultraviolet::Vec3;

struct Finest;

impl storm_reference::Details for Finest {}

fn view(cell: CellId, eye: [f32; 3], look: [f32; 3], degrees: f32, size: [u32; 2]) -> View {
    let forward = (Vec3::from(look) - Vec3::from(eye)).normalized();
    let right = forward.cross(Vec3::unit_z()).normalized();
    let eye = Position { cell, point: eye.into() };
    View { eye, right, up: right.cross(forward), forward, vertical_fov: degrees.to_radians(), size }
}
