//! What decides the picture and the frame rate.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use storm_render::PresentMode;
use storm_world::LARGEST_RADIUS;

use super::values::{between, by_name, within};
use crate::session::DEFAULT_RADIUS;

/// Vertical, in degrees.
pub(crate) const FIELDS_OF_VIEW: RangeInclusive<f64> = 1.0..=150.0;
/// In per cent.
pub(crate) const LEAST_RENDER_SCALE: u32 = 25;
pub(crate) const LARGEST_RENDER_SCALE: u32 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Presenting {
    /// At once, which can tear
    Immediate,
    /// The newest frame at each refresh
    Mailbox,
    /// One frame for each refresh
    Vsync,
}

impl From<Presenting> for PresentMode {
    fn from(presenting: Presenting) -> Self {
        match presenting {
            Presenting::Immediate => Self::Immediate,
            Presenting::Mailbox => Self::Mailbox,
            Presenting::Vsync => Self::Vsync,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Graphics {
    #[serde(deserialize_with = "within::<0, LARGEST_RADIUS, _>")]
    pub(crate) land_distance: u32,
    #[serde(deserialize_with = "within::<0, LARGEST_RADIUS, _>")]
    pub(crate) object_distance: u32,
    /// Per cent of the window's width and height.
    #[serde(deserialize_with = "within::<LEAST_RENDER_SCALE, LARGEST_RENDER_SCALE, _>")]
    pub(crate) render_scale: u32,
    #[serde(deserialize_with = "within::<1, 8, _>")]
    pub(crate) msaa: u32,
    #[serde(deserialize_with = "within::<1, 16, _>")]
    pub(crate) anisotropy: u32,
    #[serde(deserialize_with = "field_of_view")]
    pub(crate) fov: f64,
    #[serde(deserialize_with = "by_name")]
    pub(crate) present: Presenting,
    /// Frames a second; 0 is no cap.
    #[serde(deserialize_with = "within::<0, 10_000, _>")]
    pub(crate) frame_cap: u32,
    /// The same while another window has the keyboard.
    #[serde(deserialize_with = "within::<0, 10_000, _>")]
    pub(crate) background_cap: u32,
    pub(crate) fullscreen: bool,
    /// Part of a device's name; empty for the likeliest to be fast.
    pub(crate) gpu: String,
}

fn field_of_view<'a, D: serde::Deserializer<'a>>(from: D) -> Result<f64, D::Error> {
    between(from, FIELDS_OF_VIEW)
}

impl Default for Graphics {
    fn default() -> Self {
        Self {
            land_distance: DEFAULT_RADIUS,
            object_distance: LARGEST_RADIUS,
            render_scale: 100,
            msaa: 1,
            anisotropy: 1,
            fov: (f64::from(crate::camera::DEFAULT_FOV) * 10.0).round() / 10.0,
            present: Presenting::Mailbox,
            frame_cap: 0,
            background_cap: 30,
            fullscreen: false,
            gpu: String::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Quality {
    /// Land to 4 landblocks, objects to 2, three quarters of the window's size
    Low,
    /// The defaults: land and objects to 8
    Medium,
    /// Land to 16, objects to 10, 2 samples
    High,
    /// Land to 25, objects to 16, 4 samples
    Ultra,
    /// Everything to 25, 4 samples, and nothing that limits the frame rate
    Uncapped,
}

impl Graphics {
    pub(crate) fn at(self, quality: Quality) -> Self {
        let (land_distance, object_distance, render_scale, msaa, anisotropy) = match quality {
            Quality::Low => (4, 2, 75, 1, 1),
            Quality::Medium => (DEFAULT_RADIUS, LARGEST_RADIUS, 100, 1, 1),
            Quality::High => (16, 10, 100, 2, 8),
            Quality::Ultra => (LARGEST_RADIUS, 16, 100, 4, 16),
            Quality::Uncapped => (LARGEST_RADIUS, LARGEST_RADIUS, 100, 4, 16),
        };
        let graphics = Self { land_distance, object_distance, render_scale, msaa, anisotropy, ..self };
        match quality {
            Quality::Uncapped => Self { present: Presenting::Immediate, frame_cap: 0, ..graphics },
            _ => graphics,
        }
    }

    /// The size at which the world is drawn for a window of `size`.
    pub(crate) fn scaled(&self, size: [u32; 2]) -> [u32; 2] {
        size.map(|side| ((side * self.render_scale + 50) / 100).max(1))
    }

    /// Frames a second, if they are limited.
    pub(crate) fn cap(&self, is_in_background: bool) -> Option<u32> {
        let background = if is_in_background { self.background_cap } else { 0 };
        [self.frame_cap, background].into_iter().filter(|&cap| cap > 0).min()
    }
}
