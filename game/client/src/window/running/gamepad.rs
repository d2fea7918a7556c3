//! What the pad's orders do to an open window. Its pointer works the panels and the world as the mouse does.

use std::time::Duration;

use storm_settings::KeyAction;
use storm_ui::Stops;
use ultraviolet::Vec2;
use winit::event::ElementState::{self, Pressed, Released};
use winit::event::{DeviceId, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};

use super::{Game, Running};
use crate::window::pad::{Job, Mode, Order, Pad, Signals, Situation, listen};

/// At full tilt, in heights of the window a second.
const POINTER_SPEED: f32 = 1.1;
/// Likewise.
const SCROLLING_SPEED: f32 = 1.2;
/// Where the panels are told that the pointer is while there is none.
const NOWHERE: [f64; 2] = [-1000.0; 2];

#[derive(Default)]
pub(super) struct Gamepad {
    pub(super) pad: Pad,
    /// Once the setting has been on.
    signals: Option<Signals>,
    /// In the last frame.
    had_focus: bool,
    /// The pad's, as the window last followed it.
    mode: Mode,
    /// Where the pad last put it, in pixels.
    pointer: Option<[f64; 2]>,
    stops: Stops,
    /// Where the desktop last said that the mouse is. Some say so again whenever the cursor's shape changes.
    mouse: Option<[f64; 2]>,
}

impl Gamepad {
    /// Says whether an event of the desktop's is to count. The pad gives way to the keyboard and the mouse.
    pub(super) fn admits(&mut self, event: &WindowEvent) -> bool {
        match *event {
            WindowEvent::CursorMoved { position, .. }
                if self.mouse.replace(position.into()) == Some(position.into()) =>
            {
                return self.mode == Mode::Idle;
            }
            WindowEvent::CursorMoved { .. }
            | WindowEvent::MouseInput { .. }
            | WindowEvent::KeyboardInput { is_synthetic: false, .. } => self.pad.give_way(),
            _ => {}
        }
        true
    }
}

impl Running {
    /// Before a frame.
    pub(super) fn read_gamepad(&mut self) {
        let Game { gamepad, preferences, window, .. } = &mut self.game;
        let is_on = preferences.settings.input.gamepad;
        if is_on && gamepad.signals.is_none() {
            gamepad.signals = Some(listen());
        }
        // What has piled up by the time that the focus comes was meant for another window.
        let has_focus = is_on && window.has_focus();
        gamepad.pad.heed(std::mem::replace(&mut gamepad.had_focus, has_focus) && has_focus);
        self.follow_gamepad();
        while let Some((number, signal)) = self.game.gamepad.signals.as_ref().and_then(|it| it.try_recv().ok()) {
            let order = self.game.gamepad.pad.hear(number, signal);
            self.follow_gamepad();
            order.into_iter().for_each(|order| self.obey(order));
            self.follow_gamepad();
        }
        self.glide();
    }

    /// Keeps the pad, the pointer and the panels' hints in step.
    fn follow_gamepad(&mut self) {
        let is_typing = self.is_typing();
        let Game { gamepad, interface, play, mouse, sheet, window, .. } = &mut self.game;
        let state = &play.mirror.state;
        gamepad.pad.follow(Situation {
            is_boxed: is_typing || interface.menu.is_open || interface.is_welcoming,
            windows: interface.windows(state) + usize::from(state.aiming().is_some()),
        });
        let (mode, has_lost_click) = (gamepad.pad.mode(), gamepad.pad.take_lost_click());
        let old = std::mem::replace(&mut gamepad.mode, mode);
        sheet.status.gamepad.is_in_use = mode != Mode::Idle;
        if mode != old {
            mouse.look(mouse.is_looking() && mode != Mode::Pointing);
            window.set_cursor_visible(mode == Mode::Idle && !mouse.is_looking());
            self.hud.screen.wake(Duration::ZERO);
        }
        if has_lost_click {
            // Letting go of an item where it is might drop it on the ground.
            egui::DragAndDrop::clear_payload(self.hud.screen.context());
            self.hud.screen.context().stop_dragging();
            self.put_pointer_away();
            self.bridge.pass_on(&self.game.window, &click(MouseButton::Left, Released), &mut self.hud.screen);
        }
        match mode {
            _ if mode == old => {}
            Mode::Pointing => self.take_up_pointer(old),
            Mode::Playing => self.put_pointer_away(),
            Mode::Idle => {}
        }
    }

    /// One who has just used the mouse goes on from where that is.
    fn take_up_pointer(&mut self, old: Mode) {
        let Game { gamepad, mouse, size, .. } = &mut self.game;
        let of_mouse = mouse.cursor.filter(|_| old == Mode::Idle && gamepad.pointer.is_some());
        let start = of_mouse.or(gamepad.pointer).unwrap_or(size.map(|side| f64::from(side) / 2.0));
        gamepad.stops.forget();
        let landing = gamepad.stops.landing(&self.hud.screen).filter(|_| of_mouse.is_none());
        self.point_at(landing.unwrap_or(start));
    }

    fn put_pointer_away(&mut self) {
        self.bridge.pass_on(&self.game.window, &moved(NOWHERE), &mut self.hud.screen);
        self.game.mouse.cursor = None;
    }

    fn point_at(&mut self, pixel: [f64; 2]) {
        let pixel = [0, 1].map(|axis| pixel[axis].min(f64::from(self.game.size[axis]) - 1.0).max(0.0));
        self.game.gamepad.pointer = Some(pixel);
        self.route(&moved(pixel));
    }

    fn pointer_pixel(&self) -> [f64; 2] {
        self.game.mouse.cursor.or(self.game.gamepad.pointer).unwrap_or_default()
    }

    fn glide(&mut self) {
        let Game { gamepad, play, size, .. } = &self.game;
        let ([way, scrolled], [x, y], height) = (gamepad.pad.glide(play.seconds), self.pointer_pixel(), size[1] as f32);
        if way != Vec2::zero() {
            let way = way * height * POINTER_SPEED;
            self.point_at([x + f64::from(way.x), y - f64::from(way.y)]);
        }
        if scrolled.y != 0.0 {
            let delta = MouseScrollDelta::PixelDelta([0.0, scrolled.y * height * SCROLLING_SPEED].into());
            self.route(&WindowEvent::MouseWheel { device_id: DeviceId::dummy(), delta, phase: TouchPhase::Moved });
        }
        let (pixel, Game { gamepad, sheet, size, .. }) = (self.pointer_pixel(), &mut self.game);
        let shares = [0, 1].map(|axis| pixel[axis] as f32 / size[axis].max(1) as f32);
        sheet.status.gamepad.pointer = (gamepad.mode == Mode::Pointing).then_some(shares);
    }

    /// After a layout: the pointer goes to a panel that has just opened.
    pub(super) fn land_pointer(&mut self) {
        let gamepad = &mut self.game.gamepad;
        if gamepad.mode != Mode::Idle {
            // egui shows it whenever it first learns where a pointer is.
            self.game.window.set_cursor_visible(false);
        }
        if gamepad.mode == Mode::Pointing
            && let Some(pixel) = gamepad.stops.landing(&self.hud.screen).filter(|_| !gamepad.pad.is_doing(Job::Click))
        {
            self.point_at(pixel);
        }
    }

    fn obey(&mut self, order: Order) {
        let Order::Do(job) = order else { return self.route(&click(MouseButton::Left, Released)) };
        let has_popup = egui::Popup::is_any_open(self.hud.screen.context());
        match job {
            Job::Key(KeyAction::Stop) => self.game.keyboard.stop_autorun(),
            Job::Cancel if has_popup || self.is_typing() => self.bridge.tap(egui::Key::Escape, &mut self.hud.screen),
            Job::Cancel => {
                self.act(KeyAction::Menu, None);
                (self.game.interface.menu.is_open, self.game.interface.menu.rebinding) = (false, None);
            }
            Job::Proceed if self.is_typing() => self.bridge.tap(egui::Key::Enter, &mut self.hud.screen),
            Job::Proceed => self.act(KeyAction::Options, None),
            Job::Key(_) if self.is_typing() => {}
            Job::Key(KeyAction::Autorun) => self.game.keyboard.switch_autorun(),
            Job::Key(action) => self.act(action, None),
            Job::Click => self.route(&click(MouseButton::Left, Pressed)),
            Job::DoubleClick => [Pressed, Released, Pressed, Released]
                .into_iter()
                .for_each(|state| self.route(&click(MouseButton::Left, state))),
            Job::RightClick => {
                [Pressed, Released].into_iter().for_each(|state| self.route(&click(MouseButton::Right, state)));
                self.game.mouse.look(false);
            }
            Job::Hop(way) => {
                let next = Stops::next(&self.hud.screen, self.pointer_pixel(), way.map(f32::from));
                next.into_iter().for_each(|pixel| self.point_at(pixel));
            }
            Job::SwitchPointer => {}
        }
    }
}

fn moved(pixel: [f64; 2]) -> WindowEvent {
    WindowEvent::CursorMoved { device_id: DeviceId::dummy(), position: pixel.into() }
}

fn click(button: MouseButton, state: ElementState) -> WindowEvent {
    WindowEvent::MouseInput { device_id: DeviceId::dummy(), state, button }
}
