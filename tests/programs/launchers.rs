//! A launcher's line against the loopback server, and where its password can be seen.

use std::fs;
use std::process::Stdio;

use crate::desktop::Killed;
use crate::interrupts::until;
use crate::network::{headless, server, until_idle};
use crate::program::{json, portalstorm, stderr, text};

const PASSWORD: &str = "open:sesame";

#[test]
fn each_style_logs_in_and_the_password_leaves_the_process_list() {
    let server = server(0.0);
    let (address, port) = (server.address().to_string(), server.address().port());
    json(headless(&server, "alice").env("PORTALSTORM_PASSWORD", PASSWORD));
    for (line, inherited) in [
        (format!("-h 127.0.0.1 -p {port} -a alice:{PASSWORD} -rodat off"), "another"),
        (format!("-a alice -h {address} -glsticketdirect {PASSWORD} -rodat"), "another"),
        (format!("connect {address} --account alice"), PASSWORD),
    ] {
        until_idle(&server);
        let (log_offs, mut command) = (server.server().log_offs(), portalstorm(&Vec::from_iter(line.split(' '))));
        command.args(["--headless", "--seconds", "1"]).env("PORTALSTORM_PASSWORD", inherited);
        let mut program = Killed(command.stdout(Stdio::null()).spawn().unwrap());
        // The server stands still while it is held, and so the program cannot end.
        let mut held = None;
        until("the login", || {
            held = Some(server.server()).filter(|server| server.connections() > 0);
            held.is_some()
        });
        let listed = ["cmdline", "environ"].map(|list| fs::read(format!("/proc/{}/{list}", program.0.id())).unwrap());
        drop(held);
        let listed = String::from_utf8_lossy(&listed.concat()).into_owned();
        assert!(listed.contains("HOME=") && !listed.contains("sesame") && !listed.contains("another"), "{line}");
        assert!(program.0.wait().unwrap().success(), "{line}");
        until("the log-off", || server.server().log_offs() == log_offs + 1);
    }
    assert_eq!(server.server().faults(), [""; 0]);
}

#[test]
fn a_launchers_line_creates_no_character() {
    let server = server(0.0);
    let line = format!("-a bob -v {PASSWORD} -h {} -u Walker -r Walker --headless --seconds 0", server.address());
    // A character made by the first would let the second in.
    for words in [&line, &line.replace(" -u Walker -r Walker", "")] {
        until_idle(&server);
        let output = portalstorm(&Vec::from_iter(words.split(' '))).output().unwrap();
        assert!(output.status.code() == Some(1) && stderr(&output).contains("character"), "{}", stderr(&output));
    }
}

#[test]
fn no_child_inherits_the_password() {
    let folder = tempfile::tempdir().unwrap();
    let build = crate::bench_ab::script(folder.path(), "build", "env >seen");
    portalstorm(&["bench", "ab", text(&build), text(&build)]).env("PORTALSTORM_PASSWORD", PASSWORD).output().unwrap();
    let seen = fs::read_to_string(folder.path().join("seen")).unwrap();
    assert!(seen.contains("HOME=") && !seen.contains("PORTALSTORM_PASSWORD"));
}
