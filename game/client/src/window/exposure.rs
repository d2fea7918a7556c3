//! Whether any of the window can be seen. No two desktops say so in the same way.

use std::time::{Duration, Instant};

use winit::event::WindowEvent;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;

/// A window that has lost the keyboard asks this often whether it has been put away, since no event says so.
const ASKING_PERIOD: Duration = Duration::from_millis(500);
/// A Wayland desktop asks for frames only of what it shows. One that has not for so long does not show the window.
const LONGEST_UNWANTED: Duration = Duration::from_secs(2);

pub(super) struct Exposure {
    is_occluded: bool,
    has_keyboard: bool,
    /// Minimised, unmapped, or on another workspace.
    is_put_away: bool,
    next_asking: Instant,
    is_on_wayland: bool,
    /// Since when the desktop has owed a request for the next frame.
    awaited_since: Option<Instant>,
    #[cfg(target_os = "linux")]
    x11: Option<x11::Mapping>,
}

impl Exposure {
    pub(super) fn new(window: &Window) -> Self {
        let handle = window.window_handle().ok().map(|handle| handle.as_raw());
        Self {
            is_occluded: false,
            has_keyboard: false,
            is_put_away: false,
            next_asking: Instant::now(),
            is_on_wayland: matches!(handle, Some(RawWindowHandle::Wayland(_))),
            awaited_since: None,
            #[cfg(target_os = "linux")]
            x11: handle.and_then(x11::Mapping::of),
        }
    }

    pub(super) fn event(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::Focused(has_keyboard) => self.has_keyboard = has_keyboard,
            WindowEvent::RedrawRequested if self.is_on_wayland => return self.awaited_since = None,
            WindowEvent::Resized(_) => {}
            _ => return,
        }
        (self.next_asking, self.awaited_since) = (Instant::now(), None);
    }

    pub(super) fn is_in_background(&self) -> bool {
        !self.has_keyboard
    }

    /// Just before a frame is shown.
    pub(super) fn present(&mut self, window: &Window) {
        if self.is_on_wayland && !self.has_keyboard && self.awaited_since.is_none() {
            window.pre_present_notify();
            window.request_redraw();
            self.awaited_since = Some(Instant::now());
        }
    }

    pub(super) fn is_hidden(&mut self, window: &Window) -> bool {
        let now = Instant::now();
        if self.has_keyboard {
            self.is_put_away = false;
        } else if now >= self.next_asking {
            (self.is_put_away, self.next_asking) = (self.ask(window), now + ASKING_PERIOD);
        }
        self.is_occluded || self.is_put_away || self.awaited_since.is_some_and(|since| now > since + LONGEST_UNWANTED)
    }

    fn ask(&self, window: &Window) -> bool {
        #[cfg(target_os = "linux")]
        if self.x11.as_ref().is_some_and(x11::Mapping::is_unmapped) {
            return true;
        }
        window.is_minimized() == Some(true)
    }
}

#[cfg(target_os = "linux")]
mod x11 {
    use winit::raw_window_handle::RawWindowHandle;
    use x11rb::protocol::xproto::{ConnectionExt, MapState};
    use x11rb::rust_connection::RustConnection;

    /// winit does not tell whether a window is mapped, so this asks on a connection of its own.
    pub(super) struct Mapping {
        connection: RustConnection,
        window: u32,
    }

    impl Mapping {
        pub(super) fn of(handle: RawWindowHandle) -> Option<Self> {
            let RawWindowHandle::Xlib(handle) = handle else { return None };
            Some(Self { connection: RustConnection::connect(None).ok()?.0, window: handle.window as u32 })
        }

        pub(super) fn is_unmapped(&self) -> bool {
            let attributes = self.connection.get_window_attributes(self.window).ok().and_then(|it| it.reply().ok());
            attributes.is_some_and(|it| it.map_state != MapState::VIEWABLE)
        }
    }
}
