//! Endings, refusals, outages, and positions after the server has moved the player.

use std::net::Ipv4Addr;
use std::time::Duration;

use storm_net::{Action, Change, Choice, Emulator, Ending, Event, Login, Phase, Request, Session};
use storm_test_server::{Config, Datagram, Server};

use crate::play::{FORWARD, keys, next_forward_command, north};
use crate::stage::{Stage, Table, login};

fn refusal(stage: &mut Stage, client: usize) -> String {
    stage.expect(client, |event| if let Event::Refused(reason) = event { Some(reason) } else { None })
}

#[test]
fn a_wrong_password_on_any_network() {
    for seed in 0..100 {
        let mut stage = Stage::new(Config { loss: 0.1, seed, ..Config::default() });
        stage.join(login("one", "secret", ""));
        stage.wait_for(0, Event::Phase(Phase::Choosing));
        stage.join(login("ONE", "Secret", ""));
        assert_eq!(stage.ending(1), Ending::WrongPassword, "seed {seed}");
    }
}

#[test]
fn the_server_notices_a_login_for_another_version() {
    let (_, mut bytes) = Session::new(login("one", "secret", "")).transmit(Duration::ZERO).unwrap();
    // The version's first digit changes places with padding. The checksum is a sum of words, so it still holds.
    assert_eq!(&bytes[22..26], b"1802");
    bytes.swap(22, 26);
    let mut server = Server::new(Config::default());
    server.receive(Duration::ZERO, &Datagram { client: (Ipv4Addr::LOCALHOST, 0).into(), second_port: false, bytes });
    assert_eq!(server.faults(), ["a malformed login request"]);
}

#[test]
fn each_emulator_gets_its_own_form_of_login_and_its_client_version() {
    for (is_gdle, emulator) in [(true, Emulator::Gdle), (true, Emulator::Either), (false, Emulator::Either)] {
        let mut stage = Stage::new(Config { is_gdle, client_version: "c103", ..Config::default() });
        let mut login = login("one", "se:cret", "Ada").as_version(" c103 ").unwrap();
        login.emulator = emulator;
        stage.join(login);
        stage.arrive(0);
        assert_eq!(stage.server.faults(), [""; 0]);
    }
    let mut stage = Stage::new(Config { is_gdle: true, ..Config::default() });
    stage.join(login("one", "secret", "Ada"));
    assert!(stage.ending(0).to_string().contains("GDLE"));
}

#[test]
fn an_account_in_use_drops_both_and_is_free_soon_after() {
    let (mut stage, start) = Stage::entered();
    stage.join(login("one", "secret", ""));
    assert_eq!([stage.ending(0), stage.ending(1)], [Ending::AccountInUse, Ending::AccountInUse]);
    stage.run(3);
    stage.join(login("one", "secret\r\n", " ada "));
    assert_eq!(stage.arrive(2), start);
}

#[test]
fn booted_silent_and_lost() {
    let (mut stage, _) = Stage::entered();
    stage.act(0, Action::Talk("@boot".into()));
    assert_eq!(stage.ending(0).to_string(), "booted from the server: asked for it");

    stage.meddle = Box::new(|datagram| !datagram.second_port);
    stage.join(login("two", "secret", ""));
    assert_eq!(stage.ending(1), Ending::SecondPortSilent);
    stage.meddle = Box::new(|_| false);
    stage.join(login("three", "secret", ""));
    assert_eq!(stage.ending(2), Ending::Silent);

    let (mut stage, _) = Stage::entered();
    stage.links[1].loss = 1.0;
    assert!(stage.ending(0).to_string().starts_with("the connection was lost"));
}

#[test]
fn choosing_by_hand_and_coming_back() {
    let (mut stage, start) = Stage::entered();
    let mut first = login("two", "secret", "");
    first.choice = Choice::First;
    stage.join(first);
    assert!(refusal(&mut stage, 1).contains("no characters"));
    stage.request(1, Request::Create("ADA".into()));
    assert_eq!(refusal(&mut stage, 1), "that name is taken");
    stage.request(1, Request::Enter(0x5000_0001));
    assert!(refusal(&mut stage, 1).contains("does not belong"));
    stage.request(1, Request::Create("Bo".into()));
    for _visit in 0..2 {
        let list = stage.expect(1, |event| if let Event::Characters(list) = event { Some(list) } else { None });
        assert_eq!((list.characters.len(), &*list.characters[0].name), (1, "Bo"));
        stage.request(1, Request::Enter(list.characters[0].guid));
        stage.arrive(1);
        stage.act(1, keys(Some(FORWARD), start));
        assert_eq!(next_forward_command(&mut stage, 0, list.characters[0].guid), Some(7));
        stage.request(1, Request::LogOff);
    }
    assert_eq!(stage.server.faults(), [""; 0]);
}

#[test]
fn an_idle_hour_and_a_busy_outage_are_survived() {
    let (mut stage, start) = Stage::entered();
    stage.run(3600);
    for cut in [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]] {
        [stage.links[0].loss, stage.links[1].loss] = cut;
        // Far more packets than ACE's key window holds.
        for line in 0..1500 {
            stage.act(0, Action::Position { location: start, on_ground: true });
            stage.act(0, Action::Talk(line.to_string()));
            stage.step();
        }
        [stage.links[0].loss, stage.links[1].loss] = [0.1, 0.1];
        (0..1500).for_each(|line| stage.hear(0, &format!("Ada says, \"{line}\"")));
    }
    assert_eq!(stage.server.faults(), [""; 0]);
}

#[test]
fn a_game_that_lags_behind_a_teleport_sends_no_old_position() {
    let (mut stage, start) = Stage::entered();
    stage.join(login("two", "secret", "Bo"));
    stage.arrive(1);
    stage.act(0, keys(Some(FORWARD), start));
    assert_eq!(next_forward_command(&mut stage, 1, 0x5000_0001), Some(7));
    stage.act(0, Action::Talk("@teleloc 0x01250107 24 -26 0".into()));
    stage.run(1);
    // None of this knows of the teleport.
    stage.act(0, Action::Arrived);
    stage.act(0, Action::Position { location: north(start, 1.0), on_ground: true });
    stage.act(0, keys(None, north(start, 2.0)));
    stage.run(1);
    stage.arrive(0);
    assert_eq!(next_forward_command(&mut stage, 1, 0x5000_0001), None, "the released key is not forgotten");
    assert_eq!(stage.server.faults(), [""; 0]);
}

#[test]
fn a_correction_is_obeyed_and_echoes_are_not() {
    let (mut stage, start) = Stage::entered();
    let mut aloft = start;
    aloft.position.point.z += 20.0;
    stage.act(0, keys(Some(FORWARD), start));
    stage.act(0, Action::Position { location: aloft, on_ground: false });
    stage.run(1);
    stage.act(0, Action::Position { location: north(aloft, 100.0), on_ground: false });
    stage.run(1);
    let first = stage.expect(0, |event| match event {
        Event::Placed { .. } | Event::Change(_, Change::Position(_) | Change::Motion { .. }) => Some(event),
        _ => None,
    });
    assert_eq!(first, Event::Placed { location: start, teleported: false });
    assert_eq!(stage.server.faults(), [""; 0]);
    // The same report now gets through, and the server does notice it.
    stage.act(0, Action::Position { location: north(aloft, 100.0), on_ground: false });
    stage.run(1);
    assert_eq!(stage.server.faults().len(), 1);
}

#[test]
fn text_that_cannot_be_sent_is_explained_and_passwords_never_show() {
    let (mut stage, _) = Stage::entered();
    for (text, cause) in [("na\u{EF}ve", "'\u{EF}'"), ("  ", "empty"), (&"a".repeat(1001), "longer"), ("a\0b", "'\\0'")]
    {
        let error = stage.sessions[0].request(Action::Talk(text.into()).into()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    let error = Login::new("one", "g\u{e9}heim".to_owned().into()).unwrap_err().to_string();
    assert!(error.contains("ASCII") && !error.contains('\u{e9}'));
    assert!(!format!("{:?}", login("one", "hunter2", "")).contains("hunter2"));
}

#[test]
fn a_name_that_the_account_lacks_is_refused_with_those_that_it_has() {
    let (mut stage, _) = Stage::entered();
    stage.request(0, Request::Leave);
    stage.run(9);
    let mut mistyped = login("one", "secret", "");
    mistyped.choice = storm_net::Choice::Named("Aad".into());
    let client = stage.join(mistyped);
    let why = stage.expect(client, |event| if let Event::Refused(why) = event { Some(why) } else { None });
    assert_eq!(why, "there is no character called \"Aad\"; the account has Ada");
}

#[test]
fn a_character_that_is_never_placed_ends_the_session() {
    let mut stage = Stage::new(Config { is_placeless: true, ..Config::default() });
    let client = stage.join(login("ada", "secret", "Ada"));
    stage.run(62);
    assert_eq!(stage.ending(client), Ending::Lost("the server did not say where the character is"));
}
