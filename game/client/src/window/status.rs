//! The lines that are always on the screen: the frame rate, where and when the player is, and what is loading.

use egui::{RichText, Ui};
use storm_world::{LARGEST_RADIUS, Progress, World};

use super::hud::Parts;
use super::menu::{Menu, Page};
use super::pace::Rates;

pub(super) fn rates(ui: &mut Ui, rates: &Rates) {
    let gpu_ms = rates.passes.iter().fold(0.0, |sum, pass| sum + pass.1);
    ui.label(RichText::new(format!("{:.0} fps", rates.fps)).size(18.0));
    ui.label(format!("CPU {:.2} ms, GPU {gpu_ms:.2} ms", rates.cpu_ms));
}

pub(super) fn line(ui: &mut Ui, Parts { engine, game, session, .. }: &Parts<'_>, menu: &mut Menu) {
    let whereabouts =
        game.place().map(|place| place.position().map_coordinates().unwrap_or_else(|| place.cell.to_string()));
    let minutes = (engine.time.day_share * 1440.0) as u32;
    let words = [
        whereabouts,
        Some(format!("{:02}:{:02}", minutes / 60, minutes % 60)),
        engine.world.sky.weathers().nth(engine.time.weather).map(str::to_owned),
        Some(format!("radius {}", engine.radius)),
        game.is_flying().then(|| "flying".into()),
        engine.frozen.map(|_| "culling frozen".into()),
        Some("F1 for help".into()),
    ];
    ui.spacing_mut().interact_size.y = 0.0;
    ui.horizontal(|ui| {
        if ui.small_button("Menu").clicked() {
            menu.is_open = !menu.is_open;
        }
        if session.is_demo && ui.small_button("Demo world: choose the game's folder").clicked() {
            (menu.is_open, menu.page) = (true, Page::Files);
        }
        ui.label(words.into_iter().flatten().collect::<Vec<String>>().join("  ·  "));
    });
}

/// A bar, unless all that is missing is the edge that every step over a border brings in.
pub(super) fn loading(world: &World) -> Option<egui::ProgressBar> {
    let (Progress { loaded, wanted }, near) = (world.progress(LARGEST_RADIUS), world.progress(2));
    (near.loaded < near.wanted || loaded * 10 < wanted * 8).then(|| {
        let bar = egui::ProgressBar::new(loaded as f32 / wanted as f32).desired_width(240.0);
        bar.text(format!("loading {loaded} of {wanted} landblocks"))
    })
}
