//! End-to-end tests of the built `portalstorm`. All that draws runs under the validation layer.

#[cfg(target_os = "linux")]
mod adapting;
mod adventure;
mod bad_files;
mod bench;
#[cfg(unix)]
mod bench_ab;
mod check;
mod command_line;
#[cfg(target_os = "linux")]
mod desktop;
mod doctor;
#[cfg(target_os = "linux")]
mod gamepad;
mod holtburg;
#[cfg(target_os = "linux")]
mod interrupts;
#[cfg(target_os = "linux")]
mod keyring;
#[cfg(target_os = "linux")]
mod launchers;
#[cfg(target_os = "linux")]
mod lobby;
mod looks;
#[cfg(target_os = "linux")]
mod menu;
mod network;
#[cfg(target_os = "linux")]
mod outputs;
mod own_files;
#[cfg(target_os = "linux")]
mod panels;
#[cfg(target_os = "linux")]
mod patching;
#[cfg(target_os = "linux")]
mod portable;
mod program;
mod quality;
#[cfg(target_os = "linux")]
mod replays;
mod script;
#[cfg(target_os = "linux")]
mod servers;
mod settings;
mod trace;
mod verdicts;
mod walk;
#[cfg(target_os = "linux")]
mod window;
