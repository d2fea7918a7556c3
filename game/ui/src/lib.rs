//! The panels over the picture. Each reads a [`View`] and gives [`Action`]s; only the settings are changed in place.
//!
//! An [`Interface`] is what is open. A [`Screen`] turns that into meshes, and knows when it must do so again.

mod art;
mod brush;
mod chat;
mod connect;
mod dialogs;
mod fighting;
mod footer;
mod frames;
mod help;
mod interface;
mod items;
mod live;
mod magic;
mod map;
mod menu;
mod playback;
mod profiler;
mod prompt;
mod radar;
mod screen;
mod sheet;
mod social;
mod splash;
mod stops;
mod theme;
mod things;
mod toolbar;
mod view;
mod vitals;
mod welcome;
mod widgets;

pub use crate::art::Art;
pub use crate::connect::{Community, ConnectScreen};
pub use crate::interface::Interface;
pub use crate::menu::Menu;
pub use crate::profiler::{Figures, Switches};
pub use crate::screen::{Output, Screen};
pub use crate::splash::splash;
pub use crate::stops::Stops;
pub use crate::view::{Action, Choices, Device, Folders, Gamepad, KeyRow, Status, View};
