//! What a player can set, as the settings file holds it. Which key does what is the window's affair.

mod graphics;
mod keys;
mod servers;
mod values;

use serde::{Deserialize, Serialize};
pub use storm_effects::{Change as EffectChange, Effects};

pub use crate::graphics::{
    DEFAULT_FOV, DEFAULT_RADIUS, FIELDS_OF_VIEW, Graphics, LARGEST_DISTANCE, LARGEST_RENDER_SCALE, LEAST_RENDER_SCALE,
    Presenting, Quality,
};
pub use crate::keys::{KeyAction, Preset};
pub use crate::servers::{Listed, Server};
pub use crate::values::name_of;
use crate::values::{between, by_name, within};

/// In degrees for each count of the mouse.
pub const SENSITIVITIES: std::ops::RangeInclusive<f64> = 0.001..=10.0;
/// In degrees a second.
pub const LEAST_GAMEPAD_SPEED: u32 = 30;
/// Likewise.
pub const LARGEST_GAMEPAD_SPEED: u32 = 720;
/// The longest side of a window or a picture.
pub const LARGEST_SIDE: u32 = 16_384;

/// Of the interface, in per cent.
pub const LEAST_INTERFACE_SCALE: u32 = 50;
/// Likewise.
pub const LARGEST_INTERFACE_SCALE: u32 = 200;

/// Where the player has put panels, by name. The first two numbers run from 0 at the left or top of the window to 1 at
/// its right or bottom, so that a panel keeps its corner at any size. The others are its width and height in points.
pub type Places = std::collections::BTreeMap<String, [f64; 4]>;

/// How loud the game is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sound {
    /// In per cent.
    #[serde(deserialize_with = "within::<0, 100, _>")]
    pub volume: u32,
    /// Whatever the volume.
    pub mute: bool,
}

impl Default for Sound {
    fn default() -> Self {
        Self { volume: 70, mute: false }
    }
}

/// The keys, the mouse and the gamepad.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    /// The keys that the player has not changed.
    #[serde(deserialize_with = "by_name")]
    pub preset: Preset,
    /// Within [`SENSITIVITIES`].
    #[serde(deserialize_with = "sensitivity")]
    pub sensitivity: f64,
    /// Looks down when the mouse moves forward.
    pub invert_mouse: bool,
    /// Whether gamepads are listened to.
    pub gamepad: bool,
    /// Degrees of turn a second, with its stick at full tilt.
    #[serde(deserialize_with = "within::<LEAST_GAMEPAD_SPEED, LARGEST_GAMEPAD_SPEED, _>")]
    pub gamepad_speed: u32,
    /// Looks down when that stick is pushed forward.
    pub invert_gamepad: bool,
}

impl Default for Input {
    fn default() -> Self {
        Self {
            preset: Preset::Wasd,
            sensitivity: 0.1,
            invert_mouse: false,
            gamepad: true,
            gamepad_speed: 180,
            invert_gamepad: false,
        }
    }
}

fn sensitivity<'a, D: serde::Deserializer<'a>>(from: D) -> Result<f64, D::Error> {
    between(from, SENSITIVITIES)
}

/// The window, as the player left it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Window {
    /// Before the desktop's scaling, and while it is neither maximised nor fills the screen.
    #[serde(deserialize_with = "within::<1, LARGEST_SIDE, _>")]
    pub width: u32,
    /// Likewise.
    #[serde(deserialize_with = "within::<1, LARGEST_SIDE, _>")]
    pub height: u32,
    /// Whatever its size.
    pub maximised: bool,
    /// Looks from the player's eyes.
    pub first_person: bool,
    /// Shows name tags and the radar.
    pub names: bool,
    /// Shows the frame rate.
    pub frame_rate: bool,
    /// Puts the time before each line of chat.
    pub chat_times: bool,
    /// Rests the camera farther back and more level than the original does.
    pub wide_camera: bool,
    /// In per cent of the size that suits the window.
    #[serde(deserialize_with = "within::<LEAST_INTERFACE_SCALE, LARGEST_INTERFACE_SCALE, _>")]
    pub interface_scale: u32,
}

impl Default for Window {
    fn default() -> Self {
        Self {
            width: 1280,
            height: 720,
            maximised: false,
            first_person: false,
            names: true,
            frame_rate: false,
            chat_times: false,
            wide_camera: false,
            interface_scale: 100,
        }
    }
}
