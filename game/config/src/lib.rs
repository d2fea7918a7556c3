//! Finds the settings and the game's files, or makes the demo world, for every program.

mod files;
mod outputs;
mod paths;
mod settings_file;
mod workers;

pub use crate::files::{FileOptions, Files, Provenance};
pub use crate::outputs::ensure_replaceable;
pub use crate::paths::{cache_folder, log_path, typed_path};
pub use crate::settings_file::SettingsFile;
pub use crate::workers::default_workers;
