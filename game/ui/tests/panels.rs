//! The panels, driven by the names of their widgets.

use clap::ValueEnum;
use egui::accesskit::Role;
use egui::{Key, Vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use storm_net::{Character, CharacterList, Event, Object, Phase, Question, QuestionId, Request};
use storm_settings::{Graphics, Input, KeyAction, Quality, Sound, Window};
use storm_state::{Mark, Outlook, Source, State, Wish};
use storm_ui::{Action, Choices, Figures, Interface, KeyRow, Status, Switches, View};

#[derive(Default)]
struct Screen {
    interface: Interface,
    state: State,
    outlook: Outlook,
    status: Status,
    graphics: Graphics,
    sound: Sound,
    input: Input,
    window: Window,
    switches: Switches,
    actions: Vec<Action>,
}

struct Player(Harness<'static, Screen>);

impl Player {
    fn new(size: [f32; 2]) -> Self {
        let show = |ui: &mut egui::Ui, screen: &mut Screen| {
            let Screen { interface, state, outlook, status, graphics, sound, input, window, switches, actions } =
                screen;
            let view = View { state, outlook, status, figures: &Figures::default() };
            interface.show(ui.ctx(), view, &mut Choices { graphics, sound, input, window, switches }, actions);
        };
        let mut screen = Screen::default();
        screen.status.keys = KeyAction::value_variants()
            .iter()
            .map(|&action| KeyRow { action, keys: format!("<{action:?}>") })
            .collect();
        let mut player = Self(Harness::builder().with_size(Vec2::from(size)).build_ui_state(show, screen));
        player.settle();
        player
    }

    fn online(phase: Phase) -> Self {
        let mut player = Self::new([960.0, 540.0]);
        player.screen().state.restart(Source::Server);
        player.hear(Event::Phase(phase));
        player
    }

    fn screen(&mut self) -> &mut Screen {
        self.0.state_mut()
    }

    fn settle(&mut self) {
        self.0.run_steps(4);
    }

    fn hear(&mut self, event: Event) {
        self.screen().state.apply(event);
        self.settle();
    }

    fn press(&mut self, key: KeyAction) {
        let Screen { interface, state, actions, .. } = self.screen();
        assert!(interface.press(key, state, actions));
        self.settle();
    }

    fn hit(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    fn click(&mut self, name: &str) {
        self.0.get_by_label(name).click();
        self.settle();
    }

    /// Into whichever field has the keyboard.
    fn type_in(&mut self, text: &str) {
        self.0.event(egui::Event::Text(text.into()));
        self.settle();
    }

    fn sees(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    fn has_asked(&mut self, expected: &[Action]) {
        assert!(std::mem::take(&mut self.screen().actions) == expected);
    }
}

#[test]
fn the_connect_screen_gives_what_was_typed_and_forgets_the_password() {
    let mut player = Player::new([960.0, 540.0]);
    player.screen().interface.lobby.server = "host:9000".into();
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
        player.screen().interface.lobby.failure = Some("the password is wrong".into());
        player.press(KeyAction::Connect);
        assert!(player.sees("the password is wrong"));
        leave(&mut player);
        assert!(!player.sees("Password") && player.screen().interface.lobby.failure.is_none());
        player.has_asked(&[]);
        for phase in [Phase::Connecting, Phase::Choosing, Phase::Entering, Phase::LoggingOff] {
            let mut player = Player::online(phase);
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
    assert!(!player.sees("Gone"));
    player.hit(Key::Enter);
    player.click("Bo");
    player.click("New character");
    player.type_in("Cy");
    player.click("Create");
    player.has_asked(&[Request::Enter(2), Request::Enter(3), Request::Create("Cy".into())].map(Action::from));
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
    for (guid, radar_behaviour) in [(1, Some(4)), (2, Some(1)), (3, None)] {
        let mut object = Object { guid, ..Object::default() };
        object.weenie.radar_behaviour = radar_behaviour;
        player.screen().outlook.marks.push(Mark { guid, way: [1.0; 3], head: None });
        player.hear(Event::Create(Box::new(object)));
    }
    player.press(KeyAction::Help);
    let (radar, screen) = (player.0.get_by_label("Radar: 1 near").rect(), player.0.ctx.content_rect());
    for words in KeyAction::value_variants().iter().map(|action| action.description()).chain(["select; again to use"]) {
        let row = player.0.get_by_label(words).rect();
        assert!(screen.contains_rect(row) && !row.intersects(radar), "{words}");
    }
    let mut player = Player::new([640.0, 300.0]);
    player.press(KeyAction::Help);
    player.0.get_by_label("quit").scroll_to_me();
    player.0.run_steps(12);
    assert!(player.0.ctx.content_rect().contains_rect(player.0.get_by_label("quit").rect()));
}

#[test]
fn the_menu_changes_settings_and_asks_for_the_rest() {
    let mut player = Player::new([960.0, 540.0]);
    player.press(KeyAction::Menu);
    player.click("High");
    assert_eq!(player.screen().graphics, Graphics::default().at(Quality::High));
    player.click("16x");
    assert_eq!(player.screen().graphics.anisotropy, 16);
    player.click("Keys");
    player.click("<Forward>");
    assert!(player.screen().interface.menu.rebinding == Some(KeyAction::Forward) && player.sees("press a key"));
    player.click("Demo world: choose the game's folder");
    assert_eq!(player.screen().interface.menu.rebinding, None);
    player.0.get_by_role(Role::TextInput).click();
    player.settle();
    player.type_in("C:/Turbine");
    player.hit(Key::Enter);
    player.click("Choose a folder");
    player.click("Quit");
    player.has_asked(&[Action::OpenFolder("C:/Turbine".into()), Action::PickFolder, Action::Quit]);
}
