//! The window: events in, frames out.

mod bridge;
mod cabin;
mod first_start;
mod gamepad;
mod hold;
mod hud;
mod keyboard;
mod motion;
mod mouse;
mod options;
mod outlines;
mod pace;
mod pad;
mod preferences;

mod running;
mod screenshot;
mod sound;

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use storm_launch::Launch;
use storm_link::Replay;
use storm_measure::FlightRecorder;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::{Fullscreen, Window, WindowId};

pub(crate) use self::cabin::Cabin;
pub(crate) use self::options::Options;
use self::preferences::Preferences;
use self::running::Running;
use crate::common::Common;
use crate::credentials::Credentials;
use crate::desktop::{self, NoDesktop};
use crate::tour;

/// What the window starts with.
pub(crate) enum Opening {
    Offline,
    /// Without a password, the connect screen asks for one.
    Connect(Credentials),
    Replay(Box<Replay>),
}

struct App<'a> {
    common: &'a Common,
    options: &'a Options,
    /// Until the platform allows a window.
    start: Option<(Launch, Preferences, Opening)>,
    running: Option<Running>,
    recorder: Option<FlightRecorder>,
    outcome: Result<()>,
}

fn fullscreen(is_on: bool) -> Option<Fullscreen> {
    is_on.then_some(Fullscreen::Borderless(None))
}

impl App<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some((launch, preferences, opening)) = self.start.take() else { return Ok(()) };
        let left = preferences.settings.window;
        let attributes = Window::default_attributes()
            .with_title("Portalstorm")
            .with_inner_size(LogicalSize::new(left.width, left.height))
            .with_maximized(left.maximised)
            .with_fullscreen(fullscreen(preferences.settings.graphics.fullscreen));
        // Wayland's desktops know a window by this alone. It is also X11's class.
        #[cfg(target_os = "linux")]
        let attributes =
            winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "portalstorm", "portalstorm");
        let window = Arc::new(event_loop.create_window(attributes).context("could not open a window")?);
        self.running = Some(Running::open(window, launch, preferences, opening, self.common, self.options)?);
        Ok(())
    }

    fn frame(&mut self) -> Result<()> {
        let Some(running) = &mut self.running else { return Ok(()) };
        running.frame(self.recorder.as_mut()).or_else(|error| running.recover(error))?;
        self.running = self.running.take().map(Running::reopen_if_due).transpose()?;
        Ok(())
    }

    fn attempt(&mut self, event_loop: &ActiveEventLoop, step: impl FnOnce(&mut Self) -> Result<()>) {
        if !event_loop.exiting()
            && let Err(error) = step(self)
        {
            self.outcome = Err(error);
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        event_loop.set_control_flow(ControlFlow::Poll);
        self.attempt(event_loop, |app| app.open(event_loop));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.running.iter_mut().for_each(|running| running.event(&event));
        // While a window is being dragged or resized, these systems run a loop of their own, which never waits.
        if cfg!(any(windows, target_os = "macos")) && matches!(event, WindowEvent::Resized(_) | WindowEvent::Moved(_)) {
            self.attempt(event_loop, Self::frame);
        }
        if self.running.as_ref().is_some_and(Running::is_over) {
            event_loop.exit();
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(running), DeviceEvent::MouseMotion { delta }) = (&mut self.running, event) {
            running.raw_motion(delta);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.attempt(event_loop, Self::frame);
        if self.running.as_ref().is_some_and(Running::is_over) {
            event_loop.exit();
        }
    }

    /// The surface must go while the connection to the display is still open. After Cmd+Q on macOS, nothing else runs.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        let is_sound = self.outcome.is_ok();
        let closed = self.running.take().map_or(Ok(()), |running| running.close(is_sound));
        if is_sound {
            self.outcome = closed.and_then(|()| self.recorder.take().map_or(Ok(()), FlightRecorder::finish));
        }
    }
}

pub(crate) fn run(common: &Common, options: &Options, opening: Opening) -> Result<()> {
    #[cfg(windows)]
    crate::fatal::close_own_console();
    let mut preferences = Preferences::load(common, options)?;
    let launch = common.launch()?;
    let event_loop = match desktop::event_loop() {
        Ok(event_loop) => event_loop,
        Err(NoDesktop::NoDisplay(why)) if matches!(opening, Opening::Offline) => {
            preferences.take_warnings().for_each(drop);
            return tour::run(common, &launch, why);
        }
        Err(why) if matches!(opening, Opening::Offline) => return Err(why.into()),
        Err(why) => bail!("{why}; --headless needs no window"),
    };
    let recorder = options.record_flight.as_deref().map(FlightRecorder::new).transpose()?;
    let mut app =
        App { common, options, start: Some((launch, preferences, opening)), running: None, recorder, outcome: Ok(()) };
    event_loop.run_app(&mut app)?;
    app.outcome
}
