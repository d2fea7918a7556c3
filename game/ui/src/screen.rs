//! The interface as meshes, kept from frame to frame. It needs no window.
//!
//! Laying the panels out costs more than a whole frame of the world, so that is done only when [`Screen::is_due`].
//! Every frame calls [`Screen::follow`], which allocates nothing.

use std::time::{Duration, Instant};

use egui::epaint::{ClippedShape, Primitive};
use egui::{
    ClippedPrimitive, Context, CursorIcon, LayerId, Mesh, PlatformOutput, Pos2, RawInput, Shape, TexturesDelta,
};
use storm_geometry::CellId;

use crate::live::{Glyphs, Live};
use crate::{Action, Choices, Interface, View, things};

/// However much changes, layouts are this far apart.
const LEAST_PERIOD: Duration = Duration::from_millis(4);
/// A window of more pixels than this in height has a larger interface, in proportion.
const USUAL_HEIGHT: f32 = 864.0;
/// The desktop's own scale counts only as far as it leaves so many points in height.
const LEAST_HEIGHT: f32 = 720.0;

/// All that the panels show and that can change with no input.
#[derive(Clone, Copy, PartialEq)]
struct Digest {
    revision: u64,
    selection: Option<u32>,
    is_flying: bool,
    refusal: Option<usize>,
    loading: Option<[usize; 2]>,
    is_picking: bool,
    /// While the map is open: the player's cell, whether that is underground, and the rooms in its plan.
    mapped: Option<(CellId, bool, usize)>,
}

impl Digest {
    fn of(interface: &Interface, View { state, outlook, status, .. }: View<'_>) -> Self {
        let place = outlook.place.filter(|_| interface.map.is_open);
        Self {
            revision: state.revision(),
            selection: state.selection,
            is_flying: outlook.is_flying,
            refusal: outlook.refusal.as_ref().map(String::len),
            loading: status.loading,
            is_picking: status.folders.is_picking,
            mapped: place.map(|it| (it.cell, outlook.is_underground, outlook.plans.of(it.cell.landblock()).len())),
        }
    }
}

/// Lays an [`Interface`] out for one renderer, whose textures it keeps track of.
#[derive(Default)]
pub struct Screen {
    context: Context,
    glyphs: Glyphs,
    /// Input that is kept for the next layout.
    later: Vec<egui::Event>,
    /// Each with its place among the primitives.
    live: Vec<(usize, Live)>,
    shown: Option<Digest>,
    last: Option<Instant>,
    /// When input or a panel's timer wants another layout.
    due: Option<Instant>,
    cursor: CursorIcon,
}

/// What a layout gives besides its meshes.
pub struct Output {
    /// For the renderer.
    pub textures: TexturesDelta,
    /// For the window.
    pub platform: PlatformOutput,
}

/// Pixels for each point, in eighths so that resizing a window does not draw its letters anew at every step.
fn scale_for(pixels_high: f32, of_desktop: f32, per_cent: u32) -> f32 {
    let suited = of_desktop.max(pixels_high / USUAL_HEIGHT).min(pixels_high / LEAST_HEIGHT).max(1.0);
    (suited * per_cent as f32 * 0.08 + 0.01).floor() / 8.0
}

/// egui looks for what was pressed where the pointer is at the end of its input. In a slow frame a quick drag would miss
/// its handle, so what moves away from a press waits for the next layout.
fn before_first_drag(events: &[egui::Event]) -> usize {
    let mut press = None;
    let drags = |event: &egui::Event| match *event {
        egui::Event::PointerButton { pos, pressed, .. } => {
            press = pressed.then_some(pos);
            false
        }
        egui::Event::PointerMoved(pos) => press.is_some_and(|press| press != pos),
        _ => false,
    };
    events.iter().position(drags).unwrap_or(events.len())
}

impl Screen {
    /// For whatever turns a window's events into egui's.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Asks for a layout within this time, because of input or of something else that no [`View`] shows.
    pub fn wake(&mut self, within: Duration) {
        self.due = self.due.into_iter().chain(Instant::now().checked_add(within)).min();
    }

    /// Whether the panels must be laid out again.
    pub fn is_due(&self, interface: &Interface, view: View<'_>, now: Instant) -> bool {
        self.last.is_none_or(|last| now >= last + LEAST_PERIOD)
            && (self.due.is_some_and(|due| now >= due) || self.shown != Some(Digest::of(interface, view)))
    }

    /// Replaces `primitives`. The meshes that [`Self::follow`] fills are among them.
    pub fn lay_out(
        &mut self,
        mut input: RawInput,
        interface: &mut Interface,
        view: View<'_>,
        choices: &mut Choices<'_>,
        actions: &mut Vec<Action>,
        primitives: &mut Vec<ClippedPrimitive>,
    ) -> Output {
        let (of_desktop, start) = (input.viewport().native_pixels_per_point.unwrap_or(1.0), Instant::now());
        let pixels_high = input.screen_rect.map(|screen| screen.height() * of_desktop * self.context.zoom_factor());
        input.events.splice(..0, self.later.drain(..));
        self.later = input.events.split_off(before_first_drag(&input.events));
        let output = self.context.run_ui(input, |ui| {
            interface.show(ui.ctx(), view, choices, actions);
            self.glyphs.keep_up(ui.ctx());
        });
        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        (self.last, self.due) = (Some(start), delay.and_then(|delay| start.checked_add(delay)));
        if !self.later.is_empty() {
            self.due = Some(start);
        }
        (self.shown, self.cursor) = (Some(Digest::of(interface, view)), output.platform_output.cursor_icon);
        let scale = pixels_high.map(|pixels| scale_for(pixels, of_desktop, choices.window.interface_scale));
        // A slider that changed its own size would run away from the pointer.
        if let Some(scale) = scale.filter(|&it| (it - output.pixels_per_point).abs() > 0.01 && !self.is_held()) {
            self.context.set_zoom_factor(scale / of_desktop);
            self.due = Some(start);
        }
        let old = std::mem::replace(primitives, self.context.tessellate(output.shapes, output.pixels_per_point));
        self.adopt_live(old, primitives);
        Output { textures: output.textures_delta, platform: output.platform_output }
    }

    /// Puts a mesh in each place that a panel has reserved, with room for all that it can come to hold.
    fn adopt_live(&mut self, mut old: Vec<ClippedPrimitive>, new: &mut [ClippedPrimitive]) {
        let taken = self.live.drain(..).filter_map(|(index, _)| Some(std::mem::take(mesh_at(&mut old, index)?)));
        let mut spare = Vec::from_iter(taken).into_iter();
        for (index, ClippedPrimitive { primitive, .. }) in new.iter_mut().enumerate() {
            let Primitive::Callback(reserved) = primitive else { continue };
            let Some(&live) = reserved.callback.downcast_ref::<Live>() else { continue };
            let mut mesh = spare.next().unwrap_or_default();
            mesh.vertices.clear();
            mesh.indices.clear();
            mesh.reserve_vertices(4 * live.quads());
            mesh.reserve_triangles(2 * live.quads());
            *primitive = Primitive::Mesh(mesh);
            self.live.push((index, live));
        }
    }

    /// Draws what follows the world into the `primitives` of the last layout.
    pub fn follow(&mut self, view: View<'_>, primitives: &mut [ClippedPrimitive]) {
        for &(index, live) in &self.live {
            mesh_at(primitives, index).into_iter().for_each(|mesh| live.draw(mesh, &mut self.glyphs, view));
        }
    }

    /// The places of the primitives that [`Self::follow`] changes, in order.
    pub fn followed(&self) -> impl Iterator<Item = usize> {
        self.live.iter().map(|live| live.0)
    }

    /// Puts `shapes` beneath all that has been laid out.
    pub fn underlay(&mut self, shapes: Vec<Shape>, primitives: &mut Vec<ClippedPrimitive>) {
        let clip_rect = self.context.viewport_rect();
        let shapes = shapes.into_iter().map(|shape| ClippedShape { clip_rect, shape }).collect();
        let added = self.context.tessellate(shapes, self.scale());
        self.live.iter_mut().for_each(|live| live.0 += added.len());
        primitives.splice(..0, added);
    }

    /// Pixels for each point, as last laid out.
    pub fn scale(&self) -> f32 {
        if self.last.is_some() { self.glyphs.scale } else { 1.0 }
    }

    /// Whether a panel is under this pixel.
    pub fn covers(&self, [x, y]: [f64; 2]) -> bool {
        let layer = self.context.layer_id_at(Pos2::new(x as f32, y as f32) / self.scale());
        layer.is_some_and(|layer| layer != LayerId::background())
    }

    /// Whether a button that went down on a panel is still down, or something is being dragged.
    pub fn is_held(&self) -> bool {
        self.context.egui_is_using_pointer() || egui::DragAndDrop::has_any_payload(&self.context)
    }

    /// What suits the widget or the object that is pointed at.
    pub fn cursor(&self, View { state, outlook, .. }: View<'_>) -> CursorIcon {
        if state.aiming().is_some() {
            return CursorIcon::Cell;
        }
        let hovered = outlook.hovered.and_then(|ring| state.objects.get(ring.guid));
        hovered.filter(|_| self.cursor == CursorIcon::Default).map_or(self.cursor, |it| things::cursor_for(&it.weenie))
    }
}

fn mesh_at(primitives: &mut [ClippedPrimitive], index: usize) -> Option<&mut Mesh> {
    match &mut primitives.get_mut(index)?.primitive {
        Primitive::Mesh(mesh) => Some(mesh),
        Primitive::Callback(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use egui::{Event, PointerButton, pos2};

    use super::before_first_drag;

    #[test]
    fn a_drag_waits_for_its_press_to_be_seen_and_a_click_does_not() {
        let moved = |x| Event::PointerMoved(pos2(x, 0.0));
        let button = |pressed| Event::PointerButton {
            pos: pos2(1.0, 0.0),
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        assert_eq!(before_first_drag(&[moved(1.0), button(true), moved(30.0), button(false)]), 2);
        assert_eq!(before_first_drag(&[moved(1.0), button(true), moved(1.0), button(false), moved(30.0)]), 5);
    }
}
