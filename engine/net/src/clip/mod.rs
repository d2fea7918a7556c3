//! Captures of our own making, which can be shared.
//!
//! Nothing that a server sent is copied. A [`Scribe`] says each event again, field by field and only if its kind is
//! allowed, so what this crate does not read cannot get in. A [`CaptureWriter`] puts that into packets, in a pcap file.

mod changes;
mod chat;
mod file;
mod news;
mod objects;
mod player;
mod scribe;

pub use self::file::CaptureWriter;
pub use self::player::Portrait;
pub use self::scribe::Scribe;
