//! The spellbook: known spells and their filters, components, and the spells that are on the player.

use egui::{Align2, Color32, DragValue, Rect, Sense, TextEdit, Ui, UiBuilder, Vec2, vec2};
use storm_state::{Deed, Icon, School, Spell, Stock, grouped, spell_level};

use super::bar::{self, Bar};
use super::{Desk, Held, effects};
use crate::brush::drawn;
use crate::frames::Panel;
use crate::theme::{BODY, BRONZE, FADED, PARCHMENT, SMALL, WORSE};
use crate::widgets::{aside, columns, fitted, knob, list, menu_of, named, strip, tabs};

pub(super) const PANEL: Panel = Panel::new("spellbook", [0.0, 0.5, 344.0, 372.0], [290.0, 280.0]);
const ROW_HEIGHT: f32 = 26.0;
/// The first bit of a filter's levels.
const FIRST_LEVEL: u32 = 0x10;
const LEVELS: [&str; 8] = ["1", "2", "3", "4", "5", "6", "7", "8"];
const MOST_WANTED: u32 = 5000;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Page {
    #[default]
    Spells,
    Components,
    Effects,
}

#[derive(Default)]
pub(crate) struct Book {
    pub(crate) is_open: bool,
    page: Page,
    search: String,
    bar: Bar,
}

impl Book {
    /// Opens it at that page, or closes it if it is there already.
    pub(crate) fn toggle(&mut self, page: Page) {
        (self.is_open, self.page) = (!self.is_open || self.page != page, page);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let head = strip(ui, 22.0);
        let tab = tabs(ui, head, &[("Known", false), ("Components", false), ("Effects", false)], self.page as usize);
        self.page = tab.map_or(self.page, |tab| [Page::Spells, Page::Components, Page::Effects][tab]);
        match self.page {
            Page::Spells => self.spells(ui, desk),
            Page::Components => components(ui, desk),
            Page::Effects => effects::page(ui, desk),
        }
    }

    fn spells(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let state = desk.view.state;
        filters(ui, "", School::ALL.map(|it| (it.name(), it.filter_bit())), desk);
        filters(ui, "Level ", std::array::from_fn::<_, 8, _>(|index| (LEVELS[index], FIRST_LEVEL << index)), desk);
        ui.add(TextEdit::singleline(&mut self.search).hint_text("Search").char_limit(60).desired_width(f32::INFINITY));
        let sought = self.search.trim().to_lowercase();
        let spells = Vec::from_iter(
            state.spellbook().filter(|it| sought.is_empty() || it.1.name.to_lowercase().contains(&sought)),
        );
        let (rest, foot) = ui.available_rect_before_wrap().split_top_bottom_at_y(ui.max_rect().bottom() - bar::HEIGHT);
        let rest = &mut ui.new_child(UiBuilder::new().max_rect(rest.with_max_y(rest.bottom() - 6.0)));
        if spells.is_empty() {
            let knows_none = state.character.spells().is_empty();
            aside(
                rest,
                if knows_none {
                    "You know no spells. Scrolls teach them."
                } else {
                    "No spell of yours passes the filters."
                },
            );
        }
        list(rest, "spells", ROW_HEIGHT, &spells, |ui, rect, &(id, spell)| row(ui, rect, id, spell, desk));
        self.bar.show(ui, foot, false, desk);
    }
}

fn filters<const N: usize>(ui: &mut Ui, kind: &str, all: [(&str, u32); N], desk: &mut Desk<'_>) {
    let filter = desk.view.state.options.spellbook_filter;
    for (rect, (name, bit)) in columns(strip(ui, 18.0), [1.0; N]).into_iter().zip(all) {
        let button = knob(ui, rect, name, SMALL, filter & bit != 0, || format!("{kind}{name}"));
        desk.actions.extend(button.clicked().then(|| Deed::FilterSpellbook(filter ^ bit).into()));
        if button.hovered() {
            button.on_hover_text(format!(
                "{kind}{name} spells are {}",
                if filter & bit != 0 { "shown" } else { "hidden" }
            ));
        }
    }
}

fn row(ui: &mut Ui, rect: Rect, id: u32, spell: &Spell, desk: &mut Desk<'_>) {
    let (state, response) =
        (desk.view.state, ui.interact(rect, ui.id().with(("spell", id)), Sense::CLICK | Sense::DRAG));
    named(&response, || &spell.name);
    if response.hovered() {
        ui.painter().add(drawn(ui, |brush| brush.fill(rect, BRONZE.gamma_multiply(0.4))));
    }
    desk.square(ui, Rect::from_min_size(rect.min, Vec2::splat(ROW_HEIGHT)).shrink(1.0), id, BRONZE, Color32::WHITE);
    let (words, school) = (rect.shrink2(vec2(4.0, 0.0)), School::numbered(spell.school).map_or("Level", School::name));
    let right = fitted(ui, words, Align2::RIGHT_CENTER, format_args!("{school} {}", spell_level(spell)), SMALL, FADED);
    let name = words.with_min_x(words.left() + ROW_HEIGHT).with_max_x(right.left() - 4.0);
    fitted(ui, name, Align2::LEFT_CENTER, &spell.name, BODY, PARCHMENT);

    let add = Deed::PutOnBar { spell: id, bar: state.chosen_place().0 as u32, place: Some(u32::MAX) };
    if response.double_clicked() {
        desk.attempt(add.clone());
    }
    let has_menu = menu_of(&response, |ui| {
        for (words, deed) in [("Cast", Deed::Cast(id)), ("Put on the bar", add), ("Forget", Deed::ForgetSpell(id))] {
            desk.actions.extend(ui.button(words).clicked().then(|| deed.into()));
        }
    });
    if !has_menu {
        desk.handle(&response, Held { spell: id, bar: None });
    }
}

fn components(ui: &mut Ui, desk: &mut Desk<'_>) {
    const SHARES: [f32; 3] = [3.0, 1.0, 1.0];
    let (state, stock) = (desk.view.state, desk.view.state.components());
    if stock.is_empty() {
        return aside(ui, "You carry no components.");
    }
    let buy = ui.add_enabled(state.vendor.is_some(), egui::Button::new("Buy what is lacking"));
    desk.actions.extend(buy.on_disabled_hover_text("At a vendor").clicked().then(|| Deed::FillComponents.into()));
    let [_, have, keep] = columns(strip(ui, 14.0), SHARES);
    fitted(ui, have, Align2::CENTER_CENTER, "Have", SMALL, FADED);
    fitted(ui, keep, Align2::CENTER_CENTER, "Keep", SMALL, FADED);
    list(ui, "components", ROW_HEIGHT, &stock, |ui, rect, &Stock { class, component, held, wanted }| {
        let [name, have, keep] = columns(rect, SHARES);
        if let Some(place) = desk.art.icon(Icon { picture: component.icon, ..Icon::default() }) {
            let square = Rect::from_min_size(rect.min, Vec2::splat(ROW_HEIGHT)).shrink(1.0);
            ui.painter().image(desk.art.atlas(), square, place, Color32::WHITE);
        }
        fitted(
            ui,
            name.with_min_x(name.left() + ROW_HEIGHT + 4.0),
            Align2::LEFT_CENTER,
            &component.name,
            BODY,
            PARCHMENT,
        );
        fitted(ui, have, Align2::CENTER_CENTER, grouped(held), BODY, if held < wanted { WORSE } else { PARCHMENT });
        named(&ui.interact(name, ui.id().with(class), Sense::hover()), || {
            format!("{}: {held} of {wanted}", component.name)
        });
        let (mut amount, field) = (wanted, &mut ui.new_child(UiBuilder::new().id_salt(("keep", class)).max_rect(keep)));
        field.put(
            keep.shrink(2.0),
            DragValue::new(&mut amount)
                .range(0..=MOST_WANTED)
                .clamp_existing_to_range(false)
                .update_while_editing(false),
        );
        desk.actions.extend((amount != wanted).then(|| Deed::WantComponent { class, amount }.into()));
    });
}
