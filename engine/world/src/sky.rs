//! Daylight, fog and the objects of the sky, from the region's keyframes.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use storm_assets::{Assets, Look, Model, Shape, Veiled, to_byte, to_rgb};
use storm_dat::{DayGroup, GameTime, Region, SkyObject, SkyReplace};
use storm_geometry::Pose;
use storm_jobs::Pool;
use ultraviolet::{Lerp, Vec3};

use crate::Atmosphere;
use crate::atmosphere::{LEAST_AMBIENT, NO_FOG};

/// A day of the game's has about ten models. One with more than this is drawn piece by piece.
const MOST_PAIRED: usize = 24;

// A sky object's properties.
const AFTER_LANDSCAPE: u32 = 1;
const WEATHER: u32 = 4;
const FOLLOWS_HEIGHT: u32 = 8;
/// Where weather stands that does not follow the eye's height.
const WEATHER_HEIGHT: f32 = -120.0;

/// A moment of the game's calendar.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SkyTime {
    /// The index of the day group: the day's weather.
    pub weather: usize,
    /// From 0 at midnight up to 1.
    pub day_share: f32,
    /// Any running clock; it scrolls the clouds.
    pub seconds: f64,
}

impl SkyTime {
    /// Noon in the first day group.
    pub const NOON: Self = Self { weather: 0, day_share: 0.5, seconds: 0.0 };
}

/// A sky object as it stands at some moment.
pub struct SkyPiece<'a> {
    /// Its Setup or GfxObj.
    pub id: u32,
    /// What to draw.
    pub model: &'a Model,
    /// In the eye's landblock.
    pub pose: Pose,
    /// Its brightness and scrolling.
    pub look: Look,
    /// Whether it is drawn over the landscape, as rain is.
    pub is_in_front: bool,
    /// Whether it fills the whole sky, so that the pieces before it do not show.
    pub hides_all: bool,
}

/// The region's day groups, with their models loaded.
pub struct Sky {
    groups: Vec<DayGroup>,
    calendar: GameTime,
    /// With the [hollow](Assets::hollow_of) of each that has one.
    models: FxHashMap<u32, (Arc<Model>, Option<f32>)>,
    /// By the lower model and the upper.
    veiled: FxHashMap<(u32, u32), Veiled>,
}

/// Its shape, if it is just that one, unmoved.
fn only_shape(model: &Model) -> Option<&Shape> {
    model.parts.first().filter(|_| model.setup.is_none()).map(|part| &*part.shape)
}

/// The keyframes round `day_share`, and how far it is from the first to the second.
fn keyframes(group: &DayGroup, day_share: f32) -> Option<(&storm_dat::SkyTime, &storm_dat::SkyTime, f32)> {
    let all = &group.sky_time;
    let index = all.iter().rposition(|key| key.begin <= day_share).or(all.len().checked_sub(1))?;
    let (before, after) = (&all[index], &all[(index + 1) % all.len()]);
    let span = (after.begin - before.begin).rem_euclid(1.0);
    Some((before, after, if span > 0.0 { ((day_share - before.begin).rem_euclid(1.0) / span).min(1.0) } else { 0.0 }))
}

impl Sky {
    pub(crate) fn load(region: &Region, assets: &Assets, pool: &Pool) -> Self {
        let groups = region.sky_info.as_ref().map(|sky| sky.day_groups.clone()).unwrap_or_default();
        let ids_of = |group: &DayGroup| -> BTreeSet<u32> {
            let swaps = group.sky_time.iter().flat_map(|key| &key.sky_obj_replace).map(|swap| swap.gfx_obj_id);
            group
                .sky_objects
                .iter()
                .map(|object| object.default_gfx_object_id)
                .chain(swaps)
                .filter(|&id| id != 0)
                .collect()
        };
        let load = |&id: &u32| {
            let model = assets.model(id)?;
            let hollow = only_shape(&model).and_then(|shape| assets.hollow_of(shape));
            Some((id, (model, hollow)))
        };
        let ids: BTreeSet<u32> = groups.iter().flat_map(ids_of).collect();
        let models: FxHashMap<u32, _> =
            pool.map("load sky object", &Vec::from_iter(ids), load).into_iter().flatten().collect();

        let mut pairs: BTreeSet<(u32, u32)> = BTreeSet::new();
        for ids in groups.iter().map(ids_of).filter(|ids| ids.len() <= MOST_PAIRED) {
            pairs.extend(
                ids.iter().flat_map(|&lower| ids.iter().filter(move |&&it| it != lower).map(move |&it| (lower, it))),
            );
        }
        let shape = |id: u32| only_shape(&models.get(&id)?.0);
        let join = |&(lower, upper): &(u32, u32)| Some(((lower, upper), assets.veiled(shape(lower)?, shape(upper)?)?));
        let veiled = pool.map("join sky objects", &Vec::from_iter(pairs), join).into_iter().flatten().collect();
        Self { groups, calendar: region.game_time.clone(), models, veiled }
    }

    /// Two pieces as one mesh, if they lie on the same triangles.
    pub fn veiled(&self, lower: &SkyPiece<'_>, upper: &SkyPiece<'_>) -> Option<&Veiled> {
        self.veiled.get(&(lower.id, upper.id)).filter(|_| lower.pose == upper.pose)
    }

    /// The names of the day groups.
    pub fn weathers(&self) -> impl ExactSizeIterator<Item = &str> {
        self.groups.iter().map(|group| group.day_name.as_str())
    }

    /// `time` after so many seconds, with the same weather.
    pub fn later(&self, time: SkyTime, seconds: f32) -> SkyTime {
        // In whole steps of the running clock: one frame's share of a day is too small to add to an `f32`.
        let now = time.seconds + f64::from(seconds);
        let passed = (now.floor() - time.seconds.floor()) / self.day_length();
        SkyTime { day_share: (time.day_share + passed as f32).rem_euclid(1.0), seconds: now, ..time }
    }

    fn day_length(&self) -> f64 {
        f64::from(self.calendar.day_length).max(1.0)
    }

    /// The moment that a server's clock shows. Every client picks the same weather for a day.
    pub fn time_at(&self, server_seconds: f64) -> SkyTime {
        let days = (server_seconds + self.calendar.zero_time_of_year) / self.day_length();
        let day = (days as u32).wrapping_add(self.calendar.zero_year.wrapping_mul(self.calendar.days_per_year));
        let hash = day.wrapping_mul(1_782_775_218).wrapping_sub(1_967_253_934);
        let weather = ((u64::from(hash) * self.groups.len() as u64) >> 32) as usize;
        SkyTime { weather, day_share: days.rem_euclid(1.0) as f32, seconds: server_seconds }
    }

    /// The light and fog outdoors. A region without a sky gets a plain bright day.
    pub fn atmosphere(&self, time: SkyTime) -> Atmosphere {
        let plain = storm_dat::SkyTime {
            dir_bright: 0.6,
            dir_pitch: 60.0,
            dir_color: u32::MAX,
            amb_bright: 0.4,
            amb_color: u32::MAX,
            world_fog_color: 0x00B0_C8E0,
            ..Default::default()
        };
        let keys = self.groups.get(time.weather).and_then(|group| keyframes(group, time.day_share));
        let (before, after, share) = keys.unwrap_or((&plain, &plain, 0.0));
        let number = |field: fn(&storm_dat::SkyTime) -> f32| field(before).lerp(field(after), share);
        let colour = |field: fn(&storm_dat::SkyTime) -> u32| to_rgb(field(before)).lerp(to_rgb(field(after)), share);
        let (heading, pitch) = (number(|key| key.dir_heading).to_radians(), number(|key| key.dir_pitch).to_radians());
        let sun = Vec3::new(heading.sin() * pitch.cos(), heading.cos() * pitch.cos(), pitch.sin())
            * number(|key| key.dir_bright);
        let (level, ambient) = (number(|key| key.amb_bright).max(LEAST_AMBIENT), colour(|key| key.amb_color));
        let is_foggy = before.world_fog != 0 && after.world_fog != 0;
        Atmosphere {
            sun,
            sun_colour: colour(|key| key.dir_color),
            ambient: ambient * (level + 0.2 * sun.mag()),
            ground_ambient: ambient * level,
            fog_colour: colour(|key| key.world_fog_color),
            fog_start: if is_foggy { number(|key| key.min_world_fog) } else { NO_FOG },
            fog_end: if is_foggy { number(|key| key.max_world_fog) } else { 2.0 * NO_FOG },
            fog_per_height: 1.0,
        }
    }

    /// What is in the sky above `eye`, in drawing order.
    pub fn pieces(&self, time: SkyTime, eye: Vec3) -> impl Iterator<Item = SkyPiece<'_>> {
        let group = self.groups.get(time.weather);
        let keys = group.and_then(|group| keyframes(group, time.day_share));
        (0..).zip(group.into_iter().flat_map(|group| &group.sky_objects)).filter_map(move |(index, object)| {
            let swap_in =
                |key: &storm_dat::SkyTime| key.sky_obj_replace.iter().find(|swap| swap.object_index == index).cloned();
            let swap = keys.and_then(|(before, after, share)| Some(blend(swap_in(before)?, swap_in(after), share)));
            self.piece(object, &swap.unwrap_or_default(), time, eye)
        })
    }

    fn piece(&self, object: &SkyObject, swap: &SkyReplace, time: SkyTime, eye: Vec3) -> Option<SkyPiece<'_>> {
        let is_constant = object.begin_time == object.end_time;
        let share = if is_constant {
            0.0
        } else {
            (time.day_share - object.begin_time) / (object.end_time - object.begin_time)
        };
        if !(is_constant || (object.begin_time < time.day_share && time.day_share < object.end_time)) {
            return None;
        }
        let height = match (object.properties & WEATHER != 0, object.properties & FOLLOWS_HEIGHT != 0) {
            (false, _) => 0.0,
            (true, false) => WEATHER_HEIGHT,
            (true, true) => eye.z,
        };
        let (sin, cos) = (object.begin_angle.lerp(object.end_angle, share).to_radians() / 2.0).sin_cos();
        let swing = Pose::new(Vec3::new(eye.x, eye.y, height), [cos, 0.0, -sin, 0.0]);
        let scroll = |speed: f32| ((f64::from(speed) * time.seconds).rem_euclid(1.0) * 65_536.0) as u16;
        let look = Look {
            opacity: to_byte(1.0 - swap.transparent.max(0.0) / 100.0),
            luminosity: to_byte(swap.luminosity / 100.0),
            diffuse: if swap.max_bright > 0.0 { to_byte(swap.max_bright / 100.0) } else { 255 },
            scroll: [scroll(object.tex_velocity_x), scroll(object.tex_velocity_y)],
            ..Look::PLAIN
        };
        let id = if swap.gfx_obj_id == 0 { object.default_gfx_object_id } else { swap.gfx_obj_id };
        let (model, hollow) = self.models.get(&id)?;
        Some(SkyPiece {
            id,
            model,
            hides_all: look.opacity == u8::MAX && hollow.is_some_and(|radius| (eye.z - height).abs() < radius),
            pose: swing.compose(&Pose::from_heading(Vec3::zero(), swap.rotate)),
            look,
            is_in_front: object.properties & AFTER_LANDSCAPE != 0,
        })
        .filter(|piece| piece.look.opacity > 0)
    }
}

/// A value that either keyframe leaves unset is not blended.
fn blend(mut before: SkyReplace, after: Option<SkyReplace>, share: f32) -> SkyReplace {
    if let Some(after) = after {
        let pairs = [(&mut before.luminosity, after.luminosity), (&mut before.max_bright, after.max_bright)];
        pairs
            .into_iter()
            .filter(|(from, to)| **from > 0.0 && *to > 0.0)
            .for_each(|(from, to)| *from = from.lerp(to, share));
        if before.transparent >= 0.0 && after.transparent >= 0.0 {
            before.transparent = before.transparent.lerp(after.transparent, share);
        }
    }
    before
}
