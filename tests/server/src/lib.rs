//! A small game server for tests, as strict about the wire as ACE is. It shares none of the client's wire code.
//!
//! A [`Server`] owns no socket and no clock, so tests can run it in simulated time, through a lossy [`Wire`].
//! [`Loopback`] runs one on a thread, on ports that the system picks. Accounts are created at first login. Players can
//! walk, jump, talk, tell, trade and use things, and have the commands `@teleloc` and `@boot`. [`Server::add`] and
//! [`Server::stage`] do the rest of what a world does. With [`Config::is_adventure`], `storm_host` does all of it instead.

mod asking;
mod bytes;
mod cipher;
mod describe;
mod hosting;
mod lobby;
mod loopback;
mod moving;
mod packet;
mod patching;
mod peer;
mod server;
mod staging;
mod statistics;
mod talking;
mod trading;
mod using;
mod view;
mod wire;
mod world;

pub use loopback::Loopback;
pub use patching::Patch;
pub use server::{Datagram, Server};
pub use staging::{Happening, Kind, Looks, Prop, Report, Site};
pub use view::Room;
pub use wire::Wire;

/// A position and a rotation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// The cell's id.
    pub cell: u32,
    /// From the corner of the cell's landblock.
    pub point: [f32; 3],
    /// As w, x, y, z.
    pub rotation: [f32; 4],
}

/// The dat ids that an object is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Model {
    /// A Setup.
    pub setup: u32,
    /// A MotionTable.
    pub motion_table: u32,
}

/// The door's guid.
pub const DOOR: u32 = 0x7A9B_4001;

/// The world that a server offers.
#[derive(Clone, Debug)]
pub struct Config {
    /// Where characters enter.
    pub start: Spot,
    /// What players look like.
    pub player: Model,
    /// A door, closed at first.
    pub door: Option<(Model, Spot)>,
    /// The rooms, by their cells' ids. From one that is not here, no other cell is in view.
    pub rooms: std::collections::BTreeMap<u32, Room>,
    /// Whether each player enters the demo's adventure, in a world of its own, instead of the one that all share.
    pub is_adventure: bool,
    /// Whether players are described with no place, as by a broken server.
    pub is_placeless: bool,
    /// The iterations of the portal, language and cell files, if clients must match them.
    pub iterations: Option<[u32; 3]>,
    /// Iterations beyond those, which clients are given.
    pub patches: Vec<Patch>,
    /// Whether it takes only GDLE's form of login, and not only ACE's.
    pub is_gdle: bool,
    /// What clients must call themselves.
    pub client_version: &'static str,
    /// The share of datagrams that a [`Loopback`] loses, and also duplicates and reorders.
    pub loss: f64,
    /// For keys, cookies and losses.
    pub seed: u64,
}

impl Default for Config {
    fn default() -> Self {
        let start = Spot { cell: 0xA9B4_0019, point: [84.0, 7.0, 94.0], rotation: [1.0, 0.0, 0.0, 0.0] };
        let door = Model { setup: 0x0200_019F, motion_table: 0x0900_0016 };
        Self {
            start,
            player: Model { setup: 0x0200_0001, motion_table: 0x0900_0001 },
            door: Some((door, Spot { point: [84.0, 12.0, 94.0], ..start })),
            rooms: Default::default(),
            is_adventure: false,
            is_placeless: false,
            iterations: None,
            patches: Vec::new(),
            is_gdle: false,
            client_version: "1802",
            loss: 0.0,
            seed: 1,
        }
    }
}
