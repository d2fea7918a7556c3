//! The game's wire protocol: live sessions with ACE servers, and recorded traffic.
//!
//! ```no_run
//! use storm_net::{Action, Choice, Connection, Event, Login};
//!
//! let mut login = Login::new("account", "password".to_owned().into())?;
//! login.choice = Choice::Named("Walker".into());
//! let mut connection = Connection::open("play.example.org:9000", login)?;
//! // Once a frame:
//! while let Some(event) = connection.poll() {
//!     if let Event::Placed { teleported: true, .. } = event {
//!         connection.request(Action::Arrived.into())?;
//!     }
//! }
//! # Ok::<(), storm_net::InputError>(())
//! ```
//!
//! A [`Connection`] is a thread round a [`Session`], which owns no socket and no clock. A [`Recording`] gives the same
//! messages from a capture file. A [`Ledger`] turns messages from either into [`Event`]s. A [`Scribe`]
//! turns those back into messages, for a capture that can be shared.

mod address;
mod clip;
mod connection;
mod creation;
mod ending;
mod event;
mod ledger;
mod limits;
mod login;
mod message;
mod overlay_mark;
mod pilot;
mod recording;
mod rules;
mod session;
mod summary;
mod transport;
mod wire;

pub use address::canonical_address;
pub use clip::{CaptureWriter, Portrait, Scribe};
pub use connection::Connection;
pub use ending::Ending;
pub use event::{Event, PatchProgress, Phase, Request, Unknown};
pub use ledger::Ledger;
pub use login::{Choice, Emulator, InputError, Login, Password};
pub use message::*;
pub use overlay_mark::OverlayMark;
pub use recording::{Checks, InOrder, Recorded, Recording, RecordingError, Traffic};
pub use rules::Rules;
pub use session::Session;
pub use summary::{CreatedObject, MovedObject, Summary};
pub use transport::Port;
pub use wire::Malformed;
