//! Plays the game from JSON lines, with no window. A [`Bot`] takes one order at a time, does it as a player would, and
//! writes what happens. `docs/scripts.md` lists the orders and the events.

mod bot;
mod events;
mod fighting;
mod finding;
mod handling;
mod lobby;
mod looking;
mod moving;
mod obeying;
mod order;
mod watch;

pub use bot::{Bot, Pace};
