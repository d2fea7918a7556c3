//! The menu's page for the picture and the frame rate.

use clap::ValueEnum;
use egui::Ui;
use storm_render::DeviceReport;
use storm_world::LARGEST_RADIUS;

use super::{choice, row, slider};
use crate::settings::{Graphics, LARGEST_RENDER_SCALE, LEAST_RENDER_SCALE, Presenting, Quality};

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

pub(super) fn show(ui: &mut Ui, graphics: &mut Graphics) {
    row(ui, "Preset", |ui| {
        for &quality in Quality::value_variants() {
            let preset = graphics.clone().at(quality);
            if ui.selectable_label(preset == *graphics, format!("{quality:?}")).clicked() {
                *graphics = preset;
            }
        }
    });
    for (name, distance) in
        [("Land distance", &mut graphics.land_distance), ("Object distance", &mut graphics.object_distance)]
    {
        row(ui, name, |ui| drop(ui.add(slider(distance, 0..=LARGEST_RADIUS)).on_hover_text("in landblocks of 192 m")));
    }
    row(ui, "Render scale", |ui| {
        drop(ui.add(slider(&mut graphics.render_scale, LEAST_RENDER_SCALE..=LARGEST_RENDER_SCALE).suffix("%")))
    });
    row(ui, "Field of view", |ui| drop(ui.add(slider(&mut graphics.fov, 30.0..=120.0).suffix("°"))));
    choice(ui, "Multisampling", &mut graphics.msaa, &[(1, "off"), (2, "2x"), (4, "4x"), (8, "8x")]);
    choice(ui, "Anisotropy", &mut graphics.anisotropy, &[(1, "off"), (2, "2x"), (4, "4x"), (8, "8x"), (16, "16x")]);
    let modes = [(Presenting::Immediate, "immediate"), (Presenting::Mailbox, "mailbox"), (Presenting::Vsync, "vsync")];
    choice(ui, "Present", &mut graphics.present, &modes);
    cap(ui, "Frame cap", &mut graphics.frame_cap, 144);
    cap(ui, "In the background", &mut graphics.background_cap, Graphics::default().background_cap);
    row(ui, "Full screen", |ui| drop(ui.checkbox(&mut graphics.fullscreen, "")));
}

pub(super) fn device(ui: &mut Ui, chosen: &mut String, all: &[DeviceReport], in_use: &DeviceReport, is_offline: bool) {
    row(ui, "Device", |ui| {
        ui.vertical(|ui| {
            ui.radio_value(chosen, String::new(), "automatic");
            for device in all.iter().filter(|device| device.missing.is_empty()) {
                let mark = if device.name == in_use.name { " (in use)" } else { "" };
                ui.radio_value(chosen, device.name.clone(), format!("{}{mark}", device.name));
            }
            if !is_offline {
                ui.small("A change takes effect at the next start.");
            }
        });
    });
}
