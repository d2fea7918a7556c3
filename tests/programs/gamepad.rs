//! The window, played with a gamepad whose signals come through a pipe.

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;

use serde_json::{Value, json};

use crate::desktop::Desktop;
use crate::network::{PASSWORD, play_once, server};
use crate::program::text;

struct Pad(File);

impl Pad {
    fn send(&self, signal: Value) {
        writeln!(&self.0, "{}", json!([0, signal])).unwrap();
    }

    /// Plays presses such as `+A`, releases such as `-A`, and taps such as `A`.
    fn play(&self, script: &str) {
        for word in script.split(' ') {
            for (change, _) in [("Press", '-'), ("Release", '+')].into_iter().filter(|it| !word.starts_with(it.1)) {
                self.send(json!({change: word.trim_start_matches(['+', '-'])}));
            }
        }
    }
}

fn open(arguments: &[&str]) -> (Desktop, Pad) {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pad");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let pad = Pad(File::options().read(true).write(true).open(&pipe).unwrap());
    fs::write(folder.path().join("settings.toml"), "window.interface_scale = 50").unwrap();
    let arguments = [arguments, &["--demo", "--render-scale", "25", "--size", "640x480"]].concat();
    let desktop = Desktop::open(folder, &arguments, &[("PORTALSTORM_TEST_GAMEPAD", text(&pipe))]);
    // Until the window knows that it has the focus, the pad is another client's.
    desktop.until("the pad's hints", |desktop| {
        pad.play("LB");
        desktop.widget("LB+View for")
    });
    (desktop, pad)
}

#[test]
fn a_pad_goes_through_the_front_door_walks_dresses_and_drops_nothing_when_it_is_pulled_out() {
    let (desktop, pad) = open(&[]);
    pad.play("Down Down Down A");
    desktop.until_shown("Samples");
    pad.play("B B +LB View -LB");
    desktop.until_shown("RB: next monster");
    pad.play("B X");
    desktop.until_shown("Attack: High");
    pad.play("X +LB Up -LB");

    // The pad's pointer goes on from where the mouse is.
    let point_at = |name: &str| {
        desktop.at(name, &[]);
        desktop.until("its tooltip", |desktop| desktop.widget("F1 for help").and(desktop.widget("Value ")));
    };
    point_at("Felt Cap");
    pad.play("+A");
    desktop.until_shown("LB+View for");
    desktop.xdotool(&["mousemove", "200", "150"]);
    desktop.until_gone("Value ");
    pad.send(json!("Unplug"));
    desktop.until_shown("F1 for help");
    point_at("Felt Cap");
    pad.play("X");
    desktop.until_shown("Put on");
    pad.play("Down A");
    desktop.until_shown("Head: Felt Cap");

    pad.play("B");
    desktop.until_gone("Head: Felt Cap");
    let start = desktop.until_at("the start", |_| true);
    pad.send(json!({"Tilt": ["LeftY", 1.0]}));
    desktop.until_at("a few steps", |place| (place.pose.origin - start.pose.origin).mag() > 1.0);
    desktop.xdotool(&["windowfocus", &desktop.xdotool(&["search", "--maxdepth", "0", "--name", ""])]);
    desktop.until_shown("F1 for help");
    desktop.focus();
    desktop.quit();
}

#[test]
fn a_pad_chooses_a_character_does_not_delete_one_by_a_slip_and_answers_the_server() {
    let server = server(0.0);
    play_once(&server, "Ann");
    let (desktop, pad) = open(&["-a", "ann", "-v", PASSWORD, "-h", &server.address().to_string()]);
    desktop.until_shown("Delete Ann");
    pad.play("Right A");
    desktop.until_shown("Yes");
    pad.play("A");
    desktop.until_shown("New character");
    pad.play("A");
    desktop.until_shown("Welcome to the loopback world.");
    assert!(server.server().ask(7, "Will you?"));
    desktop.until_shown("Will you?");
    pad.play("+LT Start");
    desktop.until("the answer", |_| (server.server().answers() == [(7, true)]).then_some(()));
    desktop.quit();
}
