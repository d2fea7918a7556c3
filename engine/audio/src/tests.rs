//! Tests of the mixed samples.

mod allocation;
mod ambience;
#[cfg(target_os = "linux")]
mod device;
mod recorder;
mod space;
mod waves;

use std::f32::consts::TAU;
use std::sync::Arc;

use storm_dat::{DatKind, DatWriter, Dats, Region, Wave};
use storm_geometry::{Landblock, Position};
use tempfile::TempDir;
use ultraviolet::Vec3;

use self::recorder::{Recorder, recorded};
use crate::Audio;

const HOME: Landblock = Landblock { x: 10, y: 10 };
/// One second of 500 Hz at an amplitude of 0.5, in every test's dats.
const TONE: u32 = 0x0A00_0001;
const TABLE: u32 = 0x2000_0001;
const RATE: f32 = crate::device::RATE as f32;

fn wave(id: u32, [format, channels, bits]: [u16; 3], rate: u32, data: Vec<u8>) -> Wave {
    let words = [format, channels, rate as u16, (rate >> 16) as u16, 0, 0, 0, bits, 0];
    Wave { id, header: words.into_iter().flat_map(u16::to_le_bytes).collect(), data }
}

fn sine(hertz: f32, rate: u32) -> impl Iterator<Item = f32> {
    (0..rate).map(move |index| 0.5 * (TAU * hertz * index as f32 / rate as f32).sin())
}

fn in_16_bits(samples: impl Iterator<Item = f32>) -> Vec<u8> {
    samples.flat_map(|sample| ((sample * 32768.0) as i16).to_le_bytes()).collect()
}

fn tone(id: u32, hertz: f32) -> Wave {
    wave(id, [1, 1, 16], 11_025, in_16_bits(sine(hertz, 11_025)))
}

/// `fill` is given the portal and cell files.
fn dats(fill: impl FnOnce(&mut DatWriter, &mut DatWriter)) -> (Arc<Dats>, TempDir) {
    let (mut portal, mut cell) = (DatWriter::new(DatKind::Portal), DatWriter::new(DatKind::Cell));
    portal.insert(&tone(TONE, 500.0));
    fill(&mut portal, &mut cell);
    let folder = TempDir::new().unwrap();
    portal.write(folder.path().join(DatKind::Portal.file_name())).unwrap();
    cell.write(folder.path().join(DatKind::Cell.file_name())).unwrap();
    (Arc::new(Dats::open(folder.path()).unwrap()), folder)
}

/// So many metres east and north of the middle of the home landblock.
fn at(east: f32, north: f32) -> Position {
    Position::outdoors(HOME, Vec3::new(96.0 + east, 96.0 + north, 0.0)).unwrap()
}

/// With the listener in the middle of the home landblock, facing north.
fn studio(dats: &Arc<Dats>) -> (Audio, Recorder) {
    let (mut audio, recorder) = recorded(dats.clone(), &Region::default());
    audio.listen(at(0.0, 0.0), Vec3::unit_y(), false, 0.0);
    (audio, recorder)
}

fn record(recorder: &mut Recorder, seconds: f32) -> Vec<[f32; 2]> {
    let mut samples = vec![[0.0; 2]; (seconds * RATE).round() as usize];
    recorder.record(&mut samples);
    samples
}

/// The amplitude of one frequency in each ear.
fn level(samples: &[[f32; 2]], hertz: f32) -> [f32; 2] {
    [0, 1].map(|ear| {
        let (sin, cos) = samples.iter().enumerate().fold((0.0, 0.0), |(sin, cos), (index, sample)| {
            let phase = TAU * (f64::from(hertz) * index as f64 / f64::from(RATE)).fract() as f32;
            (sin + sample[ear] * phase.sin(), cos + sample[ear] * phase.cos())
        });
        2.0 * f32::hypot(sin, cos) / samples.len() as f32
    })
}

fn is_silent(samples: &[[f32; 2]]) -> bool {
    samples.iter().all(|&ears| ears == [0.0; 2])
}

/// To within 2%, or 74 dB below full scale.
#[track_caller]
fn assert_near(found: [f32; 2], wanted: [f32; 2]) {
    let is_near = |ear: usize| (found[ear] - wanted[ear]).abs() <= (0.02 * wanted[ear]).max(0.0002);
    assert!(is_near(0) && is_near(1), "found {found:?}, wanted {wanted:?}");
}
