//! What a player can set, as the settings file holds it.

mod bindings;
mod graphics;
mod keys;
mod values;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub(crate) use self::bindings::{Bindings, Key};
pub(crate) use self::graphics::{
    FIELDS_OF_VIEW, Graphics, LARGEST_RENDER_SCALE, LEAST_RENDER_SCALE, Presenting, Quality,
};
pub(crate) use self::keys::{Action, Preset};
use self::values::{between, by_name, within};

/// In degrees for each count of the mouse.
pub(crate) const SENSITIVITIES: std::ops::RangeInclusive<f64> = 0.001..=10.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub(crate) dat_dir: Option<PathBuf>,
    pub(crate) server: Server,
    pub(crate) graphics: Graphics,
    pub(crate) sound: Sound,
    pub(crate) input: Input,
    pub(crate) keys: Bindings,
}

/// The last that let the player in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Server {
    pub(crate) address: String,
    pub(crate) account: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sound {
    #[serde(deserialize_with = "within::<0, 100, _>")]
    pub(crate) volume: u32,
    pub(crate) mute: bool,
}

impl Default for Sound {
    fn default() -> Self {
        Self { volume: 70, mute: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Input {
    #[serde(deserialize_with = "by_name")]
    pub(crate) preset: Preset,
    #[serde(deserialize_with = "sensitivity")]
    pub(crate) sensitivity: f64,
    pub(crate) invert_mouse: bool,
}

impl Default for Input {
    fn default() -> Self {
        Self { preset: Preset::Wasd, sensitivity: 0.1, invert_mouse: false }
    }
}

fn sensitivity<'a, D: serde::Deserializer<'a>>(from: D) -> Result<f64, D::Error> {
    between(from, SENSITIVITIES)
}
