//! What decides the picture and the frame rate.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use storm_effects::Effects;

use crate::values::{between, by_name, within};

/// In landblocks on each side of the viewer's.
pub const DEFAULT_RADIUS: u32 = 8;
/// Likewise.
pub const LARGEST_DISTANCE: u32 = 25;
/// The original's vertical angle at 16:9.
pub const DEFAULT_FOV: f32 = 53.6;

/// Vertical, in degrees.
pub const FIELDS_OF_VIEW: RangeInclusive<f64> = 1.0..=150.0;
/// In per cent.
pub const LEAST_RENDER_SCALE: u32 = 25;
/// Likewise.
pub const LARGEST_RENDER_SCALE: u32 = 200;

/// When frames reach the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Presenting {
    /// At once, which can tear
    Immediate,
    /// The newest frame at each refresh
    Mailbox,
    /// One frame for each refresh
    Vsync,
}

/// The picture and the frame rate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are the settings file's keys, which its page describes")]
#[serde(default)]
pub struct Graphics {
    #[serde(deserialize_with = "within::<0, LARGEST_DISTANCE, _>")]
    pub land_distance: u32,
    #[serde(deserialize_with = "within::<0, LARGEST_DISTANCE, _>")]
    pub object_distance: u32,
    /// Per cent of the window's width and height.
    #[serde(deserialize_with = "within::<LEAST_RENDER_SCALE, LARGEST_RENDER_SCALE, _>")]
    pub render_scale: u32,
    #[serde(deserialize_with = "within::<1, 8, _>")]
    pub msaa: u32,
    #[serde(deserialize_with = "within::<1, 16, _>")]
    pub anisotropy: u32,
    #[serde(deserialize_with = "field_of_view")]
    pub fov: f64,
    #[serde(deserialize_with = "by_name")]
    pub present: Presenting,
    /// Frames a second; 0 is no cap.
    #[serde(deserialize_with = "within::<0, 10_000, _>")]
    pub frame_cap: u32,
    /// The same while another window has the keyboard.
    #[serde(deserialize_with = "within::<0, 10_000, _>")]
    pub background_cap: u32,
    /// Frames a second that are held by lowering other settings for the while; 0 is none.
    #[serde(deserialize_with = "within::<0, 10_000, _>")]
    pub hold_rate: u32,
    pub fullscreen: bool,
    /// Part of a device's name; empty for the likeliest to be fast.
    pub gpu: String,
    pub effects: Effects,
}

fn field_of_view<'a, D: serde::Deserializer<'a>>(from: D) -> Result<f64, D::Error> {
    between(from, FIELDS_OF_VIEW)
}

impl Default for Graphics {
    fn default() -> Self {
        Self {
            land_distance: DEFAULT_RADIUS,
            object_distance: LARGEST_DISTANCE,
            render_scale: 100,
            msaa: 1,
            anisotropy: 1,
            fov: (f64::from(DEFAULT_FOV) * 10.0).round() / 10.0,
            present: Presenting::Mailbox,
            frame_cap: 0,
            background_cap: 30,
            hold_rate: 0,
            fullscreen: false,
            gpu: String::new(),
            effects: Effects::NONE,
        }
    }
}

/// A preset for the graphics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Quality {
    /// Land to 4 landblocks, objects to 2, three quarters of the window's size
    Low,
    /// The defaults: land and objects to 8
    Medium,
    /// Land to 16, objects to 10, 2 samples, all effects
    High,
    /// Land to 25, objects to 16, 4 samples, all effects
    Ultra,
    /// The most frames: as low, with nothing that limits their rate
    Uncapped,
}

impl Graphics {
    /// With a preset's values.
    pub fn at(self, quality: Quality) -> Self {
        let (land_distance, object_distance, render_scale, msaa, anisotropy) = match quality {
            Quality::Low | Quality::Uncapped => (4, 2, 75, 1, 1),
            Quality::Medium => (DEFAULT_RADIUS, DEFAULT_RADIUS, 100, 1, 1),
            Quality::High => (16, 10, 100, 2, 8),
            Quality::Ultra => (LARGEST_DISTANCE, 16, 100, 4, 16),
        };
        let effects = if matches!(quality, Quality::High | Quality::Ultra) { Effects::ALL } else { Effects::NONE };
        let graphics = Self { land_distance, object_distance, render_scale, msaa, anisotropy, effects, ..self };
        match quality {
            Quality::Uncapped => Self { present: Presenting::Immediate, frame_cap: 0, ..graphics },
            _ if graphics.present == Presenting::Immediate => Self { present: Presenting::Mailbox, ..graphics },
            _ => graphics,
        }
    }

    /// Whether choosing `quality` would change nothing that can be seen.
    pub fn is_at(&self, quality: Quality) -> bool {
        self.clone().at(quality)
            == Self { object_distance: self.object_distance.min(self.land_distance), ..self.clone() }
    }

    /// The size at which the world is drawn for a window of `size`.
    pub fn scaled(&self, size: [u32; 2]) -> [u32; 2] {
        size.map(|side| ((side * self.render_scale + 50) / 100).max(1))
    }

    /// Frames a second, if they are limited.
    pub fn cap(&self, is_in_background: bool) -> Option<u32> {
        let background = if is_in_background { self.background_cap } else { 0 };
        [self.frame_cap, background].into_iter().filter(|&cap| cap > 0).min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn presets_rise_in_order_and_uncapped_is_the_lightest_and_leaves_nothing_behind() {
        let at = |quality| Graphics::default().at(quality);
        let weight = |it: Graphics| [it.land_distance, it.object_distance, it.render_scale, it.msaa, it.anisotropy];
        let all = [Quality::Uncapped, Quality::Low, Quality::Medium, Quality::High, Quality::Ultra];
        for pair in all.windows(2) {
            assert!(weight(at(pair[0])).iter().zip(weight(at(pair[1]))).all(|(&less, more)| less <= more), "{pair:?}");
            assert_eq!(at(Quality::Uncapped).at(pair[1]), at(pair[1]));
        }
        assert_eq!(all.map(|quality| Graphics::default().is_at(quality)), [false, false, true, false, false]);
        assert_eq!(at(Quality::Uncapped).present, Presenting::Immediate);
        assert_eq!(all.map(|quality| at(quality).effects.names().len()), [0, 0, 0, 10, 10]);
    }
}
