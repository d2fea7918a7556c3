//! What each crate never knows.

use crate::workspace::{Crate, crates};

/// Crates, by folder, and what they do not depend on, not even by way of our other crates.
const NEVER: [(&str, &[&str]); 14] = [
    ("engine", &["game", "tools", "winit"]),
    ("game", &["game/client"]),
    ("engine/vectors", &["engine", "game"]),
    ("engine/reference", &["engine/assets", "engine/world", "engine/visibility"]),
    ("engine/physics", &["engine/assets", "engine/world"]),
    ("engine/visibility", &["ash"]),
    ("game/demo", &["engine/assets", "engine/world", "engine/physics"]),
    ("game/state", &["game/link", "game/actors", "engine/world", "engine/physics", "egui"]),
    ("game/host", &["game/actors", "engine/world", "engine/assets", "engine/physics", "game/ui", "egui"]),
    ("game/actors", &["game/demo", "game/link", "engine/net"]),
    ("game/play", &["game/ui", "winit"]),
    ("game/script", &["game/ui", "winit"]),
    ("game/ui", &["game/link", "game/play", "engine/frame", "engine/world", "engine/render", "winit"]),
    ("tools/measure", &["game/client", "game/ui", "winit"]),
];

/// The same for what lies under a crate for another's sake, and which it still cannot name.
const NEVER_DIRECTLY: [(&str, &[&str]); 6] = [
    ("engine/frame", &["egui"]),
    ("game/play", &["egui", "game/host", "game/demo"]),
    ("game/ui", &["engine/net"]),
    ("game/launch", &["egui", "clap"]),
    ("tools/measure", &["egui", "clap", "game/config"]),
    ("game/client", &["game/host", "ash"]),
];

/// Whether the dependency `name` is the crate `banned`, or is in that folder.
fn is(name: &str, banned: &str, all: &[Crate]) -> bool {
    name == banned || all.iter().any(|it| it.name == name && it.folder.starts_with(banned))
}

/// A chain of at most `steps` dependencies that leads to `banned`.
fn chain(from: &Crate, banned: &str, steps: usize, all: &[Crate]) -> Option<String> {
    let onward = |name: &String| match all.iter().find(|it| it.name == *name) {
        _ if is(name, banned, all) => Some(name.clone()),
        Some(next) if steps > 1 => chain(next, banned, steps - 1, all),
        _ => None,
    };
    from.dependencies.iter().find_map(onward).map(|rest| format!("{} -> {rest}", from.name))
}

fn breaches(rules: &[(&str, &[&str])], steps: usize, all: &[Crate]) -> Vec<String> {
    let mut found = Vec::new();
    for &(folder, banned) in rules {
        // A rule that has outlived a name would hold for ever.
        let is_used =
            |name: &str| all.iter().any(|it| it.folder.starts_with(name) || it.dependencies.contains(&name.into()));
        banned.iter().chain([&folder]).for_each(|name| assert!(is_used(name), "there is no {name}"));
        for from in all.iter().filter(|it| it.folder.starts_with(folder)) {
            found.extend(banned.iter().filter_map(|banned| chain(from, banned, steps, all)));
        }
    }
    found
}

#[test]
fn no_crate_depends_on_what_it_must_not_know() {
    let all = crates();
    assert_eq!([breaches(&NEVER, usize::MAX, &all), breaches(&NEVER_DIRECTLY, 1, &all)].concat(), [""; 0]);
}

#[test]
fn a_banned_dependency_is_found_however_far_down() {
    let mut all = crates();
    all.iter_mut().find(|it| it.name == "storm-settings").unwrap().dependencies.push("winit".into());
    let rule: [(&str, &[&str]); 1] = [("game/ui", &["winit"])];
    assert_eq!(breaches(&rule, usize::MAX, &all), ["storm-ui -> storm-settings -> winit"]);
    assert_eq!(breaches(&rule, 1, &all), [""; 0]);
}
