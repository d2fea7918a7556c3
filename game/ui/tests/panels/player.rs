//! A game with no window, and someone to play it.

use std::path::Path;
use std::time::Duration;

use clap::ValueEnum;
use egui::{Key, PointerButton, Pos2, Rect, Vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use storm_host::{Host, Sightings};
use storm_link::{Link, Offline};
use storm_net::{Event, Phase};
use storm_settings::{Graphics, Input, KeyAction, Places, Server, Sound, Window};
use storm_state::{Deed, Outlook, Source, State, Tables, Wish};
use storm_ui::{Action, Choices, Figures, Interface, KeyRow, Status, Switches, View};

#[derive(Default)]
pub(crate) struct Game {
    pub(crate) interface: Interface,
    pub(crate) state: State,
    pub(crate) outlook: Outlook,
    pub(crate) status: Status,
    pub(crate) graphics: Graphics,
    pub(crate) window: Window,
    pub(crate) places: Places,
    pub(crate) server: Server,
    pub(crate) actions: Vec<Action>,
    sound: Sound,
    input: Input,
    switches: Switches,
    figures: Figures,
    /// With none, actions only pile up.
    world: Option<Offline>,
}

fn demo_tables() -> Tables {
    let (cache, pool) = (Path::new(env!("CARGO_TARGET_TMPDIR")), storm_jobs::Pool::new(1));
    Tables::from_dats(
        &storm_dat::Dats::open(storm_demo::cached(cache, storm_demo::Scale::Normal, &pool).unwrap()).unwrap(),
    )
}

impl Game {
    fn new() -> Self {
        let mut game = Self { state: State::new(demo_tables()), ..Self::default() };
        game.status.keys = KeyAction::value_variants()
            .iter()
            .map(|&action| KeyRow { action, keys: format!("<{action:?}>") })
            .collect();
        game
    }

    /// In the demo's market, with at least so many items.
    pub(crate) fn travelling(items: usize) -> Self {
        let (mut game, start) = (Self::new(), storm_demo::market().chest.place);
        (game.world, game.outlook.place) =
            (Some(Offline::new(Host::default().with_traveller(start, items))), Some(start));
        game.go_on();
        game
    }

    pub(crate) fn parts(&mut self) -> (&mut Interface, View<'_>, Choices<'_>, &mut Vec<Action>) {
        let Self {
            interface,
            state,
            outlook,
            status,
            figures,
            graphics,
            sound,
            input,
            window,
            places,
            server: servers,
            switches,
            actions,
            ..
        } = self;
        (
            interface,
            View { state, outlook, status, figures },
            Choices { graphics, sound, input, window, places, servers, switches },
            actions,
        )
    }

    pub(crate) fn press(&mut self, key: KeyAction) {
        assert!(self.interface.press(key, &self.state, &self.outlook, &mut self.actions));
    }

    /// Carries the actions out, with everything at arm's length.
    pub(crate) fn go_on(&mut self) {
        let (Some(world), Some(here)) = (&mut self.world, self.outlook.place.map(|it| it.position())) else { return };
        for action in self.actions.drain(..) {
            match action {
                Action::Play(Wish::Do(deed)) => self.state.attempt(deed),
                Action::Play(Wish::Select(guid)) => self.state.select(guid),
                _ => {}
            }
        }
        for _ in 0..20 {
            std::iter::from_fn(|| self.state.next_request()).for_each(|request| world.request(request).unwrap());
            world.advance(0.01, &Sightings { viewer: here, of: &|_| Some(here) });
            std::iter::from_fn(|| world.poll()).for_each(|event| self.state.apply(event));
            self.state.pass_time(self.state.now() + Duration::from_millis(10));
        }
    }

    /// Every window there is.
    pub(crate) fn open_all(&mut self) {
        use storm_host::{BOOK, CHEST, MERCHANT, PEDLAR};
        let sword = self.guid("Long Sword");
        for deed in
            [Deed::Use(BOOK), Deed::Use(CHEST), Deed::Use(MERCHANT), Deed::Use(PEDLAR), Deed::Appraise(Some(sword))]
        {
            self.state.attempt(deed);
            self.go_on();
        }
        self.state.select(Some(MERCHANT));
        [KeyAction::Skills, KeyAction::Map, KeyAction::Spellbook, KeyAction::Fellowship]
            .into_iter()
            .for_each(|key| self.press(key));
        self.go_on();
    }

    /// Of the first that is carried.
    pub(crate) fn guid(&self, name: &str) -> u32 {
        self.state.carried().find(|it| it.weenie.name == name).unwrap_or_else(|| panic!("no {name} is carried")).guid
    }

    pub(crate) fn count(&self, name: &str) -> u32 {
        self.state.carried().filter(|it| it.weenie.name == name).map(|it| it.weenie.count()).sum()
    }
}

pub(crate) struct Player(pub(crate) Harness<'static, Game>);

impl Player {
    pub(crate) fn of(game: Game, size: [f32; 2]) -> Self {
        let show = |ui: &mut egui::Ui, game: &mut Game| {
            let (interface, view, mut choices, actions) = game.parts();
            interface.show(ui.ctx(), view, &mut choices, actions);
        };
        let mut player =
            Self(Harness::builder().with_size(Vec2::from(size)).with_step_dt(0.05).build_ui_state(show, game));
        player.settle();
        player
    }

    pub(crate) fn new(size: [f32; 2]) -> Self {
        Self::of(Game::new(), size)
    }

    pub(crate) fn travelling(items: usize) -> Self {
        Self::of(Game::travelling(items), [1280.0, 720.0])
    }

    pub(crate) fn online(phase: Phase) -> Self {
        let mut player = Self::new([960.0, 540.0]);
        player.game().state.restart(Source::Server);
        player.hear(Event::Phase(phase));
        player
    }

    pub(crate) fn game(&mut self) -> &mut Game {
        self.0.state_mut()
    }

    /// Also long enough for two clicks not to be a double one.
    pub(crate) fn settle(&mut self) {
        self.0.run_steps(2);
        self.game().go_on();
        self.0.run_steps(11);
    }

    pub(crate) fn hear(&mut self, event: Event) {
        self.game().state.apply(event);
        self.settle();
    }

    pub(crate) fn does(&mut self, deed: Deed) {
        self.game().state.attempt(deed);
        self.settle();
    }

    pub(crate) fn press(&mut self, key: KeyAction) {
        self.game().press(key);
        self.settle();
    }

    pub(crate) fn hit(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    /// Of the first with just this name.
    #[track_caller]
    pub(crate) fn rect(&self, name: &str) -> Rect {
        self.0.get_all_by_label(name).next().unwrap().rect()
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.0.input_mut().events.extend([
            egui::Event::PointerMoved(pos),
            egui::Event::PointerButton { pos, button, pressed, modifiers: Default::default() },
        ]);
        self.0.step();
    }

    fn clicks(&mut self, at: Pos2, button: PointerButton, count: usize) {
        (0..2 * count).for_each(|step| self.button(at, button, step % 2 == 0));
        self.settle();
    }

    #[track_caller]
    pub(crate) fn click(&mut self, name: &str) {
        self.clicks(self.rect(name).center(), PointerButton::Primary, 1);
    }

    /// On the one whose name holds these words.
    #[track_caller]
    pub(crate) fn click_on(&mut self, words: &str) {
        self.click_at(self.0.get_by_label_contains(words).rect().center());
    }

    pub(crate) fn click_at(&mut self, at: Pos2) {
        self.clicks(at, PointerButton::Primary, 1);
    }

    #[track_caller]
    pub(crate) fn double_click(&mut self, name: &str) {
        self.clicks(self.rect(name).center(), PointerButton::Primary, 2);
    }

    /// From the menu of a right click.
    #[track_caller]
    pub(crate) fn choose(&mut self, name: &str, entry: &str) {
        self.clicks(self.rect(name).center(), PointerButton::Secondary, 1);
        self.click(entry);
    }

    #[track_caller]
    pub(crate) fn hover(&mut self, name: &str) {
        self.0.hover_at(self.rect(name).center());
        self.settle();
    }

    #[track_caller]
    pub(crate) fn drag_to(&mut self, name: &str, to: Pos2) {
        let from = self.rect(name).center();
        self.button(from, PointerButton::Primary, true);
        [from.lerp(to, 0.5), to].into_iter().for_each(|at| self.0.hover_at(at));
        self.0.run_steps(2);
        self.button(to, PointerButton::Primary, false);
        self.settle();
    }

    #[track_caller]
    pub(crate) fn drag(&mut self, name: &str, onto: &str) {
        self.drag_to(name, self.rect(onto).center());
    }

    /// Upwards.
    pub(crate) fn scroll(&mut self, points: f32) {
        let (unit, phase) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move);
        self.0.event(egui::Event::MouseWheel {
            unit,
            delta: Vec2::new(0.0, points),
            phase,
            modifiers: Default::default(),
        });
        self.settle();
    }

    /// Into whichever field has the keyboard.
    pub(crate) fn type_in(&mut self, text: &str) {
        self.0.event(egui::Event::Text(text.into()));
        self.settle();
    }

    pub(crate) fn sees(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    pub(crate) fn has_asked(&mut self, expected: &[Action]) {
        assert!(std::mem::take(&mut self.game().actions) == expected);
    }
}
