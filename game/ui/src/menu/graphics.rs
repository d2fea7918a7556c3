//! The menu's page for the picture and the frame rate.

use clap::ValueEnum;
use egui::Ui;
use storm_settings::{
    Effects, Graphics, LARGEST_DISTANCE, LARGEST_RENDER_SCALE, LEAST_RENDER_SCALE, Presenting, Quality,
};

use super::{choice, row, slider};
use crate::Device;

/// In points, so that their boxes stand in columns.
const EFFECT_WIDTH: f32 = 96.0;

/// Slower than this, the menu could hardly be used to undo it.
const LEAST_CAP: u32 = 10;

fn cap(ui: &mut Ui, name: &str, fps: &mut u32, usual: u32) {
    row(ui, name, |ui| {
        let mut is_on = *fps > 0;
        if ui.checkbox(&mut is_on, "").changed() {
            *fps = if is_on { usual } else { 0 };
        }
        if is_on {
            ui.spacing_mut().slider_width -= 24.0;
            ui.add(slider(fps, LEAST_CAP..=1000).logarithmic(true).suffix(" fps"));
        }
    });
}

pub(super) fn show(ui: &mut Ui, graphics: &mut Graphics, devices: &[Device]) {
    row(ui, "Preset", |ui| {
        for &quality in Quality::value_variants() {
            if ui.selectable_label(graphics.is_at(quality), format!("{quality:?}")).clicked() {
                *graphics = graphics.clone().at(quality);
            }
        }
    });
    let distance = |ui: &mut Ui, name: &str, value: &mut u32| {
        row(ui, name, |ui| drop(ui.add(slider(value, 0..=LARGEST_DISTANCE)).on_hover_text("in landblocks of 192 m")));
    };
    distance(ui, "Land distance", &mut graphics.land_distance);
    // Objects end with the land, whatever is set.
    let shown = graphics.object_distance.min(graphics.land_distance);
    let mut chosen = shown;
    distance(ui, "Object distance", &mut chosen);
    if chosen != shown {
        graphics.object_distance = if chosen < graphics.land_distance { chosen } else { LARGEST_DISTANCE };
    }
    row(ui, "Render scale", |ui| {
        drop(ui.add(slider(&mut graphics.render_scale, LEAST_RENDER_SCALE..=LARGEST_RENDER_SCALE).suffix("%")))
    });
    row(ui, "Field of view", |ui| drop(ui.add(slider(&mut graphics.fov, 30.0..=120.0).suffix("°"))));
    choice(ui, "Samples", &mut graphics.msaa, &[(1, "off"), (2, "2"), (4, "4"), (8, "8")]);
    choice(ui, "Anisotropy", &mut graphics.anisotropy, &[(1, "off"), (2, "2x"), (4, "4x"), (8, "8x"), (16, "16x")]);
    effects(ui, &mut graphics.effects);
    let modes = [(Presenting::Immediate, "immediate"), (Presenting::Mailbox, "mailbox"), (Presenting::Vsync, "vsync")];
    choice(ui, "Present", &mut graphics.present, &modes);
    cap(ui, "Hold a rate", &mut graphics.hold_rate, 60);
    cap(ui, "Frame cap", &mut graphics.frame_cap, 144);
    cap(ui, "In the background", &mut graphics.background_cap, Graphics::default().background_cap);
    row(ui, "Full screen", |ui| drop(ui.checkbox(&mut graphics.fullscreen, "")));
    device(ui, &mut graphics.gpu, devices);
}

fn effects(ui: &mut Ui, effects: &mut Effects) {
    for (index, switches) in Vec::from_iter(effects.switches()).chunks_mut(3).enumerate() {
        row(ui, if index == 0 { "Effects" } else { "" }, |ui| {
            for (name, about, is_on) in switches {
                ui.scope(|ui| {
                    ui.set_min_width(EFFECT_WIDTH);
                    ui.checkbox(is_on, name.replace('_', " ")).on_hover_text(*about);
                });
            }
        });
    }
}

fn device(ui: &mut Ui, chosen: &mut String, all: &[Device]) {
    row(ui, "Device", |ui| {
        ui.vertical(|ui| {
            ui.radio_value(chosen, String::new(), "automatic");
            for device in all {
                let mark = if device.is_in_use { " (in use)" } else { "" };
                ui.radio_value(chosen, device.name.clone(), format!("{}{mark}", device.name));
            }
        });
    });
}
