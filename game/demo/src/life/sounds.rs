//! Waves, sound tables and the region's ambience. Sound types have the game's numbers.

use std::f32::consts::PI;

use storm_dat::{AmbientSound, AmbientTable, Region, SceneType, SoundEntry, SoundInfo, SoundNode, SoundTable, Wave};
use strum::VariantArray;

use super::synth::{self, RATE, Signal};
use crate::command::sound;
use crate::noise::ramp;
use crate::records::Records;

pub(super) const HUMAN_TABLE: u32 = 0x2000_0001;
pub(super) const DOOR_TABLE: u32 = 0x2000_0002;
const AMBIENT_TABLE: u32 = 0x2000_0003;
pub(super) const FIRST_BEAST_TABLE: u32 = 0x2000_0010;

pub(super) const FOOTSTEP: u32 = 0x37;
pub(super) const OPEN: u32 = 0x42;
pub(super) const CLOSE: u32 = 0x43;
const WIND: u32 = 0x46;
const WATER: u32 = 0x47;
const BIRDS: u32 = 0x48;
const CUCKOO: u32 = 0x49;

const WATER_TERRAINS: std::ops::RangeInclusive<usize> = 16..=20;
const PEAK: f32 = 0.8;

#[derive(Clone, Copy, VariantArray)]
pub(super) enum Sound {
    LightStep = 1,
    Step,
    HeavyStep,
    Creak,
    Slam,
    Trill,
    Warble,
    Cuckoo,
    Fire,
    Hum,
    Fountain,
    Wind,
    Lapping,
    Swoosh,
    Thud,
    Twang,
    Grunt,
    Groan,
    Hiss,
    Rattle,
    Rumble,
    Whoosh,
    Boom,
    Chime,
    Fizz,
    Fanfare,
}
use Sound::*;

impl Sound {
    pub(super) fn id(self) -> u32 {
        0x0A00_0000 + self as u32
    }

    /// A continuous sound swells and fades. Started again this often, its copies add up to an even level.
    pub(super) fn period(self) -> f32 {
        self.seconds() / 2.0
    }

    fn seconds(self) -> f32 {
        match self {
            LightStep | Step | HeavyStep => 0.2,
            Swoosh | Thud | Grunt => 0.25,
            Slam | Twang | Rattle | Fizz => 0.4,
            Creak | Cuckoo | Groan | Hiss | Rumble | Whoosh | Boom => 0.8,
            Trill | Warble | Chime | Fanfare => 1.3,
            Fire | Hum | Fountain => 4.0,
            Wind | Lapping => 8.0,
        }
    }

    fn signal(self) -> Signal {
        let notes = |count: u8, note: fn(f32) -> [f32; 4]| synth::song((0..count).map(f32::from).map(note).collect());
        match self {
            LightStep | Step | HeavyStep => synth::step(HeavyStep as u32 - self as u32),
            Creak => synth::creak(),
            Slam => synth::slam(),
            Trill => notes(14, |n| [0.085 * n, 0.055, 5200.0 - 70.0 * n, 3400.0 - 40.0 * n]),
            Warble => {
                notes(7, |n| [0.17 * n, 0.13, 2700.0 + 600.0 * (2.4 * n).sin(), 3000.0 + 800.0 * (1.7 * n).cos()])
            }
            Cuckoo => notes(2, |n| [0.38 * n, 0.2 + 0.12 * n, 690.0 - 135.0 * n, 670.0 - 125.0 * n]),
            Fire => synth::fire(),
            Hum => synth::hum(),
            Fountain => synth::water(0.0),
            Wind => synth::wind(),
            Lapping => synth::water(0.7),
            Swoosh => synth::rush(0.25, [500.0, 1900.0], 0.5),
            Whoosh => synth::rush(0.8, [1400.0, 300.0], 0.7),
            Hiss => synth::rush(0.8, [2900.0, 2200.0], 0.3),
            Fizz => synth::rush(0.4, [2600.0, 700.0], 0.15),
            Thud => synth::impact(0.04, 130.0),
            Boom => synth::impact(0.2, 70.0),
            Rumble => synth::impact(0.3, 42.0),
            Rattle => synth::rattle(),
            Grunt => synth::voice(0.25, [150.0, 105.0]),
            Groan => synth::voice(0.8, [140.0, 70.0]),
            Twang => synth::bells(&[147.0], 0.0, 0.09),
            Chime => synth::bells(&[880.0, 1109.0, 1319.0, 1760.0], 0.08, 0.3),
            Fanfare => synth::bells(&[392.0, 523.0, 659.0, 784.0, 1047.0], 0.13, 0.3),
        }
    }

    fn wave(self) -> Wave {
        let (seconds, mut signal) = (self.seconds(), self.signal());
        let fade = |time: f32| {
            if matches!(self, Fire | Hum | Fountain | Wind | Lapping) {
                (PI * time / seconds).sin()
            } else {
                ramp(seconds, seconds - 0.03, time)
            }
        };
        let times = (0..(seconds * RATE as f32) as u32).map(|index| index as f32 / RATE as f32);
        let samples: Vec<f32> = times.map(|time| signal(time) * fade(time)).collect();
        let gain = PEAK * 32768.0 / samples.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
        // A WAVEFORMATEX for 16-bit mono PCM.
        let header =
            [1, 1, RATE as u16, 0, 2 * RATE as u16, 0, 2, 16, 0].into_iter().flat_map(u16::to_le_bytes).collect();
        Wave {
            id: self.id(),
            header,
            data: samples.iter().flat_map(|sample| ((sample * gain) as i16).to_le_bytes()).collect(),
        }
    }
}

/// Each sound type has its alternatives and their volume.
fn table(id: u32, types: &[(u32, &[Sound], f32)]) -> SoundTable {
    let node = |&(key, sounds, volume): &(u32, &[Sound], f32)| {
        let entry = |sound: &Sound| SoundEntry { id: sound.id(), priority: 0.0, probability: 1.0, volume };
        SoundNode { key, entries: sounds.iter().map(entry).collect(), children: Vec::new() }
    };
    SoundTable { id, key: 0, entries: vec![SoundEntry::default()], children: types.iter().map(node).collect() }
}

fn creature_table(id: u32, steps: &[Sound], [cry, last_cry]: [Sound; 2]) -> SoundTable {
    table(
        id,
        &[
            (sound::ATTACK, &[cry], 0.5),
            (sound::WOUND, &[cry], 0.35),
            (sound::DEATH, &[last_cry], 0.6),
            (sound::SWOOSH, &[Swoosh], 0.35),
            (sound::BOWSTRING, &[Twang], 0.5),
            (sound::HIT, &[Thud], 0.6),
            (FOOTSTEP, steps, 0.25),
            (sound::LIFESTONE, &[Chime], 0.6),
        ],
    )
}

pub(super) fn add(records: &mut Records) {
    Sound::VARIANTS.iter().for_each(|sound| records.add(&sound.wave()));
    records.add(&creature_table(HUMAN_TABLE, &[LightStep, Step, HeavyStep], [Grunt, Groan]));
    // The steps and cries of each `Beast`, in its order.
    let beasts: [(&[_], _); 4] = [
        (&[LightStep], [Hiss, Hiss]),
        (&[LightStep], [Rattle, Rattle]),
        (&[LightStep], [Fizz, Whoosh]),
        (&[Thud], [Rumble, Rumble]),
    ];
    (FIRST_BEAST_TABLE..).zip(beasts).for_each(|(id, (steps, cries))| records.add(&creature_table(id, steps, cries)));
    records.add(&table(DOOR_TABLE, &[(OPEN, &[Creak], 0.5), (CLOSE, &[Slam], 0.6)]));
    let ambient: [(_, &[_], _); 4] =
        [(WIND, &[Wind], 1.0), (WATER, &[Lapping], 1.0), (BIRDS, &[Trill, Warble], 1.0), (CUCKOO, &[Cuckoo], 1.0)];
    records.add(&table(AMBIENT_TABLE, &ambient));
}

/// Gives each kind of scenery its sounds, and adds two kinds that have only sounds, for bare land and for water.
pub(crate) fn add_ambience(region: &mut Region) {
    let steady = |s_type, sound: Sound, volume| AmbientSound {
        s_type,
        volume,
        base_chance: 0.0,
        min_rate: sound.period(),
        max_rate: sound.period(),
    };
    let calls = |s_type, base_chance, min_rate| AmbientSound {
        s_type,
        volume: 0.6,
        base_chance,
        min_rate,
        max_rate: 3.0 * min_rate,
    };
    let (breeze, lapping) = (steady(WIND, Wind, 0.12), steady(WATER, Lapping, 0.4));
    let places = [
        vec![breeze, calls(BIRDS, 0.9, 1.5), calls(CUCKOO, 0.6, 8.0)],
        vec![breeze, calls(BIRDS, 0.6, 3.0)],
        vec![steady(WIND, Wind, 0.35)],
        vec![breeze, lapping],
    ];
    let [woods, open, heights, water] = [0, 1, 2, 3];
    let stb_desc = places.map(|ambient_sounds| AmbientTable { stb_id: AMBIENT_TABLE, ambient_sounds }).into();
    region.sound_info = Some(SoundInfo { stb_desc });

    let kinds = &mut region.scene_info.get_or_insert_default().scene_types;
    // Broadleaves, conifers, pasture, rocks and reeds.
    kinds.iter_mut().zip([woods, woods, open, heights, water]).for_each(|(kind, table)| kind.stb_index = table);
    let bare_land = kinds.len() as u32;
    kinds.extend([open, water].map(|stb_index| SceneType { stb_index, scenes: Vec::new() }));
    for (index, terrain) in region.terrain_info.terrain_types.iter_mut().enumerate() {
        terrain.scene_types[0] = bare_land + u32::from(WATER_TERRAINS.contains(&index));
    }
}
