//! The network crate from outside: real captures, a strict server and damaged input.

mod allocation;
mod capture_files;
mod captures;
mod ledger;
mod mutation;
mod play;
mod rules;
mod sessions;
mod sockets;
mod stage;
