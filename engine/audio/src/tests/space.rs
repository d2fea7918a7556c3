use storm_dat::{SoundEntry, SoundNode, SoundTable};

use super::*;
use crate::Source;

fn heard(dats: &Arc<Dats>, eye: Position, forward: Vec3, from: Position, volume: f32) -> Vec<[f32; 2]> {
    let (mut audio, mut recorder) = studio(dats);
    audio.listen(eye, forward, false, 0.0);
    audio.play(Source::Wave(TONE), from, volume, 1.0);
    record(&mut recorder, 0.2)
}

#[test]
fn amplitude_falls_with_the_square_of_distance_beyond_five_metres() {
    let (dats, _folder) = dats(|_, _| {});
    let ahead = |metres, volume| heard(&dats, at(0.0, 0.0), Vec3::unit_y(), at(0.0, metres), volume);
    let cases = [(0.0, 1.0, 0.5), (4.9, 1.0, 0.5), (10.0, 1.0, 0.125), (25.0, 1.0, 0.02), (10.0, 0.4, 0.05)];
    for (metres, volume, wanted) in cases.into_iter().chain([(1.0, 3.0, 0.5), (10.0, 3.0, 0.375)]) {
        assert_near(level(&ahead(metres, volume), 500.0), [wanted; 2]);
    }
    assert!(!is_silent(&ahead(94.0, 1.0)) && is_silent(&ahead(95.0, 1.0)));
    assert!([0.0, -1.0, f32::NAN].iter().all(|&volume| is_silent(&ahead(1.0, volume))));
}

#[test]
fn the_far_ear_loses_up_to_fifteen_decibels() {
    let (dats, _folder) = dats(|_, _| {});
    let (north, east_and_down) = (Vec3::unit_y(), Vec3::new(1.0, 0.0, -1.0));
    // 10^(-15/20) is 0.1778, and at 30 degrees 10^(-7.5/20) is 0.4217.
    for (forward, from, wanted) in [
        (north, at(10.0, 0.0), [0.02223, 0.125]),
        (north, at(-10.0, 0.0), [0.125, 0.02223]),
        (north, at(5.0, 8.66), [0.05271, 0.125]),
        (north, at(0.0, -10.0), [0.125, 0.125]),
        (north, at(4.0, 0.0), [0.5, 0.5]),
        (east_and_down, at(0.0, 10.0), [0.125, 0.02223]),
    ] {
        assert_near(level(&heard(&dats, at(0.0, 0.0), forward, from, 1.0), 500.0), wanted);
    }
    let over_a_border = heard(&dats, at(92.0, 0.0), north, at(102.0, 0.0), 1.0);
    assert_near(level(&over_a_border, 500.0), [0.02223, 0.125]);
    assert!(is_silent(&heard(&dats, at(0.0, 0.0), Vec3::broadcast(f32::NAN), at(10.0, 0.0), 1.0)));
}

#[test]
fn volume_and_mute_reach_a_sound_that_is_playing() {
    let (dats, _folder) = dats(|_, _| {});
    let (mut audio, mut recorder) = studio(&dats);
    audio.play(Source::Wave(TONE), at(0.0, 0.0), 1.0, 1.0);
    let mut settled = || record(&mut recorder, 0.12).split_off(960);
    audio.set_volume(0.25);
    assert_near(level(&settled(), 500.0), [0.125; 2]);
    audio.set_muted(true);
    assert!(is_silent(&settled()));
    audio.set_muted(false);
    assert_near(level(&settled(), 500.0), [0.125; 2]);
    audio.set_volume(7.0);
    assert_near(level(&settled(), 500.0), [0.5; 2]);
}

#[test]
fn a_flood_of_sounds_loses_neither_a_loud_one_nor_mute() {
    let (dats, _folder) = dats(|portal, _| portal.insert(&tone(TONE + 1, 800.0)));
    let (mut audio, mut recorder) = studio(&dats);
    let flood = |audio: &mut Audio| (0..1000).for_each(|_| audio.play(Source::Wave(TONE), at(0.0, 0.0), 0.01, 1.0));
    flood(&mut audio);
    assert_near(level(&record(&mut recorder, 0.1), 500.0), [48.0 * 0.005; 2]);
    audio.play(Source::Wave(TONE + 1), at(0.0, 0.0), 0.5, 1.0);
    assert_near(level(&record(&mut recorder, 0.1), 800.0), [0.25; 2]);

    flood(&mut audio);
    audio.set_muted(true);
    record(&mut recorder, 0.01);
    audio.listen(at(0.0, 0.0), Vec3::unit_y(), false, 0.01);
    assert!(is_silent(&record(&mut recorder, 0.1)[960..]));
}

#[test]
fn a_table_gives_each_alternative_its_volume_and_chance() {
    let (dats, _folder) = dats(|portal, _| {
        let entry = |id, probability, volume| SoundEntry { id, priority: 0.0, probability, volume };
        let entries = vec![entry(TONE, 1.0, 0.5), entry(TONE + 1, 0.5, 0.2)];
        let children = vec![SoundNode { key: 66, entries, children: vec![] }];
        portal.insert(&SoundTable { id: TABLE, children, ..Default::default() });
        portal.insert(&tone(TONE + 1, 800.0));
    });
    let (mut audio, mut recorder) = studio(&dats);
    audio.play(Source::Table { table: TABLE, key: 67 }, at(0.0, 0.0), 1.0, 1.0);
    audio.play(Source::Table { table: TABLE + 1, key: 66 }, at(0.0, 0.0), 1.0, 1.0);
    audio.play(Source::Wave(TONE), at(0.0, 0.0), 1.0, 0.0);
    assert!(is_silent(&record(&mut recorder, 0.1)));

    let mut counts = [0; 2];
    for _ in 0..300 {
        audio.play(Source::Table { table: TABLE, key: 66 }, at(0.0, 0.0), 1.0, 0.8);
        let samples = record(&mut recorder, 1.01);
        for (count, (hertz, wanted)) in counts.iter_mut().zip([(500.0, 0.25), (800.0, 0.1)]) {
            let found = level(&samples[..4800], hertz);
            if found[0] > 0.01 {
                assert_near(found, [wanted; 2]);
                *count += 1;
            }
        }
    }
    // 120 and 60 are expected; the bounds are three standard deviations.
    assert!((95..=145).contains(&counts[0]) && (39..=81).contains(&counts[1]), "{counts:?}");
}
