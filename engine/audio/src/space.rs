//! How a sound's place becomes its loudness and pan, by the original client's figures.

use kira::{Decibels, Panning};
use storm_geometry::{Position, heading_of};
use ultraviolet::Vec3;

/// Within this many metres a sound has its whole volume and no pan. Beyond, amplitude falls with distance squared.
const NEAR: f32 = 5.0;
/// A sound this quiet is not started. At volume 1 that is 94 m away.
const INAUDIBLE: Decibels = Decibels(-51.0);
/// How many decibels the far ear loses when a sound is square to one side.
const WIDEST_PAN: f32 = 15.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Listener {
    pub(crate) eye: Position,
    forward: Vec3,
}

impl Listener {
    pub(crate) fn new(eye: Position, forward: Vec3) -> Self {
        Self { eye, forward }
    }

    /// Of a point given from the corner of the listener's landblock.
    pub(crate) fn bearing(&self, point: Vec3) -> Bearing {
        let offset = point - self.eye.point;
        let distance = offset.mag();
        if distance < NEAR {
            return Bearing::AROUND;
        }
        let is_overhead = offset.xy().mag_sq() == 0.0;
        let turn = if is_overhead { 0.0 } else { heading_of(offset) - heading_of(self.forward) };
        Bearing { fall_off: (NEAR / distance).powi(2), rightness: turn.to_radians().sin() }
    }
}

/// Where a sound lies from the listener.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bearing {
    fall_off: f32,
    /// From −1 on the left to 1 on the right.
    rightness: f32,
}

impl Bearing {
    pub(crate) const AROUND: Self = Self { fall_off: 1.0, rightness: 0.0 };

    /// The settings for a voice, or `None` if it cannot be heard.
    pub(crate) fn mix(self, volume: f32) -> Option<(Decibels, Panning)> {
        let loudness = decibels((volume * self.fall_off).clamp(0.0, 1.0));
        // Kira pans at constant power, raising the near ear. The original only lowers the far one.
        let power_ratio = 10f32.powf(self.rightness * WIDEST_PAN / 10.0);
        let right_share = power_ratio / (1.0 + power_ratio);
        let near_ear = decibels((2.0 * right_share.max(1.0 - right_share)).sqrt());
        (loudness > INAUDIBLE && right_share.is_finite())
            .then(|| (loudness - near_ear, Panning(2.0 * right_share - 1.0)))
    }
}

/// NaN comes out as silence.
pub(crate) fn decibels(amplitude: f32) -> Decibels {
    Decibels((20.0 * amplitude.log10()).max(Decibels::SILENCE.0))
}
