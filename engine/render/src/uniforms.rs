//! `Frame` of `shaders/common.wgsl`.

use bytemuck::{Pod, Zeroable};
use storm_visibility::{DrawLists, MOST_MOVING_LIGHTS};
use ultraviolet::Vec3;

/// A `vec3f` and the four bytes after it.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Row(Vec3, u32);

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Uniforms {
    rows: [Row; 9],
    moving_lights: [[Row; 2]; MOST_MOVING_LIGHTS],
}

impl Uniforms {
    pub(crate) fn new(lists: &DrawLists) -> Self {
        let (camera, air) = (&lists.camera, &lists.atmosphere);
        let [right, down, forward] = camera.clip_axes();
        let landblock = camera.eye.cell.landblock();
        let mut moving_lights = [[Row::default(); 2]; MOST_MOVING_LIGHTS];
        for (rows, light) in moving_lights.iter_mut().zip(&lists.moving_lights) {
            *rows = [
                Row(light.position - camera.eye.point, light.range().to_bits()),
                Row(light.colour * light.intensity, 0),
            ];
        }
        let rows = [
            Row(right, air.fog_start.to_bits()),
            Row(down, (air.fog_end - air.fog_start).max(0.001).recip().to_bits()),
            Row(forward, lists.moving_lights.len().min(MOST_MOVING_LIGHTS) as u32),
            Row(camera.eye.point, u32::from(landblock.x) | u32::from(landblock.y) << 16),
            Row(air.sun, 0),
            Row(air.sun_colour, 0),
            Row(air.ambient, 0),
            Row(air.ground_ambient, 0),
            Row(air.fog_colour, 0),
        ];
        Self { rows, moving_lights }
    }
}
