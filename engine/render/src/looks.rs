//! `Looks` of `shaders/looks.wgsl`.

use std::f64::consts::TAU;

use bytemuck::{Pod, Zeroable};
use storm_visibility::{Contact, DrawLists, Lamp, MOST_CONTACTS, MOST_PIXEL_LAMPS, SHADOW_HANDOVER, SHADOW_METRES};
use ultraviolet::Vec3;

use crate::memory::Stream;

/// Of one turn of the shaders' clock.
const PERIOD_SECONDS: f64 = 600.0;

pub(crate) const LOOKS_BYTES: usize =
    size_of::<Head>() + 2 * MOST_PIXEL_LAMPS * size_of::<Lamp>() + MOST_CONTACTS * size_of::<Contact>();

/// A `vec3f` and the number after it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Row(Vec3, f32);

/// All that comes before the lists.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Head {
    maps: [[[f32; 4]; 3]; 3],
    rows: [Row; 5],
    lamp_counts: [u32; 2],
    lamps_complete: [f32; 2],
}

/// The shaders read no lamp or contact past their counts, so those are left as they were.
pub(crate) fn write_looks(lists: &DrawLists, glows: bool, to: &mut Stream) {
    let (camera, maps) = (&lists.camera, lists.shadows.cascades.each_ref());
    let focal_pixels = camera.focal_pixels();
    let (across, down) = (camera.right / focal_pixels, -camera.up / focal_pixels);
    let [left, top] = camera.size.map(|side| 0.5 - side as f32 / 2.0);
    to.push(&[Head {
        maps: maps.map(|map| map.rows(camera.eye)),
        rows: [
            Row(maps.map(|map| map.texel()).into(), f32::from(u8::from(glows))),
            Row(SHADOW_METRES.into(), SHADOW_HANDOVER),
            Row(
                camera.forward + across * left + down * top,
                ((lists.seconds / PERIOD_SECONDS).rem_euclid(1.0) * TAU) as f32,
            ),
            Row(across, lists.portal_space),
            Row(down, focal_pixels),
        ],
        lamp_counts: lists.lamps.each_ref().map(|lamps| lamps.all.len() as u32),
        lamps_complete: lists
            .lamps
            .each_ref()
            .map(|lamps| if lamps.all.is_empty() { 0.0 } else { lamps.complete_metres }),
    }]);
    for lamps in &lists.lamps {
        to.push(&lamps.all);
        to.keep((MOST_PIXEL_LAMPS - lamps.all.len()) * size_of::<Lamp>());
    }
    to.push(&lists.contacts);
}
