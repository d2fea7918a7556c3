//! Signals, and dat files that change, while a command runs.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use libc::{SIGHUP, SIGINT, SIGTERM};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::desktop::{Desktop, Killed};
use crate::network::server;
use crate::outputs::contents;
use crate::program::{holtburg, json, portalstorm, text};

pub(crate) fn until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub(crate) fn send(signal: i32, process: u32) {
    // SAFETY: it touches no memory.
    assert_eq!(unsafe { libc::kill(process as i32, signal) }, 0);
}

/// Does `disturb` once the command has drawn a frame, and gives its status and its last line.
fn disturbed(command: &mut Command, disturb: impl FnOnce(u32)) -> (ExitStatus, String) {
    command.args(["--probe", "viewer", "--radius", "0", "--size", "32x20"]);
    let mut program = Killed(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(program.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    lines.find(|line| line.contains("viewer:")).expect("a frame");
    disturb(program.0.id());
    let last = lines.last().unwrap();
    assert_eq!(program.0.stdout.take().unwrap().read(&mut [0]).unwrap(), 0, "there is no verdict");
    (program.0.wait().unwrap(), last)
}

#[test]
fn a_long_command_stops_with_a_valid_trace_and_its_old_outputs() {
    for (line, signal) in [
        ("bench --scene dungeon --frames 1000000 --csv old --graph new", SIGINT),
        ("bench --scene flight --record-flight old", SIGHUP),
        ("check --demo --at dungeon --views 1000000", SIGTERM),
    ] {
        let folder = tempdir().unwrap();
        let [old, trace] = ["old", "trace"].map(|name| folder.path().join(name));
        fs::write(&old, "old").and_then(|()| fs::write(&trace, "old")).unwrap();
        let mut command = portalstorm(&Vec::from_iter(line.split(' ')));
        let (status, said) = disturbed(command.args(["--trace", "trace"]).current_dir(&folder), |id| send(signal, id));
        assert_eq!((status.code(), said.as_str()), (Some(128 + signal), "error: interrupted"), "{line}");
        let files = contents(&folder);
        assert!(files.len() == 2 && files[&old] == b"old", "{line}");
        assert!(serde_json::from_slice::<Vec<Value>>(&files[&trace]).unwrap().len() > 10);
    }
}

#[test]
fn a_comparison_takes_its_builds_with_it() {
    let folder = tempdir().unwrap();
    let build = crate::bench_ab::script(folder.path(), "stuck", "echo $$ >new; mv new id; exec sleep 100");
    let mut command = portalstorm(&["bench", "ab", text(&build), text(&build)]);
    let mut program = Killed(command.stderr(Stdio::null()).spawn().unwrap());
    until("the build", || folder.path().join("id").exists());
    send(SIGTERM, program.0.id());
    assert_eq!(program.0.wait().unwrap().code(), Some(128 + SIGTERM));
    let id = fs::read_to_string(folder.path().join("id")).unwrap();
    assert!(!fs::exists(format!("/proc/{}", id.trim())).unwrap());
}

#[test]
fn a_second_ctrl_c_kills_a_command_that_is_stuck() {
    use std::os::unix::process::ExitStatusExt;

    let folder = tempdir().unwrap();
    let mut command = portalstorm(&["replay", "/dev/stdin", "--headless", "--trace", "trace"]);
    let mut program = Killed(command.current_dir(&folder).stdin(Stdio::piped()).spawn().unwrap());
    until("the start", || !contents(&folder).is_empty());
    until("its end", || {
        send(SIGINT, program.0.id());
        program.0.try_wait().unwrap().is_some()
    });
    assert_eq!(program.0.wait().unwrap().signal(), Some(SIGINT));
}

#[test]
fn ctrl_c_in_the_window_logs_off_and_finishes_the_flight_and_the_trace() {
    let (server, folder) = (server(0.0), tempdir().unwrap());
    let address = server.address().to_string();
    json(&mut crate::network::headless(&server, "ann"));
    until("the first log-off", || server.server().is_idle());
    let [flight, trace] = ["flight", "trace"].map(|name| folder.path().join(name));
    fs::write(&flight, "old").unwrap();
    let login = ["connect", &address, "--account", "ann", "--character", "ann", "--demo"];
    let desktop = Desktop::start(&[&login[..], &["--record-flight", text(&flight), "--trace", text(&trace)]].concat());
    desktop.until_at("the server's place", |place| place.pose.origin.y < 71.0);
    send(SIGINT, desktop.process());
    desktop.ended();
    until("the second log-off", || server.server().log_offs() == 2);
    serde_json::from_slice::<Value>(&fs::read(trace).unwrap()).unwrap();
    json(&mut portalstorm(&["bench", "--demo", "--flight", text(&flight), "--frames", "2", "--radius", "0"]));
}

/// And its cell file, open for writing.
fn copy_of_holtburg() -> Option<(TempDir, File)> {
    let (source, folder) = (holtburg()?, tempdir().unwrap());
    for name in ["client_portal.dat", "client_cell_1.dat"] {
        fs::write(folder.path().join(name), fs::read(source.join(name)).unwrap()).unwrap();
    }
    let cell = File::options().write(true).open(folder.path().join("client_cell_1.dat")).unwrap();
    Some((folder, cell))
}

#[test]
fn a_command_whose_dats_change_gives_no_verdict_and_names_the_file() {
    for (line, length) in [("check --views 1000000", 0), ("bench --frames 2000 --no-submit", 1 << 20)] {
        let Some((folder, cell)) = copy_of_holtburg() else { return };
        let mut command = portalstorm(&Vec::from_iter(line.split(' ')));
        let (status, said) = disturbed(command.arg("--dat-dir").arg(folder.path()), |_| cell.set_len(length).unwrap());
        assert!(status.code() == Some(1) && said.contains("client_cell_1.dat: it has changed on disk"), "{said}");
    }
}

#[test]
fn the_window_outlives_a_shortened_dat_and_says_that_it_has_changed() {
    let Some((folder, cell)) = copy_of_holtburg() else { return };
    let desktop = Desktop::start(&["--dat-dir", text(folder.path())]);
    cell.set_len(0).unwrap();
    desktop.xdotool(&["key", "t"]);
    desktop.xdotool(&["type", "0x01D90100 [20 0 0.005]"]);
    desktop.xdotool(&["key", "Return"]);
    desktop.until("the warning", |desktop| desktop.stderr().contains("changed on disk").then_some(()));
    desktop.quit();
}
