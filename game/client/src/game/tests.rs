//! The real [`Game`] on the test server, in simulated time and with no device.

mod objects;
mod player;
mod stage;
mod using;
