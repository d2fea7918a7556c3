//! The window: events in, frames out.

mod hud;
mod input;
mod keys;
mod lobby;
mod marks;
mod pace;
mod prompt;
mod sound;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use storm_render::{Delivery, PresentMode, Renderer};
use storm_world::LARGEST_RADIUS;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Fullscreen, Window, WindowId};

use self::hud::Hud;
use self::input::Input;
use self::keys::{Action, Preset};
use self::lobby::Lobby;
use self::pace::Pace;
use self::sound::Speakers;
use crate::cli::{self, Common};
use crate::engine::Engine;
use crate::game::{Game, Link};
use crate::net::Report;
use crate::net::connect::Credentials;
use crate::net::playback::Playback;
use crate::render::DEFAULT_FOV;
use crate::session::Session;
use crate::{output, tour};

/// With one worker, loading gets this long after each frame.
const LOADING_TIME: Duration = Duration::from_millis(3);
/// How often a window that cannot be seen still runs the world.
const HIDDEN_PERIOD: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, clap::ValueEnum)]
enum Presenting {
    /// At once, which can tear
    Immediate,
    /// The newest frame at each refresh
    Mailbox,
    /// One frame for each refresh
    Vsync,
}

#[derive(Clone, clap::Args)]
#[group(skip)]
pub(crate) struct Options {
    /// The window's size
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = cli::size)]
    size: [u32; 2],
    /// Fill the screen (F11 switches)
    #[arg(long)]
    fullscreen: bool,
    /// Start with the flying camera (F switches)
    #[arg(long)]
    fly: bool,
    /// The vertical angle of view
    #[arg(long, value_name = "DEG", default_value_t = DEFAULT_FOV, value_parser = cli::field_of_view)]
    fov: f32,
    /// When frames reach the screen
    #[arg(long, value_name = "MODE", default_value = "mailbox", ignore_case = true)]
    present: Presenting,
    /// Which keys do what
    #[arg(long, value_name = "PRESET", default_value = "wasd", ignore_case = true)]
    keys: Preset,
    /// Degrees of turn for each count of the mouse
    #[arg(long, value_name = "DEG", default_value_t = 0.1, value_parser = sensitivity)]
    sensitivity: f32,
    /// Look down when the mouse moves forward
    #[arg(long)]
    invert_mouse: bool,
    /// How loud the sound is
    #[arg(long, value_name = "PERCENT", default_value_t = 70, value_parser = clap::value_parser!(u8).range(..=100))]
    volume: u8,
    /// Start with the sound off (M switches)
    #[arg(long)]
    mute: bool,
}

fn sensitivity(text: &str) -> Result<f32, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|degrees| (0.001..=10.0).contains(degrees))
        .ok_or("expected degrees from 0.001 to 10".into())
}

/// What the window starts with.
#[derive(Default)]
pub(crate) enum Opening {
    #[default]
    Offline,
    /// Without a password, the connect screen asks for one.
    Connect(Credentials),
    Replay(Box<Playback>),
}

/// All that lives as long as the window.
struct Running {
    engine: Engine,
    game: Game,
    hud: Hud,
    input: Input,
    pace: Pace,
    speakers: Speakers,
    mode: PresentMode,
    is_occluded: bool,
    window: Arc<Window>,
}

impl Running {
    fn open(event_loop: &ActiveEventLoop, session: &Session, options: &Options, opening: Opening) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("Portalstorm")
            .with_inner_size(LogicalSize::new(options.size[0], options.size[1]))
            .with_fullscreen(options.fullscreen.then_some(Fullscreen::Borderless(None)));
        let window = Arc::new(event_loop.create_window(attributes).context("could not open a window")?);
        let mut engine =
            session.engine(Renderer::for_window(window.clone(), &session.render_options(), &session.pool)?)?;
        let mut game = Game::new(&mut engine.world, session.is_demo, session.start, options.size, options.fov)?;
        let mut lobby = Lobby::new(session.is_demo);
        match opening {
            Opening::Offline => {}
            Opening::Connect(credentials) => lobby.start_with(credentials, &mut game, &engine.world)?,
            Opening::Replay(playback) => game.join(Link::Recording(playback), &engine.world),
        }
        if options.fly {
            game.fly_or_land();
        }
        Ok(Self {
            game,
            speakers: Speakers::new(&engine.world, f32::from(options.volume) / 100.0, options.mute),
            engine,
            hud: Hud::new(&window, options.keys, lobby),
            input: Input::new(options),
            pace: Pace::new(),
            mode: match options.present {
                Presenting::Immediate => PresentMode::Immediate,
                Presenting::Mailbox => PresentMode::Mailbox,
                Presenting::Vsync => PresentMode::Vsync,
            },
            is_occluded: false,
            window,
        })
    }

    /// Says whether to go on.
    fn event(&mut self, event: &WindowEvent) -> bool {
        if self.hud.takes(&self.window, event, &mut self.game) {
            self.input.release_all(&self.window);
            return true;
        }
        match (self.input.event(&self.window, event), event) {
            (_, WindowEvent::CloseRequested) | (Some(Action::Quit), _) => return false,
            (_, WindowEvent::Occluded(is_occluded)) => self.is_occluded = *is_occluded,
            (Some(Action::Fullscreen), _) => {
                self.window.set_fullscreen(self.window.fullscreen().xor(Some(Fullscreen::Borderless(None))))
            }
            (Some(action), _) => self.act(action),
            (None, _) => {}
        }
        true
    }

    fn act(&mut self, action: Action) {
        let (engine, game) = (&mut self.engine, &mut self.game);
        match action {
            Action::Fly => game.fly_or_land(),
            Action::Use => game.use_selection(),
            Action::Mute => self.speakers.mute_or_unmute(),
            Action::Quieter => self.speakers.turn(-1.0),
            Action::Louder => self.speakers.turn(1.0),
            Action::FirstPerson => game.chase.first_person = !game.chase.first_person,
            Action::Release => (game.selection, game.refusal) = (None, None),
            Action::Earlier => engine.time.day_share = (engine.time.day_share - 1.0 / 24.0).rem_euclid(1.0),
            Action::Later => engine.time.day_share = (engine.time.day_share + 1.0 / 24.0).rem_euclid(1.0),
            Action::Weather => {
                engine.time.weather = (engine.time.weather + 1) % engine.world.sky.weathers().len().max(1)
            }
            Action::Nearer => engine.radius = engine.radius.saturating_sub(1),
            Action::Farther => engine.radius = (engine.radius + 1).min(LARGEST_RADIUS),
            _ => {}
        }
        self.hud.act(action);
    }

    /// Draws a frame, and says when the next is due if that is not at once.
    fn frame(&mut self) -> Result<Option<Instant>> {
        let size: [u32; 2] = self.window.inner_size().into();
        let is_hidden = self.is_occluded || size.contains(&0);
        let seconds = self.pace.tick();
        (self.game.controls, self.game.seconds, self.game.size) =
            (self.input.take(), seconds, size.map(|side| side.max(1)));
        self.engine.time = self.engine.world.sky.later(self.engine.time, seconds);
        if let Some(seconds) = self.game.online().and_then(|online| online.time.take()) {
            self.engine.time = self.engine.world.sky.time_at(seconds);
        }
        let start = Instant::now();
        self.engine.record(&mut self.game)?;
        self.pace.add_cpu(start.elapsed());
        self.game.ensure_started()?;
        if is_hidden {
            self.engine.renderer.deliver(Delivery::Discard)?;
        } else {
            let overlay = self.hud.update(&self.window, &self.engine, &mut self.game, &self.pace);
            self.engine.renderer.deliver(Delivery::Window { size, mode: self.mode, overlay })?;
        }
        self.speakers.play(&mut self.game.living.life, &self.engine.world, &self.engine.sight.shot, seconds);
        self.engine.help_loading(LOADING_TIME);
        // The wait for the device comes before the next events are read, so that it adds nothing to their lag.
        self.engine.begin()?.inspect(|&gpu| self.pace.add_gpu(gpu));
        Ok(is_hidden.then(|| start + HIDDEN_PERIOD))
    }

    /// Logs off, and with `--json` says what the server sent.
    fn close(self, as_json: bool) -> Result<()> {
        self.window.set_visible(false);
        let summary = match self.game.link {
            Link::Server(online) if online.has_failed => bail!("{}", online.trouble.unwrap_or_default()),
            Link::Server(online) => Some(online.connection.close()),
            Link::Recording(playback) => Some(playback.summary),
            Link::None => None,
        };
        summary.filter(|_| as_json).map_or(Ok(()), |summary| output::report(true, &Report(summary)))?;
        self.engine.ensure_valid()
    }
}

struct App<'a> {
    session: &'a Session,
    options: &'a Options,
    opening: Opening,
    running: Option<Running>,
    outcome: Result<()>,
}

impl App<'_> {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: anyhow::Error) {
        self.outcome = Err(error);
        event_loop.exit();
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.running.is_none() {
            match Running::open(event_loop, self.session, self.options, std::mem::take(&mut self.opening)) {
                Ok(running) => self.running = Some(running),
                Err(error) => self.fail(event_loop, error),
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if self.running.as_mut().is_some_and(|running| !running.event(&event)) {
            event_loop.exit();
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(running), DeviceEvent::MouseMotion { delta }) = (&mut self.running, event) {
            running.input.mouse_moved(delta);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        match self.running.as_mut().filter(|_| !event_loop.exiting()).map(Running::frame) {
            Some(Ok(due)) => event_loop.set_control_flow(due.map_or(ControlFlow::Poll, ControlFlow::WaitUntil)),
            Some(Err(error)) => self.fail(event_loop, error),
            None => {}
        }
    }

    /// The surface must go while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(running) = self.running.take().filter(|_| self.outcome.is_ok()) {
            self.outcome = running.close(self.session.common.json);
        }
    }
}

pub(crate) fn run(common: &Common, options: &Options, opening: Opening) -> Result<()> {
    let session = Session::open(common)?;
    let event_loop = match EventLoop::new() {
        Ok(event_loop) => event_loop,
        Err(why) if matches!(opening, Opening::Offline) => return tour::run(&session, why),
        Err(_) => bail!("there is no display for the window; --headless needs none"),
    };
    let mut app = App { session: &session, options, opening, running: None, outcome: Ok(()) };
    event_loop.run_app(&mut app)?;
    app.outcome
}
