//! All that is known of something, and how it compares with what is worn.

use egui::{Align2, Label, RichText, ScrollArea, Ui};
use storm_state::{Fact, Report};

use super::cells::{Bench, Cell, PITCH, Tray, square};
use super::hand::Berth;
use crate::frames::Panel;
use crate::theme::{BETTER, BODY, BRASS, FADED, PARCHMENT, SMALL, WORSE};
use crate::widgets::{fact, fitted, strip};

pub(super) const PANEL: Panel = Panel::new("appraisal", [0.67, 0.2, 270.0, 350.0], [200.0, 150.0]);
const SPELL: egui::Color32 = egui::Color32::from_rgb(150, 196, 255);
/// In characters. A longer value gets lines of its own.
const LONGEST_BESIDE: usize = 22;

pub(super) fn show(ui: &mut Ui, guid: u32, report: &Report, bench: &mut Bench<'_>) {
    let (head, mut tray) = (strip(ui, PITCH), Tray::new(ui, "appraised", bench));
    tray.add(ui, square(head.min), Cell { label: "Appraised", ..Cell::new(Some(guid), Berth::Shown) }, bench);
    tray.paint(ui);
    let (upper, lower) = head.with_min_x(head.left() + PITCH + 4.0).split_top_bottom_at_fraction(0.5);
    let remark = match report.has_succeeded {
        None => "Looking closely…",
        Some(false) => "You cannot make out everything.",
        Some(true) => "",
    };
    fitted(ui, upper, Align2::LEFT_CENTER, &report.name, BODY, PARCHMENT);
    let words = report.compared_with.as_ref().filter(|_| remark.is_empty()).map(|worn| format!("Against your {worn}"));
    fitted(ui, lower, Align2::LEFT_CENTER, words.as_deref().unwrap_or(remark), SMALL, FADED);
    ScrollArea::vertical().id_salt(guid).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        report.facts.iter().for_each(|it| line(ui, it));
        if !report.spells.is_empty() {
            ui.separator();
            ui.add(Label::new(RichText::new(report.spells.join("\n")).color(SPELL)).wrap());
        }
        for text in &report.texts {
            ui.separator();
            ui.add(Label::new(RichText::new(text).color(BRASS.lerp_to_gamma(PARCHMENT, 0.6))).wrap());
        }
    });
}

fn line(ui: &mut Ui, Fact { label, value, is_unmet, difference, .. }: &Fact) {
    let (words, colour) = match difference {
        Some(it) => (format!("{value} ({})", it.text), if it.is_better && !is_unmet { BETTER } else { WORSE }),
        None => (value.clone(), if *is_unmet { WORSE } else { PARCHMENT }),
    };
    if words.chars().count() + label.len().saturating_sub(10) <= LONGEST_BESIDE {
        fact(ui, label, words, colour);
    } else {
        ui.weak(*label);
        ui.add(Label::new(RichText::new(words).color(colour)).wrap());
    }
}
