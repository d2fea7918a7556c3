//! Asheron's Call dat files: the memory-mapped container, its records and a writer.
//!
//! ```no_run
//! use storm_dat::{Dats, EnvCell};
//!
//! let dats = Dats::open("C:/Turbine/Asheron's Call")?;
//! for entry in dats.cell().entries(0xA9B4_0100..=0xA9B4_FFFD) {
//!     let cell: EnvCell = dats.get(entry?.id)?;
//!     println!("{:08X} has {} portals", cell.id, cell.cell_portals.len());
//! }
//! # Ok::<(), storm_dat::Error>(())
//! ```
//!
//! No count or offset in a file is trusted. Records are checked for shape only: an index or id inside one may lead
//! nowhere and a float may be NaN, as some do in the game's own files.

#[macro_use]
mod structs;

mod container;
mod dats;
mod error;
mod folder;
mod icon;
pub mod limits;
mod pixels;
mod record;
mod records;
#[cfg(feature = "serde")]
mod show;
mod wire;

pub use container::{Dat, DatKind, DatWriter, Entries, Entry, Header, Overlay, Patches};
pub use dats::Dats;
pub use error::{Error, Fault};
pub use icon::{Icon, IconMaps};
pub use pixels::Pixels;
pub use record::{AnyRecord, Kind, Record};
pub use records::*;
