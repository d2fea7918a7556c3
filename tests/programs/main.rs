//! End-to-end tests of the built `portalstorm`. All that draws runs under the validation layer.

mod bad_files;
mod bench;
mod check;
mod command_line;
mod holtburg;
mod network;
mod own_files;
mod program;
mod walk;
#[cfg(target_os = "linux")]
mod window;
