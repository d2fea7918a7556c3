//! The frames that panels sit in: where they are, and moving, resizing and closing them.

use egui::{Align2, Area, Color32, Context, CursorIcon, Id, Order, Rect, Sense, Shape, Ui, UiBuilder, Vec2, vec2};
use storm_settings::Places;

use crate::brush::drawn;
use crate::theme::{self, BRASS, BRONZE, FADED, GOLD, LEATHER};
use crate::widgets::{fitted, named};

const MARGIN: f32 = 8.0;
const TITLE_HEIGHT: f32 = 26.0;
const GRIP: f32 = 13.0;
const BANNER: Color32 = Color32::from_rgb(88, 40, 28);

/// A panel that can be moved and resized.
#[derive(Clone, Copy)]
pub(crate) struct Panel {
    /// Its key in the settings.
    pub(crate) name: &'static str,
    /// Until it is moved; as in [`Places`].
    pub(crate) usual: [f32; 4],
    pub(crate) least: [f32; 2],
    /// The most of the window's width and height that it takes until it is resized.
    pub(crate) most_share: [f32; 2],
}

impl Panel {
    pub(crate) const fn new(name: &'static str, usual: [f32; 4], least: [f32; 2]) -> Self {
        Self { name, usual, least, most_share: [1.0; 2] }
    }

    /// For one that is always there, and must leave a small window some room.
    pub(crate) const fn within(self, most_share: [f32; 2]) -> Self {
        Self { most_share, ..self }
    }
}

pub(crate) struct Frames<'a> {
    pub(crate) context: &'a Context,
    pub(crate) places: &'a mut Places,
}

/// The part of the window that panels keep to.
pub(crate) fn room_in(context: &Context) -> Rect {
    let screen = context.content_rect();
    Rect::from_min_size(
        screen.min + Vec2::splat(MARGIN),
        (screen.size() - Vec2::splat(2.0 * MARGIN)).max(Vec2::splat(1.0)),
    )
}

impl Frames<'_> {
    /// Within the window whatever the settings say, unless that is smaller than the panel can be.
    pub(crate) fn rect_of(&self, panel: Panel) -> Rect {
        let saved = self.places.get(panel.name).map(|place| place.map(|it| it as f32));
        let saved = saved.filter(|place| place.iter().all(|it| it.is_finite()));
        let ([x, y, width, height], room) = (saved.unwrap_or(panel.usual), room_in(self.context));
        let most = room.size() * if saved.is_some() { Vec2::splat(1.0) } else { panel.most_share.into() };
        let size = vec2(width, height).min(most).max(panel.least.into()).round();
        let offset = (room.size() - size).max(Vec2::ZERO) * vec2(x, y).clamp(Vec2::ZERO, Vec2::splat(1.0));
        Rect::from_min_size((room.min + offset).round(), size)
    }

    fn put(&mut self, panel: Panel, rect: Rect) {
        let room = room_in(self.context);
        let share = (rect.min - room.min) / (room.size() - rect.size()).max(Vec2::splat(1.0));
        let [x, y] = [share.x, share.y].map(|share| (f64::from(share.clamp(0.0, 1.0)) * 1e4).round() / 1e4);
        self.places.insert(panel.name.into(), [x, y, rect.width().round().into(), rect.height().round().into()]);
    }

    /// Lets the mouse change `rect` by dragging `handle`.
    fn handle(&mut self, ui: &Ui, panel: Panel, rect: Rect, handle: Rect, resizes: bool) {
        let (verb, id) = (if resizes { "Resize" } else { "Move" }, Id::new((panel.name, resizes)));
        let response = ui.interact(handle, id, Sense::DRAG);
        named(&response, || format!("{verb} {}", panel.name));
        if response.drag_started() {
            ui.data_mut(|data| data.insert_temp(id, rect));
        }
        if let Some((moved, start)) = response.total_drag_delta().zip(ui.data(|data| data.get_temp::<Rect>(id))) {
            let size = (start.size() + moved).max(panel.least.into()).min(room_in(self.context).max - start.min);
            self.put(panel, if resizes { Rect::from_min_size(start.min, size) } else { start.translate(moved) });
        }
        if resizes {
            response.on_hover_and_drag_cursor(CursorIcon::ResizeNwSe);
        }
    }

    /// `dress` draws the frame, and gives the part that moves it and the part that is left for `contents`.
    fn show(
        &mut self,
        panel: Panel,
        order: Order,
        dress: impl FnOnce(&Ui, Rect) -> [Rect; 2],
        contents: impl FnOnce(&mut Ui),
    ) {
        let rect = self.rect_of(panel);
        let area = Area::new(Id::new(panel.name)).order(order).fixed_pos(rect.min).constrain(false).fade_in(false);
        area.show(self.context, |ui| {
            ui.expand_to_include_rect(rect);
            let [handle, inner] = dress(ui, rect);
            self.handle(ui, panel, rect, handle, false);

            let mut inside = ui.new_child(UiBuilder::new().max_rect(inner));
            inside.shrink_clip_rect(inner.expand(2.0));
            contents(&mut inside);
            if order == Order::Middle || ui.rect_contains_pointer(rect) {
                ui.painter().add(drawn(ui, |brush| {
                    let corner = rect.max - Vec2::splat(3.0);
                    for step in [5.0, 9.0] {
                        brush.line(corner - vec2(step, 0.0), corner - vec2(0.0, step), 1.2, BRASS);
                    }
                }));
            }
            self.handle(ui, panel, rect, Rect::from_min_max(rect.max - Vec2::splat(GRIP), rect.max), true);
        });
    }

    /// With no title, and beneath those that have one. It is dragged by any part that has no other use.
    pub(crate) fn fixture(&mut self, panel: Panel, has_plate: bool, contents: impl FnOnce(&mut Ui)) {
        let dress = |ui: &Ui, rect: Rect| {
            if has_plate {
                ui.painter().add(drawn(ui, |brush| brush.plate(rect)));
            }
            [rect, rect.shrink(if has_plate { 7.0 } else { 0.0 })]
        };
        self.show(panel, Order::Background, dress, contents);
    }

    /// With a title. Says whether the user has closed it.
    pub(crate) fn window(&mut self, panel: Panel, title: &str, contents: impl FnOnce(&mut Ui)) -> bool {
        let mut is_closed = false;
        let dress = |ui: &Ui, rect: Rect| {
            let (bar, rest) = rect.split_top_bottom_at_y(rect.top() + TITLE_HEIGHT);
            let (words, cross) = bar.split_left_right_at_x(bar.right() - TITLE_HEIGHT);
            let button = ui.interact(cross, Id::new((panel.name, "close")), Sense::CLICK);
            named(&button, || format!("Close {}", panel.name));
            is_closed = button.clicked();
            ui.painter().add(drawn(ui, |brush| {
                brush.plate(rect);
                let banner = bar.shrink(3.0).with_max_y(bar.bottom());
                brush.shade(banner, BANNER, LEATHER);
                brush.fill(banner.with_min_y(bar.bottom() - brush.hair()), BRONZE);
            }));
            let colour = if button.hovered() { GOLD } else { FADED };
            ui.painter().text(cross.center(), Align2::CENTER_CENTER, "×", theme::bold(17.0), colour);
            fitted(
                ui,
                words.shrink2(vec2(11.0, 0.0)).translate(vec2(0.0, 1.0)),
                Align2::LEFT_CENTER,
                title,
                theme::bold(14.0),
                GOLD,
            );
            [words, rest.shrink2(vec2(9.0, 8.0))]
        };
        self.show(panel, Order::Middle, dress, contents);
        is_closed
    }
}

/// A box that is as large as what it holds, and stays where it is put.
pub(crate) fn dialog(context: &Context, name: &str, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    // Notices leave the target's place free.
    let gap = if corner == Align2::CENTER_TOP { 70.0 } else { MARGIN };
    let area = Area::new(Id::new(name)).order(Order::Foreground).anchor(corner, corner.to_sign() * -gap).fade_in(false);
    let before = context.memory(|memory| memory.area_rect(Id::new(name)));
    let shown = area.show(context, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let behind = ui.painter().add(Shape::Noop);
        let rect = egui::Frame::new().inner_margin(12).show(ui, contents).response.rect;
        ui.painter().set(behind, drawn(ui, |brush| brush.plate(rect)));
    });
    // It was placed by the size that it had.
    if before.is_some_and(|before| (before.size() - shown.response.rect.size()).length() > 1.0) {
        context.request_repaint();
    }
}
