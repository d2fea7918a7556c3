//! The front door, logging in, the menu and the help.

use clap::ValueEnum;
use egui::Key;
use egui::accesskit::Role;
use egui_kittest::kittest::{NodeT, Queryable};
use storm_net::{Character, CharacterList, Event, Phase, Question, QuestionId, Request};
use storm_settings::{Graphics, KeyAction, Quality};
use storm_state::{Deed, Training, Wish};
use storm_ui::Action;

use crate::player::Player;

#[test]
fn the_connect_screen_gives_what_was_typed_and_forgets_the_password() {
    let mut player = Player::new([960.0, 540.0]);
    player.game().interface.lobby.server = "host:9000".into();
    player.click("Play online");
    player.type_in("ann");
    player.hit(Key::Tab);
    player.type_in("secret");
    assert_ne!(player.0.get_by_role(Role::PasswordInput).accesskit_node().value().as_deref(), Some("secret"));
    player.hit(Key::Enter);
    player.has_asked(&[Action::Connect {
        server: "host:9000".into(),
        account: "ann".into(),
        password: "secret".into(),
    }]);
    player.press(KeyAction::Connect);
    player.click("Connect");
    player.has_asked(&[Action::Connect { server: "host:9000".into(), account: "ann".into(), password: String::new() }]);
}

#[test]
fn a_failed_login_and_every_step_of_one_can_be_left_in_every_way() {
    let ways: [fn(&mut Player); 4] =
        [|it| it.hit(Key::Escape), |it| it.press(KeyAction::Connect), |it| it.click("Menu"), |it| it.click("Cancel")];
    for leave in ways {
        let mut player = Player::new([960.0, 540.0]);
        player.game().interface.lobby.failure = Some("the password is wrong".into());
        player.press(KeyAction::Connect);
        assert!(player.sees("the password is wrong"));
        leave(&mut player);
        assert!(!player.sees("Password") && player.game().interface.lobby.failure.is_none());
        player.has_asked(&[]);
        for phase in [Phase::Connecting, Phase::Choosing, Phase::Entering, Phase::LoggingOff] {
            let mut player = Player::online(Phase::Connecting);
            let characters = vec![Character { guid: 2, name: "Ada".into(), being_deleted: false }];
            player.hear(Event::Characters(CharacterList { characters, ..Default::default() }));
            player.hear(Event::Phase(phase));
            leave(&mut player);
            player.has_asked(&[Action::Disconnect]);
        }
    }
}

#[test]
fn a_character_is_chosen_by_click_or_enter_and_made_only_by_asking() {
    let mut player = Player::online(Phase::Connecting);
    let characters = [(1, "Gone", true), (2, "Ada", false), (3, "Bo", false)];
    let characters = characters.map(|(guid, name, being_deleted)| Character { guid, name: name.into(), being_deleted });
    player.hear(Event::Characters(CharacterList { characters: characters.into(), ..Default::default() }));
    player.hear(Event::Phase(Phase::Choosing));
    player.hit(Key::Enter);
    ["Gone", "Bo", "Restore Gone", "Delete Bo", "New character"].into_iter().for_each(|name| player.click(name));
    player.has_asked(&[
        Request::Enter(2).into(),
        Request::Enter(3).into(),
        Request::Restore(1).into(),
        Deed::DeleteCharacter(3).into(),
    ]);
    player.click("Back");
    player.game().state.attempt(Deed::DeleteCharacter(3));
    player.settle();
    let game = player.game();
    assert!(!game.interface.is_modal(&game.state), "the keys that answer would be taken for typing");
    assert!(player.sees("Delete Bo?"));
    player.click_on("Yes");
    player.has_asked(&[Deed::Confirm(true).into()]);
}

#[test]
fn a_new_character_has_what_was_chosen_and_its_preview_changes_only_with_its_looks() {
    let mut player = Player::online(Phase::Choosing);
    player.click("Create");
    player.has_asked(&[]);
    let previews = |player: &mut Player| player.game().interface.lobby.changed_preview().map(|it| it.is_some());
    assert_eq!([previews(&mut player), previews(&mut player)], [Some(true), None]);
    let (id, heritage) = player.game().state.tables.rules.creation.heritages[1].clone();
    [&*heritage.name, &heritage.genders[1].1.name, "Looks", "Next hair colour"]
        .into_iter()
        .for_each(|it| player.click(it));
    assert_eq!(previews(&mut player), Some(true));
    ["Skills", "Healing: Untrained"].into_iter().for_each(|name| player.click(name));
    player.click_on("Specialised: ");
    player.0.get_by_role(Role::TextInput).click();
    player.settle();
    player.type_in("Cy");
    assert_eq!(previews(&mut player), None);
    player.hit(Key::Enter);
    let Some(Action::Play(Wish::Request(Request::CreateAs(new)))) = player.game().actions.pop() else {
        panic!("nothing was made")
    };
    assert_eq!(
        (&*new.name, new.heritage, new.gender, new.face[3], new.training[21]),
        ("Cy", id, 2, 1, Training::Specialised)
    );

    // A name that is refused loses none of the choices.
    [Event::Phase(Phase::Creating), Event::Refused("that name is taken".into()), Event::Phase(Phase::Choosing)]
        .into_iter()
        .for_each(|event| player.hear(event));
    assert!(player.sees("that name is taken") && player.sees("Healing: Specialised"));
    player.hear(Event::Phase(Phase::Entering));
    assert_eq!(previews(&mut player), Some(false));
}

#[test]
fn the_front_door_hides_the_panels_and_leads_everywhere() {
    let mut player = Player::travelling(0);
    player.game().interface.is_welcoming = true;
    player.game().server.remember("old:9000", "ann");
    player.game().server.remember("new:9000", "bo");
    player.settle();
    assert!(!player.sees("Health") && !player.sees("Radar"));
    ["Play on a server", "ann at old:9000"].into_iter().for_each(|name| player.click(name));
    assert_eq!(
        (player.game().interface.lobby.server.clone(), &*player.game().interface.lobby.account),
        ("old:9000".into(), "ann")
    );
    ["Cancel", "Settings", "Close", "Explore the demo world"].into_iter().for_each(|name| player.click(name));
    assert!(player.sees("Health: ") && player.sees("Radar") && !player.sees("Portalstorm"));
}

#[test]
fn logging_off_asks_first() {
    let mut player = Player::online(Phase::Playing);
    for (button, asked) in [("Cancel", &[][..]), ("Log off", &[Request::LogOff.into()])] {
        player.press(KeyAction::Connect);
        player.click(button);
        player.has_asked(asked);
    }
}

#[test]
fn a_question_and_a_silent_server_are_shown() {
    let (mut player, id) = (Player::online(Phase::Playing), QuestionId { kind: 7, context: 3 });
    player.hear(Event::Question(Question { id, text: "Will you?".into() }));
    player.0.get_by_label_contains("Yes").click();
    player.settle();
    player.press(KeyAction::No);
    player.has_asked(&[true, false].map(|answer| Request::Act(storm_net::Action::Answer(id, answer)).into()));
    player.hear(Event::Settled(id));
    assert!(!player.sees("Yes") && !player.sees("not answering"));
    player.hear(Event::Quiet(true));
    assert!(player.sees("not answering"));
}

#[test]
fn chat_and_the_teleport_box_give_their_lines() {
    let mut player = Player::new([960.0, 540.0]);
    for (key, typed, asked) in [
        (KeyAction::Chat, "Hello", Wish::Say("Hello".into()).into()),
        (KeyAction::Command, "loc", Wish::Say("/loc".into()).into()),
        (KeyAction::Teleport, "inn", Action::Teleport("inn".into())),
    ] {
        player.press(key);
        player.type_in(typed);
        player.hit(Key::Enter);
        player.has_asked(&[asked]);
    }
    player.press(KeyAction::Chat);
    player.type_in("never mind");
    player.hit(Key::Escape);
    player.has_asked(&[]);
}

#[test]
fn the_help_shows_every_key_at_960_by_540_beside_the_radar_and_stays_within_a_small_window() {
    let mut player = Player::new([960.0, 540.0]);
    player.press(KeyAction::Help);
    let (radar, screen) = (player.rect("Radar: 0 near"), player.0.ctx.content_rect());
    let all = KeyAction::value_variants().iter().filter(|it| !KeyAction::shortcuts().contains(it));
    for words in
        all.map(|action| format!("<{action:?}>")).chain(["left button".into(), "<Shortcut10> to <Shortcut18>".into()])
    {
        let row = player
            .0
            .query_all_by_label_contains(&words)
            .find(|it| it.accesskit_node().label().is_some_and(|it| it.contains(": ")))
            .unwrap()
            .rect();
        assert!(screen.contains_rect(row) && !row.intersects(radar), "{words}");
    }
    let mut player = Player::new([640.0, 300.0]);
    player.press(KeyAction::Help);
    player.0.get_by_label("<Quit>: quit").scroll_to_me();
    player.0.run_steps(12);
    assert!(player.0.ctx.content_rect().contains_rect(player.rect("<Quit>: quit")));
}

#[test]
fn the_menus_effects_lie_between_their_neighbours() {
    let mut player = Player::new([1280.0, 720.0]);
    player.press(KeyAction::Menu);
    let rows = ["16x", "shadows", "bloom", "fades", "sharpening", "immediate"].map(|name| player.rect(name));
    assert!(rows.is_sorted_by(|above, below| above.bottom() <= below.top()), "{rows:?}");
}

#[test]
fn the_menu_changes_settings_and_asks_for_the_rest() {
    let mut player = Player::new([960.0, 540.0]);
    player.press(KeyAction::Menu);
    player.click("High");
    assert_eq!(player.game().graphics, Graphics::default().at(Quality::High));
    player.click("16x");
    assert_eq!(player.game().graphics.anisotropy, 16);
    player.click("Keys");
    player.click("<Forward>");
    assert!(player.game().interface.menu.rebinding == Some(KeyAction::Forward) && player.sees("press a key"));
    player.click("Demo world");
    assert_eq!(player.game().interface.menu.rebinding, None);
    player.0.get_by_role(Role::TextInput).click();
    player.settle();
    player.type_in("C:/Turbine");
    player.hit(Key::Enter);
    player.click("Choose a folder");
    player.click("Quit");
    player.has_asked(&[Action::OpenFolder("C:/Turbine".into()), Action::PickFolder, Action::Quit]);
}

#[test]
fn the_listed_character_that_is_pointed_at_is_on_show_and_the_list_leaves_it_room() {
    let mut player = Player::online(Phase::Connecting);
    let characters =
        [(2, "Ada"), (3, "Bo")].map(|(guid, name)| Character { guid, name: name.into(), being_deleted: false });
    player.hear(Event::Characters(CharacterList { characters: characters.into(), ..Default::default() }));
    player.hear(Event::Phase(Phase::Choosing));
    let shown = |player: &mut Player| player.game().interface.lobby.listed_preview();
    assert!(shown(&mut player) == Some(2) && player.rect("Delete Bo").right() < 400.0);
    let before = player.rect("Bo");
    player.game().interface.lobby.shows_stand_in = true;
    player.hover("Ada");
    player.hover("Bo");
    assert_eq!((shown(&mut player), player.rect("Bo")), (Some(3), before));
    player.hit(Key::Enter);
    player.has_asked(&[Request::Enter(3).into()]);
    player.click("New character");
    assert_eq!(shown(&mut player), None);
}
