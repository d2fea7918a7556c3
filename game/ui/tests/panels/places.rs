//! Where panels are, and the radar and the map.

use egui::vec2;
use storm_host::{CHEST, MERCHANT, PEDLAR};
use storm_settings::KeyAction;
use storm_state::{Mark, Picture, SeenRoom};

use crate::player::{Game, Player};

#[test]
fn a_panel_moves_resizes_and_keeps_its_corner_in_another_window() {
    let mut player = Player::travelling(0);
    player.press(KeyAction::Map);
    let (title, grip) = (player.rect("Move map").center(), player.rect("Resize map").center());
    player.drag_to("Move map", title + vec2(-100.0, 30.0));
    assert_eq!(player.rect("Resize map").center(), grip + vec2(-100.0, 30.0));
    player.drag_to("Resize map", grip + vec2(-160.0, -50.0));
    assert_eq!(player.game().places["map"][2..], [380.0, 340.0]);
    player.drag_to("Move map", egui::pos2(1279.0, 719.0));

    let mut next = Game::travelling(0);
    next.places = player.game().places.clone();
    next.places.insert("vitals".into(), [f64::NAN, -1e30, f64::INFINITY, -5.0]);
    next.places.insert("radar".into(), [9.0, -9.0, 1e9, -5.0]);
    let mut next = Player::of(next, [1920.0, 1080.0]);
    next.press(KeyAction::Map);
    assert_eq!(next.rect("Resize map").max, egui::pos2(1912.0, 1072.0));
    assert!(["Move vitals", "Move radar"].iter().all(|name| next.0.ctx.content_rect().contains_rect(next.rect(name))));
}

#[test]
fn every_panel_holds_up_at_its_least_size_and_in_a_window_of_one_pixel() {
    for size in [[1.0, 1.0], [320.0, 240.0]] {
        let mut game = Game::travelling(0);
        game.open_all();
        let mut player = Player::of(game, size);
        [KeyAction::Help, KeyAction::Chat, KeyAction::Teleport, KeyAction::Options]
            .into_iter()
            .for_each(|key| player.press(key));
        assert!(player.sees("Close inventory") && player.sees("Close vendor") && player.sees("Samples"));
    }
}

#[test]
fn the_radar_selects_by_click_and_zooms_and_keys_go_outwards_and_round() {
    let mut player = Player::travelling(0);
    let ways = [(CHEST, [0.0, 1.0, 0.0]), (MERCHANT, [0.0, 37.5, 0.0]), (PEDLAR, [60.0, 0.0, 0.0])];
    player.game().outlook.marks = ways.map(|(guid, way)| Mark { guid, way, head: None }).into();
    player.settle();
    let dial = player.rect("Radar: 2 near");
    player.click_at(dial.center() - vec2(0.0, dial.height() * 0.19));
    assert_eq!(player.game().state.selection, Some(MERCHANT));
    player.scroll(60.0);
    assert!(player.sees("Radar: 1 near"));
    use KeyAction::*;
    for (key, chosen) in
        [(NextObject, PEDLAR), (NextObject, MERCHANT), (PreviousObject, PEDLAR), (NearestObject, MERCHANT)]
    {
        player.press(key);
        assert_eq!(player.game().state.selection, Some(chosen), "{key:?}");
    }
}

#[test]
fn the_map_asks_once_for_the_land_that_it_shows_and_underground_is_a_plan() {
    let mut player = Player::travelling(0);
    player.click("Map");
    let tiles = |player: &mut Player| {
        player.game().interface.art.wanted.iter().filter(|it| matches!(it, Picture::Land(_))).count()
    };
    assert!(tiles(&mut player) == 4 && player.game().interface.art.wanted.contains(&Picture::Land([4, 4])));
    (0..6).for_each(|_| player.click("−"));
    assert_eq!(tiles(&mut player), 64);
    let outlook = &mut player.game().outlook;
    outlook.is_underground = true;
    outlook.plans.add(outlook.place.unwrap().cell.landblock(), SeenRoom::default());
    player.settle();
    assert!(player.sees("Plan of 1 "));
}

#[test]
fn no_panel_that_is_always_there_covers_another_at_any_usual_width() {
    let mut player = Player::travelling(0);
    [KeyAction::Combat, KeyAction::Chat].into_iter().for_each(|key| player.press(key));
    player.game().state.select(Some(MERCHANT));
    (0..10).for_each(|_| player.settle());
    for size in [
        [800.0, 600.0],
        [940.0, 540.0],
        [960.0, 540.0],
        [1024.0, 768.0],
        [1150.0, 650.0],
        [1280.0, 720.0],
        [2560.0, 720.0],
    ] {
        player.0.set_size(size.into());
        player.settle();
        let all = ["vitals", "target", "radar", "chat", "shortcuts", "combat", "toolbar"]
            .map(|it| (it, player.rect(&format!("Move {it}"))));
        for (index, (name, rect)) in all.iter().enumerate() {
            let covered = all[..index].iter().find(|other| other.1.intersects(*rect));
            assert!(
                covered.is_none() && player.0.ctx.content_rect().contains_rect(*rect),
                "{name} at {size:?}: {covered:?}"
            );
        }
        assert!(player.sees("shortcut 9"), "{size:?}");
    }
}
