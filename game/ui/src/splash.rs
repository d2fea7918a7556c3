//! What the window shows while there is no world yet.

use egui::{Align2, ClippedPrimitive, Context, Mesh, RawInput, TexturesDelta, vec2};

use crate::brush::Brush;
use crate::theme::{self, BODY, DARK_LEATHER, FADED, GOLD, LEATHER, PARCHMENT};

/// Covers the whole window, and says what is being done. `context` is used for nothing else.
pub fn splash(
    context: &Context,
    input: RawInput,
    [doing, remark]: [&str; 2],
) -> (Vec<ClippedPrimitive>, TexturesDelta) {
    if context.cumulative_pass_nr() == 0 {
        theme::install(context);
    }
    let output = context.run_ui(input, |ui| {
        let (screen, mut ground) = (ui.ctx().viewport_rect(), Mesh::default());
        let mut brush = Brush { mesh: &mut ground, scale: ui.pixels_per_point() };
        brush.shade(screen.expand(1.0), LEATHER.to_opaque(), DARK_LEATHER.to_opaque());
        let (painter, line) = (ui.painter(), |down: f32| screen.center() + vec2(0.0, down));
        painter.add(ground);
        painter.text(line(-50.0), Align2::CENTER_CENTER, "Portalstorm", theme::bold(48.0), GOLD);
        let dots = &"..."[..(ui.input(|input| input.time) * 2.0) as usize % 4];
        let words = painter.text(line(10.0), Align2::CENTER_CENTER, doing, egui::FontId::proportional(18.0), PARCHMENT);
        painter.text(words.right_center(), Align2::LEFT_CENTER, dots, egui::FontId::proportional(18.0), PARCHMENT);
        painter.text(line(38.0), Align2::CENTER_CENTER, remark, BODY, FADED);
    });
    (context.tessellate(output.shapes, output.pixels_per_point), output.textures_delta)
}
