//! The whole game with no device, in simulated time: on the test server, and in the offline world.

mod academy;
mod commands;
mod fighting;
#[cfg(target_os = "linux")]
mod first_use;
mod map;
mod market;
mod objects;
mod offline;
mod player;
mod puppet;
mod replays;
mod server;
mod stage;
mod using;
