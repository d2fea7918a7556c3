//! Choosing a server, going back in, and waiting for a patch.

use egui::Key;
use storm_net::{Event, PatchProgress, Phase};
use storm_settings::{KeyAction, Listed};
use storm_ui::Action;

use crate::player::Player;

fn login() -> Action {
    Action::Connect { server: "reef:9050".into(), account: "ann".into(), password: "secret".into() }
}

fn at_the_form() -> Player {
    let mut player = Player::new([960.0, 540.0]);
    player.click("Play online");
    player
}

#[test]
fn own_servers_are_added_picked_and_removed_with_all_that_is_known_of_them() {
    let mut player = at_the_form();
    player.click("Add");
    assert!(player.sees("is not a server's address"));
    player.game().interface.lobby.server = " Play.Example.org ".into();
    player.game().interface.lobby.account = "ann".into();
    ["GDLE server", "Add"].into_iter().for_each(|name| player.click(name));
    player.game().server.set_kept("play.example.org:9000", "ANN", true);
    player.game().server.remember("other:1", "bo");
    player.settle();
    for (name, is_on) in [("bo at other:1", false), ("ann at play.example.org:9000", true)] {
        player.click(name);
        let lobby = &player.game().interface.lobby;
        assert_eq!([lobby.is_gdle, lobby.keeps_password], [is_on; 2]);
    }
    player.click("Remove bo at other:1");
    player.has_asked(&[]);
    player.click("Remove ann at play.example.org:9000");
    player.has_asked(&[Action::ForgetPassword { server: "play.example.org:9000".into(), account: "ann".into() }]);
    assert_eq!((player.game().server.known().count(), player.game().server.gdle.len()), (0, 0));
}

#[test]
fn the_communitys_list_is_fetched_only_when_asked_and_fills_the_form() {
    let mut player = at_the_form();
    player.game().server.remember("reef:9050", "ann");
    player.has_asked(&[]);
    player.click("Find a server");
    player.has_asked(&[Action::ListServers { afresh: false }]);
    let listed = |name: &str, address: &str, is_gdle| Listed {
        name: name.into(),
        address: address.into(),
        is_gdle,
        ..Listed::default()
    };
    player.game().interface.lobby.community.servers =
        vec![listed("Cold", "cold:9000", false), listed("Reef", "reef:9050", true)];
    player.type_in("gdle");
    assert!(!player.sees("Cold"));
    player.click("Reef");
    player.type_in("secret");
    assert!(player.game().interface.lobby.is_gdle);
    player.hit(Key::Enter);
    player.has_asked(&[login()]);
}

#[test]
fn going_back_in_is_offered_until_it_is_declined() {
    let mut player = at_the_form();
    player.game().interface.lobby.comeback = Some("Ann".into());
    player.settle();
    assert!(player.sees("Go back in as Ann?"));
    player.hit(Key::Enter);
    player.has_asked(&[Action::GoBackIn]);
    player.game().interface.lobby.is_asked_for = true;
    player.settle();
    player.hit(Key::Escape);
    assert_eq!(player.game().interface.lobby.comeback, None);
}

#[test]
fn a_patch_has_a_bar_at_login_and_in_the_world() {
    for phase in [Phase::Connecting, Phase::Playing] {
        let mut player = Player::online(phase);
        player.hear(Event::Patching(PatchProgress { done: 3, total: 40 }));
        assert!(player.sees("Records: 3 of 40"));
        player.hear(Event::Patching(PatchProgress { done: 40, total: 40 }));
        assert!(!player.sees("Records"));
    }
}

#[test]
fn a_password_in_another_field_reaches_neither_the_list_nor_a_message() {
    let mut player = at_the_form();
    player.game().interface.lobby.server = "ann:secret@reef:9050".into();
    for button in ["Add", "Connect"] {
        player.click(button);
        assert!(player.sees("with no account or password in it"));
    }
    player.has_asked(&[]);
    player.game().interface.lobby.server = "reef:9050".into();
    player.game().interface.lobby.account = "ann:secret".into();
    ["Add", "Connect"].into_iter().for_each(|button| player.click(button));
    assert_eq!(Vec::from_iter(player.game().server.known()), [["reef:9050", "ann"]]);
    player.has_asked(&[login()]);
}

#[test]
fn a_line_that_was_left_open_does_not_take_the_password() {
    for key in [KeyAction::Chat, KeyAction::Teleport] {
        let mut player = Player::new([960.0, 540.0]);
        player.game().interface.lobby.choose("reef:9050", "ann", &Default::default());
        player.press(key);
        player.click("Play online");
        player.click("Speak");
        player.type_in("secret");
        player.hit(Key::Enter);
        player.has_asked(&[login()]);
    }
}
