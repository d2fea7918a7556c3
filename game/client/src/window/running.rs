//! An open window, from its first frame to its last.

mod events;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use storm_render::{Delivery, Renderer};
use storm_setup::FileOptions;
use winit::window::Window;

use super::hud::{Hud, Parts};
use super::input::Input;
use super::pace::Pace;
use super::preferences::Preferences;
use super::sound::Speakers;
use super::{Opening, Options, fullscreen, screenshot};
use crate::cli::Common;
use crate::engine::Engine;
use crate::flight::Recorder;
use crate::game::{Game, Link};
use crate::net::Report;
use crate::session::Session;
use crate::settings::Settings;
use crate::{device, output, trace};

/// With one worker, loading gets this long after each frame.
const LOADING_TIME: Duration = Duration::from_millis(3);
/// How often in a second a window that cannot be seen still runs the world.
const HIDDEN_FPS: u32 = 20;

/// All that lives as long as the files and the device stay the same.
pub(super) struct Running {
    engine: Engine,
    game: Game,
    hud: Hud,
    pub(super) input: Input,
    pace: Pace,
    speakers: Speakers,
    preferences: Preferences,
    session: Session,
    is_occluded: bool,
    is_in_background: bool,
    is_closed: bool,
    wants_screenshot: bool,
    wants_other_device: bool,
    window: Arc<Window>,
}

impl Running {
    pub(super) fn open(window: Arc<Window>, session: Session, mut preferences: Preferences) -> Result<Self> {
        let options = device::options_from(&preferences.settings.graphics, &session.common);
        let renderer = device::open(options, &session.common, &mut preferences.warnings, |options| {
            Renderer::for_window(window.clone(), options, &session.pool)
        })?;
        let mut engine = session.engine(renderer)?;
        let settings = &preferences.settings;
        let mut running = Self {
            game: Game::new(&mut engine.world, session.is_demo, session.start, [1, 1], settings.graphics.fov as f32)?,
            speakers: Speakers::new(&engine.world),
            engine,
            hud: Hud::new(&window, &session, settings),
            input: Input::default(),
            pace: Pace::new(),
            preferences,
            session,
            is_occluded: false,
            is_in_background: false,
            is_closed: false,
            wants_screenshot: false,
            wants_other_device: false,
            window,
        };
        running.apply_settings(None)?;
        Ok(running)
    }

    pub(super) fn start(&mut self, opening: Opening, options: &Options) -> Result<()> {
        match opening {
            Opening::Offline => {}
            Opening::Connect(credentials) => {
                self.hud.lobby.start_with(credentials, &mut self.game, &self.engine.world)?
            }
            Opening::Replay(playback) => self.game.join(Link::Recording(playback), &self.engine.world),
        }
        if options.fly {
            self.game.fly_or_land();
        }
        Ok(())
    }

    /// What is dear to change is changed only if it differs from `before`.
    fn apply_settings(&mut self, before: Option<Settings>) -> Result<()> {
        let settings @ Settings { graphics, .. } = &self.preferences.settings;
        (self.engine.radius, self.engine.culling.object_radius) = (graphics.land_distance, graphics.object_distance);
        self.game.fov = graphics.fov as f32;
        self.input.follow(settings);
        self.speakers.follow(settings.sound);
        let Some(Settings { graphics: old, .. }) = before else { return Ok(()) };
        if (old.msaa, old.anisotropy) != (graphics.msaa, graphics.anisotropy) {
            let options = device::options_from(graphics, &self.session.common);
            self.engine.renderer.change_quality(&options, &self.session.pool)?;
        }
        if old.fullscreen != graphics.fullscreen {
            self.window.set_fullscreen(fullscreen(graphics.fullscreen));
        }
        self.wants_other_device |= old.gpu != graphics.gpu && matches!(self.game.link, Link::None);
        Ok(())
    }

    pub(super) fn is_over(&self) -> bool {
        self.is_closed || self.hud.menu.wants_to_quit || self.session.common.interrupt.is_raised()
    }

    /// Draws a frame, then does all the waiting for the next, so that its input is as fresh as can be.
    pub(super) fn frame(&mut self, recorder: Option<&mut Recorder>) -> Result<()> {
        if let Some(before) = self.preferences.take_change() {
            self.apply_settings(Some(before))?;
        }
        self.preferences.take_warnings().for_each(|warning| self.game.chat.add(warning));
        let size: [u32; 2] = self.window.inner_size().into();
        let (is_hidden, mode) =
            (self.is_occluded || size.contains(&0), self.preferences.settings.graphics.present.into());
        let seconds = self.record(size)?;
        if let Some(recorder) = recorder.filter(|_| self.game.place().is_some()) {
            recorder.add(&self.engine.sight.shot, seconds);
        }
        if is_hidden {
            self.engine.renderer.deliver(Delivery::Discard)?;
        } else {
            let (engine, game, preferences) = (&mut self.engine, &mut self.game, &mut self.preferences);
            let parts = Parts { engine, game, preferences, pace: &self.pace, session: &self.session };
            let overlay = self.hud.update(&self.window, parts);
            let _presenting = trace::job("submit and present");
            self.engine.renderer.deliver(Delivery::Window { size, mode, overlay })?;
        }
        self.speakers.play(&mut self.game.living.life, &self.engine.world, &self.engine.sight.shot, seconds);
        if std::mem::take(&mut self.wants_screenshot) {
            let (picture, _) = self.engine.photograph(&mut self.engine.sight.shot.clone())?;
            self.game
                .chat
                .add(screenshot::save(&picture, &self.preferences.file).unwrap_or_else(|why| format!("{why:#}")));
        }
        self.engine.help_loading(LOADING_TIME);

        let cap = self.preferences.settings.graphics.cap(self.is_in_background);
        self.pace.keep_to(if is_hidden { Some(HIDDEN_FPS) } else { cap });
        self.engine.begin()?.inspect(|gpu| self.pace.add_gpu(gpu));
        if !is_hidden {
            let _waiting = trace::job("wait for the window");
            self.engine.renderer.wait_for_window(size, mode)?;
        }
        Ok(())
    }

    /// From input to recorded commands. Gives the seconds since the last frame.
    fn record(&mut self, window_size: [u32; 2]) -> Result<f32> {
        let (seconds, size) = (self.pace.tick(), self.preferences.settings.graphics.scaled(window_size));
        (self.game.controls, self.game.seconds, self.game.size) = (self.input.take(), seconds, size);
        if let Some(click) = &mut self.game.controls.click {
            *click = [0, 1].map(|axis| click[axis] * size[axis] as f32 / window_size[axis].max(1) as f32);
        }
        self.engine.time = self.engine.world.sky.later(self.engine.time, seconds);
        if let Some(seconds) = self.game.online().and_then(|online| online.time.take()) {
            self.engine.time = self.engine.world.sky.time_at(seconds);
        }
        self.engine.graph.set_timing(self.hud.profiler.is_open);
        let start = Instant::now();
        self.engine.record(&mut self.game)?;
        self.pace.add_cpu(start.elapsed(), self.engine.graph.timings());
        self.game.ensure_started()?;
        Ok(seconds)
    }

    /// Other files, once the menu has chosen some that open; or the same, for another device.
    pub(super) fn wanted_session(&mut self) -> Option<Session> {
        if std::mem::take(&mut self.wants_other_device) {
            return Some(Session { start: self.game.place().unwrap_or(self.session.start), ..self.session.clone() });
        }
        let folder = self.hud.menu.files.take_choice()?;
        let files = FileOptions::at(folder.clone());
        match Session::open(&Common { files, at: None, weather: None, ..self.session.common.clone() }) {
            Ok(session) => {
                self.preferences.settings.dat_dir = Some(folder);
                Some(session)
            }
            Err(why) => {
                self.hud.menu.files.complaint = Some(format!("{why:#}"));
                None
            }
        }
    }

    pub(super) fn reopen(self, session: Session) -> Result<Self> {
        let Self { engine, game, mut preferences, window, .. } = self;
        engine.ensure_valid()?;
        // A window has one swapchain at a time.
        drop((engine, game));
        preferences.save_now();
        Self::open(window, session, preferences)
    }

    /// Logs off, and with `--json` says what the server sent.
    pub(super) fn close(mut self, is_sound: bool) -> Result<()> {
        self.window.set_visible(false);
        // A change that has just exhausted the device's memory would do so again at every start.
        if is_sound {
            self.preferences.save_now();
        }
        self.preferences.take_warnings().for_each(drop);
        let summary = match self.game.link {
            Link::Server(online) if online.has_failed => bail!("{}", online.trouble.unwrap_or_default()),
            Link::Server(online) => Some(online.connection.close()),
            Link::Recording(playback) => Some(playback.summary),
            Link::None => None,
        };
        summary
            .filter(|_| self.session.common.json)
            .map_or(Ok(()), |summary| output::report(true, &Report(summary)))?;
        self.engine.ensure_valid()
    }
}
