//! `Frame` of `shaders/common.wgsl`.

use bytemuck::{Pod, Zeroable};
use storm_assets::Detail;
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
    details: [Row; 2],
    moving_lights: [[Row; 2]; MOST_MOVING_LIGHTS],
}

impl Uniforms {
    pub(crate) fn new(lists: &DrawLists, subpixel_bits: u32) -> Self {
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
            Row(air.sun, doorway_bias_pixels(subpixel_bits).to_bits()),
            Row(air.sun_colour, air.fog_per_height.to_bits()),
            Row(air.ambient, lists.near.to_bits()),
            Row(air.ground_ambient, 0),
            Row(air.fog_colour, 0),
        ];
        let details = lists.details.map(|Detail { layer, scale: [u, v], .. }| Row(Vec3::new(u, v, 0.0), layer));
        Self { rows, details, moving_lights }
    }
}

/// Snapping corners to the subpixel grid moves each of two planes by half a step, and this is twice their sum. More
/// would let a doorway that is seen edge-on win against the shutter in front of it. Past 8 bits, the rounding of the
/// planes themselves is what counts.
fn doorway_bias_pixels(subpixel_bits: u32) -> f32 {
    2.0 / (1 << subpixel_bits.clamp(4, 8)) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_coarser_rasteriser_gets_a_larger_doorway_bias() {
        assert_eq!([4, 6, 8, 12].map(doorway_bias_pixels), [8.0, 32.0, 128.0, 128.0].map(f32::recip));
    }
}
