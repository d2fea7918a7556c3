//! The squares that items are shown in. All of a panel's are drawn as two meshes.

use egui::emath::GuiRounding;
use egui::{Align2, Color32, Context, DragAndDrop, FontId, Id, LayerId, Mesh, Rect, Response, RichText};
use egui::{ScrollArea, Sense, Shape, Ui, Vec2, vec2};
use storm_state::{Deed, Lot, Wish, grouped, item_name};

use super::hand::{Berth, Hand, Held};
use crate::art::Art;
use crate::brush::Brush;
use crate::theme::{BETTER, BRASS, BRONZE, FADED, GOLD, SHADE};
use crate::widgets::{is_read_out, menu_of, named};
use crate::{Action, View};

/// From one square to the next.
pub(super) const PITCH: f32 = 36.0;
const SIDE: f32 = 34.0;
const TINY: FontId = FontId::proportional(10.0);

/// All that showing an item takes.
pub(super) struct Bench<'a> {
    pub(super) view: View<'a>,
    pub(super) art: &'a mut Art,
    pub(super) hand: &'a mut Hand,
    pub(super) actions: &'a mut Vec<Action>,
}

#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub(super) item: Option<u32>,
    pub(super) berth: Berth,
    /// What it is for: shown while it is empty, and part of its name.
    pub(super) label: &'a str,
    pub(super) is_lit: bool,
}

impl Cell<'_> {
    pub(super) fn new(item: Option<u32>, berth: Berth) -> Self {
        Self { item, berth, label: "", is_lit: false }
    }
}

/// Squares that are waiting to be painted.
pub(super) struct Tray {
    wells: Mesh,
    icons: Mesh,
    over: Vec<Shape>,
    held: Option<Held>,
    scale: f32,
    count: usize,
    id: Id,
    /// Whether an empty square must be a widget, which is most of its cost.
    heeds_empty: bool,
}

pub(super) fn square(corner: egui::Pos2) -> Rect {
    Rect::from_min_size(corner, Vec2::splat(SIDE))
}

impl Tray {
    pub(super) fn new(ui: &Ui, name: &str, bench: &Bench<'_>) -> Self {
        let (held, [mut wells, mut icons]) = (
            DragAndDrop::payload(ui.ctx()).map(|held| *held),
            [Default::default(), bench.art.atlas()].map(Mesh::with_texture),
        );
        wells.reserve_vertices(256);
        wells.reserve_triangles(128);
        icons.reserve_vertices(64);
        icons.reserve_triangles(32);
        Self {
            wells,
            icons,
            over: Vec::new(),
            held,
            scale: ui.pixels_per_point(),
            count: 0,
            id: ui.id().with(name),
            heeds_empty: held.is_some() || is_read_out(ui),
        }
    }

    pub(super) fn brush(&mut self) -> Brush<'_> {
        Brush { mesh: &mut self.wells, scale: self.scale }
    }

    /// Small words in a corner of a square.
    pub(super) fn note(&mut self, ui: &Ui, rect: Rect, corner: Align2, words: String, colour: Color32) {
        let galley = ui.painter().layout_no_wrap(words, TINY, colour);
        let placed = corner.align_size_within_rect(galley.size(), rect.shrink(1.0));
        if corner != Align2::CENTER_CENTER {
            let mut ground = Mesh::default();
            ground.add_colored_rect(placed.expand2(vec2(0.5, 0.0)), SHADE);
            self.over.push(ground.into());
        }
        self.over.push(Shape::galley(placed.min, galley, colour));
    }

    /// Adds a square at the left end of `rect`, all of which answers to the mouse.
    pub(super) fn add(&mut self, ui: &Ui, rect: Rect, cell: Cell<'_>, bench: &mut Bench<'_>) -> Option<Response> {
        let (state, well) = (bench.view.state, square(rect.min).round_to_pixels(self.scale));
        let item = cell.item.and_then(|guid| Some((guid, state.weenie(guid)?)));
        self.count += 1;
        if item.is_none() && matches!(cell.berth, Berth::Slots(_)) {
            self.note(ui, well, Align2::CENTER_CENTER, cell.label.into(), BRASS.gamma_multiply(0.8));
        }
        if item.is_none() && !self.heeds_empty {
            self.brush().well(well, BRONZE);
            return None;
        }
        let response = ui.interact(
            rect,
            self.id.with(self.count),
            if item.is_some() { Sense::CLICK | Sense::DRAG } else { Sense::hover() },
        );
        named(&response, || match (cell.label, item) {
            (label, None) => format!("Empty {label}").trim_end().into(),
            ("", Some((_, weenie))) => item_name(weenie),
            (label, Some((_, weenie))) => format!("{label}: {}", item_name(weenie)),
        });
        let suits = |held: Held| matches!(cell.berth, Berth::Slots(slots) if state.weenie(held.guid).and_then(|it| it.valid_slots).is_some_and(|valid| valid & slots != 0));
        let edge = match () {
            () if response.contains_pointer() && (item.is_some() || self.held.is_some()) => Color32::WHITE,
            () if self.held.is_some_and(suits) => BETTER,
            () if cell.is_lit || item.is_some() && state.selection == cell.item => GOLD,
            () => BRONZE,
        };
        self.brush().well(well, edge);
        if let Some((guid, weenie)) = item {
            let is_away = state.awaited_item() == Some(guid) || self.held.is_some_and(|held| held.guid == guid);
            if let Some(place) = bench.art.icon(state.tables.icon(weenie)) {
                let inner = well.shrink(self.brush().hair());
                self.icons.add_rect_with_uv(
                    inner,
                    place,
                    Color32::WHITE.gamma_multiply(if is_away { 0.35 } else { 1.0 }),
                );
            }
            match weenie.count() {
                1 => {}
                count @ 10_000.. => {
                    self.note(ui, well, Align2::RIGHT_BOTTOM, format!("{}k", count / 1000), Color32::WHITE)
                }
                count => self.note(ui, well, Align2::RIGHT_BOTTOM, count.to_string(), Color32::WHITE),
            }
            bench.handle(&response, Held { guid, from: cell.berth });
        }
        if self.held.is_some() {
            bench.receive(&response, cell.berth, cell.item);
        }
        Some(response)
    }

    pub(super) fn paint(self, ui: &Ui) {
        ui.painter().extend([self.wells.into(), self.icons.into()].into_iter().chain(self.over));
    }
}

impl Bench<'_> {
    pub(super) fn attempt(&mut self, deed: impl Into<Option<Deed>>) {
        self.actions.extend(deed.into().map(Action::from));
    }

    /// Takes what is dropped on `response`.
    pub(super) fn receive(&mut self, response: &Response, berth: Berth, occupant: Option<u32>) {
        if let Some(held) = response.dnd_release_payload::<Held>() {
            let deed = self.hand.put(*held, berth, occupant, self.view.state);
            self.attempt(deed);
        }
    }

    /// Takes what is dropped anywhere else in a panel. It comes after the squares.
    pub(super) fn receive_in(&mut self, ui: &Ui, rect: Rect, berth: Berth) {
        if ui.input(|input| input.pointer.any_released())
            && ui.rect_contains_pointer(rect)
            && let Some(held) = DragAndDrop::take_payload::<Held>(ui.ctx())
        {
            let deed = self.hand.put(*held, berth, None, self.view.state);
            self.attempt(deed);
        }
    }

    fn handle(&mut self, response: &Response, held: Held) {
        let (state, Held { guid, from }) = (self.view.state, held);
        let is_main_pack = from == Berth::Pack(None);
        if response.drag_started_by(egui::PointerButton::Primary) && state.source.is_steered() && !is_main_pack {
            DragAndDrop::set_payload(&response.ctx, held);
        }
        match from {
            _ if !response.clicked() => {}
            _ if state.aiming().is_some() => self.actions.push(Wish::Select(Some(guid)).into()),
            Berth::Shortcut(index) => self.attempt((!response.double_clicked()).then_some(Deed::UseShortcut(index))),
            Berth::Pack(_) => {}
            Berth::Counter if response.double_clicked() || response.triple_clicked() => {
                self.hand.basket.add(guid, state)
            }
            Berth::Offered | Berth::Shown | Berth::Counter => self.attempt(Deed::Appraise(Some(guid))),
            _ if response.double_clicked() => self.attempt(Deed::Use(guid)),
            _ => {
                self.actions.push(Wish::Select(Some(guid)).into());
                self.attempt(state.examined.map(|_| Deed::Appraise(Some(guid))));
            }
        }
        let has_menu = !is_main_pack
            && menu_of(response, |ui| {
                let deed = self.hand.menu(ui, held, state);
                self.attempt(deed);
            });
        if response.hovered() && !has_menu && !DragAndDrop::has_any_payload(&response.ctx) {
            response.clone().on_hover_ui(|ui| self.tip(ui, held));
        }
    }

    fn tip(&self, ui: &mut Ui, Held { guid, from }: Held) {
        let Some((state, weenie)) = self.view.state.weenie(guid).map(|weenie| (self.view.state, weenie)) else {
            return;
        };
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.label(
            RichText::new(if from == Berth::Pack(None) { "Main pack".into() } else { item_name(weenie) }).color(GOLD),
        );
        let (filled, places) = state.fullness(guid, storm_state::Stowage::Item);
        let is_pack = matches!(from, Berth::Pack(_));
        let holder = state
            .spot(guid)
            .map(|spot| spot.holder())
            .filter(|&it| state.is_carried(it))
            .and_then(|it| state.weenie(it));
        let lines = [
            (places > 0 && is_pack).then(|| format!("{filled} of {places} places filled")),
            weenie.value.map(|value| format!("Value {}", grouped(value))),
            weenie.burden.map(|burden| format!("Burden {}", grouped(burden))),
            weenie.uses_left.map(|uses| format!("{uses} uses left")),
            holder.map(|pack| format!("In the {}", pack.name)),
            state.rival(guid).map(|worn| format!("Replaces your {}", item_name(&worn.weenie))),
            state
                .offer(Lot { guid, amount: Deed::ALL })
                .filter(|_| state.is_carried(guid))
                .map(|it| format!("Sells for {}", grouped(it))),
        ];
        let lines = Vec::from_iter(lines.into_iter().flatten());
        if !lines.is_empty() {
            ui.label(RichText::new(lines.join("\n")).small().color(FADED));
        }
    }

    /// So many squares, in rows that scroll. Only those in view are asked for.
    pub(super) fn grid(&mut self, ui: &mut Ui, name: &str, count: usize, cell: impl Fn(usize) -> Cell<'static>) {
        let columns = ((ui.available_width() - 8.0) / PITCH).max(1.0) as usize;
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().id_salt(name).auto_shrink(false).min_scrolled_height(PITCH);
        area.show_rows(ui, PITCH, count.div_ceil(columns), |ui, rows| {
            let (mut tray, first) = (Tray::new(ui, name, self), rows.start * columns);
            (tray.count, tray.id) = (first, Id::new(name));
            for index in first..(rows.end * columns).min(count) {
                let step = vec2((index % columns) as f32, ((index - first) / columns) as f32);
                tray.add(ui, square(ui.max_rect().min + step * PITCH), cell(index), self);
            }
            tray.paint(ui);
        });
    }

    /// First of all: takes over a drag that has begun in the world. Says whether there was one.
    pub(super) fn take_lifted(&mut self, context: &Context) -> bool {
        let is_held = |&guid: &u32| {
            self.view.state.is_loose(guid)
                && context.input(|it| it.pointer.primary_down() || it.pointer.primary_released())
        };
        let lifted = self.hand.lifted.take().filter(is_held);
        lifted.inspect(|&guid| DragAndDrop::set_payload(context, Held { guid, from: Berth::Ground })).is_some()
    }

    /// Last of all: shows what is being dragged, and lets go of it over the world.
    pub(super) fn carry(&mut self, context: &Context) {
        let Some((held, pointer)) = DragAndDrop::payload::<Held>(context).zip(context.pointer_latest_pos()) else {
            return;
        };
        let View { state, outlook, .. } = self.view;
        if context.input(|input| input.pointer.any_released()) {
            let is_over_world = context.layer_id_at(pointer) == Some(LayerId::background());
            let deed = is_over_world.then(|| self.hand.put_down(*held, outlook.hovered.map(|ring| ring.guid), state));
            self.attempt(deed.flatten());
        } else if let Some(weenie) = state.weenie(held.guid) {
            self.art.show_held(context, state.tables.icon(weenie), Rect::from_center_size(pointer, Vec2::splat(SIDE)));
        }
    }
}
