//! The window while the demo world is being made, which takes some seconds at the first start.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use egui::{Context, Pos2, RawInput, Rect, Vec2};
use storm_config::Files;
use storm_launch::Launch;
use storm_render::{Delivery, Overlay, PresentMode, Renderer};
use winit::window::Window;

use super::preferences::Preferences;
use crate::common::Common;
use crate::device;

const WORDS: [&str; 2] = ["Making the demo world", "It is kept, so the next start is quicker."];
/// From one picture to the next. A world that is there already has opened before the first.
const PERIOD: Duration = Duration::from_millis(150);

/// The files that the window is waiting for.
pub(super) enum Coming {
    Launched(Box<Launch>),
    Demo(Receiver<Result<Files>>),
}

impl Coming {
    /// What is wrong with the game's own files is told before any window opens.
    pub(super) fn start(common: &Common) -> Result<Self> {
        if common.files.open_unless_demo()?.is_some() {
            return Ok(Self::Launched(Box::new(common.launch()?)));
        }
        let (common, (sender, files)) = (common.clone(), mpsc::channel());
        std::thread::Builder::new()
            .name("demo world".into())
            .spawn(move || _ = sender.send(common.files.open(&common.pool())))?;
        Ok(Self::Demo(files))
    }

    /// Waits for at most a moment.
    pub(super) fn poll(&self, common: &Common) -> Result<Option<Launch>> {
        match self {
            Self::Launched(launch) => Ok(Some(Launch::clone(launch))),
            Self::Demo(files) => match files.recv_timeout(PERIOD) {
                Ok(files) => common.launch_with(common.pool(), files?).map(Some),
                Err(RecvTimeoutError::Timeout) => Ok(None),
                Err(RecvTimeoutError::Disconnected) => bail!("could not make the demo world"),
            },
        }
    }
}

pub(super) struct Splash {
    renderer: Renderer,
    context: Context,
    overlay: Overlay,
    begun: Instant,
}

impl Splash {
    pub(super) fn open(window: &Arc<Window>, common: &Common, preferences: &Preferences) -> Result<Self> {
        window.set_title(&format!("Portalstorm: {}", WORDS[0].to_lowercase()));
        let (mut options, pool) = (device::options_from(&preferences.settings.graphics, common), common.pool());
        // The fewer pipelines there are to compile, the sooner it shows.
        (options.samples, options.effects) = (1, Default::default());
        let for_window = |options: &storm_render::Options| Renderer::for_window(window.clone(), options, &pool);
        // The game's own renderer will give the same warnings.
        let renderer = device::open(options, common, &mut Vec::new(), for_window)?;
        Ok(Self { renderer, context: Context::default(), overlay: Overlay::default(), begun: Instant::now() })
    }

    pub(super) fn draw(&mut self, window: &Window) -> Result<()> {
        let Self { renderer, context, overlay, begun } = self;
        let (size, scale, mode) =
            (<[u32; 2]>::from(window.inner_size()), window.scale_factor() as f32, PresentMode::Vsync);
        if size.contains(&0) {
            return Ok(());
        }
        let screen = Rect::from_min_size(Pos2::ZERO, Vec2::from(size.map(|side| side as f32)) / scale);
        let mut input =
            RawInput { screen_rect: Some(screen), time: Some(begun.elapsed().as_secs_f64()), ..RawInput::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
        let (primitives, textures) = storm_ui::splash(context, input, WORDS);
        (overlay.primitives, overlay.pixels_per_point) = (primitives, scale);
        overlay.textures.append(textures);
        renderer.begin()?;
        Ok(renderer.deliver(Delivery::Window { size, mode, overlay })?)
    }
}
