//! The path through ALSA, in a child process whose configuration names no real device.

use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use storm_audio::Source;

use crate::*;

const CAPTURE: &str = "STORM_AUDIO_TEST_CAPTURE";

/// Runs the test of that name again in a child, whose `default` device is as given. Returns what it captured.
fn play_in_child(test: &str, device: impl FnOnce(&Path) -> String) -> Option<Vec<[f32; 2]>> {
    let (dats, folder) = dats(|_, _| {});
    if let Some(capture) = env::var_os(CAPTURE) {
        let mut audio = Audio::new(dats, &Region::default());
        audio.listen(at(0.0, 0.0), Vec3::unit_y(), false, 0.0);
        audio.play(Source::Wave(TONE), at(10.0, 0.0), 1.0, 1.0);
        thread::sleep(Duration::from_millis(300));
        let is_captured = || !Path::new(&capture).exists() || tone_in(capture.as_ref()).len() > 9600;
        (0..600).take_while(|_| !is_captured()).for_each(|_| thread::sleep(Duration::from_millis(100)));
        return None;
    }
    let (settings, capture) = (folder.path().join("asound.conf"), folder.path().join("capture"));
    fs::write(&settings, device(&capture)).unwrap();
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["--exact", test, "--nocapture"]).env("ALSA_CONFIG_PATH", settings).env(CAPTURE, &capture);
    let output = child.output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("1 passed"));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    Some(tone_in(&capture))
}

fn tone_in(capture: &Path) -> Vec<[f32; 2]> {
    let bytes = fs::read(capture).unwrap_or_default();
    let sample = |low, high| f32::from(i16::from_le_bytes([low, high])) / 32768.0;
    let ears = bytes.as_chunks().0.iter().map(|&[a, b, c, d]| [sample(a, b), sample(c, d)]);
    ears.skip_while(|&ears| ears == [0.0; 2]).collect()
}

#[test]
fn no_device_means_no_failure_and_no_complaint() {
    play_in_child("device::no_device_means_no_failure_and_no_complaint", |_| String::new());
}

#[test]
fn alsa_receives_the_mix() {
    // SAFETY: ALSA's initialisers ask nothing of the caller.
    if unsafe { libloading::Library::new("libasound.so.2") }.is_err() {
        // Written directly, because the harness swallows what a passing test prints.
        return writeln!(io::stderr(), "skipped: ALSA is not installed").unwrap();
    }
    let device = |capture: &Path| {
        fs::write(capture, []).unwrap();
        format!("pcm.default {{ type file slave.pcm {{ type null }} file {capture:?} }}")
    };
    if let Some(samples) = play_in_child("device::alsa_receives_the_mix", device) {
        assert_near(level(&samples[..9600], 500.0), [0.02223, 0.125]);
    }
}
