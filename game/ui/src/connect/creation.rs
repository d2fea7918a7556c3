//! Choosing a new character.

use egui::{Button, ComboBox, Grid, RichText, ScrollArea, Slider, TextEdit, Ui};
use storm_state::{Attribute, Draft, Look, State, Training, Vital};

use crate::Action;
use crate::theme::{FADED, GOLD, PARCHMENT};
use crate::widgets::{complaint, fact, heading, is_entered, named, strip, tabs};

const WIDTH: f32 = 380.0;
const PAGES: [&str; 4] = ["People", "Looks", "Attributes", "Skills"];
const SHADES: [&str; 6] = ["Skin", "Hair shade", "Hat shade", "Shirt shade", "Trousers shade", "Shoes shade"];

pub(super) struct Creation {
    pub(super) draft: Draft,
    page: usize,
    complaint: Option<String>,
    is_new: bool,
}

/// One of `all`, each with its key. Gives the one that was clicked.
fn pick<K: Copy + PartialEq>(ui: &mut Ui, title: &str, all: Vec<(K, &str)>, chosen: K) -> Option<K> {
    if !all.is_empty() {
        ui.label(RichText::new(title).color(FADED));
    }
    let clicked =
        |ui: &mut Ui| all.into_iter().filter(|it| ui.add(Button::new(it.1).selected(it.0 == chosen)).clicked()).last();
    ui.horizontal_wrapped(clicked).inner.map(|it| it.0)
}

fn people(ui: &mut Ui, draft: &mut Draft) {
    let (heritage, gender, template) = (draft.choices().heritage, draft.choices().gender, draft.choices().template);
    let Some(own) = draft.heritage() else {
        return drop(
            ui.add(egui::Label::new("These files have no table of peoples, so the server's first is taken.").wrap()),
        );
    };
    let chosen = (
        pick(ui, "Heritage", draft.heritages().into_iter().map(|(id, it)| (id, &*it.name)).collect(), heritage),
        pick(ui, "Gender", own.genders.iter().map(|(id, it)| (*id, &*it.name)).collect(), gender),
        pick(ui, "Template", (0..).zip(own.templates.iter().map(|it| &*it.name)).collect(), template),
        pick(ui, "Starting town", draft.start_areas().collect(), draft.choices().start_area),
    );
    draft.set_people(chosen.0.unwrap_or(heritage), chosen.1.unwrap_or(gender));
    chosen.2.into_iter().for_each(|index| draft.set_template(index as usize));
    chosen.3.into_iter().for_each(|index| draft.set_start_area(index));
}

fn looks(ui: &mut Ui, draft: &mut Draft) {
    Grid::new("looks").min_col_width(24.0).show(ui, |ui| {
        for look in Look::ALL {
            let (index, count @ 2..) = draft.look(look) else { continue };
            ui.label(look.name());
            ui.horizontal(|ui| {
                for (sign, way, step) in [("‹", "Previous", count - 1), ("›", "Next", 1)] {
                    let button = ui.button(sign);
                    named(&button, || format!("{way} {}", look.name().to_lowercase()));
                    if button.clicked() {
                        draft.set_look(look, index + step);
                    }
                }
                ui.weak(if (look, index) == (Look::Hat, 0) {
                    "none".into()
                } else {
                    format!("{} of {count}", index + 1)
                });
            });
            ui.end_row();
        }
        for (name, shade) in SHADES.into_iter().zip(&mut draft.shades) {
            let label = ui.label(name);
            ui.add(Slider::new(shade, 0.0..=1.0).step_by(0.05).show_value(false)).labelled_by(label.id);
            ui.end_row();
        }
    });
}

fn attributes(ui: &mut Ui, draft: &mut Draft) {
    fact(ui, "Points left", draft.attribute_credits(), GOLD);
    Grid::new("attributes").show(ui, |ui| {
        for which in Attribute::ALL {
            let (label, mut level) = (ui.label(which.name()), draft.attribute(which));
            if ui.add(Slider::new(&mut level, 10..=100).smart_aim(false)).labelled_by(label.id).changed() {
                draft.set_attribute(which, level);
            }
            ui.end_row();
        }
    });
    ui.separator();
    Vital::ALL.into_iter().zip(draft.vitals()).for_each(|(vital, most)| drop(fact(ui, vital.name(), most, PARCHMENT)));
}

fn skills(ui: &mut Ui, draft: &mut Draft) {
    let (trainings, mut chosen) = ([Training::Untrained, Training::Trained, Training::Specialised], None);
    Grid::new("skills").striped(true).show(ui, |ui| {
        for (id, skill, training) in draft.skills() {
            let name = ui.label(&skill.name);
            if !skill.description.is_empty() {
                name.on_hover_text(&skill.description);
            }
            ui.label(draft.skill_level(id).to_string());
            let choice =
                ComboBox::from_id_salt(id).width(120.0).selected_text(format!("{training:?}")).show_ui(ui, |ui| {
                    for other in trainings {
                        let button = Button::selectable(
                            other == training,
                            format!("{other:?}: {} credits", draft.cost(id, other)),
                        );
                        chosen = chosen
                            .or(ui.add_enabled(draft.can_train(id, other), button).clicked().then_some((id, other)));
                    }
                });
            named(&choice.response, || format!("{}: {training:?}", skill.name));
            ui.end_row();
        }
    });
    chosen.into_iter().for_each(|(id, training)| _ = draft.set_training(id, training));
}

impl Creation {
    pub(super) fn new(state: &State) -> Self {
        Self { draft: Draft::new(&state.tables), page: 0, complaint: None, is_new: true }
    }

    /// Says whether the user has gone back.
    pub(super) fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> bool {
        ui.set_width(WIDTH.min(ui.ctx().content_rect().width() - 40.0).max(100.0));
        ui.spacing_mut().slider_width = 170.0;
        heading(ui, "A new character");
        let field = ui.add(
            TextEdit::singleline(&mut self.draft.name)
                .hint_text("its name")
                .desired_width(f32::INFINITY)
                .char_limit(64),
        );
        if !ui.is_sizing_pass() && std::mem::take(&mut self.is_new) {
            field.request_focus();
        }
        let head = strip(ui, 24.0);
        self.page = tabs(ui, head, &PAGES.map(|page| (page, false)), self.page).unwrap_or(self.page);
        let height = (ui.ctx().content_rect().height() - 220.0).clamp(40.0, 430.0);
        let area =
            ScrollArea::vertical().id_salt(self.page).auto_shrink(false).min_scrolled_height(height).max_height(height);
        area.show(ui, |ui| [people, looks, attributes, skills][self.page](ui, &mut self.draft));
        self.complaint.iter().chain(&state.lobby.trouble).take(1).for_each(|why| complaint(ui, why));
        let row = ui.horizontal(|ui| {
            if ui.button("Create").clicked() || is_entered(ui, &field) {
                self.complaint = self.draft.request().map(|request| actions.push(request.into())).err();
            }
            let is_left = ui.button("Back").clicked();
            ui.weak(format!(
                "{} points and {} credits left",
                self.draft.attribute_credits(),
                self.draft.skill_credits()
            ));
            is_left
        });
        row.inner
    }
}
