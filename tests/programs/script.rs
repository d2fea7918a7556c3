//! `--script`, as a bot's author would use it.

use std::io::Write;
use std::process::Stdio;

use serde_json::Value;

use crate::program::portalstorm;

/// The exit code, and the events.
fn play(arguments: &[&str], script: &[u8]) -> (Option<i32>, Vec<Value>) {
    let mut command = portalstorm(&[&["--demo", "--script"], arguments].concat());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(script).unwrap();
    let output = child.wait_with_output().unwrap();
    let lines = String::from_utf8(output.stdout).unwrap();
    (output.status.code(), lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

#[test]
fn the_manuals_example_walks_kills_and_loots_alike_in_every_run() {
    let manual = include_str!("../../docs/scripts.md");
    let example = manual.split_once("```json\n").unwrap().1.split_once("```").unwrap().0.as_bytes();
    let (code, events) = play(&["--at", "dungeon"], example);
    let count = |kind: &str| events.iter().filter(|it| it["event"] == kind).count();
    assert_eq!((code, count("killed"), count("done")), (Some(0), 1, 5), "{events:?}");
    assert!(events.iter().any(|it| it["line"] == 4 && it["items"][0]["name"].is_string()), "{events:?}");
    assert_eq!(play(&["--at", "dungeon", "--workers", "1"], example).1, events);
}

#[test]
fn a_bad_line_is_explained_and_the_script_goes_on() {
    let lines: [(&[u8], &str); 9] = [
        (b"walk north", "it is not JSON"),
        (b"\xFF\xFE", "it is not JSON"),
        (b"[1]", "an order is an object"),
        (br#"{"do": "fly"}"#, "unknown order `fly`"),
        (br#"{"do": "take"}"#, "missing field `what`"),
        (br#"{"do": "wait", "secs": 1}"#, "unknown field `secs`"),
        (br#"{"do": "wield", "what": "halberd"}"#, r#"there is no "halberd" in the packs"#),
        (br#"{"do": "attack", "what": "Mirela"}"#, "You cannot attack Mirela"),
        (br#"{"do": "buy", "what": "apple"}"#, "use a vendor first"),
    ];
    let last: &[u8] = b"\r\n# A note\r\n { \"do\": \" Split\", \"what\": \"PYREALS\", \"amount\": 5 }";
    let (code, events) = play(&[], &[&lines.map(|it| it.0)[..], &[last]].concat().join(&b'\n'));
    let ends = Vec::from_iter(events.iter().filter(|it| it["line"].is_u64()));
    for ((number, (_, cause)), end) in (1..).zip(lines).zip(&ends) {
        assert!(end["line"] == number && end["cause"].as_str().unwrap().contains(cause), "{end}");
    }
    assert!(code == Some(1) && ends.len() == 10 && ends[9]["event"] == "done" && ends[9]["line"] == 12, "{ends:?}");
}
