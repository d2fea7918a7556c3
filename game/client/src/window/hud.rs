//! Joins the panels to the window: egui's input and output, and when they are laid out anew.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use egui::accesskit::{Node, NodeId, TreeUpdate};
use egui::epaint::ClippedShape;
use egui::{Context, PlatformOutput, Pos2, RawInput, Rect, Shape};
use storm_render::Overlay;
use storm_state::Outlook;
use storm_ui::{Figures, Interface, Status};
use tracing::Level;
use winit::event::WindowEvent;
use winit::window::Window;

use crate::trace::Probe;

/// Laying text out costs more than a whole frame, so text that only shows figures is kept for this long,
pub(super) const SLOW_REFRESH: Duration = Duration::from_millis(200);
/// and what follows things in the world, or the user's typing, for this long.
const FAST_REFRESH: Duration = Duration::from_millis(4);

/// What the panels read besides the game's state, kept between refreshes.
#[derive(Default)]
pub(super) struct Sheet {
    pub(super) outlook: Outlook,
    pub(super) status: Status,
    pub(super) figures: Figures,
}

/// The part of a refresh that needs no window, so that any thread may do it.
#[derive(Default)]
pub(super) struct Layout {
    pub(super) overlay: Overlay,
    context: Context,
    pub(super) input: RawInput,
    output: PlatformOutput,
    is_lively: bool,
}

impl Layout {
    /// `show` says whether anything moves or takes input.
    pub(super) fn run(&mut self, mut show: impl FnMut(&Context) -> bool) {
        let output = self.context.run_ui(std::mem::take(&mut self.input), |ui| self.is_lively = show(ui.ctx()));
        self.output = output.platform_output;
        self.overlay.textures.append(output.textures_delta);
        self.overlay.primitives = self.context.tessellate(output.shapes, output.pixels_per_point);
        self.overlay.pixels_per_point = output.pixels_per_point;
    }

    /// Until it is next due.
    pub(super) fn period(&self) -> Duration {
        if self.is_lively { FAST_REFRESH } else { SLOW_REFRESH }
    }

    /// The whole window, in points.
    pub(super) fn screen(&self) -> Rect {
        self.context.viewport_rect()
    }

    /// Puts `shapes` beneath all that has been laid out.
    pub(super) fn underlay(&mut self, shapes: Vec<Shape>) {
        let clip_rect = self.screen();
        let shapes = shapes.into_iter().map(|shape| ClippedShape { clip_rect, shape }).collect();
        self.overlay.primitives.splice(..0, self.context.tessellate(shapes, self.overlay.pixels_per_point));
    }
}

pub(super) struct Hud {
    pub(super) layout: Layout,
    egui: egui_winit::State,
    next_refresh: Instant,
    /// Set for the frame in which a box is laid out, and cannot yet take what is typed.
    is_opening: bool,
    /// What the probe last printed.
    listed: String,
}

impl Hud {
    /// For a renderer that has none of its textures yet.
    pub(super) fn new(window: &Window) -> Self {
        let (context, scale) = (Context::default(), Some(window.scale_factor() as f32));
        context.set_theme(egui::Theme::Dark);
        Self {
            layout: Layout { context: context.clone(), ..Layout::default() },
            egui: egui_winit::State::new(context, egui::ViewportId::ROOT, window, scale, None, None),
            next_refresh: Instant::now(),
            is_opening: false,
            listed: String::new(),
        }
    }

    /// Whether a field of text has the keyboard.
    pub(super) fn is_editing(&self) -> bool {
        self.egui.egui_ctx().egui_wants_keyboard_input()
    }

    /// Whether a panel is under this pixel.
    pub(super) fn is_over(&self, interface: &Interface, pixel: Option<[f64; 2]>) -> bool {
        let scale = self.egui.egui_ctx().pixels_per_point();
        pixel.is_some_and(|[x, y]| interface.covers(Pos2::new(x as f32, y as f32) / scale))
    }

    pub(super) fn pass_on(&mut self, window: &Window, event: &WindowEvent) {
        let _ = self.egui.on_window_event(window, event);
    }

    /// The user is doing something to a panel.
    pub(super) fn hurry(&mut self) {
        self.next_refresh = self.next_refresh.min(Instant::now() + FAST_REFRESH);
    }

    /// A panel has just been opened or closed.
    pub(super) fn reopen(&mut self) {
        (self.next_refresh, self.is_opening) = (Instant::now(), true);
    }

    pub(super) fn is_due(&self) -> bool {
        Instant::now() >= self.next_refresh
    }

    /// As JSON: each one's name, with its middle in pixels and whether it has the keyboard.
    fn list_widgets(&mut self, tree: &TreeUpdate, scale: f32) {
        let entry = |(id, node): &(NodeId, Node)| {
            let (name, area) = (node.label().or(node.placeholder()).or(node.value())?, node.bounds()?);

            let [x, y] = [area.x0 + area.x1, area.y0 + area.y1].map(|sum| (sum * f64::from(scale) / 2.0) as i32);
            Some((name.to_owned(), (x, y, *id == tree.focus)))
        };
        // A new panel is first laid out unseen and disabled, to find its size.
        let listed = serde_json::json!(
            tree.nodes.iter().filter(|(_, node)| !node.is_disabled()).filter_map(entry).collect::<BTreeMap<_, _>>()
        )
        .to_string();
        if std::mem::replace(&mut self.listed, listed) != self.listed {
            tracing::debug!(target: Probe::Widgets.target(), "widgets: {}", self.listed);
        }
    }

    /// Gives the layout its input.
    pub(super) fn begin_refresh(&mut self, window: &Window) {
        self.layout.input = self.egui.take_egui_input(window);
        if self.is_opening {
            self.egui.egui_input_mut().events = std::mem::take(&mut self.layout.input.events);
        }
        if tracing::enabled!(target: Probe::Widgets.target(), Level::DEBUG) {
            self.layout.context.enable_accesskit();
        }
    }

    /// Once the layout has run, does what that asks of the window.
    pub(super) fn end_refresh(&mut self, window: &Window) {
        let (mut output, scale) = (std::mem::take(&mut self.layout.output), self.layout.overlay.pixels_per_point);
        output.accesskit_update.take().inspect(|tree| self.list_widgets(tree, scale));
        self.egui.handle_platform_output(window, output);
        self.next_refresh =
            Instant::now() + if std::mem::take(&mut self.is_opening) { FAST_REFRESH } else { self.layout.period() };
    }
}
