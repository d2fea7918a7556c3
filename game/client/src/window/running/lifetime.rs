//! Opening a game in a window, giving it another engine, and closing it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use storm_frame::Engine;
use storm_launch::Launch;
use storm_link::Recorder;
use storm_play::Play;
use storm_render::{RenderError, Renderer};
use storm_state::Wish;
use winit::event::WindowEvent;
use winit::window::Window;

use super::settings::USUAL_MONITOR_RATE;
use super::{Bridge, Exposure, Game, Holder, Hud, Pace, Preferences, Running, Sheet, Speakers};
use crate::common::Common;
use crate::fatal::AlreadyShown;
use crate::traffic::Report;
use crate::window::{Opening, Options, first_start};
use crate::{device, output, trace};

/// A device that is lost again within this time would go on being lost.
const BETWEEN_LOSSES: Duration = Duration::from_secs(30);

fn open_engine(
    window: &Arc<Window>,
    common: &Common,
    launch: &Launch,
    preferences: &mut Preferences,
) -> Result<Engine> {
    let options = device::options_from(&preferences.settings.graphics, common);
    let for_window = |options: &storm_render::Options| Renderer::for_window(window.clone(), options, &launch.pool);
    launch.engine(device::open(options, common, &mut preferences.warnings, for_window)?)
}

impl Game {
    fn new(window: Arc<Window>, play: Play, launch: Launch, preferences: Preferences, common: Common) -> Self {
        Self {
            play,
            teleports: 0,
            visit: Default::default(),
            choice: None,
            summary: None,
            interface: Default::default(),
            sheet: Default::default(),
            switches: Default::default(),
            portraits: Default::default(),
            actions: Vec::new(),
            windows: 0,
            keyboard: Default::default(),
            was_typing: false,
            mouse: Default::default(),
            gamepad: Default::default(),
            preferences,
            graphics: Default::default(),
            holder: Default::default(),
            pace: Pace::new(),
            monitor_rate: USUAL_MONITOR_RATE,
            common,
            launch,
            next_launch: None,
            lost_at: None,
            files: Default::default(),
            chores: Default::default(),
            savings: Default::default(),
            wants_screenshot: false,
            size: window.inner_size().into(),
            title: Default::default(),
            exposure: Exposure::new(&window),
            doze: None,
            has_image: true,
            is_closed: false,
            window,
        }
    }
}

impl Running {
    pub(in crate::window) fn open(
        window: Arc<Window>,
        launch: Launch,
        mut preferences: Preferences,
        opening: Opening,
        common: &Common,
        options: &Options,
    ) -> Result<Self> {
        let mut engine = open_engine(&window, common, &launch, &mut preferences)?;
        let (link, start) = match &opening {
            // The adventure is left to a window that will play it.
            Opening::Connect(credentials) if !credentials.password.is_empty() => (launch.offline(None)?, launch.start),
            Opening::Replay(_) => (launch.offline(None)?, launch.start),
            _ => launch.adventure(preferences.progress_path(), options.restart, common.at.map(|_| launch.start))?,
        };
        let play = Play::new(&mut engine.world, link, start, 0.0)?;
        let mut game = Game::new(window, play, launch, preferences, common.clone());
        game.record_with(Recorder::new(true, options.record.as_deref())?);
        let mut running = Self::around(engine, game)?;
        running.game.interface.is_welcoming =
            matches!(opening, Opening::Offline) && common.at.is_none() && !options.fly;
        running.game.begin(opening)?;
        if running.game.preferences.is_first_start {
            running.greet();
        }
        if options.fly {
            running.game.play.grant(Wish::FlyOrLand);
        }
        Ok(running)
    }

    /// Chooses a newcomer's settings, which are then saved like any change.
    fn greet(&mut self) {
        let Game { preferences, launch, play, .. } = &mut self.game;
        let device = self.engine.renderer.device();
        let said = first_start::suit(&mut preferences.settings.graphics, first_start::Kind::of(device), &device.name);
        preferences.settings.window.wide_camera |= launch.provenance.is_demo;
        tracing::info!(target: trace::NOTICE, "{said}");
        play.mirror.state.chat.note(said);
    }

    /// Gives `game` a new `engine`, and all that goes with one.
    fn around(engine: Engine, mut game: Game) -> Result<Self> {
        (game.holder, game.graphics) = (Holder::default(), game.preferences.settings.graphics.clone());
        let (hud, speakers, has_focus) = (Hud::new(&engine), Speakers::new(&engine.world), game.window.has_focus());
        let mut running = Self { bridge: Bridge::new(&game.window, &hud.screen), hud, speakers, engine, game };
        // The desktop says so only when it changes, which may have been before there were these panels to hear it.
        running.route(&WindowEvent::Focused(has_focus));
        running.describe_files();
        running.apply_settings().map(|()| running)
    }

    pub(in crate::window) fn is_over(&self) -> bool {
        self.game.is_closed || self.game.common.interrupt.is_raised()
    }

    /// Has a device that was lost opened again, as after a driver's reset. Any other error is passed on.
    pub(in crate::window) fn recover(&mut self, error: anyhow::Error) -> Result<()> {
        let (game, now) = (&mut self.game, Instant::now());
        let is_lost = matches!(error.downcast_ref(), Some(RenderError::DeviceLost));
        if !is_lost || game.lost_at.replace(now).is_some_and(|then| now < then + BETWEEN_LOSSES) {
            return Err(error);
        }
        game.preferences.warnings.push("The graphics device was lost, and has been opened again.".into());
        game.next_launch = Some(game.launch.clone());
        Ok(())
    }

    /// With other files or another device, if that has been asked for.
    pub(in crate::window) fn reopen_if_due(mut self) -> Result<Self> {
        let Some(mut launch) = self.game.next_launch.take() else { return Ok(self) };
        let Self { engine, mut game, speakers, .. } = self;
        let time = engine.time;
        engine.ensure_valid()?;
        // A window has one swapchain at a time.
        drop((engine, speakers));
        game.preferences.save_now();
        let mut opened = open_engine(&game.window, &game.common, &launch, &mut game.preferences);
        if let Err(why) = &opened
            && !launch.land.dats.patches().is_empty()
        {
            game.reject_patches(why)?;
            launch = game.next_launch.take().unwrap_or_else(|| game.launch.clone());
            opened = open_engine(&game.window, &game.common, &launch, &mut game.preferences);
        }
        let mut engine = opened?;
        // Its plans are of the last files, and the character that was on show went with the last world.
        (game.sheet, game.portraits) = (Sheet::default(), Default::default());
        let mut recorder = None;
        if launch.folder() == game.launch.folder() {
            engine.time = time;
            game.play.move_into(&mut engine.world)?;
        } else {
            let (link, start) = launch.adventure(game.preferences.progress_path(), false, None)?;
            recorder = game.play.mirror.recorder.take();
            game.play = Play::new(&mut engine.world, link, start, 0.0)?;
        }
        game.launch = launch;
        recorder.into_iter().for_each(|recorder| game.record_with(recorder));
        Self::around(engine, game)
    }

    /// Logs off, and with `--json` says what the server sent.
    pub(in crate::window) fn close(self, is_sound: bool) -> Result<()> {
        let Game { mut play, mut preferences, interface, common, summary, window, .. } = self.game;
        window.set_visible(false);
        // A change that has just exhausted the device's memory would do so again at every start.
        if is_sound {
            preferences.save_now();
        }
        preferences.take_warnings().for_each(drop);
        let recorder = play.mirror.recorder.take().filter(|_| is_sound);
        let summary = play.close().or(summary).filter(|_| common.json);
        recorder.map_or(Ok(()), |mut recorder| recorder.finish_file())?;
        if let Some(why) = interface.lobby.failure {
            return Err(AlreadyShown(why).into());
        }
        summary.map_or(Ok(()), |summary| output::report(true, &Report(summary)))?;
        self.engine.ensure_valid()
    }
}
