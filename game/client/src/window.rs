//! The window: events in, frames out.

mod bridge;
mod cabin;
mod exposure;
mod first_start;
mod hold;
mod hud;
mod keepsakes;
mod keyboard;
mod likeness;
mod motion;
mod mouse;
mod options;
mod outlines;
mod pace;
mod pad;
mod preferences;
mod running;
mod sound;
mod splash;

use std::sync::Arc;

use anyhow::{Context, Result, bail};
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
use self::splash::{Coming, Splash};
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
    /// Until there are a window and files.
    start: Option<(Coming, Preferences, Opening)>,
    /// The window meanwhile.
    waiting: Option<(Option<Splash>, Arc<Window>)>,
    running: Option<Running>,
    recorder: Option<FlightRecorder>,
    outcome: Result<()>,
}

fn fullscreen(is_on: bool) -> Option<Fullscreen> {
    is_on.then_some(Fullscreen::Borderless(None))
}

impl App<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let (Some((_, preferences, _)), None) = (&self.start, &self.waiting) else { return Ok(()) };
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
        self.waiting = Some((None, window));
        Ok(())
    }

    /// Starts the game if its files have come, and otherwise shows that they are on their way.
    fn wait_for_files(&mut self) -> Result<()> {
        let (Some((coming, preferences, _)), Some((splash, window))) = (&self.start, &mut self.waiting) else {
            return Ok(());
        };
        let Some(launch) = coming.poll(self.common)? else {
            let shown = splash.take().map_or_else(|| Splash::open(window, self.common, preferences), Ok)?;
            return splash.insert(shown).draw(window);
        };
        // A window has one swapchain at a time.
        *splash = None;
        if let Some(((_, preferences, opening), (_, window))) = self.start.take().zip(self.waiting.take()) {
            self.running = Some(Running::open(window, launch, preferences, opening, self.common, self.options)?);
        }
        Ok(())
    }

    fn frame(&mut self) -> Result<()> {
        let Some(running) = &mut self.running else { return self.wait_for_files() };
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
        if self.running.as_ref().map_or(event == WindowEvent::CloseRequested, Running::is_over) {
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
        let next_step = self.running.as_ref().and_then(Running::next_step);
        event_loop.set_control_flow(next_step.map_or(ControlFlow::Poll, ControlFlow::WaitUntil));
        if self.running.as_ref().map_or(self.common.interrupt.is_raised(), Running::is_over) {
            event_loop.exit();
        }
    }

    /// The surface must go while the connection to the display is still open. After Cmd+Q on macOS, nothing else runs.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.waiting = None;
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
    let coming = Coming::start(common)?;
    let event_loop = match desktop::event_loop() {
        Ok(event_loop) => event_loop,
        Err(NoDesktop::NoDisplay(why)) if matches!(opening, Opening::Offline) => {
            preferences.take_warnings().for_each(drop);
            loop {
                if let Some(launch) = coming.poll(common)? {
                    return tour::run(common, &launch, why);
                }
            }
        }
        Err(why) if matches!(opening, Opening::Offline) => return Err(why.into()),
        Err(why) => bail!("{why}; --headless needs no window"),
    };
    let recorder = options.record_flight.as_deref().map(FlightRecorder::new).transpose()?;
    let mut app = App {
        common,
        options,
        start: Some((coming, preferences, opening)),
        waiting: None,
        running: None,
        recorder,
        outcome: Ok(()),
    };
    event_loop.run_app(&mut app)?;
    app.outcome
}
