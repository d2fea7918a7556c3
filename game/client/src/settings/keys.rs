//! Which key does what. Keys are named by their place on a US keyboard, so WASD is the same shape on any layout.

use winit::keyboard::KeyCode as Key;

/// The names are those of the settings file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
#[value(rename_all = "snake_case")]
pub(crate) enum Action {
    Forward,
    Back,
    Left,
    Right,
    TurnLeft,
    TurnRight,
    LookUp,
    LookDown,
    Jump,
    Sink,
    Walk,
    Stop,
    Autorun,
    Fly,
    FirstPerson,
    Use,
    Mute,
    Quieter,
    Louder,
    Teleport,
    Chat,
    Connect,
    Names,
    Earlier,
    Later,
    Weather,
    Nearer,
    Farther,
    Help,
    Profiler,
    Freeze,
    Screenshot,
    Fullscreen,
    Menu,
    Quit,
}

impl Action {
    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::Forward => "forward",
            Self::Back => "back",
            Self::Left => "step left",
            Self::Right => "step right",
            Self::TurnLeft => "turn left",
            Self::TurnRight => "turn right",
            Self::LookUp => "look up",
            Self::LookDown => "look down",
            Self::Jump => "jump (hold to charge); rise",
            Self::Sink => "sink, when flying",
            Self::Walk => "walk; fly fast",
            Self::Stop => "stop",
            Self::Autorun => "keep running",
            Self::Fly => "fly or land",
            Self::FirstPerson => "first person",
            Self::Use => "use what is selected",
            Self::Mute => "mute",
            Self::Quieter => "quieter",
            Self::Louder => "louder",
            Self::Chat => "chat",
            Self::Connect => "connect or log off",
            Self::Names => "names and radar",
            Self::Teleport => "teleport",
            Self::Earlier => "an hour earlier",
            Self::Later => "an hour later",
            Self::Weather => "next weather",
            Self::Nearer => "less view distance",
            Self::Farther => "more view distance",
            Self::Help => "help",
            Self::Profiler => "performance overlay",
            Self::Freeze => "freeze the culling",
            Self::Screenshot => "screenshot",
            Self::Fullscreen => "full screen",
            Self::Menu => "free the cursor; menu",
            Self::Quit => "quit",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Preset {
    /// W A S D, and the mouse looks
    #[default]
    Wasd,
    /// The original's: W X, A D to turn, Z C to step, S to stop
    Original,
}

const WASD: &[(Key, Action)] = &[
    (Key::KeyW, Action::Forward),
    (Key::KeyS, Action::Back),
    (Key::KeyA, Action::Left),
    (Key::KeyD, Action::Right),
    (Key::KeyC, Action::Sink),
];

const ORIGINAL: &[(Key, Action)] = &[
    (Key::KeyW, Action::Forward),
    (Key::KeyX, Action::Back),
    (Key::KeyA, Action::TurnLeft),
    (Key::KeyD, Action::TurnRight),
    (Key::KeyZ, Action::Left),
    (Key::KeyC, Action::Right),
    (Key::KeyS, Action::Stop),
];

const SHARED: &[(Key, Action)] = &[
    (Key::Space, Action::Jump),
    (Key::ControlLeft, Action::Sink),
    (Key::ShiftLeft, Action::Walk),
    (Key::ShiftRight, Action::Walk),
    (Key::KeyQ, Action::Autorun),
    (Key::ArrowUp, Action::Forward),
    (Key::ArrowDown, Action::Back),
    (Key::ArrowLeft, Action::TurnLeft),
    (Key::ArrowRight, Action::TurnRight),
    (Key::PageUp, Action::LookUp),
    (Key::PageDown, Action::LookDown),
    (Key::KeyF, Action::Fly),
    (Key::KeyV, Action::FirstPerson),
    (Key::KeyE, Action::Use),
    (Key::KeyM, Action::Mute),
    (Key::BracketLeft, Action::Quieter),
    (Key::BracketRight, Action::Louder),
    (Key::KeyT, Action::Teleport),
    (Key::Comma, Action::Earlier),
    (Key::Period, Action::Later),
    (Key::KeyN, Action::Weather),
    (Key::Minus, Action::Nearer),
    (Key::Equal, Action::Farther),
    (Key::F1, Action::Help),
    (Key::F2, Action::Connect),
    (Key::F3, Action::Profiler),
    (Key::F5, Action::Freeze),
    (Key::F12, Action::Screenshot),
    (Key::F4, Action::Names),
    (Key::Enter, Action::Chat),
    (Key::F11, Action::Fullscreen),
    (Key::Escape, Action::Menu),
    (Key::F10, Action::Quit),
];

impl Preset {
    pub(super) fn bindings(self) -> impl Iterator<Item = (Key, Action)> + Clone {
        (if self == Self::Wasd { WASD } else { ORIGINAL }).iter().chain(SHARED).copied()
    }
}
