//! The path through ALSA, in a child process whose configuration names no real device.

use std::io::{self, Read};
use std::path::Path;
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};

use super::*;
use crate::Source;

const CAPTURE: &str = "STORM_AUDIO_TEST_CAPTURE";

/// Runs the test of that name again in a child, which calls `play`. Its `default` device writes to the path that
/// `play` is given, and cannot be opened while that path's folder is missing.
fn in_child(test: &str, has_device: bool, play: impl FnOnce(Audio, &Path)) {
    let (dats, folder) = dats(|_, _| {});
    if let Some(capture) = env::var_os(CAPTURE) {
        let mut audio = Audio::new(dats, &Region::default());
        audio.listen(at(0.0, 0.0), Vec3::unit_y(), false, 0.0);
        return play(audio, capture.as_ref());
    }
    // SAFETY: ALSA's initialisers ask nothing of the caller.
    unsafe { libloading::Library::new("libasound.so.2") }.expect("ALSA is installed; see tools/test");
    let (settings, capture) = (folder.path().join("asound.conf"), folder.path().join("card/capture"));
    if has_device {
        plug_in(&capture);
    }
    fs::write(&settings, format!("pcm.default {{ type file slave.pcm {{ type null }} file {capture:?} }}")).unwrap();
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["--exact", test, "--nocapture"]).env("ALSA_CONFIG_PATH", settings).env(CAPTURE, &capture);
    let output = child.output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("1 passed"));
}

/// Makes `capture` a pipe, which the device loses when its reader goes.
fn plug_in(capture: &Path) {
    let unfinished = capture.parent().unwrap().with_extension("new");
    fs::create_dir(&unfinished).unwrap();
    assert!(Command::new("mkfifo").arg(unfinished.join("capture")).status().unwrap().success());
    fs::rename(unfinished, capture.parent().unwrap()).unwrap();
}

/// Waits for the device to be opened, plays a tone, and unplugs the device. Gives the tone's level in each ear.
fn hear_and_unplug(audio: &mut Audio, capture: &Path) -> [f32; 2] {
    let (path, (opened, pipe)) = (capture.to_owned(), mpsc::channel());
    thread::spawn(move || opened.send(fs::File::open(path).unwrap()));
    let pipe = pipe.recv_timeout(Duration::from_secs(30)).expect("the device is opened");
    audio.play(Source::Wave(TONE), at(10.0, 0.0), 1.0, 1.0);
    let mut pipe = io::BufReader::new(pipe);
    let ears = (0..100 * crate::device::RATE).map(|_| {
        let mut bytes = [[0; 2]; 2];
        pipe.read_exact(bytes.as_flattened_mut()).unwrap();
        bytes.map(|sample| f32::from(i16::from_le_bytes(sample)) / 32768.0)
    });
    // A change of volume takes the first 10 ms.
    let tone = Vec::from_iter(ears.skip_while(|&ears| ears == [0.0; 2]).skip(960).take(9600));
    fs::remove_dir_all(capture.parent().unwrap()).unwrap();
    level(&tone, 500.0)
}

#[test]
fn alsa_receives_the_mix() {
    in_child("tests::device::alsa_receives_the_mix", true, |mut audio, capture| {
        assert_near(hear_and_unplug(&mut audio, capture), [0.02223, 0.125]);
    });
}

#[test]
fn sound_comes_without_complaint_whenever_a_device_does_and_keeps_its_volume() {
    let test = "tests::device::sound_comes_without_complaint_whenever_a_device_does_and_keeps_its_volume";
    in_child(test, false, |mut audio, capture| {
        audio.set_volume(0.5);
        for _ in 0..2 {
            // Nobody hears this one, now or later.
            audio.play(Source::Wave(TONE), at(-1.0, 0.0), 1.0, 1.0);
            thread::sleep(Duration::from_millis(300));
            plug_in(capture);
            assert_near(hear_and_unplug(&mut audio, capture), [0.02223 / 2.0, 0.125 / 2.0]);
        }
    });
}
