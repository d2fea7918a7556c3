//! A rainy day.

use std::f32::consts::TAU;

use storm_dat::{DayGroup, SkyObject, SkyReplace};
use ultraviolet::Vec2;

use super::FIRST_WEATHER;
use crate::art::encode::Format;
use crate::art::material::{Finish, Look, Material};
use crate::art::{Colour, hex_of, mix, rgb};
use crate::noise::{hash, ramp, tiled};
use crate::records::{OPAQUE, Records, gfx_obj_id};
use crate::shape::at;
use crate::shape::mesh::{Corner, Face};
use crate::shape::store::gfx_obj;

pub(crate) const OVERCAST: Material = Material { number: FIRST_WEATHER, metres: [1.0; 2] };
const RAIN: Material = Material { number: FIRST_WEATHER + 1, metres: [4.0, 8.0] };
const HAZE: u32 = 0x98A0A8;
/// Drawn after the landscape, and following the viewer 120 m below sea level.
const IS_WEATHER: u32 = 1 | 4;
/// From there to above the highest summit.
const RAIN_HEIGHT: f32 = 900.0;
const RAIN_SPEED: f32 = 13.0;

fn overcast(u: f32, v: f32) -> Colour {
    let clouds = mix(rgb(0x565E6A), rgb(0x9098A2), 0.5 + 0.9 * tiled(u, v * v, [8, 8], 4, 230));
    // A trace of the sun shows through.
    mix(clouds, rgb(HAZE), ramp(0.7, 0.97, v)) * Colour::new(1.0, 1.0, 1.0, 0.97)
}

/// A streak in some of the image's columns.
fn rain(u: f32, v: f32) -> Colour {
    let column = (u * 256.0) as i32;
    let along = (2.0 * v + hash(column, 0, 231)).fract() / 0.14;
    let opacity =
        if along < 1.0 && hash(column, 1, 231) < 0.55 { along * (0.25 + 0.35 * hash(column, 2, 231)) } else { 0.0 };
    Colour::new(0.78, 0.83, 0.9, opacity)
}

/// A tall tube round the viewer, facing in.
fn curtain(radius: f32) -> impl Iterator<Item = Face> {
    const SIDES: u32 = 12;
    let repeats = (TAU * radius / RAIN.metres[0]).round();
    let corner = move |(side, z): (u32, f32)| {
        let (sin, cos) = (TAU * (side % SIDES) as f32 / SIDES as f32).sin_cos();
        let uv = Vec2::new(repeats * side as f32 / SIDES as f32, -z / RAIN.metres[1]);
        Corner { point: at(radius * cos, radius * sin, z), normal: at(-cos, -sin, 0.0), uv }
    };
    (0..SIDES).map(move |side| {
        let corners = [(side, 0.0), (side, RAIN_HEIGHT), (side + 1, RAIN_HEIGHT), (side + 1, 0.0)].map(corner);
        Face { corners: corners.into(), material: RAIN, two_sided: false }
    })
}

/// A `cloudy` day, whose last object is its clouds, under a `dome` of [`OVERCAST`] and with rain.
pub(crate) fn rainy(cloudy: &DayGroup, dome: &[Face], records: &mut Records) -> DayGroup {
    records.add_material(OVERCAST, Finish::Alpha, Look::Image(256, Format::Argb, overcast));
    records.add_material(RAIN, Finish::Alpha, Look::Image(256, Format::Argb, rain));
    let mut object = |material: Material, faces: &[Face]| {
        records.add(&gfx_obj(gfx_obj_id(material.number), faces, 0, &[], &[]));
        SkyObject { default_gfx_object_id: gfx_obj_id(material.number), ..SkyObject::default() }
    };
    let mut day = DayGroup { day_name: "Rainy".into(), ..cloudy.clone() };
    let clouds = day.sky_objects.len() as u32 - 1;
    let curtains: Vec<_> = [11.0, 5.0].into_iter().flat_map(curtain).collect();
    day.sky_objects.extend([
        SkyObject { tex_velocity_x: 0.002, ..object(OVERCAST, dome) },
        SkyObject { tex_velocity_y: -RAIN_SPEED / RAIN.metres[1], properties: IS_WEATHER, ..object(RAIN, &curtains) },
    ]);
    for time in &mut day.sky_time {
        // The overcast fades into the night sky as the clouds do, and so does the fog's colour.
        let fade =
            time.sky_obj_replace.iter().find(|change| change.object_index == clouds).copied().unwrap_or_default();
        let fainter = SkyReplace { object_index: clouds + 2, transparent: 0.7 * fade.transparent, ..fade };
        time.sky_obj_replace.extend([SkyReplace { object_index: clouds + 1, ..fade }, fainter]);
        time.world_fog_color = OPAQUE | hex_of(mix(rgb(HAZE), rgb(time.world_fog_color), fade.transparent / 100.0));
        (time.min_world_fog, time.max_world_fog, time.dir_bright) = (0.0, 500.0, 0.25 * time.dir_bright);
    }
    day
}
