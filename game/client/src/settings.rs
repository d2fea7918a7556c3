//! The settings file, whole.

mod bindings;
mod key;
mod presets;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use storm_render::PresentMode;
use storm_settings::{Graphics, Input, Places, Presenting, Server, Sound, Window};

pub(crate) use self::bindings::Bindings;
pub(crate) use self::key::{Button, Key, Modifier};

const _: () = assert!(storm_settings::LARGEST_DISTANCE == storm_world::LARGEST_RADIUS);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub(crate) dat_dir: Option<PathBuf>,
    pub(crate) server: Server,
    pub(crate) window: Window,
    pub(crate) graphics: Graphics,
    pub(crate) sound: Sound,
    pub(crate) input: Input,
    pub(crate) keys: Bindings,
    pub(crate) panels: Places,
}

pub(crate) fn present_mode(presenting: Presenting) -> PresentMode {
    match presenting {
        Presenting::Immediate => PresentMode::Immediate,
        Presenting::Mailbox => PresentMode::Mailbox,
        Presenting::Vsync => PresentMode::Vsync,
    }
}
