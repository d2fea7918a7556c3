//! The panels, driven by the mouse through the names of their widgets.

mod belongings;
mod chat;
mod cost;
mod doors;
mod fighting;
mod places;
mod player;
mod servers;
mod social;

#[global_allocator]
static ALLOCATOR: storm_testkit::heap::Counting = storm_testkit::heap::Counting;
