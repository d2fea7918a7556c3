//! The panels that hold spells, and what they share: a spell's square, its tooltip, and dragging it.

mod bar;
mod book;
mod effects;

use egui::{Color32, Context, DragAndDrop, LayerId, Rect, Response, RichText, Ui, Vec2};
use storm_state::{CombatMode, Deed, School, spell_level};

use self::bar::Bar;
use self::book::Book;
pub(crate) use self::book::Page;
use crate::art::Art;
use crate::brush::drawn;
use crate::footer::Footer;
use crate::frames::Frames;
use crate::theme::{FADED, GOLD, WORSE};
use crate::{Action, View, fighting};

const SIDE: f32 = 34.0;
const PITCH: f32 = 36.0;

#[derive(Default)]
pub(crate) struct Magic {
    pub(crate) book: Book,
    bar: Bar,
}

/// All that showing a spell takes.
struct Desk<'a> {
    view: View<'a>,
    art: &'a mut Art,
    actions: &'a mut Vec<Action>,
}

/// A spell that is being dragged.
#[derive(Clone, Copy)]
struct Held {
    spell: u32,
    /// That it comes from.
    bar: Option<u32>,
}

impl Magic {
    pub(crate) fn show(&mut self, frames: &mut Frames<'_>, view: View<'_>, art: &mut Art, actions: &mut Vec<Action>) {
        let (state, desk) = (view.state, &mut Desk { view, art, actions });
        if state.character.effects(state.now()).next().is_some() {
            frames.fixture(effects::PANEL, false, |ui| {
                if effects::show(ui, desk) {
                    self.book.toggle(Page::Effects);
                }
            });
        }
        if state.mode() == CombatMode::Magic && !state.has_died() {
            frames.fixture(Footer::of(frames.context).combat, true, |ui| self.bar.show(ui, ui.max_rect(), true, desk));
        }
        if self.book.is_open {
            self.book.is_open = !frames.window(book::PANEL, "Spellbook", |ui| self.book.show(ui, desk));
        }
        desk.carry(frames.context);
    }
}

impl Desk<'_> {
    fn attempt(&mut self, deed: Deed) {
        fighting::attempt(deed, self.view.state, self.view.outlook, self.actions);
    }

    fn square(&mut self, ui: &Ui, rect: Rect, spell: u32, edge: Color32, tint: Color32) {
        ui.painter().add(drawn(ui, |brush| brush.well(rect, edge)));
        if let Some(place) = self.art.icon(self.view.state.tables.spell_icon(spell)) {
            ui.painter().image(self.art.atlas(), rect.shrink(1.0), place, tint);
        }
    }

    /// Lets a known spell be dragged, and explains it to one who points at it.
    fn handle(&self, response: &Response, held: Held) {
        if response.drag_started_by(egui::PointerButton::Primary) && self.view.state.source.is_steered() {
            DragAndDrop::set_payload(&response.ctx, held);
        }
        if response.hovered() && !DragAndDrop::has_any_payload(&response.ctx) {
            response.clone().on_hover_ui(|ui| {
                self.describe(ui, held.spell);
                self.list_needs(ui, held.spell);
            });
        }
    }

    fn describe(&self, ui: &mut Ui, id: u32) {
        let tables = &self.view.state.tables;
        ui.set_width(240.0);
        ui.label(RichText::new(tables.spell_name(id)).color(GOLD));
        tables.spell(id).inspect(|spell| _ = ui.small(&spell.description));
    }

    fn list_needs(&self, ui: &mut Ui, id: u32) {
        let Some(spell) = self.view.state.tables.spell(id) else { return };
        let school = School::numbered(spell.school).map_or("Other", School::name);
        let facts = format!("{school} magic, level {}; {} mana", spell_level(spell), spell.mana);
        ui.label(RichText::new(facts).small().color(FADED));
        for need in self.view.state.needs(id) {
            let name = need.component.map_or("A coloured taper", |it| &it.name);
            let words = RichText::new(format!("{name}: needs {}, you have {}", need.amount, need.held));
            ui.label(words.small().color(if need.held < need.amount { WORSE } else { FADED }));
        }
    }

    /// Last of all: shows what is being dragged. Let go over the world, it leaves its bar.
    fn carry(&mut self, context: &Context) {
        let Some((held, pointer)) = DragAndDrop::payload::<Held>(context).zip(context.pointer_latest_pos()) else {
            return;
        };
        if context.input(|input| input.pointer.any_released()) {
            let bar = held.bar.filter(|_| context.layer_id_at(pointer) == Some(LayerId::background()));
            bar.into_iter().for_each(|bar| self.attempt(Deed::PutOnBar { spell: held.spell, bar, place: None }));
        } else {
            let icon = self.view.state.tables.spell_icon(held.spell);
            self.art.show_held(context, icon, Rect::from_center_size(pointer, Vec2::splat(SIDE)));
        }
    }
}
