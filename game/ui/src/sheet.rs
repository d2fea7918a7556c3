//! The character: level, attributes, vitals and skills, and spending experience on them.

use egui::{Align2, Button, Color32, Label, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder, Vec2, vec2};
use storm_state::{Attribute, Character, Deed, Figure, Icon, State, Statistic, Training, Vital, grouped};

use crate::Action;
use crate::art::Art;
use crate::brush::drawn;
use crate::frames::Panel;
use crate::theme::{BETTER, BODY, BRASS, BRONZE, FADED, GOLD, PARCHMENT, WORSE};
use crate::widgets::{fact, fitted, gauge, knob, named, strip, tabs};

pub(crate) const PANEL: Panel = Panel::new("character", [0.0, 0.27, 320.0, 424.0], [280.0, 300.0]);
const ROW_HEIGHT: f32 = 22.0;
const FOOT_HEIGHT: f32 = 68.0;
const TRAININGS: [(Training, &str); 3] =
    [(Training::Specialised, "Specialised"), (Training::Trained, "Trained"), (Training::Untrained, "Untrained")];

#[derive(Default)]
pub(crate) struct Sheet {
    pub(crate) is_open: bool,
    shows_skills: bool,
    chosen: Option<Statistic>,
}

struct Entry<'a> {
    statistic: Statistic,
    name: &'a str,
    description: &'a str,
    icon: Option<Icon>,
    figure: Figure,
}

enum Row<'a> {
    Heading(&'static str),
    Entry(Entry<'a>),
}

fn attributes(character: &Character) -> Vec<Row<'_>> {
    let all = Attribute::ALL.map(|it| (Statistic::Attribute(it), it.name())).into_iter();
    let all = all.chain(Vital::ALL.map(|it| (Statistic::Vital(it), it.name())));
    all.map(|(statistic, name)| {
        Row::Entry(Entry { statistic, name, description: "", icon: None, figure: character.figure(statistic) })
    })
    .collect()
}

fn skills(character: &Character) -> Vec<Row<'_>> {
    let (all, mut rows) = (Vec::from_iter(character.skills()), Vec::new());
    for (training, heading) in TRAININGS.into_iter().filter(|group| all.iter().any(|it| it.training == group.0)) {
        rows.push(Row::Heading(heading));
        rows.extend(all.iter().filter(|skill| skill.training == training).map(|skill| {
            let (name, description, figure) = (skill.name, skill.description, skill.figure);
            Row::Entry(Entry {
                statistic: Statistic::Skill(skill.id),
                name,
                description,
                icon: Some(skill.icon).filter(|it| it.picture != 0),
                figure,
            })
        }));
    }
    rows
}

fn summary(ui: &mut Ui, character: &Character) {
    let (level, rect) = (character.level(), strip(ui, 18.0));
    let (words, share) =
        level.next.map_or((String::new(), 1.0), |(left, share)| (format!("{} to go", grouped(left)), share));
    let bar = gauge(ui, rect, &format!("Level {}", level.number), words, share, Color32::from_rgb(124, 76, 168));
    if bar.hovered() {
        bar.on_hover_text(format!("{} experience in all", grouped(level.experience)));
    }
    fact(ui, "Experience to spend", grouped(character.unspent_experience()), PARCHMENT);
    fact(ui, "Skill credits", character.skill_credits(), PARCHMENT);
}

impl Sheet {
    /// Opens it at that tab, or closes it if it is there already.
    pub(crate) fn toggle(&mut self, at_skills: bool) {
        (self.is_open, self.shows_skills) = (!self.is_open || self.shows_skills != at_skills, at_skills);
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, state: &State, art: &mut Art, actions: &mut Vec<Action>) {
        let character = &state.character;
        if !character.is_described() {
            return drop(ui.label("Nothing is known of this character yet."));
        }
        summary(ui, character);
        let head = strip(ui, 22.0);
        let tab = tabs(ui, head, &[("Attributes", false), ("Skills", false)], self.shows_skills.into());
        self.shows_skills = tab.map_or(self.shows_skills, |tab| tab == 1);
        let rows = if self.shows_skills { skills(character) } else { attributes(character) };
        let (list, foot) = ui.available_rect_before_wrap().split_top_bottom_at_y(ui.max_rect().bottom() - FOOT_HEIGHT);
        let list = &mut ui.new_child(UiBuilder::new().max_rect(list));
        list.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().id_salt(self.shows_skills).auto_shrink(false);
        area.show_rows(list, ROW_HEIGHT, rows.len(), |ui, range| {
            let mut icons = egui::Mesh::with_texture(art.atlas());
            for row in &rows[range] {
                let rect = strip(ui, ROW_HEIGHT);
                let entry = match row {
                    Row::Entry(entry) => entry,
                    Row::Heading(words) => {
                        fitted(ui, rect, Align2::LEFT_CENTER, words, BODY, BRASS);
                        continue;
                    }
                };
                self.row(ui, rect, entry, state, actions);
                if let Some(place) = entry.icon.and_then(|icon| art.icon(icon)) {
                    icons.add_rect_with_uv(
                        Rect::from_min_size(rect.min + vec2(2.0, 2.0), Vec2::splat(18.0)),
                        place,
                        Color32::WHITE,
                    );
                }
            }
            ui.painter().add(icons);
        });
        let chosen = rows.iter().find_map(|row| match row {
            Row::Entry(entry) if Some(entry.statistic) == self.chosen => Some(entry),
            _ => None,
        });
        details(&mut ui.new_child(UiBuilder::new().max_rect(foot)), chosen, state, actions);
    }

    fn row(&mut self, ui: &Ui, rect: Rect, entry: &Entry<'_>, state: &State, actions: &mut Vec<Action>) {
        let &Entry { statistic, name, figure: Figure { base, value, .. }, .. } = entry;
        let (words, end) = rect.split_left_right_at_x(rect.right() - ROW_HEIGHT - 2.0);
        let response = ui.interact(words, ui.id().with(name), Sense::CLICK);
        named(&response, || format!("{name}: {value}"));
        self.chosen = if response.clicked() { Some(statistic) } else { self.chosen };
        if self.chosen == Some(statistic) || response.hovered() {
            ui.painter().add(drawn(ui, |brush| {
                brush.fill(words, BRONZE.gamma_multiply(if response.hovered() { 0.4 } else { 0.8 }))
            }));
        }
        let (words, colour) =
            (words.shrink2(vec2(6.0, 0.0)), [WORSE, PARCHMENT, BETTER][(value.cmp(&base) as i8 + 1) as usize]);
        let indent = if entry.icon.is_some() { 18.0 } else { 0.0 };
        fitted(ui, words.with_min_x(words.left() + indent), Align2::LEFT_CENTER, name, BODY, PARCHMENT);
        fitted(ui, words, Align2::RIGHT_CENTER, value, BODY, colour);
        let cost =
            state.character.cost(statistic, 1).filter(|&cost| u64::from(cost) <= state.character.unspent_experience());
        if let Some(cost) = cost.filter(|_| state.source.is_steered()) {
            let button = knob(ui, end.shrink(2.0), "+", BODY, false, || format!("Raise {name}"));
            actions.extend(button.clicked().then(|| Deed::Raise(statistic, 1).into()));
            if button.hovered() {
                button.on_hover_text(format!("One more, for {} experience", grouped(cost)));
            }
        }
    }
}

fn details(ui: &mut Ui, entry: Option<&Entry<'_>>, state: &State, actions: &mut Vec<Action>) {
    ui.separator();
    let Some(&Entry { statistic, name, description, figure, .. }) = entry else {
        return drop(ui.label(RichText::new("Choose a line to see what raising it costs.").small().color(FADED)));
    };
    let (character, may_act) = (&state.character, state.source.is_steered());
    let about = format!("{name}: {} without spells, {} of that bought. {description}", figure.base, figure.ranks);
    let job = egui::text::LayoutJob {
        wrap: egui::text::TextWrapping { max_rows: 2, ..Default::default() },
        ..egui::text::LayoutJob::simple(about, crate::theme::SMALL, FADED, 0.0)
    };
    ui.add(Label::new(job).wrap());
    ui.horizontal(|ui| {
        if let Statistic::Skill(skill) = statistic
            && let Some(credits) = character.training_cost(skill)
        {
            let button = Button::new(RichText::new(format!("Train for {credits} credits")).color(GOLD));
            let is_clicked = ui.add_enabled(may_act && credits <= character.skill_credits(), button).clicked();
            return actions.extend(is_clicked.then(|| Deed::Train(skill).into()));
        }
        let affordable = character.affordable_ranks(statistic);
        for ranks in [Some(1), Some(10), Some(affordable).filter(|&it| it > 1 && it != 10)].into_iter().flatten() {
            let Some(cost) = character.cost(statistic, ranks) else { continue };
            let words = if ranks == 1 { format!("+1 for {}", grouped(cost)) } else { format!("+{ranks}") };
            let (button, tip) =
                (ui.add_enabled(may_act && ranks <= affordable, Button::new(words)), grouped(cost) + " experience");
            let is_clicked = button.on_hover_text(&tip).on_disabled_hover_text(tip).clicked();
            actions.extend(is_clicked.then(|| Deed::Raise(statistic, ranks).into()));
        }
    });
}
