//! Where the gamepad's pointer stops: on all that could be clicked in the last layout.

use egui::{DragAndDrop, Id, LayerId, Order, Pos2, Rect, Vec2, WidgetRect};

use crate::Screen;
use crate::dialogs::{ASKING, NOTICES};
use crate::widgets::TALLEST_BUTTON;

/// Being off to the side counts as so many times as far.
const SIDEWAYS_COST: f32 = 4.0;
/// And lying in another panel, as so many points.
const LEAVING_COST: f32 = 200.0;

/// Remembers which panels the pointer has seen.
#[derive(Default)]
pub struct Stops {
    known: Vec<LayerId>,
}

/// Lowest panel first, and within one in the order of its layout.
fn all(screen: &Screen) -> Vec<(LayerId, Rect)> {
    let context = screen.context();
    let is_dragging = DragAndDrop::has_any_payload(context);
    let is_stop = |WidgetRect { enabled, sense, interact_rect: rect, .. }: &&WidgetRect| {
        let is_empty_square = is_dragging && rect.width() == rect.height();
        *enabled
            && rect.is_positive()
            && rect.height() <= TALLEST_BUTTON
            && (sense.senses_click() || sense.is_focusable() || is_empty_square)
    };
    let layers = context.memory(|memory| Vec::from_iter(memory.layer_ids()));
    let mut stops = context.viewport(|viewport| {
        let widgets = layers.iter().flat_map(|&layer| viewport.prev_pass.widgets.get_layer(layer));
        Vec::from_iter(widgets.filter(is_stop).map(|it| (it.layer_id, it.interact_rect)))
    });
    stops.retain(|&(layer, rect)| context.layer_id_at(rect.center()) == Some(layer));
    stops
}

fn pixel_of(rect: Rect, screen: &Screen) -> [f64; 2] {
    let middle = rect.center() * screen.scale();
    [middle.x.into(), middle.y.into()]
}

impl Stops {
    /// Has every panel count as new.
    pub fn forget(&mut self) {
        self.known.clear();
    }

    /// A pixel in the topmost panel that has opened since the last call.
    pub fn landing(&mut self, screen: &Screen) -> Option<[f64; 2]> {
        let stops = all(screen);
        let mut layers = Vec::from_iter(stops.iter().map(|stop| stop.0));
        layers.dedup();
        let known = std::mem::replace(&mut self.known, layers);
        let is_new = |it: &&LayerId| it.order != Order::Background && it.id != Id::new(NOTICES) && !known.contains(it);
        let layer = *self.known.iter().rfind(is_new)?;
        let mut own = stops.iter().filter(|stop| stop.0 == layer).map(|stop| stop.1);
        let stop = match layer.order {
            _ if layer.id == Id::new(ASKING) => own.next_back(),
            // A window's first stop closes it.
            Order::Middle => own.clone().nth(1).or(own.next()),
            _ => own.next(),
        };
        stop.map(|rect| pixel_of(rect, screen))
    }

    /// The pixel of the next stop from the pixel `from`, going one `way` along an axis.
    pub fn next(screen: &Screen, from: [f64; 2], way: [f32; 2]) -> Option<[f64; 2]> {
        let (from, way) = (Pos2::new(from[0] as f32, from[1] as f32) / screen.scale(), Vec2::from(way));
        let here = screen.context().layer_id_at(from);
        let cost = |(layer, rect): (LayerId, Rect)| {
            let to = rect.clamp(from) - from;
            let leaving = if Some(layer) == here { 0.0 } else { LEAVING_COST };
            (to.dot(way) > 0.0).then(|| (to.dot(way) + SIDEWAYS_COST * to.dot(way.rot90()).abs() + leaving, rect))
        };
        all(screen).into_iter().filter_map(cost).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| pixel_of(it.1, screen))
    }
}
