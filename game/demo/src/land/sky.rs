//! The sky's objects and the course of a day.

use std::f32::consts::{FRAC_PI_2, TAU};

use storm_dat::{DayGroup, SkyInfo, SkyObject, SkyReplace, SkyTime};
use ultraviolet::{Vec2, Vec3};

use crate::art::material::*;
use crate::art::sky::{DAY_HAZE, DUSK_HAZE, NIGHT_HAZE};
use crate::records::{FIRST_SKY_OBJECT, OPAQUE, Records, gfx_obj_id};
use crate::shape::at;
use crate::shape::mesh::{Corner, Face};
use crate::shape::store::gfx_obj;

/// The sky stays at sea level. It is this large so that its horizon holds from a summit too.
const RADIUS: f32 = 14_000.0;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Night,
    Twilight,
    Day,
}

/// The time of day, its phase, and the brightness, heading and pitch of the sun or moon.
const KEYFRAMES: [(f32, Phase, [f32; 3]); 8] = [
    (0.0, Phase::Night, [0.3, 180.0, 50.0]),
    (0.2, Phase::Night, [0.2, 120.0, 25.0]),
    (0.26, Phase::Twilight, [0.65, 115.0, 10.0]),
    (0.34, Phase::Day, [0.62, 125.0, 30.0]),
    (0.5, Phase::Day, [0.66, 170.0, 52.0]),
    (0.66, Phase::Day, [0.62, 235.0, 30.0]),
    (0.74, Phase::Twilight, [0.65, 245.0, 10.0]),
    (0.8, Phase::Night, [0.2, 240.0, 25.0]),
];

// Positions among a day's objects, which are drawn in order: night's dome, the moons, these two domes, sun, clouds.
const DUSK_DOME: u32 = 3;
const DAY_DOME: u32 = 4;
const CLOUDS: u32 = 6;

pub(super) fn sky(records: &mut Records) -> SkyInfo {
    let mut number = FIRST_SKY_OBJECT;
    let mut object = |faces: Vec<Face>, [begin_time, end_time, begin_angle, end_angle]: [f32; 4]| {
        number += 1;
        let default_gfx_object_id = gfx_obj_id(number);
        records.add(&gfx_obj(default_gfx_object_id, &faces, 0, &[], &[]));
        SkyObject { begin_time, end_time, begin_angle, end_angle, default_gfx_object_id, ..SkyObject::default() }
    };
    let always = [0.0; 4];
    let shared = [
        object(dome(NIGHT_SKY, 8.0, true), always),
        object(disc(PALE_MOON, 0.5, 0.04), [0.0, 0.3, 90.0, 190.0]),
        object(disc(RED_MOON, -0.3, 0.025), [0.7, 1.0, -10.0, 80.0]),
        object(dome(DUSK_SKY, 1.0, true), always),
        object(dome(DAY_SKY, 1.0, true), always),
        object(disc(SUN, 0.6, 0.22), [0.22, 0.78, -8.0, 188.0]),
    ];
    let day_groups = [("Fair", FAIR_CLOUDS), ("Cloudy", HEAVY_CLOUDS)].map(|(name, clouds)| {
        let clouds = SkyObject { tex_velocity_x: 0.0008, ..object(dome(clouds, 3.0, false), always) };
        let sky_objects = shared.into_iter().chain([clouds]).collect();
        DayGroup { chance_of_occur: 50.0, day_name: name.into(), sky_objects, sky_time: KEYFRAMES.map(keyframe).into() }
    });
    let rainy = crate::life::rainy(&day_groups[1], &dome(crate::life::OVERCAST, 3.0, true), records);
    SkyInfo { tick_size: 0.8, light_tick_size: 15.0, day_groups: day_groups.into_iter().chain([rainy]).collect() }
}

fn keyframe((begin, phase, [dir_bright, dir_heading, dir_pitch]): (f32, Phase, [f32; 3])) -> SkyTime {
    let (light, amb_bright, ambient, fog, haze, cloud_transparency) = match phase {
        Phase::Night => (0x90A8E0, 0.32, 0x98A8E0, [0.0, 1500.0], NIGHT_HAZE, 92.0),
        Phase::Twilight => (0xFFA868, 0.5, 0xF0D4DC, [150.0, 3500.0], DUSK_HAZE, 60.0),
        Phase::Day => (0xFFF0D4, 0.52, 0xE4ECFF, [300.0, 7000.0], DAY_HAZE, 0.0),
    };
    let hidden_if = |hidden: bool| if hidden { 100.0 } else { 0.0 };
    let fades = [
        (DUSK_DOME, hidden_if(phase == Phase::Night)),
        (DAY_DOME, hidden_if(phase != Phase::Day)),
        (CLOUDS, cloud_transparency),
    ];
    let fade = |(object_index, transparent)| SkyReplace {
        object_index,
        transparent,
        luminosity: 100.0,
        max_bright: 100.0,
        ..SkyReplace::default()
    };
    let [dir_color, amb_color, world_fog_color] = [light, ambient, haze].map(|colour: u32| OPAQUE | colour);
    SkyTime {
        begin,
        dir_bright,
        dir_heading,
        dir_pitch,
        dir_color,
        amb_bright,
        amb_color,
        min_world_fog: fog[0],
        max_world_fog: fog[1],
        world_fog_color,
        world_fog: 1,
        sky_obj_replace: fades.map(fade).into(),
    }
}

/// On the eastern horizon and this far towards the south, from where the sky's turning carries it overhead.
fn disc(material: Material, south: f32, size: f32) -> Vec<Face> {
    let direction = at(1.0, -south, 0.0).normalized();
    vec![Face::card(direction * 0.9 * RADIUS, -direction, size * RADIUS, material)]
}

/// Faces inward. If `whole`, it carries its horizon's colour on down to the nadir.
fn dome(material: Material, repeats: f32, whole: bool) -> Vec<Face> {
    const SIDES: u32 = 24;
    const RINGS: u32 = 8;
    let corner = |side: u32, ring: u32| {
        let (round, down) = (side as f32 / SIDES as f32, ring as f32 / RINGS as f32);
        let ((sin, cos), (out, up)) =
            ((TAU * (side % SIDES) as f32 / SIDES as f32).sin_cos(), (FRAC_PI_2 * down).sin_cos());
        let point = if ring > RINGS { -Vec3::unit_z() } else { at(out * cos, out * sin, up) };
        // Short of the image's edges, since a repeating texture would blend its top with its bottom.
        Corner { point: point * RADIUS, normal: -point, uv: Vec2::new(round * repeats, down.clamp(0.02, 0.98)) }
    };
    let face = |side: u32, ring: u32| {
        let mut corners =
            vec![corner(side, ring), corner(side + 1, ring), corner(side + 1, ring + 1), corner(side, ring + 1)];
        corners.dedup_by_key(|corner| corner.point);
        Face { corners, material, two_sided: false }
    };
    (0..RINGS + u32::from(whole)).flat_map(|ring| (0..SIDES).map(move |side| face(side, ring))).collect()
}
