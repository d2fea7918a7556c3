//! What the panels read, what they change, and what they ask for.

use storm_settings::{Graphics, Input, KeyAction, Places, Server, Sound, Window};
use storm_state::{Deed, Outlook, Request, State, Wish};

use crate::profiler::{Figures, Switches};

/// All that the panels read.
#[derive(Clone, Copy)]
pub struct View<'a> {
    /// What the player knows.
    pub state: &'a State,
    /// What the player sees.
    pub outlook: &'a Outlook,
    /// How the program is doing.
    pub status: &'a Status,
    /// For the performance overlay, while that is open.
    pub figures: &'a Figures,
}

/// What the panels change in place.
pub struct Choices<'a> {
    /// The menu's.
    pub graphics: &'a mut Graphics,
    /// The menu's.
    pub sound: &'a mut Sound,
    /// The menu's.
    pub input: &'a mut Input,
    /// The menu's.
    pub window: &'a mut Window,
    /// Of the panels.
    pub places: &'a mut Places,
    /// The connect screen's.
    pub servers: &'a mut Server,
    /// The performance overlay's.
    pub switches: &'a mut Switches,
}

/// How the program is doing.
#[derive(Clone, Debug, Default)]
pub struct Status {
    /// Frames a second.
    pub fps: f64,
    /// For a frame.
    pub cpu_ms: f64,
    /// Likewise.
    pub gpu_ms: f64,
    /// The time of day, from 0 to 1.
    pub day_share: f32,
    /// By the player's own clock.
    pub minute_of_day: u16,
    /// Its name.
    pub weather: String,
    /// So many of so many landblocks, while that is worth showing.
    pub loading: Option<[usize; 2]>,
    /// Where a click would land while the mouse has no cursor, in shares of the screen.
    pub aim: Option<[f32; 2]>,
    /// Every action, in order.
    pub keys: Vec<KeyRow>,
    /// Its buttons and its pointer.
    pub gamepad: Gamepad,
    /// Those that could draw the game; listed once the menu is open.
    pub devices: Vec<Device>,
    /// Where things are kept.
    pub folders: Folders,
}

/// What the panels show of the gamepad.
#[derive(Clone, Debug, Default)]
pub struct Gamepad {
    /// Whether it was used last. Hints then name its buttons.
    pub is_in_use: bool,
    /// In shares of the screen, while it has one.
    pub pointer: Option<[f32; 2]>,
    /// Every action, in order.
    pub keys: Vec<KeyRow>,
    /// For the help: buttons, and what they do.
    pub legend: Vec<(String, &'static str)>,
}

/// An action and its keys.
#[derive(Clone, Debug)]
pub struct KeyRow {
    /// What they do.
    pub action: KeyAction,
    /// As they are printed; empty if it has none.
    pub keys: String,
}

/// A graphics device.
#[derive(Clone, Debug)]
pub struct Device {
    /// As its driver gives it.
    pub name: String,
    /// Whether it draws this window.
    pub is_in_use: bool,
}

/// Paths, to be shown.
#[derive(Clone, Debug, Default)]
pub struct Folders {
    /// Of the game's files; `None` in the demo world.
    pub game: Option<String>,
    /// Of the settings and screenshots.
    pub settings: String,
    /// The log file.
    pub log: String,
    /// Whether the desktop's dialog for a folder is open.
    pub is_picking: bool,
}

/// What a panel asks for. It has no `Debug`, so that the password cannot be printed.
#[derive(Clone, PartialEq)]
pub enum Action {
    /// Of the game.
    Play(Wish),
    /// Logs in.
    Connect {
        /// As `HOST:PORT`.
        server: String,
        /// Its name.
        account: String,
        /// Its password.
        password: String,
    },
    /// Logs in again as the character that was in the world.
    GoBackIn,
    /// Takes a password out of the keyring.
    ForgetPassword {
        /// As `HOST:PORT`.
        server: String,
        /// Its name.
        account: String,
    },
    /// Asks for the community's servers.
    ListServers {
        /// Even if a recent list is at hand.
        afresh: bool,
    },
    /// Gives up a login, and goes back to the offline world.
    Disconnect,
    /// Goes to a place, as it was typed.
    Teleport(String),
    /// Opens the desktop's dialog for the game's folder.
    PickFolder,
    /// Opens the game's files in a folder, as it was typed.
    OpenFolder(String),
    /// Leaves an action with no key.
    Unbind(KeyAction),
    /// Goes back to the preset's keys.
    ResetKeys,
    /// Ends the program.
    Quit,
}

impl From<Wish> for Action {
    fn from(wish: Wish) -> Self {
        Self::Play(wish)
    }
}

impl From<Deed> for Action {
    fn from(deed: Deed) -> Self {
        Wish::Do(deed).into()
    }
}

impl From<Request> for Action {
    fn from(request: Request) -> Self {
        Wish::Request(request).into()
    }
}

impl Status {
    /// The first key of an action, if it has one.
    pub(crate) fn key(&self, action: KeyAction) -> Option<&str> {
        let all = if self.gamepad.is_in_use { &self.gamepad.keys } else { &self.keys };
        all.get(action as usize)?.keys.split(", ").next().filter(|key| !key.is_empty())
    }
}
