//! All on the demo world, with a few records added.

mod bits;
mod cost;
mod hooks;
mod movement;

mod records;
mod scene;
