//! Patterns of the sky. On a dome, `v` runs from the zenith to the horizon.

use super::{Colour, mix, rgb, shade, with_opacity};
use crate::noise::{hash, ramp, tiled};

/// The colours of the horizon, which the fog shares so that far land melts into the sky.
pub(crate) const DAY_HAZE: u32 = 0xC6DAEA;
pub(crate) const DUSK_HAZE: u32 = 0xE8A070;
pub(crate) const NIGHT_HAZE: u32 = 0x141C30;

pub(super) fn gradient(v: f32, zenith: u32, middle: u32, haze: u32) -> Colour {
    mix(mix(rgb(zenith), rgb(middle), ramp(0.1, 0.85, v)), rgb(haze), ramp(0.62, 0.98, v))
}

pub(super) fn night(u: f32, v: f32) -> Colour {
    let lot = hash((u * 256.0) as i32, (v * 256.0) as i32, 70);
    let star = ramp(1.0 - 0.008 * v, 1.0, lot) * ramp(0.95, 0.75, v);
    mix(gradient(v, 0x050814, 0x0A1226, NIGHT_HAZE), rgb(0xE8ECFF), star)
}

/// Clouds over about this much of the sky, lit from above and flattened towards the horizon.
pub(super) fn clouds(u: f32, v: f32, cover: f32) -> Colour {
    let density = |v: f32| tiled(u, v * v, [8, 8], 5, 71) + cover - 0.5;
    let underside = ramp(-0.08, 0.16, density(v - 0.012) - density(v));
    let opacity = ramp(0.0, 0.25, density(v)) * ramp(0.05, 0.3, v) * ramp(0.99, 0.86, v);
    with_opacity(mix(rgb(0xFFFFFF), rgb(0xC2CCDC), underside), 0.92 * opacity)
}

/// To be added to the sky.
pub(super) fn sun(u: f32, v: f32) -> Colour {
    let radius = 2.0 * (u - 0.5).hypot(v - 0.5);
    mix(shade(rgb(0xFFD890), 0.6 * (1.0 - radius).max(0.0).powi(3)), rgb(0xFFFAE6), ramp(0.2, 0.14, radius))
}

pub(super) fn moon(u: f32, v: f32, tone: u32) -> Colour {
    let seas = 1.0 - 0.25 * ramp(-0.1, 0.3, tiled(u, v, [8, 8], 3, tone));
    with_opacity(shade(rgb(tone), seas), ramp(0.48, 0.45, (u - 0.5).hypot(v - 0.5)))
}
