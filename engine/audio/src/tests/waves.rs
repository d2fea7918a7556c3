use super::*;
use crate::Source;

fn played(wave: &Wave) -> Vec<[f32; 2]> {
    let (dats, _folder) = dats(|portal, _| portal.insert(wave));
    let (mut audio, mut recorder) = studio(&dats);
    audio.play(Source::Wave(wave.id), at(0.0, 0.0), 1.0, 1.0);
    record(&mut recorder, 1.1)
}

#[test]
fn pitch_and_length_hold_at_any_rate_and_width() {
    for rate in [5_512, 11_025, 11_127, 22_254, 44_100, 96_000] {
        let narrow = sine(440.0, rate).map(|sample| (sample * 128.0 + 128.5) as u8).collect();
        for (bits, data) in [(8, narrow), (16, in_16_bits(sine(440.0, rate)))] {
            let samples = played(&wave(TONE, [1, 1, bits], rate, data));
            assert_near(level(&samples[..48_000], 440.0), [0.5; 2]);
            assert!(level(&samples[..48_000], 441.0)[0] < 0.005 && is_silent(&samples[48_100..]));
        }
    }
}

#[test]
fn stereo_keeps_its_sides() {
    let both = sine(300.0, 22_050).zip(sine(700.0, 22_050)).flat_map(|(left, right)| [left, right]);
    let samples = played(&wave(TONE, [1, 2, 16], 22_050, in_16_bits(both)));
    assert_near(level(&samples[..48_000], 300.0), [0.5, 0.0]);
    assert_near(level(&samples[..48_000], 700.0), [0.0, 0.5]);
}

/// The file is half a second of 600 Hz at an amplitude of 0.5, encoded by LAME at 32 kbit/s.
#[test]
fn an_mp3_plays_at_its_pitch() {
    let samples = played(&wave(TONE, [0x55, 1, 0], 22_050, include_bytes!("tone.mp3").to_vec()));
    let middle = &samples[7_200..21_600];
    let found = level(middle, 600.0);
    assert!(found.iter().all(|ear| (0.45..0.55).contains(ear)) && level(middle, 610.0)[0] < 0.005, "{found:?}");
}

#[test]
fn bad_waves_are_silent() {
    let noise = || (0..4000).map(|index: u32| (index.wrapping_mul(2_654_435_761) >> 13) as u8).collect::<Vec<_>>();
    let formats = [[1, 0, 16], [1, 3, 16], [1, 60_000, 16], [1, 1, 0], [1, 1, 24], [2, 1, 4], [0x55, 1, 0]];
    let mut waves = formats.map(|format| wave(TONE, format, 11_025, noise())).to_vec();
    waves.extend([0, u32::MAX].map(|rate| wave(TONE, [1, 1, 16], rate, noise())));
    waves.extend([vec![], vec![200]].map(|data| wave(TONE, [1, 1, 16], 11_025, data)));
    waves.push(Wave { id: TONE, header: vec![1, 0, 1], data: noise() });
    waves.push(wave(TONE, [1, 1, 8], 11_025, vec![200; (16 << 20) + 1]));
    waves.iter().for_each(|wave| assert!(is_silent(&played(wave)), "{:?}", wave.header));
}

/// Resampling passes through the stored samples, so wherever the two clocks coincide the mix must show them exactly.
#[test]
fn outside_waves_come_out_sample_for_sample() {
    let Some(expected) = storm_testkit::outside_json("conformance/expected/Wave.json") else { return };
    let dats = Arc::new(Dats::open(storm_testkit::outside_data("conformance").unwrap()).unwrap());
    let mut compared = 0;
    for record in expected.as_array().unwrap() {
        let [header, data] = ["Header", "Data"].map(|key| hex::decode(record["value"][key].as_str().unwrap()).unwrap());
        let (mut audio, mut recorder) = studio(&dats);
        audio.play(Source::Wave(storm_testkit::hex(&record["id"])), at(0.0, 0.0), 1.0, 1.0);
        let samples = super::record(&mut recorder, 2.0);
        let stored: Vec<f32> = match header[14] {
            8 => data.iter().map(|&byte| (f32::from(byte) - 128.0) / 128.0).collect(),
            16 => data.chunks(2).map(|pair| f32::from(i16::from_le_bytes([pair[0], pair[1]])) / 32768.0).collect(),
            _ => {
                assert!(is_silent(&samples), "the MP3 holds empty frames");
                continue;
            }
        };
        let rate = u32::from_le_bytes(header[4..8].try_into().unwrap()) as usize;
        for (index, ears) in stored.chunks(header[2].into()).enumerate().filter(|(index, _)| index * 48_000 % rate == 0)
        {
            let [left, right] = samples[index * 48_000 / rate];
            assert!((left - ears[0]).abs() < 1e-4 && (right - ears[ears.len() - 1]).abs() < 1e-4, "{}", record["id"]);
            compared += 1;
        }
    }
    assert!(compared > 20, "{compared}");
}
