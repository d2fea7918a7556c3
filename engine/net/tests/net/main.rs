//! The network crate from outside: real captures, a strict server and damaged input.

mod capture_files;
mod captures;
mod exercise;
mod ledger;
mod mutation;
mod patching;
mod play;
mod rules;
mod sessions;
mod sockets;
mod stage;

#[global_allocator]
static ALLOCATOR: storm_testkit::heap::Counting = storm_testkit::heap::Counting;
