//! What keys can do.

/// The names are those of the settings file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
#[value(rename_all = "snake_case")]
#[expect(missing_docs, reason = "`description` says what each does")]
pub enum KeyAction {
    Forward,
    Back,
    Left,
    Right,
    TurnLeft,
    TurnRight,
    LookUp,
    LookDown,
    CameraLeft,
    CameraRight,
    ZoomIn,
    ZoomOut,
    CameraReset,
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
    Command,
    Yes,
    No,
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

impl KeyAction {
    /// For the help and the menu.
    pub fn description(self) -> &'static str {
        match self {
            Self::Forward => "forward",
            Self::Back => "back",
            Self::Left => "step left",
            Self::Right => "step right",
            Self::TurnLeft => "turn left",
            Self::TurnRight => "turn right",
            Self::LookUp => "look up",
            Self::LookDown => "look down",
            Self::CameraLeft => "swing the camera left",
            Self::CameraRight => "swing the camera right",
            Self::ZoomIn => "zoom in",
            Self::ZoomOut => "zoom out",
            Self::CameraReset => "camera back behind you",
            Self::Command => "type a /command",
            Self::Yes => "answer yes",
            Self::No => "answer no",
            Self::Jump => "jump (hold to charge); rise",
            Self::Sink => "sink, when flying",
            Self::Walk => "walk; fly fast",
            Self::Stop => "stop",
            Self::Autorun => "keep running",
            Self::Fly => "fly or land",
            Self::FirstPerson => "first person",
            Self::Use => "use what is selected or near",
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
            Self::Freeze => "freeze the culling (with the overlay)",
            Self::Screenshot => "screenshot",
            Self::Fullscreen => "full screen",
            Self::Menu => "free the cursor; menu",
            Self::Quit => "quit",
        }
    }
}

/// A set of keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    /// W A S D, and the mouse looks
    #[default]
    Wasd,
    /// The original's: W X, A D to turn, Z C to step, S to stop
    Original,
}
