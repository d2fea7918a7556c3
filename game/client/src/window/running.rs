//! An open window, from its first frame to its last.
//!
//! [`lifetime`] opens, reopens and closes it. Between those, [`events`] takes what the desktop says, and [`frame`] draws
//! or, in a hidden window, [`dozing`] steps. Both end in `Running::keep_up`, which calls on the other modules in turn.

mod actions;
mod chores;
mod clips;
mod dozing;
mod events;
mod files;
mod frame;
mod gamepad;
mod lifetime;
mod links;
mod panels;
mod portraits;
mod settings;
mod switches;
mod title;

use std::sync::Arc;
use std::time::Instant;

use storm_frame::Engine;
use storm_launch::Launch;
use storm_net::{Choice, Summary};
use storm_play::Play;
use storm_settings::Graphics;
use storm_ui::{Action, Interface, Switches};
use winit::window::Window;

use self::chores::Chores;
use self::clips::Savings;
use self::dozing::Doze;
use self::files::FileWatch;
use self::gamepad::Gamepad;
use self::links::Visit;
use self::portraits::Portraits;
use self::title::Title;
use super::bridge::Bridge;
use super::exposure::Exposure;
use super::hold::Holder;
use super::hud::{Hud, Sheet};
use super::keyboard::Keyboard;
use super::mouse::Mouse;
use super::pace::Pace;
use super::preferences::Preferences;
use super::sound::Speakers;
use crate::common::Common;

/// A game, and all that is made anew with another device, other files or a server's changes to them.
pub(super) struct Running {
    engine: Engine,
    hud: Hud,
    bridge: Bridge,
    speakers: Speakers,
    game: Game,
}

/// All that outlasts an engine.
struct Game {
    play: Play,
    /// The player's count of them, when it was last looked at.
    teleports: u32,
    visit: Visit,
    /// The command line's character, for the account that it names.
    choice: Option<(String, Choice)>,
    /// Of the last link that had one.
    summary: Option<Summary>,

    interface: Interface,
    sheet: Sheet,
    switches: Switches,
    portraits: Portraits,
    /// From the panels, until they have been carried out.
    actions: Vec<Action>,
    /// How many were open, as of the last frame, of the panels that need the cursor.
    windows: usize,

    keyboard: Keyboard,
    /// Whether the last key that went down was typed into a box.
    was_typing: bool,
    mouse: Mouse,
    gamepad: Gamepad,

    preferences: Preferences,
    /// What is drawn with: the player's own, less what is lowered to hold a rate. It is never saved.
    graphics: Graphics,
    holder: Holder,
    pace: Pace,
    /// In frames a second.
    monitor_rate: u32,

    /// The command line's, with the files that were chosen since.
    common: Common,
    launch: Launch,
    /// What is to be opened in its place once this frame is over.
    next_launch: Option<Launch>,
    /// When the device was last lost.
    lost_at: Option<Instant>,

    files: FileWatch,
    chores: Chores,
    savings: Savings,
    wants_screenshot: bool,

    /// In pixels. Asking X11 for it would wait for an answer.
    size: [u32; 2],
    title: Title,
    exposure: Exposure,
    /// While the window is hidden.
    doze: Option<Doze>,
    /// Whether the window gave an image to draw into. A hidden one may not, with no other sign of being hidden.
    has_image: bool,
    is_closed: bool,
    window: Arc<Window>,
}
