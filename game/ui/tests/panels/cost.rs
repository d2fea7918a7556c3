//! What a frame costs, in counts.

use std::time::{Duration, Instant};

use egui::epaint::Primitive;
use egui::{ClippedPrimitive, Color32, Mesh, Pos2, RawInput, Rect, Vec2};
use storm_host::{MERCHANT, PEDLAR};
use storm_net::{Enchantment, Event, MagicNews, News, Object, Weenie};
use storm_settings::KeyAction;
use storm_state::{Blow, CombatMode, Deed, Fellow, Fellowship, Floater, Harm, Mark, Ring};
use storm_testkit::heap;
use storm_ui::Screen;

use crate::player::Game;

struct Bench {
    game: Game,
    screen: Screen,
    primitives: Vec<ClippedPrimitive>,
    pixels: Vec2,
}

impl Bench {
    fn new(game: Game, pixels: [f32; 2]) -> Self {
        let mut bench = Self { game, screen: Screen::default(), primitives: Vec::new(), pixels: pixels.into() };
        bench.come_to_rest();
        bench
    }

    fn is_due(&mut self) -> bool {
        let (interface, view, ..) = self.game.parts();
        self.screen.is_due(interface, view, Instant::now() + Duration::from_secs(1))
    }

    fn follow(&mut self) {
        self.screen.follow(self.game.parts().1, &mut self.primitives);
    }

    /// Gives the number of layouts that it took.
    fn come_to_rest(&mut self) -> usize {
        let layouts = (0..20)
            .take_while(|_| {
                self.is_due() && {
                    self.lay_out();
                    true
                }
            })
            .count();
        assert!(!self.is_due(), "something keeps asking for a layout");
        self.follow();
        layouts
    }

    fn lay_out(&mut self) {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.pixels / self.screen.context().zoom_factor()));
        let (interface, view, mut choices, actions) = self.game.parts();
        let input = RawInput { screen_rect, ..RawInput::default() };
        self.screen.lay_out(input, interface, view, &mut choices, actions, &mut self.primitives).textures.clear();
        for picture in std::mem::take(&mut interface.art.wanted) {
            interface.art.receive(picture, &vec![255; 4 * picture.side() * picture.side()]);
            self.screen.wake(Duration::ZERO);
        }
    }

    fn mesh(&self, index: usize) -> &Mesh {
        let Primitive::Mesh(mesh) = &self.primitives[index].primitive else {
            panic!("a reserved place was left empty")
        };
        mesh
    }

    fn name_tags(&self) -> Vec<Rect> {
        let quads = self.mesh(self.screen.followed().next().unwrap()).vertices.chunks(4);
        quads.filter(|it| it[0].uv == Pos2::ZERO).map(|it| Rect::from_two_pos(it[0].pos, it[2].pos)).collect()
    }

    fn vertices(&self) -> usize {
        (0..self.primitives.len()).map(|index| self.mesh(index).vertices.len()).sum()
    }
}

/// Gives their guids.
fn crowd(game: &mut Game, count: u32) -> std::ops::Range<u32> {
    for guid in 100..100 + count {
        let name = format!("Somebody with the very long and rather tiresome name of number {guid}");
        let weenie = Weenie { name, radar_behaviour: Some(4), ..Weenie::default() };
        game.state.apply(Event::Create(Box::new(Object { guid, weenie, ..Object::default() })));
    }
    100..100 + count
}

#[test]
fn with_every_panel_open_over_300_items_a_frame_in_which_only_the_world_moves_allocates_nothing() {
    let mut game = Game::travelling(300);
    game.open_all();
    game.window.frame_rate = true;
    assert!(game.state.carried().count() >= 300);
    let guids = crowd(&mut game, 400);
    game.outlook.marks.reserve(guids.len());
    let mut bench = Bench::new(game, [1920.0, 1080.0]);
    let resting = bench.vertices();
    let allocations = heap::allocations(|| {
        for frame in 0..400 {
            let (Game { outlook, status, .. }, share) = (&mut bench.game, frame as f32 / 400.0);
            let mark = |guid: u32| Mark {
                guid,
                way: [share * 30.0, guid as f32 / 10.0, 0.0],
                head: Some([share, guid as f32 * 0.37 % 1.0]),
            };
            outlook.marks.clear();
            outlook.marks.extend(guids.clone().take(frame + 1).map(mark));
            [outlook.selection, outlook.hovered] =
                [MERCHANT, PEDLAR].map(|guid| Some(Ring { guid, centre: [share; 2], radii: [share; 2] }));
            (outlook.jump_power, status.aim, status.day_share, status.fps) =
                (Some(share), Some([0.5; 2]), share, 1e4 * f64::from(share));
            assert!(!bench.is_due());
            bench.follow();
        }
    });
    assert_eq!(allocations, 0);
    assert!(bench.vertices() > resting + 4 * 1000, "the names and blips were not drawn");
}

#[test]
fn whatever_a_panel_shows_brings_a_layout_and_then_rest_again() {
    let mut bench = Bench::new(Game::travelling(0), [1280.0, 720.0]);
    let changes: [fn(&mut Game); 6] = [
        |game| game.state.chat.note("news"),
        |game| game.state.selection = Some(MERCHANT),
        |game| game.state.attempt(Deed::Appraise(Some(MERCHANT))),
        |game| game.outlook.refusal = Some("no".into()),
        |game| game.status.loading = Some([1, 9]),
        |game| game.press(KeyAction::Map),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        change(&mut bench.game);
        assert!(bench.come_to_rest() > 0, "{index}");
    }
}

#[test]
fn ten_thousand_items_draw_no_more_than_fill_the_panel() {
    let drawn = [200, 10_000].map(|count| {
        let mut game = Game::travelling(0);
        for guid in 100..100 + count {
            let weenie = Weenie { name: "Pebble".into(), container: game.state.player, ..Weenie::default() };
            game.state.apply(Event::Create(Box::new(Object { guid, weenie, ..Object::default() })));
        }
        assert!(game.state.carried().count() > count as usize);
        game.press(KeyAction::Inventory);
        Bench::new(game, [1280.0, 720.0]).vertices()
    });
    assert_eq!(drawn[0], drawn[1]);
}

#[test]
fn names_never_overlap_and_the_nearest_keeps_its_place() {
    let mut game = Game::travelling(0);
    let head = |guid: u32| Some([0.5 + (guid - 100) as f32 * 0.002, 0.5]);
    game.outlook.marks = crowd(&mut game, 30).map(|guid| Mark { guid, way: [0.0; 3], head: head(guid) }).collect();
    let bench = Bench::new(game, [1280.0, 720.0]);
    let grounds = bench.name_tags();
    assert_eq!((grounds.len(), grounds[0].center_bottom()), (4, Pos2::new(640.0, 360.0)));
    assert!((0..4).all(|one| (0..one).all(|other| !grounds[one].intersects(grounds[other]))));
}

#[test]
fn a_name_steps_aside_for_the_radar_or_is_left_out() {
    let tags = [0.85, 0.95].map(|across| {
        let mut game = Game::travelling(0);
        game.outlook.marks =
            crowd(&mut game, 1).map(|guid| Mark { guid, way: [0.0; 3], head: Some([across, 0.1]) }).collect();
        Vec::from_iter(Bench::new(game, [1280.0, 720.0]).name_tags().iter().map(Rect::right))
    });
    // The radar begins at 1116.
    assert_eq!(tags, [vec![1115.0], vec![]]);
}

#[test]
fn a_fellow_is_a_bright_green_triangle_on_the_radar() {
    let blips = [false, true].map(|is_fellow| {
        let mut game = Game::travelling(0);
        game.outlook.marks = vec![Mark { guid: PEDLAR, way: [30.0, 0.0, 0.0], head: None }];
        let fellows = vec![Fellow { guid: if is_fellow { PEDLAR } else { 9 }, ..Fellow::default() }];
        game.state.company.fellowship = Some(Fellowship { fellows, ..Fellowship::default() });
        let bench = Bench::new(game, [1280.0, 720.0]);
        // After the compass and the player's arrow, whose first sign is a triangle.
        let signs = Vec::from_iter(bench.mesh(bench.screen.followed().nth(1).unwrap()).vertices.iter().step_by(4));
        (signs[8].color, signs[8].uv == signs[4].uv)
    });
    assert_eq!(blips, [(Color32::WHITE, false), (Color32::GREEN, true)]);
}

#[test]
fn the_interface_grows_with_the_window_and_with_its_setting() {
    for (pixels, per_cent, scale) in [
        ([1280.0, 720.0], 100, 1.0),
        ([1920.0, 1080.0], 100, 1.25),
        ([3840.0, 2160.0], 100, 2.5),
        ([1280.0, 720.0], 150, 1.5),
    ] {
        let mut game = Game::travelling(0);
        game.window.interface_scale = per_cent;
        let bench = Bench::new(game, pixels);
        let [width, height] = pixels.map(f64::from);
        assert_eq!(bench.screen.scale(), scale);
        assert!(
            bench.screen.covers([width * 0.97, height * 0.96]) && !bench.screen.covers([width / 2.0, height / 2.0])
        );
    }
}

#[test]
fn damage_the_power_bar_and_the_time_left_of_spells_change_with_no_layout_and_no_allocation() {
    let mut game = Game::travelling(0);
    [KeyAction::Combat, KeyAction::Spellbook, KeyAction::Fellowship].into_iter().for_each(|key| game.press(key));
    let lasting = Enchantment { duration: 600.0, ..Enchantment::default() };
    game.state.apply(Event::News(News::Magic(MagicNews::Enchanted(vec![lasting]))));
    (0..30).for_each(|_| game.go_on());
    game.outlook.floaters.reserve(Blow::MOST);
    assert_eq!(game.state.mode(), CombatMode::Melee);
    let mut bench = Bench::new(game, [1280.0, 720.0]);
    let (resting, start) = (bench.vertices(), bench.game.state.now());
    let allocations = heap::allocations(|| {
        for time in (0..700).map(|second| start + Duration::from_secs(second)) {
            let blow = Blow { victim: 1, harm: Harm::Points(u32::MAX), is_critical: true, time };
            bench.game.outlook.floaters.resize(Blow::MOST, Floater { blow, head: [0.5; 2], age: 0.5 });
            bench.game.state.pass_time(time);
            assert!(!bench.is_due());
            bench.follow();
        }
    });
    assert_eq!(allocations, 0);
    assert!(bench.vertices() > resting + 4 * 50 * Blow::MOST, "the numbers were not drawn");
}
