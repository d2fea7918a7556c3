//! The window of `bench --window`. The bench keeps its own loop, and asks for the events once a frame.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use storm_launch::Launch;
use storm_measure::bench::Screen;
use storm_render::{Delivery, Overlay, PresentMode, Renderer};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::error::OsError;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::{Window, WindowId};

#[derive(Default)]
struct Events {
    size: [u32; 2],
    opened: Option<Result<Window, OsError>>,
}

impl ApplicationHandler for Events {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let attributes = Window::default_attributes()
            .with_title("Portalstorm bench")
            .with_inner_size(PhysicalSize::<u32>::from(self.size))
            .with_resizable(false);
        self.opened = Some(event_loop.create_window(attributes));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::Resized(size) => self.size = size.into(),
            WindowEvent::CloseRequested => event_loop.exit(),
            _ => {}
        }
    }
}

pub(super) struct BenchWindow {
    window: Arc<Window>,
    mode: PresentMode,
    /// Empty.
    overlay: Overlay,
    events: Events,
    event_loop: EventLoop<()>,
}

impl BenchWindow {
    pub(super) fn open(size: [u32; 2], mode: PresentMode) -> Result<Self> {
        let mut event_loop = crate::desktop::event_loop().context("--window cannot open")?;
        let mut events = Events { size, opened: None };
        event_loop.pump_app_events(Some(Duration::ZERO), &mut events);
        let window = events.opened.take().transpose()?.context("could not open a window")?;
        events.size = window.inner_size().into();
        Ok(Self { window: Arc::new(window), mode, overlay: Overlay::default(), events, event_loop })
    }
}

impl Screen for BenchWindow {
    fn renderer(&self, launch: &Launch) -> Result<Renderer> {
        Ok(Renderer::for_window(self.window.clone(), &launch.rendering, &launch.pool)?)
    }

    fn poll(&mut self) -> Result<[u32; 2]> {
        let status = self.event_loop.pump_app_events(Some(Duration::ZERO), &mut self.events);
        ensure!(matches!(status, PumpStatus::Continue), "the window was closed before the bench ended");
        ensure!(!self.events.size.contains(&0), "the window was minimised before the bench ended");
        Ok(self.events.size)
    }

    fn mode(&self) -> PresentMode {
        self.mode
    }

    fn delivery(&mut self) -> Delivery<'_> {
        Delivery::Window { size: self.events.size, mode: self.mode, overlay: &mut self.overlay }
    }

    fn refresh_ms(&self) -> Option<f64> {
        self.window.current_monitor()?.refresh_rate_millihertz().map(|millihertz| 1e6 / f64::from(millihertz))
    }
}
