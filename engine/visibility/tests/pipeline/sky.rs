//! The sky against the original's formulas, with the game's calendar.

use storm_dat::{DayGroup, GameTime, SkyInfo, SkyObject, SkyReplace, SkyTime as Keyframe};
use storm_geometry::Position;
use storm_world::{Sky, SkyTime};
use ultraviolet::Vec3;

use crate::files::Files;
use crate::viewer::{Viewer, place};

fn sky() -> Sky {
    let mut files = Files::new();
    let always = SkyObject { default_gfx_object_id: files.cube(), ..Default::default() };
    let sun = SkyObject { begin_time: 0.25, end_time: 0.75, begin_angle: 0., end_angle: 180., ..always };
    let key = |begin: f32, strength: f32, world_fog: u32| Keyframe {
        begin,
        dir_bright: strength,
        dir_heading: 180. * strength,
        amb_bright: strength,
        amb_color: 0xFFFF_0000,
        max_world_fog: 1000. * strength,
        world_fog,
        sky_obj_replace: vec![SkyReplace { object_index: 1, transparent: 80. * strength, ..Default::default() }],
        ..Default::default()
    };
    let sky_time = vec![key(0., 0., 1), key(0.5, 1., 1), key(0.75, 0.5, 0)];
    let group = DayGroup { sky_objects: vec![always, sun], sky_time, ..Default::default() };
    files.region.sky_info = Some(SkyInfo { day_groups: vec![group; 20], ..Default::default() });
    files.region.game_time = GameTime {
        zero_time_of_year: 3600.,
        zero_year: 10,
        day_length: 7620.,
        days_per_year: 360,
        ..Default::default()
    };
    files.viewer().world.sky
}

fn at(day_share: f32) -> SkyTime {
    SkyTime { day_share, ..SkyTime::NOON }
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f32; 3]) {
    assert!((found - Vec3::from(expected)).mag() < 1e-5, "{found:?}");
}

#[test]
fn the_clock_runs_an_hour_ahead_of_the_server_and_picks_the_days_weather() {
    let sky = sky();
    for (seconds, day_share, weather) in [(210., 0.5, 16), (4020., 0., 5), (7620. * 40_000. + 2115., 0.75, 4)] {
        assert_eq!(sky.time_at(seconds), SkyTime { weather, day_share, seconds });
    }
}

#[test]
fn keyframes_blend_and_wrap() {
    let [midnight, morning, night] = [0., 0.25, 0.875].map(|share| sky().atmosphere(at(share)));
    assert_near(midnight.ambient, [0.2, 0., 0.]);
    assert_near(morning.sun, [0.5, 0., 0.]);
    assert_near(morning.ground_ambient, [0.5, 0., 0.]);
    assert_near(morning.ambient, [0.5 + 0.2 * 0.5, 0., 0.]);
    assert_near(night.sun, [0.25 / 2_f32.sqrt(), 0.25 / 2_f32.sqrt(), 0.]);
    assert_eq!(morning.fog_end, 500.);
    assert!(night.fog_start > 1e6, "fog needs both keyframes");
}

#[test]
fn an_object_shows_within_its_span_and_swings_about_y() {
    let (sky, eye) = (sky(), Vec3::new(5., 6., 70.));
    assert_eq!([0., 0.25, 0.26, 0.74, 0.75].map(|share| sky.pieces(at(share), eye).count()), [1, 1, 2, 2, 1]);
    let noon = sky.pieces(at(0.5), eye).last().unwrap();
    assert_near(noon.pose.apply(Vec3::unit_x()), [5., 6., 1.]);
    assert_eq!(Vec::from_iter(sky.pieces(at(0.375), eye).map(|piece| piece.look.opacity)), [255, 102]);
}

#[test]
fn fog_is_the_regions_near_the_ground_and_thins_without_a_step_above_it() {
    let (mut viewer, time) = (Viewer::demo(1), at(0.0));
    let summit = place("horizon");
    viewer.load(summit.cell);
    let (world, edge) = (&viewer.world, 8.0 * 192.0);
    let above =
        |height: f32| world.atmosphere(time, Position { point: summit.point + Vec3::unit_z() * height, ..summit }, 8);
    assert!(summit.point.z > 500.0);
    assert_eq!([-5.0, 1.6, 39.0].map(above), [world.sky.atmosphere(time).closed_at(edge); 3]);
    for height in 0..600 {
        let [lower, higher] = [height, height + 1].map(|height| above(height as f32));
        let steps = [higher.fog_start - lower.fog_start, higher.fog_end - lower.fog_end];
        assert!(steps.iter().all(|step| (0.0..2.0).contains(step)) && higher.fog_end <= edge, "{height}");
        assert!((0.0..0.03).contains(&(lower.fog_per_height - higher.fog_per_height)), "{height}");
    }
    assert_eq!((above(451.0).fog_start, above(451.0).fog_end), (0.5 * edge, edge));
}
