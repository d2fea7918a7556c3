//! What hooks do to surfaces. Each value is a closed form of the time, so it costs nothing until it is looked at.

use storm_assets::{Look, to_byte};
use storm_dat::HookKind;
use storm_world::LivePart;

/// A value that runs evenly from one number to another, and stays there.
#[derive(Clone, Copy)]
pub(crate) struct Ramp {
    start: f32,
    end: f32,
    begins: f64,
    seconds: f32,
}

impl Ramp {
    pub(crate) fn new(start: f32, end: f32, begins: f64, seconds: f32) -> Self {
        Self { start, end, begins, seconds }
    }

    pub(crate) fn level(value: f32) -> Self {
        Self::new(value, value, 0.0, 0.0)
    }

    pub(crate) fn is_running(&self, now: f64) -> bool {
        ((now - self.begins) as f32) < self.seconds
    }

    pub(crate) fn at(&self, now: f64) -> f32 {
        let share = || (now - self.begins) as f32 / self.seconds;
        if self.is_running(now) { self.start + (self.end - self.start) * share() } else { self.end }
    }
}

/// Texture coordinates that slide.
#[derive(Clone, Copy, Default)]
struct Scroll {
    at_time_zero: [f64; 2],
    speed: [f64; 2],
}

impl Scroll {
    fn at(&self, now: f64) -> [f64; 2] {
        [0, 1].map(|axis| self.at_time_zero[axis] + self.speed[axis] * now)
    }

    /// Goes on from where it is.
    fn set_speed(&mut self, speed: [f32; 2], now: f64) {
        let speed = speed.map(|speed| if speed.is_finite() { f64::from(speed) } else { 0.0 });
        *self = Self { at_time_zero: [0, 1].map(|axis| self.at(now)[axis] - speed[axis] * now), speed };
    }
}

#[derive(Clone, Copy)]
struct Tint {
    translucency: Ramp,
    luminosity: Ramp,
    diffuse: Ramp,
    scroll: Scroll,
}

/// One for each part, or none until a hook asks.
#[derive(Default)]
pub(crate) struct Tints(Vec<Tint>);

impl Tints {
    /// Other hooks, and parts that are not there, are ignored.
    pub(crate) fn apply(&mut self, hook: &HookKind, parts: usize, now: f64) {
        use HookKind::*;
        let part = match *hook {
            TransparentPart { part_index, .. }
            | LuminousPart { part_index, .. }
            | DiffusePart { part_index, .. }
            | TextureVelocityPart { part_index, .. } => Some(part_index),
            Transparent { .. } | Luminous { .. } | Diffuse { .. } | TextureVelocity { .. } => None,
            _ => return,
        };
        let [translucency, luminosity, diffuse] = [0.0, 0.0, 1.0].map(Ramp::level);
        self.0.resize(parts, Tint { translucency, luminosity, diffuse, scroll: Scroll::default() });
        for (_, tint) in (0..).zip(&mut self.0).filter(|(index, _)| part.is_none_or(|part| part == *index)) {
            match *hook {
                Transparent { start, end, time } | TransparentPart { start, end, time, .. } => {
                    tint.translucency = Ramp::new(start, end, now, time);
                }
                Luminous { start, end, time } | LuminousPart { start, end, time, .. } => {
                    tint.luminosity = Ramp::new(start, end, now, time);
                }
                Diffuse { start, end, time } | DiffusePart { start, end, time, .. } => {
                    tint.diffuse = Ramp::new(start, end, now, time);
                }
                TextureVelocity { u_speed, v_speed } | TextureVelocityPart { u_speed, v_speed, .. } => {
                    tint.scroll.set_speed([u_speed, v_speed], now);
                }
                _ => {}
            }
        }
    }

    /// `translucency` is the object's own, below which no part goes.
    pub(crate) fn paint(&self, parts: &mut [LivePart], translucency: f32, now: f64) {
        for (tint, part) in self.0.iter().zip(parts) {
            part.look = Look {
                opacity: to_byte(1.0 - tint.translucency.at(now).max(translucency)),
                luminosity: to_byte(tint.luminosity.at(now)),
                diffuse: to_byte(tint.diffuse.at(now)),
                // The casts keep the fraction.
                scroll: tint.scroll.at(now).map(|offset| (offset * 65_536.0) as i64 as u16),
                ..Look::PLAIN
            };
        }
    }
}
