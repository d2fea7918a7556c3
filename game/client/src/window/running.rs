//! An open window, from its first frame to its last.

mod chores;
mod clips;
mod dozing;
mod events;
mod files;
mod gamepad;
mod holding;
mod links;
mod panels;
mod portraits;
mod switches;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use storm_frame::Engine;
use storm_launch::Launch;
use storm_link::Recorder;
use storm_measure::FlightRecorder;
use storm_net::{Choice, Summary};
use storm_play::Play;
use storm_render::{Delivery, RenderError, Renderer};
use storm_settings::Graphics;
use storm_state::Wish;
use storm_ui::{Action, Interface, Switches};
use storm_world::SkyTime;
use winit::window::Window;

use self::chores::Chores;
use self::clips::Savings;
use self::dozing::Doze;
use self::files::Picker;
use self::links::Visit;
pub(super) use self::panels::key_rows;
use super::bridge::Bridge;
use super::exposure::Exposure;
use super::gamepad::Gamepad;
use super::hold::Holder;
use super::hud::{Desk, Hud, Sheet};
use super::keyboard::Keyboard;
use super::mouse::Mouse;
use super::pace::Pace;
use super::preferences::Preferences;
use super::sound::Speakers;
use super::{Opening, Options, first_start, fullscreen, keepsakes};
use crate::common::Common;
use crate::settings::{Settings, present_mode};
use crate::traffic::Report;
use crate::{device, output, trace};

/// With one worker, loading gets this long after each frame.
const LOADING_TIME: Duration = Duration::from_millis(3);

const USUAL_MONITOR_RATE: u32 = 60;
/// A device that is lost again within this time would go on being lost.
const BETWEEN_LOSSES: Duration = Duration::from_secs(30);

pub(super) struct Running {
    engine: Engine,
    hud: Hud,
    bridge: Bridge,

    speakers: Speakers,
    game: Game,
}

/// All that outlasts a change of device or of files.
pub(super) struct Game {
    play: Play,
    interface: Interface,
    sheet: Sheet,
    switches: Switches,
    /// From the panels, until they have been carried out.
    actions: Vec<Action>,
    keyboard: Keyboard,
    mouse: Mouse,
    gamepad: Gamepad,
    pace: Pace,
    holder: Holder,
    /// What is drawn with: the player's own, less what is lowered to hold a rate. It is never saved.
    graphics: Graphics,
    preferences: Preferences,
    /// The command line's, with the files that were chosen since.
    common: Common,
    launch: Launch,
    /// What the next frame is to open in its place.
    next_launch: Option<Launch>,
    picker: Picker,
    portraits: portraits::Portraits,
    next_file_check: Instant,
    /// Whether the player has been told that the files have changed, and they have not opened since.
    is_awaiting_files: bool,
    /// The command line's character, for the account that it names.
    choice: Option<(String, Choice)>,
    visit: Visit,
    chores: Chores,
    /// Of the last link that had one.
    summary: Option<Summary>,
    /// In pixels. Asking X11 for it would wait for an answer.
    size: [u32; 2],
    title: String,
    next_title: Instant,
    exposure: Exposure,
    /// While the window is hidden.
    doze: Option<Doze>,
    /// Whether the window gave an image to draw into. A hidden one may not, with no other sign of being hidden.
    has_image: bool,
    /// In frames a second.
    monitor_rate: u32,
    /// When the device was last lost.
    lost_at: Option<Instant>,
    is_in_background: bool,
    is_closed: bool,
    wants_screenshot: bool,
    savings: Savings,
    /// Whether the last key that went down was typed into a box.
    was_typing: bool,
    /// How many were open, as of the last frame, of the panels that need the cursor.
    windows: usize,
    window: Arc<Window>,
}

fn monitor_rate(window: &Window) -> u32 {
    let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    millihertz.filter(|&rate| rate > 0).map_or(USUAL_MONITOR_RATE, |rate| rate.div_ceil(1000))
}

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

impl Running {
    pub(super) fn open(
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
        let mut game = Game {
            play: Play::new(&mut engine.world, link, start, 0.0)?,
            interface: Interface::default(),
            sheet: Sheet::default(),
            switches: Switches::default(),
            actions: Vec::new(),
            keyboard: Keyboard::default(),
            mouse: Mouse::default(),
            gamepad: Gamepad::default(),
            pace: Pace::new(),
            holder: Holder::default(),
            graphics: Graphics::default(),
            preferences,
            common: common.clone(),
            launch,
            next_launch: None,
            picker: Picker::default(),
            portraits: Default::default(),
            next_file_check: Instant::now(),
            is_awaiting_files: false,
            choice: None,
            visit: Visit::default(),
            chores: Chores::default(),
            summary: None,
            size: window.inner_size().into(),
            next_title: Instant::now(),
            title: String::new(),
            exposure: Exposure::new(&window),
            doze: None,
            has_image: true,
            monitor_rate: USUAL_MONITOR_RATE,
            lost_at: None,
            is_in_background: false,
            is_closed: false,
            wants_screenshot: false,
            savings: Savings::default(),
            was_typing: false,
            windows: 0,
            window,
        };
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

    fn around(engine: Engine, mut game: Game) -> Result<Self> {
        (game.holder, game.graphics) = (Holder::default(), game.preferences.settings.graphics.clone());
        let (hud, speakers) = (Hud::new(&engine), Speakers::new(&engine.world));

        let mut running = Self { bridge: Bridge::new(&game.window, &hud.screen), hud, speakers, engine, game };
        running.describe_files();
        running.apply_settings().map(|()| running)
    }

    /// What is dear to change is changed only if it differs from what is in force.
    fn apply_settings(&mut self) -> Result<()> {
        let Self { engine, game, .. } = self;
        let Settings { graphics: own, sound, input, keys, window, .. } = &game.preferences.settings;
        let old = std::mem::replace(&mut game.graphics, game.holder.lowered(own));
        let graphics = &game.graphics;
        (engine.radius, engine.culling.object_radius) = (graphics.land_distance, graphics.object_distance);
        (game.play.fov, game.play.chase.first_person) = (graphics.fov as f32, window.first_person);
        game.play.chase.set_wide(window.wide_camera);
        game.play.has_portal_space = graphics.effects.portal_space;
        self.hud.screen.wake(Duration::ZERO);
        game.keyboard.bindings = keys.over(input.preset);
        game.sheet.status.keys = key_rows(&game.keyboard.bindings);
        game.sheet.status.gamepad = super::pad::described();
        self.speakers.follow(*sound);
        // The held rate only hides effects, which builds nothing anew.
        engine.effects = graphics.effects;
        if (old.msaa, old.anisotropy, engine.renderer.effects()) != (own.msaa, own.anisotropy, own.effects) {
            engine.renderer.change_quality(&device::options_from(own, &game.common), &game.launch.pool)?;
        }
        if old.fullscreen != graphics.fullscreen {
            game.window.set_fullscreen(fullscreen(graphics.fullscreen));
        }
        if old.gpu != graphics.gpu {
            game.next_launch = Some(game.launch.clone());
        }
        Ok(())
    }

    pub(super) fn is_over(&self) -> bool {
        self.game.is_closed || self.game.common.interrupt.is_raised()
    }

    /// Draws a frame, then does all the waiting for the next, so that its input is as fresh as can be.
    pub(super) fn frame(&mut self, recorder: Option<&mut FlightRecorder>) -> Result<()> {
        if let Some(before) = self.game.preferences.take_change() {
            // The player is to see what was just chosen.
            if before.graphics != self.game.preferences.settings.graphics {
                self.game.holder = Holder::default();
            }
            self.apply_settings()?;
        }
        self.hold_rate()?;
        self.show_overdraw_if_asked()?;
        let Game { preferences, play, .. } = &mut self.game;
        preferences.take_warnings().for_each(|warning| play.mirror.state.chat.note(warning));
        if self.doze_if_hidden()? {
            return Ok(());
        }
        let (size, mode) = (self.game.size, present_mode(self.game.preferences.settings.graphics.present));

        let seconds = self.read_input();
        self.record(self.hud.is_due(&self.game.interface, &self.game.sheet, &self.game.play.mirror.state))?;
        if let Some(recorder) = recorder.filter(|_| self.game.play.place().is_some()) {
            recorder.add(&self.engine.sight.shot, seconds);
        }
        self.retitle();
        self.game.exposure.present(&self.game.window);
        {
            let _presenting = trace::job("submit and present");
            self.engine.renderer.deliver(Delivery::Window { size, mode, overlay: &mut self.hud.overlay })?;
        }
        self.game.pace.presented();
        self.carry_out_actions()?;
        let Self { engine, game, speakers, .. } = self;
        game.watch_files();
        game.watch_link()?;
        game.watch_recorder(engine.time);
        game.yield_to_boxes();
        game.keep_likeness();
        speakers.play(&mut game.play.mirror.actors, &engine.world, &engine.sight.shot, seconds);
        if std::mem::take(&mut game.wants_screenshot) {
            let (picture, _) = engine.photograph(&mut engine.sight.shot.clone())?;
            let saved = keepsakes::save_screenshot(&picture, &game.preferences.file);
            game.play.mirror.state.chat.note(saved.unwrap_or_else(|why| format!("{why:#}")));
        }
        engine.help_loading(LOADING_TIME);
        let paced = engine.renderer.needs_pacing().then_some(game.monitor_rate);
        let cap = game.preferences.settings.graphics.cap(game.is_in_background).into_iter().chain(paced).min();
        game.pace.keep_to(cap);
        game.pace.add_gpu(engine.begin()?);
        let _waiting = trace::job("wait for the window");
        game.has_image = engine.renderer.wait_for_window(size, mode)?;
        Ok(())
    }

    /// Gives the seconds since the last frame.
    fn read_input(&mut self) -> f32 {
        self.read_gamepad();
        let (engine, Game { play, pace, keyboard, mouse, gamepad, preferences, graphics, size, window, .. }) =
            (&mut self.engine, &mut self.game);
        let settings = &preferences.settings;
        mouse.hold_cursor(window);
        mouse.is_behind_player = !play.is_flying() && !play.chase.first_person;
        play.controls = mouse.take(keyboard.take(), &settings.input);
        (play.seconds, play.size) = (pace.tick(), graphics.scaled(*size));
        play.controls = gamepad.pad.steer(play.controls, play.seconds, &settings.input, play.is_flying());
        engine.time = match play.mirror.state.clock.take() {
            Some(seconds) => engine.world.sky.time_at(seconds),
            None => engine.world.sky.later(engine.time, play.mirror.scaled(play.seconds)),
        };
        if let Some(sky) = play.mirror.state.sky.take() {
            let weather = sky.weather as usize % engine.world.sky.weathers().len().max(1);
            engine.time = SkyTime { day_share: sky.day_share, weather, ..engine.time };
        }
        play.seconds
    }

    /// Runs the frame's jobs, among them the panels' if it `refreshes` those.
    fn record(&mut self, refreshes: bool) -> Result<()> {
        let input = refreshes.then(|| self.begin_refresh());
        self.take_readings();
        let Game { play, pace, keyboard, preferences, interface, sheet, switches, actions, .. } = &mut self.game;
        let desk = &mut Desk { interface, sheet, settings: &mut preferences.settings, switches, actions };
        let (start, teleports) = (Instant::now(), play.teleports);
        // A character's colours are shown by daylight, whatever the server's time.
        let time = self.engine.time;
        self.engine.time = if desk.interface.lobby.is_choosing() { SkyTime::NOON } else { time };
        self.hud.record(&mut self.engine, play, desk, input)?;
        self.engine.time = time;
        pace.add_cpu(start.elapsed(), self.engine.graph.timings());
        if play.teleports != teleports {
            keyboard.stop_autorun();
        }
        if refreshes {
            self.end_refresh();
        }
        let Game { play, sheet, window, .. } = &self.game;
        self.bridge.show_cursor(window, self.hud.screen.cursor(sheet.view(&play.mirror.state)));
        play.ensure_started()
    }

    /// Has a device that was lost opened again, as after a driver's reset. Any other error is passed on.
    pub(super) fn recover(&mut self, error: anyhow::Error) -> Result<()> {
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
    pub(super) fn reopen_if_due(mut self) -> Result<Self> {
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
        // Its plans are of the last files.
        game.sheet = Sheet::default();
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
    pub(super) fn close(self, is_sound: bool) -> Result<()> {
        let Game { mut play, mut preferences, interface, common, summary, window, .. } = self.game;
        window.set_visible(false);
        // A change that has just exhausted the device's memory would do so again at every start.
        if is_sound {
            preferences.save_now();
        }
        preferences.take_warnings().for_each(drop);
        let recorder = play.mirror.recorder.take().filter(|_| is_sound);
        let summary = play.close().or(summary).filter(|_| common.json);
        if let Some(why) = interface.lobby.failure {
            bail!("{why}");
        }
        recorder.map_or(Ok(()), |mut recorder| recorder.finish_file())?;
        summary.map_or(Ok(()), |summary| output::report(true, &Report(summary)))?;
        self.engine.ensure_valid()
    }
}
