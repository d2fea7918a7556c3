//! What several panels have in common.

use egui::{Color32, Key, Label, Response, RichText, Ui};

/// Says why something did not work.
pub(crate) fn complaint(ui: &mut Ui, why: &str) {
    ui.add(Label::new(RichText::new(why).color(Color32::LIGHT_RED)).wrap());
}

pub(crate) fn is_pressed(ui: &Ui, key: Key) -> bool {
    ui.input(|input| input.key_pressed(key))
}

/// Whether Enter has just been pressed in a line of text.
pub(crate) fn is_entered(ui: &Ui, field: &Response) -> bool {
    field.lost_focus() && is_pressed(ui, Key::Enter)
}
