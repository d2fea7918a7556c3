//! Passwords in the keyring, with a script in the place of `secret-tool`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use storm_test_server::{Config, Loopback};

use crate::desktop::Desktop;
use crate::network::{PASSWORD, config, headless, server, until_idle};
use crate::program::{stderr, text};
use crate::servers::LIST;

/// Keeps each secret in `folder`, under its user's name. Gives the `$PATH` that finds it.
fn keyring(folder: &Path) -> String {
    let script = format!(
        "#!/bin/sh\ncd '{}'\necho \"$@\" >>calls\nfor user; do :; done\n\
         case $1 in store) cat >\"$user\";; lookup) cat \"$user\" 2>&-;; clear) rm \"$user\";; esac\n",
        text(folder)
    );
    fs::write(folder.join("secret-tool"), script).unwrap();
    fs::set_permissions(folder.join("secret-tool"), fs::Permissions::from_mode(0o755)).unwrap();
    format!("{}:{}", text(folder), std::env::var("PATH").unwrap())
}

#[test]
fn a_password_is_kept_only_if_asked_and_once_it_has_been_accepted() {
    let (server, folder) = (server(0.0), tempfile::tempdir().unwrap());
    let (path, calls) = (keyring(folder.path()), folder.path().join("calls"));
    let visit = |account: &str, path: &str, options: &[&str], password: Option<&str>| {
        let mut command = headless(&server, account);
        command.args(options).env("PATH", path).env_remove("PORTALSTORM_PASSWORD");
        let output = command.envs(password.map(|it| ("PORTALSTORM_PASSWORD", it))).output().unwrap();
        (output.status.success(), stderr(&output))
    };
    assert!(visit("ann", &path, &[], Some(PASSWORD)).0 && !visit("ann", &path, &["--keyring"], Some("wrong")).0);
    assert!(!calls.exists());
    assert!(visit("Bo", &path, &["--keyring"], Some(PASSWORD)).0);
    let (has_entered, said) = visit("cy", "/nowhere", &["--keyring"], Some(PASSWORD));
    assert!(has_entered && said.contains("was not kept") && said.contains("libsecret-tools"), "{said}");
    assert!(visit("di", &path, &["--keyring"], None).1.contains("there is no password"));
    until_idle(&server);
    assert!(visit("bo", &path, &["--keyring"], None).0);
    assert!(!fs::read_to_string(calls).unwrap().contains(PASSWORD));
}

#[test]
fn a_listed_gdle_server_is_picked_its_password_kept_and_a_lost_connection_made_again() {
    let (server, folder) =
        (Loopback::start(Config { is_gdle: true, ..config() }).unwrap(), tempfile::tempdir().unwrap());
    let (path, list) = (keyring(folder.path()), folder.path().join("Servers.xml"));
    fs::write(&list, LIST.replace("192.0.2.7", &server.address().to_string())).unwrap();
    let secret = folder.path().join(format!("ann@{}", server.address()));
    let options = ["--demo", "--render-scale", "25", "--size", "640x480", "--server-list", text(&list)];
    let desktop = Desktop::launch(tempfile::tempdir().unwrap(), &options, &[("PATH", &path)]);
    desktop.xdotool(&["key", "F2"]);
    ["Find a server", "Old"].into_iter().for_each(|name| desktop.click(name));
    desktop.until_shown("Keep the password");
    desktop.xdotool(&["type", "ann"]);
    desktop.until_shown("ann");

    desktop.click("Keep the password");
    desktop.until("the password's field", |desktop| desktop.widget("from the keyring").filter(|it| it.2));
    desktop.xdotool(&["type", PASSWORD]);
    desktop.xdotool(&["key", "Return"]);
    desktop.until("a field for a name", |desktop| desktop.widget("its name").filter(|it| it.2));
    desktop.xdotool(&["type", "Ann"]);
    desktop.xdotool(&["key", "Return"]);
    desktop.until_shown("Welcome to the loopback world.");
    assert!(desktop.until_saved("keyring = ").contains("gdle = "));
    assert_eq!(fs::read_to_string(&secret).unwrap(), PASSWORD);

    let lose_connection = || {
        server.server().boot_all();
        desktop.until_shown("Go back in as Ann?");
        until_idle(&server);
    };
    lose_connection();
    desktop.click("Go back in");
    desktop.until_titled("Ann - ");
    lose_connection();
    let reopen_form = |last: &str| {
        desktop.click("Cancel");
        desktop.until_gone(last);
        desktop.xdotool(&["key", "F2"]);
        desktop.until_shown("Keep the password");
    };
    reopen_form("Go back in");
    desktop.click("Connect");
    desktop.until_shown("Choose a character");
    reopen_form("Choose a character");
    desktop.click("Remove ann");
    desktop.until("an empty keyring", |_| (!secret.exists()).then_some(()));
    desktop.xdotool(&["key", "Escape"]);
    desktop.until_gone("Password");
    desktop.until_saved("keyring = []");
    let (said, saved) = (desktop.said(), fs::read_to_string(desktop.quit().path().join("settings.toml")).unwrap());
    assert!(!said.contains(PASSWORD) && !saved.contains(PASSWORD) && !saved.contains("ann"), "{saved}");
    assert_eq!(server.server().faults(), [""; 0]);
}
