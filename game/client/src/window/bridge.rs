//! Joins the interface to the window: events in; the cursor, the clipboard and the probe's list of widgets out.

use std::collections::BTreeMap;
use std::time::Duration;

use egui::accesskit::{Node, NodeId, TreeUpdate};
use egui::{CursorIcon, RawInput};
use storm_ui::Screen;
use tracing::Level;
use winit::event::WindowEvent;
use winit::window::{CursorIcon as Cursor, Window};

use super::hud::{Hud, SLOW_REFRESH};
use crate::trace::Probe;

pub(super) struct Bridge {
    egui: egui_winit::State,
    /// Set for the frame in which a box is laid out, and cannot yet take what is typed.
    is_opening: bool,
    cursor: CursorIcon,
    /// What the probe last printed.
    listed: String,
}

impl Bridge {
    pub(super) fn new(window: &Window, screen: &Screen) -> Self {
        let (context, scale) = (screen.context().clone(), Some(window.scale_factor() as f32));
        let egui = egui_winit::State::new(context, egui::ViewportId::ROOT, window, scale, None, None);
        Self { egui, is_opening: false, cursor: CursorIcon::Default, listed: String::new() }
    }

    /// Whether a field of text has the keyboard.
    pub(super) fn is_editing(&self) -> bool {
        self.egui.egui_ctx().text_edit_focused()
    }

    pub(super) fn pass_on(&mut self, window: &Window, event: &WindowEvent, screen: &mut Screen) {
        let _ = self.egui.on_window_event(window, event);
        if !self.egui.egui_input().events.is_empty()
            || matches!(event, WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. })
        {
            screen.wake(Duration::ZERO);
        }
    }

    /// Presses a key for the gamepad, and lets it go.
    pub(super) fn tap(&mut self, key: egui::Key, screen: &mut Screen) {
        let event = |pressed| egui::Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Default::default(),
        };
        self.egui.egui_input_mut().events.extend([true, false].map(event));
        screen.wake(Duration::ZERO);
    }

    /// A key has just opened or closed a panel.
    pub(super) fn reopen(&mut self, screen: &mut Screen) {
        self.is_opening = true;
        screen.wake(Duration::ZERO);
    }

    /// As JSON: each one's name, with its middle in pixels and whether it has the keyboard.
    fn list_widgets(&mut self, tree: &TreeUpdate, scale: f32) {
        let entry = |(id, node): &(NodeId, Node)| {
            let (name, area) = (node.label().or(node.placeholder()).or(node.value())?, node.bounds()?);
            let [x, y] = [area.x0 + area.x1, area.y0 + area.y1].map(|sum| (sum * f64::from(scale) / 2.0) as i32);
            Some((name.to_owned(), (x, y, *id == tree.focus)))
        };
        // A new panel is first laid out unseen and disabled, to find its size.
        let all = BTreeMap::from_iter(tree.nodes.iter().filter(|(_, node)| !node.is_disabled()).filter_map(entry));
        if std::mem::replace(&mut self.listed, serde_json::json!(all).to_string()) != self.listed {
            tracing::debug!(target: Probe::Widgets.target(), "widgets: {}", self.listed);
        }
    }

    /// For a layout.
    pub(super) fn take_input(&mut self, window: &Window) -> RawInput {
        let mut input = self.egui.take_egui_input(window);
        if self.is_opening {
            self.egui.egui_input_mut().events = std::mem::take(&mut input.events);
        }
        if tracing::enabled!(target: Probe::Widgets.target(), Level::DEBUG) {
            self.egui.egui_ctx().enable_accesskit();
        }
        input
    }

    /// Once a layout has run, does what that asks of the window.
    pub(super) fn finish(&mut self, window: &Window, Hud { screen, platform, .. }: &mut Hud) {
        let mut output = std::mem::take(platform);
        if let Some(tree) = output.accesskit_update.take() {
            self.list_widgets(&tree, screen.scale());
            // The radar's name counts what has moved since.
            screen.wake(SLOW_REFRESH);
        }
        // The cursor also follows the world, between layouts.
        output.cursor_icon = CursorIcon::Default;
        self.egui.handle_platform_output(window, output);
        if std::mem::take(&mut self.is_opening) {
            screen.wake(Duration::ZERO);
        }
    }

    pub(super) fn show_cursor(&mut self, window: &Window, cursor: CursorIcon) {
        if std::mem::replace(&mut self.cursor, cursor) != cursor {
            window.set_cursor(match cursor {
                CursorIcon::Text => Cursor::Text,
                CursorIcon::PointingHand => Cursor::Pointer,
                CursorIcon::Grab => Cursor::Grab,
                CursorIcon::Grabbing => Cursor::Grabbing,
                CursorIcon::Crosshair => Cursor::Crosshair,
                CursorIcon::Cell => Cursor::Cell,
                CursorIcon::Help => Cursor::Help,
                CursorIcon::ResizeNwSe => Cursor::NwseResize,
                CursorIcon::ResizeHorizontal => Cursor::EwResize,
                _ => Cursor::Default,
            });
        }
    }
}
