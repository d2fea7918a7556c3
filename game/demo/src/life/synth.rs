//! Sounds from noise, filters and sines. Each is a function of the time in seconds, called once for every sample.

use std::f32::consts::{PI, TAU};

use crate::noise::{Dice, ramp, rolling};

pub(super) const RATE: u32 = 22_050;

pub(super) type Signal = Box<dyn FnMut(f32) -> f32>;

/// A resonant band-pass filter.
#[derive(Default)]
struct Resonator {
    low: f32,
    band: f32,
}

impl Resonator {
    /// The less the `damping`, the longer it rings. Stable up to about 3 kHz.
    fn pass(&mut self, input: f32, hertz: f32, damping: f32) -> f32 {
        let step = TAU * hertz / RATE as f32;
        self.low += step * self.band;
        self.band += step * (input - self.low - damping * self.band);
        self.band
    }
}

/// White noise through a resonator, as a function of its frequency and damping.
fn hiss(seed: u32) -> impl FnMut(f32, f32) -> f32 {
    let (mut dice, mut filter) = (Dice::new(seed), Resonator::default());
    move |hertz, damping| filter.pass(dice.between(-1.0, 1.0), hertz, damping)
}

/// The envelope of something struck at time 0.
fn struck(time: f32, decay: f32) -> f32 {
    ramp(0.0, 0.003, time) * (-time.max(0.0) / decay).exp()
}

fn sine(hertz: f32, time: f32) -> f32 {
    (TAU * hertz * time).sin()
}

/// The heel, then the sole.
pub(super) fn step(seed: u32) -> Signal {
    let (mut thud, mut grit, pitch) = (hiss(seed), hiss(seed + 50), 1.0 + 0.12 * seed as f32);
    Box::new(move |time| {
        let heel = struck(time, 0.022) * (2.0 * thud(190.0 * pitch, 0.8) + 0.5 * sine(85.0 * pitch, time));
        heel + 0.25 * (struck(time, 0.01) + struck(time - 0.05, 0.03)) * grit(1700.0 * pitch, 1.0)
    })
}

/// A latch, then a hinge that sticks and slips.
pub(super) fn creak() -> Signal {
    let (mut latch, mut wood, mut iron, mut slip) = (hiss(10), Resonator::default(), Resonator::default(), 0.0);
    Box::new(move |time| {
        slip += (45.0 + 130.0 * time + 25.0 * rolling(time, 0.0, 0.1, 2, 11)) / RATE as f32;
        let jolt = if slip >= 1.0 { ramp(0.06, 0.2, time) * ramp(0.68, 0.4, time) } else { 0.0 };
        slip %= 1.0;
        0.3 * struck(time, 0.012) * latch(2400.0, 0.3)
            + 3.0 * wood.pass(jolt, 620.0, 0.1)
            + iron.pass(jolt, 1450.0, 0.06)
    })
}

pub(super) fn slam() -> Signal {
    let (mut boom, mut latch) = (hiss(12), hiss(13));
    Box::new(move |time| {
        let boards = sine(72.0, time) + 0.6 * sine(131.0, time) + 3.0 * boom(240.0, 0.7);
        struck(time, 0.06) * boards + 0.5 * struck(time - 0.07, 0.01) * latch(2200.0, 0.3)
    })
}

/// A low roar with cracks in it.
pub(super) fn fire() -> Signal {
    let (mut roar, mut snap, mut dice, mut crack) = (hiss(14), hiss(15), Dice::new(16), 0.0);
    Box::new(move |time| {
        crack = if dice.chance(14.0 / RATE as f32) { dice.between(0.3, 1.0).powi(3) } else { crack * 0.988 };
        roar(110.0, 1.2) * (0.8 + 0.5 * rolling(time, 0.0, 0.2, 2, 17)) + (0.015 + crack) * snap(2500.0, 0.9)
    })
}

/// Every partial fits a whole number of times into two seconds, so overlapping copies are in step.
pub(super) fn hum() -> Signal {
    const PARTIALS: [[f32; 2]; 6] =
        [[110.0, 1.0], [111.5, 0.6], [165.0, 0.6], [220.5, 0.4], [330.0, 0.2], [663.0, 0.08]];
    let mut air = hiss(18);
    Box::new(move |time| {
        let drone: f32 = PARTIALS.iter().map(|&[hertz, level]| level * sine(hertz, time)).sum();
        // The fade is made for noise. Squared, it keeps tones that are in step level.
        drone * (PI * time / 4.0).sin() + 0.4 * air(1200.0 + 500.0 * sine(0.5, time), 0.1)
    })
}

pub(super) fn wind() -> Signal {
    let (mut rush, mut whistle) = (hiss(19), hiss(20));
    Box::new(move |time| {
        let gust = 1.0 + 0.6 * rolling(time, 0.0, 2.0, 2, 21);
        gust * (rush(260.0 * gust, 1.1) + 0.06 * whistle(700.0 * gust, 0.08))
    })
}

/// Rising bubbles over a wash, which comes in waves if `swell` is over 0.
pub(super) fn water(swell: f32) -> Signal {
    let (mut wash, mut dice, mut bubbles) = (hiss(22), Dice::new(23), [[-1.0, 0.0]; 4]);
    Box::new(move |time| {
        let surge = 1.0 + swell * sine(0.35, time);
        if dice.chance(40.0 * surge / RATE as f32) {
            bubbles.rotate_right(1);
            bubbles[0] = [time, dice.between(450.0, 1700.0)];
        }
        let bubble = |&[born, hertz]: &[f32; 2]| {
            struck(time - born, 0.012) * sine(hertz * (1.0 + 9.0 * (time - born)), time - born)
        };
        surge * wash(1500.0 - 900.0 * swell, 1.2) + 0.35 * bubbles.iter().map(bubble).sum::<f32>()
    })
}

/// Each note is its start, its length, and the frequencies that it glides between.
pub(super) fn song(notes: Vec<[f32; 4]>) -> Signal {
    Box::new(move |time| {
        let note = |&[start, length, from, to]: &[f32; 4]| {
            let (age, share) = (time - start, (time - start) / length);
            if (0.0..1.0).contains(&share) {
                (PI * share).sin() * sine(from + (to - from) * share / 2.0, age)
            } else {
                0.0
            }
        };
        notes.iter().map(note).sum()
    })
}

/// Air that swells and fades, while its pitch glides.
pub(super) fn rush(seconds: f32, [from, to]: [f32; 2], damping: f32) -> Signal {
    let mut air = hiss(24);
    Box::new(move |time| (PI * time / seconds).sin().powi(2) * air(from + (to - from) * time / seconds, damping))
}

pub(super) fn impact(decay: f32, hertz: f32) -> Signal {
    let (mut body, mut crack) = (hiss(25), hiss(26));
    Box::new(move |time| {
        struck(time, decay) * (sine(hertz, time) + 4.0 * body(2.0 * hertz, 0.9))
            + struck(time, decay / 4.0) * crack(1500.0, 1.0)
    })
}

/// Dry sticks that knock together.
pub(super) fn rattle() -> Signal {
    let mut knock = hiss(27);
    Box::new(move |time| struck(time % 0.055, 0.012) * knock(1300.0 + 500.0 * (time / 0.055).floor().sin(), 0.1))
}

/// A buzz of gliding pitch, through the two resonances of an open vowel.
pub(super) fn voice(seconds: f32, [from, to]: [f32; 2]) -> Signal {
    let (mut throat, mut mouth) = (Resonator::default(), Resonator::default());
    Box::new(move |time| {
        let buzz = ((from + (to - from) * time / seconds / 2.0) * time).fract() - 0.5;
        ramp(0.0, 0.03, time)
            * ramp(seconds, 0.2 * seconds, time)
            * (throat.pass(buzz, 560.0, 0.2) + 0.5 * mouth.pass(buzz, 1050.0, 0.15))
    })
}

/// Notes struck one after another, `apart` seconds from each other.
pub(super) fn bells(notes: &'static [f32], apart: f32, decay: f32) -> Signal {
    Box::new(move |time| {
        let note = |(index, &hertz): (usize, &f32)| {
            let age = time - apart * index as f32;
            struck(age, decay) * sine(hertz, age) + 0.4 * struck(age, decay / 2.0) * sine(3.0 * hertz, age)
        };
        notes.iter().enumerate().map(note).sum()
    })
}
